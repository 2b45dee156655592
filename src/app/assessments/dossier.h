/* What an employer sees of assessments, and decides. */
#pragma once

#include "app/service/call.h"

json_t *pipeline_list(const Call *call, GError **error);
GBytes *pipeline_csv(const Call *call, GError **error);
/* It may parse, so do not call it in a transaction. */
json_t *dossier_get(const Call *call, GError **error);
json_t *dossier_attempts(const Call *call, GError **error);
json_t *dossier_review(const Call *call, GError **error);

/* Adds to the reviews of the assessment call->id, in the caller's transaction. */
void dossier_add_note(const Call *call, const char *decision, const char *note, GError **error);
json_t *dossier_reviews(const char *assessment_id, GError **error);
