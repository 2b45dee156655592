/* The taker reads and claims entries while there is room. The reporter sends outcomes and
 * heartbeats, so neither waits behind a blocking read. */
#include "dispatch/redis/member.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "dispatch/backend.h"
#include "dispatch/redis/protocol.h"
#include "dispatch/redis/roster.h"

enum {
    MOST_DELIVERIES = 3,
    KEPT_SET_ASIDE = 100,
    /* After a job this short, each slot holds one more in reserve, which hides the way to Redis. */
    QUICK_JOB_US = 100000,
};

typedef struct {
    Member *member;
    const char *language;
    char *entry, *from;
    uint64_t id, local_id;
    int64_t taken_us;
    GBytes *outcome; /* NULL once it has ended: the job is handed back */
    bool dropped;    /* its entry has gone, so nobody wants the outcome */
} Taken;

struct Member {
    char *id;
    Dispatcher *local;
    json_t *survey;
    GPtrArray *languages; /* borrowed from the survey */
    Redis *taking, *reporting;
    BlobCache *blobs;
    GThread *taker, *reporter;
    GAsyncQueue *ended; /* Taken; the member itself is the order to stop */
    atomic_bool draining, leaving, taker_done, connected;
    atomic_bool
        broken;  /* without a sandbox, it would fail jobs faster than others could run them */
    GMutex lock; /* over the rest */
    GCond roomier;
    GPtrArray *held;      /* Taken, until reported */
    const Taken *suspect; /* claimed from a dead runner */
    int64_t claim_us;
    bool quick;
};

static void taken_free(void *data) {
    Taken *taken = data;
    g_free(taken->entry);
    g_free(taken->from);
    g_bytes_unref(taken->outcome);
    g_free(taken);
}

static unsigned offered_slots(const Member *member) {
    return member->draining || member->broken ? 0 : dispatcher_slots(member->local);
}

static void end_with(Outcome *owned, void *data) {
    g_autoptr(Outcome) outcome = owned;
    Taken *taken = data;
    if (!taken->member->leaving || outcome->verdict != VERDICT_RUNNER_UNAVAILABLE) {
        g_autoptr(Message) message = message_of_outcome(taken->id, outcome);
        taken->outcome = message_pack(message);
    }
    g_async_queue_push(taken->member->ended, taken);
}

static void set_aside(Member *member, Taken *taken, const Reply *job) {
    redis_queue(member->taking, "XADD " KEY_SET_ASIDE " MAXLEN %d * language %s job %b",
                KEPT_SET_ASIDE, taken->language, job->str, job->len);
    g_autofree char *why = g_strdup_printf(
        "the job was set aside, because %d runners died while they held it", MOST_DELIVERIES);
    end_with(outcome_unavailable(why), taken);
}

/* `deaths` counts the runners that held the entry before. */
static void take(Member *member, const char *language, const Reply *entry, long long deaths) {
    const Reply *field = entry_field(entry, "job");
    g_autoptr(Message) message = message_of_field(field);
    Taken *taken = g_new(Taken, 1);
    *taken = (Taken){member,
                     language,
                     g_strdup(reply_text(reply_at(entry, 0))),
                     g_strdup(reply_text(entry_field(entry, "from"))),
                     message ? message->id : 0,
                     .taken_us = g_get_monotonic_time()};
    g_mutex_lock(&member->lock);
    g_ptr_array_add(member->held, taken);
    member->suspect = deaths ? taken : member->suspect;
    g_mutex_unlock(&member->lock);
    if (!message || !taken->from || !blobs_attach(member->blobs, member->taking, message)) {
        g_async_queue_push(member->ended, taken);
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = message_to_job(message, &error);
    if (deaths >= MOST_DELIVERIES) {
        set_aside(member, taken, field);
    } else if (!job) {
        end_with(outcome_unavailable(error->message), taken);
    } else {
        uint64_t local_id = dispatcher_submit(member->local, job, end_with, taken);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&member->lock);
        /* Only this thread adds to the list, so no other job can have got the same address. */
        if (g_ptr_array_find(member->held, taken, NULL))
            taken->local_id = local_id;
    }
}

static bool claim_orphan(Member *member, const char *language) {
    Redis *redis = member->taking;
    int idle_ms = (int)(fleet_timeout_us() / 1000);
    g_autoptr(Reply) idle = redis_ask(
        redis, "XPENDING " KEY_JOBS "%s " RUNNER_GROUP " IDLE %d - + 1", language, idle_ms);
    const char *id = reply_text(reply_at(reply_at(idle, 0), 0));
    const Reply *deliveries = reply_at(reply_at(idle, 0), 3);
    if (!id || !deliveries)
        return false;
    g_autoptr(Reply) claimed = redis_ask(redis, "XCLAIM " KEY_JOBS "%s " RUNNER_GROUP " %s %d %s",
                                         language, member->id, idle_ms, id);
    if (reply_size(reply_at(claimed, 0)))
        take(member, language, reply_at(claimed, 0), MAX(deliveries->integer, 1));
    else if (reply_size(claimed)) /* before Redis 7, a deleted entry stays pending */
        entry_remove(redis, language, id);
    return claimed != NULL;
}

