#include "app/service/workers.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/list.h"
#include "base/log.h"
#include "store/db.h"

enum {
    LEASE_MS = 15000,
    MOST_TRIES = 12,
    FIRST_BACK_OFF_MS = 250,
    LONGEST_BACK_OFF_MS = 30000,
    NETWORK_WORKERS = 64,
    WORKERS_PER_SLOT = 4, /* so that a slot has a job while others are being stored */
};

typedef struct {
    QueueLane lane;
    const char *topic;
    GCond stirred;
    bool may_have_work;
    unsigned busy;
} Lane;

static struct {
    GMutex lock;
    Lane lanes[LANE_COUNT];
    GPtrArray *kinds;
    GThreadPool *threads;
    json_t *running; /* each task's row, by its lease and id */
    bool draining;
} workers = {.lanes = {{LANE_RUNNER, "runner tasks"}, {LANE_NETWORK, "network tasks"}}};

static _Thread_local bool finished;

const char *workers_topic(QueueLane lane) {
    return workers.lanes[lane].topic;
}

void workers_note_finished(void) {
    finished = true;
}

static void on_change(const char *topic) {
    for (Lane *lane = workers.lanes; lane < workers.lanes + LANE_COUNT; lane++) {
        if (!g_str_equal(topic, lane->topic))
            continue;
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
        lane->may_have_work = true;
        g_cond_signal(&lane->stirred);
    }
}

static QueuedTask task_of_row(const json_t *row) {
    QueuedTask task = {
        .ticket = {json_text_at(row, "owner_id"), (Priority)json_integer_at(row, "priority"),
                   json_text_at(row, "subject")},
        .payload = json_at(row, "payload"),
        .server = json_text_at(row, "server_id"),
        .id = json_text_at(row, "id"),
        .lease = json_text_at(row, "lease"),
        .tries = (unsigned)json_integer_at(row, "tries"),
    };
    FOR_EACH (TaskKind, kind, workers.kinds)
        task.kind = json_text_is(row, "kind", kind->name) ? kind : task.kind;
    return task;
}

static void give_up(const QueuedTask *task, GError **error) {
    log_event(LOG_ERROR, "a task was tried too often",
              json_pack("{ss}", "subject", task->ticket.subject));
    g_auto(Transaction) transaction = db_begin(error);
    if (queue_finish(task, error) && task->kind && task->kind->give_up)
        task->kind->give_up(task, error);
    db_commit(&transaction, error);
}

/* If even this fails, the lease runs out, to the same effect. */
static void put_back(const QueuedTask *task, const GError *cause) {
    g_autoptr(GError) error = NULL;
    int64_t pause_ms = MIN(FIRST_BACK_OFF_MS << MIN(task->tries - 1, 8), LONGEST_BACK_OFF_MS);
    if (!db_run(&error, "UPDATE tasks SET lease = NULL, free_at = $3 WHERE id = $1 AND lease = $2",
                task->id, task->lease, now_ms() + pause_ms))
        return;
    json_t *fields = json_pack("{ss}", "subject", task->ticket.subject);
    json_set_text(fields, "error", cause->message);
    log_event(LOG_WARNING, "a task will be tried again", fields);
}

static char *key_of(const json_t *row) {
    return g_strconcat(json_text_at(row, "lease"), json_text_at(row, "id"), NULL);
}

static void carry_out(void *data, G_GNUC_UNUSED void *unused) {
    json_auto_t *row = data;
    QueuedTask task = task_of_row(row);
    g_autoptr(GError) error = NULL;
    finished = false;
    if (task.tries > MOST_TRIES)
        give_up(&task, &error);
    else if (task.kind)
        task.kind->run(&task, &error);
    else
        fail(&error, ERROR_UNAVAILABLE, "only a later version of assay knows this task");
    if (!error && !finished)
        queue_finish(&task, &error);
    if (error)
        put_back(&task, error);
    g_autofree char *key = key_of(row);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
    json_object_del(workers.running, key);
    Lane *lane = &workers.lanes[json_integer_at(row, "lane")];
    lane->busy--;
    g_cond_signal(&lane->stirred);
}

/* No lease or back-off ends so late, unless the clock has been set back. */
static void mend_after_clock_step(GError **error) {
    static int64_t offset_ms;
    int64_t before_ms = offset_ms;
    offset_ms = now_ms() - g_get_monotonic_time() / 1000;
    if (before_ms && offset_ms > before_ms - SECOND_MS)
        return;
    db_run(error, "UPDATE tasks SET free_at = $1 WHERE free_at > $1",
           now_ms() + LONGEST_BACK_OFF_MS);
    db_run(error, "DELETE FROM servers WHERE seen_at > $1", now_ms() + LEASE_MS);
}

