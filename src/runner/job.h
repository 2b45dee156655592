/* A job: everything a runner needs to test one solution. It knows nothing of challenges or scores.
 * A job owns all that it points to; a list of strings may be NULL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/file.h"
#include "sandbox/limits.h"

typedef enum {
    TEST_CASES,  /* each run gives the program an input and compares what it prints */
    TEST_UNIT,   /* each run gives files to the language's test runner */
    TEST_SCRIPT, /* each run continues the solution's entry file with code that checks it */
    TEST_KIND_COUNT,
} TestKind;

const char *test_kind_name(TestKind kind);
bool test_kind_parse(const char *name, TestKind *kind);

Limits limits_default(TestKind kind);
/* Sets the CPU limit, and the wall limit that follows from it. */
void limits_set_cpu(Limits *limits, int64_t cpu_ms);

typedef enum {
    CHECKER_LINES,   /* equal but for line endings and space at the end of a line or the text */
    CHECKER_TOKENS,  /* the same words, whatever space is between them */
    CHECKER_FLOAT,   /* as tokens; numbers may differ by either tolerance */
    CHECKER_PROGRAM, /* `program INPUT ANSWER FEEDBACK_DIR/ ARGUMENT... <output` exits 42 or 43 */
    CHECKER_KIND_COUNT,
} CheckerKind;

const char *checker_kind_name(CheckerKind kind);
bool checker_kind_parse(const char *name, CheckerKind *kind);

typedef struct {
    CheckerKind kind;
    bool ignore_case; /* of ASCII letters */
    bool exact_space; /* tokens and float: the space between words must match too */
    double absolute_tolerance, relative_tolerance;
    char *language; /* program: built as a job's files are, and run in a box of its own */
    GPtrArray *files;
    GStrv arguments;
} Checker;

void checker_copy(Checker *to, const Checker *from);
void checker_clear(Checker *checker);

/* One start of the solution, in a box of its own. */
typedef struct {
    char *name;
    bool hidden; /* if its tests do not compile against the solution, they fail without a log */
    Limits limits;
    GStrv arguments;
    bool merges_streams;     /* stderr goes where stdout does */
    GBytes *input;           /* cases */
    GBytes *expected;        /* cases; NULL accepts any output */
    GStrv checker_arguments; /* cases: after the checker program's own */
    GPtrArray *files;        /* unit: the tests, their helpers and data; cases: data files */
    GBytes *script;          /* script: follows the entry file, with nothing in between */
} JobRun;

typedef struct {
    char *language;
    TestKind kind;
    GPtrArray *files; /* the solution; the first is its entry file */
    GStrv compiler_options;
    bool compiles_entry_alone; /* C and C++: other sources count only if included or named */
    GStrv exports; /* script: names that the solution is to define, even if they shadow built-ins */
    GPtrArray *runs;
    Checker checker;
    GStrv return_files;   /* names to bring back from each run's folder */
    bool stop_at_failure; /* leave out the runs after the first that fails */
} Job;

Job *job_new(const char *language, TestKind kind);
/* Adds a run with the default limits. */
JobRun *job_add_run(Job *job, const char *name);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
