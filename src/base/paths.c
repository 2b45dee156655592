#include "base/paths.h"

#include <stdlib.h>

#include "base/settings.h"

char *path_bundled(const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_steal_pointer(&path);
}

char *path_cached(const char *name) {
    const char *chosen = setting_text("cache-dir");
    g_autofree char *path = chosen ? g_build_filename(chosen, name, NULL)
                                   : g_build_filename(g_get_user_cache_dir(), "assay", name, NULL);
    return g_canonicalize_filename(path, NULL);
}
