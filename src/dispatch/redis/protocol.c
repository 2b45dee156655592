#include "dispatch/redis/protocol.h"

#include <sodium.h>

#include "base/bytes.h"
#include "base/json.h"
#include "base/list.h"
#include "base/settings.h"

enum {
    LEAST_HASHED_BYTES = 8 << 10,
    MOST_CACHED_BYTES = 512 << 20,
    TICKS_PER_TIMEOUT = 5,
};

int64_t fleet_timeout_us(void) {
    return (int64_t)(setting_number("runner-timeout") * G_USEC_PER_SEC);
}

int64_t fleet_tick_us(void) {
    int64_t tick_us = fleet_timeout_us() / TICKS_PER_TIMEOUT;
    return MIN(tick_us, G_USEC_PER_SEC);
}

Message *message_of_field(const Reply *field) {
    return field ? message_unpack((Span){field->str, field->len}) : NULL;
}

/* In this order, a connection that breaks in between leaves no entry that nobody would claim. */
void entry_remove(Redis *redis, const char *language, const char *entry) {
    redis_queue(redis, "XDEL " KEY_JOBS "%s %s", language, entry);
    redis_queue(redis, "XACK " KEY_JOBS "%s " RUNNER_GROUP " %s", language, entry);
}

static char *hash_of(Span content) {
    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)content.data, content.size, NULL,
                       0);
    size_t room = 2 * sizeof hash + 1;
    return sodium_bin2hex(g_malloc(room), room, hash, sizeof hash);
}

GPtrArray *blobs_detach(Message *message) {
    GPtrArray *detached = files_new();
    json_auto_t *hashed = json_array();
    for (unsigned i = 0; i < message->blobs->len; i++) {
        if (g_bytes_get_size(message->blobs->pdata[i]) < LEAST_HASHED_BYTES)
            continue;
        g_autoptr(GBytes) blob = message->blobs->pdata[i];
        g_autofree char *hash = hash_of(bytes_span(blob));
        files_add(detached, hash, blob);
        message->blobs->pdata[i] = bytes_from_text(hash);
        json_array_append_new(hashed, json_integer(i));
    }
    if (detached->len)
        json_object_set(message->body, "hashed", hashed);
    return detached;
}

void blobs_publish(Redis *redis, const GPtrArray *blobs, GHashTable *seen) {
    g_autoptr(GPtrArray) asked = g_ptr_array_new(), missing = g_ptr_array_new();
    FOR_EACH (File, blob, blobs) {
        if (!g_hash_table_add(seen, blob->name))
            continue;
        redis_queue(redis, "EXPIRE " KEY_BLOB "%s %d", blob->name, KEPT_SECONDS);
        g_ptr_array_add(asked, blob);
    }
    FOR_EACH (File, blob, asked) {
        g_autoptr(Reply) renewed = redis_next(redis);
        if (!renewed || !renewed->integer)
            g_ptr_array_add(missing, blob);
    }
    FOR_EACH (File, blob, missing) {
        Span content = bytes_span(blob->content);
        freeReplyObject(redis_ask(redis, "SET " KEY_BLOB "%s %b EX %d", blob->name, content.data,
                                  content.size, KEPT_SECONDS));
    }
}

typedef struct {
    char *hash;
    GBytes *content;
    GList link;
} Cached;

struct BlobCache {
    GHashTable *by_hash;
    GQueue by_use; /* the latest first */
    size_t size;
};

static void cached_free(void *data) {
    Cached *cached = data;
    g_free(cached->hash);
    g_bytes_unref(cached->content);
    g_free(cached);
}

BlobCache *blob_cache_new(void) {
    BlobCache *cache = g_new0(BlobCache, 1);
    cache->by_hash = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, cached_free);
    return cache;
}

void blob_cache_free(BlobCache *cache) {
    g_hash_table_unref(cache->by_hash);
    g_free(cache);
}

static Cached *fetch(BlobCache *cache, Redis *redis, const char *hash) {
    g_autoptr(Reply) reply = redis_ask(redis, "GET " KEY_BLOB "%s", hash);
    if (!reply_text(reply))
        return NULL;
    g_autofree char *actual = hash_of((Span){reply->str, reply->len});
    if (!g_str_equal(actual, hash)) {
        freeReplyObject(redis_ask(redis, "DEL " KEY_BLOB "%s", hash));
        return NULL;
    }
    while (cache->by_use.length && cache->size + reply->len > MOST_CACHED_BYTES) {
        const Cached *oldest = g_queue_pop_tail_link(&cache->by_use)->data;
        cache->size -= g_bytes_get_size(oldest->content);
        g_hash_table_remove(cache->by_hash, oldest->hash);
    }
    Cached *cached = g_new(Cached, 1);
    *cached = (Cached){g_strdup(hash), g_bytes_new(reply->str, reply->len), {.data = cached}};
    g_hash_table_insert(cache->by_hash, cached->hash, cached);
    cache->size += reply->len;
    return cached;
}

bool blobs_attach(BlobCache *cache, Redis *redis, Message *message) {
    const json_t *hashed = json_at(message->body, "hashed");
    for (size_t i = 0; i < json_array_size(hashed); i++) {
        json_int_t index = json_integer_value(json_array_get(hashed, i));
        if (index < 0 || index >= message->blobs->len)
            return false;
        g_autofree char *hash = bytes_to_text(message->blobs->pdata[index]);
        Cached *cached = g_hash_table_lookup(cache->by_hash, hash);
        if (cached)
            g_queue_unlink(&cache->by_use, &cached->link);
        else if (!(cached = fetch(cache, redis, hash)))
            return false;
        g_queue_push_head_link(&cache->by_use, &cached->link);
        g_bytes_unref(message->blobs->pdata[index]);
        message->blobs->pdata[index] = g_bytes_ref(cached->content);
    }
    return true;
}
