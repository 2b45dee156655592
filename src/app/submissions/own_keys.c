#include "app/submissions/own_keys.h"

#include "base/json.h"
#include "store/db.h"

enum {
    GRACE_SECONDS = 60 /* for the transaction that stores its subject */
};

static GMutex lock;
static json_t *kept; /* by subject: {since_us, keys by model} */

void own_key_keep(const char *subject, const char *model, const char *key) {
    json_auto_t *entry = json_pack("{s{sI s{ss}}}", subject, "since_us",
                                   (json_int_t)g_get_monotonic_time(), "keys", model, key);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!kept)
        kept = json_object();
    json_object_update_recursive(kept, entry);
}

char *own_key_find(const char *subject, const char *model) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_strdup(
        json_string_value(json_object_get(json_at(json_object_get(kept, subject), "keys"), model)));
}

void own_keys_sweep(GError **error) {
    g_mutex_lock(&lock);
    json_auto_t *all = json_deep_copy(kept);
    g_mutex_unlock(&lock);
    const char *subject;
    json_t *entry;
    json_object_foreach (all, subject, entry) {
        json_auto_t *state = db_row(error,
                                    "SELECT finished_at FROM submissions WHERE id = $1"
                                    " UNION ALL SELECT finished_at FROM suite_runs WHERE id = $1",
                                    subject);
        int64_t age_us = g_get_monotonic_time() - json_integer_at(entry, "since_us");
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
        if (json_at(state, "finished_at") ||
            (!state && !*error && age_us / G_USEC_PER_SEC > GRACE_SECONDS))
            json_object_del(kept, subject);
    }
}
