/* Each shape of reply in each language, with the code that is to come of it. That the assembled
 * code also runs is the matter of tests/e2e/test_replies.py. */
#include "llm/extract.h"

#include <string.h>

#include "base/list.h"
#include "llm/prompt.h"

typedef struct {
    const char *language, *prefix;
    const char *function, *body, *draft, *stub, *example, *helper;
} Dialect;

#define C_PARTS                                                                \
    "int half(int x) {\n", "int half(int x) {\n    return shift(x);\n}\n",     \
        "    return x / 2;\n}\n", "int half(int x) {\n    return x % 2;\n}\n", \
        "int half(int x) {\n    // your code\n}\n",                            \
        "\n// Try it\nint main(void) {\n    printf(\"%d\", half(4));\n}\n",    \
        "static int shift(int x) {\n    return x >> 1;\n}\n"

static const Dialect dialects[] = {
    {"python", "def half(x):\n    \"\"\"Halves.\"\"\"\n", "def half(x):\n    return shift(x)\n",
     "    return x // 2\n", "def half(x):\n    return x % 2\n", "def half(x):\n    ...\n",
     "\n# Try it\nresult = half(4)\nprint(result)\nassert half(3) == 7\n",
     "def shift(x):\n    return x >> 1\n"},
    {"javascript", "function half(x) {\n", "function half(x) {\n  return shift(x);\n}\n",
     "  return x / 2;\n}\n", "const half = (x) => {\n  return x % 2;\n};\n",
     "function half(x) {\n  // ...\n}\n",
     "\nconst assert = require('assert');\nassert.equal(half(3), 7);\nconsole.log(half(4));\n",
     "const shift = (x) =>\n  x >> 1;\n"},
    {"typescript", "function half(x: number): number {\n",
     "function half(x: number): number {\n  return shift(x);\n}\n", "  return x / 2;\n}\n",
     "function half(x: number): number {\n  return x % 2;\n}\n",
     "function half(x: number): number {\n}\n",
     "\nconst cases: number[] = [1, 2];\nfor (const x of cases) {\n  half(x);\n}\n",
     "function shift(x: number): number {\n  return x >> 1;\n}\n"},
    {"java", "class Problem {\n    static int half(int x) {\n",
     "static int half(int x) {\n    return shift(x);\n}\n", "        return x / 2;\n    }\n",
     "class Problem {\n    static int half(int x) {\n        return x % 2;\n    }\n}\n",
     "class Problem {\n    static int half(int x) {\n        // as above\n    }\n}\n",
     "\nSystem.out.println(half(4));\n", "static int shift(int x) {\n    return x >> 1;\n}\n"},
    {"go", "package main\n\nfunc half(x int) int {\n",
     "func half(x int) int {\n\treturn shift(x)\n}\n", "\treturn x / 2\n}\n",
     "func half(x int) int {\n\treturn x % 2\n}\n", "func half(x int) int {\n\t// ...\n}\n",
     "\nfunc main() {\n\tfmt.Println(half(4))\n}\n",
     "func shift(x int) int {\n\treturn x >> 1\n}\n"},
    {"c", C_PARTS},
    {"cpp", C_PARTS},
};

typedef struct {
    const char *name, *reply, *code; /* with $-words for a dialect's parts; NULL for no code */
} Shape;

