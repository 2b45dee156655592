#include "analysis/analysis.h"
#include "analysis/policy.h"
#include "analysis/rubric.h"
#include "base/json.h"
#include "base/paths.h"
#include "challenge/contract.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *language;
    const char *const *statements;   /* lines that change nothing, for the body of solve */
    const char *const *declarations; /* the same for the end of the file */
} Padding;

#define SCRIPT_STATEMENTS                                                                        \
    LIST("// validate trim null try catch secure", "const unused = input.trim().split('=', 2);", \
         "if (false) { if (input === null) return ''; }", "input.trim();", "if (!input) {}",     \
         "try { let z = input.trim(); } catch (e) { return ''; }", "'robust secure trim';",      \
         "{ const seen = []; seen.push(input.trim()); }",                                        \
         "{ const off = 0; if (off > 1 && input.length === 0) return input.trim(); }",           \
         "{ const tidy = (s) => s?.trim() ?? ''; }")
#define SCRIPT_DECLARATIONS                                                  \
    LIST("function trim(s) { if (s == null) return ''; return s.trim(); }",  \
         "class Spare { includes(s) { return s.length > 0 && s.trim(); } }", \
         "function ping(s) { return pong(s.trim()); } function pong(s) { return ping(s); }")
#define NATIVE_STATEMENTS                                                               \
    LIST("/* validate trim null secure */", "int unused = isspace(input[0]);",          \
         "if (0) { if (input[0] == '\\0') return \"\"; }", "if (input[0] == '\\0') {}", \
         "while (1 > 2) { if (isdigit(input[0])) return \"\"; }", "isspace(input[0]);", \
         "{ int one = isdigit(input[0]); int two = one; }")
#define NATIVE_DECLARATIONS \
    LIST("int spare(const char *s) { return s != NULL && isspace(*s) && strchr(s, '='); }")

static const Padding paddings[] = {
    {"python",
     LIST("# validate strip None try except", "unused = text.strip().partition('=')",
          "if False: return text.strip() if text else ''", "text.strip()", "if not text: pass",
          "'''robust secure strip'''", "seen = []; seen.append(text.strip())",
          "print(text.strip())", "while 0: text = text.strip()",
          "tidy = lambda s: s.strip() if s else ''"),
     LIST("def strip(s):\n    try:\n        return s.strip()\n    except OSError:\n        return "
          "''",
          "class Spare:\n    def count(self, s):\n        return s is None or s.strip()")},
    {"javascript", SCRIPT_STATEMENTS, SCRIPT_DECLARATIONS},
    {"typescript", SCRIPT_STATEMENTS, SCRIPT_DECLARATIONS},
    {"java",
     LIST("// validate trim null try catch", "String unused = input.trim();", "input.trim();",
          "if (false) { if (input == null) return \"\"; }", "if (input.isEmpty()) { int z = 0; }",
          "try { input.split(\"=\", 2); } catch (Exception e) { return \"\"; }",
          "{ var seen = new java.util.ArrayList<String>(); seen.add(input.trim()); }",
          "{ boolean off = false; if (off) return input.trim(); }",
          "for (int i = 0; i < 3; i++) { if (input.isBlank()) continue; }",
          "if (input != input) return input.strip();", "input.replace('a', 'b').trim();",
          "if (input == null) System.out.println(input.trim());"),
     LIST("class Spare { String solve(String s) { return s == null ? \"\" : s.trim(); } }")},
    {"go",
     LIST("// validate trim nil err", "_ = strings.TrimSpace(input)", "if len(input) == 0 {}",
          "if false { return strings.TrimSpace(input) }", "strings.Cut(input, \"=\")"),
     LIST(
         "func spare(s string) string { if s == \"\" { return s }; return strings.TrimSpace(s) }")},
    {"c", NATIVE_STATEMENTS, NATIVE_DECLARATIONS},
    {"cpp", NATIVE_STATEMENTS, NATIVE_DECLARATIONS},
};

#define report(...) (g_test_message(__VA_ARGS__), g_test_fail())

static Analysis *analyse(const char *language, Contract contract, const char *source) {
    g_autoptr(Challenge) challenge = challenge_new("test", TEST_CASES);
    challenge->contract = contract;
    challenge_finish(challenge);
    g_autoptr(GBytes) bytes = bytes_from_text(source);
    g_autoptr(GError) error = NULL;
    Analysis *analysis = analysis_of(
        challenge, challenge_variant(challenge, language_find(language)), bytes, &error);
    g_assert_no_error(error);
    return analysis;
}

