/* What one run may use. Every field must be positive: zero never means unlimited. */
#pragma once

#include <stdint.h>

typedef struct {
    int64_t cpu_ms; /* over all processes and threads */
    int64_t wall_ms;
    int64_t memory_kb;
    int64_t output_kb; /* stdout and stderr together */
    int64_t disk_kb;   /* files written, beyond those put there */
    int64_t tasks;     /* processes and threads */
} Limits;
