#include "dispatch/redis/connection.h"

#include <string.h>

#include "base/error.h"
#include "base/settings.h"

enum {
    DEFAULT_PORT = 6379,
    CONNECT_SECONDS = 3,
    SILENCE_SECONDS = 5, /* longer than any blocking read of ours */
};

static void note_failure(Redis *redis, const char *cause) {
    g_free(redis->failure);
    redis->failure = g_utf8_make_valid(cause, -1);
}

static bool hang_up(Redis *redis) {
    g_clear_pointer(&redis->context, redisFree);
    redis->awaited = 0;
    return false;
}

static bool is_unix(GUri *address) {
    return g_str_equal(g_uri_get_scheme(address), "unix");
}

static GUri *parse_address(const char *url, GError **error) {
    g_autoptr(GUri) address = g_uri_parse(url ? url : "", G_URI_FLAGS_HAS_PASSWORD, NULL);
    const char *scheme = address ? g_uri_get_scheme(address) : "";
    if (g_str_equal(scheme, "unix") ||
        (g_strv_contains((const char *[]){"redis", "valkey", NULL}, scheme) &&
         g_uri_get_host(address) &&
         g_regex_match_simple("^/?\\d*$", g_uri_get_path(address), 0, 0)))
        return g_steal_pointer(&address);
    if (g_str_equal(scheme, "rediss"))
        fail(error, ERROR_INPUT, "assay does not speak TLS to Redis; put a tunnel in between");
    else
        fail(error, ERROR_INPUT,
             "--redis takes redis://[[USER]:PASSWORD@]HOST[:PORT][/DB] or unix:///PATH");
    return NULL;
}

static bool log_in(Redis *redis) {
    const char *user = g_uri_get_user(redis->address);
    const char *password = g_uri_get_password(redis->address);
    const char *path = is_unix(redis->address) ? "" : g_uri_get_path(redis->address);
    if (password && user && *user)
        redis_queue(redis, "AUTH %s %s", user, password);
    else if (password || (user && *user))
        redis_queue(redis, "AUTH %s", password ? password : user);
    if (strlen(path) > 1)
        redis_queue(redis, "SELECT %s", path + 1);
    redis_queue(redis, "PING");
    while (redis->awaited) {
        g_autoptr(Reply) reply = redis_next(redis);
        if (!reply)
            return hang_up(redis);
    }
    return redis->context != NULL;
}

bool redis_ensure(Redis *redis) {
    if (redis->context)
        return true;
    GUri *address = redis->address;
    const struct timeval patience = {CONNECT_SECONDS};
    int port = g_uri_get_port(address) > 0 ? g_uri_get_port(address) : DEFAULT_PORT;
    redis->context = is_unix(address)
                         ? redisConnectUnixWithTimeout(g_uri_get_path(address), patience)
                         : redisConnectWithTimeout(g_uri_get_host(address), port, patience);
    if (redis->context && !redis->context->err &&
        redisSetTimeout(redis->context, (struct timeval){SILENCE_SECONDS}) == REDIS_OK)
        return log_in(redis);
    note_failure(redis, redis->context ? redis->context->errstr : "out of memory");
    return hang_up(redis);
}

Redis *redis_open(GError **error) {
    g_autoptr(Redis) redis = g_new0(Redis, 1);
    if (!(redis->address = parse_address(setting_text("redis"), error)))
        return NULL;
    if (redis_ensure(redis))
        return g_steal_pointer(&redis);
    g_autofree char *shown = g_uri_to_string_partial(redis->address, G_URI_HIDE_USERINFO);
    fail(error, ERROR_UNAVAILABLE, "cannot use %s: %s", shown, redis->failure);
    return NULL;
}

void redis_free(Redis *redis) {
    if (!redis)
        return;
    hang_up(redis);
    g_clear_pointer(&redis->address, g_uri_unref);
    g_free(redis->failure);
    g_free(redis);
}

static void count_queued(Redis *redis, int status) {
    redis->awaited++;
    if (status != REDIS_OK) {
        note_failure(redis, redis->context->errstr);
        hang_up(redis);
    }
}

static void queue_list(Redis *redis, const char *format, va_list arguments) {
    if (redis->context)
        count_queued(redis, redisvAppendCommand(redis->context, format, arguments));
}

void redis_queue(Redis *redis, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    queue_list(redis, format, arguments);
    va_end(arguments);
}

void redis_queue_words(Redis *redis, const GPtrArray *words) {
    if (redis->context)
        count_queued(redis, redisAppendCommandArgv(redis->context, (int)words->len,
                                                   (const char **)words->pdata, NULL));
}

Reply *redis_next(Redis *redis) {
    if (!redis->awaited)
        return NULL;
    redis->awaited--;
    g_autoptr(Reply) reply = NULL;
    bool arrived = redisGetReply(redis->context, (void **)&reply) == REDIS_OK;
    if (arrived && reply->type != REDIS_REPLY_ERROR)
        return g_steal_pointer(&reply);
    note_failure(redis, arrived ? reply->str : redis->context->errstr);
    /* After a failover, the same name leads to the new primary. */
    if (!arrived || g_str_has_prefix(reply->str, "READONLY"))
        hang_up(redis);
    return NULL;
}

bool redis_confirm(Redis *redis) {
    bool accepted = true;
    while (redis->awaited) {
        g_autoptr(Reply) reply = redis_next(redis);
        accepted &= reply != NULL;
    }
    return accepted && redis->context;
}

bool redis_settle(Redis *redis) {
    redis_confirm(redis);
    return redis->context != NULL;
}

Reply *redis_ask(Redis *redis, const char *format, ...) {
    redis_settle(redis);
    va_list arguments;
    va_start(arguments, format);
    queue_list(redis, format, arguments);
    va_end(arguments);
    return redis_next(redis);
}

size_t reply_size(const Reply *reply) {
    return reply && reply->type == REDIS_REPLY_ARRAY ? reply->elements : 0;
}

const Reply *reply_at(const Reply *reply, size_t index) {
    return index < reply_size(reply) ? reply->element[index] : NULL;
}

const char *reply_text(const Reply *reply) {
    return reply && reply->type == REDIS_REPLY_STRING ? reply->str : NULL;
}

const Reply *entry_field(const Reply *entry, const char *name) {
    const Reply *fields = reply_at(entry, 1);
    for (size_t i = 0; i + 1 < reply_size(fields); i += 2)
        if (g_strcmp0(reply_text(reply_at(fields, i)), name) == 0)
            return reply_text(reply_at(fields, i + 1)) ? reply_at(fields, i + 1) : NULL;
    return NULL;
}
