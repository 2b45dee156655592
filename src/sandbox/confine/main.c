/* assay-launcher TIER USER [STEP...] -- [FORK_PARENT...]
 *
 * Sets up what a launcher's boxes share, then makes boxes itself or executes the fork parent that
 * will. USER is "private" if boxes get a user id of their own. The steps are view_enter()'s. */
#include "sandbox/confine/confine.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/fd.h"

enum {
    BOX_ID = 1000,
    STACK_BYTES = 256 << 20,
    MOST_OPEN_FILES = 4096
};

static bool write_proc(pid_t process, const char *name, const char *text) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    auto_fd int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, text, strlen(text)) >= 0;
}

static bool write_map(pid_t process, const char *name, unsigned inside, unsigned outside,
                      unsigned count) {
    char line[64];
    (void)snprintf(line, sizeof line, "%u %u %u", inside, outside, count);
    return write_proc(process, name, line);
}

static void unshare_as_box_user(int others) {
    uid_t uid = geteuid();
    gid_t gid = getegid();
    require(unshare(CLONE_NEWUSER | others) == 0, "creating a user namespace");
    require(write_proc(getpid(), "setgroups", "deny") &&
                write_map(getpid(), "uid_map", BOX_ID, uid, 1) &&
                write_map(getpid(), "gid_map", BOX_ID, gid, 1),
            "mapping the user");
}

/* Root keeps every id while it builds the view, to reach toolchains in other users' folders. Only
 * a process that stayed outside may write such a map. */
static void unshare_as_root(int others) {
    int gate[2];
    pid_t launcher = getpid();
    require(pipe2(gate, O_CLOEXEC) == 0, "making a pipe");
    pid_t mapper = fork();
    if (mapper == 0) {
        close(gate[1]);
        _exit(read(gate[0], &(char){0}, 1) != 1 || !write_map(launcher, "uid_map", 0, 0, ~0U) ||
              !write_map(launcher, "gid_map", 0, 0, ~0U));
    }
    require(mapper > 0 && unshare(CLONE_NEWUSER | others) == 0, "creating a user namespace");
    int status = 0;
    errno = EPERM;
    require(write(gate[1], "", 1) == 1 && waitpid(mapper, &status, 0) == mapper && status == 0,
            "mapping users");
    close(gate[0]);
    close(gate[1]);
}

static void enter_namespaces(char **plan, bool private_user) {
    (private_user ? unshare_as_root : unshare_as_box_user)(CLONE_NEWNS);
    view_enter(plan);
    uid_t uid = (uid_t)PRIVATE_UID_BASE + (uid_t)getpid();
    require(!private_user || (setgroups(0, NULL) == 0 && setresgid(uid, uid, uid) == 0 &&
                              setresuid(uid, uid, uid) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0),
            "leaving root");
    /* From a second user namespace, the view's mounts can be neither changed nor taken apart. */
    unshare_as_box_user(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWUTS | CLONE_NEWCGROUP);
    require(sethostname("box", strlen("box")) == 0, "naming the host");
}

/* Making boxes takes CAP_SYS_ADMIN over the launcher's own namespaces, and must survive exec. */
static void keep_only_admin_capability(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    uint32_t admin = 1U << CAP_SYS_ADMIN, both = admin | 1U << CAP_SETPCAP;
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{both, both, admin}};
    require(syscall(SYS_capset, &header, sets) == 0 &&
                prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_SYS_ADMIN, 0, 0) == 0,
            "dropping capabilities");
}

/* Stops at the last capability, or at once for a user who has none to drop. */
static void empty_bounding_set(void) {
    for (int capability = 0; prctl(PR_CAPBSET_DROP, capability) == 0; capability++)
        continue;
}

static void set_shared_limits(void) {
    /* The kernel treats a core size of 1 as a refusal even when cores go to a pipe. */
    static const struct {
        int resource;
        rlim_t value;
    } limits[] = {{RLIMIT_CORE, 1},
                  {RLIMIT_STACK, STACK_BYTES},
                  {RLIMIT_NOFILE, MOST_OPEN_FILES},
                  {RLIMIT_MEMLOCK, 1 << 20},
                  {RLIMIT_SIGPENDING, 4096}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        struct rlimit limit;
        require(getrlimit(limits[i].resource, &limit) == 0, "reading a limit");
        if (limits[i].value < limit.rlim_max)
            limit.rlim_max = limits[i].value;
        limit.rlim_cur = limit.rlim_max;
        require(setrlimit(limits[i].resource, &limit) == 0, "setting a limit");
    }
    /* If the host itself runs short of memory, boxes should go first. */
    (void)write_proc(getpid(), "oom_score_adj", "1000");
}

static void load_filter(void) {
    static struct sock_filter steps[BPF_MAXINSNS];
    ssize_t size = pread(FILTER_FD, steps, sizeof steps, 0);
    require(size > 0, "reading the seccomp filter");
    struct sock_fprog filter = {(unsigned short)((size_t)size / sizeof *steps), steps};
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0,
            "loading the seccomp filter");
}

int main(int argc, char **argv) {
    int divider = 3;
    while (divider < argc && strcmp(argv[divider], "--") != 0)
        divider++;
    errno = EINVAL;
    require(divider < argc, "assay-launcher is started by assay-runner");
    argv[divider] = NULL;
    char **fork_parent = argv + divider + 1;

    umask(022);
    set_shared_limits();
    if (strcmp(argv[1], "namespaces") == 0) {
        enter_namespaces(argv + 3, strcmp(argv[2], "private") == 0);
        keep_only_admin_capability();
    }
    empty_bounding_set();
    if (strcmp(argv[1], "none") != 0)
        load_filter();
    if (*fork_parent) {
        execv(*fork_parent, fork_parent);
        give_up(*fork_parent);
    }
    assay_confine_serve();
}
