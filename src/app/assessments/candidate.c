#include "app/assessments/candidate.h"

#include "app/assessments/assessment.h"
#include "app/assessments/attempts.h"
#include "app/assessments/drafts.h"
#include "app/assessments/integrity.h"
#include "app/assessments/runs.h"
#include "app/assessments/scoring.h"
#include "app/assessments/task_view.h"
#include "app/service/audit_log.h"
#include "app/service/rate.h"

enum {
    MOST_ATTEMPTS = 50,
    REPORTS_A_MINUTE = 300,
    PATIENCE_MS = 25000, /* less than a proxy's usual timeout */
};

#define HIDDEN_NOTICE                                                                          \
    "A final submission also runs hidden tests. Their names, inputs, outputs and errors stay " \
    "hidden; you see your verdict and your score."

static Query *own_assessments(const Actor *actor) {
    Query *query = query_new(
        "SELECT " SHARED_COLUMNS ", t.score, t.verdict, t.id IS NOT NULL AS has_submitted_code,"
        " COALESCE(SUBSTR(t.code, 1, 220), '') AS code_preview" FROM_ASSESSMENTS
        " LEFT JOIN assessment_attempts t ON t.id = a.result_id AND t.is_shown = 1");
    assessments_restrict(query, actor);
    return query;
}

json_t *candidate_list(const Call *call, GError **error) {
    g_autoptr(Query) query = own_assessments(call->actor);
    return query_page(query, "a.id", call->query, error);
}

/* The row is read first, so what follows it is never older. */
json_t *candidate_get(const Call *call, GError **error) {
    g_autoptr(Query) query = own_assessments(call->actor);
    query_where(query, "a.id = ?", call->id);
    json_auto_t *view = query_one(query, "assessment", error);
    json_auto_t *assessment = assessment_find(call->actor, call->id, error);
    g_autoptr(Version) version = assessment_version(assessment, error);
    if (!version)
        return NULL;
    bool is_sealed = json_at(view, "duration_minutes") && !json_at(view, "started_at");
    set_or_null(view, "task",
                is_sealed ? NULL : task_view(version->challenge, json_at(assessment, "languages")));
    set_or_null(view, "draft", draft_latest(call->id, error));
    set_or_null(view, "latest_run", run_latest(call->id, error));
    set_or_null(view, "attempts", attempts_for_candidate(call->id, error));
    set_or_null(view, "sitting", sitting_parts(assessment, error));
    json_object_update_new(
        view, json_pack("{so ss ss so sb}", "integrity_events", integrity_counts(call->id, error),
                        "integrity_disclosure", INTEGRITY_DISCLOSURE, "hidden_notice",
                        HIDDEN_NOTICE, "server_time_at", time_to_json(now_ms()), "is_final",
                        json_flag_at(view, "is_locked") && !json_flag_at(view, "is_grading")));
    return json_incref(view);
}

json_t *candidate_start(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    assessment_begin_work(assessment, error);
    return db_commit(&transaction, error) ? candidate_get(call, error) : NULL;
}

json_t *candidate_attempts(const Call *call, GError **error) {
    json_decref(assessment_find(call->actor, call->id, error));
    return whole_list(attempts_for_candidate(call->id, error));
}

/* Looking away from a page that has not been started, or is finished, means nothing. */
json_t *candidate_report_events(const Call *call, GError **error) {
    rate_take("integrity", call->actor->id, REPORTS_A_MINUTE, error);
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    if (json_text_is(assessment, "status", "IN_PROGRESS") ||
        (json_text_is(assessment, "status", "ASSIGNED") &&
         (json_at(assessment, "started_at") || !json_at(assessment, "duration_minutes"))))
        integrity_record(assessment, call->body, error);
    db_commit(&transaction, error);
    return NULL;
}

json_t *candidate_ask_for_time(const Call *call, GError **error) {
    rate_take_work(call->actor, error);
    g_auto(Transaction) transaction = db_begin(error);
    json_decref(assessment_lock(call->actor, call->id, error));
    if (!db_run(error,
                "UPDATE assessments AS a SET extra_time_reason = $2 WHERE id = $1 AND (" IS_OPEN
                " OR a.status = 'EXPIRED')",
                call->id, json_text_or_empty(call->body, "reason")))
        fail(error, ERROR_CONFLICT, "this assessment has been submitted and is locked");
    audit_log(call->actor, "assessment.ask_for_time", call->id, NULL, error);
    return db_commit(&transaction, error) ? candidate_get(call, error) : NULL;
}

char *candidate_hand_in(const Call *call, GError **error) {
    rate_take_work(call->actor, error);
    queue_admit(call->actor->id, 1, error);
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    json_auto_t *draft = draft_keep(assessment, call->body, error);
    if (json_at(assessment, "grading_id"))
        fail(error, ERROR_CONFLICT, "a submission is being graded already");
    if (attempt_next_number(call->id, error) > MOST_ATTEMPTS)
        fail(error, ERROR_CONFLICT, "an assessment takes %d attempts at most", MOST_ATTEMPTS);
    if (*error)
        return NULL;
    const NewAttempt attempt = {"SUBMISSION", json_text_at(draft, "language"),
                                json_text_at(draft, "code"),
                                json_text_or_empty(call->body, "notes"), .is_shown = true};
    g_autofree char *id = attempt_add(assessment, &attempt, error);
    audit_log(call->actor, "assessment.submit", call->id, json_pack("{ss}", "attempt_id", id),
              error);
    return db_commit(&transaction, error) ? g_steal_pointer(&id) : NULL;
}

json_t *candidate_submit(const Call *call, GError **error) {
    g_autofree char *id = candidate_hand_in(call, error);
    if (id)
        scoring_await(id, PATIENCE_MS, error);
    return candidate_get(call, error);
}
