#include "app/catalog/catalog.h"

#include <string.h>

#include "app/service/audit_log.h"
#include "app/service/scheduler.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/list.h"
#include "base/settings.h"
#include "challenge/native_record.h"

enum {
    MOST_NAME_BYTES = 300, /* of a task_id, a title or a tag */
    MOST_TAGS = 50,
    SEARCHED_BYTES = 2000, /* of a statement */
};

#define SELECT_SUMMARIES                                                                           \
    "SELECT c.id, c.slug, c.suite, c.title, c.kind, c.visibility, c.organisation_id, c.tags_json," \
    " c.languages_json, c.version, c.version_id, c.is_archived, c.created_at, c.updated_at"        \
    " FROM challenges c"

void catalog_restrict(Query *query, const Actor *actor) {
    static const char *const conditions[ROLE_COUNT] = {
        [ROLE_MEMBER] =
            "c.visibility = 'public' OR (c.visibility = 'private' AND c.organisation_id = ?)",
        [ROLE_EMPLOYER] =
            "c.visibility = 'public' OR c.organisation_id = ?"
            " OR (c.visibility = 'reserved' AND c.organisation_id = '' AND EXISTS (SELECT 1"
            " FROM publications WHERE challenge_id = c.id AND version_id = c.version_id))",
        [ROLE_CANDIDATE] = "c.id = ?", /* none */
    };
    if (actor && conditions[actor->role])
        query_where(query, conditions[actor->role], actor->organisation_id);
}

bool catalog_is_owner(const Actor *actor, const char *organisation_id) {
    return !actor || actor->role == ROLE_ADMIN ||
           (actor->role != ROLE_CANDIDATE &&
            g_strcmp0(actor->organisation_id, organisation_id) == 0);
}

json_t *catalog_find(const Actor *actor, const char *id, GError **error) {
    g_autoptr(Query) query = query_new(SELECT_SUMMARIES);
    query_where(query, "c.id = ?", id ? id : "");
    catalog_restrict(query, actor);
    json_t *summary = query_one(query, "challenge", error);
    json_object_set_new(
        summary, "is_owner",
        json_boolean(catalog_is_owner(actor, json_text_at(summary, "organisation_id"))));
    return summary;
}

json_t *catalog_find_own(const Actor *actor, const char *id, GError **error) {
    json_auto_t *summary = catalog_find(actor, id, error);
    return json_flag_at(summary, "is_owner")
               ? json_incref(summary)
               : fail_null(error, ERROR_FORBIDDEN, "the challenge is another organisation's");
}

Query *catalog_search(const Actor *actor, const json_t *filters) {
    Query *query = query_new(SELECT_SUMMARIES);
    catalog_restrict(query, actor);
    query_where(query, "c.is_archived = ?", json_flag_at(filters, "archived"));
    query_where(query, "c.suite = ?", json_at(filters, "suite"));
    query_where(query, "c.visibility = ?", json_at(filters, "visibility"));
    query_where(query, "c.kind = ?", json_at(filters, "kind"));
#define HAS_LABEL(kind)                                                                  \
    "EXISTS (SELECT 1 FROM challenge_labels WHERE challenge_id = c.id AND kind = '" kind \
    "' AND label = ?)"
    query_where(query, HAS_LABEL("language"), json_at(filters, "language"));
    query_where(query, HAS_LABEL("tag"), json_at(filters, "tag"));
    query_search(query, "c.search", json_text_at(filters, "q"));
    return query;
}

/* A copy that has a task_id. */
static json_t *with_id(const json_t *definition) {
    json_t *copy = json_copy((json_t *)definition);
    if (json_at(copy, "task_id") || !json_text_at(copy, "title"))
        return copy;
    g_auto(GStrv) words = g_str_tokenize_and_fold(json_text_at(copy, "title"), NULL, NULL);
    g_autofree char *slug = g_strjoinv("-", words);
    json_set_text(copy, "task_id", *slug ? slug : "challenge");
    return copy;
}

/* A challenge's author is no more trusted with the host than a solution's. */
static void check_limits(const Challenge *challenge, const Variant *variant, GError **error) {
    double seconds = setting_number("max-run-seconds"), mib = setting_number("max-run-memory");
    Limits most = {0};
    limits_set_cpu(&most, (int64_t)(seconds * 1000));
    FOR_EACH (Test, test, challenge_tests(challenge, variant)) {
        if (MAX(test->limits.cpu_ms, variant->cpu_ms) > most.cpu_ms ||
            test->limits.wall_ms > most.wall_ms)
            fail(error, ERROR_INPUT, "%s: this server allows a run %g seconds at most",
                 challenge->id, seconds);
        if ((double)MAX(test->limits.memory_kb, test->limits.disk_kb) > mib * 1024)
            fail(error, ERROR_INPUT, "%s: this server allows a run %g MiB at most", challenge->id,
                 mib);
    }
}

bool catalog_check_limits(const Challenge *challenge, GError **error) {
    FOR_EACH (Variant, variant, challenge->variants)
        check_limits(challenge, variant, error);
    return !*error;
}

