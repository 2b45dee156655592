/* The files of a folder or an archive, by relative name. Litter from editors, version control and
 * operating systems is left out. A folder's files are read on demand.
 *
 * Like the readers in fields.h, these keep the first fault in `*error`, which must not be NULL, and
 * return something empty after it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "challenge/yaml_file.h"

enum {
    TREE_MOST_FILES = 500000,
    TREE_MOST_FILE_MIB = 256,
};

typedef struct {
    char *name;
    GBytes *content; /* NULL for a file on disk */
    bool executable;
    bool stray; /* a link that is broken or leads out of the tree; reading it is a fault */
} TreeEntry;

typedef struct {
    char *path;         /* for messages, and of the files on disk */
    GPtrArray *entries; /* TreeEntry, in strcmp order */
} Tree;

Tree *tree_open_folder(const char *path, GError **error);
/* A zip or tar file, unpacked in memory. */
Tree *tree_open_archive(const char *path, GError **error);
/* Whether an archive or a gzipped file unpacks to more than this. It keeps none of it. */
bool path_unpacks_beyond(const char *path, size_t most);
bool path_is_archive(const char *path);
/* What lies beneath `folder`; it may be empty. */
Tree *tree_branch(const Tree *tree, const char *folder);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

bool tree_has(const Tree *tree, const char *name);
bool tree_has_folder(const Tree *tree, const char *folder);
/* The files and folders at the top, but those whose names start with a dot. */
GStrv tree_children(const Tree *tree);

GBytes *tree_read(const Tree *tree, const char *name, GError **error);
/* Without a byte order mark, and with LF for line ends if all of them are CRLF. */
GBytes *text_normalise(const char *path, GBytes *saved, GError **error);
GBytes *tree_read_text(const Tree *tree, const char *name, GError **error);
/* A file that is absent has no fields. */
YamlFile *tree_read_yaml(const Tree *tree, const char *name, GError **error);
/* Adds the file to a File list as `new_name`. Source code loses its byte order mark. */
void tree_copy(const Tree *tree, const char *name, GPtrArray *files, const char *new_name,
               GError **error);
/* Adds every file whose own name does not start with a dot. */
void tree_copy_all(const Tree *tree, GPtrArray *files, GError **error);
/* Blames `name`, or the tree itself if that is NULL. Returns false. */
bool tree_fail(const Tree *tree, const char *name, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* What follows the last slash. */
const char *base_name(const char *name);

/* For the two ways to open one. */
Tree *tree_new(const char *path);
TreeEntry *tree_add(Tree *tree, const char *name);
void tree_sort(Tree *tree);
bool name_is_litter(const char *name);
