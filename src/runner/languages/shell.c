/* Bash scripts, and programs that bring their own "compile" and "run" scripts. */
#include "base/error.h"
#include "base/list.h"
#include "runner/program.h"

#define BASH "/bin/bash"

static bool locate_bash(Toolchain *toolchain, GError **error) {
    if (!g_file_test(BASH, G_FILE_TEST_IS_EXECUTABLE))
        return fail(error, ERROR_UNAVAILABLE, BASH " was not found");
    g_autofree char *version =
        toolchain_ask((const char *[]){BASH, "-c", "echo ${BASH_VERSION%%(*}", NULL}, error);
    toolchain->version = g_strconcat("Bash ", version, NULL);
    return version != NULL;
}

static bool bash_command(Task *task, G_GNUC_UNUSED const Limits *limits, Command *command,
                         G_GNUC_UNUSED GError **error) {
    command_add(command, BASH, task->toolchain->language->entry_name, NULL);
    return true;
}

static bool bash_build(Task *task, G_GNUC_UNUSED const JobRun *run, Program *program,
                       G_GNUC_UNUSED GError **error) {
    const File *entry = task->job->files->pdata[0];
    files_extend(program->files, task->job->files);
    files_add(program->files, task->toolchain->language->entry_name, entry->content);
    return true;
}

/* The scripts may call any tool of any language that this host has. */
static bool locate_everything(Toolchain *toolchain, GError **error) {
    for (const Language *language = languages; language->name; language++) {
        const Toolchain *other = toolchain_of(language, NULL);
        FOR_EACH (char, path, other ? other->exposed : NULL)
            if (!g_ptr_array_find_with_equal_func(toolchain->exposed, path, g_str_equal, NULL))
                toolchain_expose(toolchain, path);
        FOR_EACH (char, folder, other ? other->search_path : NULL)
            g_ptr_array_add(toolchain->search_path, g_strdup(folder));
    }
    return locate_bash(toolchain, error);
}

static bool scripted_build(Task *task, G_GNUC_UNUSED const JobRun *run, Program *program,
                           GError **error) {
    const GPtrArray *files = task->job->files;
    if (!files_find(files, "compile")) {
        files_extend(program->files, files);
        return true;
    }
    g_auto(Command) compile;
    command_init(&compile);
    command_add(&compile, BASH, "compile", NULL);
    return compile_step(task, &(Step){&compile, files, .keeps_folder = true}, program,
                        program->files, error);
}

const LanguageDriver bash_driver = {locate_bash, bash_command, bash_build};
const LanguageDriver scripted_driver = {locate_everything, bash_command, scripted_build};