/* One at a time, so that a job which kills runners cannot take the same neighbours with it twice.
 */
static void claim_if_due(Member *member) {
    g_mutex_lock(&member->lock);
    bool due = !member->suspect && !member->broken && g_get_monotonic_time() >= member->claim_us;
    member->claim_us = due ? g_get_monotonic_time() + fleet_tick_us() : member->claim_us;
    g_mutex_unlock(&member->lock);
    FOR_EACH (char, language, due ? member->languages : NULL)
        if (claim_orphan(member, language))
            return;
}

/* Returns how many jobs there is room for; 0 after a while if there is none. */
static int await_room(Member *member) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&member->lock);
    for (bool waited = false;; waited = true) {
        int room = (int)(offered_slots(member) << member->quick) - (int)member->held->len;
        if (room > 0 || waited)
            return MAX(room, 0);
        g_cond_wait_until(&member->roomier, &member->lock,
                          g_get_monotonic_time() + fleet_tick_us());
    }
}

static Reply *read_entries(Member *member, int count) {
    g_autofree char *head =
        g_strdup_printf("XREADGROUP GROUP " RUNNER_GROUP " %s COUNT %d BLOCK %d STREAMS",
                        member->id, count, BLOCK_MS);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autofree GStrv parts = g_strsplit(head, " ", -1);
    for (char **part = parts; *part; part++)
        g_ptr_array_add(words, *part);
    FOR_EACH (char, language, member->languages)
        g_ptr_array_add(words, g_strconcat(KEY_JOBS, language, NULL));
    for (unsigned i = 0; i < member->languages->len; i++)
        g_ptr_array_add(words, g_strdup(">"));
    redis_settle(member->taking);
    redis_queue_words(member->taking, words);
    return redis_next(member->taking);
}

static void join_groups(Member *member) {
    redis_ensure(member->taking);
    FOR_EACH (char, language, member->languages)
        redis_queue(member->taking, "XGROUP CREATE " KEY_JOBS "%s " RUNNER_GROUP " 0 MKSTREAM",
                    language);
    redis_settle(member->taking);
}

static void take_stream(Member *member, const Reply *stream) {
    const char *key = reply_text(reply_at(stream, 0));
    const Reply *entries = reply_at(stream, 1);
    FOR_EACH (char, language, member->languages) {
        g_autofree char *own = g_strconcat(KEY_JOBS, language, NULL);
        for (size_t i = 0; g_strcmp0(key, own) == 0 && i < reply_size(entries); i++)
            take(member, language, reply_at(entries, i), 0);
    }
}

static void *run_taker(void *data) {
    Member *member = data;
    while (!member->draining) {
        claim_if_due(member);
        int room = await_room(member);
        if (!room || member->draining)
            continue;
        g_autoptr(Reply) streams = read_entries(member, room);
        if (!streams) {
            g_usleep(RECONNECT_PAUSE_US);
            join_groups(member);
        }
        for (size_t i = 0; i < reply_size(streams); i++)
            take_stream(member, reply_at(streams, i));
    }
    member->taker_done = true;
    return NULL;
}

json_t *member_card(Member *member) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&member->lock);
    return runner_card(member->id, g_get_host_name(), offered_slots(member), member->held->len,
                       member->survey);
}

/* Claiming its own entries again shows that the runner lives, and which of them have gone. */
static void beat(Member *member) {
    Redis *redis = member->reporting;
    redis_ensure(redis);
    json_auto_t *health = dispatcher_health(member->local);
    member->broken = !json_is_true(json_at(health, "is_ready"));
    g_mutex_lock(&member->lock);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    g_ptr_array_extend(held, member->held, NULL, NULL);
    g_mutex_unlock(&member->lock);
    FOR_EACH (Taken, taken, held)
        redis_queue(redis, "XCLAIM " KEY_JOBS "%s " RUNNER_GROUP " %s 0 %s JUSTID", taken->language,
                    member->id, taken->entry);
    FOR_EACH (Taken, taken, held) {
        g_autoptr(Reply) kept = redis_next(redis);
        bool gone = kept ? !reply_size(kept) : g_str_has_prefix(redis->failure, "NOGROUP");
        g_mutex_lock(&member->lock);
        uint64_t local_id = taken->local_id;
        g_mutex_unlock(&member->lock);
        taken->dropped |= gone;
        if (gone && local_id)
            dispatcher_cancel(member->local, local_id);
    }
    json_auto_t *card = member_card(member);
    roster_announce(redis, card);
    member->connected = redis_confirm(redis);
}

