/* A YAML file as JSON values. Every scalar but null stays text, so "no" and 2048 can be titles; the
 * readers in fields.h convert them. Aliases and deep nesting are refused. */
#pragma once

#include "challenge/fields.h"

typedef struct {
    char *path;
    Fields fields; /* of the map at the top; an empty file has none */
} YamlFile;

/* Never NULL: a fault goes to `error`, as do the later ones of the fields. */
YamlFile *yaml_file_parse(const char *path, GBytes *text, GError **error);
/* For files that assay ships. An unquoted number, true or false has its JSON type. */
json_t *yaml_read_typed(const char *path, GError **error);
void yaml_file_free(YamlFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlFile, yaml_file_free)
