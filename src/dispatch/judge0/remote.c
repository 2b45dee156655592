/* Dispatch to a Judge0 server: a thread for each job in flight, and one that watches its health. */
#include "dispatch/backend.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/settings.h"
#include "dispatch/judge0/client.h"
#include "dispatch/judge0/translation.h"
#include "dispatch/judge0/wire.h"
#include "runner/checker.h"
#include "runner/message.h"

enum {
    DEFAULT_SLOTS = 4,
    MOST_BATCH = 20,
    MOST_TRIES = 2,
    QUEUE_PATIENCE_MS = 120000,
    HEALTHY_PAUSE_US = 5 * G_USEC_PER_SEC,
    FAILED_PAUSE_US = G_USEC_PER_SEC,
};

typedef struct {
    uint64_t id;
    Message *job;
    OutcomeHandler handler;
    void *data;
    atomic_bool cancelled;
} Pending;

typedef struct {
    Dispatcher base;
    GPtrArray *threads;
    atomic_bool stopping;
    GMutex reporting; /* one handler at a time, as with the other back ends */
    GMutex lock;      /* over the rest */
    GCond changed;
    GQueue waiting, active;
    uint64_t last_id;
    json_t *host, *card; /* as last seen */
    char *failure;
} Remote;

/* One job on one thread. */
typedef struct {
    Judge0Client *client;
    const json_t *host;
} Session;

static Outcome *grade(const Session *session, const Job *job, GError **error);

static void name_toolchain(Outcome *outcome, const json_t *language) {
    const char *name = json_text_or_empty(language, "name");
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, ASSAY_VERSION);
    digest_add_text(&digest, name);
    outcome->toolchain = g_strconcat("Judge0: ", name, NULL);
    outcome->toolchain_id = digest_finish(&digest);
    outcome->isolation = g_strdup("judge0");
    outcome->accounting = g_strdup("judge0");
}

static Outcome *run_checker(const Job *checker, const void *session, GError **error) {
    return grade(session, checker, error);
}

static size_t batch_size(const json_t *host) {
    int64_t most = json_integer_at(host, "config.max_submission_batch_size");
    bool allowed = json_is_true(json_at(host, "config.enable_batched_submissions"));
    return allowed ? (size_t)CLAMP(most, 1, MOST_BATCH) : 1;
}

static bool is_decided(const Job *job, const Outcome *outcome) {
    const GPtrArray *runs = outcome->runs;
    return outcome->verdict == VERDICT_COMPILE_ERROR || runs->len == job->runs->len ||
           (job->stop_at_failure && runs->len &&
            ((RunOutcome *)runs->pdata[runs->len - 1])->verdict != VERDICT_ACCEPTED);
}

/* Does the next runs that the outcome lacks. */
static bool run_batch(const Session *session, const Job *job, Outcome *outcome, GError **error) {
    unsigned first = outcome->runs->len;
    json_auto_t *asked = json_array();
    int64_t patience_ms = QUEUE_PATIENCE_MS;
    for (unsigned i = first; i < job->runs->len && i - first < batch_size(session->host); i++) {
        const JobRun *run = job->runs->pdata[i];
        json_array_append_new(asked, submission_of_run(session->host, job, run));
        patience_ms += run->limits.wall_ms;
    }
    json_auto_t *finished = judge0_run(session->client, asked, patience_ms * 1000, error);
    for (unsigned i = 0; finished && i < json_array_size(asked) && !is_decided(job, outcome); i++) {
        const JobRun *run = job->runs->pdata[first + i];
        if (!outcome_add_submission(outcome, run, json_array_get(asked, i),
                                    json_array_get(finished, i), error))
            return false;
        if (outcome->verdict != VERDICT_COMPILE_ERROR &&
            !checker_judge(&job->checker, run, outcome->runs->pdata[first + i],
                           (CheckerRunner){run_checker, session}, error))
            return false;
    }
    return finished != NULL;
}

static Outcome *grade(const Session *session, const Job *job, GError **error) {
    const json_t *language = host_language(session->host, job->language);
    if (!language || (job->runs->len && !job->files->len)) {
        fail(error, ERROR_INPUT, language ? "the job has no solution" : "Judge0 has no %s",
             job->language);
        return NULL;
    }
    g_autoptr(Outcome) outcome = outcome_new();
    while (!is_decided(job, outcome))
        if (!run_batch(session, job, outcome, error))
            return NULL;
    outcome_sum_up(outcome, job->stop_at_failure);
    name_toolchain(outcome, language);
    return g_steal_pointer(&outcome);
}

static json_t *usable_host(Remote *remote, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    if (remote->failure)
        fail(error, ERROR_UNAVAILABLE, "%s", remote->failure);
    return remote->failure ? NULL : json_deep_copy(remote->host);
}

static Outcome *attempt(Remote *remote, const Pending *pending, GError **error) {
    g_autoptr(Job) job = message_to_job(pending->job, error);
    if (!job || !dispatcher_accepts(&remote->base, job->kind, error))
        return NULL;
    json_auto_t *host = usable_host(remote, error);
    g_autoptr(Judge0Client) client = judge0_client_new(&pending->cancelled);
    return host ? grade(&(Session){client, host}, job, error) : NULL;
}

static Outcome *carry_out(Remote *remote, const Pending *pending) {
    for (int tries = 1; !pending->cancelled; tries++) {
        g_autoptr(GError) error = NULL;
        Outcome *outcome = attempt(remote, pending, &error);
        if (outcome)
            return outcome;
        if (tries == MOST_TRIES || error->code == ERROR_INPUT)
            return outcome_unavailable(error->message);
    }
    return outcome_unavailable("cancelled");
}

