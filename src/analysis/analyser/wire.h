/* What assay-analyser writes: a WireNode for each node of the tree in pre-order, then one whose
 * depth is WIRE_END. Its standard input is the source, and its argument the language. */
#pragma once

#include <stdint.h>

enum {
    WIRE_MOST_SOURCE_BYTES = 256 * 1024,
    WIRE_MOST_NODES = 400000,
    WIRE_MOST_DEPTH = 400,
    WIRE_SECONDS = 2,
    WIRE_END = UINT16_MAX,
    WIRE_STATUS_UNFIT = 3, /* the exit status when the fault is not the source's */
};

typedef struct {
    uint32_t start, end;
    uint32_t row, end_row;
    uint16_t depth;
    uint8_t is_named, is_error;
    char type[44], field[24]; /* terminated */
} WireNode;
