/* assay's own JSON Lines form: the challenge model, one challenge a record. See docs/suites.md. */
#include <string.h>

#include "base/list.h"
#include "challenge/formats/benchmark.h"
#include "challenge/manifest.h"
#include "challenge/solution.h"

static bool recognise(const json_t *record) {
    return record_has(record, "kind") && !record_has(record, "prompt test");
}

static Visibility visibility_of(const Fields *test) {
    return field_switch(test, "hidden") ? VISIBILITY_HIDDEN : VISIBILITY_VISIBLE;
}

static void read_files(const Fields *owner, const char *key, GPtrArray *files) {
    Fields given = field_map(owner, key);
    const char *name;
    json_t *value;
    json_object_foreach (given.object, name, value) {
        if (!file_name_is_safe(name))
            fields_fail(owner, key, "\"%s\" is not a relative file name", name);
        g_autoptr(GBytes) content = field_bytes(&given, name);
        files_add(files, name, content);
    }
}

static void read_cases(const Fields *record, Challenge *challenge) {
    Fields given;
    for (size_t i = 0; field_item(record, "cases", i, &given); i++) {
        fields_allow(&given, "name, input, output, hidden, weight, limits");
        g_autofree char *number = g_strdup_printf("%zu", i + 1);
        Test *test = challenge_add_test(challenge, NULL, field_text(&given, "name", number),
                                        visibility_of(&given));
        test->input = field_bytes(&given, "input");
        test->expected = field_bytes(&given, "output");
    }
    if (challenge->cases->len == 0)
        fields_fail(record, "cases", "\"cases\" must list at least one case");
}

/* A case's own weight and limits override the challenge's. */
static void read_case_settings(const Fields *record, const Challenge *challenge) {
    Fields given;
    for (size_t i = 0; i < challenge->cases->len && field_item(record, "cases", i, &given); i++) {
        Test *test = challenge->cases->pdata[i];
        test->weight = field_number(&given, "weight", test->weight, 0, MOST_WEIGHT);
        manifest_read_limits(&given, &test->limits);
    }
}

static void read_tests(const Fields *given, Challenge *challenge, Variant *variant, bool hidden) {
    const char *key = hidden ? "hidden_tests" : "tests";
    if (!field_is_set(given, key))
        return;
    if (challenge->kind == TEST_CASES)
        fields_fail(given, key, "a challenge with cases has no \"%s\"", key);
    Test *test = challenge_add_test(challenge, variant, hidden ? "hidden" : "visible",
                                    hidden ? VISIBILITY_HIDDEN : VISIBILITY_VISIBLE);
    if (challenge->kind == TEST_SCRIPT)
        test->script = field_bytes(given, key);
    else
        read_files(given, key, test->files);
    if (bytes_span(test->script).size == 0 && test->files->len == 0)
        fields_fail(given, key, "\"%s\" is empty", key);
    if (files_find(test->files, variant->entry_name))
        fields_fail(given, key, "the name %s is the solution's", variant->entry_name);
}

static void add_answer(Challenge *challenge, const Variant *variant, const char *name,
                       AnswerRole role, const char *code) {
    g_autofree char *path = g_build_filename(variant->language->name, name, NULL);
    if (code)
        challenge_add_answer(challenge, path, role, variant->language,
                             solution_from_code(variant, (Span){code, strlen(code)}));
}

static void read_answers(const Fields *given, Challenge *challenge, Variant *variant) {
    const char *starter = field_text(given, "starter", NULL);
    if (starter)
        files_add_text(variant->starter, variant->entry_name, starter);
    add_answer(challenge, variant, "starter", ANSWER_STARTER, starter);
    add_answer(challenge, variant, "reference", ANSWER_REFERENCE,
               field_text(given, "reference", NULL));
    g_auto(GStrv) wrong = field_strings(given, "wrong");
    for (unsigned i = 0; wrong[i]; i++) {
        g_autofree char *name = g_strdup_printf("wrong/%u", i + 1);
        add_answer(challenge, variant, name, ANSWER_WRONG, wrong[i]);
    }
}

