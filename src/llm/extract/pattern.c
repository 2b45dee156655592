#include "llm/extract/pattern.h"

const GRegex *pattern_regex(Pattern *pattern) {
    if (g_once_init_enter(&pattern->compiled)) {
        GRegex *regex = g_regex_new(pattern->source, G_REGEX_RAW, 0, NULL);
        g_assert(regex);
        g_once_init_leave(&pattern->compiled, regex);
    }
    return pattern->compiled;
}

bool pattern_matches(Pattern *pattern, const char *text) {
    return g_regex_match(pattern_regex(pattern), text, 0, NULL);
}

char *pattern_capture(Pattern *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern_regex(pattern), text, 0, &match))
        return NULL;
    for (int group = 1; group < g_match_info_get_match_count(match); group++) {
        int start = -1;
        if (g_match_info_fetch_pos(match, group, &start, NULL) && start >= 0)
            return g_match_info_fetch(match, group);
    }
    return NULL;
}
