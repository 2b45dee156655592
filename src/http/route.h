/* A route is a row in a file of routes/, and an operation in api/. Most rows name a use case and
 * need no code here. */
#pragma once

#include "app/service/call.h"

/* Who may call a route. An admin is not implied. */
enum {
    MEMBER = 1 << ROLE_MEMBER,
    CANDIDATE = 1 << ROLE_CANDIDATE,
    EMPLOYER = 1 << ROLE_EMPLOYER,
    ADMIN = 1 << ROLE_ADMIN,
    ANONYMOUS = 1 << ROLE_COUNT,
    EVALUATORS = MEMBER | ADMIN,
    STAFF = MEMBER | EMPLOYER | ADMIN,
    SIGNED_IN = STAFF | CANDIDATE,
    ANYONE = SIGNED_IN | ANONYMOUS,
};

typedef enum {
    /* A route without one of these two shares a few threads, and must not wait. */
    ROUTE_WAITS = 1 << 0, /* for the runner, a provider or a password hash, while a person waits */
    ROUTE_BULK = 1 << 1,  /* likewise for programs that send many; further ones wait their turn */
    ROUTE_LARGE = 1 << 2, /* the body may reach the max-body setting, and not just 1 MiB */
    ROUTE_NUL = 1 << 3,   /* the body's strings may hold NUL */
    /* Server-sent events. The use case is called again after db_notify(call->id), and every few
     * seconds; each reply that differs is sent, until one has "is_final": true. */
    ROUTE_LIVE = 1 << 4,
    ROUTE_NAMELESS = 1 << 5, /* for ANYONE, and nobody is identified */
} RouteFlags;

typedef struct Request Request;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that a row is read in
typedef struct {
    const char *method;
    const char *path; /* with up to two {parameters} */
    unsigned who;
    UseCase use_case;
    RouteFlags flags;
    /* Instead of a use case, for a route that needs headers or bytes; see http/request.h. */
    json_t *(*handler)(Request *request, const Call *call, GError **error);
} Route;

typedef struct {
    const Route *routes; /* ends with a row that has no method */
    /* These two are set for another product's API. Its requests are not checked against the
     * document, so call->body is NULL unless it is JSON, and call->query holds only strings. It
     * takes tokens and no cookie, from any origin. `describe` makes the body for an error's status,
     * or returns NULL for none; the error is NULL when no route under `prefix` matches. */
    const char *prefix;
    json_t *(*describe)(int status, const GError *error);
} RouteGroup;

/* Ends with NULL. */
extern const RouteGroup *const route_groups[];
