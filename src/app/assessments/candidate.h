/* What a candidate does with an assessment. Each reply is made of columns that are named one by
 * one, none of which holds anything hidden, a similarity or a decision. */
#pragma once

#include "app/service/call.h"

json_t *candidate_list(const Call *call, GError **error);
json_t *candidate_get(const Call *call, GError **error);
json_t *candidate_start(const Call *call, GError **error);
json_t *candidate_attempts(const Call *call, GError **error);
json_t *candidate_report_events(const Call *call, GError **error);
json_t *candidate_ask_for_time(const Call *call, GError **error);
/* Stores and queues a submission, and returns its attempt's id. */
char *candidate_hand_in(const Call *call, GError **error);
/* The same, but it waits a while for the result and returns the assessment. */
json_t *candidate_submit(const Call *call, GError **error);
