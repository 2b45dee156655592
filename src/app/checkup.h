/* Tries each protection and each language on this host. The programs are in harness/checkup. */
#pragma once

#include <glib.h>

typedef enum {
    FINDING_PROVED,
    FINDING_ABSENT, /* a toolchain is not installed */
    FINDING_FAILED,
} FindingState;

typedef struct {
    const char *subject;
    FindingState state;
    char *detail;
} Finding;

/* NULL, with the remedy, where no code can be run at all. */
GPtrArray *checkup_run(GError **error);
