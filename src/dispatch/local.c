/* Dispatch to a runner on this machine, which is replaced if it dies. */
#include "dispatch/dispatch.h"

#include <signal.h>
#include <sys/socket.h>

#include "base/list.h"
#include "dispatch/runner_process.h"

enum {
    MOST_RUNNERS_PER_JOB = 3
};

typedef struct {
    Message *message;
    OutcomeHandler handler;
    void *data;
    int runners;
    bool cancelled;
} Pending;

struct Dispatcher {
    GStrv hidden;
    unsigned slots;
    char *shortfalls;
    GThread *reader;
    /* Held to write to the runner or to replace it. The reader needs only `lock` for an outcome,
     * so a writer that is blocked never holds outcomes up. */
    GMutex writing;
    RunnerProcess *runner;
    GMutex lock;
    GCond changed;
    GTree *pending; /* by id */
    uint64_t last_id;
    bool stopping;
};

static void pending_clear(void *data) {
    message_free(((Pending *)data)->message);
}

static void pending_unref(void *pending) {
    g_atomic_rc_box_release_full(pending, pending_clear);
}

static int compare_ids(const void *a, const void *b) {
    return (a > b) - (a < b);
}

static void complete(Dispatcher *dispatcher, uint64_t id, Outcome *outcome) {
    g_mutex_lock(&dispatcher->lock);
    Pending *pending = g_tree_lookup(dispatcher->pending, GSIZE_TO_POINTER(id));
    g_tree_remove(dispatcher->pending, GSIZE_TO_POINTER(id));
    g_mutex_unlock(&dispatcher->lock);
    if (!pending) {
        outcome_free(outcome);
        return;
    }
    pending->handler(outcome, pending->data);
    pending_unref(pending);
}

static void read_outcomes(Dispatcher *dispatcher) {
    for (Message *message; (message = message_receive(dispatcher->runner->replies, NULL));
         message_free(message)) {
        g_autoptr(GError) error = NULL;
        Outcome *outcome = message_to_outcome(message, &error);
        complete(dispatcher, message->id, outcome ? outcome : outcome_unavailable(error->message));
    }
}

static gboolean collect(G_GNUC_UNUSED void *id, void *pending, void *list) {
    g_ptr_array_add(list, g_atomic_rc_box_acquire(pending));
    return false;
}

/* Sends the unfinished jobs to a new runner, and gives up those that cannot go there. */
static void recover(Dispatcher *dispatcher) {
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new_with_free_func(pending_unref);
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    g_mutex_lock(&dispatcher->writing);
    g_clear_pointer(&dispatcher->runner, runner_process_free);
    g_mutex_lock(&dispatcher->lock);
    g_tree_foreach(dispatcher->pending, collect, unfinished);
    bool stopping = dispatcher->stopping;
    g_mutex_unlock(&dispatcher->lock);
    if (!stopping)
        dispatcher->runner = runner_process_start((const char *const *)dispatcher->hidden, &error);
    FOR_EACH (Pending, pending, unfinished) {
        if (dispatcher->runner && !pending->cancelled && ++pending->runners < MOST_RUNNERS_PER_JOB)
            (void)message_send(dispatcher->runner->socket, pending->message);
        else
            g_ptr_array_add(lost, pending);
    }
    g_mutex_unlock(&dispatcher->writing);
    FOR_EACH (Pending, pending, lost) {
        const char *why = stopping || pending->cancelled ? "cancelled" : "the runner keeps dying";
        complete(dispatcher, pending->message->id,
                 outcome_unavailable(error ? error->message : why));
    }
}

/* Returns false when there will be no more work. */
static bool await_work(Dispatcher *dispatcher) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&dispatcher->lock);
    while (!dispatcher->stopping && !g_tree_nnodes(dispatcher->pending))
        g_cond_wait(&dispatcher->changed, &dispatcher->lock);
    return g_tree_nnodes(dispatcher->pending) > 0;
}

