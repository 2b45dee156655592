/* One pipelined connection to Redis or Valkey, for one thread. While it is down, commands are
 * dropped and every reply is NULL, so a caller needs no second path for that. */
#pragma once

#include <glib.h>
#include <hiredis/hiredis.h>
#include <stdbool.h>

typedef struct {
    GUri *address;
    redisContext *context; /* NULL while it is down */
    unsigned awaited;
    char *failure; /* the latest, without the password */
} Redis;

typedef redisReply Reply;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, freeReplyObject)

/* Connects to the setting "redis": redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or unix:///PATH. */
Redis *redis_open(GError **error);
void redis_free(Redis *redis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redis, redis_free)
/* Connects again if it is down. */
bool redis_ensure(Redis *redis);

/* In a format, %s is a string and %b is bytes and their size; each is one argument. */
void redis_queue(Redis *redis, const char *format, ...);
void redis_queue_words(Redis *redis, const GPtrArray *words);
/* The reply to the oldest queued command; NULL if it failed. */
Reply *redis_next(Redis *redis);
/* Drops the replies that are due. False if the connection is down. */
bool redis_settle(Redis *redis);
/* The same, but false too if Redis refused any of them, as it does writes when it is full. */
bool redis_confirm(Redis *redis);
/* Settles, then sends one command and waits for its reply. */
Reply *redis_ask(Redis *redis, const char *format, ...);

/* 0 and NULL for anything but an array that is long enough. */
size_t reply_size(const Reply *reply);
const Reply *reply_at(const Reply *reply, size_t index);
/* NULL for anything but a string. */
const char *reply_text(const Reply *reply);
/* A field of a stream's entry, which is [ID, [NAME, VALUE, ...]]. */
const Reply *entry_field(const Reply *entry, const char *name);
