#include <string.h>

#include "base/list.h"
#include "runner/testimony.h"

#define KEY "0123456789abcdef0123456789abcdef"
#define PROOF "fedcba9876543210fedcba9876543210"

static const char *const honest_run[] = {"plan\ta\tb\\tc", "pass\ta", "fail\tb\\tc\tline\\none",
                                         "done", NULL};

static GPtrArray *sign(const char *const *bodies) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; bodies[i]; i++) {
        g_autofree char *signed_text = g_strdup_printf(KEY "%u\t%s" KEY, i, bodies[i]);
        g_autofree char *tag = g_compute_checksum_for_string(G_CHECKSUM_SHA256, signed_text, -1);
        g_ptr_array_add(lines, g_strdup_printf("%.32s\t%s\n", tag, bodies[i]));
    }
    return lines;
}

static GString *join(const GPtrArray *lines) {
    GString *text = g_string_new("begin\n");
    FOR_EACH (char, line, lines)
        g_string_append(text, line);
    return text;
}

static void read_text(Testimony *testimony, const char *text, size_t size, TestKind kind) {
    testimony_read(testimony, (Span){text, size}, kind, (Secrets){KEY, PROOF});
}

static void test_honest_run(void) {
    g_autoptr(GPtrArray) lines = sign(honest_run);
    g_autoptr(GString) text = join(lines);
    g_auto(Testimony) testimony;
    read_text(&testimony, text->str, text->len, TEST_UNIT);
    g_assert_true(testimony.begun && testimony.finished && !testimony.tampered);
    const Planned *second = testimony.tests->pdata[1];
    g_assert_cmpstr(second->name, ==, "b\tc");
    g_assert_cmpstr(second->message, ==, "line\none");
    g_assert_cmpint(second->verdict, ==, VERDICT_WRONG_ANSWER);
}

static void test_any_changed_byte_is_noticed(void) {
    g_autoptr(GPtrArray) lines = sign(honest_run);
    g_autoptr(GString) text = join(lines);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t at = 0; at < text->len; at++) {
        g_autofree char *changed = g_strdup(text->str);
        changed[at] = (char)(changed[at] ^ g_rand_int_range(random, 1, 256));
        g_auto(Testimony) testimony;
        read_text(&testimony, changed, text->len, TEST_UNIT);
        g_assert_false(testimony.finished);
    }
}

static void test_a_dropped_or_repeated_record_is_noticed(void) {
    for (unsigned i = 0; i < 6; i++) {
        g_autoptr(GPtrArray) lines = sign(honest_run);
        if (i < 3)
            g_ptr_array_remove_index(lines, i);
        else
            g_ptr_array_insert(lines, (int)i - 3, g_strdup(lines->pdata[i - 3]));
        g_autoptr(GString) text = join(lines);
        g_auto(Testimony) testimony;
        read_text(&testimony, text->str, text->len, TEST_UNIT);
        g_assert_true(testimony.tampered);
    }
}

static void test_only_the_proof_passes_a_script(void) {
    static const struct {
        const char *text;
        bool passes;
    } rows[] = {
        {"begin\n" PROOF "\tpass\n", true},
        {"begin\n" KEY "\tpass\n", false},
        {"begin\n" PROOF "\tpass", false},
        {"begin\n" KEY "\tfail\tno\n" PROOF "\tpass\n", false},
        {"begin\n\n" PROOF "\tpass\n", false},
        {PROOF "\tpass\n", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Testimony) testimony;
        read_text(&testimony, rows[i].text, strlen(rows[i].text), TEST_SCRIPT);
        g_assert_cmpint(testimony.finished && testimony.verdict == VERDICT_ACCEPTED, ==,
                        rows[i].passes);
    }
}

static void test_only_the_proof_says_that_nothing_ran(void) {
    static const char honest[] = "begin\n" PROOF "\tsyntax\tline 1\n",
                      relabelled[] = "begin\n" KEY "\tsyntax\tline 1\n";
    g_auto(Testimony) first;
    read_text(&first, honest, strlen(honest), TEST_SCRIPT);
    g_assert_cmpint(first.verdict, ==, VERDICT_COMPILE_ERROR);
    g_auto(Testimony) second;
    read_text(&second, relabelled, strlen(relabelled), TEST_SCRIPT);
    g_assert_true(second.tampered && verdict_is_trusted(second.verdict));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/testimony/an honest run", test_honest_run);
    g_test_add_func("/testimony/any changed byte is noticed", test_any_changed_byte_is_noticed);
    g_test_add_func("/testimony/a dropped or repeated record is noticed",
                    test_a_dropped_or_repeated_record_is_noticed);
    g_test_add_func("/testimony/only the proof passes a script",
                    test_only_the_proof_passes_a_script);
    g_test_add_func("/testimony/only the proof says that nothing ran",
                    test_only_the_proof_says_that_nothing_ran);
    return g_test_run();
}
