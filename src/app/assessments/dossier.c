#include "app/assessments/dossier.h"

#include "app/assessments/assessment.h"
#include "app/assessments/attempts.h"
#include "app/assessments/integrity.h"
#include "app/assessments/likeness.h"
#include "app/assessments/signals.h"
#include "app/assessments/task_view.h"
#include "app/evaluation/export.h"
#include "app/service/audit_log.h"
#include "base/digest.h"

enum {
    SUGGESTED_PASS_SCORE = 85,
};

#define FLAG_COUNT "(SELECT COUNT(*) FROM risk_flags WHERE attempt_id = a.result_id)"

static Query *pipeline(const Call *call) {
    Query *query = query_new(
        "SELECT " SHARED_COLUMNS ", a.application_id, p.job_id, a.challenge_id, u.name AS"
        " candidate_name, COALESCE(u.email, '') AS candidate_email, a.decision, t.score, t.verdict,"
        " t.similarity_score, COALESCE(t.integrity_risk, 0) AS integrity_risk, " FLAG_COUNT
        " AS risk_flag_count" FROM_ASSESSMENTS " JOIN users u ON u.id = a.candidate_id"
        " LEFT JOIN assessment_attempts t ON t.id = a.result_id");
    assessments_restrict(query, call->actor);
    query_where(query, "a.status = ?", json_at(call->query, "status"));
    query_where(query, "p.job_id = ?", json_at(call->query, "job_id"));
    query_where(query, "a.application_id = ?", json_at(call->query, "application_id"));
    if (json_flag_at(call->query, "is_risky"))
        query_and(query, "a.decision IS NULL AND " FLAG_COUNT " > 0");
    return query;
}

json_t *pipeline_list(const Call *call, GError **error) {
    g_autoptr(Query) query = pipeline(call);
    return query_page(query, "a.id", call->query, error);
}

GBytes *pipeline_csv(const Call *call, GError **error) {
    static const char *const columns[] = {
        "candidate_name", "candidate_email", "job_title",      "challenge_title",
        "language",       "status",          "verdict",        "score",
        "decision",       "risk_flag_count", "integrity_risk", "similarity_score",
        "assigned_at",    "deadline_at",     "submitted_at",   "id"};
    g_autoptr(Query) query = pipeline(call);
    json_auto_t *rows = query_rows(query, "ORDER BY a.id DESC LIMIT 10000", error);
    char *text = NULL;
    size_t size = 0;
    FILE *out = rows ? open_memstream(&text, &size) : NULL;
    if (!out)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot hold the export");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        fprintf(out, "%s%s", columns[i], i + 1 < G_N_ELEMENTS(columns) ? "," : "\r\n");
    JSON_EACH (row, rows) {
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
            csv_write_cell(out, json_at(row, columns[i]));
            fputs(i + 1 < G_N_ELEMENTS(columns) ? "," : "\r\n", out);
        }
    }
    fclose(out);
    return g_bytes_new_with_free_func(text, size, free, text);
}

/* A flag asks for a person's look, and nothing here ever suggests a rejection. */
static json_t *suggestion(const json_t *result) {
    if (!result)
        return NULL;
    bool is_clear = json_number_value(json_at(result, "score")) >= SUGGESTED_PASS_SCORE &&
                    json_array_size(json_at(result, "risk_flags")) == 0;
    return json_string(is_clear ? "PASS" : "HOLD");
}

json_t *dossier_reviews(const char *assessment_id, GError **error) {
    return db_rows(error,
                   "SELECT r.decision, r.note, u.name AS reviewer_name, r.created_at FROM"
                   " assessment_reviews r JOIN users u ON u.id = r.reviewer_id"
                   " WHERE r.assessment_id = $1 ORDER BY r.id DESC",
                   assessment_id);
}

static void add_result(json_t *dossier, const json_t *assessment, GError **error) {
    const char *result_id = json_text_or_empty(assessment, "result_id");
    json_t *attempts = attempts_for_employer(json_text_at(assessment, "id"), error), *result = NULL;
    JSON_EACH (attempt, attempts)
        result = json_text_is(attempt, "id", result_id) ? attempt : result;
    json_auto_t *origin =
        db_row(error, "SELECT origin_id FROM assessment_attempts WHERE id = $1", result_id);
    set_or_null(dossier, "attempts", attempts);
    set_or_null(dossier, "result", json_incref(result));
    set_or_null(dossier, "suggested_decision", suggestion(result));
    set_or_null(dossier, "similarity",
                likeness_report(assessment, json_text_or_empty(origin, "origin_id"), true, error));
}

json_t *dossier_get(const Call *call, GError **error) {
    g_autoptr(Query) query = pipeline(&(Call){call->actor});
    query_where(query, "a.id = ?", call->id);
    json_auto_t *dossier = query_one(query, "assessment", error);
    json_auto_t *assessment = assessment_find(call->actor, call->id, error);
    g_autoptr(Version) version = assessment_version(assessment, error);
    if (!version)
        return NULL;
    add_result(dossier, assessment, error);
    json_copy_keys(dossier, assessment, "run_count extra_time_reason");
    set_or_null(dossier, "task", task_view(version->challenge, json_at(assessment, "languages")));
    set_or_null(dossier, "sitting", sitting_parts(assessment, error));
    set_or_null(dossier, "reviews", dossier_reviews(call->id, error));
    set_or_null(dossier, "integrity_events", integrity_timeline(call->id, error));
    set_or_null(dossier, "integrity_risk", json_integer(integrity_risk(call->id, error)));
    set_or_null(dossier, "model_baseline",
                model_baseline(version->id, json_text_at(assessment, "organisation_id"), error));
    return json_incref(dossier);
}

json_t *dossier_attempts(const Call *call, GError **error) {
    json_decref(assessment_find(call->actor, call->id, error));
    return whole_list(attempts_for_employer(call->id, error));
}

void dossier_add_note(const Call *call, const char *decision, const char *note, GError **error) {
    g_autofree char *id = id_new();
    db_run(error, "INSERT INTO assessment_reviews VALUES ($1, $2, $3, $4, $5, $6)", id, call->id,
           call->actor->id, decision, note, now_ms());
}

json_t *dossier_review(const Call *call, GError **error) {
    const char *decision = json_text_is(call->body, "decision", "ADVANCE")
                               ? "PASS"
                               : json_text_at(call->body, "decision");
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    if (!db_run(error,
                "UPDATE assessments AS a SET status = 'REVIEWED', decision = $2 WHERE id = $1 AND"
                " result_id IS NOT NULL AND grading_id IS NULL AND NOT " IS_OPEN,
                call->id, decision))
        fail(error, ERROR_CONFLICT, "there is no final result to review");
    const char *result_id = json_text_at(assessment, "result_id");
    db_run(error, "UPDATE assessment_attempts SET decision = $2 WHERE id = $1", result_id,
           decision);
    dossier_add_note(call, decision, json_text_or_empty(call->body, "note"), error);
    audit_log(call->actor, "assessment.review", call->id,
              json_pack("{ss ss?}", "decision", decision, "attempt_id", result_id), error);
    db_notify(call->id, error);
    if (!db_commit(&transaction, error))
        return NULL;
    signal_review(decision, "REVIEWED");
    return dossier_get(call, error);
}
