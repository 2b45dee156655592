/* Carries jobs to a runner and outcomes back. Every function may be called from any thread. */
#pragma once

#include <jansson.h>

#include "runner/job.h"
#include "runner/outcome.h"

typedef struct Dispatcher Dispatcher;

/* Starts a runner process and waits until it has proved its sandbox; without one this fails with
 * the remedy. No box will see the `hidden` paths (challenges, solutions, results), nor the home
 * folder. */
Dispatcher *dispatcher_start_local(const char *const *hidden, GError **error);
/* The same, unless the settings name a fleet behind Redis, or a Judge0 server. */
Dispatcher *dispatcher_start(const char *const *hidden, GError **error);
/* Cancels what is left, and waits until the runner has cleaned up and gone. */
void dispatcher_free(Dispatcher *dispatcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dispatcher, dispatcher_free)

/* Jobs that run at once: at least 1, and changing as runners come and go. Keep a few times as many
 * submitted, so that no slot waits. */
unsigned dispatcher_slots(const Dispatcher *dispatcher);

/* Why this host has a weaker sandbox than the best, a line for each reason; "" if it has not. */
const char *dispatcher_shortfalls(const Dispatcher *dispatcher);

/* What was last seen, so it never waits: {mode, is_ready, fail_closed_reason, judge0_configured,
 * slots, runners[]{id, host, slots, busy, isolation, languages[]{name, toolchain, toolchain_id},
 * seen_at}}. A local runner's languages are looked up in the background after the first call. */
json_t *dispatcher_health(Dispatcher *dispatcher);
/* ERROR_INPUT, naming the kind, if this mode cannot grade it. */
bool dispatcher_accepts(Dispatcher *dispatcher, TestKind kind, GError **error);

/* Called once a job, on the dispatcher's own thread, which it must not block or submit from. It
 * takes the outcome. A job that fails through our fault is retried, on a new runner if need be,
 * before it ends as RUNNER_UNAVAILABLE; so does a cancelled one. */
typedef void (*OutcomeHandler)(Outcome *outcome, void *data);

/* Returns the job's id. The job is copied. */
uint64_t dispatcher_submit(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler,
                           void *data);
void dispatcher_cancel(Dispatcher *dispatcher, uint64_t id);
/* Submits and waits. */
Outcome *dispatcher_run(Dispatcher *dispatcher, const Job *job);
/* Locates a toolchain and runs nothing. The outcome names it, or is RUNNER_UNAVAILABLE with the
 * remedy. */
Outcome *dispatcher_probe(Dispatcher *dispatcher, const char *language);
