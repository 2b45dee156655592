#include <sqlite3.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/json.h"
#include "store/driver.h"

enum {
    BUSY_MS = 30000 /* for a command that writes beside a running server */
};

struct Connection {
    sqlite3 *db;
    GHashTable *statements; /* by their SQL */
};

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

static void disconnect(Connection *connection) {
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->db);
    g_free(connection);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, disconnect)

static Connection *connect_to(const char *path, GError **error) {
    static const char setup[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                                "PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY";
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    /* Counting memory takes a lock for each allocation. */
    static gsize configured;
    if (g_once_init_enter(&configured)) {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
        g_once_init_leave(&configured, 1);
    }
    g_autoptr(Connection) connection = g_new0(Connection, 1);
    connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    if (sqlite3_open_v2(path, &connection->db, flags, NULL) ||
        sqlite3_busy_timeout(connection->db, BUSY_MS) ||
        sqlite3_exec(connection->db, setup, NULL, NULL, NULL))
        return fail_null(error, ERROR_UNAVAILABLE, "cannot open %s: %s", path,
                         sqlite3_errmsg(connection->db));
    return g_steal_pointer(&connection);
}

static bool is_alive(G_GNUC_UNUSED Connection *connection) {
    return true;
}

static bool report(const Connection *connection, const char *sql, GError **error) {
    int code = sqlite3_extended_errcode(connection->db);
    return driver_fail(error,
                       code == SQLITE_CONSTRAINT_UNIQUE || code == SQLITE_CONSTRAINT_PRIMARYKEY,
                       sqlite3_errmsg(connection->db), sql);
}

/* SQLite numbers $2 by where it first appears, but ?2 as PostgreSQL does. */
static sqlite3_stmt *prepare(Connection *connection, const char *sql) {
    sqlite3_stmt *statement = g_hash_table_lookup(connection->statements, sql);
    if (statement)
        return statement;
    g_autofree char *numbered = g_strdelimit(g_strdup(sql), "$", '?');
    sqlite3_prepare_v3(connection->db, numbered, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    if (statement)
        g_hash_table_insert(connection->statements, g_strdup(sql), statement);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, Value value) {
    switch (value.type) {
    case VALUE_TEXT:
        return sqlite3_bind_text(statement, index, value.text, -1, SQLITE_STATIC);
    case VALUE_INTEGER:
        return sqlite3_bind_int64(statement, index, value.integer);
    case VALUE_REAL:
        return sqlite3_bind_double(statement, index, value.real);
    case VALUE_BYTES:
        return sqlite3_bind_blob64(statement, index, bytes_span(value.bytes).data,
                                   bytes_span(value.bytes).size, SQLITE_STATIC);
    case VALUE_JSON:
        return sqlite3_bind_text(statement, index, json_to_text(value.json), -1, g_free);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

static json_t *read_column(sqlite3_stmt *statement, int index) {
    switch (sqlite3_column_type(statement, index)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, index));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, index));
    default: {
        const char *data = sqlite3_column_blob(statement, index);
        return json_stringn_nocheck(data ? data : "",
                                    (size_t)sqlite3_column_bytes(statement, index));
    }
    }
}

static int64_t execute(Connection *connection, const char *sql, const Value *parameters,
                       json_t *rows, GError **error) {
    sqlite3_stmt *statement = prepare(connection, sql);
    int status = statement ? SQLITE_OK : SQLITE_ERROR;
    for (int i = 0; status == SQLITE_OK && parameters && parameters[i].type != VALUE_END; i++)
        status = bind_value(statement, i + 1, parameters[i]);
    while ((status == SQLITE_OK || status == SQLITE_ROW) &&
           (status = sqlite3_step(statement)) == SQLITE_ROW) {
        json_t *row = json_object();
        for (int i = 0; i < sqlite3_column_count(statement); i++)
            row_set(row, sqlite3_column_name(statement, i), read_column(statement, i));
        json_array_append_new(rows, row);
    }
    if (status != SQLITE_DONE)
        report(connection, sql, error);
    if (statement) {
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    }
    return status == SQLITE_DONE ? sqlite3_changes64(connection->db) : -1;
}

static bool script(Connection *connection, const char *sql, GError **error) {
    return sqlite3_exec(connection->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
           report(connection, sql, error);
}

static bool in_transaction(Connection *connection) {
    return !sqlite3_get_autocommit(connection->db);
}

const Driver sqlite_driver = {
    .name = "sqlite",
    .single_writer = true,
    .begin = "BEGIN IMMEDIATE",
    .connect = connect_to,
    .disconnect = disconnect,
    .is_alive = is_alive,
    .in_transaction = in_transaction,
    .execute = execute,
    .script = script,
};
