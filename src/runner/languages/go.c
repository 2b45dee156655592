/* Go: the compiler and linker are called directly, on archives that are built once. The go command
 * itself, which spends longer on finding out what to do, runs only to fill that cache. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "runner/languages/go_source.h"
#include "runner/program.h"

#define NOT_IMPORTABLE "(?:^|/)(?:internal|vendor)(?:/|$)|^assay/(?!reserved$)"

enum {
    MOST_ARCHIVE_BYTES = 256 << 20
};

/* Only a version manager's shim has to be asked. */
static char *find_root(const char *go, GError **error) {
    g_autofree char *real = realpath(go, NULL);
    g_autofree char *root = g_canonicalize_filename("../..", real ? real : go);
    g_autofree char *tools = g_build_filename(root, "pkg", "tool", NULL);
    if (g_file_test(tools, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&root);
    return toolchain_ask((const char *[]){go, "env", "GOROOT", NULL}, error);
}

static bool find_tool(Toolchain *toolchain, const char *root, const char *name, GError **error) {
    g_autofree char *folder = g_build_filename(root, "pkg", "tool", NULL);
    g_autoptr(GDir) platforms = g_dir_open(folder, 0, NULL);
    for (const char *platform; platforms && (platform = g_dir_read_name(platforms));) {
        g_autofree char *path = g_build_filename(folder, platform, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)) {
            toolchain_remember(toolchain, name, path);
            toolchain_expose(toolchain, path);
            toolchain_depend(toolchain, path);
            return true;
        }
    }
    return fail(error, ERROR_UNAVAILABLE, "%s has no %s", folder, name);
}

static GStrv library_modules(const Toolchain *toolchain) {
    g_autoptr(GStrvBuilder) modules = g_strv_builder_new();
    g_auto(GStrv) chosen = setting_list("go-libraries");
    g_strv_builder_addv(modules, (const char **)chosen);
    if (g_file_test(toolchain->libraries, G_FILE_TEST_IS_DIR))
        g_strv_builder_add(modules, toolchain->libraries);
    return g_strv_builder_end(modules);
}

static bool locate(Toolchain *toolchain, GError **error) {
    g_autofree char *found = toolchain_find("go", error);
    g_autofree char *root = found ? find_root(found, error) : NULL;
    if (!root || !find_tool(toolchain, root, "compile", error) ||
        !find_tool(toolchain, root, "link", error))
        return false;
    g_autofree char *go = g_build_filename(root, "bin", "go", NULL);
    toolchain_remember(toolchain, "go", go);
    g_autofree char *answer =
        toolchain_ask((const char *[]){toolchain_fact(toolchain, "compile"), "-V", NULL}, error);
    if (!answer)
        return false;
    g_autofree char *number = pattern_capture((Span){answer, strlen(answer)}, "go(\\d\\S*)");
    toolchain->version = g_strconcat("Go ", number ? number : answer, NULL);
    g_auto(GStrv) modules = library_modules(toolchain);
    for (char **module = modules; *module; module++) {
        g_autofree char *manifest = g_build_filename(*module, "go.mod", NULL);
        toolchain_depend(toolchain, manifest);
    }
    return true;
}

typedef struct {
    const char *folder;
    GHashTable *known;
    GString *everything, *importable; /* import configurations */
} Archives;

/* Copied, because the go command may clean its own cache at any time. */
static bool keep_archive(Archives *archives, const char *package, const char *built,
                         GError **error) {
    if (!g_hash_table_add(archives->known, g_strdup(package)))
        return true;
    g_autofree char *path =
        g_strdup_printf("%s/%u.a", archives->folder, g_hash_table_size(archives->known));
    g_autoptr(GBytes) content = bytes_read_file(built, MOST_ARCHIVE_BYTES, error);
    Span span = bytes_span(content);
    if (!content || !g_file_set_contents_full(path, span.data, (gssize)span.size,
                                              G_FILE_SET_CONTENTS_NONE, 0644, error))
        return false;
    g_string_append_printf(archives->everything, "packagefile %s=%s\n", package, path);
    if (!pattern_matches((Span){package, strlen(package)}, NOT_IMPORTABLE))
        g_string_append_printf(archives->importable, "packagefile %s=%s\n", package, path);
    return true;
}

/* The go command's usual cache, unless the home cannot be written, as in a container or a service.
 */
static char *cache_variable(void) {
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "go-build", NULL);
    bool writable = g_mkdir_with_parents(usual, 0755) == 0 && access(usual, W_OK) == 0;
    g_autofree char *own = writable ? NULL : path_cached("go-build");
    return g_strconcat("GOCACHE=", writable ? usual : own, NULL);
}

/* Without debugging symbols, the archives link a fifth faster. With -e, a library that needs a
 * newer Go is left out, and named when a solution imports it. */
static bool keep_module(const Toolchain *toolchain, Archives *archives, const char *module,
                        const char *pattern, GError **error) {
    g_autofree char *cache = cache_variable();
    const char *const environment[] = {"CGO_ENABLED=0",
                                       "GOTOOLCHAIN=local",
                                       "GOFLAGS=-buildvcs=false",
                                       "GOWORK=off",
                                       "GOROOT=",
                                       cache,
                                       NULL};
    const char *argv[] = {toolchain_fact(toolchain, "go"),
                          "list",
                          "-e",
                          "-export",
                          "-gcflags=all=-dwarf=false",
                          "-deps",
                          "-f",
                          "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}",
                          pattern,
                          NULL};
    g_autofree char *listing = NULL;
    if (!toolchain_run(toolchain, argv, environment, module, &listing, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 2);
        if (fields[0] && fields[1] && !keep_archive(archives, fields[0], fields[1], error))
            return false;
    }
    return true;
}

