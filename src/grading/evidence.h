/* A result as the API gives it: result_to_json's fields, with the input, the expected output and
 * the actual output of the first cases that failed, and the count of hidden tests. */
#pragma once

#include "grading/grading.h"

typedef enum {
    AUDIENCE_OWNER,    /* of the challenge */
    AUDIENCE_OUTSIDER, /* gets the verdict, the score and the counts, and else only what visible
                          tests gave */
} Audience;

json_t *evidence_for(Audience audience, const Grading *grading, const Outcome *outcome);
/* For a solution that never ran. */
json_t *evidence_without_run(Verdict verdict, const char *message);
