/* assay's own challenge folder, which docs/challenges.md describes. */
#include <string.h>

#include "base/list.h"
#include "challenge/formats/format.h"
#include "challenge/manifest.h"
#include "challenge/solution.h"

static const struct {
    const char *folder;
    Visibility visibility;
} sections[] = {{"visible", VISIBILITY_VISIBLE}, {"hidden", VISIBILITY_HIDDEN}};

static const char *manifest_name(const Tree *folder) {
    return tree_has(folder, "challenge.yml") ? "challenge.yml" : "challenge.yaml";
}

static bool recognise(const Tree *folder) {
    return tree_has(folder, manifest_name(folder)) ||
           (tree_has(folder, "prompt.md") && tree_has_folder(folder, "cases"));
}

/* A misspelt folder would otherwise lose its tests or answers without a word. */
static void allow_folders(const Tree *tree, const char *names, GError **error) {
    g_auto(GStrv) allowed = g_strsplit(names, ", ", -1), children = tree_children(tree);
    for (char **child = children; *child; child++)
        if (tree_has_folder(tree, *child) && !g_strv_contains((const char *const *)allowed, *child))
            tree_fail(tree, *child, error, "unknown folder; the folders here are %s", names);
}

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

static char *stem_of(const char *name) {
    return g_strndup(name, (size_t)(strrchr(name, '.') - name));
}

static int by_version(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Pairs the inputs with their outputs. `outputs` maps a case's name to its file. */
static GPtrArray *list_cases(const Tree *section, GHashTable *outputs, GError **error) {
    GPtrArray *inputs = g_ptr_array_new();
    FOR_EACH (TreeEntry, entry, section->entries) {
        bool output = has_extension(entry->name, ".out") || has_extension(entry->name, ".ans");
        if (!g_utf8_validate(entry->name, -1, NULL))
            tree_fail(section, entry->name, error, "the name is not UTF-8");
        else if (has_extension(entry->name, ".in"))
            g_ptr_array_add(inputs, entry->name);
        else if (output && !g_hash_table_insert(outputs, stem_of(entry->name), entry->name))
            tree_fail(section, entry->name, error, "the case has two outputs");
        else if (!output && *entry->name != '.' && !has_extension(entry->name, ".md"))
            tree_fail(section, entry->name, error, "a case is two files, NAME.in and NAME.out");
    }
    g_ptr_array_sort(inputs, by_version);
    return inputs;
}

/* `taken` holds the names so far; a hidden case that repeats one is called hidden/NAME. */
static void add_cases(Challenge *challenge, const Tree *section, Visibility visibility,
                      GHashTable *taken, GError **error) {
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) inputs = list_cases(section, outputs, error);
    FOR_EACH (char, input, inputs) {
        g_autofree char *stem = stem_of(input);
        const char *output = g_hash_table_lookup(outputs, stem);
        if (!output) {
            tree_fail(section, input, error, "the case has no %s.out", stem);
            return;
        }
        g_autofree char *name =
            g_strconcat(g_hash_table_contains(taken, stem) ? "hidden/" : "", stem, NULL);
        Test *test = challenge_add_test(challenge, NULL, name, visibility);
        test->input = tree_read_text(section, input, error);
        test->expected = tree_read_text(section, output, error);
        g_hash_table_add(taken, test->name);
        g_hash_table_remove(outputs, stem);
    }
    GHashTableIter rest;
    void *stem, *output;
    g_hash_table_iter_init(&rest, outputs);
    if (g_hash_table_iter_next(&rest, &stem, &output))
        tree_fail(section, output, error, "the case has no %s.in", (char *)stem);
}

static void read_cases(Challenge *challenge, const Tree *folder, GError **error) {
    g_autoptr(Tree) cases = tree_branch(folder, "cases");
    allow_folders(cases, "visible, hidden", error);
    FOR_EACH (TreeEntry, entry, cases->entries)
        if (!strchr(entry->name, '/') && has_extension(entry->name, ".in"))
            tree_fail(cases, entry->name, error, "a case belongs in visible/ or hidden/");
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(Tree) section = tree_branch(cases, sections[i].folder);
        add_cases(challenge, section, sections[i].visibility, taken, error);
    }
    if (challenge->cases->len == 0)
        tree_fail(folder, NULL, error,
                  "the challenge has no tests: add cases/visible/NAME.in and NAME.out, or "
                  "LANGUAGE/tests/visible/");
}

