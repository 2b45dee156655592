/* The folder that holds one evaluation. docs/evaluation.md describes its files. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define RUN_MANIFEST "run.json"
#define RUN_RESULTS "results.jsonl"
#define RUN_REPLIES "saved-replies.jsonl"
#define RUN_REPLACED "replaced-results.jsonl"

enum {
    RUN_FORMAT = 1
};

typedef struct {
    char *path;
    int lock;
} RunFolder;

/* Creates the folder if need be, and keeps every other evaluation out of it until it is closed. */
RunFolder *run_folder_open(const char *path, GError **error);
void run_folder_close(RunFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunFolder, run_folder_close)

/* The folder of the runs for which the user named none. */
char *run_folder_home(void);
/* Where a run goes when the user names no folder: the unfinished one of that name, or a new one. */
char *run_folder_default(const char *name);
json_t *run_manifest_read(const char *path, GError **error);
bool run_manifest_write(const RunFolder *folder, const json_t *manifest, GError **error);
