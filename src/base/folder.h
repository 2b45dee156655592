/* Folders reached through descriptors. No function here follows a link, so each is safe in a tree
 * that untrusted code has written. */
#pragma once

#include <dirent.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

int folder_open(int parent, const char *name);
DIR *folder_list(int parent, const char *name);
/* The next entry other than "." and "..", or NULL. */
const struct dirent *folder_next(DIR *listing);

typedef struct {
    int64_t kb, files;
    bool too_deep; /* nested beyond what was counted */
} FolderSize;

FolderSize folder_measure(int parent, const char *name);
/* Removes a tree of any depth. Nothing may be writing to it. */
bool folder_remove(int parent, const char *name);

/* Makes a folder named `prefix` plus something unique, and holds a lock on it through the returned
 * descriptor. Siblings with that prefix whose owners have died go to `remove` first. */
int folder_claim(int parent, const char *prefix, bool (*remove)(int parent, const char *name),
                 char **name);

/* For the small files of /proc and cgroups. The text is terminated, and cut to fit. */
bool folder_read(int folder, const char *name, char *text, size_t room);
bool folder_write(int folder, const char *name, const char *text);
/* The number after `key` at the start of a line; "" for a file's first number. -1 if absent. */
int64_t folder_read_number(int folder, const char *name, const char *key);
