/* Dispatch through Redis Streams. One thread, the clerk, owns every job; callers and the thread
 * that listens for outcomes reach it through a queue of events. */
#include "dispatch/backend.h"

#include "base/digest.h"
#include "base/json.h"
#include "base/list.h"
#include "dispatch/redis/protocol.h"
#include "dispatch/redis/roster.h"
#include "runner/language.h"

enum {
    MOST_BATCH = 256,
    ASKED_PER_SLOT = 8,
    MOST_SENDS = 10,
    PATIENCE_TIMEOUTS = 3, /* for a language that no runner has, before its jobs fail */
};

typedef struct {
    uint64_t id;
    char *language;
    GBytes *message;
    GPtrArray *blobs;
    OutcomeHandler handler;
    void *data;
    bool is_probe;
    char *entry; /* NULL until Redis has taken it */
    int sends;
    int64_t sent_us;
    bool missed; /* its entry was gone at the last tick, when its outcome may have been under way */
} Pending;

/* A new job, or the outcome of one; with neither, the order to stop. */
typedef struct {
    uint64_t id;
    Pending *pending;
    Outcome *outcome;
    bool is_cancellation;
} Event;

typedef struct {
    Dispatcher base;
    char *id;
    GAsyncQueue *events;
    GThread *clerk, *listener;
    atomic_uint_fast64_t last_id;
    atomic_bool stopping;
    Redis *redis, *listening;
    GHashTable *pending;   /* by id */
    GHashTable *served_us; /* language -> when a runner last had it */
    int64_t started_us;
    GMutex lock; /* over the two below, which only the clerk changes */
    json_t *runners;
    char *failure;
} Fleet;

static void post(Fleet *fleet, Event event) {
    g_async_queue_push(fleet->events, g_memdup2(&event, sizeof event));
}

static void pending_free(void *data) {
    Pending *pending = data;
    g_free(pending->language);
    g_bytes_unref(pending->message);
    g_ptr_array_unref(pending->blobs);
    g_free(pending->entry);
    g_free(pending);
}

/* Takes the outcome. `withdraw` is for a job that may still be in its stream. */
static void complete(Fleet *fleet, Pending *pending, Outcome *outcome, bool withdraw) {
    if (withdraw && pending->entry)
        entry_remove(fleet->redis, pending->language, pending->entry);
    pending->handler(outcome, pending->data);
    g_hash_table_remove(fleet->pending, &pending->id);
}

static GPtrArray *all_pending(const Fleet *fleet) {
    GPtrArray *all = g_ptr_array_new();
    GHashTableIter at;
    g_hash_table_iter_init(&at, fleet->pending);
    for (void *pending; g_hash_table_iter_next(&at, NULL, &pending);)
        g_ptr_array_add(all, pending);
    return all;
}

static void send_jobs(Fleet *fleet, const GPtrArray *jobs) {
    if (!redis_settle(fleet->redis) || !jobs->len)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Pending, pending, jobs)
        if (pending->blobs->len)
            blobs_publish(fleet->redis, pending->blobs, seen);
    FOR_EACH (Pending, pending, jobs) {
        Span message = bytes_span(pending->message);
        redis_queue(fleet->redis, "XADD " KEY_JOBS "%s * from %s job %b", pending->language,
                    fleet->id, message.data, message.size);
    }
    FOR_EACH (Pending, pending, jobs) {
        g_autoptr(Reply) entry = redis_next(fleet->redis);
        g_free(pending->entry);
        pending->entry = g_strdup(reply_text(entry));
        pending->sends += fleet->redis->context != NULL;
        pending->sent_us = g_get_monotonic_time();
        pending->missed = false;
    }
}

/* A runner that offers no slot serves only the jobs that it is finishing. */
static void note_languages(Fleet *fleet, const json_t *card) {
    if (json_integer_at(card, "slots") + json_integer_at(card, "busy") == 0)
        return;
    const json_t *found = json_at(card, "languages");
    int64_t now_us = g_get_monotonic_time();
    for (size_t i = 0; i < json_array_size(found); i++)
        g_hash_table_insert(fleet->served_us,
                            g_strdup(json_text_or_empty(json_array_get(found, i), "name")),
                            g_memdup2(&now_us, sizeof now_us));
}

