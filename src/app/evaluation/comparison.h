/* Models side by side, task by task. */
#pragma once

#include "app/evaluation/scoreboard.h"

/* One model of one run. */
typedef struct {
    const Scoreboard *run;
    const ModelScore *model;
    char *title; /* with its folder, if another has the same name */
} Contender;

typedef struct {
    const TaskScore *baseline, *other;
    double change; /* in pass@k */
} Flip;

/* Over the tasks that both were graded on. */
typedef struct {
    const Contender *baseline, *other;
    unsigned tasks, unshared_tasks;
    unsigned differing_yardsticks;
    const TaskScore *first_differing;
    Estimate baseline_score, other_score, difference;
    double p_value; /* adjusted for the number of comparisons */
    bool significant;
    GArray *flips; /* Flip: the tasks whose score changed, the largest changes first */
} Comparison;

/* Scoreboard, for each folder. */
GPtrArray *runs_load(char *const *folders, GError **error);
/* Contender, for each model of each run. */
GPtrArray *contenders_of(const GPtrArray *runs);
/* Comparison of each contender with the first. A fallback is none, as it saw only some tasks. */
GPtrArray *compare_with_first(const GPtrArray *contenders, unsigned k, Try try);
/* Refuses a comparison with no task in common or, unless forced, with differing yardsticks. */
bool comparison_check(const Comparison *comparison, bool force, GError **error);
json_t *comparison_to_json(const Comparison *comparison);
