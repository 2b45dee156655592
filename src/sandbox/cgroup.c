#include "sandbox/cgroup.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/folder.h"

enum {
    REMOVE_PATIENCE_MS = 2000
};

typedef struct {
    const char *file, *key;
} Counter;

typedef struct {
    const char *door, *memory_limit, *swap_limit;
    bool swap_includes_memory;
    Counter cpu, peak, kills;
    int64_t cpu_units_per_us;
} Dialect;

/* Version 1 moves a single thread through "tasks" without the lock that stalls every fork. */
static const Dialect dialects[] = {
    [1] = {"tasks",
           "memory.limit_in_bytes",
           "memory.memsw.limit_in_bytes",
           true,
           {"cpuacct.usage", ""},
           {"memory.max_usage_in_bytes", ""},
           {"memory.oom_control", "oom_kill "},
           1000},
    [2] = {"cgroup.procs",
           "memory.max",
           "memory.swap.max",
           false,
           {"cpu.stat", "usage_usec "},
           {"memory.peak", ""},
           {"memory.events", "oom_kill "},
           1},
};

struct Cgroup {
    const CgroupTree *tree;
    const Dialect *dialect;
    char name[32];
    int count;
    int folders[CONTROLLER_COUNT], doors[CONTROLLER_COUNT];
    int64_t tasks_limit, refused_forks_before;
};

static int folder_of(const Cgroup *cgroup, Controller controller) {
    return cgroup->folders[cgroup->count == 1 ? 0 : controller];
}

static bool make_folder(Cgroup *cgroup, int branch, GError **error) {
    int parent = cgroup->tree->branches[branch].folder;
    bool made = mkdirat(parent, cgroup->name, 0755) == 0;
    cgroup->folders[branch] = made ? folder_open(parent, cgroup->name) : -1;
    cgroup->doors[branch] =
        made ? openat(cgroup->folders[branch], cgroup->dialect->door, O_WRONLY | O_CLOEXEC) : -1;
    return cgroup->doors[branch] >= 0 ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot create a cgroup");
}

/* Waits a moment for its last process to go. */
static void remove_folder(Cgroup *cgroup, int branch) {
    fd_close(&cgroup->doors[branch]);
    fd_close(&cgroup->folders[branch]);
    int parent = cgroup->tree->branches[branch].folder;
    for (int waited = 0; waited < REMOVE_PATIENCE_MS; waited++) {
        if (unlinkat(parent, cgroup->name, AT_REMOVEDIR) == 0 || errno != EBUSY)
            return;
        g_usleep(1000);
    }
}

Cgroup *cgroup_new(const CgroupTree *tree, GError **error) {
    static atomic_ulong serial;
    g_autoptr(Cgroup) cgroup = g_new0(Cgroup, 1);
    cgroup->tree = tree;
    cgroup->dialect = &dialects[tree->version];
    g_snprintf(cgroup->name, sizeof cgroup->name, "box-%lu", ++serial);
    while (cgroup->count < tree->branch_count)
        if (!make_folder(cgroup, cgroup->count++, error))
            return NULL;
    return g_steal_pointer(&cgroup);
}

static int64_t read_counter(const Cgroup *cgroup, Controller controller, Counter counter) {
    return folder_read_number(folder_of(cgroup, controller), counter.file, counter.key);
}

static int64_t refused_forks(const Cgroup *cgroup) {
    return read_counter(cgroup, CONTROLLER_TASKS, (Counter){"pids.events", "max "});
}

bool cgroup_renew(Cgroup *cgroup, GError **error) {
    remove_folder(cgroup, CONTROLLER_MEMORY);
    if (!make_folder(cgroup, CONTROLLER_MEMORY, error))
        return false;
    if (cgroup->count == 1) {
        cgroup->tasks_limit = 0;
        return true;
    }
    cgroup->refused_forks_before = refused_forks(cgroup);
    return folder_write(folder_of(cgroup, CONTROLLER_CPU), cgroup->dialect->cpu.file, "0") ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot reset a cgroup's CPU time");
}

static bool write_number(int folder, const char *name, int64_t number) {
    char text[32];
    g_snprintf(text, sizeof text, "%" PRId64, number);
    return folder_write(folder, name, text);
}

/* A kernel that does not count swap has no limit for it; version 1 can still be told not to swap.
 */
static bool forbid_swap(const Cgroup *cgroup, int64_t memory_bytes) {
    int folder = folder_of(cgroup, CONTROLLER_MEMORY);
    const Dialect *dialect = cgroup->dialect;
    return write_number(folder, dialect->swap_limit,
                        dialect->swap_includes_memory ? memory_bytes : 0) ||
           (errno == ENOENT && (write_number(folder, "memory.swappiness", 0) || errno == ENOENT));
}

bool cgroup_limit(Cgroup *cgroup, const Limits *limits, GError **error) {
    int64_t bytes = limits->memory_kb * 1024;
    bool tasks_are_set = cgroup->tasks_limit == limits->tasks;
    cgroup->tasks_limit = limits->tasks;
    return (write_number(folder_of(cgroup, CONTROLLER_MEMORY), cgroup->dialect->memory_limit,
                         bytes) &&
            forbid_swap(cgroup, bytes) &&
            (tasks_are_set ||
             write_number(folder_of(cgroup, CONTROLLER_TASKS), "pids.max", limits->tasks))) ||
           fail_errno(error, ERROR_UNAVAILABLE, "cannot set a cgroup's limits");
}

int cgroup_doors(const Cgroup *cgroup, int *fds) {
    for (int i = 0; i < cgroup->count; i++)
        fds[i] = cgroup->doors[i];
    return cgroup->count;
}

bool cgroup_measure(const Cgroup *cgroup, Usage *usage, GError **error) {
    const Dialect *dialect = cgroup->dialect;
    int64_t cpu = read_counter(cgroup, CONTROLLER_CPU, dialect->cpu);
    if (cpu < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot read a cgroup's CPU time");
    usage->cpu_us = cpu / dialect->cpu_units_per_us;
    usage->peak_kb = read_counter(cgroup, CONTROLLER_MEMORY, dialect->peak) / 1024;
    usage->out_of_memory = read_counter(cgroup, CONTROLLER_MEMORY, dialect->kills) > 0;
    usage->out_of_tasks = refused_forks(cgroup) > cgroup->refused_forks_before;
    return true;
}

void cgroup_free(Cgroup *cgroup) {
    for (int i = 0; cgroup && i < cgroup->count; i++)
        remove_folder(cgroup, i);
    g_free(cgroup);
}
