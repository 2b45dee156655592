/* When a test proves faulty: grades the results of a challenge's other versions against the
 * published one. Nothing counts until the preview is applied, and the original attempts stay. */
#pragma once

#include "app/service/call.h"

json_t *regrades_list(const Call *call, GError **error);
json_t *regrades_create(const Call *call, GError **error);
json_t *regrades_get(const Call *call, GError **error);
json_t *regrades_apply(const Call *call, GError **error);
json_t *regrades_cancel(const Call *call, GError **error);
