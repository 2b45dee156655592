/* A store to look around in: one account for each role, and some work. */
#pragma once

#include "app/service/call.h"

/* Call it before the service starts. Empties the store, if it is a demo's. */
bool demo_reset(GError **error);
/* Seeds a new store, and refuses one that is not a demo's. Returns [{role, email, password}], with
 * new passwords at each start. */
json_t *demo_prepare(GError **error);
