/* Patterns over source code, for drivers that must add to it before it is compiled. */
#pragma once

#include "base/bytes.h"

/* Compiled once and kept. It matches bytes, and ^ matches at each line. */
const GRegex *source_pattern(const char *pattern);
bool source_matches(Span source, const char *pattern);
/* Group 1 of each match, once each, in order. */
GPtrArray *source_captures(Span source, const char *pattern);
/* Group 1 of the first match, or NULL. */
char *source_capture(Span source, const char *pattern);
/* `replacement` may refer to groups, as \1. */
GBytes *source_replace(Span source, const char *pattern, const char *replacement);