static bool write_configuration(const char *folder, const char *name, const GString *lines,
                                GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents(path, lines->str, -1, error);
}

static bool build_archives(const Toolchain *toolchain, const char *folder, GError **error) {
    static const char own[] = "packagefile " GO_SOLUTION_PATH "=solution.a\n"
                              "packagefile " GO_EXTERNAL_PATH "=external.a\n";
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) everything = g_string_new(own);
    g_autoptr(GString) importable = g_string_new(own);
    Archives archives = {folder, known, everything, importable};
    bool ok = keep_module(toolchain, &archives, toolchain->harness, "std", error) &&
              keep_module(toolchain, &archives, toolchain->harness, "./...", error);
    g_auto(GStrv) modules = library_modules(toolchain);
    for (char **module = modules; ok && *module; module++)
        ok = keep_module(toolchain, &archives, *module, "./...", error);
    return ok && write_configuration(folder, "everything", everything, error) &&
           write_configuration(folder, "importable", importable, error);
}

typedef struct {
    Task *task;
    Program *program;
    const char *cache;
    GPtrArray *archives; /* built so far */
} Build;

/* These runs are too short for collecting garbage to pay; the limit stands in for it. */
static void start_tool(Command *command, const Build *build, const char *tool,
                       const char *configuration) {
    command_init(command);
    command_add(command, toolchain_fact(build->task->toolchain, tool), NULL);
    command_add_format(command, "-importcfg=%s/%s", build->cache, configuration);
    command_setenv(command, "GOGC=off");
    command_setenv(command, "GOMEMLIMIT=640MiB");
    command_setenv(command, "GOMAXPROCS=2");
}

static bool compile(Build *build, const GPtrArray *sources, const char *path, const char *archive,
                    const char *configuration, GError **error) {
    if (!sources->len || build->program->rejected)
        return true;
    g_auto(Command) command;
    start_tool(&command, build, "compile", configuration);
    command_add(&command, "-p", path, "-o", archive, "-pack", "-complete", "-dwarf=false",
                "-nolocalimports", "-e", NULL);
    command_add_all(&command, (const char *const *)build->task->job->compiler_options);
    FOR_EACH (File, file, sources)
        command_add_format(&command, "./%s", file->name);
    g_autoptr(GPtrArray) files = files_new();
    files_extend(files, sources);
    files_extend(files, build->archives);
    const Step step = {&command, files, NULL, (const char *[]){archive, NULL}};
    return compile_step(build->task, &step, build->program, build->archives, error);
}

/* A solution shares its package with the tests, but must not use their tables. Only the compiler
 * can tell such a use from a local name; its other complaints about the solution alone do not
 * count. */
static bool check_suspects(const Build *build, const GoPackages *packages, GError **error) {
    if (!packages->suspects->len)
        return true;
    g_autoptr(Program) trial = program_new();
    Build alone = {build->task, trial, build->cache, trial->files};
    if (!compile(&alone, packages->alone, GO_SOLUTION_PATH, "alone.a", "importable", error))
        return false;
    g_autoptr(GPtrArray) unknown =
        pattern_captures((Span){trial->log->str, trial->log->len}, ": undefined: (\\w+)");
    FOR_EACH (char, name, packages->suspects) {
        if (!g_ptr_array_find_with_equal_func(unknown, name, g_str_equal, NULL))
            continue;
        g_string_append_printf(build->program->log, "undefined: %s (it belongs to the tests)\n",
                               name);
        build->program->rejected = true;
    }
    return true;
}

static bool link_program(Build *build, GError **error) {
    if (build->program->rejected)
        return true;
    g_auto(Command) command;
    start_tool(&command, build, "link", "everything");
    command_add(&command, "-o", "program", "-s", "-w", "-buildmode=exe", "main.a", NULL);
    const Step step = {&command, build->archives, NULL, (const char *[]){"program", NULL}};
    if (!compile_step(build->task, &step, build->program, build->program->files, error))
        return false;
    program_require_executable(build->program);
    return true;
}

static bool build(Task *task, const JobRun *run, Program *program, GError **error) {
    const char *cache = toolchain_cached(task->toolchain, "archives",
                                         "compiling Go's standard library, which can take a minute",
                                         build_archives, error);
    if (!cache)
        return false;
    g_auto(GoPackages) packages;
    go_packages_init(&packages, task->job, run);
    files_extend(program->files, packages.data);
    g_autoptr(GPtrArray) archives = files_new();
    Build state = {task, program, cache, archives};
    if (task->job->kind == TEST_CASES)
        return compile(&state, packages.solution, "main", "main.a", "importable", error) &&
               link_program(&state, error);
    return check_suspects(&state, &packages, error) &&
           compile(&state, packages.solution, GO_SOLUTION_PATH, "solution.a", "importable",
                   error) &&
           compile(&state, packages.external, GO_EXTERNAL_PATH, "external.a", "importable",
                   error) &&
           compile(&state, packages.main, "main", "main.a", "everything", error) &&
           (!run || link_program(&state, error));
}

static bool command(Task *task, const Limits *limits, Command *command,
                    G_GNUC_UNUSED GError **error) {
    command->start = task->job->kind == TEST_CASES ? START_PLAIN : START_HARNESS;
    command_add(command, "./program", NULL);
    command_setenv(command, "GOMAXPROCS=2");
    command_setenv(command, "GOMEMLIMIT=%" PRId64 "KiB", limits->memory_kb / 8 * 7);
    return true;
}

const LanguageDriver go_driver = {locate, command, build, go_list_tests};
