/* Reading JSON of any shape. A path is keys and indexes between dots: "choices.0.delta". */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* NULL if any step is missing or the value is null. */
json_t *json_at(const json_t *json, const char *path);
/* NULL unless there is a string. */
const char *json_text_at(const json_t *json, const char *path);
/* "" unless there is a string. */
const char *json_text_or_empty(const json_t *json, const char *path);
/* 0 unless there is an integer. */
int64_t json_integer_at(const json_t *json, const char *path);
/* False unless there is true. */
bool json_flag_at(const json_t *json, const char *path);
/* Whether there is a string equal to `text`. */
bool json_text_is(const json_t *json, const char *path, const char *text);
/* A copy of a string, NUL and all; NULL for anything else. */
GBytes *bytes_from_json(const json_t *string);
/* Sets a key to a string, unless `text` is NULL. What is not UTF-8 becomes U+FFFD. */
void json_set_text(json_t *object, const char *key, const char *text);
/* Copies the keys named in `keys`, which spaces separate, where `from` has them. */
void json_copy_keys(json_t *to, const json_t *from, const char *keys);
/* JSON text in which half a surrogate pair, which other writers allow, is U+FFFD. NULL if it has a
 * NUL. */
char *json_mend_surrogates(const char *text, size_t size);
/* Compact text, to be freed with g_free. Reals are as short as people expect. */
char *json_to_text(const json_t *json);

#define JSON_EACH(item, array)                                                            \
    for (json_t *item##_list = (json_t *)(array), *item; item##_list; item##_list = NULL) \
        for (size_t item##_index = 0; (item = json_array_get(item##_list, item##_index)); \
             item##_index++)
