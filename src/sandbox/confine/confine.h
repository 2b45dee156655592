/* The code that makes boxes. It is free of GLib, because it runs between clone and exec and is
 * also loaded into fork parents.
 *
 *   launcher    has its own user, network and UTS namespaces, the toolchain's view as its root and
 *               the seccomp filter. It never sees a job's data, and makes one box at a time.
 *     init      process 1 of fresh PID, mount and IPC namespaces, with a fresh tmpfs. It shares the
 *               launcher's memory, so it costs no copy, and stays outside the box's cgroup.
 *       program in the cgroup, with no capability. When it ends, init ends all that it started.
 *
 * A step that fails ends its process: nothing ever runs half confined. */
#pragma once

#include <stdnoreturn.h>

#include "sandbox/confine/control.h"

/* Makes boxes until the runner hangs up, then exits. A box with arguments executes them. One
 * without returns from this call, confined, as a copy of the caller, which must have one thread. */
__attribute__((visibility("default"))) void assay_confine_serve(void);

/* A START message with its lists unpacked; each ends with NULL. */
typedef struct {
    const Control *message;
    Tier tier;
    const char *scratch;
    char **arguments, **variables, **readable_paths;
} Launch;

/* Confines the calling process. Returns NULL, or the step that failed with errno set. */
const char *confine_program(const Launch *launch);
bool landlock_confine(const Launch *launch);

/* Builds the view from "bind PATH", "mask PATH" and "link PATH TARGET" and makes it the root. */
void view_enter(char **plan);
/* Adds a box's own /proc and scratch folder to the view. */
void view_mount_private(void);
void view_resize_scratch(int64_t kb);

/* Ends the process with `action` and errno on stderr. */
noreturn void give_up(const char *action);

static inline void require(bool ok, const char *action) {
    if (!ok)
        give_up(action);
}
