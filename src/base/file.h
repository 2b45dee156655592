/* Named bytes held in memory. A list of them is a GPtrArray from files_new(). */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name; /* relative, with / between folders */
    GBytes *content;
    bool executable;
} File;

GPtrArray *files_new(void);
/* Takes its own reference to `content`. */
File *files_add(GPtrArray *files, const char *name, GBytes *content);
File *files_add_text(GPtrArray *files, const char *name, const char *text);
void files_extend(GPtrArray *files, const GPtrArray *more);
/* The first file of that name, or NULL. */
File *files_find(const GPtrArray *files, const char *name);
/* ERROR_INPUT if a name is both a file's and a folder's. */
bool files_fit_together(const GPtrArray *files, GError **error);
/* True for a name that stays beneath the folder it is joined to and has no control character. */
bool file_name_is_safe(const char *name);
