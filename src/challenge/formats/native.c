/* assay's own JSON Lines form: the challenge model, one challenge a record. See docs/suites.md. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/list.h"
#include "challenge/formats/benchmark.h"
#include "challenge/manifest.h"
#include "challenge/native_record.h"
#include "challenge/solution.h"

static bool recognise(const json_t *record) {
    return record_has(record, "kind") && !record_has(record, "prompt test");
}

static Visibility visibility_of(const Fields *test) {
    return field_switch(test, "hidden") ? VISIBILITY_HIDDEN : VISIBILITY_VISIBLE;
}

/* Text, or {"base64": ...} for anything else. */
static GBytes *read_bytes(const Fields *owner, const char *key) {
    if (!json_is_object(json_object_get(owner->object, key)))
        return field_bytes(owner, key);
    Fields encoded = field_map(owner, key);
    fields_allow(&encoded, "base64, executable");
    size_t size;
    guchar *data = g_base64_decode(field_required(&encoded, "base64"), &size);
    return g_bytes_new_take(data, size);
}

static void read_files(const Fields *owner, const char *key, GPtrArray *files) {
    Fields given = field_map(owner, key);
    const char *name;
    json_t *value;
    json_object_foreach (given.object, name, value) {
        if (!file_name_is_safe(name))
            fields_fail(owner, key, "\"%s\" is not a relative file name", name);
        g_autoptr(GBytes) content = read_bytes(&given, name);
        files_add(files, name, content)->executable = json_flag_at(value, "executable");
    }
    g_autoptr(GError) clash = NULL;
    if (!files_fit_together(files, &clash))
        fields_fail(owner, key, "%s", clash->message);
}

/* The place of the field's value among `names`. */
static int read_choice(const Fields *owner, const char *key, const char *const *names) {
    const char *given = field_required(owner, key);
    for (int i = 0; names[i]; i++)
        if (g_str_equal(given, names[i]))
            return i;
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return fields_fail(owner, key, "\"%s\" must be one of %s", key, all);
}

static void read_cases(const Fields *record, Challenge *challenge) {
    Fields given;
    for (size_t i = 0; field_item(record, "cases", i, &given); i++) {
        fields_allow(&given, "name, input, output, hidden, weight, limits, group, arguments, "
                             "checker_arguments, files");
        g_autofree char *number = g_strdup_printf("%zu", i + 1);
        Test *test = challenge_add_test(challenge, NULL, field_text(&given, "name", number),
                                        visibility_of(&given));
        test->input = read_bytes(&given, "input");
        test->expected = read_bytes(&given, "output");
        test->group = g_strdup(field_text(&given, "group", NULL));
        test->arguments = field_strings(&given, "arguments");
        test->checker_arguments = field_strings(&given, "checker_arguments");
        read_files(&given, "files", test->files);
    }
    if (challenge->cases->len == 0)
        fields_fail(record, "cases", "\"cases\" must list at least one case");
}

/* The weights and limits of a list's items override the challenge's. They were read into the last
 * of `tests`. */
static void read_own_settings(const Fields *owner, const char *key, const GPtrArray *tests) {
    size_t count = json_array_size(json_object_get(owner->object, key));
    Fields given;
    for (size_t i = 0; count <= tests->len && field_item(owner, key, i, &given); i++) {
        Test *test = tests->pdata[tests->len - count + i];
        test->weight = field_number(&given, "weight", test->weight, 0, MOST_WEIGHT);
        manifest_read_limits(&given, &test->limits);
    }
}

static void read_test_content(const Fields *given, const char *key, const Challenge *challenge,
                              const Variant *variant, Test *test) {
    if (challenge->kind == TEST_CASES)
        fields_fail(given, key, "a challenge with cases has no \"%s\"", key);
    if (challenge->kind == TEST_SCRIPT)
        test->script = read_bytes(given, key);
    else
        read_files(given, key, test->files);
    if (bytes_span(test->script).size == 0 && test->files->len == 0)
        fields_fail(given, key, "\"%s\" is empty", key);
    if (files_find(test->files, variant->entry_name))
        fields_fail(given, key, "the name %s is the solution's", variant->entry_name);
}

static void read_tests(const Fields *given, Challenge *challenge, Variant *variant) {
    static const char *const keys[] = {
        [VISIBILITY_VISIBLE] = "tests", [VISIBILITY_HIDDEN] = "hidden_tests"};
    for (Visibility kind = 0; kind < G_N_ELEMENTS(keys); kind++)
        if (field_is_set(given, keys[kind]))
            read_test_content(given, keys[kind], challenge, variant,
                              challenge_add_test(challenge, variant, visibility_names[kind], kind));
    Fields set;
    for (size_t i = 0; field_item(given, "test_sets", i, &set); i++) {
        const char *key = challenge->kind == TEST_SCRIPT ? "script" : "files";
        g_autofree char *allowed = g_strconcat("name, visibility, weight, limits, ", key, NULL);
        fields_allow(&set, allowed);
        read_test_content(&set, key, challenge, variant,
                          challenge_add_test(challenge, variant, field_required(&set, "name"),
                                             read_choice(&set, "visibility", visibility_names)));
    }
}

