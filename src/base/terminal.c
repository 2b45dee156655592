#include "base/terminal.h"

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

const char *terminal_colour(FILE *stream, Colour colour) {
    static const char *const sequences[] = {
        [COLOUR_NONE] = "\033[0m",     [COLOUR_GOOD] = "\033[32m", [COLOUR_BAD] = "\033[31m",
        [COLOUR_WARNING] = "\033[33m", [COLOUR_DIM] = "\033[2m",
    };
    const char *refused = g_getenv("NO_COLOR");
    bool plain = (refused && *refused) || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    return !plain && isatty(fileno(stream)) ? sequences[colour] : "";
}

static bool reorders_text(gunichar character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

char *terminal_safe(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\r' && at[1] == '\n')
            continue;
        if (reorders_text(character))
            g_string_append_printf(safe, "\\u%04x", character);
        else if (g_unichar_iscntrl(character) && character != '\n' && character != '\t')
            g_string_append_printf(safe, "\\x%02x", character);
        else
            g_string_append_unichar(safe, character);
    }
    return g_string_free(safe, FALSE);
}
