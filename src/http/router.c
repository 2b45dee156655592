#include "http/router.h"

#include <string.h>

#include "base/list.h"
#include "http/openapi.h"

typedef struct {
    const RouteGroup *group;
    const Route *route;
    const json_t *operation;
} Entry;

static json_t *document;
static GPtrArray *entries;

static json_t *roles_of(const Route *route) {
    json_t *roles = json_array();
    for (Role role = 0; role <= ROLE_COUNT; role++)
        if (route->who & 1U << role)
            json_array_append_new(roles,
                                  json_string(role == ROLE_COUNT ? "anonymous" : role_name(role)));
    return roles;
}

static bool add_route(const RouteGroup *group, const Route *route, GError **error) {
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    json_t *operation = json_at(json_object_get(json_at(document, "paths"), route->path), method);
    if (!operation)
        return fail(error, ERROR_UNAVAILABLE, "the OpenAPI document lacks %s %s", route->method,
                    route->path);
    json_object_set_new(operation, "x-roles", roles_of(route));
    if (route->who & ANONYMOUS && !json_at(operation, "security"))
        json_object_set_new(operation, "security", json_array());
    g_ptr_array_add(entries, g_memdup2(&(Entry){group, route, operation}, sizeof(Entry)));
    return true;
}

/* A brace sorts after every letter, so /a/b is tried before /a/{id}. */
static int by_path(const void *a, const void *b) {
    return strcmp((*(Entry *const *)a)->route->path, (*(Entry *const *)b)->route->path);
}

bool router_load(GError **error) {
    if (!(document = openapi_read(error)))
        return false;
    entries = g_ptr_array_new();
    for (const RouteGroup *const *group = route_groups; *group; group++)
        for (const Route *route = (*group)->routes; route->method; route++)
            if (!add_route(*group, route, error))
                return false;
    g_ptr_array_sort(entries, by_path);
    return true;
}

const json_t *router_document(void) {
    return document;
}

static bool is_end(const char *path) {
    return !*path || (*path == '/' && !path[1]);
}

/* Sets where each parameter starts. A slash at the end does not count. */
static bool fits(const char *pattern, const char *path, const char *starts[2]) {
    while (!is_end(pattern)) {
        if (*pattern == '{' && *path && *path != '/') {
            *starts++ = path;
            path += strcspn(path, "/");
            pattern += strcspn(pattern, "/");
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return is_end(path);
}

static bool decode(const char *const starts[2], Match *match) {
    for (int i = 0; i < 2 && starts[i]; i++) {
        match->parameters[i] = g_uri_unescape_segment(starts[i], strchrnul(starts[i], '/'), NULL);
        if (!match->parameters[i] || !g_utf8_validate(match->parameters[i], -1, NULL))
            return false;
    }
    return true;
}

void router_match(const char *method, const char *path, Match *match) {
    for (const RouteGroup *const *group = route_groups; *group; group++)
        if ((*group)->prefix && g_str_has_prefix(path, (*group)->prefix))
            match->group = *group;
    FOR_EACH (Entry, entry, entries) {
        const char *starts[2] = {NULL};
        if (!fits(entry->route->path, path, starts))
            continue;
        if (g_str_equal(method, entry->route->method)) {
            if (decode(starts, match))
                *match = (Match){entry->group,
                                 entry->route,
                                 entry->operation,
                                 {match->parameters[0], match->parameters[1]},
                                 match->other_methods};
            return;
        }
        if (!match->other_methods)
            match->other_methods = g_string_new(entry->route->method);
        else if (!strstr(match->other_methods->str, entry->route->method))
            g_string_append_printf(match->other_methods, ", %s", entry->route->method);
    }
}

void match_clear(Match *match) {
    g_free(match->parameters[0]);
    g_free(match->parameters[1]);
    if (match->other_methods)
        g_string_free(match->other_methods, true);
}
