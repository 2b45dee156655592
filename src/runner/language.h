/* A language is a row in a table, a file in languages/ and a harness. docs/harness.md has the
 * protocol between the runner and a harness. */
#pragma once

#include "runner/job.h"

typedef struct Toolchain Toolchain;
typedef struct Task Task;
typedef struct Program Program;
typedef struct Command Command;

typedef struct {
    /* Finds the tools and says what a box must see of them. Called once. */
    bool (*locate)(Toolchain *toolchain, GError **error);
    /* Says how to start a run. It depends on the job's kind and the limits, never on the solution,
     * so that the process can be started before the job exists. */
    bool (*command)(Task *task, const Limits *limits, Command *command, GError **error);
    /* Compiles the solution with the tests of `run`; alone when `run` is NULL, as for all cases.
     * Code that does not compile is no error: it sets program->rejected. */
    bool (*build)(Task *task, const JobRun *run, Program *program, GError **error);
    /* Adds to `names` the tests that a unit run's source declares. They count as failed when the
     * run ends before its harness has planned any. NULL if the language has no unit tests. */
    void (*list_tests)(const JobRun *run, GPtrArray *names);
} LanguageDriver;

typedef struct {
    const char *name;
    const char *title;
    const char *entry_name;
    const char *const *aliases;    /* other names, as in suites and code fences */
    const char *const *extensions; /* with the dot */
    const char *harness;           /* its folder in harness/ and in libraries/ */
    int least_memory_mib;          /* below this the runtime itself cannot start */
    const LanguageDriver *driver;
} Language;

/* Ends with a row that has no name. */
extern const Language languages[];

/* These have no harness, so no challenge is written in them. It ends likewise. */
extern const Language plain_languages[];

#define LANGUAGE_BASH "bash"
#define LANGUAGE_SCRIPTED "multi-file"   /* Bash runs the file "compile", if any, and then "run" */
#define LANGUAGE_EXECUTABLE "executable" /* the entry file is a program that runs as it is */

/* By name or alias, in any letter case; NULL if unknown. */
const Language *language_find(const char *name);
/* The same, or a plain language. */
const Language *language_find_runnable(const char *name);
const Language *language_of_file(const char *path);
bool language_supports(const Language *language, TestKind kind);
