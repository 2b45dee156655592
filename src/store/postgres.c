#include <libpq-fe.h>
#include <poll.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/json.h"
#include "store/driver.h"

/* From PostgreSQL's catalogue, where they never change. */
enum {
    OID_BOOL = 16,
    OID_BYTEA = 17,
    OID_INT8 = 20,
    OID_INT2 = 21,
    OID_INT4 = 23,
    OID_TEXT = 25,
    OID_FLOAT4 = 700,
    OID_FLOAT8 = 701,
    OID_NUMERIC = 1700,
};

enum {
    MOST_PARAMETERS = 64
};

struct Connection {
    PGconn *link;
    GHashTable *statements; /* SQL and parameter types -> the name it was prepared under */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

static void disconnect(Connection *connection) {
    g_hash_table_unref(connection->statements);
    PQfinish(connection->link);
    g_free(connection);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, disconnect)

static void ignore_notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *text) {
}

/* The URL comes after the defaults, so it can replace them. */
static Connection *connect_to(const char *url, GError **error) {
    const char *const keys[] = {"connect_timeout",
                                "keepalives_idle",
                                "tcp_user_timeout",
                                "application_name",
                                "dbname",
                                "client_encoding",
                                NULL};
    const char *const values[] = {"5", "10", "15000", "assay", url, "UTF8", NULL};
    g_autoptr(Connection) connection = g_new(Connection, 1);
    *connection = (Connection){PQconnectdbParams(keys, values, true),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    PQsetNoticeProcessor(connection->link, ignore_notice, NULL);
    if (PQstatus(connection->link) == CONNECTION_OK)
        return g_steal_pointer(&connection);
    /* A complaint about the URL quotes it, password and all. */
    g_autoptr(GString) cause = g_string_new(PQerrorMessage(connection->link));
    g_string_replace(cause, url, "the URL", 0);
    return fail_null(error, ERROR_UNAVAILABLE, "cannot reach PostgreSQL: %.*s",
                     (int)strcspn(cause->str, "\n"), cause->str);
}

/* An idle connection has nothing to read, unless the server has closed it. */
static bool is_alive(Connection *connection) {
    return PQstatus(connection->link) == CONNECTION_OK &&
           poll(&(struct pollfd){PQsocket(connection->link), POLLIN}, 1, 0) == 0;
}

static bool in_transaction(Connection *connection) {
    return PQtransactionStatus(connection->link) != PQTRANS_IDLE;
}

static bool succeeded(const Connection *connection, const PGresult *result, const char *sql,
                      GError **error) {
    ExecStatusType status = PQresultStatus(result);
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ||
           driver_fail(error, g_strcmp0(PQresultErrorField(result, PG_DIAG_SQLSTATE), "23505") == 0,
                       PQerrorMessage(connection->link), sql);
}

typedef struct {
    int count;
    Oid types[MOST_PARAMETERS];
    const char *values[MOST_PARAMETERS];
    int sizes[MOST_PARAMETERS], binary[MOST_PARAMETERS];
    char *owned[MOST_PARAMETERS];
} Parameters;

static void parameters_clear(Parameters *parameters) {
    for (int i = 0; i < parameters->count; i++)
        g_free(parameters->owned[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parameters, parameters_clear)

static void parameters_add(Parameters *parameters, Value value) {
    static const Oid types[] = {[VALUE_TEXT] = OID_TEXT,
                                [VALUE_INTEGER] = OID_INT8,
                                [VALUE_REAL] = OID_FLOAT8,
                                [VALUE_BYTES] = OID_BYTEA,
                                [VALUE_JSON] = OID_TEXT};
    g_assert(parameters->count < MOST_PARAMETERS);
    int i = parameters->count++;
    parameters->types[i] = types[value.type];
    if (value.type == VALUE_TEXT) {
        parameters->values[i] = value.text;
    } else if (value.type == VALUE_BYTES) {
        parameters->values[i] = bytes_span(value.bytes).data;
        parameters->sizes[i] = (int)bytes_span(value.bytes).size;
        parameters->binary[i] = true;
    } else if (value.type != VALUE_NULL) {
        parameters->values[i] = parameters->owned[i] =
            value.type == VALUE_JSON   ? json_to_text(value.json)
            : value.type == VALUE_REAL ? g_strdup_printf("%.17g", value.real)
                                       : g_strdup_printf("%lld", (long long)value.integer);
    }
}

static const char *prepare(Connection *connection, const char *sql, const Parameters *parameters,
                           GError **error) {
    g_autoptr(GString) key = g_string_new(sql);
    for (int i = 0; i < parameters->count; i++)
        g_string_append_printf(key, " %u", parameters->types[i]);
    const char *known = g_hash_table_lookup(connection->statements, key->str);
    if (known)
        return known;
    g_autofree char *name = g_strdup_printf("s%u", g_hash_table_size(connection->statements));
    g_autoptr(PGresult) result =
        PQprepare(connection->link, name, sql, parameters->count, parameters->types);
    if (!succeeded(connection, result, sql, error))
        return NULL;
    g_hash_table_insert(connection->statements, g_strdup(key->str), name);
    return g_steal_pointer(&name);
}

static json_t *read_column(const PGresult *result, int row, int column) {
    const char *text = PQgetvalue(result, row, column);
    if (PQgetisnull(result, row, column))
        return json_null();
    switch (PQftype(result, column)) {
    case OID_BOOL:
        return json_integer(*text == 't');
    case OID_FLOAT4:
    case OID_FLOAT8:
        return json_real(g_ascii_strtod(text, NULL));
    case OID_INT2:
    case OID_INT4:
    case OID_INT8:
    case OID_NUMERIC:
        return strchr(text, '.') ? json_real(g_ascii_strtod(text, NULL))
                                 : json_integer(g_ascii_strtoll(text, NULL, 10));
    case OID_BYTEA: {
        size_t size = 0;
        g_autofree unsigned char *data = PQunescapeBytea((const unsigned char *)text, &size);
        return json_stringn_nocheck((const char *)data, size);
    }
    default:
        return json_stringn_nocheck(text, (size_t)PQgetlength(result, row, column));
    }
}

static int64_t execute(Connection *connection, const char *sql, const Value *values, json_t *rows,
                       GError **error) {
    g_auto(Parameters) parameters = {0};
    for (; values && values->type != VALUE_END; values++)
        parameters_add(&parameters, *values);
    const char *name = prepare(connection, sql, &parameters, error);
    if (!name)
        return -1;
    g_autoptr(PGresult) result =
        PQexecPrepared(connection->link, name, parameters.count, parameters.values,
                       parameters.sizes, parameters.binary, 0);
    if (!succeeded(connection, result, sql, error))
        return -1;
    /* Committing a transaction in which a statement failed "succeeds" as a rollback. */
    if (g_str_equal(sql, "COMMIT") && !g_str_equal(PQcmdStatus(result), "COMMIT"))
        return driver_fail(error, false, "the transaction had failed", sql) - 1;
    for (int i = 0; rows && i < PQntuples(result); i++) {
        json_t *row = json_object();
        for (int column = 0; column < PQnfields(result); column++)
            row_set(row, PQfname(result, column), read_column(result, i, column));
        json_array_append_new(rows, row);
    }
    return g_ascii_strtoll(PQcmdTuples(result), NULL, 10);
}

static bool script(Connection *connection, const char *sql, GError **error) {
    g_autoptr(PGresult) result = PQexec(connection->link, sql);
    return succeeded(connection, result, sql, error);
}

static void relay_notices(PGconn *link, void (*listener)(const char *topic)) {
    while (poll(&(struct pollfd){PQsocket(link), POLLIN}, 1, -1) >= 0 && PQconsumeInput(link))
        for (PGnotify *notice; (notice = PQnotifies(link)); PQfreemem(notice))
            listener(notice->extra);
}

static void listen_forever(const char *url, void (*listener)(const char *topic)) {
    for (;; g_usleep(G_USEC_PER_SEC)) {
        g_autoptr(Connection) connection = connect_to(url, NULL);
        if (connection && script(connection, "LISTEN assay", NULL))
            relay_notices(connection->link, listener);
    }
}

const Driver postgres_driver = {
    .name = "postgres",
    .begin = "BEGIN",
    .connect = connect_to,
    .disconnect = disconnect,
    .is_alive = is_alive,
    .in_transaction = in_transaction,
    .execute = execute,
    .script = script,
    .lock = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))",
    .notify = "SELECT pg_notify('assay', $1)",
    .listen = listen_forever,
};
