/* Whether a challenge's tests are sound: its references pass, and its other answers fail. */
#pragma once

#include "dispatch/dispatch.h"
#include "grading/grading.h"

typedef struct {
    const Answer *answer;
    Result *result;
    bool as_expected;
} AuditedAnswer;

typedef struct {
    const Challenge *challenge;
    GPtrArray *answers;  /* AuditedAnswer, in the challenge's order */
    GPtrArray *problems; /* sentences; none if the challenge is sound */
    bool incomplete;     /* a runner failed, so some problems are not the challenge's */
} Audit;

typedef void (*AuditHandler)(const Audit *audit, void *data);

/* Calibrates and audits each Challenge, and reports them in order on the calling thread. */
void audit_challenges(const GPtrArray *challenges, Dispatcher *dispatcher, AuditHandler handler,
                      void *data);
/* challenge, ok, problems[], solutions[]{path, language, expected, verdict, ok, message} and
 * skipped[]{path, reason}. */
json_t *audit_to_json(const Audit *audit);