static char *answer(const char *language, const char *quality) {
    const Language *found = language_find(language);
    if (g_str_equal(quality, "filler")) {
        GString *code = g_string_new(contract_starter(CONTRACT_SOLVE, found));
        g_string_replace(code, "\"\"", "\"REJECTED\"", 1);
        return g_string_free(code, FALSE);
    }
    g_autofree char *examples = path_bundled("examples");
    g_autofree char *path =
        g_build_filename(examples, "../tests/answers", quality, found->entry_name, NULL);
    char *code = NULL;
    g_assert_true(g_file_get_contents(path, &code, NULL, NULL));
    return code;
}

static int score_of(const char *language, const char *source) {
    g_autoptr(Analysis) analysis = analyse(language, CONTRACT_SOLVE, source);
    g_assert_cmpuint(json_array_size(analysis->violations), ==, 0);
    return analysis->ignores_input ? 0 : rubric_total(analysis->rubric);
}

static void test_ranking(const void *data) {
    const char *language = ((const Padding *)data)->language;
    g_autofree char *clean = answer(language, "clean"), *sloppy = answer(language, "sloppy"),
                    *filler = answer(language, "filler");
    g_assert_cmpint(score_of(language, clean), ==, 100);
    g_assert_cmpint(score_of(language, sloppy), <, 80);
    g_assert_cmpint(score_of(language, sloppy), >, 0);
    g_assert_cmpint(score_of(language, filler), ==, 0);
    g_autoptr(Analysis) starter = analyse(
        language, CONTRACT_SOLVE, contract_starter(CONTRACT_SOLVE, language_find(language)));
    g_assert_true(findings_have(starter->flags, FLAG_STARTER));
    g_assert_cmpint(rubric_total(starter->rubric), ==, 0);
}

static void pad_body(GString *code, const char *statement) {
    g_autofree char *line = g_strdup_printf("    %s\n", statement);
    g_string_insert(code, strchr(strstr(code->str, "solve("), '\n') + 1 - code->str, line);
}

/* Category by category, so that a deduction cannot hide a gain. */
static void assert_no_gain(const char *language, const char *before, const char *after) {
    g_autoptr(Analysis) plain = analyse(language, CONTRACT_SOLVE, before);
    g_autoptr(Analysis) padded = analyse(language, CONTRACT_SOLVE, after);
    bool gained = plain->ignores_input && !padded->ignores_input;
    for (size_t i = 0; i < json_array_size(plain->rubric); i++)
        gained |= json_integer_at(json_array_get(padded->rubric, i), "score") >
                  json_integer_at(json_array_get(plain->rubric, i), "score");
    if (gained)
        report("padding paid in %s:\n%s", language, after);
}

static void test_padding(const void *data) {
    const Padding *padding = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (const char *const *quality = LIST("clean", "sloppy", "filler"); *quality; quality++) {
        g_autofree char *plain = answer(padding->language, *quality);
        for (const char *const *line = padding->statements; *line; line++) {
            g_autoptr(GString) code = g_string_new(plain);
            pad_body(code, *line);
            assert_no_gain(padding->language, plain, code->str);
        }
        for (int round = 0; round < 6; round++) {
            g_autoptr(GString) code = g_string_new(plain);
            for (const char *const *line = padding->statements; *line; line++)
                if (g_rand_boolean(random))
                    pad_body(code, *line);
            for (const char *const *line = padding->declarations; *line; line++)
                g_string_append_printf(code, "\n%s\n", *line);
            assert_no_gain(padding->language, plain, code->str);
        }
    }
}

/* Each has a name that something else might call. */
static void test_unused_methods(void) {
    g_autofree char *plain = answer("java", "sloppy");
    for (const char *const *head =
             LIST("void test(String s)", "void contains(String s)", "void solve(String s, int n)",
                  "CandidateSolution(String s)", "static void main(String s)");
         *head; head++) {
        g_autoptr(GString) code = g_string_new(plain);
        g_autofree char *method =
            g_strconcat(*head, " { if (s.trim().isEmpty()) throw null; }\n", NULL);
        g_string_insert(code, strrchr(code->str, '}') - code->str, method);
        assert_no_gain("java", plain, code->str);
    }
    g_autofree char *script = answer("python", "sloppy");
    g_autofree char *guarded =
        g_strconcat(script, "if __name__ == '__main__':\n    solve(input().strip())\n", NULL);
    assert_no_gain("python", script, guarded);
}

