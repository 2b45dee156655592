/* Google's MBPP, full and sanitized. A solution is a whole program, and the tests are bare asserts.
 */
#include <string.h>

#include "base/list.h"
#include "challenge/formats/benchmark.h"
#include "challenge/source.h"

static bool recognise(const json_t *record) {
    return record_has(record, "task_id test_list");
}

static char *lines_of(const Fields *record, const char *key) {
    g_auto(GStrv) lines = field_strings(record, key);
    g_autofree char *joined = g_strjoinv("\n", lines);
    return *lines ? g_strconcat(joined, "\n", NULL) : NULL;
}

/* The names that the tests take from the reference. The entry point is the one that the first
 * assert calls first. */
static void find_exports(Variant *variant, const char *code, const char *script,
                         const char *first) {
    g_autofree char *mask = source_mask_text(variant->language, code);
    g_autofree char *tests = source_mask_text(variant->language, script);
    g_autoptr(GPtrArray) definitions = source_definitions(variant->language, mask);
    g_autoptr(GStrvBuilder) exports = g_strv_builder_new();
    const char *earliest = NULL;
    FOR_EACH (Definition, definition, definitions) {
        if (!source_mention(tests, definition->name))
            continue;
        g_strv_builder_add(exports, definition->name);
        const char *call = source_mention(first, definition->name);
        if (call && (!earliest || call < earliest)) {
            earliest = call;
            g_free(variant->entry_point);
            variant->entry_point = g_strdup(definition->name);
        }
    }
    g_strfreev(variant->exports);
    variant->exports = g_strv_builder_end(exports);
}

static Challenge *import(const Fields *record, Suite *suite) {
    (void)suite;
    g_autofree char *id = benchmark_id(record, "task_id");
    g_auto(GStrv) asserts = field_strings(record, "test_list");
    if (!*asserts) {
        fields_fail(record, "test_list", "\"test_list\" has no tests");
        return NULL;
    }
    g_autofree char *imports = lines_of(record, "test_imports"),
                    *all = lines_of(record, "test_list");
    const char *given_setup = field_text(record, "test_setup_code", "");
    g_autofree char *setup =
        g_strconcat(imports ? imports : "", given_setup, *given_setup ? "\n" : "", NULL);
    g_autofree char *script = g_strconcat(setup, all, NULL);
    g_autofree char *example = g_strconcat(setup, asserts[0], "\n", NULL);
    Variant *variant;
    Challenge *challenge = benchmark_new(
        &(Benchmark){id, language_find("python"), .script = script, example, .seconds = 10},
        &variant);
    challenge->statement =
        g_strdup_printf("%s\n\nYour code should pass this test:\n\n```python\n%s```\n",
                        field_required(record, record_has(record->object, "test_imports") ||
                                                       field_is_set(record, "prompt")
                                                   ? "prompt"
                                                   : "text"),
                        example);
    variant->assembly.preamble = g_steal_pointer(&imports);
    const char *code = field_required(record, "code");
    find_exports(variant, code, script, asserts[0]);
    benchmark_add_answers(challenge, code);
    return challenge;
}

const RecordFormat mbpp_format = {"MBPP", recognise, import};
