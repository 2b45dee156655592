#include "app/catalog/challenges.h"
#include "http/request.h"

static json_t *export(Request *request, const Call *call, GError **error) {
    GBytes *lines = challenges_export(call, error);
    return lines ? request_reply_file(request, "application/x-ndjson", "challenges.jsonl", lines)
                 : NULL;
}

static const Route routes[] = {
    {"GET", "/api/challenges", STAFF, challenges_list},
    {"POST", "/api/challenges", STAFF, challenges_create, ROUTE_LARGE | ROUTE_WAITS},
    {"GET", "/api/challenges/facets", STAFF, challenges_facets},
    {"POST", "/api/challenges/validate", STAFF, challenges_validate, ROUTE_LARGE | ROUTE_WAITS},
    {"POST", "/api/challenges/import", STAFF, challenges_import, ROUTE_LARGE | ROUTE_WAITS},
    {"GET", "/api/challenges/export", STAFF, NULL, ROUTE_WAITS, export},
    {"GET", "/api/challenges/{id}", STAFF, challenges_get},
    {"PATCH", "/api/challenges/{id}", STAFF, challenges_update, ROUTE_LARGE | ROUTE_WAITS},
    {"GET", "/api/challenges/{id}/versions", STAFF, challenges_versions},
    {"POST", "/api/challenges/{id}/validate", STAFF, challenges_validate, ROUTE_WAITS},
    {0},
};

const RouteGroup challenge_routes = {routes};