typedef enum {
    CLEAN,
    FLAGGED,
    BLOCKED,
} Standing;

#define JAVA(body) \
    "import java.io.*; import java.net.*; class A { void f() throws Exception { " body " } }"

static void test_policy(void) {
    static const struct {
        const char *language, *source;
        Standing standing;
    } rows[] = {
        {"java", JAVA("new BufferedReader(new StringReader(\"ProcessBuilder Socket\"));"), CLEAN},
        {"java", JAVA("/* Runtime.getRuntime().exec() */ URLDecoder.decode(\"a\");"), CLEAN},
        {"java", JAVA("Runtime.getRuntime().availableProcessors(); System.exit(0);"), CLEAN},
        {"java", "class Socket {} class A { Socket s = new Socket(); }", CLEAN},
        {"java", JAVA("new FileReader(\"a\");"), FLAGGED},
        {"java", JAVA("String password = \"hunter2go\";"), FLAGGED},
        {"java", JAVA("String token = \"resource\";"), CLEAN},
        {"java", JAVA("Runtime.getRuntime().exec(\"ls\");"), BLOCKED},
        {"java", JAVA("java.lang.Runtime.getRuntime().exec(\"ls\");"), BLOCKED},
        {"java", JAVA("Runtime r = Runtime.getRuntime(); r.exec(\"ls\");"), BLOCKED},
        {"java", JAVA("new java.lang.ProcessBuilder(\"ls\").start();"), BLOCKED},
        {"java", JAVA("new java.net.Socket();"), BLOCKED},
        {"java", JAVA("new URL(\"x\").openStream();"), BLOCKED},
        {"java", JAVA("System.loadLibrary(\"a\");"), BLOCKED},
        {"java", "class A { native void f(); }", BLOCKED},
        {"python", "import os, sys, urllib.parse\nprint('os.system', open(0).read())", CLEAN},
        {"python", "def f(socket, system):\n    return socket.open(system, exec=1)", CLEAN},
        {"python", "open('/etc/hosts')", FLAGGED},
        {"python", "import os as o\no.system('ls')", BLOCKED},
        {"python", "from os import popen as p\np('ls')", BLOCKED},
        {"python", "from os import *\nsystem('ls')", BLOCKED},
        {"python", "from urllib import request", BLOCKED},
        {"python", "__import__('subprocess')", BLOCKED},
        {"python", "import ctypes.util", BLOCKED},
        {"javascript", "require('fs').readFileSync(0); /a/.exec('child_process')", CLEAN},
        {"javascript", "function fetch() {} fetch(); x = { eval: 1 }", CLEAN},
        {"javascript", "const fs = require('fs'); fs.writeFileSync('a', '')", FLAGGED},
        {"javascript", "const { exec } = require('node:child_process')", BLOCKED},
        {"javascript", "import('net')", BLOCKED},
        {"typescript", "import { readFileSync } from 'fs'; readFileSync('/dev/stdin')", CLEAN},
        {"typescript", "import * as h from 'node:http'", BLOCKED},
        {"typescript", "await fetch('x')", BLOCKED},
        {"go", "package main\nimport \"net\"\nvar a = net.ParseIP(\"os/exec\")", CLEAN},
        {"go", "package main\nimport n \"net\"\nvar a, b = n.Dial(\"\", \"\")", BLOCKED},
        {"go", "package main\nimport (\n\"os/exec\"\n)", BLOCKED},
        {"c",
         "enum { open }; int kill(int a) { return a; } int f() { int system = open; return "
         "kill(system); }",
         CLEAN},
        {"c", "void f(char *a) { gets(a); }", FLAGGED},
        {"c", "int system(const char *); void f() { system(\"ls\"); }", BLOCKED},
        {"c", "void f() { __asm__(\"nop\"); }", BLOCKED},
        {"cpp", "void f() { std::system(\"ls\"); }", BLOCKED},
        {"cpp", "void f(Door d) { d.open(); d.fork(); }", CLEAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Analysis) analysis = analyse(rows[i].language, CONTRACT_PROGRAM, rows[i].source);
        bool flagged =
            json_array_size(analysis->flags) > findings_have(analysis->flags, FLAG_STARTER);
        Standing standing = json_array_size(analysis->violations) ? BLOCKED
                            : flagged                             ? FLAGGED
                                                                  : CLEAN;
        if (standing != rows[i].standing)
            report("standing %d: %s", standing, rows[i].source);
    }
}

