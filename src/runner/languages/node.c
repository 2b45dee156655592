/* JavaScript and TypeScript: the solution's files go into the folder, and the tests' sources into
 * the parcel of a Node that was started ahead. */
#include "runner/languages/node.h"

#include <string.h>

#include "base/bytes.h"
#include "base/list.h"
#include "base/pattern.h"

static const char TEST_TITLE[] = "(?<![\\w.$])(?:test|it)\\(\\s*(?|'((?:[^'\\\\\\n]|\\\\.)*)'|"
                                 "\"((?:[^\"\\\\\\n]|\\\\.)*)\"|`([^`\\n]*)`)";
static const char IMPORTED_STEM[] =
    "(?:require\\(|import\\(|from)\\s*['\"]\\.[^'\"\\n]*/([^/'\"\\n]+?)(?:\\.json)?['\"]";
static const char TEST_FILE_NAME[] = "(?i)((^|[/._-])(test|spec)|(^|/)test[_-][^/]*)\\.\\w+$";

static bool is_source(const File *file) {
    const Language *language = language_of_file(file->name);
    return language && g_str_equal(language->harness, "node");
}

static bool is_named_as_test(const File *file) {
    return pattern_matches((Span){file->name, strlen(file->name)}, TEST_FILE_NAME);
}

static bool imports_test_runner(const File *file) {
    return pattern_matches(bytes_span(file->content), "['\"]node:test['\"]");
}

/* The other sources are helpers. */
static GPtrArray *test_files(const GPtrArray *files) {
    bool (*const rules[])(const File *) = {is_named_as_test, imports_test_runner, is_source};
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && found->len == 0; i++) {
        FOR_EACH (File, file, files) {
            if (is_source(file) && rules[i](file))
                g_ptr_array_add(found, file);
        }
    }
    return found;
}

static bool imports(const File *source, const File *data) {
    g_autofree char *name = g_path_get_basename(data->name);
    g_autoptr(GPtrArray) stems = pattern_captures(bytes_span(source->content), IMPORTED_STEM);
    FOR_EACH (char, stem, stems) {
        g_autofree char *imported = g_strconcat(stem, ".json", NULL);
        if (g_str_equal(imported, name))
            return true;
    }
    return false;
}

/* JSON that the tests import is as secret as they are. */
static bool is_imported_data(const File *data, const GPtrArray *tests) {
    FOR_EACH (File, file, tests)
        if (is_source(file) && imports(file, data))
            return true;
    return false;
}

/* With several files, a crash in one must not take the others' tests out of the total. */
static void add_declared(const File *file, GPtrArray *parcel) {
    g_autoptr(GPtrArray) titles = pattern_captures(bytes_span(file->content), TEST_TITLE);
    g_autofree char *field = g_strconcat("declared/", file->name, NULL);
    FOR_EACH (char, title, titles)
        files_add_text(parcel, field, title);
}

static void add_tests(const GPtrArray *tests, Program *program) {
    FOR_EACH (File, file, tests) {
        g_autofree char *field = g_strconcat("test/", file->name, NULL);
        if (is_source(file) || is_imported_data(file, tests))
            files_add(program->parcel, field, file->content);
        else
            files_add(program->files, file->name, file->content);
    }
    g_autoptr(GPtrArray) to_run = test_files(tests);
    FOR_EACH (File, file, to_run) {
        files_add_text(program->parcel, "run", file->name);
        if (to_run->len > 1)
            add_declared(file, program->parcel);
    }
}

/* The script is a module of its own. Brackets at its start close the solution, so they go there. */
static void add_script(GBytes *script, File *entry, GPtrArray *tests) {
    g_autoptr(GBytes) whole = bytes_without_bom(script);
    Span text = bytes_span(whole), solution = bytes_span(entry->content);
    size_t closing = 0;
    for (size_t at = 0; at < text.size && text.data[at] && strchr("})]; \t\r\n", text.data[at]);
         at++)
        if (!g_ascii_isspace(text.data[at]))
            closing = at + 1;

    GString *closed = g_string_new_len(solution.data, (gssize)solution.size);
    g_string_append_len(closed, text.data, (gssize)closing);
    g_bytes_unref(entry->content);
    entry->content = g_string_free_to_bytes(closed);

    bool is_typescript = language_of_file(entry->name) == language_find("typescript");
    g_autoptr(GBytes) rest = g_bytes_new_from_bytes(whole, closing, text.size - closing);
    files_add(tests, is_typescript ? "script.test.ts" : "script.test.js", rest);
}

static bool node_build(Task *task, const JobRun *run, Program *program, GError **error) {
    g_autoptr(GPtrArray) tests = files_new();
    files_extend(program->files, task->job->files);
    File *entry = program->files->pdata[0];
    if (run && run->script)
        add_script(run->script, entry, tests);
    else if (run)
        files_extend(tests, run->files);
    if (task->toolchain->language == language_find("typescript") &&
        !typescript_compile(task, program->files, tests, program, error))
        return false;

    files_add_text(program->parcel, "entry", entry->name);
    for (char **name = task->job->exports; name && *name; name++)
        files_add_text(program->parcel, "export", *name);
    add_tests(tests, program);
    return true;
}

static void node_list_tests(const JobRun *run, GPtrArray *names) {
    list_matches(run, TEST_TITLE, names);
}

const LanguageDriver javascript_driver = {node_locate, node_command, node_build, node_list_tests};
const LanguageDriver typescript_driver = {typescript_locate, node_command, node_build,
                                          node_list_tests};
