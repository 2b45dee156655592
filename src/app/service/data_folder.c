#include "app/service/data_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/fd.h"
#include "base/settings.h"
#include "store/db.h"
#include "store/driver.h"

char *data_folder(void) {
    const char *chosen = setting_text("data");
    return chosen ? g_canonicalize_filename(chosen, NULL)
                  : g_build_filename(g_get_user_data_dir(),
                                     setting_enabled("demo") ? "assay-demo" : "assay", NULL);
}

char *data_file(void) {
    g_autofree char *folder = data_folder();
    return g_build_filename(folder, "assay.sqlite", NULL);
}

bool data_folder_lock(GError **error) {
    static int held = -1;
    g_autofree char *folder = data_folder();
    if (held < 0)
        held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return flock(held, LOCK_EX | LOCK_NB) == 0 ||
           fail(error, ERROR_UNAVAILABLE, "a server is using %s; stop it first", folder);
}

char *store_location(void) {
    const char *url = setting_text("database");
    return url ? g_strdup(url) : data_file();
}

bool store_prepare(StoreUse use, GError **error) {
    g_autofree char *folder = data_folder(), *location = store_location();
    if (setting_text("database"))
        return driver_for(location) == &postgres_driver ||
               fail(error, ERROR_INPUT, "--database takes a postgres:// URL; SQLite takes --data");
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail_errno(error, ERROR_INPUT, "cannot make %s", folder);
    auto_fd int file = open(location, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_errno(error, ERROR_INPUT, "cannot open %s", location);
    return use == STORE_VISIT || data_folder_lock(error);
}

bool store_open(StoreUse use, GError **error) {
    g_autofree char *location = store_location();
    return store_prepare(use, error) && db_open(location, error);
}

void store_remove(void) {
    static const char *const suffixes[] = {"-wal", "-shm", ""};
    g_autofree char *location = store_location();
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(location, suffixes[i], NULL);
        (void)unlink(path);
    }
}
