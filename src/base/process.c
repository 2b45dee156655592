#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/error.h"
#include "base/fd.h"

/* Each goes by way of a number above all of them, so none is overwritten before its turn. */
static void arrange_fds(posix_spawn_file_actions_t *actions, const int *fds, int count) {
    int spare = count;
    for (int i = 0; i < count; i++)
        spare = MAX(spare, fds[i] + 1);
    for (int i = 0; i < count; i++) {
        if (fds[i] < 0)
            posix_spawn_file_actions_addopen(actions, spare + i, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(actions, fds[i], spare + i);
    }
    for (int i = 0; i < count; i++)
        posix_spawn_file_actions_adddup2(actions, spare + i, i);
    posix_spawn_file_actions_addclosefrom_np(actions, count);
}

pid_t process_spawn(const Spawn *spawn, GError **error) {
    char *const *argv = spawn->argv;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    arrange_fds(&actions, spawn->fds, spawn->fd_count);
    if (spawn->folder)
        posix_spawn_file_actions_addchdir_np(&actions, spawn->folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t child = -1;
    int result = posix_spawnp(&child, argv[0], &actions, &attributes, argv, spawn->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (result == 0)
        return child;
    fail(error, ERROR_UNAVAILABLE, "cannot start %s: %s", argv[0], g_strerror(result));
    return -1;
}

void process_reap(pid_t child, int patience_ms) {
    auto_fd int handle = (int)syscall(SYS_pidfd_open, child, 0);
    if (handle >= 0 &&
        TEMP_FAILURE_RETRY(poll(&(struct pollfd){handle, POLLIN}, 1, patience_ms)) == 0)
        kill(child, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}
