#include "app/assessments/summary.h"

#include <math.h>

#include "analysis/analysis.h"
#include "app/assessments/assessment.h"
#include "app/service/scheduler.h"
#include "base/settings.h"

enum {
    WINDOW_DAYS = 30,
};

#define AWAITING_REVIEW \
    " FROM assessments a JOIN risk_flags f ON f.attempt_id = a.result_id WHERE a.decision IS NULL"
#define RECENT " FROM assessment_attempts WHERE graded_at >= $1 AND regrade_id IS NULL"

json_t *count_by_status(GError **error) {
    return counts_of(
        db_rows(error, "SELECT status AS name, COUNT(*) AS total FROM assessments GROUP BY status"),
        WORD_LIST("ASSIGNED", "IN_PROGRESS", "SUBMITTED", "REVIEWED", "EXPIRED"));
}

json_t *count_risk_backlog(GError **error) {
    return counts_of(db_rows(error,
                             "SELECT f.type AS name, COUNT(DISTINCT a.id) AS total" AWAITING_REVIEW
                             " GROUP BY f.type"),
                     WORD_LIST(FLAG_STARTER, FLAG_LOW_SIGNAL, FLAG_STUFFING));
}

json_t *mean_score(GError **error) {
    json_auto_t *row = db_row(error, "SELECT AVG(t.score) AS mean FROM assessments a"
                                     " JOIN assessment_attempts t ON t.id = a.result_id");
    return json_at(row, "mean") ? json_incref(json_at(row, "mean")) : json_null();
}

static const char *reason_in(const json_t *health) {
    if (setting_enabled("unsafe-no-sandbox"))
        return "the server runs code without a sandbox, which is for previews only";
    const char *reason = json_text_at(health, "fail_closed_reason");
    return json_flag_at(health, "is_ready") ? NULL : reason ? reason : "no runner is ready";
}

char *fail_closed_reason(void) {
    json_auto_t *health = dispatcher_health(scheduler_dispatcher());
    return g_strdup(reason_in(health));
}

json_t *runner_health(GError **error) {
    json_auto_t *seen = dispatcher_health(scheduler_dispatcher());
    const char *reason = reason_in(seen);
    int64_t stored = db_number(error, "SELECT COUNT(*) FROM tasks WHERE kind = 'grade attempt'");
    return json_pack("{ss ss ss sb sb ss? sb sI so}", "status", reason ? "DOWN" : "UP", "mode",
                     json_text_or_empty(seen, "mode"), "runner_version", "assay " ASSAY_VERSION,
                     "is_judge0_configured", json_flag_at(seen, "judge0_configured"),
                     "is_fail_closed", reason != NULL, "fail_closed_reason", reason,
                     "is_network_disabled", !setting_enabled("unsafe-no-sandbox"), "queue_depth",
                     (json_int_t)MAX(stored, scheduler_depth()), "checked_at",
                     time_to_json(now_ms()));
}

/* Every day of the window, so that a chart has no gaps. Adds each count to `totals` too. */
static json_t *verdicts_by_day(int64_t since_ms, json_t *totals, GError **error) {
    json_t *days = json_array();
    for (int i = 0; i < WINDOW_DAYS; i++) {
        json_auto_t *start = time_to_json(since_ms + i * DAY_MS);
        json_array_append_new(days, json_pack("{ss# s{}}", "day", json_string_value(start),
                                              (int)strlen("2000-01-01"), "verdicts"));
    }
    json_auto_t *rows = db_rows(error,
                                "SELECT (graded_at - $1) / 86400000 AS place, verdict, COUNT(*) AS"
                                " total" RECENT " GROUP BY 1, 2",
                                since_ms);
    JSON_EACH (row, rows) {
        const char *verdict = json_text_at(row, "verdict");
        json_t *day = json_array_get(days, (size_t)json_integer_at(row, "place"));
        json_object_set(json_at(day, "verdicts"), verdict, json_at(row, "total"));
        json_object_set_new(
            totals, verdict,
            json_integer(json_integer_at(totals, verdict) + json_integer_at(row, "total")));
    }
    return days;
}

static json_t *percentage(int64_t part, int64_t whole) {
    return json_real(whole ? round(1000.0 * (double)part / (double)whole) / 10 : 0);
}

static void add_rates(json_t *summary, int64_t since_ms, GError **error) {
    static const char *const rates[][2] = {
        {"accepted_rate", "ACCEPTED"},
        {"wrong_answer_rate", "WRONG_ANSWER"},
        {"runtime_error_rate", "RUNTIME_ERROR"},
        {"compile_error_rate", "COMPILE_ERROR"},
        {"timeout_rate", "TIME_LIMIT_EXCEEDED"},
        {"policy_blocked_rate", "POLICY_BLOCKED"},
        {"runner_unavailable_rate", "RUNNER_UNAVAILABLE"},
    };
    json_auto_t *totals = json_object();
    json_object_set_new(summary, "verdicts_by_day", verdicts_by_day(since_ms, totals, error));
    int64_t attempts = sum_of_counts(totals);
    int64_t failures =
        json_integer_at(totals, "POLICY_BLOCKED") + json_integer_at(totals, "RUNNER_UNAVAILABLE");
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        json_object_set_new(summary, rates[i][0],
                            percentage(json_integer_at(totals, rates[i][1]), attempts));
    json_object_update_new(summary,
                           json_pack("{sI sI so}", "attempts", (json_int_t)attempts,
                                     "sandbox_failures", (json_int_t)failures,
                                     "sandbox_failure_rate", percentage(failures, attempts)));
}

static void add_averages(json_t *summary, int64_t since_ms, GError **error) {
    json_object_update_new(
        summary, db_row(error,
                        "SELECT AVG(time_ms) AS average_time_ms, AVG(similarity_score) AS"
                        " average_similarity_score, AVG(CAST(integrity_risk AS DOUBLE PRECISION))"
                        " AS average_integrity_risk" RECENT " AND score IS NOT NULL",
                        since_ms));
    json_object_update_new(
        summary, db_row(error,
                        "SELECT MIN(time_ms) AS p95_time_ms FROM (SELECT time_ms, CUME_DIST() OVER"
                        " (ORDER BY time_ms) AS share" RECENT " AND score IS NOT NULL) ranked"
                        " WHERE share >= 0.95",
                        since_ms));
}

json_t *assessments_summary(G_GNUC_UNUSED const Call *call, GError **error) {
    json_t *statuses = count_by_status(error), *health = runner_health(error);
    json_t *decisions =
        counts_of(db_rows(error, "SELECT decision AS name, COUNT(*) AS total FROM"
                                 " assessments WHERE decision IS NOT NULL GROUP BY decision"),
                  WORD_LIST("PASS", "HOLD", "REJECT"));
    json_t *summary = json_pack(
        "{sI so so so sO sI so so sb}", "total_assignments", (json_int_t)sum_of_counts(statuses),
        "status_distribution", statuses, "decisions", decisions, "average_score", mean_score(error),
        "queue_depth", json_at(health, "queue_depth"), "risky_submissions",
        (json_int_t)db_number(error, "SELECT COUNT(DISTINCT a.id)" AWAITING_REVIEW), "risk_backlog",
        count_risk_backlog(error), "runner_health", health, "is_demo", setting_enabled("demo"));
    int64_t since_ms = (now_ms() / DAY_MS - (WINDOW_DAYS - 1)) * DAY_MS;
    add_rates(summary, since_ms, error);
    add_averages(summary, since_ms, error);
    return summary;
}
