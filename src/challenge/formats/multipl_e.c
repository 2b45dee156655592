/* MultiPL-E: prompt, completion up to a stop token, a newline, and the tests.
 *
 * In Java and C++ the stop token is the function's closing brace, and the tests begin with it. Here
 * that brace closes the solution instead, so that a whole program can take a completion's place. */
#include <string.h>

#include "challenge/formats/benchmark.h"
#include "challenge/source.h"

static bool recognise(const json_t *record) {
    return record_has(record, "name language prompt") &&
           (record_has(record, "tests") || record_has(record, "stop_tokens"));
}

static int seconds_for(const Language *language) {
    return language_is(language, "go") ? 30 : language_is(language, "javascript") ? 5 : 15;
}

static Challenge *import(const Fields *record, Suite *suite) {
    const char *id = field_required(record, "name"), *name = field_required(record, "language");
    const Language *language =
        benchmark_language(suite, id, g_str_equal(name, "go_test.go") ? "go" : name);
    if (!language)
        return NULL;
    const char *tests = field_required(record, "tests");
    const char *first = tests + strspn(tests, " \t\r\n");
    bool closes = *first == '}', java = closes && language_is(language, "java");
    g_autofree char *script = g_strconcat(java ? "class ProblemTests extends Problem {" : "",
                                          closes ? first + 1 : tests, NULL);
    Variant *variant;
    Challenge *challenge =
        benchmark_new(&(Benchmark){id, language, field_required(record, "prompt"), NULL, script,
                                   .seconds = seconds_for(language)},
                      &variant);
    variant->assembly.stop_tokens = field_strings(record, "stop_tokens");
    variant->assembly.closing = g_strdup(java ? "\n    }\n}\n" : closes ? "\n}\n" : "\n");
    benchmark_add_answers(challenge, NULL);
    return challenge;
}

const RecordFormat multipl_e_format = {"MultiPL-E", recognise, import};
