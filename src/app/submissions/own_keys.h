/* Users' own provider keys. They are in this process's memory alone, until their work has ended. */
#pragma once

#include <glib.h>

/* `subject` is the id of a submission or of a suite run. */
void own_key_keep(const char *subject, const char *model, const char *key);
/* A copy, or NULL. */
char *own_key_find(const char *subject, const char *model);
void own_keys_sweep(GError **error);
