#include "app/evaluation/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/json.h"

enum {
    MOST_MANIFEST_BYTES = 64 << 20
};

static bool has_content(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, 0) == 0 && status.st_size > 0;
}

/* Files of the same names that something else wrote must not be touched. */
static bool check_ours(const RunFolder *folder, GError **error) {
    if (has_content(folder->lock, RUN_MANIFEST)) {
        json_auto_t *manifest = run_manifest_read(folder->path, error);
        return manifest;
    }
    return !has_content(folder->lock, RUN_RESULTS) ||
           fail(error, ERROR_INPUT, "%s has a %s but no %s; choose another folder", folder->path,
                RUN_RESULTS, RUN_MANIFEST);
}

static bool take(RunFolder *folder, GError **error) {
    if (g_mkdir_with_parents(folder->path, 0777) != 0 ||
        (folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail_errno(error, ERROR_INPUT, "cannot use the folder %s", folder->path);
    if (flock(folder->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK
               ? fail(error, ERROR_INPUT, "another evaluation is writing to %s", folder->path)
               : fail_errno(error, ERROR_INPUT, "cannot lock the folder %s", folder->path);
}

RunFolder *run_folder_open(const char *path, GError **error) {
    g_autoptr(RunFolder) folder = g_new(RunFolder, 1);
    *folder = (RunFolder){g_strdup(path), -1};
    return take(folder, error) && check_ours(folder, error) ? g_steal_pointer(&folder) : NULL;
}

void run_folder_close(RunFolder *folder) {
    if (!folder)
        return;
    fd_close(&folder->lock);
    g_free(folder->path);
    g_free(folder);
}

char *run_folder_home(void) {
    return g_build_filename(g_get_user_state_dir(), "assay", "runs", NULL);
}

char *run_folder_default(const char *name) {
    g_autofree char *home = run_folder_home();
    for (unsigned number = 1;; number++) {
        g_autofree char *path = g_strdup_printf("%s/%s-%u", home, name, number);
        json_auto_t *manifest = run_manifest_read(path, NULL);
        if (!json_is_true(json_at(manifest, "finished")))
            return g_steal_pointer(&path);
    }
}

json_t *run_manifest_read(const char *path, GError **error) {
    g_autofree char *file = g_build_filename(path, RUN_MANIFEST, NULL);
    if (!g_file_test(file, G_FILE_TEST_EXISTS)) {
        fail(error, ERROR_INPUT, "%s is not a folder that \"assay eval --out\" wrote: it has no %s",
             path, RUN_MANIFEST);
        return NULL;
    }
    g_autoptr(GBytes) content = bytes_read_file(file, MOST_MANIFEST_BYTES, error);
    if (!content)
        return NULL;
    Span text = bytes_span(content);
    json_auto_t *manifest = json_loadb(text.data, text.size, 0, NULL);
    int64_t format = json_integer_at(manifest, "format");
    if (format == RUN_FORMAT && json_is_array(json_at(manifest, "models")))
        return json_incref(manifest);
    fail(error, ERROR_INPUT,
         format > RUN_FORMAT ? "%s was written by a newer version of assay"
                             : "%s is damaged, or was not written by assay",
         file);
    return NULL;
}

bool run_manifest_write(const RunFolder *folder, const json_t *manifest, GError **error) {
    g_autofree char *file = g_build_filename(folder->path, RUN_MANIFEST, NULL);
    g_autofree char *json = json_dumps(manifest, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(file, text, -1, &cause) ||
           fail(error, ERROR_UNAVAILABLE, "%s", cause->message);
}
