#include "app/submissions/submissions.h"
#include "app/submissions/models.h"
#include "http/route.h"

static const Route routes[] = {
    {"GET", "/api/providers", STAFF, providers_list},
    {"GET", "/api/providers/{id}/models", STAFF, providers_models, ROUTE_WAITS},
    {"POST", "/api/submissions", STAFF, submissions_create, ROUTE_WAITS},
    {"GET", "/api/submissions", STAFF, submissions_list},
    {"GET", "/api/submissions/{id}", STAFF, submissions_get},
    {"GET", "/api/submissions/{id}/events", STAFF, submissions_get, ROUTE_LIVE},
    {"POST", "/api/submissions/{id}/cancel", STAFF, submissions_cancel},
    {"POST", "/api/submissions/{id}/rerun", STAFF, submissions_rerun, ROUTE_WAITS},
    {"POST", "/api/submissions/{id}/share", STAFF, submissions_share},
    {"DELETE", "/api/submissions/{id}/share", STAFF, submissions_unshare},
    {"GET", "/api/shared/{id}", ANYONE, submissions_get_shared, ROUTE_NAMELESS},
    {"GET", "/api/challenges/{id}/models", STAFF, statistics_of_challenge},
    {"GET", "/api/admin/stats", ADMIN, statistics_of_server},
    {"POST", "/api/suite-runs", STAFF, suite_runs_create, ROUTE_WAITS},
    {"GET", "/api/suite-runs", STAFF, suite_runs_list},
    {"GET", "/api/suite-runs/{id}", STAFF, suite_runs_get},
    {"GET", "/api/suite-runs/{id}/events", STAFF, suite_runs_get, ROUTE_LIVE},
    {"POST", "/api/suite-runs/{id}/cancel", STAFF, suite_runs_cancel, ROUTE_WAITS},
    {"GET", "/api/suite-runs/{id}/leaderboard", STAFF, suite_runs_leaderboard, ROUTE_WAITS},
    {"GET", "/api/suite-runs/{id}/grid", STAFF, suite_runs_grid, ROUTE_WAITS},
    {"GET", "/api/suite-runs/{id}/comparison", STAFF, suite_runs_comparison, ROUTE_WAITS},
    {0},
};

const RouteGroup submission_routes = {routes};
