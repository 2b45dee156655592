#include "runner/message.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

#define MOST_BLOB_BYTES (INT64_C(1) << 31)

static const char *const type_names[MESSAGE_TYPE_COUNT] = {"configure", "hello", "job", "cancel",
                                                           "outcome"};

Message *message_new(MessageType type, uint64_t id) {
    Message *message = g_new0(Message, 1);
    *message = (Message){type, id, json_object(),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return message;
}

void message_free(Message *message) {
    if (!message)
        return;
    json_decref(message->body);
    g_ptr_array_unref(message->blobs);
    g_free(message);
}

static bool send_parts(int socket, struct iovec *parts, size_t count) {
    while (count) {
        struct msghdr packet = {.msg_iov = parts, .msg_iovlen = MIN(count, IOV_MAX)};
        ssize_t result = TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL));
        if (result < 0)
            return false;
        size_t sent = (size_t)result;
        for (; count && sent >= parts->iov_len; parts++, count--)
            sent -= parts->iov_len;
        if (count)
            *parts = (struct iovec){(char *)parts->iov_base + sent, parts->iov_len - sent};
    }
    return true;
}

static char *head_of(const Message *message) {
    json_t *sizes = json_array();
    FOR_EACH (GBytes, blob, message->blobs)
        json_array_append_new(sizes, json_integer((json_int_t)g_bytes_get_size(blob)));
    json_auto_t *head =
        json_pack("{si ss sI sO so}", "version", MESSAGE_VERSION, "type", type_names[message->type],
                  "id", (json_int_t)message->id, "body", message->body, "blobs", sizes);
    return json_dumps(head, JSON_COMPACT);
}

bool message_send(int socket, const Message *message) {
    g_autofree char *line = head_of(message);
    if (!line)
        return errno = EINVAL, false;
    g_autofree struct iovec *parts = g_new(struct iovec, message->blobs->len + 2);
    parts[0] = (struct iovec){line, strlen(line)};
    parts[1] = (struct iovec){"\n", 1};
    size_t count = 2;
    FOR_EACH (GBytes, blob, message->blobs) {
        Span span = bytes_span(blob);
        parts[count++] = (struct iovec){(void *)span.data, span.size};
    }
    return send_parts(socket, parts, count);
}

GBytes *message_pack(const Message *message) {
    g_autofree char *line = head_of(message);
    GString *packed = g_string_append_c(g_string_new(line), '\n');
    FOR_EACH (GBytes, blob, message->blobs) {
        Span span = bytes_span(blob);
        g_string_append_len(packed, span.data, (gssize)span.size);
    }
    return g_string_free_to_bytes(packed);
}

static bool read_blobs(FILE *stream, const json_t *sizes, GPtrArray *blobs, GError **error) {
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        json_int_t size = json_integer_value(json_array_get(sizes, i));
        char *data = size >= 0 && size <= MOST_BLOB_BYTES ? g_try_malloc((size_t)size + 1) : NULL;
        if (!data)
            return fail(error, ERROR_INPUT, "a message holds a file larger than 2 GiB");
        g_ptr_array_add(blobs, g_bytes_new_take(data, (size_t)size));
        if (fread(data, 1, (size_t)size, stream) != (size_t)size)
            return false;
    }
    return true;
}

static Message *open_envelope(json_t *head, json_t **sizes, GError **error) {
    int version = 0;
    const char *type = NULL;
    json_int_t id = 0;
    json_t *body = NULL;
    bool whole = json_unpack(head, "{si ss sI so so}", "version", &version, "type", &type, "id",
                             &id, "body", &body, "blobs", sizes) == 0;
    for (int i = 0; whole && version == MESSAGE_VERSION && i < MESSAGE_TYPE_COUNT; i++) {
        if (g_str_equal(type, type_names[i])) {
            Message *message = message_new((MessageType)i, (uint64_t)id);
            json_object_update(message->body, body);
            return message;
        }
    }
    if (version && version != MESSAGE_VERSION)
        fail(error, ERROR_INPUT, "a message has version %d, not %d", version, MESSAGE_VERSION);
    else
        fail(error, ERROR_INPUT, "a message is malformed");
    return NULL;
}

Message *message_receive(FILE *stream, GError **error) {
    g_autofree char *line = NULL;
    ssize_t length = getline(&line, &(size_t){0}, stream);
    if (length <= 0 || line[length - 1] != '\n')
        return NULL;
    json_auto_t *head = json_loadb(line, (size_t)length, 0, NULL);
    json_t *sizes = NULL;
    g_autoptr(Message) message = open_envelope(head, &sizes, error);
    return message && read_blobs(stream, sizes, message->blobs, error) ? g_steal_pointer(&message)
                                                                       : NULL;
}

Message *message_unpack(Span packed) {
    FILE *stream = fmemopen((void *)packed.data, packed.size, "r");
    Message *message = stream ? message_receive(stream, NULL) : NULL;
    if (stream)
        (void)fclose(stream);
    return message;
}
