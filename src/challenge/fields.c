#include "challenge/fields.h"

#include <string.h>

#include "base/error.h"
#include "challenge/records.h"

char *fields_line_key(const json_t *object, const char *key) {
    return g_strdup_printf("%p %s", (const void *)object, key);
}

static size_t line_of(const Fields *fields, const char *key) {
    if (!fields->lines || !key)
        return fields->line;
    g_autofree char *line_key = fields_line_key(fields->object, key);
    size_t line = GPOINTER_TO_SIZE(g_hash_table_lookup(fields->lines, line_key));
    return line ? line : fields->line;
}

bool fields_ok(const Fields *fields) {
    return !*fields->error;
}

bool fields_fail(const Fields *fields, const char *key, const char *format, ...) {
    if (!fields_ok(fields))
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (fields->line == 0)
        return fail(fields->error, ERROR_INPUT, "%s: %s", fields->path, cause);
    return fail(fields->error, ERROR_INPUT, "%s:%zu: %s", fields->path, line_of(fields, key),
                cause);
}

void fields_allow(const Fields *fields, const char *keys) {
    g_auto(GStrv) allowed = g_strsplit(keys, ", ", -1);
    const char *key;
    json_t *value;
    json_object_foreach (fields->object, key, value)
        if (!g_strv_contains((const char *const *)allowed, key))
            fields_fail(fields, key, "unknown key \"%s\"; the keys here are %s", key, keys);
}

static json_t *value_of(const Fields *fields, const char *key) {
    json_t *value = json_object_get(fields->object, key);
    return json_is_null(value) ? NULL : value;
}

bool field_is_set(const Fields *fields, const char *key) {
    return value_of(fields, key) != NULL;
}

static bool is_text(const json_t *value) {
    return json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value);
}

const char *field_text(const Fields *fields, const char *key, const char *fallback) {
    const json_t *value = value_of(fields, key);
    if (value && !is_text(value))
        fields_fail(fields, key, "\"%s\" must be text%s", key,
                    json_is_string(value) ? " without NUL" : "");
    return is_text(value) ? json_string_value(value) : fallback;
}

const char *field_required(const Fields *fields, const char *key) {
    if (!field_is_set(fields, key))
        fields_fail(fields, key, "\"%s\" is missing", key);
    return field_text(fields, key, "");
}

GBytes *field_bytes(const Fields *fields, const char *key) {
    const json_t *value = value_of(fields, key);
    if (!json_is_string(value))
        field_required(fields, key);
    Span text = json_span(value);
    return g_bytes_new(text.data, text.size);
}

double field_number(const Fields *fields, const char *key, double fallback, double least,
                    double most) {
    const json_t *value = value_of(fields, key);
    if (!value)
        return fallback;
    const char *text = json_string_value(value);
    char *end = NULL;
    double number = text ? g_ascii_strtod(text, &end) : json_number_value(value);
    bool numeric = text ? end != text && !*end : json_is_number(value);
    if (numeric && number >= least && number <= most)
        return number;
    fields_fail(fields, key, "\"%s\" must be a number from %.10g to %.10g", key, least, most);
    return fallback;
}

bool field_switch(const Fields *fields, const char *key) {
    const json_t *value = value_of(fields, key);
    if (!value || json_is_boolean(value))
        return json_is_true(value);
    g_autofree char *word = g_ascii_strdown(json_span(value).data, -1);
    if (g_strv_contains((const char *[]){"true", "yes", "on", NULL}, word))
        return true;
    if (!g_strv_contains((const char *[]){"false", "no", "off", NULL}, word))
        fields_fail(fields, key, "\"%s\" must be true or false", key);
    return false;
}

GStrv field_strings(const Fields *fields, const char *key) {
    const json_t *value = value_of(fields, key);
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (is_text(item))
            g_strv_builder_add(strings, json_string_value(item));
        else
            fields_fail(fields, key, "\"%s\" must be a list of texts", key);
    }
    return g_strv_builder_end(strings);
}

static Fields nested(const Fields *fields, const char *key, json_t *value) {
    Fields inner = *fields;
    inner.line = line_of(fields, key);
    inner.object = json_is_object(value) ? value : NULL;
    return inner;
}

Fields field_map(const Fields *fields, const char *key) {
    json_t *value = value_of(fields, key);
    if (value && !json_is_object(value))
        fields_fail(fields, key, "\"%s\" must be a map of keys and values", key);
    return nested(fields, key, value);
}

bool field_item(const Fields *fields, const char *key, size_t index, Fields *item) {
    const json_t *list = value_of(fields, key);
    json_t *value = json_array_get(list, index);
    if ((list && !json_is_array(list)) || (value && !json_is_object(value)))
        fields_fail(fields, key, "\"%s\" must be a list of maps", key);
    *item = nested(fields, key, value);
    return value && fields_ok(fields);
}