Challenge *catalog_parse(const json_t *definition, GError **error) {
    json_auto_t *record = with_id(definition);
    g_autoptr(Challenge) challenge = challenge_from_record(record, "definition", error);
    if (!challenge)
        return NULL;
    size_t longest = MAX(strlen(challenge->id), strlen(challenge->title));
    for (char **tag = challenge->tags; *tag; tag++)
        longest = MAX(longest, strlen(*tag));
    if (longest > MOST_NAME_BYTES || g_strv_length(challenge->tags) > MOST_TAGS)
        return fail_null(error, ERROR_INPUT,
                         "a challenge has %d tags at most, and an id, a title or a tag %d bytes",
                         MOST_TAGS, MOST_NAME_BYTES);
    return catalog_check_limits(challenge, error) ? g_steal_pointer(&challenge) : NULL;
}

static char *search_text(const Challenge *challenge) {
    const Variant *first = challenge->variants->pdata[0];
    g_autofree char *tags = g_strjoinv(" ", challenge->tags);
    g_autofree char *text = g_strdup_printf(
        "%s %s %s %.*s", challenge->id, challenge->title, tags, SEARCHED_BYTES,
        *challenge->statement || !first->prefix ? challenge->statement : first->prefix);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_strdown(valid, -1);
}

static void add_label(const char *id, const char *kind, const char *label, json_t *list,
                      GError **error) {
    if (db_run(error, "INSERT INTO challenge_labels VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", id,
               kind, label))
        json_array_append_new(list, json_string(label));
}

static void describe(const char *id, const Challenge *challenge, GError **error) {
    json_auto_t *tags = json_array(), *names = json_array();
    db_run(error, "DELETE FROM challenge_labels WHERE challenge_id = $1", id);
    for (char **tag = challenge->tags; *tag; tag++)
        add_label(id, "tag", *tag, tags, error);
    FOR_EACH (Variant, variant, challenge->variants)
        add_label(id, "language", variant->language->name, names, error);
    g_autofree char *search = search_text(challenge);
    db_run(error,
           "UPDATE challenges SET title = $2, kind = $3, tags_json = $4, languages_json = $5,"
           " search = $6 WHERE id = $1",
           id, challenge->title, test_kind_name(challenge->kind), tags, names, search);
}

static void add_version(const Actor *actor, const char *id, const json_t *definition,
                        const Challenge *challenge, GError **error) {
    json_auto_t *record = with_id(definition);
    json_auto_t *before = db_row(error, "SELECT version_id FROM challenges WHERE id = $1", id);
    json_auto_t *latest = json_at(before, "version_id")
                              ? version_definition(json_text_at(before, "version_id"), error)
                              : NULL;
    if (json_equal(latest, record))
        return;
    g_autofree char *version_id = id_new();
    int64_t number = db_number(error,
                               "UPDATE challenges SET version = version + 1, version_id = $2,"
                               " updated_at = $3 WHERE id = $1 RETURNING version",
                               id, version_id, now_ms());
    db_run(error, "INSERT INTO challenge_versions VALUES ($1, $2, $3, $4, $5, $6, $7)", version_id,
           id, number, challenge->version, actor ? actor->id : NULL, now_ms(), record);
    describe(id, challenge, error);
    audit_log(actor, "challenge.version", id, json_pack("{sI}", "version", (json_int_t)number),
              error);
}

static char *add_challenge(const ChallengeChange *change, const char *slug, GError **error) {
    char *id = id_new();
    if (!db_run(error,
                "INSERT INTO challenges (id, organisation_id, suite, slug, visibility, created_at,"
                " updated_at) VALUES ($1, $2, $3, $4, $5, $6, $6) ON CONFLICT DO NOTHING",
                id, change->organisation_id, change->suite ? change->suite : "", slug,
                change->visibility ? change->visibility : "private", now_ms()))
        fail(error, ERROR_CONFLICT, "there is a challenge \"%s\" already; choose another task_id",
             slug);
    return id;
}

json_t *catalog_save(const Actor *actor, const ChallengeChange *change, GError **error) {
    if (actor && actor->role == ROLE_MEMBER && g_strcmp0(change->visibility, "reserved") == 0)
        return fail_null(error, ERROR_FORBIDDEN, "only employers and admins reserve challenges");
    g_autoptr(Challenge) challenge =
        change->definition ? catalog_parse(change->definition, error) : NULL;
    if (!challenge && (*error || !change->id))
        return fail_null(error, ERROR_INPUT, "a new challenge needs a definition");
    if (challenge && actor && !dispatcher_accepts(scheduler_dispatcher(), challenge->kind, error))
        return NULL;
    g_auto(Transaction) transaction = db_begin(error);
    g_autofree char *id =
        change->id ? g_strdup(change->id) : add_challenge(change, challenge->id, error);
    if (change->id)
        db_lock(id, error);
    if (challenge)
        add_version(actor, id, change->definition, challenge, error);
    if (change->visibility &&
        db_run(error, "UPDATE challenges SET visibility = $2 WHERE id = $1 AND visibility <> $2",
               id, change->visibility))
        audit_log(actor, "challenge.visibility", id,
                  json_pack("{ss}", "visibility", change->visibility), error);
    json_auto_t *summary = catalog_find(NULL, id, error);
    return db_commit(&transaction, error) ? json_incref(summary) : NULL;
}
