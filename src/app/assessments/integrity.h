/* Pastes and losses of focus, as the candidate's browser reports them. They accumulate here, inform
 * a reviewer, and never change a score. */
#pragma once

#include "app/service/call.h"

enum {
    INTEGRITY_HIGH_RISK = 55,
};

#define INTEGRITY_DISCLOSURE                                                                      \
    "While you work, this page reports large pastes (their size, not their text), times that it " \
    "loses focus or is hidden, and a change of browser. Your saved drafts can be replayed, and "  \
    "your answer is compared with others. The employer sees all this; none of it changes your "   \
    "score. No camera, microphone or screen is recorded."

/* Stores the body's integrity_events and client_fingerprint, in the caller's transaction. */
void integrity_record(const json_t *assessment, const json_t *body, GError **error);
/* From a type to its count. */
json_t *integrity_counts(const char *assessment_id, GError **error);
/* 0 to 100. */
int64_t integrity_risk(const char *assessment_id, GError **error);
json_t *integrity_timeline(const char *assessment_id, GError **error);
