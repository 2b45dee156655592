#include "app/assessments/privacy.h"

#include "app/accounts/users.h"
#include "app/assessments/assessment.h"
#include "app/assessments/attempts.h"
#include "app/assessments/dossier.h"
#include "app/assessments/drafts.h"
#include "app/assessments/integrity.h"
#include "app/service/audit_log.h"
#include "app/service/queue.h"
#include "app/service/rate.h"

static json_t *find_candidate(const Call *call, GError **error) {
    g_autoptr(Query) query = query_new("SELECT id, name, email, created_at FROM users");
    query_and(query, "role = 'candidate'");
    if (call->actor->role == ROLE_EMPLOYER) {
        query_where(query, "id = (SELECT candidate_id FROM applications WHERE id = ?)", call->id);
        query_where(query, "organisation_id = ?", call->actor->organisation_id);
    } else {
        query_where(query, "id = ?", call->actor->role == ROLE_ADMIN ? call->id : call->actor->id);
    }
    return query_one(query, call->actor->role == ROLE_EMPLOYER ? "application" : "candidate",
                     error);
}

static json_t *find_applications(const Call *call, const json_t *candidate, GError **error) {
    g_autoptr(Query) query = query_new("SELECT p.id, j.title AS job_title, p.created_at FROM"
                                       " applications p JOIN job_postings j ON j.id = p.job_id");
    query_where(query, "p.candidate_id = ?", json_text_or_empty(candidate, "id"));
    query_where(query, "p.id = ?", call->actor->role == ROLE_EMPLOYER ? call->id : NULL);
    return query_rows(query, "ORDER BY p.id", error);
}

/* A candidate's own export has what the candidate may see; the others have the reviews too. */
static json_t *export_assessments(const Actor *actor, const json_t *application, GError **error) {
    json_t *assessments = db_rows(error,
                                  "SELECT " SHARED_COLUMNS
                                  ", a.extra_time_reason, a.client_fingerprint" FROM_ASSESSMENTS
                                  " WHERE a.application_id = $1 ORDER BY a.id",
                                  json_at(application, "id"));
    bool is_own = actor->role == ROLE_CANDIDATE;
    JSON_EACH (assessment, assessments) {
        const char *id = json_text_at(assessment, "id");
        set_or_null(assessment, "attempts",
                    is_own ? attempts_for_candidate(id, error) : attempts_for_employer(id, error));
        set_or_null(assessment, "drafts", draft_frames(id, error));
        set_or_null(assessment, "integrity_events", integrity_timeline(id, error));
        set_or_null(
            assessment, "runs",
            db_rows(error,
                    "SELECT run_json FROM assessment_runs WHERE assessment_id = $1 ORDER BY id",
                    id));
        if (!is_own)
            set_or_null(assessment, "reviews", dossier_reviews(id, error));
    }
    return assessments;
}

json_t *privacy_export(const Call *call, GError **error) {
    rate_take_work(call->actor, error);
    json_t *candidate = find_candidate(call, error);
    json_t *applications = find_applications(call, candidate, error);
    JSON_EACH (application, applications)
        set_or_null(application, "assessments",
                    export_assessments(call->actor, application, error));
    audit_log(call->actor, "candidate.export", json_text_at(candidate, "id"), NULL, error);
    return json_pack("{so so so}", "exported_at", time_to_json(now_ms()), "candidate", candidate,
                     "applications", applications);
}

static void erase_application(const char *id, GError **error) {
    json_auto_t *sittings = db_rows(
        error, "SELECT sitting_id FROM assessments WHERE application_id = $1 ORDER BY sitting_id",
        id);
    JSON_EACH (sitting, sittings)
        db_lock(json_text_at(sitting, "sitting_id"), error);
    json_auto_t *attempts = db_rows(error,
                                    "SELECT t.id FROM assessment_attempts t JOIN assessments a"
                                    " ON a.id = t.assessment_id WHERE a.application_id = $1",
                                    id);
    JSON_EACH (attempt, attempts) {
        queue_cancel(json_text_at(attempt, "id"), error);
        db_run(error, "UPDATE answer_prints SET answer_id = NULL, prints = '' WHERE answer_id = $1",
               json_at(attempt, "id"));
    }
    db_run(error, "DELETE FROM applications WHERE id = $1", id);
}

json_t *privacy_erase(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *candidate = find_candidate(call, error);
    json_auto_t *applications = find_applications(call, candidate, error);
    const char *id = json_text_at(candidate, "id");
    JSON_EACH (application, applications)
        erase_application(json_text_at(application, "id"), error);
    if (!db_number(error, "SELECT COUNT(*) FROM applications WHERE candidate_id = $1", id))
        user_erase(id, error);
    audit_log(call->actor, "candidate.erase", id, NULL, error);
    db_commit(&transaction, error);
    return NULL;
}
