/* One request and its reply. It belongs to the loop's thread or to one worker, never to both. */
#pragma once

#include <event2/http.h>
#include <stdatomic.h>

#include "http/router.h"

struct Request {
    struct evhttp_request *source;
    char id[17];
    const char *method, *path;
    char *peer; /* the address of the other end, which may be a proxy */
    int64_t started_us;
    Match match;
    atomic_bool abandoned; /* the client has gone */
    char *user_id;
    /* A handler may set the status. Otherwise it is the operation's first, or the error's. */
    int status;
    GBytes *reply;
    /* Of a live route: its headers are sent; no event follows. */
    bool is_streaming, is_final;
};

Request *request_new(struct evhttp_request *source);
void request_free(Request *request);

/* NULL if there is none. */
const char *request_header(const Request *request, const char *name);
GBytes *request_body(const Request *request);
/* Adds the fields of a query or a form, as strings. False if one is not UTF-8. */
bool form_parse(const char *text, json_t *fields);
/* The client's address, as far as trusted proxies vouch for it. */
char *request_address(const Request *request);
bool proxies_load(GError **error);

void request_set_header(Request *request, const char *name, const char *value);
/* Each returns NULL, for a handler to return. These take `body`. */
json_t *request_reply_bytes(Request *request, const char *type, GBytes *body);
json_t *request_reply_text(Request *request, const char *type, char *body);
/* To be saved under that name, of which only plain characters are kept. */
json_t *request_reply_file(Request *request, const char *type, const char *name, GBytes *body);
void request_reply_json(Request *request, const char *type, const json_t *body);
