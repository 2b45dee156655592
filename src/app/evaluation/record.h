/* A sample's line in results.jsonl. docs/evaluation.md lists its fields. */
#pragma once

#include "app/evaluation/plan.h"

/* One attempt: its grade, its code and the reply that it came from. The last two may be NULL. */
json_t *record_attempt(const Sample *sample, const json_t *grade, const GPtrArray *solution,
                       const Reply *reply);
/* The line for a sample's attempts. `source` is its line in the samples file, or NULL. */
json_t *record_new(const Plan *plan, const Sample *sample, const json_t *attempts,
                   const json_t *source);
