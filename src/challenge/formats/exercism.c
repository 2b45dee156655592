/* An Exercism exercise in Python, Java or Go. Only the files that it names leave .meta, and the
 * tests that a student would enable one by one are all enabled. */
#include <string.h>

#include "base/list.h"
#include "base/pattern.h"
#include "challenge/formats/format.h"
#include "challenge/source.h"

#define CONFIG ".meta/config.json"

typedef struct {
    const Tree *folder;
    const Language *language;
    GStrv solution, editor, example;
    GError **error;
} Exercise;

static bool recognise(const Tree *folder) {
    return tree_has(folder, CONFIG);
}

/* Gradle's folders become the box's working folder. */
static const char *name_in_box(const char *name) {
    static const char *const roots[] = {"src/main/java/", "src/test/java/",
                                        ".meta/src/reference/java/", ".meta/", NULL};
    for (const char *const *root = roots; *root; root++)
        if (g_str_has_prefix(name, *root))
            return name + strlen(*root);
    return name;
}

static void copy(const Exercise *exercise, const char *name, GPtrArray *files) {
    if (!files_find(files, name_in_box(name)))
        tree_copy(exercise->folder, name, files, name_in_box(name), exercise->error);
}

static bool lists(GStrv names, const char *name) {
    return g_strv_contains((const char *const *)names, name);
}

/* The lists in the configuration are not complete, so tests are found by where they lie. */
static bool is_test_file(const Exercise *exercise, const char *name) {
    if (*name == '.' || lists(exercise->solution, name))
        return false;
    if (language_is(exercise->language, "java"))
        return g_str_has_prefix(name, "src/test/");
    if (language_is(exercise->language, "go"))
        return g_str_has_suffix(name, "_test.go");
    return g_str_has_suffix(name, "_test.py") || g_str_has_prefix(name, "test_");
}

static bool is_support_file(const Exercise *exercise, const char *name) {
    if (*name == '.' || lists(exercise->solution, name) || is_test_file(exercise, name))
        return false;
    if (language_is(exercise->language, "java"))
        return g_str_has_prefix(name, "src/main/");
    return lists(exercise->editor, name) || language_of_file(name) == exercise->language;
}

/* Enables every test, and moves those of JUnit 4 to JUnit 5 where only the names differ. */
static void enable_tests(File *file) {
    static const char *const edits[][2] = {
        {"^[ \\t]*@(?:Disabled|Ignore)\\b(?:\\(\"[^\"\\n]*\"\\))?[ \\t]*", ""},
        {"^import org\\.junit\\.Ignore;", ""},
        {"^import org\\.junit\\.Test;", "import org.junit.jupiter.api.Test;"},
        {"^import org\\.junit\\.Before;", "import org.junit.jupiter.api.BeforeEach;"},
        {"@Before\\b", "@BeforeEach"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GBytes) before = file->content;
        file->content = pattern_replace(bytes_span(before), edits[i][0], edits[i][1]);
    }
}

/* Of several solution files, the one that the tests are named after. */
static const char *entry_file(const Exercise *exercise) {
    for (char **name = exercise->solution; *name; name++) {
        const char *file = base_name(*name);
        g_autofree char *test =
            g_strdup_printf("src/test/java/%.*sTest.java", (int)strcspn(file, "."), file);
        if (tree_has(exercise->folder, test))
            return *name;
    }
    return exercise->solution[0];
}

static void add_files(const Exercise *exercise, Challenge *challenge, Variant *variant) {
    Test *test = challenge_add_test(challenge, variant, "tests", VISIBILITY_VISIBLE);
    copy(exercise, entry_file(exercise), variant->starter);
    for (char **name = exercise->solution; *name; name++)
        copy(exercise, *name, variant->starter);
    FOR_EACH (TreeEntry, entry, exercise->folder->entries) {
        if (is_test_file(exercise, entry->name))
            copy(exercise, entry->name, test->files);
        else if (is_support_file(exercise, entry->name))
            copy(exercise, entry->name, variant->support);
    }
    FOR_EACH (File, file, test->files)
        if (g_str_has_suffix(file->name, ".java"))
            enable_tests(file);
}

/* Java's example keeps its files' names; in Python and Go it stands in for the one solution file.
 */
