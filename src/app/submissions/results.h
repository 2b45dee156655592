/* How a submission's results are stored, added up and read back. */
#pragma once

#include "app/service/call.h"

/* `results` is {owner, outsider}: the evidence for each audience. Without the second, the first is
 * for both. */
void results_store(const char *submission_id, size_t number, json_t *results, const char *feedback,
                   GError **error);
/* Ends the submission with its last attempt's result, unless it has been cancelled. */
void results_conclude(const char *submission_id, GError **error);
/* Counts samples that have ended towards their suite run, which may be NULL. */
void results_count(const char *suite_run_id, int64_t done, bool passed, bool fault, GError **error);
/* The API's list of Attempt. */
json_t *results_show(const char *submission_id, bool is_owner, GError **error);
void results_expire(int64_t before_ms, GError **error);
