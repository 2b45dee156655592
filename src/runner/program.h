/* What a language driver works with: a task to build, the program built, the command to run it. */
#pragma once

#include "runner/toolchain.h"

/* One job in one slot. */
struct Task {
    const Job *job;
    const Toolchain *toolchain;
    int cancel_fd; /* readable once the job is cancelled */
};

typedef enum {
    START_PLAIN,    /* no harness: executed after its files are in place */
    START_HARNESS,  /* the same, and it reads a parcel and writes records */
    START_AHEAD,    /* a harness that is started before its job exists, and used once */
    START_FORKED,   /* a harness that forks each box from a parent which never sees a job */
    START_RESIDENT, /* a compiler that answers one parcel after another and runs no solution */
} Start;

struct Command {
    Start start;
    GPtrArray *argv;        /* an absolute path, or one relative to the box's folder, first */
    GPtrArray *environment; /* added to the toolchain's */
    bool merges_streams;
};

void command_init(Command *command);
void command_copy(Command *to, const Command *from);
void command_clear(Command *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)
/* Copies the arguments, up to a NULL. */
void command_add(Command *command, ...) G_GNUC_NULL_TERMINATED;
void command_add_all(Command *command, const char *const *arguments);
void command_add_format(Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
void command_setenv(Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Kept in memory by a digest of what went into it, so repeated source is built once. */
struct Program {
    bool rejected;     /* the compiler refused the code */
    GString *log;      /* what the compiler said */
    GPtrArray *files;  /* put in each run's folder, where the solution can read them */
    GPtrArray *parcel; /* sent to the harness, and never on the file system */
};

Program *program_new(void);
/* Marks the file that a linker made as executable, or rejects the program if there is none. */
void program_require_executable(Program *program);
void program_unref(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_unref)

/* One start of a compiler, in a fresh box. */
typedef struct {
    const Command *command;     /* START_PLAIN */
    const GPtrArray *files;     /* put in its folder */
    GBytes *input;              /* through a pipe, so it can be read only once; may be NULL */
    const char *const *outputs; /* files to bring back; a missing one is left out */
    bool keeps_folder;          /* bring back every plain file instead */
} Step;

/* Appends the compiler's output to program->log and its files to `outputs`. A compiler that fails
 * or passes a limit sets program->rejected. */
bool compile_step(Task *task, const Step *step, Program *program, GPtrArray *outputs,
                  GError **error);
/* Sends `request` to a START_RESIDENT compiler and appends the fields of its answer to `reply`,
 * but for "log" and "rejected", which go to `program`. A compiler that dies, stalls or answers
 * with "retire" is replaced; only a fresh one's death is blamed on the code. */
bool compile_resident(Task *task, const Command *command, const GPtrArray *request,
                      Program *program, GPtrArray *reply, GError **error);

/* For list_tests(): adds group 1 of each match of `pattern` in the run's files. */
void list_matches(const JobRun *run, const char *pattern, GPtrArray *names);
