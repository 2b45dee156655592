/* A command is a row in main.c's table and a thin file of its own. */
#pragma once

#include "base/settings.h"

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1, /* a solution or check failed; higher values are those of ErrorKind */
} ExitStatus;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    SettingGroups settings;
    const GOptionEntry *options; /* its own flags; may be NULL */
    /* Returns the exit status. If it sets `error`, that is printed and decides the status. */
    int (*run)(char **operands, GError **error);
} CliCommand;

extern const CliCommand doctor_command, serve_command, backup_command, restore_command,
    move_command, token_command, openapi_command, runner_command, manual_command, grade_command,
    check_command, eval_command, compare_command, report_command, models_command, similar_command;

/* Ends with NULL. */
extern const CliCommand *const cli_commands[];
