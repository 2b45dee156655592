/* Dispatch to a runner on this machine, which is replaced if it dies. */
#include "dispatch/backend.h"

#include <sys/socket.h>

#include "base/list.h"
#include "dispatch/runner_process.h"

enum {
    MOST_RUNNERS_PER_JOB = 3,
    RESTART_PAUSE_US = 5 * G_USEC_PER_SEC,
};

typedef struct {
    Message *message;
    OutcomeHandler handler;
    void *data;
    int runners;
    bool cancelled;
} Pending;

typedef struct {
    Dispatcher base;
    GStrv hidden;
    GThread *reader, *surveyor;
    /* Held to write to the runner or to replace it. The reader needs only `lock` for an outcome,
     * so a writer that is blocked never holds outcomes up. */
    GMutex writing;
    RunnerProcess *runner;
    GMutex lock;
    GCond changed;
    GTree *pending; /* by id */
    uint64_t last_id;
    bool stopping;
    char *failure;  /* why the runner could not be replaced */
    json_t *survey; /* NULL until it is done */
} Local;

static void pending_clear(void *data) {
    message_free(((Pending *)data)->message);
}

static void pending_unref(void *pending) {
    g_atomic_rc_box_release_full(pending, pending_clear);
}

static int compare_ids(const void *a, const void *b) {
    return (a > b) - (a < b);
}

static void complete(Local *local, uint64_t id, Outcome *outcome) {
    g_mutex_lock(&local->lock);
    Pending *pending = g_tree_lookup(local->pending, GSIZE_TO_POINTER(id));
    g_tree_remove(local->pending, GSIZE_TO_POINTER(id));
    g_mutex_unlock(&local->lock);
    if (!pending) {
        outcome_free(outcome);
        return;
    }
    pending->handler(outcome, pending->data);
    pending_unref(pending);
}

static void read_outcomes(Local *local) {
    for (Message *message; (message = message_receive(local->runner->replies, NULL));
         message_free(message)) {
        g_autoptr(GError) error = NULL;
        Outcome *outcome = message_to_outcome(message, &error);
        complete(local, message->id, outcome ? outcome : outcome_unavailable(error->message));
    }
}

static gboolean collect(G_GNUC_UNUSED void *id, void *pending, void *list) {
    g_ptr_array_add(list, g_atomic_rc_box_acquire(pending));
    return false;
}

/* Sends the unfinished jobs to a new runner, and gives up those that cannot go there. */
static void recover(Local *local) {
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new_with_free_func(pending_unref);
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    g_mutex_lock(&local->writing);
    g_clear_pointer(&local->runner, runner_process_free);
    g_mutex_lock(&local->lock);
    g_tree_foreach(local->pending, collect, unfinished);
    bool stopping = local->stopping;
    g_mutex_unlock(&local->lock);
    if (!stopping)
        local->runner = runner_process_start((const char *const *)local->hidden, &error);
    g_mutex_lock(&local->lock);
    g_free(local->failure);
    local->failure = error ? g_strdup(error->message) : NULL;
    g_mutex_unlock(&local->lock);
    FOR_EACH (Pending, pending, unfinished) {
        if (local->runner && !pending->cancelled && ++pending->runners < MOST_RUNNERS_PER_JOB)
            (void)message_send(local->runner->socket, pending->message);
        else
            g_ptr_array_add(lost, pending);
    }
    g_mutex_unlock(&local->writing);
    FOR_EACH (Pending, pending, lost) {
        const char *why = stopping || pending->cancelled ? "cancelled" : "the runner keeps dying";
        complete(local, pending->message->id, outcome_unavailable(error ? error->message : why));
    }
}

