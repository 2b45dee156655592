/* A candidate's saved code. The latest is graded if time runs out, and all of them are the replay.
 */
#pragma once

#include "app/service/call.h"

/* Takes in a request's work, in the transaction that has locked the assessment: it begins the
 * assessment, and records the code and the integrity events. Returns the API's AssessmentDraft. */
json_t *draft_keep(const json_t *assessment, const json_t *body, GError **error);
/* NULL if there is none. */
json_t *draft_latest(const char *assessment_id, GError **error);
json_t *draft_frames(const char *assessment_id, GError **error);

json_t *drafts_save(const Call *call, GError **error);
json_t *drafts_replay(const Call *call, GError **error);
