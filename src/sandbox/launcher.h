/* The runner's end of a launcher process (see confine/confine.h). One thread uses it at a time. */
#pragma once

#include "sandbox/cgroup.h"
#include "sandbox/sandbox.h"

typedef struct {
    const Sandbox *sandbox;
    pid_t process;
    int control;
    int complaints; /* its stdout and stderr */
    uid_t uid;      /* of its boxes, if not the runner's own; else 0 */
    Cgroup *cgroup; /* NULL where the supervisor polls */
    char *scratch_path;
    GStrv readable_paths; /* for Landlock */
    pid_t init;           /* of its current box */
    bool spent;           /* it can make no more boxes */
} Launcher;

/* Boxes will see the `exposed` paths. With a `fork_parent` command, each box is a fork of that
 * program, which is started with `environment` and must call assay_confine_serve(). */
Launcher *launcher_start(const Sandbox *sandbox, const GPtrArray *exposed,
                         const char *const *fork_parent, const char *const *environment,
                         GError **error);
void launcher_free(Launcher *launcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, launcher_free)

/* `environment` with what every box has: HOME, TMPDIR, LANG and the like. */
GStrv launcher_environment(const Launcher *launcher, const char *const *environment);

/* Any failure of these two marks the launcher as spent. */
bool launcher_send(Launcher *launcher, const Control *message, GError **error);
bool launcher_expect(Launcher *launcher, ControlType type, Control *message, GError **error);