static void call_roll(Fleet *fleet) {
    json_t *runners = redis_ensure(fleet->redis) ? roster_read(fleet->redis) : NULL;
    unsigned slots = 0;
    for (size_t i = 0; i < json_array_size(runners); i++) {
        slots += (unsigned)json_integer_at(json_array_get(runners, i), "slots");
        note_languages(fleet, json_array_get(runners, i));
    }
    fleet->base.slots = slots;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    json_decref(fleet->runners);
    fleet->runners = runners;
    g_free(fleet->failure);
    fleet->failure = !runners ? g_strconcat("Redis is unavailable: ", fleet->redis->failure, NULL)
                     : !slots ? g_strdup("no runner is connected to Redis")
                              : NULL;
}

static char *reason_to_give_up(const Fleet *fleet, const Pending *pending, int64_t roll_us) {
    const int64_t *served_us = g_hash_table_lookup(fleet->served_us, pending->language);
    int64_t unserved_us = roll_us - (served_us ? *served_us : fleet->started_us);
    /* A probe asks what there is now. */
    bool patient = !pending->is_probe || fleet->failure;
    if (unserved_us > (patient ? PATIENCE_TIMEOUTS * fleet_timeout_us() : 0))
        return fleet->failure ? g_strdup(fleet->failure)
                              : g_strdup_printf("no runner has %s", pending->language);
    if (pending->sends > MOST_SENDS)
        return g_strdup_printf("Redis keeps losing or refusing the job: %s",
                               fleet->redis->failure ? fleet->redis->failure : "check its memory");
    return NULL;
}

static void give_up_hopeless(Fleet *fleet, int64_t roll_us) {
    g_autoptr(GPtrArray) all = all_pending(fleet);
    FOR_EACH (Pending, pending, all) {
        g_autofree char *reason = reason_to_give_up(fleet, pending, roll_us);
        if (reason)
            complete(fleet, pending, outcome_unavailable(reason), true);
    }
}

static int compare_ids(const void *a, const void *b) {
    uint64_t left = (*(Pending *const *)a)->id, right = (*(Pending *const *)b)->id;
    return (left > right) - (left < right);
}

/* One cure for a flush, a restart, a failover and an evicted blob. It asks after the oldest jobs
 * only: the others would not be running yet. */
static void resend_lost(Fleet *fleet, int64_t now_us) {
    g_autoptr(GPtrArray) all = all_pending(fleet);
    g_autoptr(GPtrArray) asked = g_ptr_array_new(), lost = g_ptr_array_new();
    g_ptr_array_sort(all, compare_ids);
    unsigned most_asked = MOST_BATCH + ASKED_PER_SLOT * fleet->base.slots;
    redis_settle(fleet->redis);
    FOR_EACH (Pending, pending, all) {
        if (!pending->entry || pending->missed) {
            g_ptr_array_add(lost, pending);
        } else if (asked->len < most_asked && now_us - pending->sent_us > fleet_tick_us()) {
            redis_queue(fleet->redis, "XRANGE " KEY_JOBS "%s %s %s", pending->language,
                        pending->entry, pending->entry);
            g_ptr_array_add(asked, pending);
        }
    }
    FOR_EACH (Pending, pending, asked) {
        g_autoptr(Reply) found = redis_next(fleet->redis);
        pending->missed = found && !reply_size(found);
    }
    send_jobs(fleet, lost);
}

static void tick(Fleet *fleet) {
    int64_t now_us = g_get_monotonic_time();
    call_roll(fleet);
    give_up_hopeless(fleet, now_us);
    resend_lost(fleet, now_us);
}

/* Returns false on the order to stop. */
static bool handle(Fleet *fleet, const Event *event, GPtrArray *unsent) {
    Pending *known = g_hash_table_lookup(fleet->pending, &event->id);
    if (event->pending) {
        g_hash_table_insert(fleet->pending, &event->pending->id, event->pending);
        g_ptr_array_add(unsent, event->pending);
    } else if (event->outcome && known) {
        if (!known->entry)
            g_ptr_array_remove(unsent, known);
        complete(fleet, known, event->outcome, event->is_cancellation || known->sends > 1);
    } else {
        outcome_free(event->outcome);
    }
    return event->id != 0;
}

static void *run_clerk(void *data) {
    Fleet *fleet = data;
    int64_t tick_us = g_get_monotonic_time() + fleet_tick_us();
    for (bool going = true; going;) {
        g_autoptr(GPtrArray) unsent = g_ptr_array_new();
        int64_t wait_us = tick_us - g_get_monotonic_time();
        for (int i = 0; going && i < MOST_BATCH; i++, wait_us = 0) {
            g_autofree Event *event = g_async_queue_timeout_pop(fleet->events, MAX(wait_us, 0));
            if (!event)
                break;
            going = handle(fleet, event, unsent);
        }
        send_jobs(fleet, unsent);
        if (g_get_monotonic_time() >= tick_us) {
            tick(fleet);
            tick_us = g_get_monotonic_time() + fleet_tick_us();
        }
    }
    g_autoptr(GPtrArray) left = all_pending(fleet);
    FOR_EACH (Pending, pending, left)
        complete(fleet, pending, outcome_unavailable("cancelled"), true);
    /* Wakes the listener. */
    redis_queue(fleet->redis, "XADD " KEY_OUTCOMES "%s * end 1", fleet->id);
    redis_queue(fleet->redis, "EXPIRE " KEY_OUTCOMES "%s 1", fleet->id);
    redis_settle(fleet->redis);
    return NULL;
}

