/* A file of samples that were made elsewhere. */
#pragma once

#include "app/evaluation/plan.h"

/* Checks every line, and adds the samples of chosen tasks to the plan. Tasks with none are no
 * longer chosen. */
bool samples_read(Plan *plan, GError **error);
/* The solution in a sample that samples_read accepted; NULL if it is a reply with no code. */
GPtrArray *sample_solution(const PlanTask *task, const json_t *sample);
