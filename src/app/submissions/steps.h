/* A submission's way through the queue. Each step is a task, which stores its work and queues the
 * next in one transaction:
 *
 *   queued -> generating -> testing -> passed, failed, or error for a fault of ours or a provider's
 *                 ^------------'       while attempts are left
 *
 * Given code starts at testing. */
#pragma once

#include "app/catalog/version.h"
#include "app/service/queue.h"

extern const TaskKind ask_task, test_task;

typedef struct {
    const Actor *actor;
    const Version *version;
    const Variant *variant;
    const GPtrArray *solution; /* or else a model, which has been checked */
    const char *model;
    const json_t *options; /* may be NULL */
    const char *own_key;   /* likewise */
    int64_t max_attempts;
    const char *suite_run_id; /* likewise */
    int64_t sample_index;
} NewSubmission;

/* In the caller's transaction. Returns its id. */
char *submission_start(const NewSubmission *submission, GError **error);
/* The solution in a row of attempts. */
GPtrArray *attempt_solution(const json_t *attempt, const Variant *variant);
