#include "base/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/fd.h"

enum {
    MOST_MEASURED_DEPTH = 128,
    CLAIM_TRIES = 8
};

int folder_open(int parent, const char *name) {
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

DIR *folder_list(int parent, const char *name) {
    int fd = folder_open(parent, name);
    return fd < 0 ? NULL : fdopendir(fd);
}

const struct dirent *folder_next(DIR *listing) {
    const struct dirent *entry = NULL;
    while (listing && (entry = readdir(listing)))
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            break;
    return entry;
}

static void measure(int parent, const char *name, int depth, FolderSize *size) {
    g_autoptr(DIR) listing = folder_list(parent, name);
    /* A folder that cannot be listed could hold anything. */
    size->too_deep |= depth == MOST_MEASURED_DEPTH || (!listing && errno == EACCES);
    for (const struct dirent *entry;
         listing && !size->too_deep && (entry = folder_next(listing));) {
        struct stat status;
        if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0)
            continue;
        size->files++;
        size->kb += status.st_blocks / 2;
        if (S_ISDIR(status.st_mode))
            measure(dirfd(listing), entry->d_name, depth + 1, size);
    }
}

FolderSize folder_measure(int parent, const char *name) {
    FolderSize size = {0};
    measure(parent, name, 0, &size);
    return size;
}

/* True if the entry is gone. A folder that is not empty is left, with its owner's rights restored.
 */
static bool remove_entry(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    if (errno == EISDIR && unlinkat(parent, name, AT_REMOVEDIR) < 0) {
        (void)fchmodat(parent, name, 0700, 0);
        errno = ENOTEMPTY;
        return false;
    }
    return errno == EISDIR;
}

/* Empties a child of `top` by moving its subfolders up, so depth costs no stack or descriptors. */
static bool flatten(int top, const char *name) {
    g_autoptr(DIR) listing = folder_list(top, name);
    for (const struct dirent *entry; (entry = folder_next(listing));) {
        if (remove_entry(dirfd(listing), entry->d_name))
            continue;
        g_autofree char *unique = errno == ENOTEMPTY ? random_token() : NULL;
        if (!unique || renameat(dirfd(listing), entry->d_name, top, unique) < 0)
            return false;
    }
    return remove_entry(top, name);
}

bool folder_remove(int parent, const char *name) {
    while (!remove_entry(parent, name)) {
        g_autoptr(DIR) listing = folder_list(parent, name);
        bool progressed = false;
        for (const struct dirent *entry; (entry = folder_next(listing));)
            progressed |= remove_entry(dirfd(listing), entry->d_name) ||
                          flatten(dirfd(listing), entry->d_name);
        if (!progressed)
            return false;
    }
    return true;
}

static int open_locked(int parent, const char *name) {
    auto_fd int fd = folder_open(parent, name);
    struct stat status;
    bool ours = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 &&
                fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                status.st_uid == geteuid();
    return ours ? fd_steal(&fd) : -1;
}

int folder_claim(int parent, const char *prefix, bool (*remove)(int parent, const char *name),
                 char **name) {
    g_autoptr(DIR) listing = folder_list(parent, ".");
    for (const struct dirent *entry; (entry = folder_next(listing));) {
        auto_fd int abandoned =
            g_str_has_prefix(entry->d_name, prefix) ? open_locked(parent, entry->d_name) : -1;
        if (abandoned >= 0)
            (void)remove(parent, entry->d_name);
    }
    /* Another process's sweep may take the folder before it is locked. */
    for (int i = 0; i < CLAIM_TRIES; i++) {
        g_autofree char *token = random_token();
        g_autofree char *fresh = g_strdup_printf("%s%d-%.8s", prefix, getpid(), token);
        if (mkdirat(parent, fresh, 0711) < 0)
            return -1;
        int fd = open_locked(parent, fresh);
        if (fd >= 0) {
            *name = g_steal_pointer(&fresh);
            return fd;
        }
    }
    return -1;
}

bool folder_read(int folder, const char *name, char *text, size_t room) {
    auto_fd int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, room - 1);
    text[MAX(size, 0)] = '\0';
    return size >= 0;
}

bool folder_write(int folder, const char *name, const char *text) {
    auto_fd int fd = openat(folder, name, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, text, strlen(text)) >= 0;
}

int64_t folder_read_number(int folder, const char *name, const char *key) {
    char text[4096];
    if (!folder_read(folder, name, text, sizeof text))
        return -1;
    for (const char *line = text; line; line = strchr(line, '\n'), line = line ? line + 1 : NULL)
        if (g_str_has_prefix(line, key))
            return g_ascii_strtoll(line + strlen(key), NULL, 10);
    return -1;
}
