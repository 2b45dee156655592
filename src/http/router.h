/* Finds the route for a method and a path. */
#pragma once

#include "http/route.h"

typedef struct {
    const RouteGroup *group; /* also without a route, for a path under its prefix */
    const Route *route;      /* NULL if none matches */
    const json_t *operation; /* in the OpenAPI document */
    char *parameters[2];
    GString *other_methods; /* without a route: those that the path has; may be NULL */
} Match;

/* Reads the OpenAPI document, and gives each of its operations the roles of its route. */
bool router_load(GError **error);
const json_t *router_document(void);
void router_match(const char *method, const char *path, Match *match);
void match_clear(Match *match);
