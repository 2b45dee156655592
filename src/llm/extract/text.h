/* base/pattern.h for terminated text. */
#pragma once

#include <string.h>

#include "base/pattern.h"

static inline Span whole_text(const char *text) {
    return (Span){text, strlen(text)};
}

static inline bool text_matches(const char *text, const char *pattern) {
    return pattern_matches(whole_text(text), pattern);
}

static inline char *text_capture(const char *text, const char *pattern) {
    return pattern_capture(whole_text(text), pattern);
}