static bool send_outcomes(Member *member, const GPtrArray *ended) {
    Redis *redis = member->reporting;
    FOR_EACH (Taken, taken, ended) {
        Span outcome = bytes_span(taken->outcome);
        if (taken->outcome && !taken->dropped) {
            redis_queue(redis, "XADD " KEY_OUTCOMES "%s * outcome %b", taken->from, outcome.data,
                        outcome.size);
            redis_queue(redis, "EXPIRE " KEY_OUTCOMES "%s %d", taken->from, KEPT_SECONDS);
        }
        entry_remove(redis, taken->language, taken->entry);
    }
    return redis_settle(redis);
}

static void release(Member *member, GPtrArray *ended) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&member->lock);
    FOR_EACH (Taken, taken, ended) {
        member->quick = g_get_monotonic_time() - taken->taken_us < QUICK_JOB_US;
        if (taken == member->suspect) {
            member->suspect = NULL;
            member->claim_us = 0;
        }
        g_ptr_array_remove_fast(member->held, taken);
    }
    g_ptr_array_set_size(ended, 0);
    g_cond_signal(&member->roomier);
}

/* Outcomes wait while Redis is away, unless the runner is to stop: others will then claim them. */
static void *run_reporter(void *data) {
    Member *member = data;
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    int64_t beat_us = g_get_monotonic_time() + fleet_tick_us();
    for (bool going = true; going;) {
        int64_t wait_us = beat_us - g_get_monotonic_time();
        for (void *next; (next = g_async_queue_timeout_pop(member->ended, MAX(wait_us, 0)));
             wait_us = 0) {
            if (next == member)
                going = false;
            else
                g_ptr_array_add(ended, next);
        }
        if (g_get_monotonic_time() >= beat_us) {
            beat(member);
            beat_us = g_get_monotonic_time() + fleet_tick_us();
        }
        if (ended->len && (send_outcomes(member, ended) || member->draining))
            release(member, ended);
    }
    return NULL;
}

static bool choose_languages(Member *member, const char *const *wanted, GError **error) {
    json_t *found = json_object_get(member->survey, "languages");
    json_t *chosen = json_array();
    for (size_t i = 0; i < json_array_size(found); i++) {
        const char *name = json_text_at(json_array_get(found, i), "name");
        if (!*wanted || g_strv_contains(wanted, name)) {
            json_array_append(chosen, json_array_get(found, i));
            g_ptr_array_add(member->languages, (char *)name);
        }
    }
    json_object_set_new(member->survey, "languages", chosen);
    for (; *wanted; wanted++)
        if (!g_ptr_array_find_with_equal_func(member->languages, *wanted, g_str_equal, NULL))
            return fail(error, ERROR_UNAVAILABLE,
                        "this host has no language \"%s\"; see \"assay doctor\"", *wanted);
    return true;
}

Member *member_join(const char *const *wanted, GError **error) {
    g_autoptr(Member) member = g_new0(Member, 1);
    g_autofree char *token = random_token();
    member->id = g_strndup(token, 12);
    member->languages = g_ptr_array_new();
    member->blobs = blob_cache_new();
    member->ended = g_async_queue_new();
    member->held = g_ptr_array_new_with_free_func(taken_free);
    if (!(member->taking = redis_open(error)) || !(member->reporting = redis_open(error)) ||
        !(member->local = dispatcher_start_local(NULL, error)))
        return NULL;
    member->survey = dispatcher_survey(member->local);
    if (!choose_languages(member, wanted, error))
        return NULL;
    join_groups(member);
    beat(member);
    member->reporter = backend_thread("reporter", run_reporter, member);
    member->taker = backend_thread("taker", run_taker, member);
    return g_steal_pointer(&member);
}

bool member_is_ready(const Member *member) {
    return member->connected && offered_slots(member);
}

bool member_drain(Member *member) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&member->lock);
    member->draining = true;
    g_cond_signal(&member->roomier);
    return member->taker_done && !member->held->len;
}

static void leave(Member *member) {
    member->leaving = true;
    member_drain(member);
    g_thread_join(member->taker);
    g_mutex_lock(&member->lock);
    FOR_EACH (Taken, taken, member->held)
        dispatcher_cancel(member->local, taken->local_id);
    g_mutex_unlock(&member->lock);
    while (!member_drain(member))
        g_usleep(G_USEC_PER_SEC / 100);
    g_async_queue_push(member->ended, member);
    g_thread_join(member->reporter);
    roster_leave(member->reporting, member->id);
    redis_settle(member->reporting);
}

void member_free(Member *member) {
    if (!member)
        return;
    if (member->taker)
        leave(member);
    dispatcher_free(member->local);
    redis_free(member->taking);
    redis_free(member->reporting);
    blob_cache_free(member->blobs);
    g_async_queue_unref(member->ended);
    g_ptr_array_unref(member->held);
    g_ptr_array_unref(member->languages);
    json_decref(member->survey);
    g_free(member->id);
    g_free(member);
}