static void *serve(void *data) {
    Dispatcher *dispatcher = data;
    /* Signal handlers belong to the caller's threads. */
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    for (;;) {
        if (dispatcher->runner)
            read_outcomes(dispatcher);
        if (!await_work(dispatcher))
            return NULL;
        recover(dispatcher);
    }
}

Dispatcher *dispatcher_start(const char *const *hidden, GError **error) {
    RunnerProcess *runner = runner_process_start(hidden, error);
    if (!runner)
        return NULL;
    Dispatcher *dispatcher = g_new0(Dispatcher, 1);
    dispatcher->hidden = g_strdupv((char **)hidden);
    dispatcher->slots = runner->slots;
    dispatcher->shortfalls = g_strdup(runner->shortfalls);
    dispatcher->runner = runner;
    dispatcher->pending = g_tree_new(compare_ids);
    dispatcher->reader = g_thread_new("dispatcher", serve, dispatcher);
    return dispatcher;
}

void dispatcher_free(Dispatcher *dispatcher) {
    if (!dispatcher)
        return;
    g_mutex_lock(&dispatcher->writing);
    g_mutex_lock(&dispatcher->lock);
    dispatcher->stopping = true;
    g_cond_signal(&dispatcher->changed);
    g_mutex_unlock(&dispatcher->lock);
    if (dispatcher->runner)
        shutdown(dispatcher->runner->socket, SHUT_RDWR);
    g_mutex_unlock(&dispatcher->writing);
    g_thread_join(dispatcher->reader);
    runner_process_free(dispatcher->runner);
    g_tree_unref(dispatcher->pending);
    g_strfreev(dispatcher->hidden);
    g_free(dispatcher->shortfalls);
    g_free(dispatcher);
}

unsigned dispatcher_slots(const Dispatcher *dispatcher) {
    return dispatcher->slots;
}

const char *dispatcher_shortfalls(const Dispatcher *dispatcher) {
    return dispatcher->shortfalls;
}

/* A message that cannot be sent is sent again by recover(). */
uint64_t dispatcher_submit(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler,
                           void *data) {
    Pending *pending = g_atomic_rc_box_new0(Pending);
    *pending = (Pending){message_of_job(0, job), handler, data};
    g_autoptr(GMutexLocker) writing = g_mutex_locker_new(&dispatcher->writing);
    g_mutex_lock(&dispatcher->lock);
    uint64_t id = pending->message->id = ++dispatcher->last_id;
    g_tree_insert(dispatcher->pending, GSIZE_TO_POINTER(id), g_atomic_rc_box_acquire(pending));
    g_cond_signal(&dispatcher->changed);
    g_mutex_unlock(&dispatcher->lock);
    if (dispatcher->runner)
        (void)message_send(dispatcher->runner->socket, pending->message);
    pending_unref(pending);
    return id;
}

void dispatcher_cancel(Dispatcher *dispatcher, uint64_t id) {
    g_autoptr(GMutexLocker) writing = g_mutex_locker_new(&dispatcher->writing);
    g_mutex_lock(&dispatcher->lock);
    Pending *pending = g_tree_lookup(dispatcher->pending, GSIZE_TO_POINTER(id));
    if (pending)
        pending->cancelled = true;
    g_mutex_unlock(&dispatcher->lock);
    g_autoptr(Message) message = message_new(MESSAGE_CANCEL, id);
    if (pending && dispatcher->runner)
        (void)message_send(dispatcher->runner->socket, message);
}

static void hand_over(Outcome *outcome, void *queue) {
    g_async_queue_push(queue, outcome);
    g_async_queue_unref(queue);
}

Outcome *dispatcher_run(Dispatcher *dispatcher, const Job *job) {
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    dispatcher_submit(dispatcher, job, hand_over, g_async_queue_ref(queue));
    return g_async_queue_pop(queue);
}

Outcome *dispatcher_probe(Dispatcher *dispatcher, const char *language) {
    g_autoptr(Job) job = job_new(language, TEST_CASES);
    return dispatcher_run(dispatcher, job);
}