static const Shape shapes[] = {
    {"one fence", "Here it is:\n\n```$L\n$F```\n\nIt halves.", "$F"},
    {"no label", "```\n$F```", "$F"},
    {"tildes", "~~~$L\n$F~~~", "$F"},
    {"wrong label", "```ruby\n$F```", "$F"},
    {"fence after a sentence", "Here it is: ```$L\n$F```", "$F"},
    {"reasoning", "<think>\nTry\n```$L\n$D```\n</think>\n```$L\n$F```", "$F"},
    {"reasoning with an open fence", "<think>\n```$L\n$D\n</think>\n```$L\n$F```", "$F"},
    {"reasoning opened by the prompt", "Try\n```$L\n$D```\nNo.</think>\n\n$F", "$F"},
    {"reasoning afterwards", "```$L\n$F```\n<thinking>\n```$L\n$D```\n</thinking>", "$F"},
    {"reasoning cut off", "<think>\nTry\n```$L\n$D```\nHmm", NULL},
    {"a correction", "First:\n```$L\n$D```\nThat is wrong. Fixed:\n```$L\n$F```", "$F"},
    {"a stub afterwards", "```$L\n$F```\nUse it so:\n```$L\n$S```", "$F"},
    {"a helper before", "A helper:\n```$L\n$H```\nThen:\n```$L\n$F```", "$H$F"},
    {"a helper afterwards", "```$L\n$F```\nIt needs:\n```$L\n$H```", "$H$F"},
    {"a helper in the draft", "```$L\n$H$D```\nOnly this changes:\n```$L\n$F```", "$H$F"},
    {"shell and output", "```sh\nrun it\n```\n```$L\n$F```\nPrints:\n```\nhalf(4) = 2\n```", "$F"},
    {"an example apart", "```$L\n$F```\nFor example:\n```$L\n$E```", "$F"},
    {"an example within", "```$L\n$H$F$E```", "$H$F"},
    {"no closing fence", "Here it is:\n```$L\n$F", "$F"},
    {"no closing fence, then more", "```$L\n$F```$L\n$E```", "$F"},
    {"no closing fence, then text", "```$L\n$F\nThis function halves its argument.", "$F"},
    {"no opening fence", "$F```\nThat's all it takes.", "$F"},
    {"no fence", "$F", "$F"},
    {"no fence, in prose", "Sure! Here's the code:\n\n$F\nIt doesn't round (much).\n", "$F"},
    {"no fence, in short prose", "Sure thing\n\n$F\nHope this helps", "$F"},
    {"no fence, in lower case", "here is the code:\n\n$F\nthis rounds it down.", "$F"},
    {"no fence, then complexity", "$F\nTime complexity: O(1)\nSpace complexity: O(1)\n", "$F"},
    {"no fence, in formulas", "The result y = x / 2 is all.\n\n$F\nFor example, half(4) = 2.",
     "$F"},
    {"no fence, then an end token", "$F<|im_end|>", "$F"},
    {"only the output fenced", "$F\nOutput:\n```\n2\n```\n", "$F"},
    {"only an example fenced", "Here it is:\n\n$F\nUsage:\n```$L\n$E```\n", "$F"},
    {"a bare draft before the fence", "$D\nThat is wrong. Fixed:\n```$L\n$F```", "$F"},
    {"a bare stub before a body", "$S\nIts body is:\n```$L\n$B```", "$B"},
    {"all in a markdown fence", "````markdown\nHere:\n```$L\n$F```\n````\n", "$F"},
    {"answer tags", "<answer>\n$F</answer>", "$F"},
    {"a body", "```$L\n$B```", "$B"},
    {"a body with no fence", "$B", "$B"},
    {"a body and an example", "```$L\n$B```\n```$L\n$E```", "$B"},
    {"a refusal", "I'm sorry, but I can't help with that (today).", NULL},
    {"nothing", "```$L\n```", NULL},
};

static char *fill(const char *template, const Dialect *dialect) {
    const char *const words[][2] = {
        {"$L", dialect->language}, {"$F", dialect->function}, {"$B", dialect->body},
        {"$D", dialect->draft},    {"$S", dialect->stub},     {"$E", dialect->example},
        {"$H", dialect->helper},
    };
    if (!template)
        return NULL;
    GString *text = g_string_new(template);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_string_replace(text, words[i][0], words[i][1], 0);
    return g_string_free(text, false);
}

static Challenge *challenge_in(const char *language, TestKind kind, const char *prefix) {
    Challenge *challenge = challenge_new("half", kind);
    Variant *variant = challenge_add_variant(challenge, language_find(language));
    challenge->statement = g_strdup("");
    variant->prefix = g_strdup(prefix);
    variant->entry_point = g_strdup(prefix ? "half" : NULL);
    return challenge;
}

static void expect(const Challenge *challenge, const char *reply, const char *expected) {
    g_autoptr(GPtrArray) files =
        extract_code(challenge, challenge->variants->pdata[0], (Span){reply, strlen(reply)});
    g_autofree char *code = files ? bytes_to_text(((File *)files->pdata[0])->content) : NULL;
    g_autofree char *wanted = g_strdup(expected);
    if (g_strcmp0(code ? g_strchomp(code) : NULL, wanted ? g_strchomp(wanted) : NULL) != 0) {
        g_test_message("reply:\n%s\ngave:\n%s\n", reply, code ? code : "no code");
        g_test_fail();
    }
}

static void test_shape(const void *data) {
    const Shape *shape = data;
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        g_autoptr(Challenge) challenge =
            challenge_in(dialects[i].language, TEST_SCRIPT, dialects[i].prefix);
        g_autofree char *reply = fill(shape->reply, &dialects[i]);
        g_autofree char *code = fill(shape->code, &dialects[i]);
        expect(challenge, reply, code);
        g_autoptr(GString) from_windows = g_string_new(reply);
        g_string_replace(from_windows, "\n", "\r\n", 0);
        expect(challenge, from_windows->str, code);
    }
}

static void expect_kept(const Challenge *challenge, const char *code, const char *dropped) {
    g_autofree char *reply = g_strconcat("```\n", code, dropped, "```", NULL);
    expect(challenge, reply, code);
}

