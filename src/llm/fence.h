/* Markdown's fenced code blocks, as models really write them. */
#pragma once

#include "base/bytes.h"
#include "runner/language.h"

typedef struct {
    char *info;    /* what follows the opening fence: "python title=a.py" */
    char *caption; /* the last line of text before it */
    GString *code;
    bool closed, unfenced;
    size_t start, end; /* in the text, fences included */
} Block;

GPtrArray *blocks_new(void);
Block *blocks_add(GPtrArray *blocks, const char *info, const char *caption);
/* The blocks of a text whose lines end with LF. */
GPtrArray *fence_parse(const char *text);

/* Appends a block whose fence is longer than any in `code`. */
void fence_append(GString *text, const char *info, Span code);
/* Appends a block for each File, under its name if there are several. */
void fence_append_files(GString *text, const Language *language, const GPtrArray *files);
