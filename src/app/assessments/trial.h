/* Runs a candidate's code, in the order that keeps hidden tests hidden: the policy, then the
 * visible tests, and only then the hidden ones, in a job of their own. All that may be shown comes
 * from the first two steps, and so does every verdict without a score, but for a runner's failure.
 */
#pragma once

#include "analysis/analysis.h"
#include "app/service/scheduler.h"
#include "grading/result.h"

typedef struct {
    const Ticket *ticket;
    const Challenge *challenge;
    const Variant *variant;
    const char *code;
    const char *custom_input; /* replaces the visible cases; may be NULL */
    bool is_final;            /* the hidden tests run too */
} TrialRequest;

typedef struct {
    Analysis *analysis;  /* NULL if the analyser failed */
    json_t *evidence;    /* the API's RunEvidence */
    Result *result;      /* of every test that ran; its texts must not be shown or stored */
    bool has_one_answer; /* it printed the same for every case */
} Trial;

/* It waits. Our own faults come back as RUNNER_UNAVAILABLE. */
Trial *trial_run(const TrialRequest *request);
/* A trial that was never made, as when the server fails closed. */
Trial *trial_unavailable(const TrialRequest *request, const char *reason);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)
