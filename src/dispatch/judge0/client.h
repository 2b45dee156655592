/* Requests to the Judge0 server that the settings name. A client serves one thread. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct Judge0Client Judge0Client;

/* NULL if neither the setting nor JUDGE0_BASE_URL gives one. */
const char *judge0_base_url(void);

/* Every wait ends soon after `abandoned` is set. */
Judge0Client *judge0_client_new(const atomic_bool *abandoned);
void judge0_client_free(Judge0Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge0Client, judge0_client_free)

/* One GET. */
json_t *judge0_get(Judge0Client *client, const char *path, GError **error);
/* Creates the submissions, as a batch if there are several, and polls until all have finished or
 * `patience_us` is over. Returns them in the same order, with base64 texts. */
json_t *judge0_run(Judge0Client *client, json_t *submissions, int64_t patience_us, GError **error);
