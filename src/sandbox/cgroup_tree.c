#include "sandbox/cgroup_tree.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/folder.h"
#include "sandbox/systemd_scope.h"

#define BRANCH_PREFIX "assay-runner-"
#define LEAF "assay-self"
#define ENABLE "+memory +pids"

static const char *const v1_names[CONTROLLER_COUNT] = {"memory", "pids", "cpuacct"};

static GStrv read_lines(const char *path) {
    g_autofree char *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
}

static bool lists(const char *list, const char *word) {
    g_auto(GStrv) words = g_strsplit_set(list, ", \n", -1);
    return g_strv_contains((const char *const *)words, word);
}

/* `controller` is NULL for version 2. */
static char *own_cgroup(const char *controller) {
    g_auto(GStrv) lines = read_lines("/proc/self/cgroup");
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) == 3 && (controller ? lists(fields[1], controller) : !*fields[1]))
            return g_strdup(fields[2]);
    }
    return NULL;
}

/* In a container the mount may show only a subtree, which mountinfo gives as its root. */
static int open_own_cgroup(const char *controller) {
    g_autofree char *own = own_cgroup(controller);
    if (own && g_str_has_suffix(own, "/" LEAF)) /* an earlier runner moved our parent there */
        own[strlen(own) - strlen(LEAF)] = '\0';
    g_auto(GStrv) lines = read_lines("/proc/self/mountinfo");
    for (char **line = lines; own && *line; line++) {
        const char *type = strstr(*line, controller ? " - cgroup " : " - cgroup2 ");
        if (!type || (controller && !lists(strrchr(type, ' '), controller)))
            continue;
        g_auto(GStrv) fields = g_strsplit(*line, " ", 6);
        g_autofree char *root = g_strcompress(fields[3]);
        g_autofree char *mount_point = g_strcompress(fields[4]);
        if (!g_str_has_prefix(own, root))
            continue;
        g_autofree char *path = g_build_filename(mount_point, own + strlen(root), NULL);
        int folder = folder_open(AT_FDCWD, path);
        if (folder >= 0)
            return folder;
    }
    errno = ENOENT;
    return -1;
}

static bool remove_branch(int parent, const char *name) {
    g_autoptr(DIR) listing = folder_list(parent, name);
    for (const struct dirent *entry; (entry = folder_next(listing));)
        if (entry->d_type == DT_DIR)
            (void)unlinkat(dirfd(listing), entry->d_name, AT_REMOVEDIR);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

static bool add_branch(CgroupTree *tree, const char *controller, GError **error) {
    CgroupBranch *branch = &tree->branches[tree->branch_count++];
    branch->parent = open_own_cgroup(controller);
    branch->folder = branch->parent < 0 ? -1
                                        : folder_claim(branch->parent, BRANCH_PREFIX, remove_branch,
                                                       &branch->name);
    return branch->folder >= 0 || fail_errno(error, ERROR_UNAVAILABLE, "cannot create a %s cgroup",
                                             controller ? controller : "version 2");
}

/* Moves the runner and the assay process above it, unless the cgroup holds anything else. */
static bool move_ourselves(int parent, const char *from, const char *to) {
    char text[256];
    if (!folder_read(parent, from, text, sizeof text))
        return false;
    g_auto(GStrv) members = g_strsplit(g_strstrip(text), "\n", -1);
    for (char **member = members; *member; member++) {
        gint64 process = g_ascii_strtoll(*member, NULL, 10);
        if (process != getpid() && process != getppid())
            return errno = EBUSY, false;
    }
    for (char **member = members; *member; member++)
        (void)folder_write(parent, to, *member);
    return true;
}

/* Only a cgroup without processes of its own can hand controllers down. */
static bool enable_controllers(CgroupTree *tree, GError **error) {
    const CgroupBranch *branch = &tree->branches[0];
    tree->moved_to_leaf = faccessat(branch->parent, LEAF, F_OK, 0) == 0;
    bool enabled = folder_write(branch->parent, "cgroup.subtree_control", ENABLE);
    if (!enabled && errno == EBUSY) {
        tree->moved_to_leaf |= mkdirat(branch->parent, LEAF, 0755) == 0;
        enabled = move_ourselves(branch->parent, "cgroup.procs", LEAF "/cgroup.procs") &&
                  folder_write(branch->parent, "cgroup.subtree_control", ENABLE);
    }
    if (!enabled && errno == EBUSY)
        return fail(error, ERROR_UNAVAILABLE, "assay shares its cgroup with other processes");
    return (enabled && folder_write(branch->folder, "cgroup.subtree_control", ENABLE)) ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot enable the memory and pids controllers");
}

static CgroupTree *open_version(int version, GError **error) {
    g_autoptr(CgroupTree) tree = g_new0(CgroupTree, 1);
    tree->version = version;
    bool ok = version == 1 || (add_branch(tree, NULL, error) && enable_controllers(tree, error));
    for (int i = 0; ok && version == 1 && i < CONTROLLER_COUNT; i++)
        ok = add_branch(tree, v1_names[i], error);
    return ok ? g_steal_pointer(&tree) : NULL;
}

CgroupTree *cgroup_tree_open(GError **error) {
    g_autofree char *on_version_1 = own_cgroup("memory");
    if (on_version_1)
        return open_version(1, error);
    g_autoptr(GError) first = NULL;
    CgroupTree *tree = open_version(2, &first);
    if (!tree && systemd_scope_enter())
        return open_version(2, error);
    if (!tree)
        g_propagate_error(error, g_steal_pointer(&first));
    return tree;
}

static bool has_branches(int parent) {
    g_autoptr(DIR) listing = folder_list(parent, ".");
    for (const struct dirent *entry; (entry = folder_next(listing));)
        if (g_str_has_prefix(entry->d_name, BRANCH_PREFIX))
            return true;
    return false;
}

static void leave_leaf(int parent) {
    if (has_branches(parent))
        return;
    (void)folder_write(parent, "cgroup.subtree_control", "-memory -pids");
    (void)move_ourselves(parent, LEAF "/cgroup.procs", "cgroup.procs");
    (void)unlinkat(parent, LEAF, AT_REMOVEDIR);
}

void cgroup_tree_free(CgroupTree *tree) {
    for (int i = 0; tree && i < tree->branch_count; i++) {
        CgroupBranch *branch = &tree->branches[i];
        if (branch->name)
            (void)remove_branch(branch->parent, branch->name);
        if (tree->moved_to_leaf)
            leave_leaf(branch->parent);
        fd_close(&branch->folder);
        fd_close(&branch->parent);
        g_free(branch->name);
    }
    g_free(tree);
}
