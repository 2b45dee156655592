/* What one run may use. Zero never means unlimited: only the last two fields may be zero. */
#pragma once

#include <stdint.h>

typedef struct {
    int64_t cpu_ms; /* over all processes and threads */
    int64_t wall_ms;
    int64_t memory_kb;
    int64_t output_kb; /* stdout and stderr together */
    int64_t disk_kb;   /* files written, beyond those put there */
    int64_t tasks;     /* processes and threads */
    int64_t file_kb;   /* of any one file; 0 for as much as disk_kb */
    int64_t stack_kb;  /* 0 for the 256 MiB that no box can exceed */
} Limits;
