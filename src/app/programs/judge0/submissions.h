/* Judge0's submissions. Each belongs to the account that made it, and nobody else sees it. In a
 * call, the query holds all of the request's parameters, those of its body too. */
#pragma once

#include "app/service/call.h"

/* Each sets `invalid` if it made no submission, and then returns the complaints. */
json_t *judge0_create(const Call *call, bool *invalid, GError **error);
json_t *judge0_create_batch(const Call *call, bool *invalid, GError **error);

json_t *judge0_read(const Call *call, GError **error);
json_t *judge0_read_batch(const Call *call, GError **error);
json_t *judge0_list(const Call *call, GError **error);
json_t *judge0_delete(const Call *call, GError **error);
