/* A box's scratch folder, reached only through its descriptor. */
#include "sandbox/box.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/list.h"
#include "sandbox/disguise.h"
#include "sandbox/process_tree.h"

enum {
    MOST_TAKEN_PATH = 256 /* which bounds the depth, too */
};

/* Goes one name at a time, so that no link is followed. Making a file also makes its folders. */
static int open_in_box(const Box *box, const char *name, int flags, mode_t mode) {
    if (!file_name_is_safe(name))
        return errno = EINVAL, -1;
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    auto_fd int folder = folder_open(box->scratch, WORK_FOLDER);
    char **part = parts;
    for (; folder >= 0 && part[1]; part++) {
        if (flags & O_CREAT)
            (void)mkdirat(folder, *part, 0755);
        auto_fd int parent = folder;
        folder = folder_open(parent, *part);
    }
    return folder < 0 ? -1 : openat(folder, *part, flags | O_NOFOLLOW | O_CLOEXEC, mode);
}

static bool write_files(const Box *box, const GPtrArray *files, GError **error) {
    FOR_EACH (File, file, files) {
        auto_fd int fd = open_in_box(box, file->name, O_WRONLY | O_CREAT | O_TRUNC,
                                     file->executable ? 0755 : 0644);
        Span content = bytes_span(file->content);
        if (fd < 0 || !fd_write_all(fd, content.data, content.size))
            return fail_errno(error, ERROR_UNAVAILABLE, "cannot put %s in the box", file->name);
    }
    return true;
}

static bool make_room(Box *box, int64_t kb, GError **error) {
    /* A size that is nearly right is left to the supervisor, which saves an exchange with init. */
    bool nearly_right = kb <= box->scratch_kb && kb > box->scratch_kb / 2;
    if (box->launcher->sandbox->tier != TIER_NAMESPACES || nearly_right)
        return true;
    box->scratch_kb = kb;
    Control message = {.header = {CONTROL_RESIZE, .scratch_kb = kb}};
    return launcher_send(box->launcher, &message, error) &&
           launcher_expect(box->launcher, CONTROL_RESIZE, &message, error);
}

bool box_put(Box *box, const GPtrArray *files, int64_t disk_kb, GError **error) {
    int64_t page = getpagesize();
    FOR_EACH (File, file, files)
        box->put_kb += ((int64_t)g_bytes_get_size(file->content) + page - 1) / page * page / 1024;
    if (!make_room(box, box->put_kb + disk_kb, error))
        return false;
    g_auto(Disguise) disguise = disguise_as(files && files->len ? box->launcher->uid : 0);
    return write_files(box, files, error);
}

void box_take(const Box *box, const char *name, int64_t most_kb, GPtrArray *files) {
    auto_fd int fd = open_in_box(box, name, O_RDONLY | O_NONBLOCK, 0);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) ||
        status.st_size > most_kb * 1024)
        return;
    char *data = g_malloc((size_t)status.st_size);
    ssize_t size = read(fd, data, (size_t)status.st_size);
    g_autoptr(GBytes) content = g_bytes_new_take(data, (size_t)MAX(size, 0));
    if (size == status.st_size)
        files_add(files, name, content)->executable = status.st_mode & S_IXUSR;
}

/* Hard links and holes let files be larger together than the disk that holds them. */
static void take_folder(const Box *box, DIR *listing, const char *prefix, int64_t *room,
                        GPtrArray *files) {
    for (const struct dirent *entry; listing && (entry = folder_next(listing));) {
        g_autofree char *name = g_strconcat(prefix, entry->d_name, NULL);
        g_autoptr(DIR) inner =
            strlen(name) < MOST_TAKEN_PATH ? folder_list(dirfd(listing), entry->d_name) : NULL;
        g_autofree char *inner_prefix = g_strconcat(name, "/", NULL);
        take_folder(box, inner, inner_prefix, room, files);
        unsigned before = files->len;
        box_take(box, name, *room / 1024, files);
        if (files->len > before)
            *room -= (int64_t)g_bytes_get_size(((File *)files->pdata[before])->content);
    }
}

void box_take_all(const Box *box, int64_t most_kb, GPtrArray *files) {
    g_autoptr(DIR) listing = folder_list(box->scratch, WORK_FOLDER);
    take_folder(box, listing, "", &(int64_t){most_kb * 1024}, files);
}

bool box_disk_is_full(const Box *box, const Limits *limits) {
    FolderSize size = {0};
    struct statfs status;
    if (box->launcher->sandbox->tier != TIER_NAMESPACES) {
        g_auto(Disguise) disguise = disguise_as(box->launcher->uid);
        size = folder_measure(box->scratch, ".");
        size.kb += box->running ? process_tree_unlinked_kb(box->launcher->init, limits) : 0;
    } else if (fstatfs(box->scratch, &status) == 0) {
        size.kb = (int64_t)(status.f_blocks - status.f_bfree) * status.f_bsize / 1024;
        size.files = (int64_t)(status.f_files - status.f_ffree);
    }
    return size.kb - box->put_kb >= limits->disk_kb || size.files >= SCRATCH_MOST_FILES ||
           size.too_deep;
}
