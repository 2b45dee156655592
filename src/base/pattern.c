#include "base/pattern.h"

const GRegex *pattern_compiled(const char *pattern) {
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        g_hash_table_insert(compiled, g_strdup(pattern), regex);
    }
    return regex;
}

static GMatchInfo *first_match(Span source, const char *pattern) {
    GMatchInfo *match = NULL;
    g_regex_match_full(pattern_compiled(pattern), source.data, (gssize)source.size, 0, 0, &match,
                       NULL);
    return match;
}

bool pattern_matches(Span source, const char *pattern) {
    g_autoptr(GMatchInfo) match = first_match(source, pattern);
    return g_match_info_matches(match);
}

GPtrArray *pattern_captures(Span source, const char *pattern) {
    GPtrArray *captures = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GMatchInfo) match = first_match(source, pattern);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *capture = g_match_info_fetch(match, 1);
        if (capture && *capture && !g_hash_table_contains(seen, capture)) {
            g_hash_table_add(seen, capture);
            g_ptr_array_add(captures, g_steal_pointer(&capture));
        }
    }
    return captures;
}

char *pattern_capture(Span source, const char *pattern) {
    g_autoptr(GMatchInfo) match = first_match(source, pattern);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

/* GLib's own replacing returns a string, which would end at a NUL in the source. */
GBytes *pattern_replace(Span source, const char *pattern, const char *replacement) {
    GString *result = g_string_sized_new(source.size);
    int copied = 0;
    g_autoptr(GMatchInfo) match = first_match(source, pattern);
    for (int start, end;
         g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, &end);
         g_match_info_next(match, NULL)) {
        g_autofree char *expanded = g_match_info_expand_references(match, replacement, NULL);
        g_string_append(g_string_append_len(result, source.data + copied, start - copied),
                        expanded);
        copied = end;
    }
    g_string_append_len(result, source.data + copied, (gssize)source.size - copied);
    return g_string_free_to_bytes(result);
}
