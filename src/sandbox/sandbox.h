/* What this host can do to confine code. A sandbox starts launchers, and a launcher makes boxes. */
#pragma once

#include "sandbox/cgroup_tree.h"
#include "sandbox/confine/control.h"

typedef struct {
    Tier tier;
    CgroupTree *cgroups; /* NULL where the supervisor has to poll */
    GString *shortfalls; /* why a stronger tier or accounting is not in use, with the remedy */
    GPtrArray *hidden;
    bool has_private_users; /* root, with every user id at its disposal */
    bool scopes_signals;    /* Landlock keeps signals inside a box */
    int filter;
    /* Without namespaces, scratch folders are real ones, beneath this. */
    int scratch_root;
    char *scratch_root_path;
} Sandbox;

/* Takes the strongest tier that passes a real run, or fails with the remedy. Call it before any
 * thread starts. With `unsafe`, boxes have limits but no isolation. */
Sandbox *sandbox_open(const char *const *hidden, bool unsafe, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

const char *sandbox_isolation(const Sandbox *sandbox);
const char *sandbox_accounting(const Sandbox *sandbox);
