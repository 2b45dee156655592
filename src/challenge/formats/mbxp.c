/* Amazon's MBXP, and the Multilingual HumanEval and MathQA that share its fields. Outside Python,
 * prompt, completion and test are joined as they are. */
#include "base/pattern.h"
#include "challenge/formats/benchmark.h"
#include "challenge/source.h"

static bool recognise(const json_t *record) {
    return record_has(record, "task_id prompt language") &&
           (record_has(record, "entry_point") || record_has(record, "test"));
}

static char *read_test(const Fields *record) {
    static const char *const edits[][2] = {
        /* A few string literals hold a raw NUL, which no Go compiler accepts. */
        {"\\x00", "\\\\u0000"},
        /* JavaScript and C++ throw on a wrong answer, which would read as the solution's crash. */
        {"throw ('Error at \\d+th assert statement)\\. Value.*", "require('assert').fail(\\1')"},
        {"throw runtime_error\\((\"Exception -- test case .*\")\\);", "assert(!\\1);"},
        {"\\A(?=(?s:.*)assert\\(!\"Exception)", "\n#undef NDEBUG\n#include <assert.h>\n"},
    };
    g_autoptr(GBytes) test = field_bytes(record, "test");
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GBytes) before = test;
        test = pattern_replace(bytes_span(before), edits[i][0], edits[i][1]);
    }
    return bytes_to_text(test);
}

static Challenge *import(const Fields *record, Suite *suite) {
    g_autofree char *id = benchmark_id(record, "task_id");
    const Language *language = benchmark_language(suite, id, field_required(record, "language"));
    if (!language)
        return NULL;
    const char *entry_point = field_required(record, "entry_point");
    g_autofree char *test = read_test(record);
    g_autofree char *script = language_is(language, "python")
                                  ? g_strdup_printf("%s\ncheck(%s)\n", test, entry_point)
                                  : g_strdup(test);
    Variant *variant;
    Challenge *challenge =
        benchmark_new(&(Benchmark){id, language, field_required(record, "prompt"), entry_point,
                                   script, .seconds = 15},
                      &variant);
    benchmark_add_answers(challenge, field_text(record, "canonical_solution", NULL));
    return challenge;
}

const RecordFormat mbxp_format = {"MBXP", recognise, import};
