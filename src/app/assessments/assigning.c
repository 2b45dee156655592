#include "app/assessments/assessment.h"
#include "app/assessments/authoring.h"
#include "app/assessments/dossier.h"
#include "app/assessments/jobs.h"
#include "app/assessments/task_view.h"
#include "app/service/audit_log.h"
#include "app/service/scheduler.h"
#include "base/digest.h"

typedef struct {
    const Call *call;
    const char *sitting_id;
    int64_t due_ms;
} Sitting;

/* Of those asked for, the challenge's; several challenges need not share all of theirs. */
static json_t *allowed_languages(const json_t *body, const Challenge *challenge, GError **error) {
    json_auto_t *asked = json_at(body, "language") ? json_pack("[O]", json_at(body, "language"))
                                                   : json_incref(json_at(body, "languages"));
    if (!json_array_size(asked))
        return task_languages(challenge);
    json_t *allowed = json_array();
    JSON_EACH (name, asked) {
        const Language *language = language_find(json_string_value(name));
        if (!language)
            fail(error, ERROR_INPUT, "assay knows no language \"%s\"", json_string_value(name));
        else if (challenge_variant(challenge, language))
            json_array_append_new(allowed, json_string(language->name));
    }
    if (!json_array_size(allowed))
        fail(error, ERROR_INPUT, "\"%s\" cannot be solved in those languages", challenge->title);
    return allowed;
}

static void add_assessment(const Sitting *sitting, const json_t *challenge, GError **error) {
    const Call *call = sitting->call;
    if (!json_text_is(challenge, "status", "PUBLISHED"))
        fail(error, ERROR_CONFLICT, "\"%s\" is not published",
             json_text_or_empty(challenge, "title"));
    g_autoptr(Version) version = published_version(challenge, error);
    if (!version || !dispatcher_accepts(scheduler_dispatcher(), version->challenge->kind, error))
        return;
    json_auto_t *allowed = allowed_languages(call->body, version->challenge, error);
    g_autofree char *id = id_new();
    db_run(
        error,
        "INSERT INTO assessments (id, application_id, organisation_id, candidate_id, sitting_id,"
        " challenge_id, version_id, challenge_version, challenge_title, languages_json, language,"
        " status, assigned_at, due_at, deadline_at, duration_minutes) VALUES ($1, $2, $3, (SELECT"
        " candidate_id FROM applications WHERE id = $2), $4, $5, $6, $7, $8, $9, $10, 'ASSIGNED',"
        " $11, $12, $12, $13)",
        id, call->id, call->actor->organisation_id, sitting->sitting_id, version->challenge_id,
        version->id, version->number, version->challenge->title, allowed, json_at(allowed, "0"),
        now_ms(), sitting->due_ms, json_at(call->body, "duration_minutes"));
    audit_log(call->actor, "assessment.assign", id,
              json_pack("{ss sI}", "challenge_id", version->challenge_id, "version",
                        (json_int_t)version->number),
              error);
}

static json_t *find_assigned(const char *application_id, const json_t *challenge, GError **error) {
    return db_row(error,
                  "SELECT id FROM assessments WHERE application_id = $1 AND challenge_id = $2",
                  application_id, json_at(challenge, "id"));
}

static json_t *names_asked(const json_t *body) {
    if (json_array_size(json_at(body, "challenge_ids")))
        return json_incref(json_at(body, "challenge_ids"));
    const char *name = json_text_at(body, "challenge_id");
    return json_pack("[s]", name ? name : DEFAULT_CHALLENGE);
}

json_t *applications_assign(const Call *call, GError **error) {
    g_autofree char *sitting_id = id_new();
    const Sitting sitting = {call, sitting_id, due_time(call->body, error)};
    json_auto_t *names = names_asked(call->body), *first = NULL;
    bool is_new = false;
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(call->id, error);
    json_auto_t *application = applications_get(call, error);
    if (!json_text_is(application, "status", "OPEN"))
        fail(error, ERROR_CONFLICT, "the application is closed");
    JSON_EACH (name, names) {
        json_auto_t *challenge = authoring_find(call->actor, json_string_value(name), error);
        json_auto_t *known = find_assigned(call->id, challenge, error);
        if (!known)
            add_assessment(&sitting, challenge, error);
        is_new |= !known;
        first = first ? first : find_assigned(call->id, challenge, error);
    }
    if (!db_commit(&transaction, error))
        return NULL;
    json_t *dossier = dossier_get(&(Call){call->actor, json_text_at(first, "id")}, error);
    json_object_set_new(dossier, "is_new", json_boolean(is_new));
    return dossier;
}
