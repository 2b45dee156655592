/* Work that outlives the request which asked for it, and the server too.
 *
 *   queue_add, in the transaction that stores the request      waiting
 *   a worker of any server takes a lease, and keeps renewing   running
 *   queue_finish, in the transaction that stores the result    gone
 *
 * A task whose run fails, or whose lease ends, waits again. So it may run twice, but only the
 * holder of its lease can finish it. */
#pragma once

#include "app/service/call.h"
#include "app/service/scheduler.h"

/* Each has workers of its own, so that slow providers never leave the runner idle. */
typedef enum {
    LANE_RUNNER,
    LANE_NETWORK,
    LANE_COUNT,
} QueueLane;

typedef struct TaskKind TaskKind;

typedef struct {
    const TaskKind *kind;
    Ticket ticket;         /* its subject is the id of what the task works on */
    const json_t *payload; /* may be NULL */
    const char *server;    /* if not NULL, the one whose memory holds something that it needs */
    /* The queue sets these. */
    const char *id, *lease;
    unsigned tries; /* with this one */
} QueuedTask;

struct TaskKind {
    const char *name; /* it is stored, so it never changes */
    QueueLane lane;
    /* May wait. If it sets `error`, the task is tried again after a while. */
    void (*run)(const QueuedTask *task, GError **error);
    /* Optional: records, in the transaction that removes the task, that it was tried too often. */
    void (*give_up)(const QueuedTask *task, GError **error);
};

/* ERROR_QUEUE_FULL unless there is room for so many more. One owner may fill half of it. */
bool queue_admit(const char *owner, int64_t count, GError **error);
void queue_add(const QueuedTask *task, GError **error);
/* ERROR_CONFLICT, which undoes the transaction, if the task was cancelled or is another's now. A
 * run that returns without calling it is finished too. */
bool queue_finish(const QueuedTask *task, GError **error);
/* For the outcome of a task's job: sets `error` if our own fault is worth another try. */
bool queue_should_retry(const QueuedTask *task, const Outcome *outcome, GError **error);
/* Removes the subject's tasks. Its running jobs end within a second or two, on any server. */
void queue_cancel(const char *subject, GError **error);
int64_t queue_depth(GError **error);
/* This process, as tasks name it. */
const char *queue_server_id(void);
