/* What an evaluation is to do: its tasks, who answers them, and every sample. */
#pragma once

#include "app/evaluation/journal.h"
#include "challenge/suite.h"
#include "dispatch/dispatch.h"
#include "llm/model.h"

enum {
    MOST_SAMPLES = 5000000,
    KEY_SIZE = 33, /* a digest as text */
};

/* The lists may be NULL. */
typedef struct {
    const char *samples_path; /* or else models */
    char *const *models;
    unsigned samples_per_task; /* 0: one from a model, and all of a file */
    GArray *k;                 /* unsigned; NULL for the usual values */
    unsigned attempts;
    char *const *task_patterns, *const *tags, *const *languages;
    unsigned limit; /* on tasks; 0 for none */
    const char *template_path;
} PlanRequest;

/* A challenge in one language. */
typedef struct {
    Challenge *challenge;
    const Variant *variant;
    bool chosen;
    bool usual; /* posed without a filter, unlike a language that the challenge merely accepts */
    char *yardstick; /* once the plan is settled; NULL if the task cannot be run */
} PlanTask;

/* A model, or a name in a samples file. */
typedef struct {
    char *name;
    Model *model; /* NULL for a file */
    bool fallback;
    unsigned first_sample; /* of a model: each has the same number of them, in a row */
} Entrant;

typedef struct {
    const PlanTask *task;
    const Entrant *entrant;
    unsigned index;     /* among the entrant's samples of this task */
    Place source;       /* in Plan.spool */
    char key[KEY_SIZE]; /* a digest of its line in the file, or of the request that makes it */
} Sample;

typedef struct {
    Suite *suite;
    const PlanRequest *request;
    ChatOptions options;
    char *template;
    GPtrArray *entrants;
    GPtrArray *tasks; /* PlanTask: the suite's, chosen or not, in its order */
    GHashTable *task_of_variant;
    GArray *samples;    /* Sample, in the order of the results */
    Journal *spool;     /* the samples file, checked and unpacked */
    GPtrArray *skipped; /* Skipped: what was asked for and cannot be judged */
} Plan;

/* Checks the request and reads its files, but runs nothing. Both must outlive the plan. */
Plan *plan_new(Suite *suite, const PlanRequest *request, GError **error);
/* Finds the toolchains and settles the limits. Tasks in a language that is missing are skipped; it
 * is an error if none is left. */
bool plan_settle(Plan *plan, Dispatcher *dispatcher, GError **error);
/* The description that is kept with the results. */
json_t *plan_manifest(const Plan *plan);
/* A file name that the same request gives again, and others do not. */
char *plan_name(const Plan *plan);
/* Whether a reply would cost time or money to get again. */
bool plan_is_paid(const Plan *plan);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

static inline Sample *plan_sample(const Plan *plan, unsigned number) {
    return &g_array_index(plan->samples, Sample, number);
}

/* For samples.c. */
Entrant *plan_add_entrant(Plan *plan, const char *name);
