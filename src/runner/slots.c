#include "runner/slots.h"

#include <malloc.h>

#include "base/list.h"
#include "runner/builds.h"
#include "runner/execution.h"
#include "runner/pool.h"

typedef struct {
    uint64_t id;
    Execution *execution;
    unsigned runs, claimed, workers;
} Ticket;

/* Every function below but the public ones is called with the lock held, and drops it to work. */
static struct {
    GMutex lock;
    GCond wake;
    GQueue waiting, active;
    GPtrArray *threads;
    SlotReporter report;
    bool stopping;
} slots;

static void finish(Ticket *ticket) {
    g_queue_remove(&slots.active, ticket);
    g_mutex_unlock(&slots.lock);
    slots.report(ticket->id, execution_finish(ticket->execution, ticket->claimed));
    g_free(ticket);
    pool_settle();
    g_mutex_lock(&slots.lock);
}

static void do_runs(Ticket *ticket, bool helping) {
    ticket->workers += helping;
    while (ticket->claimed < ticket->runs && !(helping && slots.waiting.length)) {
        unsigned index = ticket->claimed++;
        g_mutex_unlock(&slots.lock);
        bool go_on = execution_run(ticket->execution, index);
        g_mutex_lock(&slots.lock);
        if (!go_on)
            ticket->runs = ticket->claimed;
    }
    if (--ticket->workers == 0) {
        finish(ticket);
        return;
    }
    g_mutex_unlock(&slots.lock);
    pool_settle();
    g_mutex_lock(&slots.lock);
}

static void do_job(Ticket *ticket) {
    ticket->workers = 1;
    g_queue_push_tail(&slots.active, ticket);
    g_mutex_unlock(&slots.lock);
    execution_prepare(ticket->execution);
    /* An idle slot can start the runtime while this one compiles. */
    if (pool_is_wanting())
        g_cond_signal(&slots.wake);
    unsigned runs = execution_build(ticket->execution);
    g_mutex_lock(&slots.lock);
    ticket->runs = runs;
    if (runs > 1)
        g_cond_broadcast(&slots.wake);
    do_runs(ticket, false);
}

static Ticket *find_unclaimed_runs(void) {
    for (GList *link = slots.active.head; link; link = link->next) {
        Ticket *ticket = link->data;
        if (ticket->claimed < ticket->runs)
            return ticket;
    }
    return NULL;
}

static bool has_work(void) {
    return slots.stopping || slots.waiting.length || find_unclaimed_runs();
}

static void rest(void) {
    g_mutex_unlock(&slots.lock);
    int64_t due_us = pool_tend();
    g_mutex_lock(&slots.lock);
    if (has_work())
        return;
    if (due_us == G_MAXINT64 && !slots.active.length) {
        builds_forget_all();
        malloc_trim(0);
    }
    if (due_us == G_MAXINT64)
        g_cond_wait(&slots.wake, &slots.lock);
    else
        g_cond_wait_until(&slots.wake, &slots.lock, due_us);
}

static void *work(G_GNUC_UNUSED void *data) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slots.lock);
    while (!slots.stopping || slots.waiting.length) {
        Ticket *ticket = g_queue_pop_head(&slots.waiting);
        if (ticket)
            do_job(ticket);
        else if ((ticket = find_unclaimed_runs()))
            do_runs(ticket, true);
        else
            rest();
    }
    return NULL;
}

void slots_start(unsigned count, SlotReporter report) {
    slots.report = report;
    slots.threads = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(slots.threads, g_thread_new("slot", work, NULL));
}

void slots_submit(uint64_t id, Job *job) {
    Ticket *ticket = g_new0(Ticket, 1);
    *ticket = (Ticket){id, execution_new(job)};
    g_mutex_lock(&slots.lock);
    g_queue_push_tail(&slots.waiting, ticket);
    g_mutex_unlock(&slots.lock);
    g_cond_signal(&slots.wake);
}

/* `data` points to an id, or is NULL for every job. */
static void cancel_ticket(void *item, void *data) {
    const Ticket *ticket = item;
    if (!data || ticket->id == *(const uint64_t *)data)
        execution_cancel(ticket->execution);
}

static void cancel(uint64_t *id) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slots.lock);
    g_queue_foreach(&slots.waiting, cancel_ticket, id);
    g_queue_foreach(&slots.active, cancel_ticket, id);
    slots.stopping |= !id;
}

void slots_cancel(uint64_t id) {
    cancel(&id);
}

void slots_stop(void) {
    cancel(NULL);
    g_cond_broadcast(&slots.wake);
    toolchain_interrupt_all();
    FOR_EACH (GThread, thread, slots.threads)
        g_thread_join(thread);
    g_ptr_array_unref(slots.threads);
    builds_forget_all();
}
