/* An attempt is code that is graded for a score: a submission, an expired assessment's last draft,
 * or a regrade of either. Once graded, its result never changes. */
#pragma once

#include "app/service/call.h"

typedef struct {
    const char *kind;
    const char *language, *code, *notes;
    bool is_shown; /* to the candidate */
    /* Of a regrade. */
    const char *regrade_id;
    const json_t *replaced; /* the attempt's row */
    const char *version_id;
    int64_t version;
} NewAttempt;

/* Stores and queues it, in the transaction that has locked the assessment. Returns its id. */
char *attempt_add(const json_t *assessment, const NewAttempt *attempt, GError **error);
int64_t attempt_next_number(const char *assessment_id, GError **error);

/* Newest first: the API's CandidateAttempt, and its EmployerAttempt. */
json_t *attempts_for_candidate(const char *assessment_id, GError **error);
json_t *attempts_for_employer(const char *assessment_id, GError **error);
