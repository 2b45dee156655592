#include "app/service/service.h"

#include <curl/curl.h>
#include <malloc.h>
#include <stdatomic.h>

#include "app/service/data_folder.h"
#include "app/service/mail.h"
#include "app/service/metrics.h"
#include "app/service/workers.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/settings.h"
#include "runner/language.h"
#include "store/db.h"

enum {
    SWEEPS_PER_EXPIRY = 60,
    SWEEPS_PER_TRIM = 5,
};

static const Feature *const features[] = {
    &accounts_feature,    &catalog_feature, &submissions_feature,
    &assessments_feature, &judge0_feature,  NULL,
};

static const Metric queue_gauge = {"queue_depth", METRIC_GAUGE, "Stored tasks that wait or run"};
static const Metric slots_gauge = {"runner_slots", METRIC_GAUGE, "Jobs that can run at once"};
static const Metric ready_gauge = {"runner_ready", METRIC_GAUGE, "1 while jobs can be run"};

static char *public_url;
static atomic_bool draining;
static GMutex sweeping;

const char *service_url(void) {
    return public_url;
}

static void sweep(const Feature *feature, bool expire) {
    g_autoptr(GError) error = NULL;
    if (feature->sweep)
        feature->sweep(&error);
    if (feature->expire && expire)
        feature->expire(now_ms() - (int64_t)(setting_number("retention-days") * DAY_MS), &error);
    log_failure("a periodic job failed", &error);
}

static void *keep_house(G_GNUC_UNUSED void *data) {
    for (unsigned round = 0; !draining; round++, g_usleep(G_USEC_PER_SEC)) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sweeping);
        for (const Feature *const *feature = features; *feature; feature++)
            sweep(*feature, round % SWEEPS_PER_EXPIRY == 0);
        if (round % SWEEPS_PER_TRIM == 0 && scheduler_depth() == 0) {
            db_trim();
            malloc_trim(0);
        }
    }
    return NULL;
}

/* On a thread of its own, so that no slow sweep costs a lease. */
static void *keep_leases(G_GNUC_UNUSED void *data) {
    for (; !draining || !workers_are_idle(); g_usleep(G_USEC_PER_SEC)) {
        g_autoptr(GError) error = NULL;
        workers_renew(&error);
    }
    return NULL;
}

static GPtrArray *task_kinds(void) {
    GPtrArray *kinds = g_ptr_array_new();
    for (const Feature *const *feature = features; *feature; feature++)
        for (size_t i = 0; i < G_N_ELEMENTS((*feature)->tasks) && (*feature)->tasks[i]; i++)
            g_ptr_array_add(kinds, (void *)(*feature)->tasks[i]);
    return kinds;
}

static bool check_settings(GError **error) {
    const char *from = setting_text("mail-from");
    if (mail_is_configured() && !(from && mail_address_is_plain(from)))
        return fail(error, ERROR_INPUT, "--smtp-url needs --mail-from, with a plain address");
    return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", setting_text("metrics-prefix"), 0, 0) ||
           fail(error, ERROR_INPUT, "--metrics-prefix may have letters, digits and _");
}

bool service_start(const char *url, GError **error) {
    public_url = g_strdup(url);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    if (!check_settings(error) || !store_open(STORE_SERVE, error))
        return false;
    g_autofree char *data = data_folder(), *examples = path_bundled("examples");
    Dispatcher *dispatcher = dispatcher_start((const char *[]){data, examples, NULL}, error);
    if (!dispatcher)
        return false;
    scheduler_start(dispatcher);
    json_decref(dispatcher_health(dispatcher)); /* which starts the survey of its toolchains */
    for (const Feature *const *feature = features; *feature; feature++)
        if ((*feature)->start)
            (*feature)->start(error);
    if (*error || !workers_start(task_kinds(), error))
        return false;
    g_thread_unref(g_thread_new("leases", keep_leases, NULL));
    g_thread_unref(g_thread_new("house", keep_house, NULL));
    return true;
}

void service_seed(const Demo *demo, GError **error) {
    for (const Feature *const *feature = features; *feature && !*error; feature++)
        if ((*feature)->seed)
            (*feature)->seed(demo, error);
}

void service_drain(void) {
    draining = true;
    workers_drain();
}

bool service_is_idle(void) {
    return workers_are_idle() && scheduler_depth() == 0;
}

/* A runner that is not waited for cleans up by itself when this process has gone. */
void service_stop(bool quiet) {
    g_autoptr(GError) error = NULL;
    workers_let_go(&error);
    log_failure("cannot hand tasks back; their leases will run out", &error);
    if (quiet && g_mutex_trylock(&sweeping))
        dispatcher_free(scheduler_dispatcher());
}

char *service_metrics(GError **error) {
    static GMutex one_at_a_time;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&one_at_a_time);
    metric_record(&queue_gauge, queue_depth(error));
    json_auto_t *health = dispatcher_health(scheduler_dispatcher());
    metric_record(&ready_gauge, json_flag_at(health, "is_ready"));
    metric_record(&slots_gauge, dispatcher_slots(scheduler_dispatcher()));
    for (const Feature *const *feature = features; *feature; feature++)
        if ((*feature)->measure)
            (*feature)->measure(error);
    return *error ? NULL : metrics_to_text();
}

json_t *service_health(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    return json_pack("{ss}", "status", "ok");
}

/* A server without runners still takes work and shows results, so it is ready. */
json_t *service_readiness(const Call *call, GError **error) {
    if (draining)
        return fail_null(error, ERROR_UNAVAILABLE, "the server is stopping");
    db_number(error, "SELECT MAX(number) FROM migrations");
    return *error ? NULL : service_health(call, error);
}

json_t *service_runners(G_GNUC_UNUSED const Call *call, GError **error) {
    json_t *health = dispatcher_health(scheduler_dispatcher());
    json_object_set_new(health, "queue_depth", json_integer(queue_depth(error)));
    return health;
}

json_t *service_about(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    json_t *list = json_array();
    for (const Language *language = languages; language->name; language++)
        json_array_append_new(list,
                              json_pack("{ss ss ss sb}", "name", language->name, "title",
                                        language->title, "entry_name", language->entry_name,
                                        "has_unit_tests", language_supports(language, TEST_UNIT)));
    return json_pack("{ss sb sb sb sb so}", "version", ASSAY_VERSION, "is_demo",
                     setting_enabled("demo"), "is_signup_open", setting_enabled("open-signup"),
                     "has_mail", mail_is_configured(), "is_unsafe",
                     setting_enabled("unsafe-no-sandbox"), "languages", list);
}