static void read_variant(const Fields *given, Challenge *challenge, const Language *language) {
    fields_allow(given, "tests, hidden_tests, starter, reference, wrong, prefix, entry_point, "
                        "stop_tokens");
    if (!language_supports(language, challenge->kind))
        fields_fail(given, NULL, "%s has no unit tests; use a script or cases", language->title);
    Variant *variant = challenge_add_variant(challenge, language);
    variant->prefix = g_strdup(field_text(given, "prefix", NULL));
    variant->entry_point = g_strdup(field_text(given, "entry_point", NULL));
    if (variant->prefix && !variant->entry_point)
        variant->entry_point = prefix_entry_point(language, variant->prefix);
    variant->assembly.stop_tokens = field_strings(given, "stop_tokens");
    read_tests(given, challenge, variant, false);
    read_tests(given, challenge, variant, true);
    if (challenge->kind != TEST_CASES && variant->tests->len == 0)
        fields_fail(given, NULL, "%s has neither \"tests\" nor \"hidden_tests\"", language->name);
    read_answers(given, challenge, variant);
    variant->exports = variant->entry_point ? g_strdupv((char *[]){variant->entry_point, NULL})
                                            : names_defined_by_answers(challenge, language);
}

static const Language *language_named(const Fields *owner, const char *name) {
    const Language *language = language_find(name);
    if (!language)
        fields_fail(owner, NULL, "assay knows no language \"%s\"", name);
    return language;
}

static void read_languages(const Fields *record, Challenge *challenge) {
    Fields all = field_map(record, "languages");
    const char *name;
    json_t *value;
    json_object_foreach (all.object, name, value) {
        const Language *language = language_named(&all, name);
        Fields given = field_map(&all, name);
        if (language && challenge_variant(challenge, language))
            fields_fail(&all, name, "%s is given twice", language->title);
        else if (language)
            read_variant(&given, challenge, language);
    }
    if (challenge->kind != TEST_CASES && challenge->variants->len == 0)
        fields_fail(record, "languages",
                    "\"languages\" must have the tests of one language or more");
}

static void read_checker_program(const Fields *record, Checker *checker) {
    Fields program = field_map(record, "checker_program");
    if ((checker->kind == CHECKER_PROGRAM) != (program.object != NULL))
        fields_fail(record, NULL, "\"checker_program\" goes with the checker \"program\"");
    if (!program.object)
        return;
    fields_allow(&program, "language, source");
    const Language *language = language_named(&program, field_required(&program, "language"));
    if (!language)
        return;
    checker->language = g_strdup(language->name);
    checker->files = files_new();
    files_add_text(checker->files, language->entry_name, field_required(&program, "source"));
}

static Challenge *import(const Fields *record, Suite *suite) {
    (void)suite;
    fields_allow(record, "task_id, statement, " MANIFEST_KEYS
                         ", checker_program, cases, languages, metadata");
    g_autofree char *id = benchmark_id(record, "task_id");
    TestKind kind = TEST_CASES;
    field_required(record, "kind");
    manifest_read_kind(record, &kind);
    Challenge *challenge = challenge_new(id, kind);
    challenge->statement = g_strdup(field_text(record, "statement", ""));
    if (kind == TEST_CASES)
        read_cases(record, challenge);
    else if (field_is_set(record, "cases"))
        fields_fail(record, "cases", "a challenge of this kind has no \"cases\"");
    read_languages(record, challenge);
    if (field_is_set(record, "checker_program"))
        challenge->checker.kind = CHECKER_PROGRAM;
    manifest_apply(record, challenge);
    read_case_settings(record, challenge);
    manifest_check_weights(record, challenge);
    read_checker_program(record, &challenge->checker);
    return challenge;
}

const RecordFormat native_format = {NULL, recognise, import};
