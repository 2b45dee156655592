#include "http/request.h"

#include <event2/buffer.h>
#include <string.h>

#include "base/digest.h"

static const struct {
    enum evhttp_cmd_type code;
    const char *name;
} methods[] = {
    {EVHTTP_REQ_GET, "GET"},         {EVHTTP_REQ_HEAD, "GET"},    {EVHTTP_REQ_POST, "POST"},
    {EVHTTP_REQ_PUT, "PUT"},         {EVHTTP_REQ_PATCH, "PATCH"}, {EVHTTP_REQ_DELETE, "DELETE"},
    {EVHTTP_REQ_OPTIONS, "OPTIONS"},
};

/* Unique enough to find in a log: this process's random prefix, and a count. */
static void name_request(Request *request) {
    static char *prefix;
    static uint32_t count;
    if (!prefix)
        prefix = random_token();
    snprintf(request->id, sizeof request->id, "%.8s%08x", prefix, ++count);
}

Request *request_new(struct evhttp_request *source) {
    Request *request = g_new0(Request, 1);
    request->source = source;
    request->started_us = g_get_monotonic_time();
    request->method = "OTHER";
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (methods[i].code == evhttp_request_get_command(source))
            request->method = methods[i].name;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(source));
    request->path = path && *path == '/' ? path : "/";
    char *peer = NULL;
    uint16_t port;
    evhttp_connection_get_peer(evhttp_request_get_connection(source), &peer, &port);
    request->peer = g_strdup(peer);
    name_request(request);
    router_match(request->method, request->path, &request->match);
    return request;
}

void request_free(Request *request) {
    match_clear(&request->match);
    g_bytes_unref(request->reply);
    g_free(request->peer);
    g_free(request->user_id);
    g_free(request);
}

const char *request_header(const Request *request, const char *name) {
    return evhttp_find_header(evhttp_request_get_input_headers(request->source), name);
}

GBytes *request_body(const Request *request) {
    struct evbuffer *body = evhttp_request_get_input_buffer(request->source);
    return g_bytes_new_static(evbuffer_pullup(body, -1), evbuffer_get_length(body));
}

static char *form_decode(const char *text) {
    size_t size;
    g_autofree char *decoded = evhttp_uridecode(text, true, &size);
    return g_utf8_validate_len(decoded, size, NULL) ? g_steal_pointer(&decoded) : NULL;
}

bool form_parse(const char *text, json_t *fields) {
    g_auto(GStrv) pairs = g_strsplit(text ? text : "", "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        char *equals = strchr(*pair, '=');
        if (!equals)
            continue;
        *equals = '\0';
        g_autofree char *name = form_decode(*pair), *value = form_decode(equals + 1);
        if (!name || !value)
            return false;
        json_object_set_new(fields, name, json_string(value));
    }
    return true;
}

void request_set_header(Request *request, const char *name, const char *value) {
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request->source);
    evhttp_remove_header(headers, name);
    evhttp_add_header(headers, name, value);
}

json_t *request_reply_bytes(Request *request, const char *type, GBytes *body) {
    if (!request->is_streaming)
        request_set_header(request, "Content-Type", type);
    g_bytes_unref(request->reply);
    request->reply = body;
    return NULL;
}

json_t *request_reply_text(Request *request, const char *type, char *body) {
    return body ? request_reply_bytes(request, type, g_bytes_new_take(body, strlen(body))) : NULL;
}

json_t *request_reply_file(Request *request, const char *type, const char *name, GBytes *body) {
    g_autofree char *plain =
        g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '-');
    g_autofree char *disposition = g_strdup_printf("attachment; filename=\"%s\"", plain);
    request_set_header(request, "Content-Disposition", disposition);
    return request_reply_bytes(request, type, body);
}

void request_reply_json(Request *request, const char *type, const json_t *body) {
    request_reply_text(request, type, json_to_text(body));
}