static json_t *claim(QueueLane lane, unsigned most, GError **error) {
    g_autofree char *lease = random_token();
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(workers_topic(lane), error);
    json_auto_t *rows = db_rows(
        error,
        "UPDATE tasks SET lease = $1, free_at = $2 + $3, tries = tries + 1 WHERE free_at <= $2 AND"
        " id IN (SELECT id FROM tasks WHERE lane = $4 AND free_at <= $2 AND (server_id IS NULL OR"
        "  server_id NOT IN (SELECT id FROM servers WHERE id <> $5 AND seen_at > $2 - $3))"
        " ORDER BY priority, turn, id LIMIT $6) RETURNING *",
        lease, now_ms(), LEASE_MS, lane, queue_server_id(), most);
    return db_commit(&transaction, error) ? json_incref(rows) : NULL;
}

/* Returns how many tasks to take, which count as busy from now; 0 to stop. Leases and back-offs end
 * without a notice, so it looks each second. */
static unsigned await_work(Lane *lane, unsigned size) {
    int64_t look_at = g_get_monotonic_time() + G_USEC_PER_SEC;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
    while (!workers.draining && (!lane->may_have_work || lane->busy >= size))
        if (!g_cond_wait_until(&lane->stirred, &workers.lock, look_at)) {
            lane->may_have_work = true;
            look_at += G_USEC_PER_SEC;
        }
    unsigned room = workers.draining ? 0 : size - lane->busy;
    lane->may_have_work = false;
    lane->busy += room;
    return room;
}

static unsigned size_of(const Lane *lane) {
    return lane->lane == LANE_NETWORK
               ? NETWORK_WORKERS
               : WORKERS_PER_SLOT * (dispatcher_slots(scheduler_dispatcher()) + 1);
}

static void *feed(void *data) {
    Lane *lane = data;
    for (unsigned size = size_of(lane), room; (room = await_work(lane, size));) {
        size = size_of(lane); /* while it is busy, and so before the dispatcher can go */
        g_autoptr(GError) error = NULL;
        json_auto_t *rows = claim(lane->lane, room, &error);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
        lane->may_have_work |= json_array_size(rows) == room;
        lane->busy -= room - (unsigned)json_array_size(rows);
        JSON_EACH (row, rows) {
            g_autofree char *key = key_of(row);
            json_object_set(workers.running, key, row);
            g_thread_pool_push(workers.threads, json_incref(row), NULL);
        }
    }
    return NULL;
}

static json_t *copy_running(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
    return json_copy(workers.running);
}

static void say_alive(GError **error) {
    db_run(error, "INSERT INTO servers VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen_at = $2",
           queue_server_id(), now_ms());
    db_run(error, "DELETE FROM servers WHERE seen_at < $1", now_ms() - HOUR_MS);
}

/* One statement a task: a transaction over several could deadlock with one that cancels them. */
void workers_renew(GError **error) {
    mend_after_clock_step(error);
    if (db_is_shared())
        say_alive(error);
    json_auto_t *running = copy_running();
    const char *key;
    json_t *row;
    json_object_foreach (running, key, row) {
        QueuedTask task = task_of_row(row);
        int64_t until =
            db_number(error, "SELECT free_at AS ms FROM tasks WHERE id = $1 AND lease = $2",
                      task.id, task.lease);
        if (until && until < now_ms() + LEASE_MS * 2 / 3)
            db_run(error, "UPDATE tasks SET free_at = $3 WHERE id = $1 AND lease = $2", task.id,
                   task.lease, now_ms() + LEASE_MS);
        if (!until &&
            !db_number(error, "SELECT COUNT(*) FROM tasks WHERE subject = $1",
                       task.ticket.subject) &&
            !*error)
            scheduler_cancel(task.ticket.subject);
    }
}

bool workers_start(GPtrArray *kinds, GError **error) {
    workers.kinds = kinds;
    workers.running = json_object();
    workers.threads = g_thread_pool_new(carry_out, NULL, -1, false, NULL);
    if (db_is_shared())
        say_alive(error);
    else /* Whoever held a lease is gone. */
        db_run(error, "UPDATE tasks SET lease = NULL, free_at = 0 WHERE free_at > 0");
    if (*error)
        return false;
    db_listen(on_change);
    for (Lane *lane = workers.lanes; lane < workers.lanes + LANE_COUNT; lane++) {
        lane->may_have_work = true;
        g_thread_unref(g_thread_new("feeder", feed, lane));
    }
    return true;
}

void workers_drain(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
    workers.draining = true;
}

bool workers_are_idle(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers.lock);
    return workers.lanes[LANE_RUNNER].busy + workers.lanes[LANE_NETWORK].busy == 0;
}

void workers_let_go(GError **error) {
    json_auto_t *running = copy_running();
    const char *key;
    json_t *row;
    json_object_foreach (running, key, row)
        db_run(error,
               "UPDATE tasks SET lease = NULL, free_at = 0, tries = tries - 1"
               " WHERE id = $1 AND lease = $2",
               json_at(row, "id"), json_at(row, "lease"));
    db_run(error, "DELETE FROM servers WHERE id = $1", queue_server_id());
}
