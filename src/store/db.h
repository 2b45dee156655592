/* The process's one database, SQLite or PostgreSQL. Any thread may use it.
 *
 * SQL is written once, with parameters $1, $2, ... A row comes back as a JSON object, and a
 * column's name decides its form:
 *
 *   NAME_at          stored as milliseconds, given as ISO 8601; select it AS NAME_ms for the number
 *   NAME_json        stored as text, given parsed, under the key NAME
 *   is_NAME has_NAME stored as 0 or 1, given as a boolean
 *
 * Bytes come back as a string that need not be UTF-8; read it with json_span().
 *
 * `error` must not be NULL. Once it is set, every call does nothing, so a caller checks once. A
 * broken unique constraint is ERROR_CONFLICT. */
#pragma once

#include "base/error.h"
#include "store/value.h"

/* `location` is a postgres:// URL or the path of an SQLite file. Applies what migrations are due.
 */
bool db_open(const char *location, GError **error);
void db_close(void);
/* Closes the connections that were not needed since the last call. */
void db_trim(void);
/* Whether other servers may be using it too. */
bool db_is_shared(void);

/* Each takes the SQL and then its parameters. */
#define db_rows(error, ...) db_select(VALUES(__VA_ARGS__), error) /* an array, or NULL on error */
#define db_row(error, ...) db_select_one(VALUES(__VA_ARGS__), error) /* the first, or NULL */
#define db_number(error, ...) \
    db_select_number(VALUES(__VA_ARGS__), error)                 /* its first column, or 0 */
#define db_run(error, ...) db_change(VALUES(__VA_ARGS__), error) /* how many rows changed */

json_t *db_select(const Value *statement, GError **error);
json_t *db_select_one(const Value *statement, GError **error);
int64_t db_select_number(const Value *statement, GError **error);
int64_t db_change(const Value *statement, GError **error);

/* A transaction holds this thread's statements until it is committed or goes out of scope:
 *
 *   g_auto(Transaction) transaction = db_begin(error);
 *   ...
 *   return db_commit(&transaction, error);
 *
 * They may nest. On SQLite one holds up every other writer, so never wait in one. On PostgreSQL
 * they run at once and see what others commit: put the condition in the UPDATE, or call db_lock. */
typedef struct {
    bool open;
} Transaction;

Transaction db_begin(GError **error);
/* Returns once it is durable. Rolls back if `error` is set. */
bool db_commit(Transaction *transaction, GError **error);
void db_rollback(Transaction *transaction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transaction, db_rollback)
/* Waits until no other transaction holds this name, and holds it to the end of this one. */
void db_lock(const char *name, GError **error);

/* Tells every server's listeners, once the transaction has committed, that the thing with this id
 * has changed. A notice can be lost, so a listener also looks from time to time. */
void db_notify(const char *topic, GError **error);
/* Call it before other threads use the database. The listener must not block. */
void db_listen(void (*listener)(const char *topic));
