/* What is the same for every back end. */
#include "dispatch/backend.h"

#include <signal.h>

#include "base/error.h"
#include "base/json.h"
#include "base/settings.h"
#include "runner/language.h"

Dispatcher *dispatcher_start(const char *const *hidden, GError **error) {
    const char *chosen = setting_text("runner-mode");
    const char *mode = chosen ? chosen : setting_text("redis") ? "redis" : "local";
    if (g_ascii_strcasecmp(mode, "local") == 0)
        return dispatcher_start_local(hidden, error);
    if (g_ascii_strcasecmp(mode, "redis") == 0)
        return fleet_start(error);
    if (g_ascii_strcasecmp(mode, "judge0") == 0)
        return judge0_start(error);
    fail(error, ERROR_INPUT, "the runner mode is local, redis or judge0, not \"%s\"", mode);
    return NULL;
}

void dispatcher_free(Dispatcher *dispatcher) {
    if (!dispatcher)
        return;
    dispatcher->backend->stop(dispatcher);
    g_free(dispatcher->shortfalls);
    g_free(dispatcher);
}

unsigned dispatcher_slots(const Dispatcher *dispatcher) {
    unsigned slots = dispatcher->slots;
    return MAX(slots, 1);
}

const char *dispatcher_shortfalls(const Dispatcher *dispatcher) {
    return dispatcher->shortfalls ? dispatcher->shortfalls : "";
}

json_t *dispatcher_health(Dispatcher *dispatcher) {
    const char *mode = dispatcher->backend->mode;
    json_t *runners = json_array();
    g_autofree char *failure = dispatcher->backend->describe(dispatcher, runners);
    json_t *health =
        json_pack("{ss sb sn sb si so}", "mode", mode, "is_ready", !failure, "fail_closed_reason",
                  "judge0_configured", g_str_equal(mode, "judge0"), "slots",
                  failure ? 0 : (int)dispatcher->slots, "runners", runners);
    json_set_text(health, "fail_closed_reason", failure);
    return health;
}

bool dispatcher_accepts(Dispatcher *dispatcher, TestKind kind, GError **error) {
    return kind == TEST_CASES || !dispatcher->backend->only_cases ||
           fail(error, ERROR_INPUT, "the runner mode %s grades stdin cases only, not %s tests",
                dispatcher->backend->mode, test_kind_name(kind));
}

uint64_t dispatcher_submit(Dispatcher *dispatcher, const Job *job, OutcomeHandler handler,
                           void *data) {
    return dispatcher->backend->submit(dispatcher, job, handler, data);
}

void dispatcher_cancel(Dispatcher *dispatcher, uint64_t id) {
    dispatcher->backend->cancel(dispatcher, id);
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

GThread *backend_thread(const char *name, GThreadFunc function, void *data) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    GThread *thread = g_thread_new(name, function, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread;
}

json_t *language_card(const char *name, const Outcome *probe) {
    return json_pack("{ss ss ss}", "name", name, "toolchain", probe->toolchain, "toolchain_id",
                     probe->toolchain_id);
}

json_t *dispatcher_survey(Dispatcher *dispatcher) {
    json_t *found = json_array();
    json_t *survey = json_pack("{so}", "languages", found);
    const Language *const tables[] = {languages, plain_languages};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const Language *language = tables[i]; language->name; language++) {
            g_autoptr(Outcome) probe = dispatcher_probe(dispatcher, language->name);
            json_set_text(survey, "isolation", probe->isolation);
            if (probe->verdict == VERDICT_ACCEPTED)
                json_array_append_new(found, language_card(language->name, probe));
        }
    }
    return survey;
}

json_t *runner_card(const char *id, const char *host, unsigned slots, unsigned jobs,
                    const json_t *survey) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *seen_at = g_date_time_format(now, "%FT%TZ");
    const json_t *found = json_at(survey, "languages");
    return json_pack("{ss ss si si ss? so ss}", "id", id, "host", host, "slots", (int)slots, "busy",
                     (int)MIN(jobs, slots), "isolation", json_text_at(survey, "isolation"),
                     "languages", found ? json_deep_copy(found) : json_array(), "seen_at", seen_at);
}
