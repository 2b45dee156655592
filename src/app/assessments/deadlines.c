#include "app/assessments/deadlines.h"

#include "app/assessments/assessment.h"
#include "app/assessments/attempts.h"
#include "app/assessments/dossier.h"
#include "app/assessments/drafts.h"
#include "app/service/audit_log.h"
#include "base/digest.h"

enum {
    EXPIRED_AT_ONCE = 100,
};

/* A submission that came in time is graded first. */
#define IS_OVERDUE IS_OPEN " AND a.deadline_at <= $1 AND a.grading_id IS NULL"

static void expire(const char *id, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(NULL, id, error);
    if (!db_run(error,
                "UPDATE assessments AS a SET status = 'EXPIRED' WHERE id = $2 AND " IS_OVERDUE,
                now_ms(), id))
        return;
    json_auto_t *draft = draft_latest(id, error);
    if (draft && json_text_is(assessment, "status", "IN_PROGRESS"))
        g_free(attempt_add(assessment,
                           &(NewAttempt){"LAST_DRAFT", json_text_at(draft, "language"),
                                         json_text_at(draft, "code"), ""},
                           error));
    audit_log(NULL, "assessment.expire", id, NULL, error);
    db_notify(id, error);
    db_commit(&transaction, error);
}

void assessments_expire(GError **error) {
    json_auto_t *overdue =
        db_rows(error, "SELECT id FROM assessments a WHERE " IS_OVERDUE " LIMIT $2", now_ms(),
                EXPIRED_AT_ONCE);
    JSON_EACH (row, overdue)
        expire(json_text_at(row, "id"), error);
}

json_t *assessments_extend(const Call *call, GError **error) {
    int64_t minutes = json_integer_at(call->body, "minutes");
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    const char *sitting = json_text_at(assessment, "sitting_id");
    json_auto_t *moved =
        db_rows(error,
                "UPDATE assessments AS a SET due_at = due_at + $2 * 60000, duration_minutes ="
                " duration_minutes + $2 WHERE sitting_id = $1 AND " IS_OPEN " RETURNING id",
                sitting, minutes);
    if (minutes && !json_array_size(moved))
        fail(error, ERROR_CONFLICT, "this assessment is over; reopen it instead");
    db_run(error, "UPDATE assessments SET extra_time_reason = NULL WHERE sitting_id = $1", sitting);
    sitting_set_deadlines(sitting, error);
    JSON_EACH (row, moved)
        db_notify(json_text_at(row, "id"), error);
    audit_log(call->actor, "assessment.extend", call->id,
              json_pack("{sI}", "minutes", (json_int_t)minutes), error);
    return db_commit(&transaction, error) ? dossier_get(call, error) : NULL;
}

/* Its result stays until there is a new one. */
json_t *assessments_reopen(const Call *call, GError **error) {
    int64_t due_ms = due_time(call->body, error);
    g_autofree char *sitting = id_new();
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    if (!json_text_is(assessment, "application_status", "OPEN"))
        fail(error, ERROR_CONFLICT, "the application is closed");
    if (!db_run(error,
                "UPDATE assessments AS a SET status = 'ASSIGNED', sitting_id = $2, due_at = $3,"
                " deadline_at = $3, started_at = NULL, submitted_at = NULL, decision = NULL,"
                " extra_time_reason = NULL WHERE id = $1 AND grading_id IS NULL AND NOT " IS_OPEN,
                call->id, sitting, due_ms))
        fail(error, ERROR_CONFLICT, "this assessment is still open, or is being graded");
    dossier_add_note(call, "REOPEN", json_text_or_empty(call->body, "reason"), error);
    audit_log(call->actor, "assessment.reopen", call->id, NULL, error);
    db_notify(call->id, error);
    return db_commit(&transaction, error) ? dossier_get(call, error) : NULL;
}
