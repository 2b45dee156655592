/* Who did what. The database refuses to change or delete an entry, so `details` must hold nothing
 * that a person may ask to have erased. */
#pragma once

#include "app/service/call.h"

/* Call it in the transaction that does the deed. `actor` is NULL for the server's own. Takes
 * `details`, which may be NULL. */
void audit_log(const Actor *actor, const char *action, const char *subject, json_t *details,
               GError **error);
json_t *audit_log_list(const Call *call, GError **error);
