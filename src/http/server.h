/* The HTTP server. */
#pragma once

#include "base/error.h"

/* Binds the listen setting's address, and returns the URL at which people reach the server. */
char *server_open(bool loopback_only, GError **error);
/* Serves until SIGTERM or SIGINT, then drains. Returns whether all work had ended. The service must
 * have started. */
bool server_run(void);
