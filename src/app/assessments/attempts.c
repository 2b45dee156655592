#include "app/assessments/attempts.h"

#include "app/assessments/assessment.h"
#include "app/assessments/scoring.h"
#include "base/digest.h"

#define SHOWN_COLUMNS                                                                            \
    "t.id, t.attempt_number, t.kind, CASE WHEN t.graded_at IS NULL THEN 'GRADING' ELSE 'GRADED'" \
    " END AS status, t.language, t.code, t.code_hash, t.notes, t.challenge_version, t.verdict,"  \
    " t.score IS NOT NULL AS is_trusted, t.score, t.tests_score, t.rubric_score, t.rubric_json," \
    " t.run_json, t.run_id, t.runner_version, t.rubric_version, t.submitted_at, t.graded_at"
#define OF_ASSESSMENT " WHERE t.assessment_id = $1 AND t.attempt_number IS NOT NULL"
#define NEWEST_FIRST " ORDER BY t.attempt_number DESC"

int64_t attempt_next_number(const char *assessment_id, GError **error) {
    return 1 +
           db_number(error,
                     "SELECT MAX(attempt_number) FROM assessment_attempts WHERE assessment_id = $1",
                     assessment_id);
}

char *attempt_add(const json_t *assessment, const NewAttempt *attempt, GError **error) {
    const char *assessment_id = json_text_at(assessment, "id");
    const json_t *replaced = attempt->replaced;
    char *id = id_new();
    g_autofree char *run_id = id_new();
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, attempt->code, -1);
    json_auto_t *number = replaced ? NULL : json_integer(attempt_next_number(assessment_id, error));
    db_run(error,
           "INSERT INTO assessment_attempts (id, assessment_id, attempt_number, kind, is_shown,"
           " regrade_id, replaces_id, origin_id, version_id, challenge_version, language, code,"
           " code_hash, notes, run_id, submitted_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9,"
           " $10, $11, $12, $13, $14, $15, $16)",
           id, assessment_id, number, attempt->kind, attempt->is_shown, attempt->regrade_id,
           json_at(replaced, "id"), replaced ? json_text_at(replaced, "origin_id") : id,
           replaced ? attempt->version_id : json_text_at(assessment, "version_id"),
           replaced ? attempt->version : json_integer_at(assessment, "challenge_version"),
           attempt->language, attempt->code, hash, attempt->notes, run_id, now_ms());
    if (!replaced)
        db_run(error, "UPDATE assessments SET grading_id = $2 WHERE id = $1", assessment_id, id);
    bool is_awaited = attempt->is_shown && !replaced;
    queue_add(&(QueuedTask){&grade_attempt_task,
                            {json_text_at(assessment, "candidate_id"),
                             is_awaited ? PRIORITY_INTERACTIVE : PRIORITY_BATCH, id}},
              error);
    db_notify(assessment_id, error);
    return id;
}

static json_t *with_flags(json_t *attempts, bool only_shown, GError **error) {
    JSON_EACH (attempt, attempts)
        set_or_null(attempt, "risk_flags",
                    db_rows(error,
                            "SELECT type, line, message FROM risk_flags WHERE attempt_id = $1"
                            " AND is_shown >= $2 ORDER BY place",
                            json_at(attempt, "id"), only_shown));
    return attempts;
}

json_t *attempts_for_candidate(const char *assessment_id, GError **error) {
    return with_flags(db_rows(error,
                              "SELECT " SHOWN_COLUMNS " FROM assessment_attempts t" OF_ASSESSMENT
                              " AND t.is_shown = 1" NEWEST_FIRST,
                              assessment_id),
                      true, error);
}

json_t *attempts_for_employer(const char *assessment_id, GError **error) {
    return with_flags(
        db_rows(
            error,
            "SELECT " SHOWN_COLUMNS ", t.hidden_passed, t.hidden_total, t.time_ms, t.memory_kb,"
            " t.yardstick, t.integrity_risk, t.similarity_score, t.decision, t.ai_feedback_json,"
            " r.reason AS regrade_reason FROM assessment_attempts t LEFT JOIN regrades r"
            " ON r.id = t.regrade_id" OF_ASSESSMENT NEWEST_FIRST,
            assessment_id),
        false, error);
}