static void read_case_settings(const Fields *manifest, const Challenge *challenge) {
    Fields patterns = field_map(manifest, "cases");
    const char *pattern;
    json_t *value;
    json_object_foreach (patterns.object, pattern, value) {
        Fields settings = field_map(&patterns, pattern);
        fields_allow(&settings, "weight, limits");
        bool used = false;
        FOR_EACH (Test, test, challenge->cases) {
            if (!test_matches(test, pattern))
                continue;
            used = true;
            test->weight = field_number(&settings, "weight", test->weight, 0, MOST_WEIGHT);
            manifest_read_limits(&settings, &test->limits);
        }
        if (!used)
            fields_fail(&patterns, pattern, "\"%s\" matches no case", pattern);
    }
}

static void read_checker_program(Challenge *challenge, const Tree *folder, GError **error) {
    g_autoptr(Tree) source = tree_branch(folder, "checker");
    const Language *language = language_of_tree(source);
    if (challenge->checker.kind != CHECKER_PROGRAM) {
        if (language)
            tree_fail(source, NULL, error, "challenge.yaml chooses another checker than this one");
    } else if (!language) {
        tree_fail(source, NULL, error, "the checker's source file must be in this folder");
    } else {
        challenge->checker.language = g_strdup(language->name);
        challenge->checker.files = program_from_tree(language, folder, "checker", error);
    }
}

static void add_unit_tests(Challenge *challenge, Variant *variant, const Tree *tests,
                           GError **error) {
    g_autoptr(GPtrArray) all = files_new(), shared = files_new();
    tree_copy_all(tests, all, error);
    FOR_EACH (File, file, all)
        if (!strchr(file->name, '/'))
            files_add(shared, file->name, file->content);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(Tree) section = tree_branch(tests, sections[i].folder);
        g_autoptr(GPtrArray) files = files_new();
        tree_copy_all(section, files, error);
        if (files->len == 0)
            continue;
        Test *test =
            challenge_add_test(challenge, variant, sections[i].folder, sections[i].visibility);
        files_extend(test->files, files);
        FOR_EACH (File, file, shared)
            if (!files_find(files, file->name))
                files_add(test->files, file->name, file->content);
        if (files_find(test->files, variant->entry_name))
            tree_fail(section, variant->entry_name, error, "this name is the solution's");
    }
}

static void add_scripts(Challenge *challenge, Variant *variant, const Tree *tests, GError **error) {
    g_autofree char *script = g_strconcat("script", variant->language->extensions[0], NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(Tree) section = tree_branch(tests, sections[i].folder);
        g_auto(GStrv) names = tree_children(section);
        for (char **name = names; *name; name++)
            if (!g_str_equal(*name, script))
                tree_fail(section, *name, error, "a script challenge has only %s here", script);
        if (*names)
            challenge_add_test(challenge, variant, sections[i].folder, sections[i].visibility)
                ->script = tree_read_text(section, script, error);
    }
}

static void add_tests(Challenge *challenge, Variant *variant, const Tree *tests, GError **error) {
    allow_folders(tests, "visible, hidden", error);
    if (challenge->kind == TEST_CASES) {
        if (tests->entries->len)
            tree_fail(tests, NULL, error, "a challenge with cases has no other tests");
        return;
    }
    if (!language_supports(variant->language, challenge->kind))
        tree_fail(tests, NULL, error, "%s has no unit tests; use a script or cases",
                  variant->language->title);
    (challenge->kind == TEST_UNIT ? add_unit_tests : add_scripts)(challenge, variant, tests, error);
    if (variant->tests->len == 0)
        tree_fail(tests, NULL, error, "there are no tests in visible/ or hidden/");
}

static void add_answer(Challenge *challenge, Variant *variant, const Tree *folder, const char *path,
                       AnswerRole role, GError **error) {
    GPtrArray *files = solution_from_tree(variant, folder, path, error);
    challenge_add_answer(challenge, path, role, variant->language, files);
    if (role == ANSWER_STARTER)
        files_extend(variant->starter, files);
}

