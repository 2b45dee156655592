#include "base/json.h"

#include <glib.h>
#include <string.h>

#include "base/pattern.h"

json_t *json_at(const json_t *json, const char *path) {
    while (json && *path) {
        size_t length = strcspn(path, ".");
        json = json_is_array(json) && g_ascii_isdigit(*path)
                   ? json_array_get(json, g_ascii_strtoull(path, NULL, 10))
                   : json_object_getn(json, path, length);
        path += length + (path[length] == '.');
    }
    return json_is_null(json) ? NULL : (json_t *)json;
}

const char *json_text_at(const json_t *json, const char *path) {
    return json_string_value(json_at(json, path));
}

const char *json_text_or_empty(const json_t *json, const char *path) {
    const char *text = json_text_at(json, path);
    return text ? text : "";
}

int64_t json_integer_at(const json_t *json, const char *path) {
    return json_integer_value(json_at(json, path));
}

bool json_text_is(const json_t *json, const char *path, const char *text) {
    return g_strcmp0(json_text_at(json, path), text) == 0;
}

void json_set_text(json_t *object, const char *key, const char *text) {
    if (!text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_new(object, key, json_string_nocheck(valid));
}

bool json_flag_at(const json_t *json, const char *path) {
    return json_is_true(json_at(json, path));
}

void json_copy_keys(json_t *to, const json_t *from, const char *keys) {
    for (const char *key = keys; *key; key += strspn(key, " ")) {
        size_t size = strcspn(key, " ");
        json_object_setn_nocheck(to, key, size, json_object_getn(from, key, size));
        key += size;
    }
}

char *json_mend_surrogates(const char *text, size_t size) {
    const GRegex *half_pair = pattern_compiled(
        "(?i)\\\\(?:ud[89ab]..\\\\ud[c-f]..|[^u])(*SKIP)(*FAIL)|\\\\ud[89a-f][0-9a-f]{2}");
    return memchr(text, '\0', size)
               ? NULL
               : g_regex_replace_literal(half_pair, text, (gssize)size, 0, "\\ufffd", 0, NULL);
}

char *json_to_text(const json_t *json) {
    return json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

GBytes *bytes_from_json(const json_t *string) {
    return json_is_string(string)
               ? g_bytes_new(json_string_value(string), json_string_length(string))
               : NULL;
}
