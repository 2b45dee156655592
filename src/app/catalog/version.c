#include "app/catalog/version.h"

#include "base/json.h"
#include "base/list.h"
#include "challenge/native_record.h"
#include "store/db.h"

enum {
    MOST_CACHED_MIB = 256,
    KEPT_SECONDS = 30,
};

typedef struct {
    Version version;
    size_t size;
    int64_t used_us;
} Cached;

static GMutex lock;
static GHashTable *cache; /* by id */
static size_t cached_bytes;

static void version_clear(void *data) {
    Version *version = data;
    g_free(version->id);
    g_free(version->challenge_id);
    challenge_free(version->challenge);
}

void version_unref(Version *version) {
    g_atomic_rc_box_release_full(version, version_clear);
}

static void forget(void *data) {
    cached_bytes -= ((Cached *)data)->size;
    version_unref(data);
}

static Version *recall(const char *id) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!cache)
        cache = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, forget);
    Cached *cached = g_hash_table_lookup(cache, id);
    if (cached)
        cached->used_us = g_get_monotonic_time();
    return cached ? g_atomic_rc_box_acquire(&cached->version) : NULL;
}

static Version *remember(Cached *cached) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if ((cached_bytes + cached->size) >> 20 > MOST_CACHED_MIB)
        g_hash_table_remove_all(cache);
    cached_bytes += cached->size;
    g_hash_table_replace(cache, cached->version.id, g_atomic_rc_box_acquire(cached));
    return &cached->version;
}

static json_t *read_row(const char *id, GError **error) {
    json_t *row =
        db_row(error,
               "SELECT challenge_id, number, definition_json, LENGTH(definition_json) AS size"
               " FROM challenge_versions WHERE id = $1",
               id);
    return row ? row : fail_null(error, ERROR_NOT_FOUND, "there is no such version");
}

Version *version_open(const char *id, GError **error) {
    Version *known = id && !*error ? recall(id) : NULL;
    if (known)
        return known;
    json_auto_t *row = read_row(id, error);
    Challenge *challenge =
        row ? challenge_from_record(json_at(row, "definition"), id, error) : NULL;
    if (!challenge)
        return NULL;
    Cached *cached = g_atomic_rc_box_new(Cached);
    *cached = (Cached){{g_strdup(id), g_strdup(json_text_at(row, "challenge_id")),
                        json_integer_at(row, "number"), challenge},
                       (size_t)json_integer_at(row, "size"),
                       g_get_monotonic_time()};
    return remember(cached);
}

json_t *version_definition(const char *id, GError **error) {
    json_auto_t *row = read_row(id, error);
    return json_incref(json_at(row, "definition"));
}

const Variant *version_variant(const Version *version, const char *language, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH (Variant, variant, version->challenge->variants) {
        if (!language || variant->language == language_find(language))
            return variant;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", variant->language->name);
    }
    return fail_null(error, ERROR_INPUT, "%s is in %s, and not in %s", version->challenge->title,
                     names->str, language);
}

static gboolean is_stale(G_GNUC_UNUSED void *id, void *cached, G_GNUC_UNUSED void *data) {
    return g_get_monotonic_time() - ((Cached *)cached)->used_us > KEPT_SECONDS * G_USEC_PER_SEC;
}

void versions_sweep(G_GNUC_UNUSED GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (cache)
        g_hash_table_foreach_remove(cache, is_stale, NULL);
}
