#include "challenge/tests_file.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "challenge/tree.h"

static void read_tests(const char *path, GPtrArray *files, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(Tree) folder = tree_open_folder(path, error);
        tree_copy_all(folder, files, error);
        return;
    }
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GBytes) saved = bytes_read_file(path, (size_t)TREE_MOST_FILE_MIB << 20, error);
    g_autoptr(GBytes) content =
        language_of_file(name) ? text_normalise(path, saved, error) : bytes_ref(saved);
    if (!*error && (!file_name_is_safe(name) || files_find(files, name)))
        fail(error, ERROR_INPUT, "%s: the name is repeated, or is not plain UTF-8", path);
    files_add(files, name, content);
}

/* Python asserts at the margin, with nothing for pytest to collect. */
static bool is_bare_asserts(const GPtrArray *files) {
    const File *first = files->pdata[0];
    Span text = bytes_span(first->content);
    return files->len == 1 && g_str_has_suffix(first->name, ".py") &&
           pattern_matches(text, "^assert\\b") &&
           !pattern_matches(text, "\\bdef +test|\\b(?:pytest|unittest)\\b");
}

static Challenge *build(const char *path, const GPtrArray *files, GError **error) {
    const Language *language = NULL;
    FOR_EACH (File, file, files)
        language = language ? language : language_of_file(file->name);
    if (!language) {
        fail(error, ERROR_INPUT, "%s: the tests are in no language that assay knows", path);
        return NULL;
    }
    const File *first = files->pdata[0];
    bool script = !language_supports(language, TEST_UNIT) ||
                  g_str_has_prefix(first->name, "script.") || is_bare_asserts(files);
    if (script && files->len > 1) {
        fail(error, ERROR_INPUT, "%s: a script must be the only test file", path);
        return NULL;
    }
    Challenge *challenge = challenge_new(path, script ? TEST_SCRIPT : TEST_UNIT);
    Variant *variant = challenge_add_variant(challenge, language);
    Test *test = challenge_add_test(challenge, variant, "tests", VISIBILITY_VISIBLE);
    test->script = script ? g_bytes_ref(first->content) : NULL;
    FOR_EACH (File, file, files)
        if (!script && !g_str_equal(file->name, variant->entry_name))
            files_add(test->files, file->name, file->content);
    challenge_finish(challenge);
    if (script || test->files->len > 0)
        return challenge;
    fail(error, ERROR_INPUT, "%s: this name is the solution's; rename the tests", path);
    challenge_free(challenge);
    return NULL;
}

Challenge *challenge_from_tests(char *const *paths, GError **error) {
    g_autoptr(GPtrArray) files = files_new();
    GError *fault = NULL;
    for (char *const *path = paths; *path && !fault; path++)
        read_tests(*path, files, &fault);
    if (!fault)
        return build(paths[0], files, error);
    g_propagate_error(error, fault);
    return NULL;
}
