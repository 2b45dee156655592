/* Text for a person's terminal. */
#pragma once

#include <stdio.h>

typedef enum {
    COLOUR_NONE,
    COLOUR_GOOD,
    COLOUR_BAD,
    COLOUR_WARNING,
    COLOUR_DIM,
} Colour;

/* The sequence that starts a colour; COLOUR_NONE ends one. "" unless `stream` is a terminal that
 * wants colour. */
const char *terminal_colour(FILE *stream, Colour colour);
/* Anybody's text, as valid UTF-8 whose only control characters are newline and tab. The others are
 * spelled out, as in \x1b. */
char *terminal_safe(const char *text);
