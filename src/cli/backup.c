/* assay backup, restore and move: copies of a server's store. */
#include "app/service/backup.h"
#include "base/error.h"
#include "cli/command.h"

static bool has_one(char **operands, GError **error) {
    return g_strv_length(operands) == 1 || fail(error, ERROR_INPUT, "name one file");
}

static int backup(char **operands, GError **error) {
    return !(has_one(operands, error) && backup_make(*operands, error));
}

static int restore(char **operands, GError **error) {
    return !(has_one(operands, error) && backup_restore(*operands, error));
}

static int move(char **operands, GError **error) {
    return *operands ? fail(error, ERROR_INPUT, "move takes no operand") : !backup_move(error);
}

const CliCommand backup_command = {
    "backup",       "FILE", "Copy a server's store to a file, while it runs",
    SETTINGS_STORE, NULL,   backup};
const CliCommand restore_command = {"restore",      "FILE", "Fill a new store from a backup",
                                    SETTINGS_STORE, NULL,   restore};
const CliCommand move_command = {
    "move",         "",   "Copy the SQLite store in --data to the PostgreSQL at --database",
    SETTINGS_STORE, NULL, move};
