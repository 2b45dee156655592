#include "app/assessments/regrades.h"

#include "app/assessments/assessment.h"
#include "app/assessments/attempts.h"
#include "app/assessments/authoring.h"
#include "app/service/audit_log.h"
#include "app/service/queue.h"
#include "app/service/rate.h"
#include "base/digest.h"

enum {
    MOST_RESULTS = 2000, /* in one regrade; the next takes those that are left */
};

static Query *own_regrades(const Actor *actor) {
    Query *query = query_new(
        "SELECT r.id, r.challenge_id, r.challenge_version, r.reason, r.created_at, CASE WHEN "
        "r.status"
        " = 'PREVIEW' AND EXISTS (SELECT 1 FROM assessment_attempts WHERE regrade_id = r.id AND"
        " graded_at IS NULL) THEN 'GRADING' ELSE r.status END AS status FROM regrades r");
    query_where(query, "r.organisation_id = ?", actor_scope(actor));
    return query;
}

static json_t *with_items(json_t *regrade, GError **error) {
    set_or_null(
        regrade, "items",
        db_rows(error,
                "SELECT a.id AS assessment_id, u.name AS candidate_name, o.score AS old_score,"
                " o.verdict AS old_verdict, t.score AS new_score, t.verdict AS new_verdict"
                " FROM assessment_attempts t JOIN assessment_attempts o ON o.id = t.replaces_id"
                " JOIN assessments a ON a.id = t.assessment_id JOIN users u ON u.id ="
                " a.candidate_id WHERE t.regrade_id = $1 ORDER BY a.id",
                json_at(regrade, "id")));
    return regrade;
}

json_t *regrades_list(const Call *call, GError **error) {
    g_autoptr(Query) query = own_regrades(call->actor);
    query_where(query, "r.challenge_id = ?", json_at(call->query, "challenge_id"));
    json_t *regrades = query_rows(query, "ORDER BY r.id DESC LIMIT 20", error);
    JSON_EACH (regrade, regrades)
        with_items(regrade, error);
    return whole_list(regrades);
}

json_t *regrades_get(const Call *call, GError **error) {
    g_autoptr(Query) query = own_regrades(call->actor);
    query_where(query, "r.id = ?", call->id);
    return with_items(query_one(query, "regrade", error), error);
}

static json_t *outdated_results(const Actor *actor, const Version *version, GError **error) {
    g_autoptr(Query) query = query_new(
        "SELECT t.id, t.origin_id, t.assessment_id, t.language, t.code, t.notes, t.is_shown,"
        " a.candidate_id FROM assessments a JOIN assessment_attempts t ON t.id = a.result_id");
    assessments_restrict(query, actor);
    query_where(query, "a.challenge_id = ?", version->challenge_id);
    query_where(query, "t.version_id <> ?", version->id);
    g_autofree char *rest = g_strdup_printf("ORDER BY a.id LIMIT %d", MOST_RESULTS);
    return query_rows(query, rest, error);
}

static void add_preview(const char *regrade_id, const json_t *result, const Version *version,
                        GError **error) {
    const char *language = json_text_at(result, "language");
    json_auto_t *assessment = json_pack("{sO sO}", "id", json_at(result, "assessment_id"),
                                        "candidate_id", json_at(result, "candidate_id"));
    if (challenge_variant(version->challenge, language_find(language)))
        g_free(attempt_add(assessment,
                           &(NewAttempt){"REGRADE", language, json_text_at(result, "code"),
                                         json_text_at(result, "notes"),
                                         json_flag_at(result, "is_shown"), regrade_id, result,
                                         version->id, version->number},
                           error));
}

json_t *regrades_create(const Call *call, GError **error) {
    rate_take_work(call->actor, error);
    json_auto_t *challenge =
        authoring_find(call->actor, json_text_at(call->body, "challenge_id"), error);
    g_autoptr(Version) version = published_version(challenge, error);
    if (!version)
        return NULL;
    json_auto_t *results = outdated_results(call->actor, version, error);
    if (!json_array_size(results))
        fail(error, ERROR_CONFLICT,
             "every result is of the published version; publish a corrected one first");
    queue_admit(call->actor->id, (int64_t)json_array_size(results), error);
    g_autofree char *id = id_new();
    g_auto(Transaction) transaction = db_begin(error);
    db_run(error, "INSERT INTO regrades VALUES ($1, $2, $3, $4, $5, 'PREVIEW', $6)", id,
           version->challenge_id, actor_scope(call->actor), version->number,
           json_at(call->body, "reason"), now_ms());
    JSON_EACH (result, results)
        add_preview(id, result, version, error);
    audit_log(call->actor, "regrade.preview", id,
              json_pack("{ss sI}", "challenge_id", version->challenge_id, "version",
                        (json_int_t)version->number),
              error);
    return db_commit(&transaction, error) ? regrades_get(&(Call){call->actor, id}, error) : NULL;
}

/* An assessment that has got another result since the preview keeps that. */
static void make_count(const Actor *actor, const json_t *attempt, GError **error) {
    const char *id = json_text_at(attempt, "assessment_id");
    json_decref(assessment_lock(NULL, id, error));
    if (!db_run(error, "UPDATE assessments SET result_id = $2 WHERE id = $1 AND result_id = $3", id,
                json_at(attempt, "id"), json_at(attempt, "replaces_id")))
        return;
    db_run(error, "UPDATE assessment_attempts SET attempt_number = $2 WHERE id = $1",
           json_at(attempt, "id"), attempt_next_number(id, error));
    audit_log(actor, "assessment.regrade", id, json_deep_copy(attempt), error);
    db_notify(id, error);
}

static void close_preview(const Call *call, const char *status, const char *action,
                          GError **error) {
    db_lock(call->id, error);
    json_auto_t *regrade = regrades_get(call, error);
    if (json_text_is(regrade, "status", "GRADING") && g_str_equal(status, "APPLIED"))
        fail(error, ERROR_CONFLICT, "the preview is not finished");
    if (!db_run(error, "UPDATE regrades SET status = $2 WHERE id = $1 AND status = 'PREVIEW'",
                call->id, status))
        fail(error, ERROR_CONFLICT, "this regrade has been applied or cancelled");
    audit_log(call->actor, action, call->id, NULL, error);
}

json_t *regrades_apply(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    close_preview(call, "APPLIED", "regrade.apply", error);
    json_auto_t *attempts = db_rows(error,
                                    "SELECT t.id, t.assessment_id, t.regrade_id, t.replaces_id, "
                                    "t.score FROM assessment_attempts t"
                                    " JOIN assessments a ON a.id = t.assessment_id WHERE "
                                    "t.regrade_id = $1 AND t.score IS NOT NULL"
                                    " ORDER BY a.sitting_id",
                                    call->id);
    JSON_EACH (attempt, attempts)
        make_count(call->actor, attempt, error);
    return db_commit(&transaction, error) ? regrades_get(call, error) : NULL;
}

json_t *regrades_cancel(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    close_preview(call, "CANCELLED", "regrade.cancel", error);
    json_auto_t *waiting = db_rows(
        error, "SELECT id FROM assessment_attempts WHERE regrade_id = $1 AND graded_at IS NULL",
        call->id);
    JSON_EACH (attempt, waiting)
        queue_cancel(json_text_at(attempt, "id"), error);
    return db_commit(&transaction, error) ? regrades_get(call, error) : NULL;
}
