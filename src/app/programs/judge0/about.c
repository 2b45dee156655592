#include "app/programs/judge0/about.h"

#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "app/programs/judge0/callback.h"
#include "app/programs/judge0/input.h"
#include "app/service/service.h"
#include "base/clock.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "dispatch/judge0/wire.h"
#include "runner/language.h"
#include "store/db.h"

enum {
    COUNTED_DAYS = 30
};

static const char *const status_names[] = {
    [JUDGE0_IN_QUEUE] = "In Queue",
    [JUDGE0_PROCESSING] = "Processing",
    [JUDGE0_ACCEPTED] = "Accepted",
    [JUDGE0_WRONG_ANSWER] = "Wrong Answer",
    [JUDGE0_TIME_LIMIT] = "Time Limit Exceeded",
    [JUDGE0_COMPILATION_ERROR] = "Compilation Error",
    [JUDGE0_SIGSEGV] = "Runtime Error (SIGSEGV)",
    [JUDGE0_SIGXFSZ] = "Runtime Error (SIGXFSZ)",
    [JUDGE0_SIGFPE] = "Runtime Error (SIGFPE)",
    [JUDGE0_SIGABRT] = "Runtime Error (SIGABRT)",
    [JUDGE0_NZEC] = "Runtime Error (NZEC)",
    [JUDGE0_OTHER_SIGNAL] = "Runtime Error (Other)",
    [JUDGE0_INTERNAL_ERROR] = "Internal Error",
    [JUDGE0_EXEC_FORMAT_ERROR] = "Exec Format Error",
};

json_t *judge0_status(int64_t id) {
    return json_pack("{sI ss}", "id", (json_int_t)id, "description", status_names[id]);
}

json_t *judge0_statuses(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    json_t *list = json_array();
    for (int id = JUDGE0_IN_QUEUE; id <= JUDGE0_EXEC_FORMAT_ERROR; id++)
        json_array_append_new(list, judge0_status(id));
    return list;
}

/* Each language that some runner has, with its toolchain. */
static json_t *toolchains(void) {
    json_auto_t *health = dispatcher_health(scheduler_dispatcher());
    json_t *found = json_object();
    JSON_EACH (runner, json_at(health, "runners"))
        JSON_EACH (language, json_at(runner, "languages"))
            json_object_set(found, json_text_or_empty(language, "name"),
                            json_at(language, "toolchain"));
    return found;
}

/* Every id of a language leads to the one toolchain that is installed, and says so. */
static json_t *named(const json_t *installed, int64_t id) {
    const Judge0Language *row = judge0_language_of_id(id);
    const char *title = language_find_runnable(row->language)->title;
    const char *toolchain = row->source_file ? json_text_or_empty(installed, row->language) : "";
    /* TypeScript's toolchain starts with Node's version, which would pass for its own. */
    const char *wanted = g_str_equal(row->language, "typescript") ? "(.+)" : "(\\d+(?:\\.\\d+)+)";
    g_autofree char *version = pattern_capture((Span){toolchain, strlen(toolchain)}, wanted);
    return json_pack("{sI so}", "id", (json_int_t)id, "name",
                     version ? json_sprintf("%s (%s)", title, version) : json_string(title));
}

json_t *judge0_language(int64_t id) {
    json_auto_t *installed = toolchains();
    return named(installed, id);
}

/* While no runner has been heard from, none is left out. */
json_t *judge0_languages_active(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    json_auto_t *installed = toolchains();
    json_t *list = json_array();
    for (const Judge0Language *row = judge0_languages; row->language; row++)
        for (const int *id = row->ids; *id; id++)
            if (!json_object_size(installed) || json_at(installed, row->language))
                json_array_append_new(list, named(installed, *id));
    return list;
}

json_t *judge0_languages_all(const Call *call, GError **error) {
    json_t *list = judge0_languages_active(call, error);
    JSON_EACH (language, list)
        json_object_set_new(language, "is_archived", json_false());
    return list;
}

json_t *judge0_language_details(const Call *call, GError **error) {
    gint64 id = 0;
    g_ascii_string_to_signed(call->id, 10, 1, G_MAXINT, &id, NULL);
    const Judge0Language *row = judge0_language_of_id(id);
    if (!row)
        return fail_null(error, ERROR_NOT_FOUND, "there is no such language");
    /* No command line stands behind a warm runtime. Clients only ask whether there is a compiler.
     */
    json_t *language = judge0_language(id);
    json_object_update_new(language,
                           json_pack("{sb ss? ss? ss}", "is_archived", false, "source_file",
                                     row->source_file, "compile_cmd",
                                     row->compiled ? "(built in)" : NULL, "run_cmd", "(built in)"));
    return language;
}

json_t *judge0_about(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    return json_pack("{ss ss ss ss}", "version", JUDGE0_VERSION, "homepage", service_url(),
                     "source_code", "", "maintainer", "assay " ASSAY_VERSION);
}

static json_int_t queue_share(void) {
    return ((json_int_t)setting_number("queue-size") + 1) / 2;
}

