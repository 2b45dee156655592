/* Which runners are alive, as their heartbeats tell. */
#pragma once

#include <jansson.h>

#include "dispatch/redis/connection.h"

/* A heartbeat: queues the runner's card, which lasts for the fleet's timeout. */
void roster_announce(Redis *redis, const json_t *card);
void roster_leave(Redis *redis, const char *id);
/* The cards, in the order of their ids; NULL if Redis does not answer. */
json_t *roster_read(Redis *redis);
