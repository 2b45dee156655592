#include "challenge/yaml_file.h"

#include <yaml.h>

#include "base/bytes.h"

enum {
    MOST_DEPTH = 32,
    MOST_KIB = 1024,
};

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    Span text;
    bool typed;
    Fields place; /* its line follows the event */
} Reader;

static size_t line_at(Span text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < MIN(offset, text.size); i++)
        line += text.data[i] == '\n';
    return line;
}

static bool next_event(Reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (!fields_ok(&reader->place))
        return false;
    if (yaml_parser_parse(parser, &reader->event)) {
        reader->place.line = reader->event.start_mark.line + 1;
        return true;
    }
    if (parser->error == YAML_READER_ERROR) {
        reader->place.line = line_at(reader->text, parser->problem_offset);
        return fields_fail(&reader->place, NULL, "not UTF-8 text: %s", parser->problem);
    }
    reader->place.line = parser->problem_mark.line + 1;
    if (!parser->context)
        return fields_fail(&reader->place, NULL, "invalid YAML: %s", parser->problem);
    return fields_fail(&reader->place, NULL, "invalid YAML: %s, %s that starts on line %zu",
                       parser->problem, parser->context, parser->context_mark.line + 1);
}

static json_t *read_value(Reader *reader, int depth);

static json_t *read_scalar(const yaml_event_t *event, bool typed) {
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)event->data.scalar.value;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (plain && g_strv_contains(nulls, text))
        return json_null();
    json_t *value = plain && typed ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return value ? value : json_stringn(text, event->data.scalar.length);
}

static json_t *read_list(Reader *reader, int depth) {
    json_t *list = json_array();
    while (next_event(reader) && reader->event.type != YAML_SEQUENCE_END_EVENT)
        json_array_append_new(list, read_value(reader, depth + 1));
    return list;
}

static json_t *read_map(Reader *reader, int depth) {
    json_t *map = json_object();
    while (next_event(reader) && reader->event.type != YAML_MAPPING_END_EVENT) {
        if (reader->event.type != YAML_SCALAR_EVENT) {
            fields_fail(&reader->place, NULL, "a key must be text; quote one that starts with *");
            break;
        }
        g_autofree char *key = g_strdup((const char *)reader->event.data.scalar.value);
        if (json_object_get(map, key))
            fields_fail(&reader->place, NULL, "the key \"%s\" is repeated", key);
        g_hash_table_insert(reader->place.lines, fields_line_key(map, key),
                            GSIZE_TO_POINTER(reader->place.line));
        if (next_event(reader))
            json_object_set_new(map, key, read_value(reader, depth + 1));
    }
    return map;
}

static json_t *read_value(Reader *reader, int depth) {
    if (depth > MOST_DEPTH)
        fields_fail(&reader->place, NULL, "nested more than %d deep", MOST_DEPTH);
    else if (reader->event.type == YAML_SCALAR_EVENT)
        return read_scalar(&reader->event, reader->typed);
    else if (reader->event.type == YAML_SEQUENCE_START_EVENT)
        return read_list(reader, depth);
    else if (reader->event.type == YAML_MAPPING_START_EVENT)
        return read_map(reader, depth);
    else
        fields_fail(&reader->place, NULL, "aliases are not allowed; quote text that starts with *");
    return json_null();
}

static bool next_document(Reader *reader) {
    /* The first event ends the previous document, or starts the stream. */
    if (!next_event(reader))
        return false;
    return next_event(reader) && reader->event.type == YAML_DOCUMENT_START_EVENT &&
           next_event(reader);
}

static json_t *read_top(Reader *reader) {
    if (!next_document(reader))
        return NULL;
    Fields start = reader->place;
    json_t *top = read_value(reader, 0);
    if (!json_is_object(top) && !json_is_null(top))
        fields_fail(&start, NULL, "expected a map of keys and values");
    if (next_document(reader))
        fields_fail(&reader->place, NULL, "the file holds a second YAML document");
    return top;
}

static YamlFile *parse(const char *path, GBytes *text, bool typed, GError **error) {
    YamlFile *file = g_new0(YamlFile, 1);
    file->path = g_strdup(path);
    file->fields = (Fields){.path = file->path, .line = 1, .error = error};
    file->fields.lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.text = bytes_span(text), .typed = typed, .place = file->fields};
    if (reader.text.size > (size_t)MOST_KIB * 1024)
        fields_fail(&file->fields, NULL, "the file is larger than the limit of %d KiB", MOST_KIB);
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text.data,
                                 reader.text.size);
    file->fields.object = read_top(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return file;
}

YamlFile *yaml_file_parse(const char *path, GBytes *text, GError **error) {
    return parse(path, text, false, error);
}

json_t *yaml_read_typed(const char *path, GError **error) {
    g_autoptr(GBytes) text = bytes_read_file(path, (size_t)MOST_KIB * 1024, error);
    g_autoptr(YamlFile) file = text ? parse(path, text, true, error) : NULL;
    return file && !*error ? json_incref(file->fields.object) : NULL;
}

void yaml_file_free(YamlFile *file) {
    if (!file)
        return;
    json_decref(file->fields.object);
    g_hash_table_unref(file->fields.lines);
    g_free(file->path);
    g_free(file);
}
