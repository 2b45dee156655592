/* Exporting and erasing a candidate's data: by the candidate, by an admin (call->id is the user),
 * or by an employer (call->id is one application). */
#pragma once

#include "app/service/call.h"

json_t *privacy_export(const Call *call, GError **error);
/* The account goes with its last application. */
json_t *privacy_erase(const Call *call, GError **error);
