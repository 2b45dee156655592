#include "app/service/backup.h"

#include <fcntl.h>
#include <stdio.h>

#include "app/service/data_folder.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/settings.h"
#include "store/copy.h"

static bool require_file(const char *path, GError **error) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           fail(error, ERROR_INPUT, "there is no file %s", path);
}

/* Only a whole backup gets the name. */
bool backup_make(const char *path, GError **error) {
    g_autofree char *location = store_location(), *partial = g_strconcat(path, ".XXXXXX", NULL);
    if (!setting_text("database") && !require_file(location, error))
        return false;
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "%s exists already", path);
    auto_fd int file = g_mkstemp_full(partial, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_errno(error, ERROR_INPUT, "cannot write %s", path);
    if (store_copy(location, partial, error) && rename(partial, path) != 0)
        fail_errno(error, ERROR_UNAVAILABLE, "cannot write %s", path);
    (void)unlink(partial);
    return !*error;
}

bool backup_restore(const char *path, GError **error) {
    g_autofree char *location = store_location();
    return require_file(path, error) && store_prepare(STORE_SERVE, error) &&
           store_copy(path, location, error);
}

bool backup_move(GError **error) {
    g_autofree char *file = data_file();
    if (!setting_text("database"))
        return fail(error, ERROR_INPUT, "say where to, with --database");
    return require_file(file, error) && data_folder_lock(error) && backup_restore(file, error);
}
