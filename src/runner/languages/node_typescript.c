/* TypeScript becomes JavaScript in one run of esbuild, as it does under tsx. */
#include "runner/languages/node.h"

#include <string.h>

#include "base/error.h"
#include "base/list.h"

#define OUTPUT_FOLDER ".compiled"

/* npm installs the one package that has this machine's program. */
static char *find_esbuild(const Toolchain *toolchain) {
    g_autofree char *scope = g_build_filename(toolchain->libraries, "node_modules/@esbuild", NULL);
    g_autoptr(GDir) folder = g_dir_open(scope, 0, NULL);
    const char *platform = folder ? g_dir_read_name(folder) : NULL;
    return platform ? g_build_filename(scope, platform, "bin/esbuild", NULL) : NULL;
}

bool typescript_locate(Toolchain *toolchain, GError **error) {
    if (!node_locate(toolchain, error))
        return false;
    g_autofree char *esbuild = find_esbuild(toolchain);
    if (!esbuild)
        return fail(error, ERROR_UNAVAILABLE,
                    "esbuild is not in %s; install npm and run scripts/setup",
                    toolchain->libraries);
    const char *argv[] = {esbuild, "--version", NULL};
    g_autofree char *version = toolchain_ask(argv, error);
    if (!version)
        return false;
    g_autofree char *node = toolchain->version;
    toolchain->version = g_strdup_printf("%s, esbuild %s", node, version);
    toolchain_remember(toolchain, "esbuild", esbuild);
    return true;
}

static bool needs_compiling(const File *file) {
    return language_of_file(file->name) == language_find("typescript") &&
           !g_str_has_suffix(file->name, ".d.ts");
}

static char *compiled_name(const File *file, const char *folder, const char *suffix) {
    int stem = (int)(strrchr(file->name, '.') - file->name);
    return g_strdup_printf("%s%.*s.js%s", folder, stem, file->name, suffix);
}

static bool run_esbuild(Task *task, const GPtrArray *files, bool as_commonjs, Program *program,
                        GPtrArray *outputs, GError **error) {
    g_auto(Command) esbuild = {0};
    command_init(&esbuild);
    command_add(&esbuild, toolchain_fact(task->toolchain, "esbuild"), "--platform=node",
                "--outbase=.", "--outdir=" OUTPUT_FOLDER, "--sourcemap=external",
                "--sources-content=false", "--tree-shaking=false", "--charset=utf8",
                "--log-level=error", "--color=false", NULL);
    command_add_format(&esbuild, "--target=node%s", toolchain_fact(task->toolchain, "release"));
    if (as_commonjs)
        command_add(&esbuild, "--format=cjs", "--define:import.meta=__import_meta", NULL);
    command_setenv(&esbuild, "GOMAXPROCS=1");

    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, true);
    FOR_EACH (File, file, files) {
        if (!needs_compiling(file))
            continue;
        command_add_format(&esbuild, "./%s", file->name);
        g_ptr_array_add(names, compiled_name(file, OUTPUT_FOLDER "/", ""));
        g_ptr_array_add(names, compiled_name(file, OUTPUT_FOLDER "/", ".map"));
    }
    Step step = {&esbuild, files, NULL, (const char *const *)names->pdata};
    return names->len == 0 || compile_step(task, &step, program, outputs, error);
}

static bool replace_sources(GPtrArray *files, const GPtrArray *outputs, Program *program,
                            GError **error) {
    FOR_EACH (File, file, files) {
        if (!needs_compiling(file))
            continue;
        g_autofree char *code_name = compiled_name(file, OUTPUT_FOLDER "/", "");
        g_autofree char *map_name = compiled_name(file, OUTPUT_FOLDER "/", ".map");
        const File *code = files_find(outputs, code_name), *map = files_find(outputs, map_name);
        if (!code || !map)
            return fail(error, ERROR_UNAVAILABLE, "esbuild wrote nothing for %s", file->name);
        g_autofree char *field = compiled_name(file, "map/", "");
        files_add(program->parcel, field, map->content);

        g_autofree char *source_name = file->name;
        file->name = compiled_name(file, "", "");
        g_bytes_unref(file->content);
        file->content = g_bytes_ref(code->content);
    }
    return true;
}

bool typescript_compile(Task *task, GPtrArray *solution, GPtrArray *tests, Program *program,
                        GError **error) {
    g_autoptr(GPtrArray) files = files_new();
    g_autoptr(GPtrArray) outputs = files_new();
    files_extend(files, solution);
    files_extend(files, tests);
    if (!run_esbuild(task, files, true, program, outputs, error))
        return false;
    /* CommonJS is the more forgiving form, but has no top-level await. */
    if (program->rejected && strstr(program->log->str, "Top-level await")) {
        program->rejected = false;
        g_string_truncate(program->log, 0);
        if (!run_esbuild(task, files, false, program, outputs, error))
            return false;
    }
    return program->rejected || (replace_sources(solution, outputs, program, error) &&
                                 replace_sources(tests, outputs, program, error));
}
