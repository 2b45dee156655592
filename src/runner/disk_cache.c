#include "runner/disk_cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/folder.h"
#include "base/paths.h"
#include "base/settings.h"
#include "runner/toolchain.h"

enum {
    OPEN_TRIES = 4
};

void disk_cache_digest_file(Digest *digest, const char *path) {
    struct stat status = {0};
    (void)stat(path, &status);
    digest_add_text(digest, path);
    digest_add_number(digest, (double)status.st_size);
    digest_add(digest, &status.st_mtim, sizeof status.st_mtim);
}

char *disk_cache_open(const char *name, GError **error) {
    g_autofree char *root = path_cached("toolchains");
    g_autofree char *path = g_build_filename(root, name, NULL);
    /* Another process may evict the folder before the lock is ours. */
    for (int i = 0; i < OPEN_TRIES && g_mkdir_with_parents(path, 0755) == 0; i++) {
        auto_fd int folder = folder_open(AT_FDCWD, path);
        struct stat status;
        if (folder < 0 || flock(folder, LOCK_SH) < 0 || fstat(folder, &status) < 0 ||
            !status.st_nlink)
            continue;
        (void)futimens(folder, NULL);
        (void)fd_steal(&folder);
        return g_steal_pointer(&path);
    }
    fail_errno(error, ERROR_UNAVAILABLE, "cannot use %s (choose another place with --cache-dir)",
               path);
    return NULL;
}

typedef struct {
    char name[NAME_MAX + 1];
    int64_t used_at, kb;
} Entry;

static int compare_use(const void *a, const void *b) {
    int64_t left = ((const Entry *)a)->used_at, right = ((const Entry *)b)->used_at;
    return (left > right) - (left < right);
}

static void evict_least_used(void) {
    g_autofree char *root = path_cached("toolchains");
    g_autoptr(DIR) listing = folder_list(AT_FDCWD, root);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    int64_t excess_kb = -(int64_t)setting_number("cache-size") * 1024;
    for (const struct dirent *found; (found = folder_next(listing));) {
        struct stat status = {0};
        (void)fstatat(dirfd(listing), found->d_name, &status, 0);
        Entry entry = {.used_at = status.st_mtime,
                       .kb = folder_measure(dirfd(listing), found->d_name).kb};
        g_strlcpy(entry.name, found->d_name, sizeof entry.name);
        g_array_append_val(entries, entry);
        excess_kb += entry.kb;
    }
    g_array_sort(entries, compare_use);
    for (unsigned i = 0; i < entries->len && excess_kb > 0; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        auto_fd int folder = folder_open(dirfd(listing), entry->name);
        if (folder < 0 || flock(folder, LOCK_EX | LOCK_NB) < 0)
            continue;
        /* Renamed first, so that a removal cut short leaves no cache that looks whole. */
        g_autofree char *doomed = random_token();
        if (renameat(dirfd(listing), entry->name, dirfd(listing), doomed) == 0 &&
            folder_remove(dirfd(listing), doomed))
            excess_kb -= entry->kb;
    }
}

/* Built in place, since some tools record the path; a marker says that it is whole. */
static bool fill(const Toolchain *toolchain, const char *folder, const char *marker,
                 const char *title, CacheBuilder build, GError **error) {
    g_autofree char *lock_path = g_strconcat(folder, ".lock", NULL);
    auto_fd int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0 || flock(lock, LOCK_EX) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot lock %s", lock_path);
    if (access(marker, F_OK) == 0)
        return true;
    g_printerr("assay: first use of this toolchain: %s...\n", title);
    if (!folder_remove(AT_FDCWD, folder) || mkdir(folder, 0755) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make %s", folder);
    if (!build(toolchain, folder, error))
        return false;
    if (syncfs(lock) < 0 || mknod(marker, S_IFREG | 0644, 0) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot write %s", marker);
    evict_least_used();
    return true;
}

const char *toolchain_cached(const Toolchain *toolchain, const char *name, const char *title,
                             CacheBuilder build, GError **error) {
    g_autofree char *folder = g_build_filename(toolchain->cache, name, NULL);
    g_autofree char *marker = g_strconcat(folder, ".whole", NULL);
    if (access(marker, F_OK) == 0 || fill(toolchain, folder, marker, title, build, error))
        return g_intern_string(folder);
    return NULL;
}
