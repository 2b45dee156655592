/* What a box has used so far, however it was measured. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t cpu_us;
    int64_t peak_kb;
    bool out_of_memory, out_of_tasks;
} Usage;
