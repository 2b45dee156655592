#include "app/assessments/signals.h"

#include "app/assessments/assessment.h"
#include "app/assessments/summary.h"
#include "app/service/scheduler.h"

static const Metric
    assessments = {"code_assessments", METRIC_GAUGE, "Assessments by status", {"status"}},
    submissions = {"code_submissions",
                   METRIC_GAUGE,
                   "Attempts by verdict, or GRADING",
                   {"language", "status"}},
    gradings = {"code_grading_requests_total",
                METRIC_COUNTER,
                "Final gradings by verdict",
                {"language", "status"}},
    grading_latency = {"code_grading_latency_seconds", METRIC_HISTOGRAM,
                       "From a submission to its result"},
    average_score = {"code_grading_score", METRIC_GAUGE, "The mean of the scores that count"},
    risk_flags = {"code_review_risk_flags",
                  METRIC_GAUGE,
                  "Results with this flag that await review",
                  {"type"}},
    decisions = {"code_review_decisions_total", METRIC_COUNTER, "Reviews", {"decision", "status"}},
    client_failures = {"code_runner_client_failures_total",
                       METRIC_COUNTER,
                       "Jobs for which the runner gave no usable outcome",
                       {"language"}},
    runs = {"assessment_runner_requests_total",
            METRIC_COUNTER,
            "Runs and gradings by verdict",
            {"language", "status", "verdict"}},
    run_latency = {"assessment_runner_latency_seconds", METRIC_HISTOGRAM,
                   "Of a run or a grading, with its wait for a slot"},
    runner_depth = {"assessment_runner_queue_depth", METRIC_GAUGE,
                    "This server's jobs that wait or run"},
    sandbox_failures = {"assessment_runner_sandbox_failures_total",
                        METRIC_COUNTER,
                        "Runs that were blocked or could not be made",
                        {"reason"}},
    fail_closed = {"assessment_runner_fail_closed", METRIC_GAUGE,
                   "1 while no final score can be given"},
    judge0 = {"assessment_runner_judge0_configured", METRIC_GAUGE, "1 if a Judge0 server is set"};

const char *run_status(Verdict verdict) {
    return verdict == VERDICT_POLICY_BLOCKED ? "POLICY_BLOCKED"
           : verdict_is_fault(verdict)       ? "FAILED"
                                             : "COMPLETED";
}

void signal_run(const char *language, Verdict verdict, int64_t started_us) {
    metric_record(&runs, 1, language, run_status(verdict), verdict_name(verdict));
    metric_record(&run_latency, (double)(g_get_monotonic_time() - started_us) / G_USEC_PER_SEC);
    if (verdict == VERDICT_POLICY_BLOCKED || verdict_is_fault(verdict))
        metric_record(&sandbox_failures, 1, verdict_is_fault(verdict) ? "unavailable" : "policy");
}

void signal_grading(const char *language, Verdict verdict, double seconds) {
    metric_record(&gradings, 1, language, verdict_name(verdict));
    metric_record(&grading_latency, seconds);
}

void signal_runner_failure(const char *language) {
    metric_record(&client_failures, 1, language);
}

void signal_review(const char *decision, const char *status) {
    metric_record(&decisions, 1, decision, status);
}

/* Takes `counts`. */
static void set_gauge(const Metric *gauge, json_t *counts) {
    metric_zero(gauge);
    const char *label;
    json_t *count;
    json_object_foreach (counts, label, count)
        metric_record(gauge, json_integer_value(count), label);
    json_decref(counts);
}

/* A counter that is born at 1 hides its first event from rate(). */
static void start_counters(void) {
    for (const Language *language = languages; language->name; language++) {
        metric_record(&client_failures, 0, language->name);
        metric_record(&submissions, 0, language->name, "GRADING");
        metric_record(&gradings, 0, language->name, "ACCEPTED");
        metric_record(&runs, 0, language->name, "COMPLETED", "ACCEPTED");
    }
    for (const char *const *decision = WORD_LIST("PASS", "HOLD", "REJECT"); *decision; decision++)
        metric_record(&decisions, 0, *decision, "REVIEWED");
    metric_record(&sandbox_failures, 0, "policy");
    metric_record(&sandbox_failures, 0, "unavailable");
    metric_declare(&grading_latency);
    metric_declare(&run_latency);
}

void signals_measure(GError **error) {
    metric_zero(&submissions);
    start_counters();
    set_gauge(&assessments, count_by_status(error));
    set_gauge(&risk_flags, count_risk_backlog(error));
    json_auto_t *attempts = db_rows(
        error, "SELECT language, COALESCE(verdict, 'GRADING') AS status, COUNT(*) AS total FROM"
               " assessment_attempts WHERE attempt_number IS NOT NULL GROUP BY language, verdict");
    JSON_EACH (row, attempts)
        metric_record(&submissions, json_integer_at(row, "total"), json_text_at(row, "language"),
                      json_text_at(row, "status"));
    json_auto_t *mean = mean_score(error), *health = runner_health(error);
    metric_record(&average_score, json_number_value(mean));
    metric_record(&runner_depth, scheduler_depth());
    metric_record(&fail_closed, json_flag_at(health, "is_fail_closed"));
    metric_record(&judge0, json_flag_at(health, "is_judge0_configured"));
}
