/* Lends connections. Where there can be only one writer, it also groups commits: a transaction is a
 * savepoint, and the last of those that queued up commits for all, with one sync. */
#pragma once

#include "store/driver.h"

bool connections_open(const Driver *driver, const char *location, GError **error);
void connections_trim(void);
void connections_close(void);

/* For statements that only read. */
Connection *connection_borrow(GError **error);
void connection_return(Connection *connection);

/* A connection that is in a transaction. */
Connection *connection_begin(GError **error);
/* Commits, and waits until that is durable; or rolls back. */
bool connection_end(Connection *connection, bool commit, GError **error);
/* Keeps or undoes what followed the latest "SAVEPOINT part". */
bool connection_end_part(Connection *connection, bool keep, GError **error);
