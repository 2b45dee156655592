/* Regular expressions that are compiled once and shared by all threads. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Declare one as static: {"^import "}. It matches bytes, and $ only at the end unless (?m). */
typedef struct {
    const char *source;
    GRegex *compiled;
} Pattern;

const GRegex *pattern_regex(Pattern *pattern);
bool pattern_matches(Pattern *pattern, const char *text);
/* The first group that took part in the first match, or NULL. */
char *pattern_capture(Pattern *pattern, const char *text);
