/* What differs between the databases. A connection belongs to one thread at a time. */
#pragma once

#include "store/value.h"

typedef struct Connection Connection;

typedef struct {
    const char *name; /* also the suffix of a migration that is for it alone */
    /* All writers share one connection, and one commit covers the transactions that queued up. */
    bool single_writer;
    const char *begin;
    Connection *(*connect)(const char *location, GError **error);
    void (*disconnect)(Connection *connection);
    bool (*is_alive)(Connection *connection);
    bool (*in_transaction)(Connection *connection);
    /* Appends each row to `rows`. That and `parameters` may be NULL. Returns the rows changed, or
     * -1. */
    int64_t (*execute)(Connection *connection, const char *sql, const Value *parameters,
                       json_t *rows, GError **error);
    /* Several statements, without parameters. */
    bool (*script)(Connection *connection, const char *sql, GError **error);
    /* These three are NULL where there is only one server. */
    const char *lock, *notify;
    /* Calls `listener` with each topic that is notified. It never returns. */
    void (*listen)(const char *location, void (*listener)(const char *topic));
} Driver;

extern const Driver sqlite_driver, postgres_driver;

const Driver *driver_for(const char *location);
/* Brings a database's tables up to date. */
bool migrate(const Driver *driver, Connection *connection, GError **error);
/* Takes a column as it is stored, and gives it the form that store/db.h describes. */
void row_set(json_t *row, const char *name, json_t *stored);
/* Logs what the database said, which may quote data, and reports less. */
bool driver_fail(GError **error, bool conflict, const char *cause, const char *sql);
