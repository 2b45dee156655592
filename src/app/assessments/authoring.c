#include "app/assessments/authoring.h"

#include "app/assessments/assessment.h"
#include "app/assessments/likeness.h"
#include "app/assessments/task_view.h"
#include "app/catalog/catalog.h"
#include "app/service/audit_log.h"
#include "app/service/rate.h"
#include "base/list.h"

static Query *usable_challenges(const Actor *actor) {
    Query *query = query_new(
        "SELECT c.id, c.slug, c.title, c.organisation_id, c.version, c.version_id, c.created_at,"
        " b.version_id AS published_id, v.number AS published_version, b.validation_json, CASE WHEN"
        " b.version_id IS NULL THEN 'DRAFT' WHEN b.is_active = 1 AND c.is_archived = 0 THEN"
        " 'PUBLISHED' ELSE 'INACTIVE' END AS status FROM challenges c LEFT JOIN publications b ON"
        " b.challenge_id = c.id LEFT JOIN challenge_versions v ON v.id = b.version_id");
    query_where(query,
                "c.organisation_id = ? OR (b.version_id IS NOT NULL AND (c.visibility = 'public'"
                " OR (c.visibility = 'reserved' AND c.organisation_id = '')))",
                actor_scope(actor));
    return query;
}

json_t *authoring_find(const Actor *actor, const char *name, GError **error) {
    g_autoptr(Query) query = usable_challenges(actor);
    json_auto_t *by_slug = db_row(error,
                                  "SELECT id FROM challenges WHERE slug = $1 AND organisation_id IN"
                                  " ('', $2) ORDER BY organisation_id DESC, suite LIMIT 1",
                                  name, actor_scope(actor) ? actor_scope(actor) : "");
    query_where(query, "c.id = ?", by_slug ? json_text_at(by_slug, "id") : name);
    return query_one(query, "challenge", error);
}

Version *published_version(const json_t *challenge, GError **error) {
    const char *id = json_text_at(challenge, "published_id");
    return id && !*error ? version_open(id, error)
                         : fail_null(error, ERROR_CONFLICT, "the challenge has not been published");
}

static bool is_editable(const Actor *actor, const json_t *row) {
    return catalog_is_owner(actor, json_text_at(row, "organisation_id"));
}

/* Those who cannot edit it see what is published, and not the draft after it. */
static Version *version_shown(const Actor *actor, const json_t *row, GError **error) {
    return is_editable(actor, row) ? assessment_version(row, error) : published_version(row, error);
}

static json_t *summary_of(const Actor *actor, const json_t *row, const Version *version,
                          GError **error) {
    const Challenge *challenge = version->challenge;
    int visible = 0, hidden = 0;
    FOR_EACH (Test, test, challenge_tests(challenge, challenge->variants->pdata[0]))
        *(test_is_visible(test) ? &visible : &hidden) += 1;
    json_t *tags = json_array();
    for (char **tag = challenge->tags; tag && *tag; tag++)
        json_array_append_new(tags, json_string(*tag));
    g_autoptr(Query) assigned = query_new("SELECT COUNT(*) AS assignment_count FROM assessments a");
    query_where(assigned, "a.challenge_id = ?", version->challenge_id);
    assessments_restrict(assigned, actor);
    json_t *summary = query_one(assigned, "challenge", error);
    json_copy_keys(summary, row, "id slug status published_version created_at");
    json_object_update_new(
        summary, json_pack("{ss ss so so sI si si sb sb so}", "title", challenge->title, "kind",
                           test_kind_name(challenge->kind), "tags", tags, "languages",
                           task_languages(challenge), "version", (json_int_t)version->number,
                           "visible_case_count", visible, "hidden_case_count", hidden, "is_private",
                           !json_text_is(row, "organisation_id", NO_ORGANISATION), "is_editable",
                           is_editable(actor, row), "model_baseline",
                           model_baseline(version->id, actor_scope(actor), error)));
    return summary;
}

json_t *authoring_list(const Call *call, GError **error) {
    g_autoptr(Query) query = usable_challenges(call->actor);
    query_where(query, "c.organisation_id = ? OR b.is_active = 1", actor_scope(call->actor));
    query_and(query,
              "c.is_archived = 0 AND (c.visibility = 'reserved' OR b.version_id IS NOT NULL)");
    json_t *page = query_page(query, "c.id", call->query, error), *items = json_array();
    JSON_EACH (row, json_at(page, "items")) {
        g_autoptr(Version) version = version_shown(call->actor, row, error);
        json_array_append_new(items, version ? summary_of(call->actor, row, version, error) : NULL);
    }
    json_object_set_new(page, "items", items);
    return page;
}

