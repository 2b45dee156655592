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
#define DECLARATION(prefix, type)                                            \
    "(?:^|[;}])\\s*func\\s+(" prefix                                         \
    "(?![a-z])[\\w\\x80-\\xff]*)\\s*\\(\\s*\\w*\\s*\\*\\s*(?:\\w+\\.)?" type \
    "\\s*,?\\s*\\)\\s*\\{(?!\\s*\\w+\\.Skip(?:f|Now)?\\()"
#define TEST_FUNCTION DECLARATION("Test", "T")
#define FUZZ_TARGET DECLARATION("Fuzz", "F")
#define EXAMPLE \
    "^(func\\s+Example(?![a-z])\\w*\\(\\)\\s*(\\{(?:" COMMENT "|" LITERAL "|[^{}]|(?2))*+\\}))"
#define EXAMPLE_OUTPUT \
    "(?i)(//\\s*(?:unordered\\s+)?output:[^\\n]*+(?:\\s*+//[^\\n]*+)*+)\\s*\\}\\z"
#define BLOCK "(\\{(?:[^{}]++|(?1))*+\\})"
#define VARIABLE_GROUP "\\bvar\\s*(\\((?:[^()]++|(?1))*+\\))"
#define TEST_MAIN "\\bfunc\\s+TestMain\\s*\\(\\s*\\w+\\s*\\*\\s*(?:\\w+\\.)?M\\b"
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
    GString *entries, *examples, *targets; /* of the lists for the testing package */
    const char *test_main_owner;
    GString *shared_code; /* of the tests in the solution's package */
} Tests;

