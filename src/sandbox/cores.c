#include "sandbox/cores.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>

#include "base/folder.h"

/* A container sees its own cgroup at the root of the hierarchy. 0 means no quota. */
static double quota(void) {
    char text[64];
    if (folder_read(AT_FDCWD, "/sys/fs/cgroup/cpu.max", text, sizeof text) && strchr(text, ' '))
        return g_ascii_strtod(text, NULL) / g_ascii_strtod(strchr(text, ' '), NULL);
    int64_t share = folder_read_number(AT_FDCWD, "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "");
    int64_t period = folder_read_number(AT_FDCWD, "/sys/fs/cgroup/cpu/cpu.cfs_period_us", "");
    return share > 0 && period > 0 ? (double)share / (double)period : 0;
}

unsigned cores_available(void) {
    cpu_set_t allowed;
    unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? (unsigned)CPU_COUNT(&allowed)
                         : g_get_num_processors();
    double most = quota();
    return most > 0 && most < cores ? MAX((unsigned)most, 1) : cores;
}
