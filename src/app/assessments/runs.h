/* Runs that earn no score: visible tests, custom input, the practice task and the internal API. */
#pragma once

#include "app/service/call.h"

/* Keeps a run among an assessment's latest, in the caller's transaction, and returns the API's
 * AssessmentRun. */
json_t *run_store(const char *assessment_id, const char *id, const char *language, bool is_custom,
                  const json_t *evidence, GError **error);
json_t *run_latest(const char *assessment_id, GError **error);
void runs_expire(int64_t before_ms, GError **error);

json_t *runs_create(const Call *call, GError **error);
json_t *runs_get(const Call *call, GError **error);
json_t *practice_get(const Call *call, GError **error);
json_t *practice_run(const Call *call, GError **error);
json_t *internal_run(const Call *call, GError **error);
json_t *internal_health(const Call *call, GError **error);
