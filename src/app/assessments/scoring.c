#include "app/assessments/scoring.h"

#include <math.h>

#include "analysis/policy.h"
#include "analysis/rubric.h"
#include "analysis/similarity.h"
#include "app/assessments/assessment.h"
#include "app/assessments/feedback.h"
#include "app/assessments/integrity.h"
#include "app/assessments/likeness.h"
#include "app/assessments/runs.h"
#include "app/assessments/signals.h"
#include "app/assessments/summary.h"
#include "app/assessments/trial.h"
#include "app/service/audit_log.h"
#include "base/list.h"

enum {
    TESTS_PERCENT = 75,
    TRIES_WHILE_AWAITED = 2,
    TRIES_UNATTENDED = 10,
    LOOK_AGAIN_US = 200000, /* for what another server grades */
};

static GMutex lock;
static GCond graded;

typedef struct {
    const json_t *attempt;
    const Trial *trial;
    json_t *columns; /* of the attempt, as they are to be stored */
    json_t *shown_flags, *other_flags;
} Mark;

static void mark_clear(Mark *mark) {
    json_decref(mark->columns);
    json_decref(mark->shown_flags);
    json_decref(mark->other_flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mark, mark_clear)

static json_t *rounded(double number) {
    return json_real(round(100 * number) / 100);
}

static json_t *rubric_of(const Mark *mark) {
    const Trial *trial = mark->trial;
    json_t *rubric = json_deep_copy(trial->analysis->rubric);
    if (trial->result->verdict == VERDICT_ACCEPTED ||
        findings_have(mark->shown_flags, FLAG_STARTER))
        return rubric;
    if (trial->analysis->ignores_input || (trial->has_one_answer && trial->result->passed > 0)) {
        findings_add(mark->shown_flags, FLAG_LOW_SIGNAL, 0,
                     "the answer does not depend on the input");
        rubric_withhold(rubric, "An answer that does not depend on its input earns no points");
    } else if (trial->result->passed == 0) {
        rubric_withhold(rubric, "Code that passes no test earns no points");
    }
    return rubric;
}

static void add_score(const Mark *mark) {
    const Result *result = mark->trial->result;
    json_t *rubric = rubric_of(mark);
    double points = rubric_total(rubric);
    int passed = 0, total = 0;
    FOR_EACH (TestResult, test, result->tests) {
        total += test->hidden;
        passed += test->hidden && test->verdict == VERDICT_ACCEPTED;
    }
    json_object_update_new(
        mark->columns,
        json_pack("{so so so so si si}", "score",
                  rounded((TESTS_PERCENT * result->score + (100 - TESTS_PERCENT) * points) / 100),
                  "tests_score", rounded(result->score), "rubric_score", rounded(points), "rubric",
                  rubric, "hidden_passed", passed, "hidden_total", total));
    if (passed < total)
        findings_add(mark->other_flags, "hidden-tests-failed", 0, "%d of %d hidden tests failed",
                     total - passed, total);
}

static void add_verdict_flag(const Mark *mark) {
    static const char *const flags[VERDICT_COUNT][2] = {
        [VERDICT_RUNTIME_ERROR] = {"runtime-error", "the code crashed"},
        [VERDICT_TIME_LIMIT_EXCEEDED] = {"time-limit-exceeded", "the code was too slow"},
        [VERDICT_MEMORY_LIMIT_EXCEEDED] = {"memory-limit-exceeded",
                                           "the code used too much memory"},
        [VERDICT_OUTPUT_LIMIT_EXCEEDED] = {"output-limit-exceeded", "the code printed too much"},
        [VERDICT_COMPILE_ERROR] = {"compile-error", "the code does not compile"},
        [VERDICT_POLICY_BLOCKED] = {"sandbox-policy-blocked", "the policy blocked the code"},
    };
    const char *const *flag = flags[mark->trial->result->verdict];
    if (flag[0])
        findings_add(mark->shown_flags, flag[0], 0, "%s", flag[1]);
}

static void add_similarity(const Mark *mark, const json_t *assessment, GError **error) {
    const char *origin = json_text_at(mark->attempt, "origin_id");
    likeness_store(json_text_at(assessment, "challenge_id"), origin, mark->trial->analysis->prints,
                   error);
    json_auto_t *report = likeness_report(assessment, origin, false, error);
    if (json_flag_at(report, "is_conclusive"))
        json_object_set(mark->columns, "similarity_score", json_at(report, "score"));
    JSON_EACH (match, json_at(report, "matches")) {
        double score = json_number_value(json_at(match, "score"));
        bool is_model = json_text_is(match, "source", "MODEL");
        if (score >= SIMILARITY_STRONG && json_flag_at(match, "is_conclusive"))
            findings_add(mark->other_flags, is_model ? FLAG_MODEL_MATCH : FLAG_SIMILARITY, 0,
                         "%.0f%% like %s answer", score,
                         is_model ? "a model's" : "another candidate's");
    }
}

static void work_out(Mark *mark, const json_t *assessment, GError **error) {
    const Trial *trial = mark->trial;
    int64_t risk = integrity_risk(json_text_at(assessment, "id"), error);
    mark->columns = json_pack("{ss s[] sI}", "verdict", verdict_name(trial->result->verdict),
                              "rubric", "integrity_risk", (json_int_t)risk);
    mark->shown_flags = trial->analysis ? json_deep_copy(trial->analysis->flags) : json_array();
    mark->other_flags = json_array();
    add_verdict_flag(mark);
    if (risk >= INTEGRITY_HIGH_RISK)
        findings_add(mark->other_flags, FLAG_INTEGRITY, 0, "the integrity risk is %d", (int)risk);
    if (trial->analysis && verdict_is_trusted(trial->result->verdict)) {
        add_score(mark);
        add_similarity(mark, assessment, error);
    }
}

static void store_flags(const Mark *mark, const json_t *flags, json_t *types, GError **error) {
    JSON_EACH (flag, flags) {
        db_run(error, "INSERT INTO risk_flags VALUES ($1, $2, $3, $4, $5, $6)",
               json_at(mark->attempt, "id"), json_array_size(types), json_at(flag, "type"),
               json_at(flag, "line"), json_at(flag, "message"), flags == mark->shown_flags);
        json_array_append(types, json_at(flag, "type"));
    }
}

static void store_attempt(const Mark *mark, GError **error) {
    const json_t *columns = mark->columns, *evidence = mark->trial->evidence;
    const Result *result = mark->trial->result;
    db_run(error,
           "UPDATE assessment_attempts SET graded_at = $2, verdict = $3, score = $4, tests_score ="
           " $5, rubric_score = $6, rubric_json = $7, rubric_version = $8, runner_version = $9,"
           " yardstick = $10, run_json = $11, hidden_passed = $12, hidden_total = $13, time_ms ="
           " $14, memory_kb = $15, integrity_risk = $16, similarity_score = $17 WHERE id = $1",
           json_at(mark->attempt, "id"), now_ms(), json_at(columns, "verdict"),
           json_at(columns, "score"), json_at(columns, "tests_score"),
           json_at(columns, "rubric_score"), json_at(columns, "rubric"), RUBRIC_VERSION,
           json_at(evidence, "runner_version"), result->yardstick, evidence,
           json_integer_at(columns, "hidden_passed"), json_integer_at(columns, "hidden_total"),
           result->time_ms, result->memory_kb, json_at(columns, "integrity_risk"),
           json_at(columns, "similarity_score"));
    json_t *types = json_array();
    store_flags(mark, mark->shown_flags, types, error);
    store_flags(mark, mark->other_flags, types, error);
    json_t *details = json_pack("{sO so ss}", "attempt_id", json_at(mark->attempt, "id"),
                                "risk_flags", types, "rubric_version", RUBRIC_VERSION);
    json_copy_keys(details, mark->attempt, "kind code_hash run_id challenge_version");
    json_copy_keys(details, columns, "verdict score integrity_risk similarity_score");
    json_copy_keys(details, evidence, "runner_version");
    audit_log(NULL, "assessment.grade", json_text_at(mark->attempt, "assessment_id"), details,
              error);
}

/* Only the attempt that holds grading_id gets here, so a result locks an assessment once. */
static void settle_assessment(const Mark *mark, GError **error) {
    const json_t *attempt = mark->attempt;
    const char *id = json_text_at(attempt, "assessment_id");
    bool is_submission = json_text_is(attempt, "kind", "SUBMISSION");
    db_run(error, "UPDATE assessments SET grading_id = NULL WHERE id = $1", id);
    if (is_submission)
        json_decref(run_store(id, json_text_at(attempt, "run_id"),
                              json_text_at(attempt, "language"), false, mark->trial->evidence,
                              error));
    if (!json_at(mark->columns, "score"))
        return;
    db_run(error, "UPDATE assessments SET result_id = $2 WHERE id = $1", id,
           json_at(attempt, "id"));
    if (is_submission)
        db_run(error,
               "UPDATE assessments SET status = 'SUBMITTED', submitted_at = $2 WHERE id = $1", id,
               json_at(attempt, "submitted_ms"));
    feedback_request(json_text_at(attempt, "id"), json_text_at(attempt, "candidate_id"), error);
}

/* `task` is NULL once the queue has given it up. */
static void record(const QueuedTask *task, const json_t *attempt, const Trial *trial,
                   GError **error) {
    const char *id = json_text_at(attempt, "assessment_id");
    json_auto_t *assessment = assessment_find(NULL, id, error);
    g_auto(Mark) mark = {attempt, trial};
    if (!assessment)
        return;
    work_out(&mark, assessment, error);
    g_auto(Transaction) transaction = db_begin(error);
    json_decref(assessment_lock(NULL, id, error));
    if (task)
        queue_finish(task, error);
    store_attempt(&mark, error);
    if (!json_at(attempt, "regrade_id"))
        settle_assessment(&mark, error);
    db_notify(id, error);
    if (!db_commit(&transaction, error))
        return;
    signal_grading(json_text_at(attempt, "language"), trial->result->verdict,
                   (double)(now_ms() - json_integer_at(attempt, "submitted_ms")) / SECOND_MS);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_cond_broadcast(&graded);
}

static void grade(const QueuedTask *task, bool is_given_up, GError **error) {
    json_auto_t *attempt =
        db_row(error,
               "SELECT t.*, t.submitted_at AS submitted_ms, a.candidate_id FROM assessment_attempts"
               " t JOIN assessments a ON a.id = t.assessment_id WHERE t.id = $1",
               task->ticket.subject);
    g_autoptr(Version) version = attempt ? assessment_version(attempt, error) : NULL;
    const Variant *variant =
        version ? version_variant(version, json_text_at(attempt, "language"), error) : NULL;
    if (!variant)
        return;
    const TrialRequest request = {&task->ticket, version->challenge, variant,
                                  json_text_at(attempt, "code"), .is_final = true};
    g_autofree char *closed =
        is_given_up ? g_strdup("it was tried too often") : fail_closed_reason();
    g_autoptr(Trial) trial = closed ? trial_unavailable(&request, closed) : trial_run(&request);
    unsigned most_tries =
        task->ticket.priority == PRIORITY_INTERACTIVE ? TRIES_WHILE_AWAITED : TRIES_UNATTENDED;
    if (verdict_is_fault(trial->result->verdict) && task->tries < most_tries)
        fail(error, ERROR_UNAVAILABLE, "%s", trial->result->message);
    else
        record(is_given_up ? NULL : task, attempt, trial, error);
}

static void run(const QueuedTask *task, GError **error) {
    grade(task, false, error);
}

static void give_up(const QueuedTask *task, GError **error) {
    grade(task, true, error);
}

const TaskKind grade_attempt_task = {"grade attempt", LANE_RUNNER, run, give_up};

void scoring_await(const char *attempt_id, int64_t patience_ms, GError **error) {
    for (int64_t until_ms = now_ms() + patience_ms;
         now_ms() < until_ms &&
         db_number(error,
                   "SELECT COUNT(*) FROM assessment_attempts WHERE id = $1 AND graded_at IS NULL",
                   attempt_id);) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
        g_cond_wait_until(&graded, &lock, g_get_monotonic_time() + LOOK_AGAIN_US);
    }
}
