#include "app/assessments/jobs.h"

#include "app/accounts/users.h"
#include "app/assessments/assessment.h"
#include "app/service/audit_log.h"
#include "app/service/mail.h"
#include "app/service/rate.h"
#include "app/service/service.h"
#include "base/digest.h"

static Query *own_jobs(const Actor *actor) {
    Query *query = query_new("SELECT j.id, j.title, j.description, j.status, j.created_at, (SELECT"
                             " COUNT(*) FROM applications WHERE job_id = j.id) AS application_count"
                             " FROM job_postings j");
    query_where(query, "j.organisation_id = ?", actor->organisation_id);
    return query;
}

json_t *jobs_list(const Call *call, GError **error) {
    g_autoptr(Query) query = own_jobs(call->actor);
    return query_page(query, "j.id", call->query, error);
}

json_t *jobs_get(const Call *call, GError **error) {
    g_autoptr(Query) query = own_jobs(call->actor);
    query_where(query, "j.id = ?", call->id);
    return query_one(query, "job", error);
}

json_t *jobs_create(const Call *call, GError **error) {
    g_autofree char *id = id_new();
    rate_take_work(call->actor, error);
    db_run(error, "INSERT INTO job_postings VALUES ($1, $2, $3, $4, 'OPEN', $5)", id,
           call->actor->organisation_id, json_at(call->body, "title"),
           json_text_or_empty(call->body, "description"), now_ms());
    return jobs_get(&(Call){call->actor, id}, error);
}

json_t *jobs_update(const Call *call, GError **error) {
    db_run(error,
           "UPDATE job_postings SET title = COALESCE($3, title), description = COALESCE($4,"
           " description), status = COALESCE($5, status) WHERE id = $1 AND organisation_id = $2",
           call->id, call->actor->organisation_id, json_at(call->body, "title"),
           json_at(call->body, "description"), json_at(call->body, "status"));
    return jobs_get(call, error);
}

static Query *own_applications(const Actor *actor) {
    Query *query = query_new(
        "SELECT p.id, p.job_id, j.title AS job_title, u.name AS candidate_name, COALESCE(u.email,"
        " '') AS candidate_email, p.status, u.password_hash IS NOT NULL AS has_joined, "
        "p.created_at,"
        " (SELECT COUNT(*) FROM assessments WHERE application_id = p.id) AS assessment_count FROM"
        " applications p JOIN job_postings j ON j.id = p.job_id JOIN users u ON u.id = "
        "p.candidate_id");
    query_where(query, "p.organisation_id = ?", actor->organisation_id);
    return query;
}

json_t *applications_list(const Call *call, GError **error) {
    g_autoptr(Query) query = own_applications(call->actor);
    query_where(query, "p.job_id = ?", json_at(call->query, "job_id"));
    return query_page(query, "p.id", call->query, error);
}

json_t *applications_get(const Call *call, GError **error) {
    g_autoptr(Query) query = own_applications(call->actor);
    query_where(query, "p.id = ?", call->id);
    return query_one(query, "application", error);
}

/* Applying twice to one job is one application, with a new link. */
static json_t *invite(const Actor *actor, const json_t *job, const json_t *person, GError **error) {
    rate_take_work(actor, error);
    if (*error)
        return NULL;
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *invited =
        user_invite(actor,
                    &(NewUser){actor->organisation_id, json_text_at(person, "candidate_email"),
                               json_text_at(person, "candidate_name"), ROLE_CANDIDATE},
                    error);
    g_autofree char *id = id_new();
    json_auto_t *row = db_row(
        error,
        "INSERT INTO applications VALUES ($1, $2, $3, $4, 'OPEN', $5) ON"
        " CONFLICT (job_id, candidate_id) DO UPDATE SET job_id = $2 RETURNING id",
        id, json_at(job, "id"), actor->organisation_id, json_at(invited, "user.id"), now_ms());
    if (!row)
        return NULL;
    g_autofree char *url = json_at(invited, "link")
                               ? g_strdup(json_text_at(invited, "link"))
                               : g_strconcat(service_url(), "/candidate/assessments", NULL);
    g_autofree char *text = g_strdup_printf(
        "%s invites you to a coding assessment for the job \"%s\". Begin here:\n\n%s\n",
        json_text_at(invited, "user.organisation_name"), json_text_at(job, "title"), url);
    bool is_mailed =
        mail_send(json_text_at(invited, "user.id"), "Your coding assessment", text, error);
    json_t *application = applications_get(&(Call){actor, json_text_at(row, "id")}, error);
    json_set_text(application, "invitation_url", url);
    json_object_set_new(application, "is_mailed", json_boolean(is_mailed));
    db_commit(&transaction, error);
    return application;
}

json_t *applications_create(const Call *call, GError **error) {
    json_auto_t *job = jobs_get(call, error);
    return json_text_is(job, "status", "OPEN")
               ? invite(call->actor, job, call->body, error)
               : fail_null(error, ERROR_CONFLICT, "the job is closed");
}

json_t *applications_invite_again(const Call *call, GError **error) {
    json_auto_t *application = applications_get(call, error);
    json_auto_t *job = jobs_get(&(Call){call->actor, json_text_at(application, "job_id")}, error);
    return invite(call->actor, job, application, error);
}

json_t *applications_update(const Call *call, GError **error) {
    const char *status = json_text_at(call->body, "status");
    g_auto(Transaction) transaction = db_begin(error);
    db_run(error, "UPDATE applications SET status = $3 WHERE id = $1 AND organisation_id = $2",
           call->id, call->actor->organisation_id, status);
    json_t *application = applications_get(call, error);
    audit_log(call->actor, "application.update", call->id, json_pack("{ss}", "status", status),
              error);
    db_commit(&transaction, error);
    return application;
}
