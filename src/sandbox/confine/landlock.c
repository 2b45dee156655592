/* What stands in for namespaces on hosts that deny them. */
#include "sandbox/confine/confine.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/fd.h"

/* The kernel's struct landlock_ruleset_attr as of ABI 6, which older headers lack. */
typedef struct {
    uint64_t files, network, scopes;
} Ruleset;

enum {
    ACCESS_TRUNCATE = 1 << 14,
    SCOPE_SOCKETS_AND_SIGNALS = 3,
    READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
    READ_TREE = READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITE_FILE = LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE,
};

/* Each version of the ABI knows the rights of the one before, and perhaps one more. */
static uint64_t known_rights(long abi) {
    static const int counts[] = {0, 13, 14, 15, 15, 16};
    return (UINT64_C(1) << counts[abi < 5 ? abi : 5]) - 1;
}

static bool allow(int ruleset, const char *path, uint64_t rights) {
    auto_fd int fd = open(path, O_PATH | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) < 0)
        return errno == ENOENT || errno == EACCES;
    if (!S_ISDIR(status.st_mode))
        rights &= READ_FILE | WRITE_FILE;
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = fd};
    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

static bool restrict_files(const Launch *launch) {
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (abi < 1)
        return false;
    Ruleset handled = {known_rights(abi), 0, abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0};
    auto_fd int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    uint64_t devices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
    bool ok = ruleset >= 0 && allow(ruleset, launch->scratch, handled.files & ~devices) &&
              allow(ruleset, "/dev/null", handled.files & WRITE_FILE) &&
              allow(ruleset, "/proc/self", READ_TREE);
    for (char **path = launch->readable_paths; ok && *path; path++)
        ok = allow(ruleset, *path, READ_TREE);
    return ok && syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

/* Nothing may leave the process group, which is how init ends the box. The launcher's filter has
 * already refused foreign ABIs. */
static bool pin_process_group(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setsid, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setpgid, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

bool landlock_confine(const Launch *launch) {
    return restrict_files(launch) && pin_process_group();
}
