#include "app/submissions/results.h"

#include "app/service/metrics.h"
#include "base/clock.h"
#include "runner/verdict.h"
#include "store/db.h"

enum {
    EXPIRED_AT_ONCE = 1000,
    EXPIRY_ROUNDS = 100,
};

static const char *const log_keys[] = {"stdout", "stderr", "compile_output"};

static const Metric finished = {"submissions_total",
                                METRIC_COUNTER,
                                "Evaluation submissions that ended",
                                {"language", "verdict"}};

void results_store(const char *submission_id, size_t number, json_t *results, const char *feedback,
                   GError **error) {
    json_auto_t *row =
        db_row(error, "SELECT raw_json FROM attempts WHERE submission_id = $1 AND number = $2",
               submission_id, number);
    if (json_equal(json_at(results, "owner"), json_at(results, "outsider")))
        json_object_del(results, "outsider");
    const char *audience;
    json_t *result;
    json_object_foreach (results, audience, result) {
        json_t *logs = json_object();
        for (size_t i = 0; i < G_N_ELEMENTS(log_keys); i++) {
            json_copy_keys(logs, result, log_keys[i]);
            json_set_text(result, log_keys[i], "");
        }
        json_object_set_new(json_at(row, "raw"), audience, logs);
    }
    db_run(error,
           "UPDATE attempts SET finished_at = $3, results_json = $4, raw_json = $5, feedback = $6"
           " WHERE submission_id = $1 AND number = $2",
           submission_id, number, now_ms(), results, json_at(row, "raw"), feedback);
}

static Verdict verdict_of(const json_t *attempt) {
    Verdict verdict = VERDICT_RUNNER_UNAVAILABLE;
    verdict_parse(json_text_or_empty(attempt, "results.owner.verdict"), &verdict);
    return verdict;
}

/* As much of a line of results.jsonl as a scoreboard needs. Only a fault's message is in it, since
 * another may quote a hidden test. */
static json_t *tally_of(const json_t *attempts, const json_t *last) {
    json_t *tally =
        json_pack("{s[] ss}", "repairs", "repaired_verdict", verdict_name(verdict_of(last)));
    JSON_EACH (attempt, attempts) {
        if (attempt_index > 0) {
            json_array_append(json_at(tally, "repairs"), json_at(attempt, "reply"));
            continue;
        }
        json_object_update(tally, json_at(attempt, "reply"));
        json_copy_keys(tally, json_at(attempt, "results.owner"),
                       verdict_is_fault(verdict_of(attempt)) ? "verdict message"
                                                             : "verdict yardstick");
    }
    return tally;
}

void results_count(const char *suite_run_id, int64_t done, bool passed, bool fault,
                   GError **error) {
    if (!suite_run_id)
        return;
    db_run(error,
           "UPDATE suite_runs SET done = done + $2, passed = passed + $3, faults = faults + $4,"
           " finished_at = CASE WHEN done + $2 = total THEN COALESCE(finished_at, $5) END WHERE id "
           "= $1",
           suite_run_id, done, passed, fault, now_ms());
    db_notify(suite_run_id, error);
}

void results_conclude(const char *submission_id, GError **error) {
    json_auto_t *attempts = db_rows(
        error,
        "SELECT reply_json, results_json FROM attempts WHERE submission_id = $1 ORDER BY number",
        submission_id);
    const json_t *first = json_array_get(attempts, 0),
                 *last = json_array_get(attempts, json_array_size(attempts) - 1);
    const json_t *result = json_at(last, "results.owner");
    Verdict verdict = verdict_of(last);
    const char *status = verdict == VERDICT_ACCEPTED ? "passed"
                         : verdict_is_fault(verdict) ? "error"
                                                     : "failed";
    json_auto_t *tally = tally_of(attempts, last);
    json_auto_t *ended =
        db_row(error,
               "UPDATE submissions SET status = $2, finished_at = $3, attempt_count = $4, "
               "first_verdict = $5,"
               " verdict = $6, score = $7, passed = $8, total = $9,"
               " tally_json = CASE WHEN suite_run_id IS NOT NULL THEN $10 END"
               " WHERE id = $1 AND finished_at IS NULL RETURNING suite_run_id, model, language",
               submission_id, status, now_ms(), json_array_size(attempts),
               verdict_name(verdict_of(first)), verdict_name(verdict), json_at(result, "score"),
               json_at(result, "passed"), json_at(result, "total"), tally);
    if (!ended)
        return;
    results_count(json_text_at(ended, "suite_run_id"), 1, verdict_of(first) == VERDICT_ACCEPTED,
                  verdict_is_fault(verdict_of(first)), error);
    db_run(error,
           "INSERT INTO submission_counts AS c VALUES ($1, $2, $3, $4, 1)"
           " ON CONFLICT (day_at, model, language, verdict) DO UPDATE SET count = c.count + 1",
           now_ms() / DAY_MS * DAY_MS, json_text_or_empty(ended, "model"),
           json_at(ended, "language"), verdict_name(verdict));
    db_notify(submission_id, error);
    metric_record(&finished, 1, json_text_at(ended, "language"), verdict_name(verdict));
}

json_t *results_show(const char *submission_id, bool is_owner, GError **error) {
    json_t *attempts =
        db_rows(error,
                "SELECT number, finished_at, code, other_files_json, feedback, reply_json,"
                " raw_json IS NOT NULL AS has_logs, results_json, raw_json FROM attempts"
                " WHERE submission_id = $1 ORDER BY number",
                submission_id);
    JSON_EACH (attempt, attempts) {
        const char *audience =
            !is_owner && json_at(attempt, "results.outsider") ? "outsider" : "owner";
        json_t *result = json_object_get(json_at(attempt, "results"), audience);
        json_object_update(result, json_object_get(json_at(attempt, "raw"), audience));
        json_object_set(attempt, "result", result ? result : json_null());
        json_set_text(json_at(attempt, "reply"), "reply", json_text_or_empty(attempt, "raw.reply"));
        json_object_del(attempt, "results");
        json_object_del(attempt, "raw");
    }
    return attempts;
}

void results_expire(int64_t before_ms, GError **error) {
    for (int round = 0; round < EXPIRY_ROUNDS; round++)
        if (db_run(error,
                   "UPDATE attempts SET raw_json = NULL WHERE (submission_id, number) IN"
                   " (SELECT submission_id, number FROM attempts a WHERE raw_json IS NOT NULL"
                   "  AND finished_at < $1 AND EXISTS (SELECT 1 FROM submissions s"
                   "   WHERE s.id = a.submission_id AND s.finished_at IS NOT NULL) LIMIT $2)",
                   before_ms, EXPIRED_AT_ONCE) < EXPIRED_AT_ONCE)
            return;
}
