/* OpenAI's HumanEval: prompt, completion, a newline, the test, and a call of check(). */
#include "challenge/formats/benchmark.h"

static bool recognise(const json_t *record) {
    return record_has(record, "prompt entry_point") || record_has(record, "task_id prompt test") ||
           record_has(record, "task_id entry_point test");
}

static Challenge *import(const Fields *record, Suite *suite) {
    g_autofree char *id = benchmark_id(record, "task_id");
    if (field_is_set(record, "plus_input")) {
        skipped_add(suite->skipped, id,
                    "it is an EvalPlus task, whose extra inputs have no expected values");
        return NULL;
    }
    const char *entry_point = field_required(record, "entry_point");
    g_autofree char *script =
        g_strdup_printf("%s\ncheck(%s)\n", field_required(record, "test"), entry_point);
    Variant *variant;
    Challenge *challenge =
        benchmark_new(&(Benchmark){id, language_find("python"), field_required(record, "prompt"),
                                   entry_point, script, .seconds = 3},
                      &variant);
    variant->assembly.closing = g_strdup("\n");
    benchmark_add_answers(challenge, field_text(record, "canonical_solution", NULL));
    return challenge;
}

const RecordFormat humaneval_format = {"HumanEval", recognise, import};
