/* C and C++, with GCC or a compiler that takes its options. */
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "runner/languages/native_script.h"
#include "runner/program.h"

#define OPTIMISE "-O2"
/* Only comments and other standard headers come before it, so it may as well come first. */
#define STARTS_WITH_WHOLE_LIBRARY                                       \
    "\\A(?:\\xEF\\xBB\\xBF)?(?:\\s|//[^\\n\\\\]*\\n|/\\*[\\s\\S]*?\\*/" \
    "|#\\s*include\\s*<[\\w.]+>)*+"                                     \
    "#\\s*include\\s*[<\"]bits/stdc\\+\\+\\.h[>\"]"

typedef struct {
    const char *setting, *dialect;
} Flavour;

static Flavour flavour_of(const Toolchain *toolchain) {
    return g_str_equal(toolchain->language->name, "c") ? (Flavour){"cc", "c"}
                                                       : (Flavour){"cxx", "c++"};
}

static bool locate(Toolchain *toolchain, GError **error) {
    g_autofree char *compiler = toolchain_find(flavour_of(toolchain).setting, error);
    g_autofree char *real = compiler ? realpath(compiler, NULL) : NULL;
    /* ccache would look for a cache and for the real compiler outside the box. */
    if (real && g_str_has_suffix(real, "/ccache")) {
        g_autofree char *name = g_path_get_basename(compiler);
        g_free(compiler);
        g_free(real);
        compiler = g_build_filename("/usr/bin", name, NULL);
        real = g_strdup(compiler);
    }
    g_autofree char *answer =
        real ? toolchain_ask((const char *[]){compiler, "--version", NULL}, error) : NULL;
    if (!answer)
        return false;
    toolchain->version = g_strndup(answer, strcspn(answer, "\n"));
    toolchain_remember(toolchain, "compiler", compiler);
    toolchain_depend(toolchain, real);
    g_autofree char *programs = g_path_get_dirname(real);
    g_autofree char *prefix = g_path_get_dirname(programs);
    toolchain_expose_prefix(toolchain, prefix);
    toolchain_expose(toolchain, compiler);
    g_ptr_array_add(toolchain->search_path, g_steal_pointer(&programs));
    return true;
}

static bool write_source(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    (void)g_mkdir_with_parents(parent, 0755);
    return g_file_set_contents(path, text, -1, error);
}

/* Compiles the script hooks, and leaves a file named after the fastest linker that works. */
static bool prepare_linking(const Toolchain *toolchain, const char *folder, GError **error) {
    static const char *const linkers[] = {"-fuse-ld=mold", "-fuse-ld=gold"};
    const char *compiler = toolchain_fact(toolchain, "compiler");
    g_autofree char *hooks = g_build_filename(toolchain->harness, "script_hooks.c", NULL);
    const char *compile[] = {compiler, "-x", "c",   "-O1", "-fno-builtin",
                             "-fPIE",  "-c", hooks, NULL};
    if (!toolchain_run(toolchain, compile, NULL, folder, NULL, error) ||
        !write_source(folder, "empty.c", "int main(void) { return 0; }\n", error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(linkers); i++) {
        const char *link[] = {compiler, linkers[i], "empty.c", "-o", "empty", NULL};
        if (toolchain_run(toolchain, link, NULL, folder, NULL, NULL)) {
            g_autofree char *options =
                g_strconcat(linkers[i], i == 0 ? " -Wl,--no-threads,--no-fork" : "", NULL);
            return write_source(folder, "options", options, error);
        }
    }
    return write_source(folder, "options", "", error);
}

/* The folder is named after the one option that it is for. */
static bool precompile_library(const Toolchain *toolchain, const char *folder, GError **error) {
    const char *argv[] = {toolchain_fact(toolchain, "compiler"),
                          strrchr(folder, '-'),
                          "-x",
                          "c++-header",
                          "library.h",
                          NULL};
    return write_source(folder, "library.h", "#include <bits/stdc++.h>\n", error) &&
           toolchain_run(toolchain, argv, NULL, folder, NULL, error);
}

/* A compiler whose options do not fit the precompiled header reads the plain one beside it. */
static bool add_precompiled_header(Task *task, Command *command, GError **error) {
    const File *entry = task->job->files->pdata[0];
    const char *const *options = (const char *const *)task->job->compiler_options;
    if (setting_enabled("cold") || task->job->files->len > 1 ||
        !g_str_equal(flavour_of(task->toolchain).dialect, "c++") ||
        !pattern_matches(bytes_span(entry->content), STARTS_WITH_WHOLE_LIBRARY))
        return true;
    const char *name =
        options && g_strv_contains(options, "-O0") ? "library-O0" : "library" OPTIMISE;
    const char *folder = toolchain_cached(task->toolchain, name, "precompiling bits/stdc++.h",
                                          precompile_library, error);
    if (folder) {
        command_add(command, "-include", NULL);
        command_add_format(command, "%s/library.h", folder);
    }
    return folder != NULL;
}

static void add_other_sources(Task *task, Command *command) {
    const GPtrArray *files = task->job->files;
    FOR_EACH (File, file, files)
        if (file != files->pdata[0] && language_of_file(file->name) == task->toolchain->language)
            command_add_format(command, "./%s", file->name);
}

/* The script comes through a pipe, which the solution cannot include or embed a second time. */
static void add_script(Task *task, const char *linking, Command *command) {
    command_add(command, "-isystem", NULL);
    command_add_format(command, "%s/include", task->toolchain->harness);
    command_add_format(command, "%s/script_hooks.o", linking);
    command_add(command, "-Wl,--wrap=main", "-x", flavour_of(task->toolchain).dialect, "-", NULL);
}

static bool build(Task *task, const JobRun *run, Program *program, GError **error) {
    const Job *job = task->job;
    const char *linking =
        toolchain_cached(task->toolchain, "linking", "choosing a linker", prepare_linking, error);
    g_auto(Command) compile;
    command_init(&compile);
    command_add(&compile, toolchain_fact(task->toolchain, "compiler"), OPTIMISE, "-pipe",
                "-idirafter", ".", NULL);
    if (!linking || !add_precompiled_header(task, &compile, error))
        return false;
    g_autoptr(GBytes) joined = run ? native_script_join(job, run->script) : NULL;
    if (run) {
        add_script(task, linking, &compile);
    } else {
        command_add(&compile, "-x", flavour_of(task->toolchain).dialect, NULL);
        command_add_format(&compile, "./%s", ((File *)job->files->pdata[0])->name);
    }
    if (!job->compiles_entry_alone)
        add_other_sources(task, &compile);
    if (job->kind == TEST_SCRIPT && !run)
        command_add(&compile, "-fsyntax-only", NULL);
    command_add_format(&compile, "@%s/options", linking);
    command_add(&compile, "-o", "program", "-lm", NULL);
    command_add_all(&compile, (const char *const *)job->compiler_options);
    const Step step = {&compile, job->files, joined, (const char *[]){"program", NULL}};
    if (!compile_step(task, &step, program, program->files, error))
        return false;
    if (job->kind == TEST_CASES || run)
        program_require_executable(program);
    return true;
}

static bool command(Task *task, G_GNUC_UNUSED const Limits *limits, Command *command,
                    G_GNUC_UNUSED GError **error) {
    command->start = task->job->kind == TEST_SCRIPT ? START_HARNESS : START_PLAIN;
    command_add(command, "./program", NULL);
    return true;
}

const LanguageDriver c_driver = {locate, command, build};
const LanguageDriver cpp_driver = {locate, command, build};
