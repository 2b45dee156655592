/* A request's query and body, as JSON that the operation's schemas allow. */
#pragma once

#include "http/request.h"

size_t input_largest_body(void);
/* Converts the strings of `query` in place. */
bool input_check_query(const Request *request, json_t *query, GError **error);
/* NULL if the operation takes no JSON. */
json_t *input_read_body(const Request *request, GBytes *bytes, GError **error);
