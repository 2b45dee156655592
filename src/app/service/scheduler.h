/* Decides whose job goes to the runner next. The runner is kept just busy enough, so the order is
 * decided here: interactive work before batches, and within each the owners in turn. */
#pragma once

#include "dispatch/dispatch.h"

typedef enum {
    PRIORITY_INTERACTIVE, /* a person is waiting */
    PRIORITY_BATCH,
    PRIORITY_COUNT,
} Priority;

typedef struct {
    const char *owner; /* a user's id */
    Priority priority;
    const char *subject; /* for scheduler_cancel; may be NULL */
} Ticket;

void scheduler_start(Dispatcher *dispatcher);
Dispatcher *scheduler_dispatcher(void);

/* Waits for its turn and for the outcome. Never call it in a transaction. */
Outcome *scheduler_run(const Ticket *ticket, const Job *job);

/* Many jobs at once. Both functions are called on the calling thread, in any order of `index`. */
typedef struct {
    size_t count;
    Job *(*make)(size_t index, void *data); /* when its turn comes; NULL for nothing to run */
    void (*take)(size_t index, const Outcome *outcome, void *data);
    void *data;
} JobSeries;

void scheduler_run_series(const Ticket *ticket, const JobSeries *series);

/* Ends this server's jobs for the subject, as RUNNER_UNAVAILABLE. */
void scheduler_cancel(const char *subject);
/* Jobs that wait or run. */
unsigned scheduler_depth(void);
