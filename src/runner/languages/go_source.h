/* Sorts a Go job's files into the packages that `go test` would make of them. */
#pragma once

#include "runner/job.h"

#define GO_SOLUTION_PATH "assay/solution"
#define GO_EXTERNAL_PATH "assay/solution_test"

typedef struct {
    GPtrArray *solution; /* with the tests that share its package */
    GPtrArray *external; /* tests in a package of their own */
    GPtrArray *main;     /* empty for a solution alone */
    GPtrArray *data;
    GPtrArray *alone;    /* what `go build` would compile */
    GPtrArray *suspects; /* names that the tests declare and the solution may be using */
} GoPackages;

void go_packages_init(GoPackages *packages, const Job *job, const JobRun *run);
void go_packages_clear(GoPackages *packages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GoPackages, go_packages_clear)

void go_list_tests(const JobRun *run, GPtrArray *names);
