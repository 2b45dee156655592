/* Argon2id. Each call takes 64 MiB and a tenth of a second, so only a few run at once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

char *password_hash(const char *password, GError **error);
/* With a NULL hash it takes as long, and is false. */
bool password_matches(const char *hash, const char *password);
