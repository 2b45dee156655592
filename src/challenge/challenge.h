/* The one challenge model. Every importer produces it, and nothing after an importer knows the
 * source format. A challenge owns all that it points to, and a list of strings may be NULL. Once
 * loaded and calibrated it is only read, so threads may share it. */
#pragma once

#include "runner/job.h"
#include "runner/language.h"
#include "runner/verdict.h"

typedef enum {
    VISIBILITY_VISIBLE,  /* the solution's author may see it and its failures */
    VISIBILITY_HIDDEN,   /* kept from the author, as is whether it compiles */
    VISIBILITY_WITHHELD, /* a benchmark's own test: kept from a model, but it is compiled with the
                            solution, so a failure to compile is the solution's compile error */
    VISIBILITY_EXAMPLE,  /* visible, and run only for feedback: it never counts towards a score */
} Visibility;

/* One case, one script, or one set of unit test files. It becomes one run of a job. */
typedef struct {
    char *name;
    Visibility visibility;
    double weight; /* of a case or a script */
    char *group;   /* cases of one group earn their weights only if all of them pass */
    Limits limits;
    GStrv arguments;
    GBytes *input, *expected; /* cases */
    GStrv checker_arguments;  /* cases */
    GPtrArray *files;         /* unit: the tests, their helpers and data; cases: data files */
    GBytes *script;
} Test;

/* An import that a suite grants to every solution. */
typedef struct {
    char *statement;
    char *mention; /* if not NULL, only to code that contains this text */
} StockImport;

/* How a suite makes a program of a completion; challenge/solution.h applies it. The program is the
 * preamble, the imports, the opening, the completion up to its first stop, and the closing. */
typedef struct {
    char *preamble;
    GPtrArray *imports; /* StockImport; may be NULL */
    char *opening;      /* NULL: the variant's prefix */
    GStrv stop_tokens;
    bool stop_at_margin; /* a line that is not indented is a stop too */
    char *closing;
} Assembly;

/* A challenge in one language. */
typedef struct {
    const Language *language;
    bool implied;     /* the challenge does not name this language, but accepts any */
    char *entry_name; /* the file that a solution's source becomes */
    char *prefix;     /* the code that a completion continues; NULL if a solution is a whole file */
    char *entry_point; /* the function that the tests call; NULL if unknown or there are several */
    GStrv exports;     /* every name that a script expects the solution to define */
    GStrv compiler_options;
    int64_t cpu_ms; /* a measured time limit, which replaces that of each test; or 0 */
    Assembly assembly;
    GPtrArray *starter; /* File: what the author starts from, the entry file first; may be empty */
    GPtrArray *support; /* File: put beside every solution, which cannot replace them */
    GPtrArray *tests;   /* Test: unit tests and scripts, the visible ones first */
} Variant;

typedef enum {
    ANSWER_REFERENCE,
    ANSWER_STARTER,
    ANSWER_WRONG,
} AnswerRole;

/* A solution that comes with its challenge. A reference must pass; the others must fail. */
typedef struct {
    char *path; /* within the challenge, for people */
    AnswerRole role;
    const Language *language;
    GPtrArray *files;  /* File, the entry file first */
    unsigned verdicts; /* bits (1 << Verdict), of which some test must get one; 0 allows any */
} Answer;

/* The weight of the unit tests that a pattern with * and ? matches: by whole name, or by a part
 * such as the class, or the function without its parameters. Others weigh 1. */
typedef struct {
    char *pattern;
    double weight;
} TestWeight;

/* A challenge, or one of its answers, that assay cannot judge. */
typedef struct {
    char *name;
    char *reason;
} Skipped;

/* A time limit that is still to be measured; grading/calibration.h does it. */
typedef struct {
    double factor; /* times the slowest run of a reference; 0 when the limits are settled */
    int64_t step_ms;
} TimeRule;

/* How a solution meets its cases; challenge/contract.h applies it. */
typedef enum {
    CONTRACT_PROGRAM, /* it reads standard input and writes standard output */
    CONTRACT_SOLVE,   /* its function `solve` takes the input and returns the output */
    CONTRACT_COUNT,
} Contract;

typedef struct {
    char *id; /* a sample's task_id; unique in its suite */
    char *title;
    char *statement; /* "" where the prefix says it all */
    GStrv tags;
    TestKind kind;
    Contract contract;
    GPtrArray *variants; /* Variant; never empty; those that are not implied come first */
    GPtrArray *cases;    /* Test: shared by all languages, the visible ones first */
    Checker checker;
    GPtrArray *weights; /* TestWeight; the first that matches counts */
    TimeRule time_rule;
    GPtrArray *answers;         /* Answer */
    GPtrArray *skipped_answers; /* Skipped */
    char *version;              /* digest of all that decides a verdict or a score, but limits */
} Challenge;

/* NULL if the challenge cannot be solved in that language. */
const Variant *challenge_variant(const Challenge *challenge, const Language *language);
/* Whether it is posed when no language is asked for: a challenge that names none, in the first. */
bool variant_is_usual(const Challenge *challenge, const Variant *variant);
/* The Test list that a solution in this variant faces. */
const GPtrArray *challenge_tests(const Challenge *challenge, const Variant *variant);
/* The first answer of that role in that language, or NULL. */
const Answer *challenge_answer(const Challenge *challenge, const Language *language,
                               AnswerRole role);
/* Whether a solution's author may see the test and how it failed. */
bool test_is_visible(const Test *test);

/* The rule that gives a unit test its weight, or NULL. */
const TestWeight *challenge_weight_rule(const Challenge *challenge, const char *test_name);

/* For importers. */
Challenge *challenge_new(const char *id, TestKind kind);
Variant *challenge_add_variant(Challenge *challenge, const Language *language);
/* Adds a test of weight 1 with the default limits: to `variant`, or to the cases if that is NULL.
 */
Test *challenge_add_test(Challenge *challenge, Variant *variant, const char *name,
                         Visibility visibility);
/* Takes `files`. */
Answer *challenge_add_answer(Challenge *challenge, const char *path, AnswerRole role,
                             const Language *language, GPtrArray *files);
void assembly_add_import(Assembly *assembly, const char *statement, const char *mention);
void challenge_add_weight(Challenge *challenge, const char *pattern, double weight);
/* Adds the implied variants, puts visible tests first and works out the version. */
void challenge_finish(Challenge *challenge);
void challenge_free(Challenge *challenge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Challenge, challenge_free)

GPtrArray *skipped_new(void);
void skipped_add(GPtrArray *skipped, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
