/* The file system that boxes see. */
#include "sandbox/confine/confine.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/fd.h"

enum {
    MOST_PLAN_WORDS = 4096
};

static bool is_step(char **step, const char *name) {
    return strcmp(*step, name) == 0;
}

static const char *operand(char **step, int number) {
    const char *text = step[number];
    require(text != NULL, "reading the view's plan");
    return text;
}

static char **next_step(char **step) {
    return step + (is_step(step, "link") ? 3 : 2);
}

static void make_parents(const char *path) {
    char partial[PATH_MAX];
    require(snprintf(partial, sizeof partial, "%s", path) < PATH_MAX, path);
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(partial, 0755);
        *slash = '/';
    }
}

static void make_mount_point(const char *path, bool folder) {
    make_parents(path);
    (void)(folder ? mkdir(path, 0755) : mknod(path, S_IFREG | 0644, 0));
}

static void restrict_mounts(int tree, const char *path, uint64_t flags) {
    struct mount_attr change = {.attr_set = flags | MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID};
    require(mount_setattr(tree, path, AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change) == 0,
            "making the view read-only");
}

/* A detached copy of what a step shows, or -1 for a step that shows nothing of the host. */
static int copy_source(char **step) {
    struct stat status;
    bool masks_file =
        is_step(step, "mask") && stat(operand(step, 1), &status) == 0 && !S_ISDIR(status.st_mode);
    if (!is_step(step, "bind") && !masks_file)
        return -1;
    const char *source = masks_file ? "/dev/null" : operand(step, 1);
    int tree = open_tree(AT_FDCWD, source, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
    require(tree >= 0 && fstat(tree, &status) == 0, source);
    /* The launcher still has to write its user map through /proc. */
    if (strcmp(source, "/proc") != 0)
        restrict_mounts(tree, "", S_ISCHR(status.st_mode) ? 0 : MOUNT_ATTR_NODEV);
    return tree;
}

static void attach(int tree, const char *path) {
    struct stat status;
    require(fstat(tree, &status) == 0, path);
    make_mount_point(path, S_ISDIR(status.st_mode));
    require(move_mount(tree, "", AT_FDCWD, path, MOVE_MOUNT_F_EMPTY_PATH) == 0, path);
    close(tree);
}

static void mount_empty(const char *path) {
    require(mount("tmpfs", path, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") == 0, path);
}

/* Paths are given from the new root, which is the working folder. */
static void apply_mounts(char **plan, const int *trees) {
    for (char **step = plan; *step; step = next_step(step)) {
        const char *path = operand(step, 1) + 1;
        if (trees[step - plan] >= 0)
            attach(trees[step - plan], path);
        else if (is_step(step, "mask") && access(path, F_OK) == 0)
            mount_empty(path);
    }
}

/* A link that lies in a mounted folder is already there, so failure is no fault. */
static void apply_links(char **plan) {
    for (char **step = plan; *step; step = next_step(step)) {
        if (!is_step(step, "link"))
            continue;
        make_parents(operand(step, 1));
        require(symlink(operand(step, 2), operand(step, 1)) == 0 || errno == EEXIST ||
                    errno == EROFS,
                operand(step, 1));
    }
}

/* Leaves /proc writable: a box mounts its own over it. */
static void seal(char **plan) {
    struct mount_attr read_only = {.attr_set = MOUNT_ATTR_RDONLY};
    require(mount_setattr(AT_FDCWD, "/", 0, &read_only, sizeof read_only) == 0, "sealing the view");
    for (char **step = plan; *step; step = next_step(step))
        if (is_step(step, "mask") && access(operand(step, 1), F_OK) == 0)
            restrict_mounts(AT_FDCWD, operand(step, 1), 0);
}

void view_enter(char **plan) {
    static int trees[MOST_PLAN_WORDS];
    require(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0, "making mounts private");
    for (char **step = plan; *step; step = next_step(step)) {
        errno = E2BIG;
        require(step - plan < MOST_PLAN_WORDS, "planning the view");
        trees[step - plan] = copy_source(step);
    }
    /* Any folder will do to build on, now that the sources are copied. */
    mount_empty("/dev");
    require(chdir("/dev") == 0, "entering the view");
    make_mount_point(&SCRATCH_PATH[1], true);
    apply_mounts(plan, trees);
    require(syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 &&
                chdir("/") == 0,
            "changing the root");
    apply_links(plan);
    seal(plan);
}

static int is_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Parts of a toolchain may lie where the scratch folder goes. The working folder is the covered
 * one, and they are shown again from there. */
static void uncover_toolchain(void) {
    static struct dirent **entries;
    static int count = -1;
    if (count < 0)
        require((count = scandir(".", &entries, is_entry, NULL)) >= 0, "listing " SCRATCH_PATH);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, SCRATCH_PATH "/%s", entries[i]->d_name);
        make_mount_point(path, entries[i]->d_type != DT_REG);
        require(mount(entries[i]->d_name, path, NULL, MS_BIND | MS_REC, NULL) == 0, path);
    }
}

static void mount_scratch(int64_t kb, unsigned long flags) {
    char options[64];
    (void)snprintf(options, sizeof options, "size=%" PRId64 "k,nr_inodes=%d", kb,
                   SCRATCH_MOST_FILES);
    require(mount("tmpfs", SCRATCH_PATH, "tmpfs", flags | MS_NOSUID | MS_NODEV, options) == 0,
            "mounting the scratch folder");
}

void view_mount_private(void) {
    require(mount("proc", "/proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC,
                  "hidepid=ptraceable") == 0,
            "mounting /proc");
    require(chdir(SCRATCH_PATH) == 0, "entering " SCRATCH_PATH);
    mount_scratch(SCRATCH_FIRST_KB, 0);
    uncover_toolchain();
    require(chdir("/") == 0 && mkdir(SCRATCH_PATH "/" WORK_FOLDER, 0755) == 0,
            "making the working folder");
}

void view_resize_scratch(int64_t kb) {
    mount_scratch(kb, MS_REMOUNT);
}
