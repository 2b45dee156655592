/* Amazon's MBXP, and the Multilingual HumanEval and MathQA that share its fields. Outside Python,
 * prompt, completion and test are joined as they are. */
#include "challenge/formats/benchmark.h"
#include "challenge/source.h"

static bool recognise(const json_t *record) {
    return record_has(record, "task_id prompt language") &&
           (record_has(record, "entry_point") || record_has(record, "test"));
}

/* A few tests have a raw NUL in a string literal, which no Go compiler accepts. */
static char *read_test(const Fields *record) {
    g_autoptr(GBytes) given = field_bytes(record, "test");
    Span text = bytes_span(given);
    GString *test = g_string_sized_new(text.size);
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i])
            g_string_append_c(test, text.data[i]);
        else
            g_string_append(test, "\\u0000");
    return g_string_free(test, FALSE);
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
