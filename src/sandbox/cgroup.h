/* The cgroup of a launcher's current box. */
#pragma once

#include "sandbox/cgroup_tree.h"
#include "sandbox/limits.h"
#include "sandbox/usage.h"

typedef struct Cgroup Cgroup;

Cgroup *cgroup_new(const CgroupTree *tree, GError **error);
/* Readies it for another box, once it is empty: memory gets a fresh cgroup, whose removal proves
 * that the last box has gone. Version 1's other controllers hold only counts, which are reset. */
bool cgroup_renew(Cgroup *cgroup, GError **error);
bool cgroup_limit(Cgroup *cgroup, const Limits *limits, GError **error);
/* Descriptors that a process with one thread joins by writing "0" to. Returns how many. */
int cgroup_doors(const Cgroup *cgroup, int *fds);
bool cgroup_measure(const Cgroup *cgroup, Usage *usage, GError **error);
void cgroup_free(Cgroup *cgroup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cgroup, cgroup_free)