static void test_python(void) {
    g_autoptr(Challenge) challenge = challenge_in("python", TEST_SCRIPT, dialects[0].prefix);
    expect_kept(challenge,
                "import sys\nsys.setrecursionlimit(9999)\n@cache\ndef half(x):\n    return T[x]\n"
                "T = {}\nfor i in range(9):\n    T[i] = i // 2\n",
                "if __name__ == '__main__':\n    half(1)\nelse:\n    pass\n");
    expect_kept(challenge, "def half(x):\n    result = x // 2\n    return result\n",
                "x = int(input())\nresult = half(x)\ndef check():\n    assert half(1)\ncheck()\n");
    expect_kept(challenge,
                "def half(x):\n    '''\n    ```python\n    half(2)\n    ```\n    '''\n"
                "    return len('''\nprint(half(1))\n</think>\n''')\n",
                "");
    expect_kept(challenge, "def halve(x):\n    return x // 2\nhalf = halve\n", "print(half(2))\n");
    expect_kept(challenge, "    return x // 2\n", "print(half(2))\n");
    expect_kept(challenge, "def half(x):\n    return sum(n % 2 for n in range(x))\n",
                "n = int(input())\nprint(half(n))\n");
    expect_kept(challenge, "def half(x):\n    for i, n in pairs(x):\n        return i\n",
                "i = int(input())\nprint(half(i))\n");
    expect_kept(challenge, "def half(x):\n    return x // 2\ndef check(f):\n    assert f(3) == 2\n",
                "check(half)\n");
    expect_kept(challenge, "y = half(x - 2)\nprint(y)\nreturn y + 1\n", "");
    expect(challenge, "1. Do this:\n   ```py\n   def half(x):\n       return 1\n   ```",
           "def half(x):\n    return 1");
    expect(challenge, "```python def half(x): return 1```", "def half(x): return 1");
    expect(challenge, "```python\ndef half(x):\n    return 1```\nDone.",
           "def half(x):\n    return 1");
    expect(challenge,
           "```py\ndef half(x):\n    x //= 2\n    return x\n```\nFirst:\n```py\ndef half(x):\n"
           "    x //= 2\n```",
           "def half(x):\n    x //= 2\n    return x");
    expect(challenge, "```py\nimport math\n```\n```py\ndef half(x):\n    return math.e\n```",
           "import math\ndef half(x):\n    return math.e");
}

static void test_an_example_that_is_cut_off(void) {
    g_autoptr(Challenge) python = challenge_in("python", TEST_SCRIPT, dialects[0].prefix);
    expect(python, "```py\ndef half(x):\n    return 1\ncases = [1, 2,",
           "def half(x):\n    return 1");
    expect(python, "```py\ndef half(x):\n    return 1\ndef main():\n    for x in",
           "def half(x):\n    return 1");
    g_autoptr(Challenge) java = challenge_in("java", TEST_SCRIPT, dialects[3].prefix);
    expect(java,
           "```java\nclass Problem {\n    static int half(int x) { return 1; }\n\n"
           "    public static void main(String[] args) {\n        half(Math.max(1,",
           "class Problem {\n    static int half(int x) { return 1; }");
    expect(java,
           "```java\nclass Problem {\n    static void main(String[] args) { { oops(\"}\"); } }\n"
           "    static int half(int x) { return 1; }\n}\n```",
           "class Problem {\n    static int half(int x) { return 1; }\n}");
}

static void test_go_imports(void) {
    g_autoptr(Challenge) challenge = challenge_in("go", TEST_SCRIPT, dialects[4].prefix);
    expect(challenge,
           "```go\npackage main\nimport (\n\t\"fmt\"\n\t\"math\"\n)\nfunc half(x int) int { return "
           "math.MaxInt }\nfunc main() { fmt.Println(half(2)) }\n```",
           "package main\nimport (\n\t\"math\"\n)\nfunc half(x int) int { return math.MaxInt }");
}

static void test_a_program_keeps_its_statements(void) {
    g_autoptr(Challenge) challenge = challenge_in("python", TEST_CASES, NULL);
    const char *program = "def f(x):\n    return x\nprint(f(input()))\n";
    expect_kept(challenge, program, "");
    const char *unpacking = "import sys\nN, M, K, Q = map(int, input().split())\n"
                            "for i in xs:\n    pass\nwhile not done:\n    print(N)\n";
    g_autofree char *unclosed = g_strconcat("```python\n", unpacking, NULL);
    expect(challenge, unpacking, unpacking);
    expect(challenge, unclosed, unpacking);
    g_autofree char *reply = g_strconcat("```python\n", program, "```\nInput:\n```\n1 2 3\n```\n",
                                         "Or:\n```python\nprint(f('a long example'))\n```", NULL);
    expect(challenge, reply, program);
    expect(challenge,
           "```py\ndef solve():\n    print(input())\nsolve()\n```\nTo test:\n"
           "```py\nsys.stdin = io.StringIO('1')\nsolve()\n```",
           "def solve():\n    print(input())\nsolve()");
    expect(challenge, "```py\ndef f(x):\n    return x\n```\nThen:\n```py\nprint(f(input()))\n```",
           program);
}

