/* A submission's inputs: checked as Judge0 checks them, kept with their defaults filled in and
 * their texts in base64, and made into a job. */
#pragma once

#include <jansson.h>

#include "runner/job.h"

enum {
    JUDGE0_MOST_BATCH = 20
};

/* Returns the inputs; or NULL, having added to `complaints` a list for each field at fault. */
json_t *judge0_input_read(const json_t *given, bool encoded, json_t *complaints);
Job *judge0_input_job(const json_t *input);
/* Adds each limit's default and maximum, under the names that /config_info has. */
void judge0_input_describe(json_t *config);