json_t *judge0_config(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    json_t *config = json_pack("{sb sb sb s[] si sf sI sf}", "allow_enable_network", false,
                               "maintenance_mode", false, "use_docs_as_homepage", false,
                               "allowed_languages_for_compile_options", "callbacks_max_tries",
                               CALLBACK_TRIES, "callbacks_timeout", (double)CALLBACK_SECONDS,
                               "max_queue_size", queue_share(), "submission_cache_duration", 0.0);
    static const char *const allowed[] = {"allow_enable_per_process_and_thread_time_limit",
                                          "allow_enable_per_process_and_thread_memory_limit",
                                          "enable_wait_result",
                                          "enable_compiler_options",
                                          "enable_command_line_arguments",
                                          "enable_callbacks",
                                          "enable_additional_files",
                                          "enable_batched_submissions",
                                          "enable_submission_delete"};
    for (size_t i = 0; i < G_N_ELEMENTS(allowed); i++)
        json_object_set_new(config, allowed[i], json_true());
    judge0_input_describe(config);
    return config;
}

json_t *judge0_system(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    struct utsname names = {0};
    struct sysinfo sizes = {0};
    uname(&names);
    sysinfo(&sizes);
    return json_pack("{ss so so so}", "Architecture", names.machine, "CPU(s)",
                     json_sprintf("%u", g_get_num_processors()), "Mem",
                     json_sprintf("%luMi", sizes.totalram * sizes.mem_unit >> 20), "Swap",
                     json_sprintf("%luMi", sizes.totalswap * sizes.mem_unit >> 20));
}

json_t *judge0_workers(G_GNUC_UNUSED const Call *call, GError **error) {
    json_auto_t *health = dispatcher_health(scheduler_dispatcher());
    json_int_t slots = json_integer_at(health, "slots"), busy = 0;
    JSON_EACH (runner, json_at(health, "runners"))
        busy += json_integer_at(runner, "busy");
    return json_pack("[{ss sI sI sI sI si si}]", "queue", JUDGE0_VERSION, "size",
                     (json_int_t)queue_depth(error), "available", slots, "idle",
                     MAX(slots - busy, 0), "working", busy, "paused", 0, "failed", 0);
}

static json_t *count_by_day(const char *user_id, GError **error) {
    int64_t today = now_ms() / DAY_MS;
    json_auto_t *rows =
        db_rows(error,
                "SELECT created_at / 86400000 AS day, COUNT(*) AS count FROM judge0_submissions"
                " WHERE user_id = $1 AND created_at >= $2 GROUP BY 1",
                user_id, (today - COUNTED_DAYS) * DAY_MS);
    json_t *days = json_object();
    json_t *counts = json_pack("{so}", "last_30_days", days);
    for (int64_t day = today; day >= today - COUNTED_DAYS; day--) {
        json_int_t count = 0;
        JSON_EACH (row, rows)
            count += json_integer_at(row, "day") == day ? json_integer_at(row, "count") : 0;
        json_auto_t *start = time_to_json(day * DAY_MS);
        g_autofree char *date = g_strndup(json_string_value(start), strlen("YYYY-MM-DD"));
        json_object_set_new(day == today ? counts : days, day == today ? "today" : date,
                            json_integer(count));
    }
    return counts;
}

json_t *judge0_statistics(const Call *call, GError **error) {
    const char *user_id = call->actor->id;
    json_auto_t *counts = count_by_day(user_id, error);
    json_auto_t *by_language =
        db_rows(error,
                "SELECT language_id AS language, COUNT(*) AS count FROM judge0_submissions"
                " WHERE user_id = $1 GROUP BY 1 ORDER BY 2 DESC, 1",
                user_id);
    json_auto_t *by_status =
        db_rows(error,
                "SELECT status_id AS status, COUNT(*) AS count FROM judge0_submissions"
                " WHERE user_id = $1 GROUP BY 1 ORDER BY 2 DESC, 1",
                user_id);
    int64_t bytes = db_number(
        error, "SELECT CAST(SUM(size) AS BIGINT) FROM judge0_submissions WHERE user_id = $1",
        user_id);
    if (*error)
        return NULL;
    json_int_t total = 0;
    JSON_EACH (row, by_language)
        json_object_set_new(row, "language", judge0_language(json_integer_at(row, "language")));
    JSON_EACH (row, by_status) {
        json_int_t id = json_integer_at(row, "status");
        json_object_set_new(row, "status",
                            json_pack("{sI ss}", "id", id, "name", status_names[id]));
        total += json_integer_at(row, "count");
    }
    json_object_set_new(counts, "total", json_integer(total));
    g_autofree char *pretty = g_format_size((guint64)bytes);
    return json_pack("{so so sO sO sO s{ss sI}}", "created_at", time_to_json(now_ms()),
                     "cached_until", time_to_json(now_ms()), "submissions", counts, "languages",
                     by_language, "statuses", by_status, "database", "size_pretty", pretty,
                     "size_in_bytes", (json_int_t)bytes);
}
