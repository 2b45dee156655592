#include "challenge/suite.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/list.h"
#include "challenge/download.h"
#include "challenge/formats/format.h"
#include "challenge/records.h"

/* The narrower formats come first: MBXP has all of HumanEval's fields. */
static const RecordFormat *const record_formats[] = {
    &native_format, &multipl_e_format, &mbpp_format, &humaneval_x_format,
    &mbxp_format,   &humaneval_format, NULL,
};
static const FolderFormat *const folder_formats[] = {&exercism_format, &icpc_format, &folder_format,
                                                     NULL};

void suite_free(Suite *suite) {
    if (!suite)
        return;
    g_free(suite->name);
    g_free(suite->path);
    g_hash_table_unref(suite->by_id);
    g_ptr_array_unref(suite->challenges);
    g_ptr_array_unref(suite->skipped);
    g_free(suite);
}

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

const Challenge *suite_find(const Suite *suite, const char *id) {
    const Challenge *challenge = g_hash_table_lookup(suite->by_id, id);
    const char *slash = strchr(id, '/');
    if (challenge || !slash || !is_number(slash + 1))
        return challenge;
    bool names_suite = strlen(suite->name) == (size_t)(slash - id) &&
                       g_ascii_strncasecmp(id, suite->name, (size_t)(slash - id)) == 0;
    return names_suite ? g_hash_table_lookup(suite->by_id, slash + 1) : NULL;
}

const char *suite_skip_reason(const Suite *suite, const char *id) {
    FOR_EACH (Skipped, skipped, suite->skipped)
        if (g_str_equal(skipped->name, id))
            return skipped->reason;
    return NULL;
}

/* Takes the challenge. False if its id is taken. */
static bool add_challenge(Suite *suite, Challenge *challenge) {
    challenge_finish(challenge);
    g_ptr_array_add(suite->challenges, challenge);
    return g_hash_table_insert(suite->by_id, challenge->id, challenge);
}

static const RecordFormat *record_format_of(const json_t *record) {
    const RecordFormat *const *format = record_formats;
    while (*format && !(*format)->recognise(record))
        format++;
    return *format;
}

static void refuse_record(const Fields *record) {
    static const char *const answers[] = {"completion", "generation", "solution", "reply", NULL};
    for (const char *const *key = answers; *key; key++)
        if (field_is_set(record, *key))
            fields_fail(record, NULL, "this is a sample, not a task; give the file to --samples");
    fields_fail(record, NULL,
                "the record is in no format that assay knows: its own (with \"kind\"), HumanEval, "
                "MBPP, HumanEval-X, MBXP or MultiPL-E");
}

/* A record that no format recognises is read in that of the one before, which names what it lacks.
 */
static void load_records(Suite *suite, const char *path, GError **error) {
    g_autoptr(RecordReader) reader = records_open(path, error);
    const RecordFormat *format = NULL;
    while (!*error) {
        json_auto_t *record = records_next(reader, error);
        if (!record)
            return;
        Fields fields = {path, records_line(reader), NULL, record, error};
        const RecordFormat *recognised = record_format_of(record);
        format = recognised ? recognised : format;
        if (!format) {
            refuse_record(&fields);
            return;
        }
        if (!suite->name)
            suite->name = g_strdup(format->title);
        g_autoptr(Challenge) challenge = format->import(&fields, suite);
        const char *id = challenge ? challenge->id : NULL;
        if (challenge && !*error && !add_challenge(suite, g_steal_pointer(&challenge)))
            fields_fail(&fields, NULL, "the id \"%s\" is repeated", id);
    }
}

static const FolderFormat *folder_format_of(const Tree *tree) {
    const FolderFormat *const *format = folder_formats;
    while (*format && !(*format)->recognise(tree))
        format++;
    return *format;
}

