#include "app/submissions/submissions.h"

#include "app/catalog/catalog.h"
#include "app/service/audit_log.h"
#include "app/service/rate.h"
#include "app/service/service.h"
#include "app/submissions/models.h"
#include "app/submissions/results.h"
#include "app/submissions/steps.h"
#include "base/clock.h"
#include "base/digest.h"
#include "challenge/records.h"
#include "challenge/solution.h"

#define OUTCOME_COLUMNS                                                                      \
    "s.id, c.title AS challenge_title, v.number AS challenge_version, s.language, s.model,"  \
    " s.status, s.finished_at IS NOT NULL AS is_final, s.verdict, s.first_verdict, s.score," \
    " s.passed, s.total, s.attempt_count, s.max_attempts, s.created_at, s.started_at, "      \
    "s.finished_at"
#define SUMMARY_COLUMNS \
    OUTCOME_COLUMNS     \
    ", s.challenge_id, s.organisation_id, u.name AS user_name, s.suite_run_id, s.sample_index"
/* LEFT keeps either database from starting with another table than submissions. */
#define FROM_SUBMISSIONS                                                  \
    " FROM submissions s LEFT JOIN challenges c ON c.id = s.challenge_id" \
    " LEFT JOIN challenge_versions v ON v.id = s.version_id LEFT JOIN users u ON u.id = s.user_id"

static Query *query_for(const Actor *actor, const char *select) {
    Query *query = query_new(select);
    if (actor->role == ROLE_MEMBER)
        query_and(query, "COALESCE(c.visibility, '') <> 'reserved'");
    return query;
}

json_t *submissions_list(const Call *call, GError **error) {
    const json_t *given = call->query;
    const Filter filters[] = {
        {"s.organisation_id = ?", VALUE(actor_scope(call->actor))},
        {"s.organisation_id = ?", VALUE(json_at(given, "organisation_id"))},
        {"s.challenge_id = ?", VALUE(json_at(given, "challenge_id"))},
        {"s.suite_run_id = ?", VALUE(json_at(given, "suite_run_id"))},
        {"s.suite_run_id IS NULL", VALUE(json_flag_at(given, "standalone") ? "" : NULL)},
        {"s.status = ?", VALUE(json_at(given, "status"))},
        {"s.model = ?", VALUE(json_at(given, "model"))},
        {"s.language = ?", VALUE(json_at(given, "language"))},
    };
    g_autoptr(Query) query = query_for(call->actor, "SELECT " SUMMARY_COLUMNS FROM_SUBMISSIONS);
    query_filter(query, "submissions s", "s.id", filters, G_N_ELEMENTS(filters), given, error);
    return query_page(query, "s.id", call->query, error);
}

static json_t *find(const Actor *actor, const char *id, GError **error) {
    g_autoptr(Query) query =
        query_for(actor, "SELECT " SUMMARY_COLUMNS
                         ", s.options_json, s.key_server IS NOT NULL AS has_own_key,"
                         " s.share_token, c.organisation_id AS owner" FROM_SUBMISSIONS);
    query_where(query, "s.organisation_id = ?", actor_scope(actor));
    query_where(query, "s.id = ?", id ? id : "");
    return query_one(query, "submission", error);
}

static json_t *show(const Actor *actor, const char *id, GError **error) {
    json_t *submission = find(actor, id, error);
    const char *token = json_text_at(submission, "share_token");
    json_object_set_new(submission, "share_url",
                        token ? json_sprintf("%s/shared/%s", service_url(), token) : json_null());
    json_object_set_new(
        submission, "attempts",
        results_show(id, catalog_is_owner(actor, json_text_at(submission, "owner")), error));
    json_object_del(submission, "share_token");
    json_object_del(submission, "owner");
    return submission;
}

json_t *submissions_get(const Call *call, GError **error) {
    return show(call->actor, call->id, error);
}

static Version *version_to_submit(const Actor *actor, const char *challenge_id, GError **error) {
    json_auto_t *challenge = catalog_find(actor, challenge_id, error);
    if (json_flag_at(challenge, "is_archived"))
        fail(error, ERROR_CONFLICT, "the challenge is archived");
    g_autoptr(Version) version = version_open(json_text_at(challenge, "version_id"), error);
    return version && dispatcher_accepts(scheduler_dispatcher(), version->challenge->kind, error)
               ? g_steal_pointer(&version)
               : NULL;
}

/* `request` is the body of a new submission, or an earlier submission. */
static json_t *submit(NewSubmission *new, const json_t *request, GError **error) {
    int64_t charged = 0;
    new->options = json_at(request, "options");
    new->max_attempts = json_integer_at(request, "max_attempts");
    g_autofree char *label = new->solution
                                 ? NULL
                                 : model_choice_check(&(ModelChoice){json_text_at(request, "model"),
                                                                     new->options, new->own_key},
                                                      1, &charged, error);
    new->model = label;
    if (!quota_covers(new->actor, charged, error) || !queue_admit(new->actor->id, 1, error))
        return NULL;
    g_auto(Transaction) transaction = db_begin(error);
    g_autofree char *id = rate_take_work(new->actor, error) ? submission_start(new, error) : NULL;
    json_t *submission = show(new->actor, id, error);
    db_commit(&transaction, error);
    return submission;
}

