/* An importer recognises its format by content and adds challenges to a suite. Faults are kept as
 * in fields.h and tree.h. An importer returns NULL for a challenge that it has listed as skipped.
 */
#pragma once

#include "base/bytes.h"
#include "challenge/fields.h"
#include "challenge/suite.h"
#include "challenge/tree.h"

/* One challenge a JSON record. */
typedef struct {
    const char *title;
    bool (*recognise)(const json_t *record);
    Challenge *(*import)(const Fields *record, Suite *suite);
} RecordFormat;

/* One challenge a folder. `id` is the folder's path within the suite. */
typedef struct {
    bool (*recognise)(const Tree *folder);
    Challenge *(*import)(const Tree *folder, const char *id, Suite *suite, GError **error);
} FolderFormat;

extern const RecordFormat native_format, humaneval_format, humaneval_x_format, mbpp_format,
    mbxp_format, multipl_e_format;
extern const FolderFormat folder_format, exercism_format, icpc_format;
