/* Challenges in and out as files, and the bundled ones. */
#include <string.h>
#include <sys/mman.h>

#include "app/catalog/catalog.h"
#include "app/catalog/challenges.h"
#include "app/service/feature.h"
#include "app/service/rate.h"
#include "base/bytes.h"
#include "base/fd.h"
#include "base/list.h"
#include "base/paths.h"
#include "challenge/native_record.h"
#include "challenge/suite.h"
#include "challenge/tree.h"

enum {
    MOST_IMPORTED = 20000,
    MOST_UNPACKED_MIB = 256,
    MOST_EXPORTED_MIB = 512,
};

/* A small request can make either hold a great deal of memory. */
static GMutex one_at_a_time;

/* Saves it under its id in the suite, as a new version if it is there already. */
static json_t *put(const Actor *actor, const ChallengeChange *place, const Challenge *challenge,
                   GError **error) {
    json_auto_t *definition = challenge_to_record(challenge);
    json_auto_t *known = db_row(
        error, "SELECT id FROM challenges WHERE organisation_id = $1 AND suite = $2 AND slug = $3",
        place->organisation_id, place->suite, challenge->id);
    json_auto_t *own = known ? catalog_find_own(actor, json_text_at(known, "id"), error) : NULL;
    ChallengeChange change = *place;
    change.id = json_text_at(own, "id");
    change.definition = definition;
    json_auto_t *summary = catalog_save(actor, &change, error);
    json_t *item = json_object();
    json_copy_keys(item, summary, "id slug title version");
    return item;
}

/* The importers read a path, and name it in their messages. */
static Suite *load_upload(GBytes *upload, const char *name, GError **error) {
    auto_fd int file = memfd_create("upload", MFD_CLOEXEC);
    if (file < 0 || !fd_write_all(file, bytes_span(upload).data, bytes_span(upload).size)) {
        fail_errno(error, ERROR_UNAVAILABLE, "cannot hold the upload");
        return NULL;
    }
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    if (path_unpacks_beyond(path, (size_t)MOST_UNPACKED_MIB << 20))
        return fail_null(error, ERROR_TOO_LARGE, "an import unpacks to %d MiB at most",
                         MOST_UNPACKED_MIB);
    g_autoptr(GError) fault = NULL;
    Suite *suite = suite_load_as(path, name, &fault);
    if (suite)
        return suite;
    g_autoptr(GString) message = g_string_new(fault->message);
    g_string_replace(message, path, name, 0);
    return fail_null(error, ERROR_INPUT, "%s", message->str);
}

json_t *challenges_import(const Call *call, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&one_at_a_time);
    const char *name = json_text_at(call->query, "suite");
    g_autoptr(Suite) suite =
        rate_take_work(call->actor, error) ? load_upload(call->upload, name, error) : NULL;
    if (!suite || suite->challenges->len > MOST_IMPORTED)
        return fail_null(error, ERROR_TOO_LARGE, "an import has %d challenges at most",
                         MOST_IMPORTED);
    FOR_EACH (Challenge, challenge, suite->challenges)
        if (!catalog_calibrate(call->actor, challenge, error))
            return NULL;
    json_t *imported = json_array(), *skipped = json_array();
    const ChallengeChange place = {NULL, call->actor->organisation_id, name,
                                   json_text_at(call->query, "visibility")};
    g_auto(Transaction) transaction = db_begin(error);
    FOR_EACH (Challenge, challenge, suite->challenges)
        if (!*error)
            json_array_append_new(imported, put(call->actor, &place, challenge, error));
    db_commit(&transaction, error);
    FOR_EACH (Skipped, item, suite->skipped)
        json_array_append_new(skipped,
                              json_pack("{ss ss}", "name", item->name, "reason", item->reason));
    return json_pack("{ss so so}", "suite", name, "challenges", imported, "skipped", skipped);
}

GBytes *challenges_export(const Call *call, GError **error) {
    const char *id = json_text_at(call->query, "id");
    g_autoptr(GMutexLocker) locker = id ? NULL : g_mutex_locker_new(&one_at_a_time);
    json_auto_t *chosen = id ? catalog_find_own(call->actor, id, error) : NULL;
    g_autoptr(Query) query = catalog_search(call->actor, call->query);
    query_where(query, "c.organisation_id = ?", actor_scope(call->actor));
    json_auto_t *summaries =
        id ? json_pack("[O]", chosen) : query_rows(query, "ORDER BY c.id", error);
    g_autoptr(GString) lines = g_string_new(NULL);
    JSON_EACH (summary, summaries) {
        json_auto_t *definition = version_definition(json_text_at(summary, "version_id"), error);
        g_autofree char *line = json_to_text(definition);
        if (!line ||
            g_string_append_c(g_string_append(lines, line), '\n')->len >> 20 > MOST_EXPORTED_MIB)
            return fail_null(error, ERROR_TOO_LARGE, "an export has %d MiB at most; narrow it",
                             MOST_EXPORTED_MIB);
    }
    return *error ? NULL : g_string_free_to_bytes(g_steal_pointer(&lines));
}

/* One that is there already stays as it is, since an admin may have edited it. */
static void install_examples(bool reserved, GError **error) {
    g_autofree char *folder = path_bundled("examples");
    g_autoptr(Suite) suite = suite_load(folder, error);
    const ChallengeChange place = {NULL, NO_ORGANISATION, reserved ? "" : "examples",
                                   reserved ? "reserved" : "public"};
    g_auto(Transaction) transaction = db_begin(error);
    db_lock("examples", error);
    FOR_EACH (Challenge, challenge, suite ? suite->challenges : NULL) {
        const char *const *tags = (const char *const *)challenge->tags;
        if (reserved ==
                (g_strv_contains(tags, "assessment") || g_strv_contains(tags, "practice")) &&
            !db_number(error,
                       "SELECT COUNT(*) FROM challenges WHERE organisation_id = '' AND slug = $1",
                       challenge->id))
            json_decref(put(NULL, &place, challenge, error));
    }
    db_commit(&transaction, error);
}

static void start(GError **error) {
    install_examples(true, error);
}

static void seed(G_GNUC_UNUSED const Demo *demo, GError **error) {
    install_examples(false, error);
}

const Feature catalog_feature = {.start = start, .sweep = versions_sweep, .seed = seed};
