/* A member of a fleet: takes jobs from Redis, and gives them to a runner on this machine. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct Member Member;

/* Proves the sandbox and finds the toolchains first. `wanted` limits the languages; it may be
 * empty.
 */
Member *member_join(const char *const *wanted, GError **error);
/* As in dispatcher_health(). */
json_t *member_card(Member *member);
/* Whether its last heartbeat reached Redis, with a sandbox to offer. */
bool member_is_ready(const Member *member);
/* Takes no further job. It may be called again, and returns whether the last one has finished. */
bool member_drain(Member *member);
/* Leaves the fleet. Unfinished jobs are handed back. */
void member_free(Member *member);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Member, member_free)
