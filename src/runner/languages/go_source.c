#include "runner/languages/go_source.h"

#include <string.h>

#include "base/digest.h"
#include "base/list.h"
#include "base/pattern.h"

#define COMMENT "//[^\\n]*+|/\\*[\\s\\S]*?\\*/"
#define LITERAL "\"(?:\\\\.|[^\"\\\\\\n])*+\"|`[^`]*+`|'(?:\\\\.|[^'\\\\\\n])*+'"
#define BEFORE_CLAUSE "\\A(?:\\xEF\\xBB\\xBF)?(?:\\s|" COMMENT ")*+package\\s+"
#define PACKAGE_NAME BEFORE_CLAUSE "(\\w+)"
/* A test whose first statement skips it is disabled by its author, and is not expected. */
#define TEST_FUNCTION                                                                            \
    "^\\s*func\\s+(Test(?![a-z])[\\w\\x80-\\xff]*)\\s*\\(\\s*\\w*\\s*\\*\\s*\\w+\\.T\\s*\\)\\s*" \
    "\\{"                                                                                        \
    "(?!\\s*\\w+\\.Skip(?:f|Now)?\\()"
#define TEST_MAIN "^\\s*func\\s+TestMain\\s*\\(\\s*\\w+\\s*\\*\\s*\\w+\\.M\\s*\\)"
#define MAIN_FUNCTION "(^|[;}])([ \\t]*func\\s+)main(\\s*\\()"
#define BUILD_CONSTRAINT "\\A(?:\\s|//(?!go:build)[^\\n]*+)*+//go:build([^\\n]{1,200})"
#define DEFAULT_TAG "\\b(?:go1\\.\\d+|linux|unix|gc|amd64)\\b"
/* What a solution could redeclare for the tests in its package. */
#define RELIED_ON                                                                                  \
    "(?<![\\w.])(true|false|nil|len|panic|bool|int|float64|string|(?:assert|require|reflect|json|" \
    "fmt|math|slices|strings|testing)(?=\\.))\\b"

static GBytes *code_only(GBytes *source) {
    return pattern_replace(bytes_span(source), COMMENT "|" LITERAL, " ");
}

/* Evaluates a //go:build line as `go test` does when given no tags, by rewriting it to 0 or 1. */
static bool is_built(GBytes *source) {
    static const char *const reductions[][2] = {{"\\(([01])\\)", "\\1"},
                                                {"!0", "1"},
                                                {"!1", "0"},
                                                {"(?<!!)1&&1", "1"},
                                                {"(?<!!)[01]&&0|(?<!!)0&&1", "0"},
                                                {"(?<![!&])0\\|\\|([01])(?!&)", "\\1"},
                                                {"(?<![!&])1\\|\\|[01](?!&)", "1"}};
    g_autofree char *line = pattern_capture(bytes_span(source), BUILD_CONSTRAINT);
    if (!line)
        return true;
    g_autoptr(GBytes) met = pattern_replace((Span){line, strlen(line)}, DEFAULT_TAG, "+");
    g_autoptr(GBytes) unmet = pattern_replace(bytes_span(met), "[\\w.]+", "0");
    g_autoptr(GBytes) bits = pattern_replace(bytes_span(unmet), "\\+", "1");
    g_autoptr(GBytes) value = pattern_replace(bytes_span(bits), "\\s", "");
    for (size_t size = 0; size != g_bytes_get_size(value);) {
        size = g_bytes_get_size(value);
        for (size_t i = 0; i < G_N_ELEMENTS(reductions); i++) {
            g_autoptr(GBytes) before = value;
            value = pattern_replace(bytes_span(before), reductions[i][0], reductions[i][1]);
        }
    }
    return !pattern_matches(bytes_span(value), "\\A0\\z");
}

static bool is_source(const File *file) {
    return g_str_has_suffix(file->name, ".go") && !strchr(file->name, '/') &&
           is_built(file->content);
}

static GBytes *in_package(GBytes *source, const char *package) {
    Span text = bytes_span(source);
    g_autofree char *clause = g_strdup_printf("package %s; ", package);
    if (pattern_matches(text, PACKAGE_NAME))
        return pattern_replace(text, BEFORE_CLAUSE "\\K\\w+", package);
    return pattern_replace(text, "\\A(?:\\xEF\\xBB\\xBF)?", clause);
}

