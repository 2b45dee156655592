#include "sandbox/launcher.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/paths.h"
#include "base/process.h"
#include "sandbox/view_plan.h"

enum {
    START_PATIENCE_MS = 300000, /* a fork parent may have large modules to import */
    REPLY_PATIENCE_MS = 10000,
    EXIT_PATIENCE_MS = 2000,
};

static bool anyone_can_reach(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 &&
        !(status.st_mode & (S_ISDIR(status.st_mode) ? S_IXOTH : S_IROTH)))
        return false;
    g_autofree char *parent = g_path_get_dirname(path);
    return g_str_equal(parent, path) || anyone_can_reach(parent);
}

/* Landlock shows the host's own paths, so a private user must be able to walk to each of them.
 * Without one, only signal scoping keeps a box from the user's other processes. */
static bool plan_landlock(Launcher *launcher, const GPtrArray *exposed, bool *private_user,
                          GError **error) {
    const Sandbox *sandbox = launcher->sandbox;
    launcher->readable_paths = view_plan_readable(exposed, sandbox->hidden);
    const char *closed = anyone_can_reach(launcher->scratch_path) ? NULL : launcher->scratch_path;
    for (unsigned i = 0; exposed && i < exposed->len && !closed; i++)
        closed = anyone_can_reach(exposed->pdata[i]) ? NULL : exposed->pdata[i];
    *private_user = sandbox->has_private_users && !closed;
    if (*private_user || sandbox->scopes_signals)
        return true;
    if (!sandbox->has_private_users)
        return fail(error, ERROR_UNAVAILABLE, "before Linux 6.12 it contains code only for root");
    return fail(error, ERROR_UNAVAILABLE,
                "without namespaces, boxes run as other users, who cannot reach %s. Remedy: "
                "chmod o+x the folders above it",
                closed);
}

static GStrv launcher_argv(const Launcher *launcher, const GPtrArray *exposed, bool private_user,
                           const char *const *fork_parent) {
    const Sandbox *sandbox = launcher->sandbox;
    g_autofree char *program = path_bundled("assay-launcher");
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, program, sandbox_isolation(sandbox),
                            private_user ? "private" : "shared", NULL);
    if (sandbox->tier == TIER_NAMESPACES) {
        g_auto(GStrv) steps = view_plan_mounts(exposed, sandbox->hidden);
        g_strv_builder_addv(argv, (const char **)steps);
    }
    g_strv_builder_add(argv, "--");
    if (fork_parent)
        g_strv_builder_addv(argv, (const char **)fork_parent);
    return g_strv_builder_end(argv);
}

static bool spawn(Launcher *launcher, char **argv, char **environment, GError **error) {
    int sockets[2], output[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make a socket");
    launcher->control = sockets[0];
    auto_fd int far_socket = sockets[1];
    if (setsockopt(launcher->control, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) < 0 ||
        pipe2(output, O_CLOEXEC | O_NONBLOCK) < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make a pipe");
    launcher->complaints = output[0];
    auto_fd int far_output = output[1];
    const int fds[] = {
        -1, far_output,
        far_output, [CONTROL_FD] = far_socket, [FILTER_FD] = launcher->sandbox->filter};
    launcher->process =
        process_spawn(&(Spawn){argv, environment, fds, G_N_ELEMENTS(fds), "/"}, error);
    return launcher->process > 0;
}

Launcher *launcher_start(const Sandbox *sandbox, const GPtrArray *exposed,
                         const char *const *fork_parent, const char *const *environment,
                         GError **error) {
    static atomic_ulong serial;
    g_autoptr(Launcher) launcher = g_new0(Launcher, 1);
    *launcher = (Launcher){sandbox, .control = -1, .complaints = -1};
    launcher->scratch_path = sandbox->tier == TIER_NAMESPACES
                                 ? g_strdup(SCRATCH_PATH)
                                 : g_strdup_printf("%s/%lu", sandbox->scratch_root_path, ++serial);
    bool private_user = sandbox->has_private_users && sandbox->tier != TIER_NONE;
    if (sandbox->tier == TIER_LANDLOCK && !plan_landlock(launcher, exposed, &private_user, error))
        return NULL;
    g_auto(GStrv) argv = launcher_argv(launcher, exposed, private_user, fork_parent);
    g_auto(GStrv) variables = fork_parent ? launcher_environment(launcher, environment) : NULL;
    if (!spawn(launcher, argv, variables ? variables : (char *[]){NULL}, error))
        return NULL;
    if (sandbox->cgroups && !(launcher->cgroup = cgroup_new(sandbox->cgroups, error)))
        return NULL;
    launcher->uid = private_user ? (uid_t)PRIVATE_UID_BASE + (uid_t)launcher->process : 0;
    const Control configuration = {.header = {CONTROL_CONFIGURE, .tier = sandbox->tier}};
    return launcher_send(launcher, &configuration, error) ? g_steal_pointer(&launcher) : NULL;
}

void launcher_free(Launcher *launcher) {
    if (!launcher)
        return;
    fd_close(&launcher->control);
    if (launcher->process > 0) {
        /* Init shares the launcher's process group. One that has never made a box has nothing to
         * clean up. */
        kill(-launcher->process, launcher->init ? SIGCONT : SIGKILL);
        process_reap(launcher->process, EXIT_PATIENCE_MS);
    }
    cgroup_free(launcher->cgroup);
    fd_close(&launcher->complaints);
    g_free(launcher->scratch_path);
    g_strfreev(launcher->readable_paths);
    g_free(launcher);
}

GStrv launcher_environment(const Launcher *launcher, const char *const *environment) {
    GStrv variables = g_strdupv((char **)environment);
    variables = g_environ_setenv(variables, "HOME", launcher->scratch_path, false);
    variables = g_environ_setenv(variables, "TMPDIR", launcher->scratch_path, false);
    variables = g_environ_setenv(variables, "USER", "box", false);
    /* OpenSSL accepts a missing configuration, but not one that Landlock refuses. */
    variables = g_environ_setenv(variables, "OPENSSL_CONF", "/dev/null", false);
    return g_environ_setenv(variables, "LANG", "C.UTF-8", false);
}

static bool fail_as_spent(Launcher *launcher, GError **error) {
    launcher->spent = true;
    char complaint[4096];
    ssize_t size = read(launcher->complaints, complaint, sizeof complaint - 1);
    complaint[MAX(size, 0)] = '\0';
    return fail(error, ERROR_UNAVAILABLE, "%s",
                size > 0 ? g_strstrip(complaint) : "the launcher stopped answering");
}

bool launcher_send(Launcher *launcher, const Control *message, GError **error) {
    return control_send(launcher->control, message) || fail_as_spent(launcher, error);
}

bool launcher_expect(Launcher *launcher, ControlType type, Control *message, GError **error) {
    struct pollfd event = {launcher->control, POLLIN};
    int patience_ms = launcher->init ? REPLY_PATIENCE_MS : START_PATIENCE_MS;
    *message = (Control){0};
    if (TEMP_FAILURE_RETRY(poll(&event, 1, patience_ms)) <= 0 ||
        !control_receive(launcher->control, message) || message->header.type != type)
        return fail_as_spent(launcher, error);
    launcher->init = message->sender;
    return true;
}
