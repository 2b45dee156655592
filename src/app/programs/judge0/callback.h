/* Requests to an address that a caller chose. They must not reach the server's own networks. */
#pragma once

#include "app/service/call.h"

enum {
    CALLBACK_TRIES = 3,
    CALLBACK_SECONDS = 5,
    CALLBACK_MOST_URL = 2048,
};

void callbacks_check_setting(GError **error);
/* What can be told against it without resolving its name, or NULL. */
const char *callback_objection(const char *url);
/* One PUT. Any HTTP status is success. An address that is not allowed is ERROR_FORBIDDEN. */
bool callback_send(const char *url, const json_t *body, GError **error);