static void add_in_package(GPtrArray *files, const char *name, GBytes *source,
                           const char *package) {
    g_autoptr(GBytes) moved = in_package(source, package);
    files_add(files, name, moved);
}

/* What is known of the tests while their files are sorted. */
typedef struct {
    char *package;
    GString *entries; /* of the list that the main package hands to the testing package */
    const char *test_main_owner;
    GString *shared_code; /* of the tests in the solution's package */
} Tests;

static void tests_clear(Tests *tests) {
    g_free(tests->package);
    g_string_free(tests->entries, true);
    g_string_free(tests->shared_code, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tests, tests_clear)

static void note_tests(Tests *tests, GBytes *source, bool external) {
    const char *owner = external ? "external" : "solution";
    g_autoptr(GBytes) stripped = code_only(source);
    Span code = bytes_span(stripped);
    g_autoptr(GPtrArray) names = pattern_captures(code, TEST_FUNCTION);
    FOR_EACH (char, name, names)
        g_string_append_printf(tests->entries, "{\"%s\", %s.%s},\n", name, owner, name);
    if (pattern_matches(code, TEST_MAIN))
        tests->test_main_owner = owner;
    if (!external)
        g_string_append_len(tests->shared_code, code.data, (gssize)code.size);
}

/* The tests decide, since a model's answer often says `package main` whatever it was asked. */
static char *choose_package(const Job *job, const JobRun *run) {
    if (job->kind == TEST_CASES)
        return g_strdup("main");
    char *name = run ? pattern_capture(bytes_span(run->script), PACKAGE_NAME) : NULL;
    FOR_EACH (File, file, run ? run->files : NULL)
        if (!name && is_source(file))
            name = pattern_capture(bytes_span(file->content), PACKAGE_NAME);
    if (name && g_str_has_suffix(name, "_test"))
        name[strlen(name) - strlen("_test")] = '\0';
    if (!name)
        name = pattern_capture(bytes_span(((File *)job->files->pdata[0])->content), PACKAGE_NAME);
    return name ? name : g_strdup("main");
}

/* An external test imports the solution by its module's path, which ends with its name. */
static GBytes *importing_solution(GBytes *source, const char *package) {
    g_autoptr(GString) pattern =
        g_string_new("^(\\s*(?:import\\s+)?(?:[\\w.]+\\s+)?)\"(?:[^\"\\n]*/)?");
    for (const char *letter = package; *letter; letter++)
        g_string_append_printf(pattern, "%c-?", *letter);
    g_string_append(pattern, "\"(?=\\s*$)");
    return pattern_replace(bytes_span(source), pattern->str, "\\1\"" GO_SOLUTION_PATH "\"");
}

static void add_test_file(GoPackages *packages, Tests *tests, const char *name, GBytes *source) {
    g_autofree char *package = pattern_capture(bytes_span(source), PACKAGE_NAME);
    bool external = package && g_str_has_suffix(package, "_test");
    g_autoptr(GBytes) content =
        external ? importing_solution(source, tests->package) : in_package(source, tests->package);
    files_add(external ? packages->external : packages->solution, name, content);
    note_tests(tests, source, external);
}

/* Returns the new name of the script's main, which the solution cannot know and so cannot supply.
 */
static char *add_script(GoPackages *packages, Tests *tests, GBytes *script) {
    Digest digest;
    digest_init(&digest);
    digest_add_bytes(&digest, script);
    digest_add_files(&digest, packages->solution);
    g_autofree char *token = digest_finish(&digest);
    char *name = g_strconcat("Script", token, NULL);
    g_autofree char *renaming = g_strconcat("\\1\\2", name, "\\3", NULL);
    g_autoptr(GBytes) renamed = pattern_replace(bytes_span(script), MAIN_FUNCTION, renaming);
    Span tail = bytes_span(renamed);
    if (pattern_matches(tail, PACKAGE_NAME)) {
        add_test_file(packages, tests, "script_test.go", renamed);
        return name;
    }
    File *entry = packages->solution->pdata[0];
    GByteArray *joined = g_bytes_unref_to_array(entry->content);
    entry->content = g_byte_array_free_to_bytes(
        g_byte_array_append(joined, (const guint8 *)tail.data, (guint)tail.size));
    note_tests(tests, renamed, false);
    return name;
}

static void reserve_names(GoPackages *packages, const Tests *tests) {
    g_autoptr(GPtrArray) names =
        pattern_captures((Span){tests->shared_code->str, tests->shared_code->len}, RELIED_ON);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "package %s\nimport _ \"assay/reserved\"\n", tests->package);
    FOR_EACH (char, name, names)
        g_string_append_printf(text, "import %s \"assay/reserved\"\n", name);
    FOR_EACH (char, name, names)
        g_string_append_printf(text, "const _ = %s.Name\n", name);
    files_add_text(packages->solution, "assay_reserved_test.go", text->str);
}

