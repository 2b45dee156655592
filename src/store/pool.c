#include "store/pool.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/settings.h"

enum {
    MOST_IN_GROUP = 64
};

static struct {
    const Driver *driver;
    char *location;
    GMutex lock;
    GCond returned;
    GQueue idle;
    unsigned lent, most, peak;
} pool;

/* A transaction that waits for its group's commit. */
typedef struct {
    GCond told;
    bool done, durable;
} Member;

static struct {
    GMutex turn; /* held for a whole transaction */
    atomic_int queued;
    Connection *connection;
    GPtrArray *group; /* Member */
    unsigned turns;
    GMutex telling;
} writer;

static bool run(Connection *connection, const char *sql, GError **error) {
    return pool.driver->execute(connection, sql, NULL, NULL, error) >= 0;
}

bool connections_open(const Driver *driver, const char *location, GError **error) {
    Connection *first = driver->connect(location, error);
    if (!first)
        return false;
    pool.driver = driver;
    pool.location = g_strdup(location);
    pool.most = (unsigned)setting_number("database-connections");
    writer.group = g_ptr_array_new();
    if (driver->single_writer)
        writer.connection = first;
    else
        g_queue_push_head(&pool.idle, first);
    return migrate(driver, first, error);
}

void connections_trim(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    while (pool.idle.length > MAX(pool.peak, 1))
        pool.driver->disconnect(g_queue_pop_tail(&pool.idle));
    pool.peak = pool.lent;
}

void connections_close(void) {
    if (!pool.driver)
        return;
    g_queue_clear_full(&pool.idle, (GDestroyNotify)pool.driver->disconnect);
    g_clear_pointer(&writer.connection, pool.driver->disconnect);
    g_clear_pointer(&writer.group, g_ptr_array_unref);
    g_clear_pointer(&pool.location, g_free);
    pool.driver = NULL;
}

Connection *connection_borrow(GError **error) {
    g_mutex_lock(&pool.lock);
    while (pool.lent >= pool.most)
        g_cond_wait(&pool.returned, &pool.lock);
    pool.lent++;
    pool.peak = MAX(pool.peak, pool.lent);
    Connection *connection = g_queue_pop_head(&pool.idle);
    g_mutex_unlock(&pool.lock);
    if (connection && !pool.driver->is_alive(connection))
        g_clear_pointer(&connection, pool.driver->disconnect);
    g_autoptr(GError) cause = NULL;
    if (!connection && !(connection = pool.driver->connect(pool.location, &cause))) {
        driver_fail(error, false, cause->message, "");
        connection_return(NULL);
    }
    return connection;
}

void connection_return(Connection *connection) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    if (connection)
        g_queue_push_head(&pool.idle, connection);
    pool.lent--;
    g_cond_signal(&pool.returned);
}

bool connection_end_part(Connection *connection, bool keep, GError **error) {
    return (keep || run(connection, "ROLLBACK TO part", error)) &&
           run(connection, "RELEASE part", error);
}

static void end_group(bool commit) {
    bool open = pool.driver->in_transaction(writer.connection);
    bool durable = open && commit && run(writer.connection, "COMMIT", NULL);
    if (pool.driver->in_transaction(writer.connection))
        run(writer.connection, "ROLLBACK", NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer.telling);
    for (unsigned i = 0; i < writer.group->len; i++) {
        Member *member = writer.group->pdata[i];
        member->done = true;
        member->durable = durable;
        g_cond_signal(&member->told);
    }
    g_ptr_array_set_size(writer.group, 0);
    writer.turns = 0;
}

static Connection *join_group(GError **error) {
    writer.queued++;
    g_mutex_lock(&writer.turn);
    writer.queued--;
    if ((writer.turns++ > 0 || run(writer.connection, pool.driver->begin, error)) &&
        run(writer.connection, "SAVEPOINT part", error))
        return writer.connection;
    end_group(false);
    g_mutex_unlock(&writer.turn);
    return NULL;
}

/* A full disk can undo the whole group. Its savepoint is then gone, and every member is told. */
static bool leave_group(bool commit, GError **error) {
    Member member = {0};
    bool sound = connection_end_part(writer.connection, commit, error);
    if (commit)
        g_ptr_array_add(writer.group, &member);
    if (!sound || writer.queued == 0 || writer.turns >= MOST_IN_GROUP)
        end_group(sound);
    g_mutex_unlock(&writer.turn);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer.telling);
    while (commit && !member.done)
        g_cond_wait(&member.told, &writer.telling);
    g_cond_clear(&member.told);
    return !commit || member.durable ||
           fail(error, ERROR_UNAVAILABLE, "the database could not store it; the log has the cause");
}

Connection *connection_begin(GError **error) {
    if (pool.driver->single_writer)
        return join_group(error);
    Connection *connection = connection_borrow(error);
    if (!connection || run(connection, pool.driver->begin, error))
        return connection;
    connection_return(connection);
    return NULL;
}

bool connection_end(Connection *connection, bool commit, GError **error) {
    if (pool.driver->single_writer)
        return leave_group(commit, error);
    bool ended = commit ? run(connection, "COMMIT", error) : true;
    if (pool.driver->in_transaction(connection))
        pool.driver->script(connection, "ROLLBACK", NULL);
    connection_return(connection);
    return ended;
}