/* Returns false when there will be no more work. */
static bool await_work(Local *local) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&local->lock);
    /* A server that is not ready is sent no job, so it cannot wait for one to try again. */
    int64_t retry_us = local->failure ? g_get_monotonic_time() + RESTART_PAUSE_US : G_MAXINT64;
    while (!local->stopping && !g_tree_nnodes(local->pending))
        if (!g_cond_wait_until(&local->changed, &local->lock, retry_us))
            return true;
    return g_tree_nnodes(local->pending) > 0;
}

static void *serve(void *data) {
    Local *local = data;
    for (;;) {
        if (local->runner)
            read_outcomes(local);
        if (!await_work(local))
            return NULL;
        recover(local);
    }
}

static void stop(Dispatcher *dispatcher) {
    Local *local = (Local *)dispatcher;
    if (local->surveyor)
        g_thread_join(local->surveyor);
    g_mutex_lock(&local->writing);
    g_mutex_lock(&local->lock);
    local->stopping = true;
    g_cond_signal(&local->changed);
    g_mutex_unlock(&local->lock);
    if (local->runner)
        shutdown(local->runner->socket, SHUT_RDWR);
    g_mutex_unlock(&local->writing);
    g_thread_join(local->reader);
    runner_process_free(local->runner);
    g_tree_unref(local->pending);
    g_strfreev(local->hidden);
    g_free(local->failure);
    json_decref(local->survey);
}

/* A message that cannot be sent is sent again by recover(). */
static uint64_t submit(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler, void *data) {
    Local *local = (Local *)dispatcher;
    Pending *pending = g_atomic_rc_box_new0(Pending);
    *pending = (Pending){message_of_job(0, job), handler, data};
    g_autoptr(GMutexLocker) writing = g_mutex_locker_new(&local->writing);
    g_mutex_lock(&local->lock);
    uint64_t id = pending->message->id = ++local->last_id;
    g_tree_insert(local->pending, GSIZE_TO_POINTER(id), g_atomic_rc_box_acquire(pending));
    g_cond_signal(&local->changed);
    g_mutex_unlock(&local->lock);
    if (local->runner)
        (void)message_send(local->runner->socket, pending->message);
    pending_unref(pending);
    return id;
}

static void cancel(Dispatcher *dispatcher, uint64_t id) {
    Local *local = (Local *)dispatcher;
    g_autoptr(GMutexLocker) writing = g_mutex_locker_new(&local->writing);
    g_mutex_lock(&local->lock);
    Pending *pending = g_tree_lookup(local->pending, GSIZE_TO_POINTER(id));
    if (pending)
        pending->cancelled = true;
    g_mutex_unlock(&local->lock);
    g_autoptr(Message) message = message_new(MESSAGE_CANCEL, id);
    if (pending && local->runner)
        (void)message_send(local->runner->socket, message);
}

static void *take_survey(void *data) {
    Local *local = data;
    json_t *survey = dispatcher_survey(&local->base);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&local->lock);
    local->survey = survey;
    return NULL;
}

static char *describe(Dispatcher *dispatcher, json_t *runners) {
    Local *local = (Local *)dispatcher;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&local->lock);
    if (!local->surveyor)
        local->surveyor = backend_thread("survey", take_survey, local);
    if (!local->failure)
        json_array_append_new(runners,
                              runner_card("local", g_get_host_name(), dispatcher->slots,
                                          (unsigned)g_tree_nnodes(local->pending), local->survey));
    return g_strdup(local->failure);
}

Dispatcher *dispatcher_start_local(const char *const *hidden, GError **error) {
    static const Backend backend = {"local", submit, cancel, describe, stop};
    RunnerProcess *runner = runner_process_start(hidden, error);
    if (!runner)
        return NULL;
    Local *local = g_new0(Local, 1);
    local->base = (Dispatcher){&backend, runner->slots, g_strdup(runner->shortfalls)};
    local->hidden = g_strdupv((char **)hidden);
    local->runner = runner;
    local->pending = g_tree_new(compare_ids);
    local->reader = backend_thread("dispatcher", serve, local);
    return &local->base;
}
