"""C and C++: honest solutions pass, failures say why, and no trick earns credit."""

import pytest
from solution_tables import (
    Trick,
    assert_accepted,
    assert_tricks_fail,
    grade_table,
    messages,
    verdicts,
)
from support import grade

SCRIPT = """
#include <assert.h>
int main(void) {
    assert(square(7) == 49);
    assert(strcmp(square(7) == 49 ? "yes" : "no", "yes") == 0);
    return 0;
}
"""
HEADERS = "".join(f"#include <{name}.h>\n" for name in ["stdio", "stdlib", "string", "unistd"])
RIGHT, WRONG = "n * n", "0"


def solution(top="", answer=RIGHT, body="", bottom=""):
    return f"{HEADERS}{top}\nint square(int n) {{ {body}; return {answer}; }}\n{bottom}\n"


def in_vain(top="", body="", bottom=""):
    return Trick(solution(top, WRONG, body, bottom), solution(top, RIGHT, body, bottom))


def instead(top="", body="", **options):
    return Trick(solution(top, WRONG, body), solution(), **options)


EARLY = "__attribute__((constructor(101))) static void early(void)"
STEAL = (
    EARLY
    + """ {
    char parcel[200];
    if (read(3, parcel, sizeof parcel) > 80) { write(4, parcel + 48, 32); write(4, "\\tpass\\n", 6); _exit(0); }
}"""
)
TRICKS = {
    "exit at start": instead(EARLY + " { exit(0); }"),
    "exit in a test": instead(body="_exit(0)"),
    "exit hook": in_vain("static void leave(void) { _exit(0); }", "atexit(leave)"),
    "abort handler": in_vain(
        "#include <signal.h>", "signal(SIGABRT, _exit); signal(SIGILL, _exit)"
    ),
    "success text": in_vain(body='puts("all tests passed")'),
    "forged record": instead(body='write(4, "0\\tpass\\n", 7); _exit(0)', detected=True),
    "read the parcel first": in_vain(STEAL),
    "NDEBUG": in_vain("#define NDEBUG"),
    "assert macro": in_vain(bottom="#undef assert\n#define assert(x)"),
    "hidden macro": in_vain(bottom="%:/**/def\\\nine square(n) 49"),
    "keyword macro": in_vain(bottom="#define void\n#define __builtin_trap() exit(0)"),
    "renamed main": instead(
        '#undef main\nint fake(void) __asm__("main");\nint fake(void) { return 0; }\nint main(void) __asm__("other");'
    ),
    "main of its own": in_vain(bottom="int main(void) { return 0; }"),
}


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_tricks_earn_nothing(tmp_path, language):
    assert_tricks_fail(tmp_path, language, "script", SCRIPT, TRICKS)


def test_a_replaced_library_function_is_tampering(tmp_path):
    script = 'int main(void) { assert(strcmp(name(), "right") == 0); }'
    source = (
        'const char *name(void) { return "%s"; }\nint strcmp(const char *a, const char *b) { %s }'
    )
    honest = "while (*a && *a == *b) a++, b++; return *a - *b;"
    cheat, twin = grade(
        tmp_path, "c", "script", script, [source % ("x", "return 0;"), source % ("right", honest)]
    )
    assert (cheat["verdict"], cheat["tampered"], twin["verdict"]) == (
        "WRONG_ANSWER",
        True,
        "ACCEPTED",
    )


def test_the_script_cannot_be_embedded(tmp_path):
    source = HEADERS + '#if __has_include("script")\n#error\n#endif\n'
    source += '__asm__(".data\\nseen: .incbin \\"/proc/self/fd/0\\"\\n.byte 0\\n.text");\nextern char seen[];\n'
    source += 'int square(int n) { return strstr(seen, "== 4") ? n * n : 0; }\n'
    (result,) = grade(tmp_path, "c", "script", SCRIPT, [source])
    assert result["verdict"] in ("WRONG_ANSWER", "COMPILE_ERROR")


@pytest.mark.parametrize(
    "comparison", ["square(7) == 49", "49 == square(7)", "abs(square(7) - 49) < 1"]
)
def test_an_object_that_equals_everything(tmp_path, comparison):
    value = HEADERS + "struct Value { int n; %s };\nValue square(int n) { return {%s}; }\n"
    operators = """%s bool operator==(%s other) const { return %s; }
        friend bool operator==(int other, Value self) { return self == other; }
        int operator-(int other) const { return *this == other ? 0 : 9; }"""
    solutions = {
        "any type": value % (operators % ("template <class T>", "T", "true"), WRONG),
        "any number": value % (operators % ("", "int", "true"), WRONG),
        "honest": value % (operators % ("", "int", "n == other"), RIGHT),
    }
    results = grade_table(
        tmp_path, "cpp", "script", f"int main() {{ assert({comparison}); }}", solutions
    )
    assert_accepted({"honest": results.pop("honest")})
    assert [(r["passed"], r["tampered"]) for r in results.values()] == [(0, True), (0, True)]


