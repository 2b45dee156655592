#include "http/streams.h"

#include <event2/buffer.h>

#include "base/bytes.h"
#include "http/clients.h"
#include "http/loop.h"
#include "store/db.h"

enum {
    HEARTBEAT_US = 3 * G_USEC_PER_SEC,
    LEAST_PAUSE_US = 5000,
    PAUSE_FACTOR = 4, /* so that a stream takes a fifth of a thread at most */
};

typedef struct {
    Request *request;
    struct event *timer;
    GBytes *sent;
    int64_t asked_us, rested_us;
    bool asking, stale;
} Stream;

static struct event_base *events;
static GHashTable *streams; /* by request */
static atomic_uint stream_count;
static bool stopping;

static void close_stream(Stream *stream) {
    Request *request = stream->request;
    clients_note_reply(request, clients_unsent(request));
    evhttp_send_reply_end(request->source);
    g_hash_table_remove(streams, request);
    stream_count--;
    request_free(request);
    event_free(stream->timer);
    g_bytes_unref(stream->sent);
    g_free(stream);
}

static void schedule(Stream *stream) {
    int64_t pause_us =
        stream->stale ? MAX(stream->rested_us - g_get_monotonic_time(), 0) : HEARTBEAT_US;
    evtimer_add(stream->timer,
                (&(struct timeval){pause_us / G_USEC_PER_SEC, pause_us % G_USEC_PER_SEC}));
}

static void send_event(Stream *stream, GBytes *snapshot) {
    struct evbuffer *event = evbuffer_new();
    if (snapshot && !(stream->sent && g_bytes_equal(stream->sent, snapshot))) {
        evbuffer_add_printf(event, "data: ");
        evbuffer_add(event, bytes_span(snapshot).data, bytes_span(snapshot).size);
        g_bytes_unref(stream->sent);
        stream->sent = g_bytes_ref(snapshot);
    } else {
        evbuffer_add_printf(event, ":");
    }
    evbuffer_add_printf(event, "\n\n");
    evhttp_send_reply_chunk(stream->request->source, event);
    evbuffer_free(event);
}

/* While the database is away, a stream waits for it. */
static void on_answer(void *data) {
    Request *request = data;
    Stream *stream = g_hash_table_lookup(streams, request);
    g_autoptr(GBytes) snapshot = g_steal_pointer(&request->reply);
    int64_t now_us = g_get_monotonic_time();
    stream->asking = false;
    stream->rested_us = now_us + MAX(LEAST_PAUSE_US, PAUSE_FACTOR * (now_us - stream->asked_us));
    if (!request->abandoned)
        send_event(stream, snapshot);
    if (stopping || request->abandoned || request->is_final || request->status / 100 == 4)
        close_stream(stream);
    else
        schedule(stream);
}

static void on_timer(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what, void *data) {
    Stream *stream = data;
    stream->stale = false;
    if (stopping || stream->request->abandoned) {
        close_stream(stream);
    } else if (clients_unsent(stream->request) > 0) {
        /* A client that is behind gets the latest state when it has caught up. */
        schedule(stream);
    } else {
        stream->asking = true;
        stream->asked_us = g_get_monotonic_time();
        loop_answer(stream->request, on_answer);
    }
}

/* NULL stirs them all. */
static void stir(void *data) {
    g_autofree char *topic = data;
    Stream *stream;
    GHashTableIter all;
    g_hash_table_iter_init(&all, streams);
    while (g_hash_table_iter_next(&all, NULL, (void **)&stream)) {
        if (topic && g_strcmp0(stream->request->match.parameters[0], topic) != 0)
            continue;
        stream->stale = true;
        if (!stream->asking)
            schedule(stream);
    }
}

static void on_change(const char *topic) {
    if (stream_count > 0)
        loop_post(stir, g_strdup(topic));
}

void streams_start(struct event_base *base) {
    events = base;
    streams = g_hash_table_new(NULL, NULL);
    db_listen(on_change);
}

/* It starts stale, as its subject may have changed since the first answer. */
void stream_open(Request *request) {
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){request, evtimer_new(events, on_timer, stream),
                       .asked_us = g_get_monotonic_time(), .stale = true};
    g_hash_table_insert(streams, request, stream);
    stream_count++;
    request_set_header(request, "Content-Type", "text/event-stream");
    request_set_header(request, "X-Accel-Buffering", "no");
    request->is_streaming = true;
    evhttp_send_reply_start(request->source, HTTP_OK, NULL);
    on_answer(request);
}

void streams_stop(void) {
    stopping = true;
    stir(NULL);
}
