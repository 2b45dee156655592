#include "store/db.h"

#include "base/list.h"
#include "store/pool.h"

typedef void (*Listener)(const char *topic);

static const Driver *driver;
static char *place;
static Listener listeners[4];

static _Thread_local struct {
    Connection *connection;
    unsigned depth;
    GPtrArray *topics;
} current;

bool db_open(const char *location, GError **error) {
    driver = driver_for(location);
    g_free(place);
    place = g_strdup(location);
    return connections_open(driver, location, error);
}

void db_close(void) {
    connections_close();
}

void db_trim(void) {
    connections_trim();
}

bool db_is_shared(void) {
    return !driver->single_writer;
}

static void announce(const char *topic) {
    for (size_t i = 0; i < G_N_ELEMENTS(listeners) && listeners[i]; i++)
        listeners[i](topic);
}

static void *hear_other_servers(G_GNUC_UNUSED void *data) {
    driver->listen(place, announce);
    return NULL;
}

void db_listen(Listener listener) {
    size_t count = 0;
    while (listeners[count])
        count++;
    g_assert(count + 1 < G_N_ELEMENTS(listeners));
    listeners[count] = listener;
    if (count == 0 && driver->listen)
        g_thread_unref(g_thread_new("notices", hear_other_servers, NULL));
}

Transaction db_begin(GError **error) {
    if (*error)
        return (Transaction){false};
    bool open = current.depth
                    ? driver->execute(current.connection, "SAVEPOINT part", NULL, NULL, error) >= 0
                    : (current.connection = connection_begin(error)) != NULL;
    current.depth += open;
    return (Transaction){open};
}

static bool end(Transaction *transaction, bool commit, GError **error) {
    transaction->open = false;
    if (--current.depth > 0)
        return connection_end_part(current.connection, commit, error);
    g_autoptr(GPtrArray) topics = g_steal_pointer(&current.topics);
    if (!connection_end(g_steal_pointer(&current.connection), commit, error) || !commit)
        return false;
    FOR_EACH (char, topic, topics)
        announce(topic);
    return true;
}

bool db_commit(Transaction *transaction, GError **error) {
    bool sound = !*error;
    return transaction->open && end(transaction, sound, error) && sound;
}

void db_rollback(Transaction *transaction) {
    if (transaction->open)
        end(transaction, false, NULL);
}

static int64_t execute_in_transaction(const Value *statement, json_t *rows, GError **error) {
    /* Outside its transaction, which the database may have ended, a statement would commit. */
    if (!driver->in_transaction(current.connection))
        return fail(error, ERROR_UNAVAILABLE, "the database gave up a transaction");
    return driver->execute(current.connection, statement->text, statement + 1, rows, error);
}

static int64_t execute(const Value *statement, json_t *rows, GError **error) {
    if (*error)
        return 0;
    if (current.depth)
        return execute_in_transaction(statement, rows, error);
    if (!g_str_has_prefix(statement->text, "SELECT") &&
        !g_str_has_prefix(statement->text, "WITH")) {
        g_auto(Transaction) transaction = db_begin(error);
        int64_t changed = execute(statement, rows, error);
        return db_commit(&transaction, error) ? changed : 0;
    }
    Connection *connection = connection_borrow(error);
    if (connection) {
        driver->execute(connection, statement->text, statement + 1, rows, error);
        connection_return(connection);
    }
    return 0;
}

json_t *db_select(const Value *statement, GError **error) {
    json_auto_t *rows = json_array();
    execute(statement, rows, error);
    return *error ? NULL : json_incref(rows);
}

json_t *db_select_one(const Value *statement, GError **error) {
    json_auto_t *rows = db_select(statement, error);
    return json_incref(json_array_get(rows, 0));
}

int64_t db_select_number(const Value *statement, GError **error) {
    json_auto_t *row = db_select_one(statement, error);
    const json_t *first = json_object_iter_value(json_object_iter(row));
    return json_is_real(first) ? (int64_t)json_real_value(first)
                               : json_integer_value(first) + json_is_true(first);
}

int64_t db_change(const Value *statement, GError **error) {
    int64_t changed = execute(statement, NULL, error);
    return *error ? 0 : changed;
}

void db_lock(const char *name, GError **error) {
    if (driver->lock)
        db_run(error, driver->lock, name);
}

void db_notify(const char *topic, GError **error) {
    if (*error || (current.topics &&
                   g_ptr_array_find_with_equal_func(current.topics, topic, g_str_equal, NULL)))
        return;
    if (driver->notify)
        db_run(error, driver->notify, topic);
    if (!current.depth) {
        announce(topic);
        return;
    }
    if (!current.topics)
        current.topics = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(current.topics, g_strdup(topic));
}
