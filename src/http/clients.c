#include "http/clients.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <poll.h>
#include <sys/resource.h>

#include "base/settings.h"
#include "http/input.h"

enum {
    SLOWEST_BYTES_PER_SECOND = 16 * 1024,
    SMALL_BYTES = 64 * 1024,
    MOST_HELD_MIB = 1024,
    SPARE_DESCRIPTORS = 256,
};

typedef struct {
    struct bufferevent *buffers;
    struct evhttp_connection *connection;
    struct evbuffer_cb_entry *meter;
    Request *request; /* while it is being answered */
    int64_t deadline_us;
    size_t held; /* bytes received since the last reply */
    bool dropped;
} Client;

static struct {
    GHashTable *all; /* by connection */
    size_t held, most_held_by_one;
    unsigned most;
    int64_t patience_us;
} clients;

/* evhttp then sees the end of the stream, and cleans up in its own way. */
static void drop(Client *client) {
    shutdown(bufferevent_getfd(client->buffers), SHUT_RDWR);
    client->dropped = true;
}

static int64_t time_for(size_t bytes) {
    return (int64_t)bytes * G_USEC_PER_SEC / SLOWEST_BYTES_PER_SECOND;
}

static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *data) {
    Client *client = data;
    size_t added = MIN(change->n_added, clients.most_held_by_one - client->held);
    client->held += added;
    clients.held += added;
    client->deadline_us += time_for(added);
    if (evbuffer_get_length(input) > clients.most_held_by_one ||
        (added && client->held > SMALL_BYTES && clients.held >> 20 > MOST_HELD_MIB))
        drop(client);
}

static void on_close(struct evhttp_connection *connection, void *data) {
    Client *client = data;
    if (client->request)
        client->request->abandoned = true;
    clients.held -= client->held;
    evbuffer_remove_cb_entry(bufferevent_get_input(client->buffers), client->meter);
    g_hash_table_remove(clients.all, connection);
}

/* Whoever has kept us waiting longest gives way, so idle connections cannot lock others out. */
static void make_room(void) {
    Client *slowest = NULL, *client;
    unsigned count = 0;
    GHashTableIter all;
    g_hash_table_iter_init(&all, clients.all);
    while (g_hash_table_iter_next(&all, NULL, (void **)&client)) {
        count += !client->dropped;
        if (!client->request && !client->dropped &&
            (!slowest || client->deadline_us < slowest->deadline_us))
            slowest = client;
    }
    if (slowest && count > clients.most)
        drop(slowest);
}

/* evhttp 2.1 announces no connection, but makes it the argument of its buffers' callbacks. */
static void adopt(void *data) {
    struct bufferevent *buffers = data;
    void *connection = NULL;
    bufferevent_getcb(buffers, NULL, NULL, NULL, &connection);
    if (connection && !g_hash_table_contains(clients.all, connection)) {
        Client *client = g_new(Client, 1);
        *client = (Client){buffers, connection,
                           evbuffer_add_cb(bufferevent_get_input(buffers), on_input, client),
                           .deadline_us = g_get_monotonic_time() + clients.patience_us};
        g_hash_table_insert(clients.all, connection, client);
        evhttp_connection_set_closecb(connection, on_close, client);
    }
    if (g_hash_table_size(clients.all) > clients.most)
        make_room();
}

static void on_accepted(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short events, void *buffers) {
    adopt(buffers);
    bufferevent_decref(buffers);
}

static struct bufferevent *on_connection(struct event_base *base, G_GNUC_UNUSED void *data) {
    struct bufferevent *buffers = bufferevent_socket_new(base, -1, 0);
    bufferevent_incref(buffers);
    event_base_once(base, -1, EV_TIMEOUT, on_accepted, buffers, NULL);
    return buffers;
}

void clients_watch(struct evhttp *http) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur =
        MAX(files.rlim_cur,
            MIN(files.rlim_max, 2 * (rlim_t)setting_number("max-connections") + SPARE_DESCRIPTORS));
    setrlimit(RLIMIT_NOFILE, &files);
    clients.most = (unsigned)MIN(setting_number("max-connections"), (double)files.rlim_cur * 3 / 4);
    clients.all = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    clients.patience_us = (int64_t)(setting_number("client-timeout") * G_USEC_PER_SEC);
    /* A body just over the limit is read, so that the refusal can say why. */
    clients.most_held_by_one = input_largest_body() + 16 * SMALL_BYTES;
    evhttp_set_max_body_size(http, (ev_ssize_t)(input_largest_body() + SMALL_BYTES));
    evhttp_set_max_headers_size(http, SMALL_BYTES / 2);
    evhttp_set_flags(http, EVHTTP_SERVER_LINGERING_CLOSE);
    evhttp_set_timeout(http, 7 * 24 * 3600);
    evhttp_set_bevcb(http, on_connection, NULL);
}

static Client *client_of(const Request *request) {
    return g_hash_table_lookup(clients.all, evhttp_request_get_connection(request->source));
}

void clients_note_request(Request *request) {
    Client *client = client_of(request);
    if (client)
        client->request = request;
}

void clients_note_reply(const Request *request, size_t size) {
    Client *client = client_of(request);
    if (!client)
        return;
    client->request = NULL;
    client->deadline_us = g_get_monotonic_time() + clients.patience_us + time_for(size);
    clients.held -= client->held;
    client->held = 0;
}

void clients_sweep(void) {
    int64_t now_us = g_get_monotonic_time();
    Client *client;
    GHashTableIter all;
    g_hash_table_iter_init(&all, clients.all);
    while (g_hash_table_iter_next(&all, NULL, (void **)&client)) {
        struct pollfd hang_up = {bufferevent_getfd(client->buffers), POLLRDHUP};
        if (!client->request && now_us > client->deadline_us)
            drop(client);
        else if (client->request && now_us - client->request->started_us > G_USEC_PER_SEC &&
                 poll(&hang_up, 1, 0) > 0)
            client->request->abandoned = true;
    }
}

static size_t unsent_to(const Client *client) {
    return client ? evbuffer_get_length(bufferevent_get_output(client->buffers)) : 0;
}

size_t clients_unsent(const Request *request) {
    if (request)
        return unsent_to(client_of(request));
    size_t total = 0;
    Client *client;
    GHashTableIter all;
    g_hash_table_iter_init(&all, clients.all);
    while (g_hash_table_iter_next(&all, NULL, (void **)&client))
        total += unsent_to(client);
    return total;
}