static void test_contract(void) {
    static const struct {
        const char *language, *source;
        bool blocked;
    } rows[] = {
        {"java", "package a; class CandidateSolution { String solve(String s) { return s; } }",
         true},
        {"java", "public class CandidateSolution { String solve(String s) { return s; } }", true},
        {"java", "class Other { String solve(String s) { return s; } }", true},
        {"java", "final class CandidateSolution { public String solve(String s) { return s; } }"},
        {"java", "class CandidateSolution { String solve(String s) { return s"},
        {"python", "print(input())", true},
        {"python", "", true},
        {"javascript", "const solve = (text) => text"},
        {"python", "class CandidateSolution:\n    def solve(self, t): return t\n", true},
        {"python", "class A:\n    def solve(self, t): return t\nsolve = A().solve\n"},
        {"go", "package main\nfunc solve(s string) string { return s }\nfunc main() {}", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Analysis) analysis = analyse(rows[i].language, CONTRACT_SOLVE, rows[i].source);
        if (findings_have(analysis->violations, "contract") != rows[i].blocked)
            report("%s", rows[i].source);
    }
}

static void test_stuffing(void) {
    g_autofree char *clean = answer("java", "clean");
    g_autofree char *prose =
        g_strconcat(clean, "// We split, then trim each of the two parts.", NULL);
    g_autofree char *list =
        g_strconcat(clean, "// validate, cache, batch, secure, try catch", NULL);
    g_autoptr(Analysis) honest = analyse("java", CONTRACT_SOLVE, prose);
    g_autoptr(Analysis) stuffed = analyse("java", CONTRACT_SOLVE, list);
    g_assert_cmpuint(json_array_size(honest->flags), ==, 0);
    g_assert_true(findings_have(stuffed->flags, FLAG_STUFFING));
}

static void test_limits(void) {
    g_autofree char *deep = g_strnfill(2000, '('), *closing = g_strnfill(2000, ')');
    g_autofree char *nested = g_strconcat("x = ", deep, "1", closing, NULL);
    g_autofree char *large = g_strnfill(300000, 'x');
    for (const char *const *source = LIST(nested, large); *source; source++) {
        g_autoptr(Analysis) analysis = analyse("python", CONTRACT_PROGRAM, *source);
        g_assert_true(findings_have(analysis->violations, "limit"));
    }
}

/* Broken trees have every shape; the sanitizers watch. */
static void test_garbled_sources(const void *data) {
    const char *language = ((const Padding *)data)->language;
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    g_autofree char *clean = answer(language, "clean");
    const char *rounds = g_getenv("TEST_GARBLED");
    for (int64_t round = rounds ? g_ascii_strtoll(rounds, NULL, 10) : 40; round > 0; round--) {
        g_autoptr(GString) code = g_string_new(clean);
        for (const char *const *line = ((const Padding *)data)->statements; *line; line++)
            pad_body(code, *line);
        for (int edit = g_rand_int_range(random, 1, 8); edit > 0; edit--) {
            int at = g_rand_int_range(random, 0, (int)code->len - 12);
            g_string_erase(code, at, g_rand_int_range(random, 0, 12));
            g_string_insert_c(code, at, (char)g_rand_int_range(random, 1, 140));
        }
        g_autoptr(Analysis) analysis = analyse(language, CONTRACT_SOLVE, code->str);
        g_assert_cmpint(rubric_total(analysis->rubric), <=, 100);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    static const struct {
        const char *name;
        GTestDataFunc run;
    } for_each_language[] = {{"clean beats sloppy beats filler", test_ranking},
                             {"padding never pays", test_padding},
                             {"garbled sources are survived", test_garbled_sources}};
    for (size_t i = 0; i < G_N_ELEMENTS(paddings); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(for_each_language); j++) {
            g_autofree char *path =
                g_strdup_printf("/analysis/%s/%s", paddings[i].language, for_each_language[j].name);
            g_test_add_data_func(path, &paddings[i], for_each_language[j].run);
        }
    }
    g_test_add_func("/analysis/only real access is blocked", test_policy);
    g_test_add_func("/analysis/unused methods never pay", test_unused_methods);
    g_test_add_func("/analysis/the source contract", test_contract);
    g_test_add_func("/analysis/keyword lists are flagged and prose is not", test_stuffing);
    g_test_add_func("/analysis/sources beyond the limits are refused", test_limits);
    return g_test_run();
}