static void take_outcome(Fleet *fleet, const Reply *entry) {
    g_autoptr(Message) message = message_of_field(entry_field(entry, "outcome"));
    g_autoptr(GError) error = NULL;
    Outcome *outcome = message && message->id ? message_to_outcome(message, &error) : NULL;
    if (outcome || error)
        post(fleet, (Event){message->id,
                            .outcome = outcome ? outcome : outcome_unavailable(error->message)});
    redis_queue(fleet->listening, "XDEL " KEY_OUTCOMES "%s %s", fleet->id,
                reply_text(reply_at(entry, 0)));
}

/* It reads from the stream's start and deletes what it has read, so it has no position to lose. */
static void *run_listener(void *data) {
    Fleet *fleet = data;
    Redis *redis = fleet->listening;
    while (!fleet->stopping) {
        g_autoptr(Reply) streams =
            redis_ensure(redis)
                ? redis_ask(redis, "XREAD COUNT %d BLOCK %d STREAMS " KEY_OUTCOMES "%s 0",
                            MOST_BATCH, BLOCK_MS, fleet->id)
                : NULL;
        if (!streams)
            g_usleep(RECONNECT_PAUSE_US);
        const Reply *entries = reply_at(reply_at(streams, 0), 1);
        for (size_t i = 0; i < reply_size(entries); i++)
            take_outcome(fleet, reply_at(entries, i));
    }
    return NULL;
}

static uint64_t submit(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler, void *data) {
    Fleet *fleet = (Fleet *)dispatcher;
    uint64_t id = ++fleet->last_id;
    g_autoptr(Message) message = message_of_job(id, job);
    GPtrArray *blobs = blobs_detach(message);
    const Language *language = language_find(job->language);
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){id,
                         g_strdup(language ? language->name : job->language),
                         message_pack(message),
                         blobs,
                         handler,
                         data,
                         .is_probe = !job->runs->len};
    post(fleet, (Event){id, pending});
    return id;
}

static void cancel(Dispatcher *dispatcher, uint64_t id) {
    if (id)
        post((Fleet *)dispatcher,
             (Event){id, .outcome = outcome_unavailable("cancelled"), .is_cancellation = true});
}

static char *describe(Dispatcher *dispatcher, json_t *runners) {
    Fleet *fleet = (Fleet *)dispatcher;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    json_auto_t *copy = json_deep_copy(fleet->runners);
    json_array_extend(runners, copy);
    return g_strdup(fleet->failure);
}

static void stop(Dispatcher *dispatcher) {
    Fleet *fleet = (Fleet *)dispatcher;
    fleet->stopping = true;
    post(fleet, (Event){0});
    g_thread_join(fleet->clerk);
    g_thread_join(fleet->listener);
    for (Event *late; (late = g_async_queue_try_pop(fleet->events)); g_free(late))
        outcome_free(late->outcome);
    g_async_queue_unref(fleet->events);
    redis_free(fleet->redis);
    redis_free(fleet->listening);
    g_hash_table_unref(fleet->pending);
    g_hash_table_unref(fleet->served_us);
    json_decref(fleet->runners);
    g_free(fleet->failure);
    g_free(fleet->id);
}

Dispatcher *fleet_start(GError **error) {
    static const Backend backend = {"redis", submit, cancel, describe, stop};
    g_autoptr(Redis) redis = redis_open(error);
    Redis *listening = redis ? redis_open(error) : NULL;
    if (!listening)
        return NULL;
    Fleet *fleet = g_new(Fleet, 1);
    *fleet = (Fleet){
        .base.backend = &backend,
        .id = random_token(),
        .events = g_async_queue_new(),
        .redis = g_steal_pointer(&redis),
        .listening = listening,
        .pending = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, pending_free),
        .served_us = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .started_us = g_get_monotonic_time(),
    };
    call_roll(fleet);
    fleet->clerk = backend_thread("clerk", run_clerk, fleet);
    fleet->listener = backend_thread("listener", run_listener, fleet);
    return &fleet->base;
}
