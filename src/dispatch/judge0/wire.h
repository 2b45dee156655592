/* What calling Judge0 CE 1.13.1 and serving its API have in common. */
#pragma once

#include <jansson.h>

#include "base/bytes.h"

typedef enum {
    JUDGE0_IN_QUEUE = 1,
    JUDGE0_PROCESSING,
    JUDGE0_ACCEPTED,
    JUDGE0_WRONG_ANSWER,
    JUDGE0_TIME_LIMIT,
    JUDGE0_COMPILATION_ERROR,
    JUDGE0_SIGSEGV,
    JUDGE0_SIGXFSZ,
    JUDGE0_SIGFPE,
    JUDGE0_SIGABRT,
    JUDGE0_NZEC,
    JUDGE0_OTHER_SIGNAL,
    JUDGE0_INTERNAL_ERROR,
    JUDGE0_EXEC_FORMAT_ERROR,
} Judge0Status;

enum {
    JUDGE0_MULTI_FILE = 89,
    JUDGE0_SIGNAL_BASE = 128, /* Bash starts the program, and exits with this plus its signal */
    JUDGE0_OUT_OF_MEMORY = 137,
};

typedef struct {
    const char *language; /* ours */
    const char *source_file;
    bool compiled;
    const int *ids; /* the newest toolchain first; ends with 0 */
} Judge0Language;

/* Ends with a row that has no language. */
extern const Judge0Language judge0_languages[];
const Judge0Language *judge0_language_of_id(int64_t id);
/* By our name or alias; NULL if Judge0 has no id for it. */
const Judge0Language *judge0_language_named(const char *name);

/* A JSON string, or null for NULL. */
json_t *base64_to_json(GBytes *bytes);
/* Takes wrapped, unpadded and stray characters as Judge0 does. NULL for anything but a string. */
GBytes *base64_from_json(const json_t *text);
/* Judge0 and its clients write numbers as strings too. */
bool number_from_json(const json_t *value, double *number);

GBytes *zip_pack(const GPtrArray *files);
/* Adds the plain files. A damaged archive, or one beyond the limits, is ERROR_INPUT. */
bool zip_unpack(GBytes *zip, size_t most_bytes, GPtrArray *files, GError **error);
