#include "dispatch/redis/roster.h"

#include "base/json.h"
#include "dispatch/redis/protocol.h"

void roster_announce(Redis *redis, const json_t *card) {
    g_autofree char *text = json_dumps(card, JSON_COMPACT);
    const char *id = json_text_at(card, "id");
    redis_queue(redis, "SET " KEY_RUNNER "%s %s PX %d", id, text, (int)(fleet_timeout_us() / 1000));
    redis_queue(redis, "SADD " KEY_RUNNERS " %s", id);
}

void roster_leave(Redis *redis, const char *id) {
    redis_queue(redis, "DEL " KEY_RUNNER "%s", id);
    redis_queue(redis, "SREM " KEY_RUNNERS " %s", id);
}

static int compare_texts(const void *a, const void *b) {
    return g_strcmp0(reply_text(*(Reply *const *)a), reply_text(*(Reply *const *)b));
}

json_t *roster_read(Redis *redis) {
    g_autoptr(Reply) ids = redis_ask(redis, "SMEMBERS " KEY_RUNNERS);
    size_t count = reply_size(ids);
    if (count)
        qsort((void *)ids->element, count, sizeof(Reply *), compare_texts);
    for (size_t i = 0; i < count; i++)
        redis_queue(redis, "GET " KEY_RUNNER "%s", reply_text(reply_at(ids, i)));
    json_auto_t *cards = json_array();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Reply) text = redis_next(redis);
        json_t *card = reply_text(text) ? json_loadb(text->str, text->len, 0, NULL) : NULL;
        if (card)
            json_array_append_new(cards, card);
        else
            redis_queue(redis, "SREM " KEY_RUNNERS " %s", reply_text(reply_at(ids, i)));
    }
    return redis_settle(redis) && ids ? json_incref(cards) : NULL;
}
