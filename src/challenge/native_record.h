/* A challenge as one of assay's own records, whatever format it came from. Reading the record back
 * gives the same challenge. */
#pragma once

#include <jansson.h>

#include "challenge/challenge.h"

/* Its time limits must have been measured. */
json_t *challenge_to_record(const Challenge *challenge);
/* Only what a solution's author may see. */
json_t *challenge_to_visible_record(const Challenge *challenge);
/* `name` stands for the record in messages. */
Challenge *challenge_from_record(const json_t *record, const char *name, GError **error);

/* What a variant exports unless its record says. */
GStrv record_usual_exports(const Challenge *challenge, const Variant *variant);
/* How a record spells each value; NULL ends them. */
extern const char *const visibility_names[], *const answer_role_names[];
