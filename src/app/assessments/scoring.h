/* Grades a stored attempt: 75% for the weighted tests and 25% for the rubric. */
#pragma once

#include "app/service/queue.h"

#define FLAG_SIMILARITY "plagiarism-similarity"
#define FLAG_MODEL_MATCH "model-answer-match"
#define FLAG_INTEGRITY "high-integrity-risk"

extern const TaskKind grade_attempt_task;

/* Waits until the attempt has been graded, by any server, or `patience_ms` have passed. */
void scoring_await(const char *attempt_id, int64_t patience_ms, GError **error);