json_t *authoring_get(const Call *call, GError **error) {
    json_auto_t *row = authoring_find(call->actor, call->id, error);
    g_autoptr(Version) version = version_shown(call->actor, row, error);
    if (!version)
        return NULL;
    json_t *detail = summary_of(call->actor, row, version, error);
    bool is_own = is_editable(call->actor, row);
    bool is_validated = is_own && json_integer_at(row, "validation.version") == version->number;
    set_or_null(detail, "task", task_view(version->challenge, NULL));
    set_or_null(detail, "record", is_own ? version_definition(version->id, error) : NULL);
    set_or_null(detail, "validation",
                is_validated ? json_incref(json_at(row, "validation")) : NULL);
    set_or_null(detail, "versions",
                db_rows(error,
                        "SELECT number AS version, created_at FROM challenge_versions WHERE"
                        " challenge_id = $1 AND number <= $2 ORDER BY number DESC",
                        version->challenge_id, version->number));
    return detail;
}

static json_t *find_editable(const Call *call, GError **error) {
    json_auto_t *row = authoring_find(call->actor, call->id, error);
    return row && is_editable(call->actor, row)
               ? json_incref(row)
               : fail_null(error, ERROR_FORBIDDEN,
                           "the challenge is not your organisation's to change");
}

static json_t *validate(const Actor *actor, const Version *version, GError **error) {
    json_t *validation = version && rate_take_work(actor, error)
                             ? validate_for_publishing(actor, version, error)
                             : NULL;
    if (validation)
        db_run(error,
               "INSERT INTO publications (challenge_id, validation_json) VALUES ($1, $2)"
               " ON CONFLICT (challenge_id) DO UPDATE SET validation_json = $2",
               version->challenge_id, validation);
    return validation;
}

json_t *authoring_validate(const Call *call, GError **error) {
    json_auto_t *row = find_editable(call, error);
    g_autoptr(Version) version = assessment_version(row, error);
    return validate(call->actor, version, error);
}

/* It publishes the version that it has validated, whatever has been saved meanwhile. */
static void publish(const Actor *actor, const json_t *challenge, GError **error) {
    if (db_number(error, "SELECT is_archived FROM challenges WHERE id = $1",
                  json_at(challenge, "id")))
        fail(error, ERROR_CONFLICT, "it is archived; restore it in the catalogue first");
    g_autoptr(Version) version = assessment_version(challenge, error);
    json_auto_t *validation = validate(actor, version, error);
    if (!json_flag_at(validation, "ok")) {
        g_autoptr(GString) problems = g_string_new(NULL);
        JSON_EACH (problem, json_at(validation, "problems"))
            g_string_append_printf(problems, "%s%s", problems->len ? "; " : "",
                                   json_string_value(problem));
        fail(error, ERROR_CONFLICT, "it stays a draft: %s", problems->str);
        return;
    }
    g_auto(Transaction) transaction = db_begin(error);
    db_run(error, "UPDATE publications SET version_id = $2, is_active = 1 WHERE challenge_id = $1",
           version->challenge_id, version->id);
    audit_log(actor, "challenge.publish", version->challenge_id,
              json_pack("{sI}", "version", (json_int_t)version->number), error);
    db_commit(&transaction, error);
}

static void deactivate(const Actor *actor, const char *id, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    if (db_run(error,
               "UPDATE publications SET is_active = 0 WHERE challenge_id = $1 AND is_active = 1",
               id))
        audit_log(actor, "challenge.deactivate", id, NULL, error);
    db_commit(&transaction, error);
}

static json_t *save(const Call *call, const ChallengeChange *change, GError **error) {
    json_auto_t *saved = *error ? NULL : catalog_save(call->actor, change, error);
    const char *id = json_text_at(saved, "id");
    if (!id)
        return NULL;
    if (json_flag_at(call->body, "is_active"))
        publish(call->actor, saved, error);
    else if (json_at(call->body, "is_active"))
        deactivate(call->actor, id, error);
    return authoring_get(&(Call){call->actor, id}, error);
}

json_t *authoring_create(const Call *call, GError **error) {
    const char *scope = actor_scope(call->actor);
    rate_take_work(call->actor, error);
    return save(call,
                &(ChallengeChange){NULL, scope ? scope : NO_ORGANISATION, NULL, "reserved",
                                   json_at(call->body, "record")},
                error);
}

json_t *authoring_update(const Call *call, GError **error) {
    json_auto_t *row = find_editable(call, error);
    return save(
        call,
        &(ChallengeChange){json_text_at(row, "id"), .definition = json_at(call->body, "record")},
        error);
}

void authoring_publish_bundled(const char *slug, GError **error) {
    db_run(
        error,
        "INSERT INTO publications (challenge_id, version_id, is_active) SELECT c.id, v.id, 1 FROM"
        " challenges c JOIN challenge_versions v ON v.id = c.version_id WHERE c.organisation_id ="
        " '' AND c.slug = $1 AND v.created_by IS NULL ON CONFLICT DO NOTHING",
        slug);
}