static GPtrArray *read_example(const Exercise *exercise, const Variant *variant) {
    GPtrArray *files = files_new();
    const char *entry = exercise->example[0];
    for (char **name = exercise->example; *name; name++)
        if (g_str_equal(name_in_box(*name), variant->entry_name))
            entry = *name;
    bool java = language_is(exercise->language, "java");
    tree_copy(exercise->folder, entry, files, java ? name_in_box(entry) : variant->entry_name,
              exercise->error);
    for (char **name = exercise->example; *name; name++)
        if (*name != entry)
            copy(exercise, *name, files);
    FOR_EACH (TreeEntry, other, exercise->folder->entries)
        if (g_str_has_prefix(other->name, ".meta/src/reference/java/"))
            copy(exercise, other->name, files);
    FOR_EACH (File, file, variant->starter)
        if (!files_find(files, file->name))
            files_add(files, file->name, file->content);
    return files;
}

static char *read_statement(const Exercise *exercise) {
    static const char *const parts[] = {".docs/introduction.md", ".docs/instructions.md",
                                        ".docs/instructions.append.md", NULL};
    GString *statement = g_string_new(NULL);
    for (const char *const *part = parts; *part; part++) {
        if (!tree_has(exercise->folder, *part))
            continue;
        g_autoptr(GBytes) content = tree_read_text(exercise->folder, *part, exercise->error);
        g_autofree char *text = bytes_to_text(content);
        g_string_append_printf(statement, "%s%s", statement->len ? "\n" : "", text);
    }
    return g_string_free(statement, FALSE);
}

/* Why the exercise cannot be judged, or NULL. */
static const char *obstacle(const Variant *variant) {
    const Test *test = variant->tests->pdata[0];
    const char *reason = "it has no tests";
    FOR_EACH (File, file, test->files) {
        Span text = bytes_span(file->content);
        if (pattern_matches(text, "^import (?:static )?org\\.junit\\.(?!jupiter|platform)"))
            return "its tests need JUnit 4";
        if (!language_is(variant->language, "go") ||
            pattern_matches(text, "^func (?:Test|Example)"))
            reason = NULL;
    }
    return reason;
}

static Challenge *build(const Exercise *exercise, const char *id) {
    Challenge *challenge = challenge_new(id, TEST_UNIT);
    challenge->statement = read_statement(exercise);
    Variant *variant = challenge_add_variant(challenge, exercise->language);
    g_free(variant->entry_name);
    variant->entry_name = g_strdup(name_in_box(entry_file(exercise)));
    add_files(exercise, challenge, variant);
    if (*exercise->example)
        challenge_add_answer(challenge, exercise->example[0], ANSWER_REFERENCE, exercise->language,
                             read_example(exercise, variant));
    GPtrArray *starter = files_new();
    files_extend(starter, variant->starter);
    challenge_add_answer(challenge, entry_file(exercise), ANSWER_STARTER, exercise->language,
                         starter);
    return challenge;
}

static json_t *read_config(const Tree *folder, const char *path, GError **error) {
    g_autoptr(GBytes) content = tree_read_text(folder, CONFIG, error);
    Span text = bytes_span(content);
    json_error_t fault;
    json_t *config = json_loadb(text.data, text.size, 0, &fault);
    if (!config)
        fields_fail(&(Fields){path, (size_t)MAX(fault.line, 1), .error = error}, NULL,
                    "invalid JSON: %s", fault.text);
    return config;
}

static Challenge *import(const Tree *folder, const char *folder_id, Suite *suite, GError **error) {
    g_autofree char *path = g_build_filename(folder->path, CONFIG, NULL);
    json_auto_t *config = read_config(folder, path, error);
    Fields files = field_map(&(Fields){path, 1, NULL, config, error}, "files");
    /* A track's concepts have a configuration too, which lists no files. */
    if (!files.object)
        return NULL;
    g_auto(GStrv) solution = field_strings(&files, "solution");
    g_auto(GStrv) editor = field_strings(&files, "editor");
    g_auto(GStrv) example =
        field_strings(&files, field_is_set(&files, "exemplar") ? "exemplar" : "example");
    const Language *language = *solution ? language_of_file(*solution) : NULL;
    if (!language ||
        !g_strv_contains((const char *[]){"python", "java", "go", NULL}, language->name)) {
        skipped_add(suite->skipped, folder_id, "only the Python, Java and Go tracks are supported");
        return NULL;
    }
    Exercise exercise = {folder, language, solution, editor, example, error};
    g_autofree char *id = g_strconcat(language->name, "/", base_name(folder_id), NULL);
    g_autoptr(Challenge) challenge = build(&exercise, id);
    const char *reason = obstacle(challenge->variants->pdata[0]);
    if (reason)
        skipped_add(suite->skipped, id, "%s", reason);
    return reason ? NULL : g_steal_pointer(&challenge);
}

const FolderFormat exercism_format = {recognise, import};
