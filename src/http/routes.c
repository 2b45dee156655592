#include "http/route.h"

extern const RouteGroup account_routes;
extern const RouteGroup assessment_routes;
extern const RouteGroup challenge_routes;
extern const RouteGroup judge0_routes, reward_routes, run_code_routes;
extern const RouteGroup operation_routes;
extern const RouteGroup submission_routes;

const RouteGroup *const route_groups[] = {
    &account_routes,    &challenge_routes, &submission_routes,
    &assessment_routes, &operation_routes, &judge0_routes,
    &reward_routes,     &run_code_routes,  NULL,
};
