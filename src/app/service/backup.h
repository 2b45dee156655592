/* A backup is an SQLite file, whichever database it came from. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Servers may go on meanwhile. */
bool backup_make(const char *path, GError **error);
/* Into a store that holds nothing. */
bool backup_restore(const char *path, GError **error);
/* From the data folder, which stays as it is, to the database setting's URL. */
bool backup_move(GError **error);
