/* The one pool of warm things, shared by all languages and slots.
 *
 *   START_PLAIN, START_HARNESS   an idle launcher; it comes back
 *   START_FORKED                 a launcher that is the runtime itself; it comes back
 *   START_AHEAD                  a box whose runtime has started; used once
 *   START_RESIDENT               a box whose compiler has started; it comes back while it is sound
 *
 * A process that has run submitted code never comes back. */
#pragma once

#include "runner/program.h"
#include "sandbox/box.h"

typedef struct Shelf Shelf;

typedef struct {
    Box *box;
    bool seasoned; /* a resident compiler that has answered before */
    bool reusable; /* set by whoever finds a resident compiler sound */
    Shelf *shelf;
    Launcher *launcher;
    int64_t idle_since_us;
} Lease;

typedef struct {
    const Toolchain *toolchain;
    const Command *command;
    const Limits *limits;
} Recipe;

void pool_open(const Sandbox *sandbox, unsigned slots);
void pool_close(void);

/* A box that holds `files` and whose command has started; a runtime or compiler that announces
 * itself has done so. `input` is its stdin, unless that is piped. A `fresh` lease has no part that
 * was in the pool, for when one of those has just failed. */
typedef struct {
    Recipe recipe;
    const GPtrArray *files;
    GBytes *input;
    bool piped, fresh;
    int cancel_fd;
} Order;

Lease *pool_take(const Order *order, GError **error);
void pool_return(Lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, pool_return)
/* Puts the return off until this thread next takes a lease or calls pool_settle(). */
void pool_return_later(Lease *lease);
void pool_settle(void);

/* Calls `attempt`, and again with fresh leases if it fails, since that is never the code's fault.
 */
bool pool_retry(bool (*attempt)(const Order *order, void *data, GError **error), Order order,
                void *data, GError **error);

/* Asks for `count` runtimes to be started ahead, from `delay_us` on, by slots with nothing to do.
 */
void pool_expect(const Recipe *recipe, unsigned count, int64_t delay_us);
bool pool_is_wanting(void);
/* Starts one runtime ahead or ends one that has been idle too long. Returns the monotonic time at
 * which there will be more to do; G_MAXINT64 once the pool is empty. */
int64_t pool_tend(void);