static void read_assembly(const Fields *language, Assembly *assembly) {
    Fields given = field_map(language, "assembly"), import;
    fields_allow(&given, "preamble, imports, opening, stop_at_margin, closing");
    assembly->stop_tokens = field_strings(language, "stop_tokens");
    assembly->preamble = g_strdup(field_text(&given, "preamble", NULL));
    assembly->opening = g_strdup(field_text(&given, "opening", NULL));
    assembly->closing = g_strdup(field_text(&given, "closing", NULL));
    assembly->stop_at_margin = field_switch(&given, "stop_at_margin");
    for (size_t i = 0; field_item(&given, "imports", i, &import); i++) {
        fields_allow(&import, "statement, mention");
        assembly_add_import(assembly, field_required(&import, "statement"),
                            field_text(&import, "mention", NULL));
    }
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
    else
        read_files(given, "starter_files", variant->starter);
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
                        "stop_tokens, test_sets, entry_name, starter_files, support, exports, "
                        "compiler_options, time_limit, assembly");
    if (!language_supports(language, challenge->kind))
        fields_fail(given, NULL, "%s has no unit tests; use a script or cases", language->title);
    Variant *variant = challenge_add_variant(challenge, language);
    variant->prefix = g_strdup(field_text(given, "prefix", NULL));
    variant->entry_point = g_strdup(field_text(given, "entry_point", NULL));
    if (variant->prefix && !variant->entry_point)
        variant->entry_point = prefix_entry_point(language, variant->prefix);
    g_free(variant->entry_name);
    variant->entry_name = g_strdup(field_text(given, "entry_name", language->entry_name));
    if (!file_name_is_safe(variant->entry_name))
        fields_fail(given, "entry_name", "\"entry_name\" is not a relative file name");
    variant->compiler_options = field_strings(given, "compiler_options");
    variant->cpu_ms = llround(1000 * field_number(given, "time_limit", 0, 0.01, MOST_SECONDS));
    read_files(given, "support", variant->support);
    read_assembly(given, &variant->assembly);
    read_tests(given, challenge, variant);
    if (challenge->kind != TEST_CASES && variant->tests->len == 0)
        fields_fail(given, NULL, "%s has neither \"tests\" nor \"hidden_tests\"", language->name);
    read_answers(given, challenge, variant);
}

/* What waits for the whole record: its answers, and its limits. */
static void finish_variant(const Fields *given, const Challenge *challenge, Variant *variant) {
    read_own_settings(given, "test_sets", variant->tests);
    variant->exports = field_is_set(given, "exports") ? field_strings(given, "exports")
                                                      : record_usual_exports(challenge, variant);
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

static void read_other_answers(const Fields *record, Challenge *challenge) {
    Fields given;
    for (size_t i = 0; field_item(record, "answers", i, &given); i++) {
        fields_allow(&given, "name, role, language, files, verdicts");
        const Language *language = language_named(&given, field_required(&given, "language"));
        Answer *answer = challenge_add_answer(challenge, field_required(&given, "name"),
                                              read_choice(&given, "role", answer_role_names),
                                              language, files_new());
        read_files(&given, "files", answer->files);
        if (answer->files->len == 0 ||
            (challenge->kind != TEST_CASES && !challenge_variant(challenge, language)))
            fields_fail(&given, NULL, "an answer needs files, in one of the challenge's languages");
        g_auto(GStrv) names = field_strings(&given, "verdicts");
        Verdict verdict = 0;
        for (char **name = names; *name; name++) {
            if (!verdict_parse(*name, &verdict))
                fields_fail(&given, "verdicts", "there is no verdict \"%s\"", *name);
            answer->verdicts |= 1U << verdict;
        }
    }
}

static void finish_variants(const Fields *record, const Challenge *challenge) {
    Fields all = field_map(record, "languages");
    unsigned index = 0;
    for (void *at = json_object_iter(all.object); at && fields_ok(record);
         at = json_object_iter_next(all.object, at)) {
        Fields given = field_map(&all, json_object_iter_key(at));
        finish_variant(&given, challenge, challenge->variants->pdata[index++]);
    }
}

static void read_checker_program(const Fields *record, Checker *checker) {
    Fields program = field_map(record, "checker_program");
    if ((checker->kind == CHECKER_PROGRAM) != (program.object != NULL))
        fields_fail(record, NULL, "\"checker_program\" goes with the checker \"program\"");
    if (!program.object)
        return;
    fields_allow(&program, "language, source, files");
    const Language *language = language_named(&program, field_required(&program, "language"));
    if (!language)
        return;
    checker->language = g_strdup(language->name);
    checker->files = files_new();
    read_files(&program, "files", checker->files);
    if (checker->files->len == 0)
        files_add_text(checker->files, language->entry_name, field_required(&program, "source"));
}

static Challenge *import(const Fields *record, Suite *suite) {
    (void)suite;
    fields_allow(record, "task_id, statement, " MANIFEST_KEYS
                         ", checker_program, cases, languages, answers, metadata");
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
    read_other_answers(record, challenge);
    read_own_settings(record, "cases", challenge->cases);
    finish_variants(record, challenge);
    manifest_check_weights(record, challenge);
    read_checker_program(record, &challenge->checker);
    return challenge;
}

const RecordFormat native_format = {NULL, recognise, import};
