/* Deadlines: running out, and being moved. */
#pragma once

#include "app/service/call.h"

/* Expires what is overdue, and queues the last draft of each that was started. */
void assessments_expire(GError **error);
json_t *assessments_extend(const Call *call, GError **error);
json_t *assessments_reopen(const Call *call, GError **error);
