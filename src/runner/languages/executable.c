/* A program that is already built. It needs no toolchain, so it can test the sandbox itself. */
#include "runner/program.h"

static bool locate(Toolchain *toolchain, G_GNUC_UNUSED GError **error) {
    toolchain->version = g_strdup("none");
    return true;
}

static bool command(G_GNUC_UNUSED Task *task, G_GNUC_UNUSED const Limits *limits, Command *command,
                    G_GNUC_UNUSED GError **error) {
    command_add(command, "./program", NULL);
    return true;
}

static bool build(Task *task, G_GNUC_UNUSED const JobRun *run, Program *program,
                  G_GNUC_UNUSED GError **error) {
    const File *entry = task->job->files->pdata[0];
    files_add(program->files, "program", entry->content)->executable = true;
    return true;
}

const LanguageDriver executable_driver = {locate, command, build};
