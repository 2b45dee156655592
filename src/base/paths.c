#include "base/paths.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/settings.h"

char *path_bundled(const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_steal_pointer(&path);
}

static bool is_ours_alone(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* Containers often run as a user who has no home. */
static char *default_cache(void) {
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "assay", NULL);
    if (g_mkdir_with_parents(usual, 0755) == 0 && access(usual, W_OK) == 0)
        return g_steal_pointer(&usual);
    g_autofree char *spare = g_strdup_printf("%s/assay-cache-%u", g_get_tmp_dir(), geteuid());
    (void)mkdir(spare, 0755);
    return is_ours_alone(spare) ? g_steal_pointer(&spare) : g_steal_pointer(&usual);
}

char *path_cached(const char *name) {
    const char *chosen = setting_text("cache-dir");
    g_autofree char *root = chosen ? g_strdup(chosen) : default_cache();
    g_autofree char *path = g_build_filename(root, name, NULL);
    return g_canonicalize_filename(path, NULL);
}