json_t *submissions_create(const Call *call, GError **error) {
    const json_t *code = json_at(call->body, "code");
    if (!code == !json_at(call->body, "model"))
        return fail_null(error, ERROR_INPUT, "give either \"code\" or \"model\"");
    g_autoptr(Version) version =
        version_to_submit(call->actor, json_text_at(call->body, "challenge_id"), error);
    const Variant *variant =
        version ? version_variant(version, json_text_at(call->body, "language"), error) : NULL;
    if (!variant)
        return NULL;
    g_autoptr(GBytes) saved = g_bytes_new_static(json_span(code).data, json_span(code).size);
    g_autoptr(GBytes) source = bytes_without_bom(saved);
    g_autoptr(GPtrArray) solution = code ? solution_from_code(variant, bytes_span(source)) : NULL;
    return submit(&(NewSubmission){call->actor, version, variant, solution,
                                   .own_key = code ? NULL : json_text_at(call->body, "api_key")},
                  call->body, error);
}

json_t *submissions_rerun(const Call *call, GError **error) {
    json_auto_t *earlier = show(call->actor, call->id, error);
    g_autoptr(Version) version =
        version_to_submit(call->actor, json_text_at(earlier, "challenge_id"), error);
    const Variant *variant =
        version ? version_variant(version, json_text_at(earlier, "language"), error) : NULL;
    if (!variant)
        return NULL;
    const json_t *attempts = json_at(earlier, "attempts");
    const json_t *last = json_array_get(attempts, json_array_size(attempts) - 1);
    const char *key = json_text_at(call->body, "api_key");
    bool asks = json_at(earlier, "model") && !json_flag_at(call->body, "same_code");
    if (!asks && !last)
        return fail_null(error, ERROR_CONFLICT, "the model has not answered, so there is no code");
    if (asks && json_flag_at(earlier, "has_own_key") && !key)
        return fail_null(error, ERROR_INPUT, "keys are not stored; give \"api_key\" again");
    g_autoptr(GPtrArray) solution = asks ? NULL : attempt_solution(last, variant);
    return submit(
        &(NewSubmission){call->actor, version, variant, solution, .own_key = asks ? key : NULL},
        earlier, error);
}

json_t *submissions_cancel(const Call *call, GError **error) {
    json_auto_t *submission = find(call->actor, call->id, error);
    g_auto(Transaction) transaction = db_begin(error);
    queue_cancel(call->id, error);
    if (!db_run(error,
                "UPDATE submissions SET status = 'cancelled', finished_at = $2 WHERE id = $1 AND "
                "finished_at IS NULL",
                call->id, now_ms()))
        return fail_null(error, ERROR_CONFLICT, "it has ended already");
    results_count(json_text_at(submission, "suite_run_id"), 1, false, false, error);
    db_notify(call->id, error);
    if (db_commit(&transaction, error))
        scheduler_cancel(call->id);
    return show(call->actor, call->id, error);
}

static json_t *set_share(const Call *call, const char *token, GError **error) {
    json_auto_t *submission = find(call->actor, call->id, error);
    if (token &&
        db_number(error,
                  "SELECT COUNT(*) FROM challenges WHERE id = $1 AND visibility = 'reserved'",
                  json_at(submission, "challenge_id")))
        return fail_null(error, ERROR_CONFLICT,
                         "an answer to a reserved challenge cannot be shared");
    g_auto(Transaction) transaction = db_begin(error);
    if (db_run(error,
               "UPDATE submissions SET share_token = $2 WHERE id = $1 AND (share_token IS NULL) <> "
               "($2 IS NULL)",
               call->id, token))
        audit_log(call->actor, token ? "submission.share" : "submission.unshare", call->id, NULL,
                  error);
    db_commit(&transaction, error);
    return show(call->actor, call->id, error);
}

json_t *submissions_share(const Call *call, GError **error) {
    g_autofree char *token = random_token();
    return set_share(call, token, error);
}

json_t *submissions_unshare(const Call *call, GError **error) {
    return set_share(call, NULL, error);
}

json_t *submissions_get_shared(const Call *call, GError **error) {
    json_t *shared = db_row(error,
                            "SELECT " OUTCOME_COLUMNS FROM_SUBMISSIONS
                            " WHERE s.share_token = $1 AND c.visibility <> 'reserved'",
                            call->id);
    if (!shared)
        return fail_null(error, ERROR_NOT_FOUND, "this link has been revoked, or never was one");
    json_object_set_new(shared, "attempts", results_show(json_text_at(shared, "id"), false, error));
    json_object_del(shared, "id");
    return shared;
}
