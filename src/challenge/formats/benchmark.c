#include "challenge/formats/benchmark.h"

#include <string.h>

#include "base/list.h"
#include "challenge/assembly.h"
#include "challenge/records.h"
#include "challenge/solution.h"
#include "challenge/source.h"

bool record_has(const json_t *record, const char *keys) {
    for (const char *key = keys; *key; key += strspn(key, " ")) {
        size_t size = strcspn(key, " ");
        if (!json_object_getn(record, key, size))
            return false;
        key += size;
    }
    return true;
}

char *benchmark_id(const Fields *record, const char *key) {
    char *id = record_id(record->object, key);
    return id ? id : g_strdup(field_required(record, key));
}

const Language *benchmark_language(Suite *suite, const char *id, const char *name) {
    const Language *language = language_find(name);
    if (!language)
        skipped_add(suite->skipped, id, "assay does not run %s", name);
    return language;
}

char *prefix_entry_point(const Language *language, const char *prefix) {
    g_autofree char *mask = source_mask_text(language, prefix);
    g_autoptr(GPtrArray) definitions = source_definitions(language, mask);
    const Definition *last = definitions->len ? definitions->pdata[definitions->len - 1] : NULL;
    return last ? g_strdup(last->name) : NULL;
}

/* The part of a Python prefix before its entry point, if the script calls a helper from it. The
 * script restates it, so that a solution cannot redefine the helper. */
static char *helpers_for(const Variant *variant, const char *script) {
    g_autofree char *mask = source_mask_text(variant->language, variant->prefix);
    g_autoptr(GPtrArray) definitions = source_definitions(variant->language, mask);
    const Definition *entry = definitions_find(definitions, variant->entry_point);
    FOR_EACH (Definition, helper, definitions)
        if (entry && helper->start < entry->start && source_mention(script, helper->name))
            return g_strndup(variant->prefix, entry->start);
    return g_strdup("");
}

/* A reply often brings a class Main of its own, and a file may have only one public class. */
static GBytes *script_for(const Variant *variant, const char *text) {
    GString *script = g_string_new(text);
    if (language_is(variant->language, "python") && variant->prefix) {
        g_autofree char *helpers = helpers_for(variant, text);
        g_string_prepend(script, helpers);
    } else if (language_is(variant->language, "java")) {
        g_string_replace(script, "public class Main ", "class Main ", 1);
        g_string_replace(script, "class Main ", "class BenchmarkTests ", 1);
    }
    return g_string_free_to_bytes(script);
}

Challenge *benchmark_new(const Benchmark *benchmark, Variant **made) {
    Challenge *challenge = challenge_new(benchmark->id, TEST_SCRIPT);
    Variant *variant = *made = challenge_add_variant(challenge, benchmark->language);
    variant->prefix = g_strdup(benchmark->prefix);
    variant->entry_point = benchmark->entry_point || !benchmark->prefix
                               ? g_strdup(benchmark->entry_point)
                               : prefix_entry_point(benchmark->language, benchmark->prefix);
    variant->exports = g_strdupv((char *[]){variant->entry_point, NULL});
    if (benchmark->example && *benchmark->example)
        challenge_add_test(challenge, variant, "examples", VISIBILITY_EXAMPLE)->script =
            script_for(variant, benchmark->example);
    challenge_add_test(challenge, variant, "tests", VISIBILITY_WITHHELD)->script =
        script_for(variant, benchmark->script);
    FOR_EACH (Test, test, variant->tests)
        limits_set_cpu(&test->limits, INT64_C(1000) * benchmark->seconds);
    return challenge;
}

/* The completion that only closes what the prefix opens. */
static char *empty_completion(const Variant *variant) {
    if (language_is(variant->language, "python"))
        return g_strdup("");
    g_autofree char *frame =
        g_strconcat(assembly_opening(variant), variant->assembly.closing, NULL);
    g_autofree char *mask = source_mask_text(variant->language, frame);
    int depth = source_depth(mask, strlen(mask));
    return g_strnfill((size_t)MAX(depth, 0), '}');
}

static void add_answer(Challenge *challenge, const char *name, AnswerRole role, const char *text) {
    const Variant *variant = challenge->variants->pdata[0];
    challenge_add_answer(challenge, name, role, variant->language,
                         solution_from_completion(variant, (Span){text, strlen(text)}));
}

void benchmark_add_answers(Challenge *challenge, const char *reference) {
    g_autofree char *empty = empty_completion(challenge->variants->pdata[0]);
    if (reference)
        add_answer(challenge, "canonical solution", ANSWER_REFERENCE, reference);
    add_answer(challenge, "empty solution", ANSWER_STARTER, empty);
}
