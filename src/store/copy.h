/* Copies a whole store, as it was at one moment, while servers may be using it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each is a postgres:// URL or an SQLite file, and at least one is a file. `to` must hold nothing.
 */
bool store_copy(const char *from, const char *to, GError **error);
