/* Times that are stored or shown: milliseconds since 1970, in UTC. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

int64_t now_ms(void);
/* As in "2027-01-04T18:22:13.250Z". */
json_t *time_to_json(int64_t ms);
/* ISO 8601; UTC unless it names a zone. */
bool time_parse(const char *text, int64_t *ms);