static void tests_clear(Tests *tests) {
    g_free(tests->package);
    g_string_free(tests->entries, true);
    g_string_free(tests->examples, true);
    g_string_free(tests->targets, true);
    g_string_free(tests->shared_code, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tests, tests_clear)

static void list_entries(GString *entries, Span code, const char *pattern, const char *owner) {
    g_autoptr(GPtrArray) names = pattern_captures(code, pattern);
    FOR_EACH (char, name, names)
        g_string_append_printf(entries, "{\"%s\", %s.%s},\n", name, owner, name);
}

/* One with no output comment is only compiled. */
static void list_examples(GString *entries, Span source, const char *owner) {
    g_autoptr(GPtrArray) examples = pattern_captures(source, EXAMPLE);
    FOR_EACH (char, example, examples) {
        g_autofree char *name = pattern_capture((Span){example, strlen(example)}, "(Example\\w*)");
        g_autofree char *output = pattern_capture((Span){example, strlen(example)}, EXAMPLE_OUTPUT);
        g_autofree char *quoted = output ? g_strescape(output, NULL) : NULL;
        if (quoted)
            g_string_append_printf(entries, "{\"%s\", unit.Example(%s.%s, \"%s\")},\n", name, owner,
                                   name, quoted);
    }
}

static void note_tests(Tests *tests, GBytes *source, bool external) {
    const char *owner = external ? "external" : "solution";
    g_autoptr(GBytes) stripped = code_only(source);
    Span code = bytes_span(stripped);
    list_entries(tests->entries, code, TEST_FUNCTION, owner);
    list_entries(tests->targets, code, FUZZ_TARGET, owner);
    list_examples(tests->examples, bytes_span(source), owner);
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
        g_string_new("\\A((?:(?!^func\\b)[\\s\\S])*?[\\s(;])\"(?:[^\"\\n]*/)?");
    for (const char *letter = package; *letter; letter++)
        g_string_append_printf(pattern, "%c-?", *letter);
    g_string_append(pattern, "\"(?=\\s*(?:$|[;)]|/[/*]))");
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

/* The variables and functions that the tests declare in the solution's package. */
static GPtrArray *declared_names(Span code) {
    g_autoptr(GBytes) outline = pattern_replace(code, BLOCK, "");
    GPtrArray *names = pattern_captures(bytes_span(outline), "\\b(?:var|func)\\s+(\\w+)");
    g_autoptr(GPtrArray) groups = pattern_captures(bytes_span(outline), VARIABLE_GROUP);
    FOR_EACH (char, group, groups)
        g_ptr_array_extend_and_steal(
            names, pattern_captures((Span){group, strlen(group)}, "(?:^|[(;])\\s*(\\w+)"));
    return names;
}

static bool is_among(GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void find_suspects(GoPackages *packages, const Job *job, GPtrArray *declared) {
    FOR_EACH (File, file, job->files) {
        g_autoptr(GBytes) code = code_only(file->content);
        g_autoptr(GPtrArray) words =
            pattern_captures(bytes_span(code), "(?<![\\w.])([A-Za-z_]\\w*)");
        FOR_EACH (char, word, words)
            if (is_among(declared, word) && !g_str_equal(word, "_") && !g_str_equal(word, "init"))
                g_ptr_array_add(packages->suspects, g_strdup(word));
    }
}

static void guard_names(GoPackages *packages, const Job *job, const Tests *tests) {
    Span code = {tests->shared_code->str, tests->shared_code->len};
    g_autoptr(GPtrArray) declared = declared_names(code);
    g_autoptr(GPtrArray) relied_on = pattern_captures(code, RELIED_ON);
    g_autoptr(GString) imports = g_string_new("import _ \"assay/reserved\"\n");
    g_autoptr(GString) uses = g_string_new(NULL);
    FOR_EACH (char, name, relied_on) {
        if (is_among(declared, name))
            continue;
        g_string_append_printf(imports, "import %s \"assay/reserved\"\n", name);
        g_string_append_printf(uses, "const _ = %s.Name\n", name);
    }
    g_autofree char *text =
        g_strdup_printf("package %s\n%s%s", tests->package, imports->str, uses->str);
    files_add_text(packages->solution, "assay_reserved_test.go", text);
    find_suspects(packages, job, declared);
}

/* testdeps is slow to link, so it is left out wherever the older entry point will do. */
static const char *write_body(GString *body, const Tests *tests, const char *script_main) {
    if (script_main && !tests->entries->len) {
        g_string_printf(body, "channel.RunScript(solution.%s)", script_main);
        return "\"assay/channel\"";
    }
    g_string_printf(
        body,
        "tests := []testing.InternalTest{\n%s%s}\ntargets := []testing.InternalFuzzTarget{\n%s}\n"
        "unit.Observe(tests, targets)\n",
        tests->entries->str, tests->examples->str, tests->targets->str);
    if (!tests->test_main_owner && !tests->targets->len) {
        g_string_append(body, "testing.Main(unit.MatchNothing, tests, nil, nil)");
        return "\"assay/unit\"; \"testing\"";
    }
    g_string_append(body,
                    "m := testing.MainStart(testdeps.TestDeps{}, tests, nil, targets, nil)\n");
    if (tests->test_main_owner)
        g_string_append_printf(body, "%s.TestMain(m)", tests->test_main_owner);
    else
        g_string_append(body, "m.Run()");
    return "\"assay/unit\"; \"testing\"; \"testing/internal/testdeps\"";
}

static void write_main(GoPackages *packages, const Tests *tests, const char *script_main) {
    g_autoptr(GString) body = g_string_new(NULL);
    const char *imports = write_body(body, tests, script_main);
    g_autoptr(GBytes) written = bytes_from_text(body->str);
    g_autoptr(GBytes) code = code_only(written);
    g_autofree char *text = g_strdup_printf(
        "package main\nimport (%s)\nimport %s \"" GO_SOLUTION_PATH "\"\n%sfunc main() {\n%s\n}\n",
        imports, pattern_matches(bytes_span(code), "solution\\.") ? "solution" : "_",
        pattern_matches(bytes_span(code), "external\\.") ? "import external \"" GO_EXTERNAL_PATH
                                                           "\"\n"
                                                         : "",
        body->str);
    files_add_text(packages->main, "assay_main.go", text);
}

static bool declares_tests(const File *file) {
    return pattern_matches(bytes_span(file->content), TEST_FUNCTION);
}

void go_packages_init(GoPackages *packages, const Job *job, const JobRun *run) {
    *packages = (GoPackages){files_new(), files_new(), files_new(),
                             files_new(), files_new(), g_ptr_array_new_with_free_func(g_free)};
    g_auto(Tests) tests = {
        choose_package(job, run), g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), NULL,
        g_string_new(NULL)};
    FOR_EACH (File, file, job->files) {
        bool is_entry = file == job->files->pdata[0];
        if (is_entry || (is_source(file) && !g_str_has_suffix(file->name, "_test.go") &&
                         !(run && files_find(run->files, file->name))))
            add_in_package(packages->solution, file->name, file->content, tests.package);
    }
    files_extend(packages->data, job->files);
    files_extend(packages->alone, packages->solution);
    if (!run)
        return;
    FOR_EACH (File, file, job->kind == TEST_UNIT ? run->files : NULL) {
        if (is_source(file) && !g_str_has_suffix(file->name, "_test.go") && !declares_tests(file)) {
            add_in_package(packages->solution, file->name, file->content, tests.package);
            add_in_package(packages->alone, file->name, file->content, tests.package);
        } else if (is_source(file))
            add_test_file(packages, &tests, file->name, file->content);
        else if (!g_str_has_suffix(file->name, ".go"))
            files_add(packages->data, file->name, file->content);
    }
    g_autofree char *script_main =
        job->kind == TEST_SCRIPT ? add_script(packages, &tests, run->script) : NULL;
    guard_names(packages, job, &tests);
    write_main(packages, &tests, script_main);
}

void go_packages_clear(GoPackages *packages) {
    g_ptr_array_unref(packages->solution);
    g_ptr_array_unref(packages->external);
    g_ptr_array_unref(packages->main);
    g_ptr_array_unref(packages->data);
    g_ptr_array_unref(packages->alone);
    g_ptr_array_unref(packages->suspects);
}

void go_list_tests(const JobRun *run, GPtrArray *names) {
    FOR_EACH (File, file, run->files) {
        g_autoptr(GBytes) code = is_source(file) ? code_only(file->content) : NULL;
        g_ptr_array_extend_and_steal(names, pattern_captures(bytes_span(code), TEST_FUNCTION));
    }
}
