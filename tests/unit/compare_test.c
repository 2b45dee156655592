#include <string.h>

#include "runner/compare.h"

static Span span(const char *text) {
    return (Span){text, strlen(text)};
}

static const Checker lines = {CHECKER_LINES}, tokens = {CHECKER_TOKENS};
static const Checker any_case = {CHECKER_TOKENS, .ignore_case = true};
static const Checker spaced = {CHECKER_TOKENS, .exact_space = true};
static const Checker absolute = {CHECKER_FLOAT, .absolute_tolerance = 0.01};
static const Checker relative = {CHECKER_FLOAT, .relative_tolerance = 0.01};

static const struct {
    const Checker *checker;
    const char *expected, *actual, *difference;
} rows[] = {
    {&lines, "a\nb\n", "a \t\r\nb"},
    {&lines, "a\rb\r", "a\nb\n\n \n"},
    {&lines, "", "\n"},
    {&lines, "a\nb", "a\n\nb", "line 2: expected \"b\", got \"\""},
    {&lines, "a", " a", "line 1: expected \"a\", got \" a\""},
    {&lines, "a", "A", "line 1: expected \"a\", got \"A\""},
    {&lines, "a\nb", "a", "line 2: expected \"b\", got the end of the output"},
    {&lines, "a", "a\nb", "line 2: expected the end of the output, got \"b\""},
    {&lines, "\xc3\xa9", "\xe9", "line 1: expected \"\xc3\xa9\", got \"\xef\xbf\xbd\""},
    {&tokens, "1 2\n3", "\n1\v2  3 "},
    {&tokens, "1 2", "12", "token 1: expected \"1\", got \"12\""},
    {&tokens, "1", "1.0", "token 1: expected \"1\", got \"1.0\""},
    {&any_case, "Yes", "YES"},
    {&spaced, "1 2", "1  2", "token 2: expected \" \", got \"  \""},
    {&absolute, "x 1.00", "x 1.01"},
    {&absolute, "100", "1e2"},
    {&absolute, "1", "1.011", "token 1: expected \"1\", got \"1.011\""},
    {&absolute, "1", "nan", "token 1: expected \"1\", got \"nan\""},
    {&absolute, "16", "0x10", "token 1: expected \"16\", got \"0x10\""},
    {&absolute, "0", "-", "token 1: expected \"0\", got \"-\""},
    {&relative, "1000", "1009"},
    {&relative, "1e308", "1e999", "token 1: expected \"1e308\", got \"1e999\""},
};

static void test_table(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *got =
            compare_output(rows[i].checker, span(rows[i].expected), span(rows[i].actual));
        g_assert_cmpstr(got, ==, rows[i].difference);
    }
}

static void test_nul_is_a_byte(void) {
    for (const Checker *const *checker = (const Checker *[]){&lines, &tokens, &absolute, NULL};
         *checker; checker++) {
        g_autofree char *difference = compare_output(*checker, span("1"), (Span){"1\0", 2});
        g_assert_nonnull(difference);
    }
}

static void test_only_layout_is_forgiven(void) {
    static const char *const endings[] = {"\n", "\r\n", " \n", "\t \r\n", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) clean = g_string_new(NULL);
        g_autoptr(GString) saved = g_string_new(NULL);
        for (int line = g_rand_int_range(random, 1, 6); line > 0; line--) {
            int number = g_rand_int_range(random, 0, 1000);
            g_string_append_printf(clean, "n %d\n", number);
            g_string_append_printf(saved, "n %d%s", number,
                                   endings[g_rand_int_range(random, 0, G_N_ELEMENTS(endings))]);
        }
        g_assert_null(compare_output(&lines, span(clean->str), span(saved->str)));
        g_string_insert_c(saved, g_rand_int_range(random, 0, (int)saved->len + 1), 'x');
        g_autofree char *difference = compare_output(&lines, span(clean->str), span(saved->str));
        g_assert_nonnull(difference);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/compare/table", test_table);
    g_test_add_func("/compare/NUL is a byte", test_nul_is_a_byte);
    g_test_add_func("/compare/only layout is forgiven", test_only_layout_is_forgiven);
    return g_test_run();
}
