/* The public suites that can be given by name. */
#pragma once

#include <glib.h>

typedef struct Download Download;

/* In any letter case; NULL if no suite has that name. */
const Download *download_find(const char *name);
/* The paths of its files in the cache. One that is absent or damaged is fetched, and kept only if
 * it has its pinned checksum. */
GStrv download_suite(const Download *download, GError **error);
