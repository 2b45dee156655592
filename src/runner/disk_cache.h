/* The on-disk caches, a folder for each toolchain. Boxes see them read-only, and nothing in them
 * comes from submitted code. A process holds a shared lock on each folder that it uses, which keeps
 * it from being evicted. toolchain_cached() fills them. */
#pragma once

#include "base/digest.h"

/* Makes the folder if need be, and returns its path. */
char *disk_cache_open(const char *name, GError **error);
/* Adds what changes when the file at `path` is replaced. */
void disk_cache_digest_file(Digest *digest, const char *path);
