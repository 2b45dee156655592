#pragma once

#include <stdbool.h>

/* Asks systemd to move this process into a new scope whose cgroup is delegated to it: the user's
 * own manager for an ordinary user, the system's for root. False where there is none. */
bool systemd_scope_enter(void);
