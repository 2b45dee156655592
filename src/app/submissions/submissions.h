/* The use cases of evaluation. A submission and a suite run belong to their maker's organisation.
 */
#pragma once

#include "app/service/call.h"

json_t *submissions_create(const Call *call, GError **error);
json_t *submissions_list(const Call *call, GError **error);
json_t *submissions_get(const Call *call, GError **error);
json_t *submissions_cancel(const Call *call, GError **error);
json_t *submissions_rerun(const Call *call, GError **error);
json_t *submissions_share(const Call *call, GError **error);
json_t *submissions_unshare(const Call *call, GError **error);
json_t *submissions_get_shared(const Call *call, GError **error);

json_t *suite_runs_create(const Call *call, GError **error);
json_t *suite_runs_list(const Call *call, GError **error);
json_t *suite_runs_get(const Call *call, GError **error);
json_t *suite_runs_cancel(const Call *call, GError **error);
/* The API's SuiteRun, if the actor may see it. */
json_t *suite_run_find(const Actor *actor, const char *id, GError **error);

json_t *suite_runs_leaderboard(const Call *call, GError **error);
json_t *suite_runs_grid(const Call *call, GError **error);
json_t *suite_runs_comparison(const Call *call, GError **error);

json_t *statistics_of_challenge(const Call *call, GError **error);
json_t *statistics_of_server(const Call *call, GError **error);
