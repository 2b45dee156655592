/* Which of a suite's tasks a request asks for. */
#pragma once

#include "app/evaluation/plan.h"

/* Fills in the plan's tasks and skipped challenges, and marks those that pass the filters. A filter
 * that matches nothing is an error. */
bool select_tasks(Plan *plan, GError **error);
/* Whether the request's patterns let this id through. */
bool selection_admits(const PlanRequest *request, const char *id);
/* Leaves only the first `limit` chosen tasks chosen. */
void selection_apply_limit(Plan *plan);
