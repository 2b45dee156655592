/* The totals of one evaluation. They are added up from its result lines alone, so a live run and a
 * folder that is read later give the same. */
#pragma once

#include "app/evaluation/failures.h"
#include "app/evaluation/journal.h"
#include "grading/statistics.h"
#include "llm/chat.h"

typedef enum {
    TRY_FIRST,
    TRY_LAST, /* after any repairs */
    TRY_COUNT,
} Try;

typedef struct {
    char *key; /* the same in every run */
    char *challenge, *language, *yardstick;
    size_t order;
    unsigned samples;
    unsigned graded; /* without the faults of a provider or the runner */
    unsigned passed[TRY_COUNT];
} TaskScore;

typedef struct {
    const char *name;
    const json_t *entry; /* in the manifest */
    bool demo, fallback;
    GPtrArray *tasks; /* TaskScore */
    GHashTable *task_by_key;
    unsigned samples, planned_samples;
    unsigned verdicts[TRY_COUNT][VERDICT_COUNT];
    unsigned replies, truncated, refused;
    int64_t longest_reply; /* in tokens, of those that took one request */
    Usage usage;
    int64_t latency_ms; /* over all replies */
    bool priced;
    double cost_usd;
    Failures *failures;
} ModelScore;

typedef struct {
    json_t *manifest;
    char *folder;      /* if it was read from one */
    GPtrArray *models; /* ModelScore */
    const char *suite;
    unsigned suite_tasks, attempts;
    bool generated; /* by models, and not read from a samples file */
    bool several_languages;
} Scoreboard;

Scoreboard *scoreboard_new(json_t *manifest);
/* `order` is the sample's place in the run. False if the record is no result of this run. */
bool scoreboard_add(Scoreboard *scores, const json_t *record, size_t order);
/* Puts things in order, and drops a fallback that was never needed. */
void scoreboard_finish(Scoreboard *scores);
Scoreboard *scoreboard_load(const char *folder, GError **error);
/* Visits the results of a scoreboard that was loaded. */
bool scoreboard_scan(const Scoreboard *scores, JournalVisitor visit, void *data, GError **error);
void scoreboard_free(Scoreboard *scores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scoreboard, scoreboard_free)

/* Whether the sample is to be tried again. */
bool record_has_fault(const json_t *record, const Scoreboard *scores);
/* A task's name for people: with its language, if the run has several. */
char *scoreboard_task_name(const Scoreboard *scores, const char *challenge, const char *language);

/* With "(demo)" or "(fallback)" where that applies. */
char *model_score_title(const ModelScore *model);
unsigned model_score_faults(const ModelScore *model, Try try);
/* Over the tasks that have k graded samples; returns their number. It is 0 if some task was not
 * given k samples at all. */
unsigned model_score_pass_at_k(const ModelScore *model, unsigned k, Try try, Estimate *estimate);
/* What pass@k would be were every lost sample wrong. */
double model_score_floor(const ModelScore *model, unsigned k);
/* Why the model was stopped, or has no graded sample; NULL if all went well enough. */
const char *model_score_obstacle(const ModelScore *model);
/* The values of k that were asked for and have a score; unsigned. */
GArray *model_score_ks(const Scoreboard *scores, const ModelScore *model);
/* Tokens, latency and cost as a sentence; NULL if no service was asked. */
char *model_score_usage(const ModelScore *model);
/* What a reader must know beside the score, as sentences. */
GPtrArray *model_score_caveats(const Scoreboard *scores, const ModelScore *model);
json_t *model_score_to_json(const Scoreboard *scores, const ModelScore *model);
