#include "sandbox/systemd_scope.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/folder.h"

enum {
    PATIENCE_MS = 2000
};

/* systemd answers when it has queued the request, not when it has carried it out. */
static bool await_move(const char *unit) {
    for (int waited = 0; waited < PATIENCE_MS; waited++) {
        char own[4096];
        if (folder_read(AT_FDCWD, "/proc/self/cgroup", own, sizeof own) && strstr(own, unit))
            return true;
        g_usleep(1000);
    }
    return false;
}

bool systemd_scope_enter(void) {
    if (access("/run/systemd/system", F_OK) < 0)
        return false;
    g_autofree char *unit = g_strdup_printf("assay-%d.scope", getpid());
    g_autofree char *command = g_strdup_printf(
        "busctl %s --timeout=2 call org.freedesktop.systemd1 /org/freedesktop/systemd1 "
        "org.freedesktop.systemd1.Manager StartTransientUnit ssa(sv)a(sa(sv)) %s fail "
        "3 PIDs au 1 %d Delegate b true CollectMode s inactive-or-failed 0",
        geteuid() == 0 ? "--system" : "--user", unit, getpid());
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);
    int status = 0;
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_sync(NULL, argv, NULL, flags, NULL, NULL, NULL, NULL, &status, NULL) &&
           status == 0 && await_move(unit);
}
