/* What travels between a dispatcher and a runner: one line of JSON, then the bytes of its blobs.
 *
 *   {"version": 1, "type": "job", "id": 7, "body": {...}, "blobs": [SIZE, ...]}
 *
 * Where the body needs bytes, it holds an index into the blobs. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/bytes.h"
#include "runner/job.h"
#include "runner/outcome.h"

enum {
    MESSAGE_VERSION = 1
};

typedef enum {
    MESSAGE_CONFIGURE, /* down, first: each blob is a path to hide */
    MESSAGE_HELLO,     /* up, first: {"slots", "shortfalls"}, or {"error"} */
    MESSAGE_JOB,
    MESSAGE_CANCEL,
    MESSAGE_OUTCOME,
    MESSAGE_TYPE_COUNT,
} MessageType;

typedef struct {
    MessageType type;
    uint64_t id;
    json_t *body;
    GPtrArray *blobs; /* GBytes */
} Message;

Message *message_new(MessageType type, uint64_t id);
void message_free(Message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)

/* False with errno set if the other side has gone. */
bool message_send(int socket, const Message *message);
/* NULL with no error at the end of the stream. */
Message *message_receive(FILE *stream, GError **error);

/* The same bytes in memory. Unpacking gives NULL for anything but a whole message. */
GBytes *message_pack(const Message *message);
Message *message_unpack(Span packed);

Message *message_of_job(uint64_t id, const Job *job);
Job *message_to_job(const Message *message, GError **error);
Message *message_of_outcome(uint64_t id, const Outcome *outcome);
Outcome *message_to_outcome(const Message *message, GError **error);
