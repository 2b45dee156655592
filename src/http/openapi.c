#include "http/openapi.h"

#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "challenge/tree.h"

const json_t *openapi_resolve(const json_t *document, const json_t *node) {
    for (const char *target; (target = json_string_value(json_object_get(node, "$ref")));) {
        g_autofree char *path = g_strdelimit(g_strdup(target + strlen("#/")), "/", '.');
        node = json_at(document, path);
    }
    return node;
}

static json_t *schema_of(json_t *given) {
    return json_is_string(given) ? json_pack("{sO}", "$ref", given) : json_incref(given);
}

static json_t *content_of(const char *type, json_t *schema) {
    return json_pack("{s{so}}", type, "schema", schema);
}

static json_t *keys_of(json_t *object) {
    json_t *keys = json_array(), *value;
    const char *key;
    json_object_foreach (object, key, value)
        json_array_append_new(keys, json_string(key));
    return keys;
}

static void spell_out_schemas(json_t *node) {
    const char *key, *target = json_string_value(json_object_get(node, "$ref"));
    json_t *value;
    if (target && *target != '#')
        json_object_set_new(node, "$ref", json_sprintf("#/components/schemas/%s", target));
    if (json_text_is(node, "required", "all"))
        json_object_set_new(node, "required", keys_of(json_at(node, "properties")));
    json_object_foreach (node, key, value)
        spell_out_schemas(value);
    JSON_EACH (item, node)
        spell_out_schemas(item);
}

static json_t *page_of(json_t *item) {
    return json_pack("{ss ss s{s{ss so} s{s[ss]}}}", "type", "object", "required", "all",
                     "properties", "items", "type", "array", "items", schema_of(item),
                     "next_cursor", "type", "string", "null");
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void)) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

static void add_parameter(json_t *operation, const char *place, const char *name, json_t *schema) {
    json_t *parameters = member(operation, "parameters", json_array);
    JSON_EACH (parameter, parameters)
        if (json_text_is(parameter, "name", name))
            return;
    json_array_append_new(parameters,
                          json_pack("{ss ss sb sO}", "name", name, "in", place, "required",
                                    g_str_equal(place, "path"), "schema", schema));
}

static void add_query(json_t *operation, json_t *schemas) {
    const char *name;
    json_t *schema;
    json_object_foreach (schemas, name, schema)
        add_parameter(operation, "query", name, schema);
}

static void add_response(json_t *operation, const char *status, json_t *content) {
    json_object_set_new(
        member(operation, "responses", json_object), status,
        json_pack("{ss so*}", "description", content ? "Success" : "Done", "content", content));
}

static void spell_out_responses(json_t *operation) {
    const char *status;
    json_t *schema;
    json_object_foreach (json_at(operation, "gives"), status, schema)
        add_response(operation, status,
                     json_is_null(schema) ? NULL
                                          : content_of("application/json", schema_of(schema)));
    if ((schema = json_at(operation, "lists")))
        add_response(operation, "200", content_of("application/json", page_of(schema)));
    if ((schema = json_at(operation, "streams")))
        add_response(operation, "200", content_of("text/event-stream", schema_of(schema)));
}

static void spell_out_operation(const json_t *document, const char *path, json_t *operation) {
    static const char *const shorthand[] = {"takes", "gives", "lists", "streams", "query"};
    json_auto_t *text = json_pack("{ss}", "type", "string");
    g_autoptr(GPtrArray) names = pattern_captures((Span){path, strlen(path)}, "\\{(\\w+)\\}");
    FOR_EACH (char, name, names)
        add_parameter(operation, "path", name, text);
    add_query(operation, json_at(operation, "query"));
    if (json_at(operation, "lists"))
        add_query(operation, json_at(document, "x-paging"));
    if (json_at(operation, "takes"))
        json_object_set_new(
            operation, "requestBody",
            json_pack("{sb so}", "required", true, "content",
                      content_of("application/json", schema_of(json_at(operation, "takes")))));
    spell_out_responses(operation);
    if (!json_at(operation, "responses.default"))
        json_object_set_new(json_at(operation, "responses"), "default",
                            json_pack("{ss}", "$ref", "#/components/responses/Problem"));
    for (size_t i = 0; i < G_N_ELEMENTS(shorthand); i++)
        json_object_del(operation, shorthand[i]);
}

static void merge(json_t *document, const char *path, GError **error) {
    json_auto_t *fragment = yaml_read_typed(path, error);
    const char *name;
    json_t *schema;
    json_object_foreach (json_at(fragment, "components.schemas"), name, schema)
        if (json_object_get(json_at(document, "components.schemas"), name))
            fail(error, ERROR_UNAVAILABLE, "%s: another file has a schema %s", path, name);
    json_object_update_recursive(document, fragment);
}

json_t *openapi_read(GError **error) {
    g_autofree char *folder = path_bundled("api");
    g_autoptr(Tree) tree = tree_open_folder(folder, error);
    json_auto_t *document = json_object();
    FOR_EACH (TreeEntry, entry, tree->entries) {
        g_autofree char *file = g_build_filename(folder, entry->name, NULL);
        if (!*error && g_str_has_suffix(file, ".yaml"))
            merge(document, file, error);
    }
    const char *path, *method;
    json_t *item, *operation;
    json_object_foreach (json_at(document, "paths"), path, item)
        json_object_foreach (item, method, operation)
            if (json_is_object(operation))
                spell_out_operation(document, path, operation);
    json_object_del(document, "x-paging");
    json_set_text(json_at(document, "info"), "version", ASSAY_VERSION);
    spell_out_schemas(document);
    return *error ? NULL : json_incref(document);
}
