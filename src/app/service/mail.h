/* Plain-text mail through the smtp-url setting. */
#pragma once

#include "app/service/queue.h"

extern const TaskKind mail_task;

bool mail_is_configured(void);
/* Queues it, in the caller's transaction. Without SMTP it does nothing, and returns false. */
bool mail_send(const char *user_id, const char *subject, const char *text, GError **error);
/* Whether the text is one address, with nothing that could end a header or add another. */
bool mail_address_is_plain(const char *text);
