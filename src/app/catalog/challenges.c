#include "app/catalog/challenges.h"

#include "app/catalog/catalog.h"
#include "app/service/audit_log.h"
#include "app/service/rate.h"
#include "base/list.h"
#include "challenge/native_record.h"

json_t *challenges_list(const Call *call, GError **error) {
    g_autoptr(Query) query = catalog_search(call->actor, call->query);
    json_t *page = query_page(query, "c.id", call->query, error);
    JSON_EACH (item, json_at(page, "items"))
        json_object_set_new(
            item, "is_owner",
            json_boolean(catalog_is_owner(call->actor, json_text_at(item, "organisation_id"))));
    return page;
}

static json_t *count_by(const Actor *actor, const char *select, const char *condition,
                        GError **error) {
    g_autoptr(Query) query = query_new(select);
    catalog_restrict(query, actor);
    query_and(query, "c.is_archived = 0");
    query_and(query, condition);
    return query_rows(query, "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 500", error);
}

json_t *challenges_facets(const Call *call, GError **error) {
    const char *labels = "SELECT l.label AS name, COUNT(*) AS count FROM challenge_labels l"
                         " JOIN challenges c ON c.id = l.challenge_id";
    return json_pack(
        "{so so so}", "tags", count_by(call->actor, labels, "l.kind = 'tag'", error), "languages",
        count_by(call->actor, labels, "l.kind = 'language'", error), "suites",
        count_by(call->actor, "SELECT c.suite AS name, COUNT(*) AS count FROM challenges c",
                 "c.suite <> ''", error));
}

/* Takes the summary. Others than its owners see only the latest version, as an earlier one may be
 * from before it was shared. */
static json_t *in_detail(json_t *summary, int64_t number, GError **error) {
    json_auto_t *detail = summary;
    bool owner = json_flag_at(detail, "is_owner");
    json_auto_t *row =
        db_row(error,
               "SELECT id AS version_id, number AS version FROM challenge_versions"
               " WHERE challenge_id = $1 AND number = $2 AND (number = $3 OR $4 = 1)",
               json_at(detail, "id"), number ? number : json_integer_at(detail, "version"),
               json_at(detail, "version"), owner);
    g_autoptr(Version) version = version_open(json_text_at(row, "version_id"), error);
    if (!version)
        return NULL;
    int hidden = 0;
    FOR_EACH (Test, test,
              challenge_tests(version->challenge, version->challenge->variants->pdata[0]))
        hidden += !test_is_visible(test);
    json_object_update(detail, row);
    json_object_set_new(detail, "has_hidden_tests", json_boolean(hidden));
    json_object_set_new(detail, "definition",
                        owner ? version_definition(version->id, error)
                              : challenge_to_visible_record(version->challenge));
    return json_incref(detail);
}

json_t *challenges_get(const Call *call, GError **error) {
    return in_detail(catalog_find(call->actor, call->id, error),
                     json_integer_at(call->query, "version"), error);
}

json_t *challenges_versions(const Call *call, GError **error) {
    json_auto_t *summary = catalog_find(call->actor, call->id, error);
    g_autoptr(Query) query =
        query_new("SELECT id, number AS version, digest, created_at FROM challenge_versions");
    query_where(query, "challenge_id = ?", call->id);
    return query_page(query, "id", call->query, error);
}

json_t *challenges_create(const Call *call, GError **error) {
    const ChallengeChange change = {
        NULL, call->actor->organisation_id, json_text_at(call->body, "suite"),
        json_text_at(call->body, "visibility"), json_at(call->body, "definition")};
    rate_take_work(call->actor, error);
    return in_detail(catalog_save(call->actor, &change, error), 0, error);
}

json_t *challenges_update(const Call *call, GError **error) {
    g_auto(Transaction) transaction = db_begin(error);
    db_lock(call->id, error);
    json_auto_t *before = catalog_find_own(call->actor, call->id, error);
    const json_t *base = json_at(call->body, "base_version"),
                 *archived = json_at(call->body, "is_archived");
    if (base && !json_equal(base, json_at(before, "version")))
        fail(error, ERROR_CONFLICT, "somebody has saved a later version meanwhile");
    if (!rate_take_work(call->actor, error))
        return NULL;
    if (archived &&
        db_run(error, "UPDATE challenges SET is_archived = $2 WHERE id = $1 AND is_archived <> $2",
               call->id, archived))
        audit_log(call->actor, "challenge.archive", call->id,
                  json_pack("{sO}", "is_archived", archived), error);
    const ChallengeChange change = {call->id, .visibility = json_text_at(call->body, "visibility"),
                                    .definition = json_at(call->body, "definition")};
    json_t *summary = catalog_save(call->actor, &change, error);
    db_commit(&transaction, error);
    return in_detail(summary, 0, error);
}

json_t *challenges_validate(const Call *call, GError **error) {
    json_auto_t *stored = call->id ? catalog_find_own(call->actor, call->id, error) : NULL;
    json_auto_t *definition = call->id
                                  ? version_definition(json_text_at(stored, "version_id"), error)
                                  : json_incref(json_at(call->body, "definition"));
    g_autoptr(Challenge) challenge =
        rate_take_work(call->actor, error) ? catalog_parse(definition, error) : NULL;
    return catalog_audit(call->actor, challenge, error);
}
