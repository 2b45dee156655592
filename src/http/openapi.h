/* The OpenAPI document: the files of api/, merged, with their shorthand spelt out. api/common.yaml
 * describes the shorthand. */
#pragma once

#include <glib.h>
#include <jansson.h>

json_t *openapi_read(GError **error);
/* What a reference within the document stands for; anything else as it is. */
const json_t *openapi_resolve(const json_t *document, const json_t *node);
