/* The catalogue's use cases. */
#pragma once

#include "app/service/call.h"

json_t *challenges_list(const Call *call, GError **error);
json_t *challenges_facets(const Call *call, GError **error);
json_t *challenges_get(const Call *call, GError **error);
json_t *challenges_versions(const Call *call, GError **error);
json_t *challenges_create(const Call *call, GError **error);
json_t *challenges_update(const Call *call, GError **error);
json_t *challenges_validate(const Call *call, GError **error);
json_t *challenges_import(const Call *call, GError **error);
/* JSON Lines. */
GBytes *challenges_export(const Call *call, GError **error);
