/* What an admin sees of all assessments. */
#pragma once

#include "app/service/call.h"

json_t *assessments_summary(const Call *call, GError **error);

/* Objects from a name to a count. */
json_t *count_by_status(GError **error);
json_t *count_risk_backlog(GError **error);
/* A number, or null. */
json_t *mean_score(GError **error);
/* The API's AssessmentRunnerHealth. */
json_t *runner_health(GError **error);
/* Why no final score can be given now, or NULL. */
char *fail_closed_reason(void);
