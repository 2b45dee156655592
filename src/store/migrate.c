/* migrations/NNN_name.sql is for both databases, and NNN_name.DRIVER.sql for one. A migration that
 * has been released never changes. */
#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/paths.h"
#include "challenge/tree.h"
#include "store/driver.h"

static bool run(const Driver *driver, Connection *connection, const Value *statement, json_t *rows,
                GError **error) {
    return driver->execute(connection, statement->text, statement + 1, rows, error) >= 0;
}

static bool is_for(const Driver *driver, const char *name) {
    g_autofree char *own = g_strconcat(".", driver->name, ".sql", NULL);
    const char *suffix = name + strcspn(name, ".");
    return g_str_equal(suffix, ".sql") || g_str_equal(suffix, own);
}

static bool apply_due(const Driver *driver, Connection *connection, const Tree *folder,
                      GError **error) {
    json_auto_t *rows = json_array();
    run(driver, connection, VALUES("SELECT MAX(number) AS number FROM migrations"), rows, error);
    int64_t applied = json_integer_at(rows, "0.number"), latest = 0;
    FOR_EACH (TreeEntry, entry, folder->entries) {
        latest = g_ascii_strtoll(entry->name, NULL, 10);
        if (*error || latest <= applied || !is_for(driver, entry->name))
            continue;
        g_autoptr(GBytes) file = tree_read(folder, entry->name, error);
        g_autofree char *sql = bytes_to_text(file);
        if (driver->script(connection, sql, error))
            run(driver, connection,
                VALUES("INSERT INTO migrations VALUES ($1, $2, $3)", entry->name, latest, now_ms()),
                NULL, error);
    }
    if (applied > latest)
        fail(error, ERROR_INPUT,
             "the database is from a later assay: its format is %lld, and this one knows %lld",
             (long long)applied, (long long)latest);
    return !*error;
}

bool migrate(const Driver *driver, Connection *connection, GError **error) {
    g_autofree char *path = path_bundled("migrations");
    g_autoptr(Tree) folder = tree_open_folder(path, error);
    if (*error || !driver->script(connection, driver->begin, error))
        return false;
    bool done =
        (!driver->lock || run(driver, connection, VALUES(driver->lock, "migrate"), NULL, error)) &&
        driver->script(connection,
                       "CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY,"
                       " number BIGINT NOT NULL, applied_at BIGINT NOT NULL)",
                       error) &&
        apply_due(driver, connection, folder, error);
    return driver->script(connection, done ? "COMMIT" : "ROLLBACK", error) && done;
}
