#include "app/service/queue.h"

#include "app/service/workers.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/settings.h"
#include "store/db.h"

enum {
    MOST_TRIES_ON_A_FAULT = 3
};

const char *queue_server_id(void) {
    static char *id;
    if (g_once_init_enter(&id))
        g_once_init_leave(&id, id_new());
    return id;
}

int64_t queue_depth(GError **error) {
    return db_number(error, "SELECT COUNT(*) FROM tasks");
}

/* Counting is slow when there are many, so a count that leaves room is trusted for a second. */
static bool has_plenty_of_room(int64_t count, int64_t plenty, GError **error) {
    static GMutex lock;
    static int64_t depth, counted_us;
    g_mutex_lock(&lock);
    bool stale = g_get_monotonic_time() - counted_us > G_USEC_PER_SEC;
    int64_t estimate = depth += count;
    g_mutex_unlock(&lock);
    if (!stale)
        return estimate <= plenty;
    estimate = queue_depth(error) + count;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    depth = estimate;
    counted_us = g_get_monotonic_time();
    return estimate <= plenty;
}

bool queue_admit(const char *owner, int64_t count, GError **error) {
    int64_t size = (int64_t)setting_number("queue-size"), share = (size + 1) / 2;
    if (count > share)
        return fail(error, ERROR_TOO_LARGE, "%lld at once are too many: the limit is %lld",
                    (long long)count, (long long)share);
    if (has_plenty_of_room(count, share, error))
        return !*error;
    if (db_number(error, "SELECT COUNT(*) FROM tasks WHERE owner_id = $1", owner) + count > share)
        return fail(error, ERROR_QUEUE_FULL, "your share of the queue is full");
    if (queue_depth(error) + count > size)
        return fail(error, ERROR_QUEUE_FULL, "the queue is full");
    return !*error;
}

/* A task's turn follows its owner's last, or else is the first that anybody waits for. */
void queue_add(const QueuedTask *task, GError **error) {
    g_autofree char *id = id_new();
    db_run(
        error,
        "INSERT INTO tasks (id, kind, subject, payload_json, owner_id, lane, priority, server_id,"
        " turn) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, COALESCE("
        " (SELECT MAX(turn) + 1 FROM tasks WHERE owner_id = $5 AND lane = $6 AND priority = $7),"
        " (SELECT MIN(turn) FROM tasks WHERE lane = $6 AND priority = $7), 0))",
        id, task->kind->name, task->ticket.subject, task->payload, task->ticket.owner,
        task->kind->lane, task->ticket.priority, task->server);
    db_notify(workers_topic(task->kind->lane), error);
}

bool queue_finish(const QueuedTask *task, GError **error) {
    workers_note_finished();
    return db_run(error, "DELETE FROM tasks WHERE id = $1 AND lease = $2", task->id, task->lease) ||
           fail(error, ERROR_CONFLICT, "the task was cancelled, or is another worker's");
}

bool queue_should_retry(const QueuedTask *task, const Outcome *outcome, GError **error) {
    return outcome->verdict == VERDICT_RUNNER_UNAVAILABLE && task->tries < MOST_TRIES_ON_A_FAULT &&
           !fail(error, ERROR_UNAVAILABLE, "%s", outcome->message ? outcome->message : "no runner");
}

void queue_cancel(const char *subject, GError **error) {
    db_run(error, "DELETE FROM tasks WHERE subject = $1", subject);
}
