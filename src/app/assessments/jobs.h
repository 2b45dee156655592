/* An employer's jobs, the candidates who apply to them, and assigning challenges to those. */
#pragma once

#include "app/service/call.h"

json_t *jobs_list(const Call *call, GError **error);
json_t *jobs_get(const Call *call, GError **error);
json_t *jobs_create(const Call *call, GError **error);
json_t *jobs_update(const Call *call, GError **error);

json_t *applications_list(const Call *call, GError **error);
json_t *applications_get(const Call *call, GError **error);
/* call->id is the job. */
json_t *applications_create(const Call *call, GError **error);
json_t *applications_invite_again(const Call *call, GError **error);
json_t *applications_update(const Call *call, GError **error);
/* The first challenge's dossier. It has "is_new" too, which is false for a duplicate. */
json_t *applications_assign(const Call *call, GError **error);
