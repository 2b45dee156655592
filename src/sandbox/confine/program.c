/* The one confinement routine, for cold and warm starts alike. */
#include "sandbox/confine/confine.h"

#include <grp.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The launcher, its init and inits that are still dying share the user's process count. */
enum {
    SPARE_TASKS = 8
};

static bool join_cgroups(const Control *message) {
    const ControlStart *start = &message->header.start;
    for (int i = 0; i < start->cgroups; i++)
        if (write(message->fds[start->streams + i], "0", 1) != 1)
            return false;
    return true;
}

/* The launcher keeps descriptors 0 to 4 open, so no stream is overwritten before its turn. */
static bool place_streams(const Control *message) {
    int streams = message->header.start.streams;
    for (int i = 0; i < streams; i++)
        if (dup2(message->fds[i], i) < 0)
            return false;
    return close_range((unsigned)streams, ~0U, 0) == 0;
}

static bool lower_limit(int resource, int64_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) < 0)
        return false;
    if (value > 0 && (rlim_t)value < limit.rlim_max)
        limit.rlim_cur = limit.rlim_max = (rlim_t)value;
    return setrlimit(resource, &limit) == 0;
}

static bool change_user(uid_t uid) {
    return !uid || (setgroups(0, NULL) == 0 && setresgid(uid, uid, uid) == 0 &&
                    setresuid(uid, uid, uid) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0);
}

static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0;
}

const char *confine_program(const Launch *launch) {
    const ControlStart *start = &launch->message->header.start;
    sigset_t no_signals;
    sigemptyset(&no_signals);
    if (!join_cgroups(launch->message))
        return "joining the cgroup";
    if (setsid() < 0)
        return "starting a session";
    if (!place_streams(launch->message))
        return "placing descriptors";
    if (chdir(launch->scratch) < 0 || chdir(WORK_FOLDER) < 0)
        return "entering the working folder";
    if (!lower_limit(RLIMIT_FSIZE, start->file_kb * 1024) ||
        !lower_limit(RLIMIT_STACK, start->stack_kb * 1024) ||
        !lower_limit(RLIMIT_NPROC, start->tasks ? start->tasks + SPARE_TASKS : 0))
        return "setting limits";
    if (launch->tier == TIER_LANDLOCK && !landlock_confine(launch))
        return "applying Landlock";
    if (!change_user(start->uid) || !drop_capabilities())
        return "dropping privileges";
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || sigprocmask(SIG_SETMASK, &no_signals, NULL) < 0)
        return "resetting signals";
    return NULL;
}
