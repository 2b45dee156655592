/* Reads the fields of a JSON record or a YAML file. The first fault is kept in `*error` with its
 * file and line; after it, readers return their fallbacks, so a caller checks once at the end. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const char *path;
    size_t line;       /* of the object; 0 if it came from no file */
    GHashTable *lines; /* of each key, in YAML; may be NULL */
    json_t *object;    /* NULL has no fields */
    GError **error;    /* never NULL */
} Fields;

bool fields_ok(const Fields *fields);
/* Blames the line of `key`, which may be NULL. Returns false. */
bool fields_fail(const Fields *fields, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Refuses every key but these, which are separated by ", ". */
void fields_allow(const Fields *fields, const char *keys);

/* A field that is null counts as absent. */
bool field_is_set(const Fields *fields, const char *key);
const char *field_text(const Fields *fields, const char *key, const char *fallback);
/* "" after a fault. */
const char *field_required(const Fields *fields, const char *key);
/* A required text that may hold NUL. */
GBytes *field_bytes(const Fields *fields, const char *key);
double field_number(const Fields *fields, const char *key, double fallback, double least,
                    double most);
bool field_switch(const Fields *fields, const char *key);
/* A list of texts, or one text. Never NULL. */
GStrv field_strings(const Fields *fields, const char *key);
Fields field_map(const Fields *fields, const char *key);
/* Sets `item` to the map at `index` of a list; false past its end and after a fault. */
bool field_item(const Fields *fields, const char *key, size_t index, Fields *item);

/* How `lines` names a key. */
char *fields_line_key(const json_t *object, const char *key);
