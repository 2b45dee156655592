#include "app/service/scheduler.h"

enum {
    BATCH_SHARE = 8 /* under any load, one turn in so many goes to a batch */
};

/* One call of scheduler_run_series. */
typedef struct {
    const Ticket *ticket;
    GAsyncQueue *mailbox; /* Flight */
    size_t ungranted;
    bool cancelled;
} Caller;

/* One job. It comes to its caller twice: as a turn, and with its outcome. */
typedef struct {
    Caller *caller;
    size_t index;
    uint64_t id;
    Outcome *outcome;
} Flight;

typedef struct {
    char *name;
    GQueue callers;
} Owner;

static struct {
    Dispatcher *dispatcher;
    GMutex lock;
    GQueue owners[PRIORITY_COUNT]; /* those who wait, the next first */
    GQueue callers, flights;
    unsigned waiting, turns;
} scheduler;

void scheduler_start(Dispatcher *dispatcher) {
    scheduler.dispatcher = dispatcher;
}

Dispatcher *scheduler_dispatcher(void) {
    return scheduler.dispatcher;
}

static Owner *owner_of(const Ticket *ticket) {
    GQueue *owners = &scheduler.owners[ticket->priority];
    for (GList *link = owners->head; link; link = link->next)
        if (g_str_equal(((Owner *)link->data)->name, ticket->owner))
            return link->data;
    Owner *owner = g_new0(Owner, 1);
    owner->name = g_strdup(ticket->owner);
    g_queue_push_tail(owners, owner);
    return owner;
}

/* Interactive work may go beyond the batches' room, so it never waits for one to end. */
static GQueue *next_line(unsigned slots) {
    GQueue *interactive = &scheduler.owners[PRIORITY_INTERACTIVE];
    GQueue *batch = &scheduler.owners[PRIORITY_BATCH];
    unsigned flying = scheduler.flights.length, batch_room = slots + (slots + 1) / 2;
    if (flying >= batch_room + slots)
        return NULL;
    if (interactive->length)
        return batch->length && ++scheduler.turns % BATCH_SHARE == 0 ? batch : interactive;
    return batch->length && flying < batch_room ? batch : NULL;
}

static void grant_turns(unsigned slots) {
    for (GQueue *line; (line = next_line(slots));) {
        Owner *owner = g_queue_pop_head(line);
        Caller *caller = g_queue_pop_head(&owner->callers);
        Flight *flight = g_new0(Flight, 1);
        flight->caller = caller;
        scheduler.waiting--;
        g_queue_push_tail(&scheduler.flights, flight);
        if (--caller->ungranted > 0)
            g_queue_push_tail(&owner->callers, caller);
        g_async_queue_push(caller->mailbox, flight);
        if (owner->callers.length) {
            g_queue_push_tail(line, owner);
        } else {
            g_free(owner->name);
            g_free(owner);
        }
    }
}

static void on_outcome(Outcome *outcome, void *data) {
    Flight *flight = data;
    flight->outcome = outcome;
    g_autoptr(GAsyncQueue) mailbox = g_async_queue_ref(flight->caller->mailbox);
    g_async_queue_push(mailbox, flight);
}

static void take_off(Flight *flight, const Job *job) {
    uint64_t id = dispatcher_submit(scheduler.dispatcher, job, on_outcome, flight);
    g_mutex_lock(&scheduler.lock);
    flight->id = id;
    bool cancelled = flight->caller->cancelled;
    g_mutex_unlock(&scheduler.lock);
    if (cancelled)
        dispatcher_cancel(scheduler.dispatcher, id);
}

static void land(Flight *flight) {
    unsigned slots = dispatcher_slots(scheduler.dispatcher);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scheduler.lock);
    g_queue_remove(&scheduler.flights, flight);
    grant_turns(slots);
}

static void enter(Caller *caller) {
    unsigned slots = dispatcher_slots(scheduler.dispatcher);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scheduler.lock);
    scheduler.waiting += (unsigned)caller->ungranted;
    g_queue_push_tail(&scheduler.callers, caller);
    g_queue_push_tail(&owner_of(caller->ticket)->callers, caller);
    grant_turns(slots);
}

/* With `only`, runs that job and returns its outcome. */
static Outcome *run(const Ticket *ticket, const JobSeries *series, const Job *only) {
    g_autoptr(GAsyncQueue) mailbox = g_async_queue_new();
    Caller caller = {ticket, mailbox, series->count};
    enter(&caller);
    Outcome *last = NULL;
    for (size_t started = 0, ended = 0; ended < series->count;) {
        Flight *flight = g_async_queue_pop(mailbox);
        if (!flight->outcome) {
            flight->index = started++;
            g_autoptr(Job) made = only ? NULL : series->make(flight->index, series->data);
            if (only || made) {
                take_off(flight, only ? only : made);
                continue;
            }
        }
        land(flight);
        ended++;
        if (flight->outcome && !only)
            series->take(flight->index, flight->outcome, series->data);
        outcome_free(last);
        last = flight->outcome;
        g_free(flight);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scheduler.lock);
    g_queue_remove(&scheduler.callers, &caller);
    return last;
}

Outcome *scheduler_run(const Ticket *ticket, const Job *job) {
    return run(ticket, &(JobSeries){.count = 1}, job);
}

void scheduler_run_series(const Ticket *ticket, const JobSeries *series) {
    if (series->count > 0)
        outcome_free(run(ticket, series, NULL));
}

void scheduler_cancel(const char *subject) {
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint64_t));
    g_mutex_lock(&scheduler.lock);
    for (GList *link = scheduler.callers.head; link; link = link->next) {
        Caller *caller = link->data;
        caller->cancelled |= g_strcmp0(caller->ticket->subject, subject) == 0;
    }
    for (GList *link = scheduler.flights.head; link; link = link->next) {
        const Flight *flight = link->data;
        if (flight->caller->cancelled && flight->id)
            g_array_append_val(ids, flight->id);
    }
    g_mutex_unlock(&scheduler.lock);
    for (unsigned i = 0; i < ids->len; i++)
        dispatcher_cancel(scheduler.dispatcher, g_array_index(ids, uint64_t, i));
}

unsigned scheduler_depth(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scheduler.lock);
    return scheduler.waiting + scheduler.flights.length;
}
