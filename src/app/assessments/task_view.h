/* What a candidate may see of a challenge. It is built up from the visible parts, and never cut
 * down from the whole. */
#pragma once

#include <jansson.h>

#include "challenge/challenge.h"

/* The API's AssessmentTask, in these languages or, with NULL, in all of the challenge's. */
json_t *task_view(const Challenge *challenge, const json_t *names);
/* Sets time_limit_ms and memory_limit_kb. */
void task_add_limits(json_t *object, const Challenge *challenge, const Variant *variant);
json_t *task_languages(const Challenge *challenge);
bool list_has_text(const json_t *list, const char *text);
