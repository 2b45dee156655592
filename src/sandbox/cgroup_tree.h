/* The part of the cgroup hierarchy that one runner owns, beneath the cgroup it was started in. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    CONTROLLER_MEMORY,
    CONTROLLER_TASKS,
    CONTROLLER_CPU,
    CONTROLLER_COUNT,
} Controller;

typedef struct {
    int parent, folder;
    char *name;
} CgroupBranch;

typedef struct {
    int version;
    int branch_count; /* one for version 2, one a controller for version 1 */
    CgroupBranch branches[CONTROLLER_COUNT];
    bool moved_to_leaf;
} CgroupTree;

/* NULL, with the reason, where no cgroup can be written. */
CgroupTree *cgroup_tree_open(GError **error);
void cgroup_tree_free(CgroupTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CgroupTree, cgroup_tree_free)
