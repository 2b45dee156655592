/* An assessment is one challenge, at one version, assigned to one application.
 *
 *   ASSIGNED -> IN_PROGRESS -> SUBMITTED -> REVIEWED      by a start, draft or run; a trusted
 *                           -> EXPIRED   -> REVIEWED      verdict or the deadline; a decision
 *
 * Reopening makes it ASSIGNED again. Every change is made under assessment_lock(). */
#pragma once

#include "app/catalog/version.h"
#include "app/service/call.h"
#include "base/clock.h"
#include "store/query.h"

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* For a query in which assessments are "a". */
#define IS_OPEN "a.status IN ('ASSIGNED', 'IN_PROGRESS')"

/* What every audience sees, and the tables that the rest comes from. */
#define SHARED_COLUMNS                                                                      \
    "a.id, a.status, j.title AS job_title, o.name AS organisation_name, a.challenge_title," \
    " a.challenge_version, a.sitting_id, a.language, a.assigned_at, a.due_at,"              \
    " a.duration_minutes, a.started_at, a.deadline_at, a.submitted_at, NOT (" IS_OPEN       \
    " AND p.status = 'OPEN') AS is_locked, a.grading_id IS NOT NULL AS is_grading,"         \
    " a.extra_time_reason IS NOT NULL AS is_extra_time_requested"
#define FROM_ASSESSMENTS                                                                        \
    " FROM assessments a JOIN applications p ON p.id = a.application_id JOIN job_postings j ON" \
    " j.id = p.job_id JOIN organisations o ON o.id = a.organisation_id"

/* Limits such a query to a candidate's own, or to an employer's organisation's. */
void assessments_restrict(Query *query, const Actor *actor);
/* The whole row, with deadline_ms, due_ms and application_status; or ERROR_NOT_FOUND.
 * A NULL actor is the server. */
json_t *assessment_find(const Actor *actor, const char *id, GError **error);
/* The same, once this transaction holds the lock of its sitting. */
json_t *assessment_lock(const Actor *actor, const char *id, GError **error);
/* Starts the sitting's clock unless it runs already. ERROR_CONFLICT if no more work is taken. */
void assessment_begin_work(const json_t *assessment, GError **error);
/* Works out each deadline of a sitting again. */
void sitting_set_deadlines(const char *sitting_id, GError **error);
json_t *sitting_parts(const json_t *assessment, GError **error);

Version *assessment_version(const json_t *assessment, GError **error);
/* The language that a request names, or else the last one used, if the assessment allows it. */
const char *assessment_language(const json_t *assessment, const json_t *body, GError **error);
/* A body's due_at, which must lie ahead; by default in a week. */
int64_t due_time(const json_t *body, GError **error);

/* Takes rows of {name, total}, and makes one object of them. Each of `always` is there, if only as
 * 0. */
json_t *counts_of(json_t *rows, const char *const *always);
int64_t sum_of_counts(const json_t *counts);
/* Sets a key to `value`, which it takes, or to null. */
void set_or_null(json_t *object, const char *key, json_t *value);
/* Takes `items`, as a list that has one page. */
json_t *whole_list(json_t *items);
