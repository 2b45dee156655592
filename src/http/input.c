#include "http/input.h"

#include "base/bytes.h"
#include "base/settings.h"
#include "http/openapi.h"
#include "http/schema.h"

enum {
    MIB = 1 << 20
};

size_t input_largest_body(void) {
    return (size_t)setting_number("max-body") * MIB;
}

static json_t *typed(const json_t *schema, json_t *text) {
    json_t *value = schema_allows_type(schema, "string") || !json_at(schema, "type")
                        ? NULL
                        : json_loads(json_string_value(text), JSON_DECODE_ANY, NULL);
    return value ? value : json_incref(text);
}

bool input_check_query(const Request *request, json_t *query, GError **error) {
    const SchemaRules rules = {router_document()};
    JSON_EACH (given, json_object_get(request->match.operation, "parameters")) {
        const json_t *parameter = openapi_resolve(rules.document, given);
        const json_t *schema = openapi_resolve(rules.document, json_at(parameter, "schema"));
        const char *name = json_text_at(parameter, "name");
        json_t *text = json_object_get(query, name);
        if (!json_text_is(parameter, "in", "query"))
            continue;
        /* A form sends the fields that were left empty too. */
        if (json_string_length(text) > 0)
            json_object_set_new(query, name, typed(schema, text));
        else if (json_object_set_new(query, name, json_deep_copy(json_at(schema, "default"))) != 0)
            json_object_del(query, name);
        json_t *value = json_object_get(query, name);
        if (!value && json_flag_at(parameter, "required"))
            return fail(error, ERROR_INPUT, "the query needs \"%s\"", name);
        if (value && !schema_check(&rules, schema, value, name, error))
            return false;
    }
    return true;
}

json_t *input_read_body(const Request *request, GBytes *bytes, GError **error) {
    const Match *match = &request->match;
    size_t size = g_bytes_get_size(bytes);
    size_t most = match->route->flags & ROUTE_LARGE ? input_largest_body() : MIB;
    if (size > most)
        return fail_null(error, ERROR_TOO_LARGE, "the body is larger than the limit of %zu MiB",
                         most / MIB);
    const json_t *schema = json_at(match->operation, "requestBody.content.application/json.schema");
    if (!schema && !match->group->prefix)
        return NULL;
    g_autoptr(GBytes) content = bytes_without_bom(bytes);
    Span text = size ? bytes_span(content) : (Span){"{}", 2};
    json_error_t fault;
    json_auto_t *body = json_loadb(text.data, text.size, JSON_ALLOW_NUL, &fault);
    g_autofree char *mended = body ? NULL : json_mend_surrogates(text.data, text.size);
    if (mended)
        body = json_loads(mended, JSON_ALLOW_NUL, &fault);
    if (match->group->prefix)
        return json_incref(body);
    if (!body)
        return fail_null(error, ERROR_INPUT, "the body is not JSON: line %d: %s", fault.line,
                         fault.text);
    const SchemaRules rules = {router_document(), match->route->flags & ROUTE_NUL};
    return schema_check(&rules, schema, body, "", error) ? json_incref(body) : NULL;
}
