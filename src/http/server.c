#include "http/server.h"

#include <event2/buffer.h>
#include <event2/listener.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <string.h>

#include "app/service/service.h"
#include "base/address.h"
#include "base/bytes.h"
#include "base/log.h"
#include "base/settings.h"
#include "http/clients.h"
#include "http/loop.h"
#include "http/streams.h"

enum {
    BACKLOG = 4096,
    DRAIN_POLL_US = 20000,
};

typedef struct addrinfo Addresses;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, freeaddrinfo)

static struct {
    struct event_base *base;
    struct evhttp *http;
    struct evhttp_bound_socket *socket; /* NULL once it drains */
    int64_t drained_us;
} server;

static void release(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED size_t size, void *bytes) {
    g_bytes_unref(bytes);
}

static void on_answer(void *data) {
    Request *request = data;
    const Route *route = request->match.route;
    bool has_body = evhttp_request_get_command(request->source) != EVHTTP_REQ_HEAD;
    if (route && route->flags & ROUTE_LIVE && request->status == HTTP_OK && has_body &&
        evhttp_request_get_connection(request->source)) {
        stream_open(request);
        return;
    }
    Span reply = bytes_span(request->reply);
    if (!server.socket)
        request_set_header(request, "Connection", "close");
    if (reply.size && has_body)
        evbuffer_add_reference(evhttp_request_get_output_buffer(request->source), reply.data,
                               reply.size, release, g_bytes_ref(request->reply));
    clients_note_reply(request, reply.size);
    evhttp_send_reply(request->source, request->status, NULL, NULL);
    request_free(request);
}

static void on_request(struct evhttp_request *source, G_GNUC_UNUSED void *data) {
    Request *request = request_new(source);
    clients_note_request(request);
    loop_answer(request, on_answer);
}

static bool is_quiet(void) {
    return loop_unanswered() == 0 && service_is_idle();
}

static void on_drain_poll(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what,
                          G_GNUC_UNUSED void *data) {
    if ((is_quiet() && clients_unsent(NULL) == 0) || g_get_monotonic_time() > server.drained_us)
        event_base_loopbreak(server.base);
}

/* A second signal does not wait. */
static void on_signal(G_GNUC_UNUSED int number, G_GNUC_UNUSED short what,
                      G_GNUC_UNUSED void *data) {
    if (!server.socket) {
        event_base_loopbreak(server.base);
        return;
    }
    log_event(LOG_INFO, "stopping", NULL);
    evhttp_del_accept_socket(server.http, g_steal_pointer(&server.socket));
    service_drain();
    streams_stop();
    server.drained_us =
        g_get_monotonic_time() + (int64_t)(setting_number("drain-seconds") * G_USEC_PER_SEC);
    event_add(event_new(server.base, -1, EV_PERSIST, on_drain_poll, NULL),
              &(struct timeval){.tv_usec = DRAIN_POLL_US});
}

static void on_second(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what, G_GNUC_UNUSED void *data) {
    clients_sweep();
}

static Addresses *resolve(const char *given, GError **error) {
    g_autofree char *url = g_strconcat("http://", given, NULL);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    if (!uri || g_uri_get_port(uri) < 0 || !*g_uri_get_host(uri) || *g_uri_get_path(uri))
        return fail_null(error, ERROR_INPUT, "--listen: expected HOST:PORT, got \"%s\"", given);
    g_autofree char *port = g_strdup_printf("%d", g_uri_get_port(uri));
    Addresses *found = NULL;
    int status =
        getaddrinfo(g_uri_get_host(uri), port, &(Addresses){.ai_socktype = SOCK_STREAM}, &found);
    return status == 0
               ? found
               : fail_null(error, ERROR_INPUT, "--listen %s: %s", given, gai_strerror(status));
}

static char *listen_on(const Addresses *address, bool loopback_only, GError **error) {
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo(address->ai_addr, address->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    if (loopback_only && !address_is_loopback(host))
        return fail_null(error, ERROR_INPUT,
                         "--demo and --unsafe-no-sandbox listen on loopback only, not on %s", host);
    struct evconnlistener *listener = evconnlistener_new_bind(
        server.base, NULL, NULL, LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_CLOSE_ON_FREE,
        BACKLOG, address->ai_addr, (int)address->ai_addrlen);
    if (!listener) {
        fail_errno(error, ERROR_UNAVAILABLE, "cannot listen on %s", setting_text("listen"));
        return NULL;
    }
    server.socket = evhttp_bind_listener(server.http, listener);
    int fd = evconnlistener_get_fd(listener);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct sockaddr_storage bound;
    getsockname(fd, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    getnameinfo((struct sockaddr *)&bound, sizeof bound, NULL, 0, port, sizeof port,
                NI_NUMERICSERV);
    bool is_wildcard = g_str_equal(host, "0.0.0.0") || g_str_equal(host, "::");
    return g_strdup_printf(strchr(host, ':') && !is_wildcard ? "http://[%s]:%s" : "http://%s:%s",
                           is_wildcard ? "localhost" : host, port);
}

static char *public_url(const char *given, GError **error) {
    return g_regex_match_simple("^https?://[^/?#@\\s]+/?\\z", given, 0, 0)
               ? g_strndup(given, strlen(given) - g_str_has_suffix(given, "/"))
               : fail_null(error, ERROR_INPUT,
                           "--public-url: expected https://HOST[:PORT] with no path, got \"%s\"",
                           given);
}

char *server_open(bool loopback_only, GError **error) {
    g_autoptr(Addresses) addresses = resolve(setting_text("listen"), error);
    if (!addresses || !proxies_load(error) || !router_load(error))
        return NULL;
    (void)signal(SIGPIPE, SIG_IGN);
    server.base = loop_open();
    server.http = evhttp_new(server.base);
    evhttp_set_allowed_methods(server.http, UINT16_MAX);
    evhttp_set_default_content_type(server.http, NULL);
    evhttp_set_gencb(server.http, on_request, NULL);
    clients_watch(server.http);
    event_add(evsignal_new(server.base, SIGTERM, on_signal, NULL), NULL);
    event_add(evsignal_new(server.base, SIGINT, on_signal, NULL), NULL);
    event_add(event_new(server.base, -1, EV_PERSIST, on_second, NULL), &(struct timeval){1});
    g_autofree char *own = listen_on(addresses, loopback_only, error);
    const char *given = setting_text("public-url");
    return own && given ? public_url(given, error) : g_steal_pointer(&own);
}

bool server_run(void) {
    streams_start(server.base);
    event_base_dispatch(server.base);
    return is_quiet();
}