static Pending *await_job(Remote *remote) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    while (!remote->waiting.length && !remote->stopping)
        g_cond_wait(&remote->changed, &remote->lock);
    Pending *pending = g_queue_pop_head(&remote->waiting);
    if (pending)
        g_queue_push_tail(&remote->active, pending);
    return pending;
}

static void *work(void *data) {
    Remote *remote = data;
    for (Pending *pending; (pending = await_job(remote)); g_free(pending)) {
        Outcome *outcome = carry_out(remote, pending);
        g_mutex_lock(&remote->lock);
        g_queue_remove(&remote->active, pending);
        g_mutex_unlock(&remote->lock);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->reporting);
        pending->handler(outcome, pending->data);
        message_free(pending->job);
    }
    return NULL;
}

static json_t *card_of(const Remote *remote, const json_t *host) {
    json_t *found = json_array();
    json_auto_t *survey = json_pack("{ss so}", "isolation", "judge0", "languages", found);
    for (const Judge0Language *row = judge0_languages; row->language; row++) {
        const json_t *language = host_language(host, row->language);
        g_autoptr(Outcome) named = outcome_new();
        name_toolchain(named, language);
        if (language)
            json_array_append_new(found, language_card(row->language, named));
    }
    g_autoptr(GUri) url = g_uri_parse(judge0_base_url(), G_URI_FLAGS_NONE, NULL);
    return runner_card("judge0", g_uri_get_host(url), remote->base.slots, 0, survey);
}

static void check_health(Remote *remote) {
    g_autoptr(Judge0Client) client = judge0_client_new(&remote->stopping);
    g_autoptr(GError) error = NULL;
    json_auto_t *config = judge0_get(client, "/config_info", &error);
    json_auto_t *offered = config ? judge0_get(client, "/languages", &error) : NULL;
    if (offered && !(json_is_object(config) && json_is_array(offered)))
        fail(&error, ERROR_UNAVAILABLE, "the server at JUDGE0_BASE_URL does not answer as Judge0");
    else if (offered && json_is_true(json_at(config, "maintenance_mode")))
        fail(&error, ERROR_UNAVAILABLE, "Judge0 is in maintenance mode");
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    g_free(remote->failure);
    remote->failure = error ? g_strdup(error->message) : NULL;
    json_decref(remote->host);
    json_decref(remote->card);
    remote->host = error ? NULL : json_pack("{sO sO}", "config", config, "languages", offered);
    remote->card = error ? NULL : card_of(remote, remote->host);
}

static bool await_next_check(Remote *remote) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    int64_t due_us =
        g_get_monotonic_time() + (remote->failure ? FAILED_PAUSE_US : HEALTHY_PAUSE_US);
    while (!remote->stopping && g_cond_wait_until(&remote->changed, &remote->lock, due_us))
        continue;
    return !remote->stopping;
}

static void *watch(void *remote) {
    while (await_next_check(remote))
        check_health(remote);
    return NULL;
}

static uint64_t submit(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler, void *data) {
    Remote *remote = (Remote *)dispatcher;
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){0, message_of_job(0, job), handler, data};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    g_queue_push_tail(&remote->waiting, pending);
    g_cond_broadcast(&remote->changed);
    return pending->id = ++remote->last_id;
}

/* `id` is NULL for every job. */
static void mark_cancelled(void *data, void *id) {
    Pending *pending = data;
    if (!id || pending->id == *(uint64_t *)id)
        pending->cancelled = true;
}

static void cancel_matching(Remote *remote, uint64_t *id) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    g_queue_foreach(&remote->waiting, mark_cancelled, id);
    g_queue_foreach(&remote->active, mark_cancelled, id);
    g_cond_broadcast(&remote->changed);
}

static void cancel(Dispatcher *dispatcher, uint64_t id) {
    cancel_matching((Remote *)dispatcher, &id);
}

static char *describe(Dispatcher *dispatcher, json_t *runners) {
    Remote *remote = (Remote *)dispatcher;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->lock);
    if (remote->card) {
        json_object_set_new(remote->card, "busy", json_integer(remote->active.length));
        json_array_append_new(runners, json_deep_copy(remote->card));
    }
    return g_strdup(remote->failure);
}

static void stop(Dispatcher *dispatcher) {
    Remote *remote = (Remote *)dispatcher;
    remote->stopping = true;
    cancel_matching(remote, NULL);
    FOR_EACH (GThread, thread, remote->threads)
        g_thread_join(thread);
    g_ptr_array_unref(remote->threads);
    json_decref(remote->host);
    json_decref(remote->card);
    g_free(remote->failure);
}

Dispatcher *judge0_start(GError **error) {
    static const Backend backend = {"judge0", submit, cancel, describe, stop, .only_cases = true};
    const char *url = judge0_base_url();
    if (!url || !g_regex_match_simple("^https?://[^/]", url, G_REGEX_CASELESS, 0) ||
        !g_uri_is_valid(url, G_URI_FLAGS_NONE, NULL)) {
        fail(error, ERROR_INPUT,
             "the runner mode judge0 needs an http or https URL in JUDGE0_BASE_URL");
        return NULL;
    }
    Remote *remote = g_new0(Remote, 1);
    remote->base.backend = &backend;
    remote->base.slots = setting_text("jobs") ? (unsigned)setting_number("jobs") : DEFAULT_SLOTS;
    remote->threads = g_ptr_array_new();
    check_health(remote);
    g_ptr_array_add(remote->threads, backend_thread("judge0-health", watch, remote));
    for (unsigned i = 0; i < remote->base.slots; i++)
        g_ptr_array_add(remote->threads, backend_thread("judge0", work, remote));
    return &remote->base;
}
