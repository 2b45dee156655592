/* A store to look around in: one account for each role, and some work. */
#pragma once

#include "app/service/call.h"

/* Call it before the service starts. Marks the store as a demo's, and refuses one that has been
 * served otherwise. */
bool demo_claim(bool reset, GError **error);
/* Seeds a new store. Returns [{role, email, password}], with new passwords at each start. */
json_t *demo_prepare(GError **error);