/* `folder` is the tree's path within the suite; "" for the suite itself. */
static void load_tree(Suite *suite, const Tree *tree, const char *folder, GError **error) {
    const FolderFormat *format = folder_format_of(tree);
    if (format) {
        g_autoptr(Challenge) challenge =
            format->import(tree, *folder ? folder : suite->name, suite, error);
        const char *id = challenge ? challenge->id : NULL;
        if (challenge && !*error && !add_challenge(suite, g_steal_pointer(&challenge)))
            tree_fail(tree, NULL, error, "another challenge has the id \"%s\" too", id);
        return;
    }
    g_auto(GStrv) children = tree_children(tree);
    for (char **child = children; *child && !*error; child++) {
        if (!tree_has_folder(tree, *child))
            continue;
        g_autoptr(Tree) branch = tree_branch(tree, *child);
        g_autofree char *path = g_build_filename(folder, *child, NULL);
        load_tree(suite, branch, path, error);
    }
}

/* The last part of a path, without the extensions of a file. */
static char *name_of(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) && *name)
        name[1 + strcspn(name + 1, ".")] = '\0';
    return g_utf8_make_valid(name, -1);
}

/* Zipping a folder wraps everything in that folder's name, which must not change the ids. */
static void load_archive(Suite *suite, const char *path, GError **error) {
    g_autoptr(Tree) tree = tree_open_archive(path, error);
    g_auto(GStrv) top = tree_children(tree);
    bool wrapped = top[0] && !top[1] && tree_has_folder(tree, top[0]) && !folder_format_of(tree);
    g_autoptr(Tree) inside = tree_branch(tree, wrapped ? top[0] : "");
    if (wrapped || !suite->name) {
        g_free(suite->name);
        suite->name = wrapped ? g_strdup(top[0]) : name_of(path);
    }
    if (!*error)
        load_tree(suite, inside, "", error);
}

static void load_folder(Suite *suite, const char *path, GError **error) {
    g_autoptr(Tree) tree = tree_open_folder(path, error);
    suite->name = suite->name ? suite->name : name_of(path);
    if (!*error)
        load_tree(suite, tree, "", error);
}

static void load_download(Suite *suite, const Download *download, GError **error) {
    g_auto(GStrv) paths = download_suite(download, error);
    for (char **path = paths; path && *path && !*error; path++)
        load_records(suite, *path, error);
    suite->path = paths ? g_path_get_dirname(paths[0]) : NULL;
}

static void load_path(Suite *suite, const char *path, GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_str_equal(name, "challenge.yaml") && g_file_test(path, G_FILE_TEST_EXISTS))
        path = folder;
    suite->path = g_canonicalize_filename(path, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        load_folder(suite, path, error);
    else if (path_is_archive(path))
        load_archive(suite, path, error);
    else
        load_records(suite, path, error);
}

static void refuse_empty(const Suite *suite, const char *source, GError **error) {
    const Skipped *first = suite->skipped->len ? suite->skipped->pdata[0] : NULL;
    if (first)
        fail(error, ERROR_INPUT, "%s: nothing here can be judged; %s is skipped: %s", source,
             first->name, first->reason);
    else if (g_file_test(source, G_FILE_TEST_IS_DIR) || path_is_archive(source))
        fail(error, ERROR_INPUT,
             "%s: no challenge is here: no folder has challenge.yaml, problem.yaml or "
             ".meta/config.json",
             source);
    else
        fail(error, ERROR_INPUT, "%s: the file has no tasks", source);
}

Suite *suite_load(const char *source, GError **error) {
    return suite_load_as(source, NULL, error);
}

Suite *suite_load_as(const char *source, const char *name, GError **error) {
    g_autoptr(Suite) suite = g_new0(Suite, 1);
    suite->name = g_strdup(name);
    suite->challenges = g_ptr_array_new_with_free_func((GDestroyNotify)challenge_free);
    suite->skipped = skipped_new();
    suite->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    const Download *download =
        g_file_test(source, G_FILE_TEST_EXISTS) ? NULL : download_find(source);
    GError *fault = NULL;
    if (download)
        load_download(suite, download, &fault);
    else
        load_path(suite, source, &fault);
    if (!fault && suite->challenges->len == 0)
        refuse_empty(suite, source, &fault);
    if (fault) {
        g_propagate_error(error, fault);
        return NULL;
    }
    if (!suite->name)
        suite->name = name_of(source);
    return g_steal_pointer(&suite);
}
