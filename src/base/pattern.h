/* Regular expressions over bytes, such as source code. */
#pragma once

#include "base/bytes.h"

/* Compiled once and kept. It matches bytes, and ^ matches at each line. */
const GRegex *pattern_compiled(const char *pattern);
bool pattern_matches(Span source, const char *pattern);
/* Group 1 of each match, once each, in order. */
GPtrArray *pattern_captures(Span source, const char *pattern);
/* Group 1 of the first match, or NULL. */
char *pattern_capture(Span source, const char *pattern);
/* `replacement` may refer to groups, as \1. */
GBytes *pattern_replace(Span source, const char *pattern, const char *replacement);
