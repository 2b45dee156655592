/* An allow-list: a call that is not named here fails with ENOSYS, as on an older kernel, and one
 * from a foreign ABI ends the process. That leaves out keyrings, io_uring, ptrace, bpf, unshare,
 * setns, userfaultfd and perf. The launcher itself needs mount and clone's namespace flags; a box
 * has no capability for them, and no way to a new user namespace. */
#include "sandbox/filter.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "base/error.h"
#include "base/fd.h"

typedef enum {
    ALWAYS = 0,
    WITH_NAMESPACES = 1 << 0,
    WITH_LANDLOCK = 1 << 1,
    WITH_CGROUP = 1 << 2,
} Condition;

typedef struct {
    Condition when;
    uint32_t action;
    const char *calls;
    unsigned tests;
    struct scmp_arg_cmp test[2];
} Rule;

#define ALLOW SCMP_ACT_ALLOW
#define PRETEND SCMP_ACT_ERRNO(0)
#define MASKED(argument, mask, value) \
    { argument, SCMP_CMP_MASKED_EQ, mask, value }
/* The kernel ignores the upper half of an int. */
#define EQUALS(argument, value) MASKED(argument, UINT32_MAX, value)
#define FCNTL(action, command)        \
    {                                 \
        ALWAYS, action, "fcntl", 1, { \
            EQUALS(1, command)        \
        }                             \
    }
#define IOCTL(request)               \
    {                                \
        ALWAYS, ALLOW, "ioctl", 1, { \
            EQUALS(1, request)       \
        }                            \
    }
#define SETS_LIMIT(resource)                  \
    {                                         \
        ALWAYS, ALLOW, "prlimit64", 2, {      \
            EQUALS(0, 0), EQUALS(1, resource) \
        }                                     \
    }

#define FILE_METADATA \
    "chmod fchmod fchmodat chown fchown fchownat lchown utime utimes utimensat futimesat"

