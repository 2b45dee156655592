/* What a Judge0 server says of itself. */
#pragma once

#include "app/service/call.h"

/* Clients look their language ids up by this. */
#define JUDGE0_VERSION "1.13.1"

json_t *judge0_status(int64_t id);   /* {id, description} */
json_t *judge0_language(int64_t id); /* {id, name} */

json_t *judge0_statuses(const Call *call, GError **error);
json_t *judge0_languages_active(const Call *call, GError **error);
json_t *judge0_languages_all(const Call *call, GError **error);
json_t *judge0_language_details(const Call *call, GError **error);
json_t *judge0_about(const Call *call, GError **error);
json_t *judge0_config(const Call *call, GError **error);
json_t *judge0_system(const Call *call, GError **error);
json_t *judge0_workers(const Call *call, GError **error);
/* Of the caller's own submissions. */
json_t *judge0_statistics(const Call *call, GError **error);
