#include "http/schema.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/pattern.h"
#include "http/openapi.h"

typedef struct {
    const SchemaRules *rules;
    GString *place;
    GError **error;
} Check;

static bool check(const Check *at, const json_t *schema, json_t *value);

G_GNUC_PRINTF(2, 3) static bool refuse(const Check *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *place = at->place->str + (*at->place->str == '.');
    return fail(at->error, ERROR_INPUT, "%.200s %s", *place ? place : "the body", cause);
}

static bool lists(const json_t *one_or_many, const char *text) {
    JSON_EACH (item, one_or_many)
        if (g_strcmp0(json_string_value(item), text) == 0)
            return true;
    return g_strcmp0(json_string_value(one_or_many), text) == 0;
}

bool schema_allows_type(const json_t *schema, const char *type) {
    return lists(json_object_get(schema, "type"), type);
}

static bool check_type(const Check *at, const json_t *schema, const json_t *value) {
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    const json_t *type = json_object_get(schema, "type");
    if (!type || lists(type, names[json_typeof(value)]) ||
        (json_is_integer(value) && lists(type, "number")))
        return true;
    return refuse(at, "must be of type %s",
                  json_string_value(json_is_array(type) ? json_array_get(type, 0) : type));
}

static bool check_choice(const Check *at, const json_t *schema, const json_t *value) {
    const json_t *choices = json_object_get(schema, "enum"),
                 *only = json_object_get(schema, "const");
    JSON_EACH (choice, choices)
        if (json_equal(choice, value))
            return true;
    if (!choices && (!only || json_equal(only, value)))
        return true;
    g_autofree char *text = json_to_text(choices ? choices : only);
    return refuse(at, "must be %s%s", choices ? "one of " : "", text);
}

static bool check_bounds(const Check *at, const json_t *schema, double size, const char *least_key,
                         const char *most_key, const char *unit) {
    const json_t *least = json_object_get(schema, least_key),
                 *most = json_object_get(schema, most_key);
    const char *verb = *unit ? "have" : "be";
    if (least && size < json_number_value(least))
        return refuse(at, "must %s at least %.15g%s", verb, json_number_value(least), unit);
    return !most || size <= json_number_value(most) ||
           refuse(at, "must %s at most %.15g%s", verb, json_number_value(most), unit);
}

static bool check_number(const Check *at, const json_t *schema, double number) {
    const json_t *floor = json_object_get(schema, "exclusiveMinimum");
    if (floor && number <= json_number_value(floor))
        return refuse(at, "must be more than %.15g", json_number_value(floor));
    return check_bounds(at, schema, number, "minimum", "maximum", "");
}

static bool check_string(const Check *at, const json_t *schema, const json_t *value) {
    Span text = {json_string_value(value), json_string_length(value)};
    const char *pattern = json_text_at(schema, "pattern");
    int64_t unused;
    size_t characters = 0;
    for (size_t i = 0; i < text.size; i++)
        characters += (text.data[i] & 0xc0) != 0x80;
    if (!at->rules->allow_nul && strlen(text.data) != text.size)
        return refuse(at, "must not hold a NUL character");
    if (json_text_is(schema, "format", "date-time") && !time_parse(text.data, &unused))
        return refuse(at, "must be a time such as 2030-01-31T17:00:00Z");
    return check_bounds(at, schema, (double)characters, "minLength", "maxLength", " characters") &&
           (!pattern || pattern_matches(text, pattern) ||
            (g_str_equal(pattern, "\\S") ? refuse(at, "must not be blank")
             : json_text_at(schema, "examples.0")
                 ? refuse(at, "must be like %s", json_text_at(schema, "examples.0"))
                 : refuse(at, "must match %s", pattern)));
}

static bool check_array(const Check *at, const json_t *schema, json_t *array) {
    if (!check_bounds(at, schema, (double)json_array_size(array), "minItems", "maxItems", " items"))
        return false;
    size_t size = at->place->len;
    JSON_EACH (item, array) {
        g_string_append_printf(at->place, "[%zu]", item_index);
        if (!check(at, json_object_get(schema, "items"), item))
            return false;
        g_string_truncate(at->place, size);
    }
    return true;
}

/* As programs write them: null for a field that is not given, and 2.0 for 2. */
static void tidy_fields(const Check *at, const json_t *schema, json_t *object) {
    const char *key;
    json_t *given;
    json_object_foreach (json_object_get(schema, "properties"), key, given) {
        const json_t *property = openapi_resolve(at->rules->document, given);
        const json_t *value = json_object_get(object, key);
        double real = json_real_value(value);
        if (json_is_null(value) && !schema_allows_type(property, "null"))
            json_object_del(object, key);
        else if (json_is_real(value) && real == trunc(real) && fabs(real) < 1e15 &&
                 schema_allows_type(property, "integer"))
            json_object_set_new(object, key, json_integer((json_int_t)real));
        const json_t *fallback =
            json_object_get(json_at(given, "default") ? given : property, "default");
        if (fallback && !json_object_get(object, key))
            json_object_set_new(object, key, json_deep_copy(fallback));
    }
}

static bool check_object(const Check *at, const json_t *schema, json_t *object) {
    tidy_fields(at, schema, object);
    JSON_EACH (name, json_object_get(schema, "required"))
        if (!json_object_get(object, json_string_value(name)))
            return refuse(at, "needs \"%s\"", json_string_value(name));
    size_t size = at->place->len;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        const json_t *property = json_object_get(json_object_get(schema, "properties"), key);
        property = property ? property : json_object_get(schema, "additionalProperties");
        g_string_append(g_string_append_c(at->place, '.'), key);
        if (json_is_false(property) ? !refuse(at, "is not a field here")
                                    : !check(at, property, value))
            return false;
        g_string_truncate(at->place, size);
    }
    return check_bounds(at, schema, (double)json_object_size(object), "minProperties",
                        "maxProperties", " fields");
}

static bool check_alternatives(const Check *at, const json_t *alternatives, json_t *value) {
    size_t size = at->place->len;
    JSON_EACH (alternative, alternatives) {
        bool fits = check(&(Check){at->rules, at->place, NULL}, alternative, value);
        g_string_truncate(at->place, size);
        if (fits)
            return true;
    }
    return !alternatives || check(at, json_array_get(alternatives, 0), value);
}

static bool check(const Check *at, const json_t *schema, json_t *value) {
    schema = openapi_resolve(at->rules->document, schema);
    JSON_EACH (part, json_object_get(schema, "allOf"))
        if (!check(at, part, value))
            return false;
    if (!check_type(at, schema, value) || !check_choice(at, schema, value) ||
        !check_alternatives(at, json_object_get(schema, "anyOf"), value) ||
        !check_alternatives(at, json_object_get(schema, "oneOf"), value))
        return false;
    return json_is_object(value)  ? check_object(at, schema, value)
           : json_is_array(value) ? check_array(at, schema, value)
           : json_is_string(value)
               ? check_string(at, schema, value)
               : !json_is_number(value) || check_number(at, schema, json_number_value(value));
}

bool schema_check(const SchemaRules *rules, const json_t *schema, json_t *value, const char *name,
                  GError **error) {
    g_autoptr(GString) place = g_string_new(name);
    return check(&(Check){rules, place, error}, schema, value);
}
