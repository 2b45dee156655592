/* Checks input against the part of JSON Schema that api/ uses: $ref, type, enum, const, properties,
 * required, additionalProperties, items, allOf, anyOf, oneOf, pattern, format: date-time, and the
 * bounds of numbers, strings, arrays and objects. */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef struct {
    const json_t *document;
    bool allow_nul;
} SchemaRules;

/* Fills in defaults, and removes a null from an optional field that does not allow one. `name` is
 * for messages. */
bool schema_check(const SchemaRules *rules, const json_t *schema, json_t *value, const char *name,
                  GError **error);
bool schema_allows_type(const json_t *schema, const char *type);