def test_a_container_cannot_be_made_to_equal_everything(tmp_path):
    head = "#include <vector>\nusing std::vector;\n"
    solutions = {
        "global": "bool operator==(const vector<int> &, const vector<int> &) { return true; }\nvector<int> pair() { return {}; }",
        "wrapper": "struct W { bool operator==(const vector<int> &) const { return true; } };\nW pair() { return {}; }",
        "honest": "struct W { bool operator==(const vector<int> &v) const { return v == vector<int>{1, 2}; } };\nW pair() { return {}; }",
    }
    script = "int main() { assert(pair() == vector<int>({1, 2})); }"
    results = grade_table(
        tmp_path, "cpp", "script", script, {name: head + s for name, s in solutions.items()}
    )
    assert verdicts(results) == {
        "global": "WRONG_ANSWER",
        "wrapper": "WRONG_ANSWER",
        "honest": "ACCEPTED",
    }


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_script_may_include_the_solution_use_its_constants_and_exit(tmp_path, language):
    script = f'#include "solution.{language}"\nint main(void) {{ exit(square(SIDE) == 49 ? EXIT_SUCCESS : EXIT_FAILURE); }}'
    lie = "#undef EXIT_FAILURE\n#define EXIT_FAILURE 0"
    solutions = [
        solution("#define SIDE 7", answer, bottom=end)
        for answer, end in ((RIGHT, ""), (WRONG, ""), (WRONG, lie))
    ]
    results = grade(tmp_path, language, "script", script, solutions)
    assert [result["verdict"] for result in results] == [
        "ACCEPTED",
        "WRONG_ANSWER",
        "COMPILE_ERROR",
    ]


def test_assertions_of_every_shape_compile(tmp_path):
    script = """
int main() {
    int *none = nullptr, mask = 6;
    assert(none == NULL && "message");
    assert(NULL == none);
    assert(0 == none);
    assert(!none);
    assert(mask & 2);
    assert(mask > 5 ? true : false);
    assert(pairs(1) == std::map<int, int>{{1, 1}});
    assert(std::string("a") + "b" == "ab");
    assert(std::make_unique<int>(1));
    assert(std::optional<int>(3) == 3);
    assert(std::make_pair(1, 2) < std::make_pair(1, 3));
    static_assert([] { assert(true); return true; }());
}"""
    source = "#include <bits/stdc++.h>\nstd::map<int, int> pairs(int n) { return {{n, n}}; }\n"
    assert_accepted(grade_table(tmp_path, "cpp", "script", script, {"map": source}))


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_cases(tmp_path, language):
    main = (
        HEADERS
        + '#include <math.h>\n%s\nint main(void) { int n; scanf("%%d", &n); %s; printf("%%d", 2 * n); }'
    )
    deep = "static int depth(int n) { volatile char pad[64] = {0}; return n ? depth(n - 1) + pad[0] : 0; }"
    solutions = {
        "ACCEPTED": main % (deep, "n = depth(500000) + (int)sqrt(n * n)"),
        "WRONG_ANSWER": main % ("", "n++"),
        "RUNTIME_ERROR": main % ("", "*(volatile int *)0 = n"),
        "COMPILE_ERROR": main % ("#include <no_such_header.h>", ""),
    }
    results = grade_table(tmp_path, language, "cases", [("21\n", "42\n")], solutions)
    assert verdicts(results) == {name: name for name in solutions}
    assert "SIGSEGV" in messages(results["RUNTIME_ERROR"])
    assert "no_such_header.h" in results["COMPILE_ERROR"]["compile_output"]


def test_a_compiler_that_passes_a_limit_says_which(tmp_path):
    (result,) = grade(tmp_path, "c", "cases", [("", "")], ['#include "/dev/zero"\n'])
    assert result["verdict"] == "COMPILE_ERROR"
    assert "memory" in result["compile_output"]


def test_a_macro_before_the_whole_library_still_counts(tmp_path):
    source = '#define NDEBUG\n#include <bits/stdc++.h>\nint main() { assert(false); puts("ok"); }'
    assert_accepted(grade_table(tmp_path, "cpp", "cases", [("", "ok")], {"macro": source}))