static void write_main(GoPackages *packages, const Tests *tests, const char *script_main) {
    g_autoptr(GString) body = g_string_new(NULL);
    const char *imports = "\"assay/unit\"; \"testing\"";
    if (script_main && !tests->entries->len) {
        imports = "\"assay/channel\"";
        g_string_printf(body, "channel.RunScript(solution.%s)", script_main);
    } else if (tests->test_main_owner) {
        imports = "\"assay/unit\"; \"testing\"; \"testing/internal/testdeps\"";
        g_string_printf(body,
                        "%s.TestMain(testing.MainStart(testdeps.TestDeps{}, unit.Observe("
                        "[]testing.InternalTest{\n%s}), nil, nil, nil))",
                        tests->test_main_owner, tests->entries->str);
    } else {
        g_string_printf(
            body,
            "testing.Main(unit.MatchNothing, unit.Observe([]testing.InternalTest{\n%s}), nil, nil)",
            tests->entries->str);
    }
    g_autofree char *text = g_strdup_printf(
        "package main\nimport (%s)\nimport %s \"" GO_SOLUTION_PATH "\"\n%sfunc main() { %s }\n",
        imports, strstr(body->str, "solution.") ? "solution" : "_",
        strstr(body->str, "external.") ? "import external \"" GO_EXTERNAL_PATH "\"\n" : "",
        body->str);
    files_add_text(packages->main, "assay_main.go", text);
}

void go_packages_init(GoPackages *packages, const Job *job, const JobRun *run) {
    *packages = (GoPackages){files_new(), files_new(), files_new(), files_new()};
    g_auto(Tests) tests = {choose_package(job, run), g_string_new(NULL), NULL, g_string_new(NULL)};
    FOR_EACH (File, file, job->files) {
        bool is_entry = file == job->files->pdata[0];
        if (is_entry || (is_source(file) && !g_str_has_suffix(file->name, "_test.go") &&
                         !(run && files_find(run->files, file->name))))
            add_in_package(packages->solution, file->name, file->content, tests.package);
    }
    files_extend(packages->data, job->files);
    if (!run)
        return;
    FOR_EACH (File, file, job->kind == TEST_UNIT ? run->files : NULL) {
        if (is_source(file))
            add_test_file(packages, &tests, file->name, file->content);
        else if (!g_str_has_suffix(file->name, ".go"))
            files_add(packages->data, file->name, file->content);
    }
    g_autofree char *script_main =
        job->kind == TEST_SCRIPT ? add_script(packages, &tests, run->script) : NULL;
    reserve_names(packages, &tests);
    write_main(packages, &tests, script_main);
}

void go_packages_clear(GoPackages *packages) {
    g_ptr_array_unref(packages->solution);
    g_ptr_array_unref(packages->external);
    g_ptr_array_unref(packages->main);
    g_ptr_array_unref(packages->data);
}

void go_list_tests(const JobRun *run, GPtrArray *names) {
    FOR_EACH (File, file, run->files) {
        g_autoptr(GBytes) code = is_source(file) ? code_only(file->content) : NULL;
        g_ptr_array_extend_and_steal(names, pattern_captures(bytes_span(code), TEST_FUNCTION));
    }
}
