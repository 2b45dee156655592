/* Measures a box through /proc, for hosts that have no cgroup to do it. */
#pragma once

#include <sys/types.h>

#include "sandbox/limits.h"
#include "sandbox/usage.h"

/* Raises the figures in `usage` to what the descendants of `init` use now. */
void process_tree_measure(pid_t init, const Limits *limits, Usage *usage);
/* The size of files that they hold open after removing them, which no listing shows. */
int64_t process_tree_unlinked_kb(pid_t init, const Limits *limits);
/* The longest that any of their threads has waited for a core. */
int64_t process_tree_starved_us(pid_t init, const Limits *limits);
