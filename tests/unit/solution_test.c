#include "challenge/solution.h"

#include <string.h>

#include "challenge/source.h"

static void test_masks(void) {
    static const char *const table[][3] = {
        {"python", "a = '{\\'' # {\nb = \"\"\"\n}\"\"\" // 2",
         "a = '   '    \nb = \"\"\"\n \"\"\" // 2"},
        {"javascript", "a = /[/{]/ / 2; `{\n` /* { */", "a = /    / / 2; ` \n`        "},
        {"go", "`\\` + '{' // }", "` ` + ' '     "},
        {"cpp", "1'000 + '{' /* {", "1'000 + ' '     "},
        {"java", "\"open {\n}", "\"      \n}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        g_autofree char *mask = source_mask_text(language_find(table[i][0]), table[i][1]);
        g_assert_cmpstr(mask, ==, table[i][2]);
    }
}

static char *assemble(const char *language, const char *prefix, const char *code) {
    g_autoptr(Challenge) challenge = challenge_new("task", TEST_SCRIPT);
    Variant *variant = challenge_add_variant(challenge, language_find(language));
    variant->prefix = g_strdup(prefix);
    variant->entry_point = g_strdup("f");
    challenge_add_test(challenge, variant, "tests", VISIBILITY_WITHHELD)->script =
        bytes_from_text("testing.T");
    g_autoptr(GPtrArray) files = solution_from_code(variant, (Span){code, strlen(code)});
    return bytes_to_text(((File *)files->pdata[0])->content);
}

static const struct {
    const char *language, *prefix, *code, *program;
} joins[] = {
    {"python", "import a\ndef f():\n\t'''Doc.'''\n", "if a:\n  return 1\nreturn 2",
     "import a\ndef f():\n\t'''Doc.'''\n\tif a:\n\t  return 1\n\treturn 2\n"},
    {"python", "import a\ndef f():\n", "  def f():\n    return 1",
     "import a\ndef f():\n  return 1\n"},
    {"python", "def f():\n", "for a in b:\n        c()\n    return 1",
     "def f():\n    for a in b:\n        c()\n    return 1\n"},
    {"javascript", "const h = () => {\n};\nconst g = 1;\nconst f = () => {\n",
     "function h() {}\nfunction f() {}", "const g = 1;\nfunction h() {}\nfunction f() {}\n"},
    {"javascript", "function f() {\n", "  return '}';", "function f() {\n  return '}';\n}\n"},
    {"java", "import a.B;\nclass P {\nint h() {\n}\nint f() {\n",
     "class S {\nint f() { new S(); }\n}",
     "import a.B;\nclass P {\nint h() {\n}\nint f() { new P(); }\n}\n"},
    {"java", "class P {\nint f() {\n", "import a.B;\nint f() {\n}",
     "import a.B;\nclass P {\nint f() {\n}\n}\n"},
    {"go", "package a\nimport (\n\"math\"\n\"testing\"\n)\nfunc f() {\n",
     "package b\nimport \"os\"\nfunc f() {}\nfunc main() {}",
     "package a\nimport \"os\"\nimport \"testing\"\nfunc f() {}\nfunc unusedMain() {}\n"},
    {"cpp", "int h() {\n}\nint f() {\n", "int h()\n{\n}\nint f() {}",
     "int h()\n{\n}\nint f() {}\n"},
};

static void test_code_joins_its_prefix(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(joins); i++) {
        g_autofree char *text = assemble(joins[i].language, joins[i].prefix, joins[i].code);
        g_autoptr(GString) program = g_string_new(text);
        while (g_string_replace(program, "\n\n", "\n", 0))
            continue;
        g_assert_cmpstr(program->str, ==, joins[i].program);
    }
}

/* Whatever a model writes, the program keeps its last statement. */
static void test_no_code_is_lost(void) {
    static const char *const pieces[] = {
        "{", "}",        "(",  ")",  "\n", "  ",     "\"",     "'",       "`",        "\\",
        "/", "é",        "/*", "#",  ";",  "int f(", "int h(", "def f(",  "func f",   "func h",
        ":", "class P ", "=",  "\r", "\t", "*/",     "return", "import ", "const h ", "function f"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) code = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 25); count > 0; count--)
            g_string_append(code, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_string_append(code, "\nlast_statement");
        size_t row = (size_t)round % G_N_ELEMENTS(joins);
        g_autofree char *program = assemble(joins[row].language, joins[row].prefix, code->str);
        bool go_import = g_str_equal(joins[row].language, "go") && strstr(code->str, "import");
        g_assert_true(go_import || strstr(program, "last_statement"));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/solution/masks", test_masks);
    g_test_add_func("/solution/code joins its prefix", test_code_joins_its_prefix);
    g_test_add_func("/solution/no code is lost", test_no_code_is_lost);
    return g_test_run();
}