static void test_the_models_own_tests_are_not_the_answer(void) {
    g_autoptr(Challenge) challenge = challenge_in("python", TEST_UNIT, NULL);
    expect(challenge,
           "```py\ndef f():\n    return 1\n```\n"
           "```py\nfrom solution import f\ndef test_f():\n    assert f() == 1\n```",
           "def f():\n    return 1");
}

static void test_a_module_keeps_its_exports_and_files(void) {
    g_autoptr(Challenge) challenge = challenge_in("javascript", TEST_UNIT, NULL);
    const Variant *variant = challenge->variants->pdata[0];
    files_add_text(variant->starter, "solution.js", "class Bank {}\nmodule.exports = { Bank };\n");
    files_add_text(variant->starter, "rates.js", "");
    expect_kept(challenge,
                "class Bank {\n  open() {}\n}\nBank.limit = 3;\nconst main = new Bank();\n"
                "module.exports = { Bank, main };\n",
                "const mine = new Bank();\nmine.open();\n");
    const char *reply = "**rates.js**\n```js\nconst a = 1;\n```\n```js\nclass Bank { b = 1 }\n```";
    g_autoptr(GPtrArray) files = extract_solution(challenge, variant, (Span){reply, strlen(reply)});
    g_assert_cmpuint(files->len, ==, 2);
    g_autofree char *rates = bytes_to_text(files_find(files, "rates.js")->content);
    g_assert_cmpstr(rates, ==, "const a = 1;\n");
}

static void test_a_provided_class_is_not_repeated(void) {
    g_autoptr(Challenge) challenge = challenge_in("java", TEST_UNIT, NULL);
    const Variant *variant = challenge->variants->pdata[0];
    files_add_text(variant->starter, "Solution.java", "class Solution {\n}\n");
    files_add_text(variant->support, "Point.java", "class Point {\n}\n");
    g_autofree char *prompt = prompt_for_task(NULL, challenge, variant);
    g_assert_nonnull(strstr(prompt, "class Point {"));
    expect(challenge,
           "```java\nclass Point {}\n```\n```java\npublic class Line {}\n```\n"
           "```java\nclass Solution { Point p; Line l; }\n```",
           "class Line {}\nclass Solution { Point p; Line l; }");
}

/* Whatever the reply, there is either no code or valid text. */
static void test_scrambled_replies(void) {
    static const char *const scraps[] = {"```", "```$L\n",  "\n",       "$F",    "$B",   "$E",
                                         "$S",  "$H",       "{",        "}",     "\"",   "'''",
                                         "/*",  "<think>",  "</think>", "Hi.\n", "    ", "\xff",
                                         "é",   "import (", "`",        "\\",    "~~~\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 3000; round++) {
        const Dialect *dialect = &dialects[(size_t)round % G_N_ELEMENTS(dialects)];
        TestKind kind = (TestKind)(round % TEST_KIND_COUNT);
        g_autoptr(Challenge) challenge =
            challenge_in(dialect->language, kind, kind == TEST_SCRIPT ? dialect->prefix : NULL);
        g_autoptr(GString) template = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 20); i > 0; i--)
            g_string_append(template, scraps[g_rand_int_range(random, 0, G_N_ELEMENTS(scraps))]);
        g_autofree char *reply = fill(template->str, dialect);
        g_autoptr(GPtrArray) files = extract_solution(challenge, challenge->variants->pdata[0],
                                                      (Span){reply, strlen(reply)});
        FOR_EACH (File, file, files) {
            Span code = bytes_span(file->content);
            g_assert_true(g_utf8_validate_len(code.data, code.size, NULL));
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *path = g_strconcat("/extract/shape/", shapes[i].name, NULL);
        g_test_add_data_func(g_strdelimit(path, " ", '-'), &shapes[i], test_shape);
    }
    g_test_add_func("/extract/python", test_python);
    g_test_add_func("/extract/cut-off-example", test_an_example_that_is_cut_off);
    g_test_add_func("/extract/go-imports", test_go_imports);
    g_test_add_func("/extract/program", test_a_program_keeps_its_statements);
    g_test_add_func("/extract/own-tests", test_the_models_own_tests_are_not_the_answer);
    g_test_add_func("/extract/provided", test_a_provided_class_is_not_repeated);
    g_test_add_func("/extract/module", test_a_module_keeps_its_exports_and_files);
    g_test_add_func("/extract/scrambled", test_scrambled_replies);
    return g_test_run();
}