static const Rule rules[] = {
    {ALWAYS, ALLOW,
     "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close "
     "close_range dup dup2 dup3 pipe pipe2 sendfile splice tee copy_file_range fsync fdatasync "
     "fadvise64 ftruncate fallocate"},
    {ALWAYS, ALLOW,
     "open openat creat stat fstat lstat newfstatat statx statfs fstatfs access faccessat "
     "faccessat2 getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat "
     "rename renameat renameat2 link linkat symlink symlinkat readlink readlinkat mknod mknodat "
     "umask"},
    {ALWAYS, ALLOW,
     "mmap munmap mremap mprotect brk madvise msync mincore mlock munlock membarrier pkey_alloc "
     "pkey_free pkey_mprotect get_mempolicy"},
    {ALWAYS, ALLOW,
     "fork vfork execve execveat exit exit_group wait4 waitid set_tid_address set_robust_list "
     "rseq arch_prctl prctl futex futex_waitv sched_yield sched_getaffinity sched_getparam "
     "sched_getscheduler sched_get_priority_max sched_get_priority_min getpriority getcpu "
     "getpid getppid gettid getpgrp getpgid getsid setsid setpgid getuid geteuid getgid getegid "
     "getresuid getresgid getgroups capget capset getrlimit getrusage times uname sysinfo "
     "getrandom pidfd_open"},
    {ALWAYS, ALLOW,
     "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
     "sigaltstack signalfd signalfd4 kill tkill tgkill pidfd_send_signal pause restart_syscall"},
    {ALWAYS, ALLOW,
     "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time alarm getitimer "
     "setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete "
     "timerfd_create timerfd_settime timerfd_gettime"},
    {ALWAYS, ALLOW,
     "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
     "epoll_pwait2 eventfd eventfd2 sendto recvfrom sendmsg recvmsg sendmmsg recvmmsg shutdown "
     "getsockname getpeername getsockopt setsockopt"},
    {ALWAYS, ALLOW, "clone", 1, {MASKED(0, CLONE_NEWUSER, 0)}},
    {ALWAYS, SCMP_ACT_ERRNO(ENOTSUP),
     "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"},

    /* The core size limit must stay as it is. */
    {ALWAYS, ALLOW, "prlimit64", 2, {EQUALS(0, 0), {2, SCMP_CMP_EQ, 0}}},
    SETS_LIMIT(RLIMIT_STACK),
    SETS_LIMIT(RLIMIT_NOFILE),
    SETS_LIMIT(RLIMIT_AS),
    SETS_LIMIT(RLIMIT_DATA),
    SETS_LIMIT(RLIMIT_CPU),
    SETS_LIMIT(RLIMIT_FSIZE),
    SETS_LIMIT(RLIMIT_NPROC),

    /* A lock on a toolchain's file would be seen from other boxes, so locks do nothing. */
    {ALWAYS, PRETEND, "flock"},
    FCNTL(PRETEND, F_SETLK),
    FCNTL(PRETEND, F_SETLKW),
    FCNTL(PRETEND, F_OFD_SETLK),
    FCNTL(PRETEND, F_OFD_SETLKW),
    FCNTL(ALLOW, F_GETLK),
    FCNTL(ALLOW, F_DUPFD),
    FCNTL(ALLOW, F_DUPFD_CLOEXEC),
    FCNTL(ALLOW, F_GETFD),
    FCNTL(ALLOW, F_SETFD),
    FCNTL(ALLOW, F_GETFL),
    FCNTL(ALLOW, F_SETFL),
    FCNTL(ALLOW, F_GETPIPE_SZ),
    IOCTL(TCGETS),
    IOCTL(TIOCGWINSZ),
    IOCTL(FIONREAD),
    IOCTL(FIONBIO),
    IOCTL(FIOCLEX),
    IOCTL(FIONCLEX),

    /* With Unix sockets alone, no counter or timer of the network namespace outlives a box. */
    {ALWAYS, SCMP_ACT_ERRNO(EAFNOSUPPORT), "socket", 1, {{0, SCMP_CMP_NE, AF_UNIX}}},
    {WITH_NAMESPACES, ALLOW, "socket socketpair", 1, {{0, SCMP_CMP_EQ, AF_UNIX}}},
    {WITH_NAMESPACES, ALLOW,
     "bind connect listen accept accept4 mount truncate setpriority "
     "sched_setaffinity " FILE_METADATA},
    {WITH_NAMESPACES | WITH_CGROUP, ALLOW,
     "shmget shmat shmdt shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl"},
    {WITH_CGROUP, ALLOW, "memfd_create"},

    /* Landlock guards neither named sockets nor a file's mode and times. */
    {WITH_LANDLOCK, ALLOW, "socketpair", 2, {EQUALS(0, AF_UNIX), MASKED(1, 0xf, SOCK_STREAM)}},
    {WITH_LANDLOCK, PRETEND, FILE_METADATA},
    {WITH_LANDLOCK, ALLOW,
     "landlock_create_ruleset landlock_add_rule landlock_restrict_self setgroups setresuid "
     "setresgid"},
};

/* A name that this architecture lacks, such as "open" on Arm, is passed over. */
static int add_rule(scmp_filter_ctx context, const Rule *rule) {
    g_auto(GStrv) names = g_strsplit(rule->calls, " ", -1);
    int result = 0;
    for (char **name = names; *name && result == 0; name++) {
        int number = seccomp_syscall_resolve_name(*name);
        if (number >= 0)
            result = seccomp_rule_add_array(context, rule->action, number, rule->tests, rule->test);
    }
    return result;
}

int filter_compile(Tier tier, bool metered, GError **error) {
    unsigned holds =
        (tier == TIER_NAMESPACES ? WITH_NAMESPACES : WITH_LANDLOCK) | (metered ? WITH_CGROUP : 0);
    auto_fd int program = memfd_create("filter", MFD_CLOEXEC);
    scmp_filter_ctx context = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    int result = seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    if (result == 0)
        result = seccomp_attr_set(context, SCMP_FLTATR_CTL_OPTIMIZE, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && result == 0; i++)
        if (!(rules[i].when & ~holds))
            result = add_rule(context, &rules[i]);
    if (result == 0)
        result = seccomp_export_bpf(context, program);
    seccomp_release(context);
    if (result == 0)
        return fd_steal(&program);
    fail(error, ERROR_UNAVAILABLE, "cannot compile the seccomp filter: %s", g_strerror(-result));
    return -1;
}
