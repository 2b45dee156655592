#include "store/copy.h"

#include "base/error.h"
#include "base/json.h"
#include "challenge/records.h"
#include "store/driver.h"

#define ROWS_AT_ONCE "200"

typedef struct {
    const Driver *driver;
    Connection *connection;
    GError **error;
} Side;

static void side_close(Side *side) {
    if (side->connection)
        side->driver->disconnect(side->connection);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_close)

static Side side_open(const char *location, GError **error) {
    const Driver *driver = driver_for(location);
    return (Side){driver, *error ? NULL : driver->connect(location, error), error};
}

static json_t *ask(const Side *side, const char *sql, const Value *parameters) {
    json_t *rows = json_array();
    if (!*side->error)
        side->driver->execute(side->connection, sql, parameters, rows, side->error);
    return rows;
}

static void tell(const Side *side, const char *sql) {
    json_decref(ask(side, sql, NULL));
}

/* In the order of their making, in which a table follows those that it refers to. */
static json_t *tables_of(const Side *file) {
    return ask(file,
               "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'migrations'"
               " AND name NOT LIKE 'sqlite%' ORDER BY rowid",
               NULL);
}

/* The row's columns, or only its key, as parameters. The key's columns come first. */
static GArray *values_of(json_t *row, const json_t *columns, size_t count) {
    GArray *values = g_array_new(true, true, sizeof(Value));
    void *at = json_object_iter(row);
    for (size_t i = 0; at && i < count; i++, at = json_object_iter_next(row, at)) {
        const json_t *cell = json_object_iter_value(at);
        Value value =
            json_is_string(cell) && json_text_is(json_array_get(columns, i), "type", "BYTEA")
                ? value_of_bytes(g_bytes_new_static(json_span(cell).data, json_span(cell).size))
                : value_of_json(cell);
        g_array_append_val(values, value);
    }
    return values;
}

static json_t *ask_with(const Side *side, const char *sql, json_t *row, const json_t *columns,
                        size_t count) {
    g_autoptr(GArray) values = values_of(row, columns, count);
    json_t *rows = ask(side, sql, (const Value *)values->data);
    for (const Value *value = (const Value *)values->data; value->type != VALUE_END; value++)
        if (value->type == VALUE_BYTES)
            g_bytes_unref(value->bytes);
    return rows;
}

/* `format` may have the column's name as %1$s, and its number as %2$zu. */
static char *join(const json_t *columns, size_t count, const char *format) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(g_string_append(list, i ? ", " : ""), format,
                               json_text_at(json_array_get(columns, i), "name"), i + 1);
    return g_string_free(list, false);
}

/* Columns are renamed, so that they come as they are stored. */
static void copy_table(const Side *from, const Side *to, const char *table, const json_t *columns) {
    size_t count = json_array_size(columns), keys = 0;
    JSON_EACH (column, columns)
        keys += json_integer_at(column, "pk") > 0;
    g_autofree char *names = join(columns, count, "%1$s"), *key = join(columns, keys, "%1$s");
    g_autofree char *renamed = join(columns, count, "%1$s AS c%2$zu");
    g_autofree char *places = join(columns, count, "%1$.0s$%2$zu"),
                    *last = join(columns, keys, "%1$.0s$%2$zu");
    g_autofree char *insert =
        g_strdup_printf("INSERT INTO %s (%s) VALUES (%s)", table, names, places);
    g_autofree char *first =
        g_strdup_printf("SELECT %s FROM %s ORDER BY %s LIMIT " ROWS_AT_ONCE, renamed, table, key);
    g_autofree char *next =
        g_strdup_printf("SELECT %s FROM %s WHERE (%s) > (%s) ORDER BY %s LIMIT " ROWS_AT_ONCE,
                        renamed, table, key, last, key);
    json_auto_t *rows = ask(from, first, NULL);
    while (json_array_size(rows) > 0) {
        JSON_EACH (row, rows)
            json_decref(ask_with(to, insert, row, columns, count));
        json_auto_t *done = rows;
        rows = ask_with(from, next, json_array_get(done, json_array_size(done) - 1), columns, keys);
    }
}

static void require_empty(const Side *side, const json_t *tables) {
    JSON_EACH (table, tables) {
        g_autofree char *sql =
            g_strdup_printf("SELECT 1 FROM %s LIMIT 1", json_text_at(table, "name"));
        json_auto_t *rows = ask(side, sql, NULL);
        if (json_array_size(rows))
            fail(side->error, ERROR_INPUT, "the store to fill holds data already; give a new one");
    }
}

bool store_copy(const char *from_location, const char *to_location, GError **error) {
    g_auto(Side) from = side_open(from_location, error);
    json_decref(ask(&from, "SELECT number FROM migrations", NULL));
    if (*error && from.connection) {
        g_clear_error(error);
        return fail(error, ERROR_INPUT, "what is to be copied is not a store of assay's");
    }
    g_auto(Side) to = side_open(to_location, error);
    if (*error || !migrate(from.driver, from.connection, error) ||
        !migrate(to.driver, to.connection, error))
        return false;
    const Side *file = from.driver == &sqlite_driver ? &from : &to;
    json_auto_t *tables = tables_of(file);
    tell(&from, from.driver == &sqlite_driver ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ");
    tell(&to, to.driver->begin);
    require_empty(&to, tables);
    JSON_EACH (table, tables) {
        json_auto_t *columns =
            ask(file, "SELECT name, type, pk FROM pragma_table_info($1) ORDER BY pk = 0, pk",
                VALUES(json_at(table, "name")));
        copy_table(&from, &to, json_text_at(table, "name"), columns);
    }
    tell(&to, "COMMIT");
    return !*error;
}
