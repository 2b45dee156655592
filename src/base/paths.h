/* Where assay keeps its own things. */
#pragma once

/* Something that ships beside the program: "examples", "harness", "libraries", "assay-runner". */
char *path_bundled(const char *name);
/* A folder beneath the cache-dir setting. It is not created. */
char *path_cached(const char *name);