static void add_answers(Challenge *challenge, Variant *variant, const Tree *folder,
                        const char *name, GError **error) {
    g_autofree char *starter = g_strconcat(name, "/starter", NULL);
    g_autofree char *reference = g_strconcat(name, "/reference", NULL);
    g_autofree char *wrong = g_strconcat(name, "/wrong", NULL);
    if (tree_has_folder(folder, starter))
        add_answer(challenge, variant, folder, starter, ANSWER_STARTER, error);
    if (tree_has_folder(folder, reference))
        add_answer(challenge, variant, folder, reference, ANSWER_REFERENCE, error);
    g_autoptr(Tree) wrong_answers = tree_branch(folder, wrong);
    g_auto(GStrv) children = tree_children(wrong_answers);
    for (char **child = children; *child; child++) {
        g_autofree char *path = g_build_filename(wrong, *child, NULL);
        if (!has_extension(*child, ".md"))
            add_answer(challenge, variant, folder, path, ANSWER_WRONG, error);
    }
}

static void add_language(Challenge *challenge, const Tree *folder, const char *name,
                         GError **error) {
    g_autoptr(Tree) inside = tree_branch(folder, name);
    const Language *language = language_find(name);
    if (!language) {
        if (tree_has_folder(inside, "tests") || tree_has_folder(inside, "reference"))
            tree_fail(inside, NULL, error, "assay knows no language of this name");
        return;
    }
    if (challenge_variant(challenge, language))
        tree_fail(inside, NULL, error, "another folder is for %s too", language->title);
    allow_folders(inside, "starter, reference, wrong, tests", error);
    Variant *variant = challenge_add_variant(challenge, language);
    g_autoptr(Tree) tests = tree_branch(inside, "tests");
    add_tests(challenge, variant, tests, error);
    add_answers(challenge, variant, folder, name, error);
    if (challenge->kind == TEST_SCRIPT)
        variant->exports = names_defined_by_answers(challenge, language);
}

static TestKind infer_kind(const Tree *folder) {
    TestKind kind = TEST_CASES;
    FOR_EACH (TreeEntry, entry, folder->entries) {
        if (g_str_has_prefix(entry->name, "cases/"))
            return TEST_CASES;
        if (g_pattern_match_simple("*/tests/*/script.*", entry->name))
            kind = TEST_SCRIPT;
        else if (kind == TEST_CASES && g_pattern_match_simple("*/tests/*", entry->name))
            kind = TEST_UNIT;
    }
    return kind;
}

static Challenge *import(const Tree *folder, const char *id, Suite *suite, GError **error) {
    (void)suite;
    if (!tree_has(folder, manifest_name(folder)))
        tree_fail(folder, manifest_name(folder), error, "the file is missing");
    g_autoptr(YamlFile) yaml = tree_read_yaml(folder, manifest_name(folder), error);
    const Fields *manifest = &yaml->fields;
    fields_allow(manifest, MANIFEST_KEYS ", cases");
    TestKind kind = infer_kind(folder);
    manifest_read_kind(manifest, &kind);
    Challenge *challenge = challenge_new(id, kind);
    if (tree_has(folder, "prompt.md")) {
        g_autoptr(GBytes) prompt = tree_read_text(folder, "prompt.md", error);
        challenge->statement = bytes_to_text(prompt);
    }
    if (kind == TEST_CASES)
        read_cases(challenge, folder, error);
    else if (tree_has_folder(folder, "cases"))
        fields_fail(manifest, "kind", "a challenge of this kind has no cases/ folder");
    g_auto(GStrv) children = tree_children(folder);
    for (char **child = children; *child; child++)
        if (tree_has_folder(folder, *child))
            add_language(challenge, folder, *child, error);
    if (kind != TEST_CASES && challenge->variants->len == 0)
        tree_fail(folder, NULL, error, "the challenge has no tests: add LANGUAGE/tests/visible/");
    if (kind == TEST_CASES && tree_has_folder(folder, "checker"))
        challenge->checker.kind = CHECKER_PROGRAM;
    manifest_apply(manifest, challenge);
    read_case_settings(manifest, challenge);
    manifest_check_weights(manifest, challenge);
    if (kind == TEST_CASES)
        read_checker_program(challenge, folder, error);
    return challenge;
}

const FolderFormat folder_format = {recognise, import};
