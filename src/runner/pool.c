#include "runner/pool.h"

#include <poll.h>
#include <string.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/settings.h"

#define READY "ready\n"

enum {
    MOST_AHEAD = 12,
    MOST_IDLE_BESIDE_SLOTS = 32,
    IDLE_PER_SLOT = 6,
    MOST_TRIES = 3
};

/* Idle leases that are interchangeable. A shelf lasts as long as the pool. */
struct Shelf {
    const Toolchain *toolchain;
    Command command;
    Limits limits;
    GQueue idle; /* runtimes in the order they were started; anything else, the latest used first */
    unsigned wanted;
    int64_t wanted_from_us;
};

static struct {
    GMutex lock;
    GMutex tending; /* one slot at a time, or two would start a runtime for the same gap */
    const Sandbox *sandbox;
    GHashTable *shelves;
    unsigned most_idle;
    bool cold;
} pool;

static void shelf_free(void *data) {
    command_clear(&((Shelf *)data)->command);
    g_free(data);
}

void pool_open(const Sandbox *sandbox, unsigned slots) {
    pool.sandbox = sandbox;
    pool.shelves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, shelf_free);
    pool.most_idle = MOST_IDLE_BESIDE_SLOTS + IDLE_PER_SLOT * slots;
    pool.cold = setting_enabled("cold");
}

static Start start_of(const Command *command) {
    return pool.cold && command->start == START_FORKED ? START_AHEAD : command->start;
}

static bool holds_a_box(Start start) {
    return start == START_AHEAD || start == START_RESIDENT;
}

/* Commands that are executed on demand all share their toolchain's shelf of plain launchers. */
static Shelf *shelf_for(const Recipe *recipe) {
    Start start = recipe->command ? start_of(recipe->command) : START_PLAIN;
    bool plain = start == START_PLAIN || start == START_HARNESS;
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, recipe->toolchain->language->name);
    if (!plain) {
        digest_add_strings(&digest, (char **)recipe->command->argv->pdata);
        digest_add_strings(&digest, (char **)recipe->command->environment->pdata);
    }
    if (!plain && holds_a_box(start)) {
        const Limits *limits = recipe->limits;
        const int64_t fixed_at_start[] = {limits->memory_kb, limits->tasks,
                                          limits->disk_kb,   limits->file_kb,
                                          limits->stack_kb,  recipe->command->merges_streams};
        digest_add(&digest, fixed_at_start, sizeof fixed_at_start);
    }
    g_autofree char *key = digest_finish(&digest);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    Shelf *shelf = g_hash_table_lookup(pool.shelves, key);
    if (shelf)
        return shelf;
    shelf = g_new0(Shelf, 1);
    shelf->toolchain = recipe->toolchain;
    if (!plain) {
        command_copy(&shelf->command, recipe->command);
        shelf->command.start = start;
        shelf->limits = *recipe->limits;
    }
    g_hash_table_insert(pool.shelves, g_steal_pointer(&key), shelf);
    return shelf;
}

static Shelf *plain_shelf(const Toolchain *toolchain) {
    return shelf_for(&(Recipe){toolchain});
}

static Lease *unshelve(Shelf *shelf) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    shelf->wanted -= shelf->wanted > 0;
    return g_queue_pop_head(&shelf->idle);
}

static void shelve(Lease *lease) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    lease->idle_since_us = g_get_monotonic_time();
    bool in_order = lease->shelf->command.start == START_AHEAD;
    (in_order ? g_queue_push_tail : g_queue_push_head)(&lease->shelf->idle, lease);
}

static void destroy(Lease *lease) {
    box_free(lease->box);
    launcher_free(lease->launcher);
    g_free(lease);
}

/* The last box that this thread used. Clearing it away can wait until its outcome has gone out. */
static _Thread_local Lease *unsettled;

void pool_return_later(Lease *lease) {
    pool_settle();
    unsettled = lease;
}

void pool_settle(void) {
    pool_return(g_steal_pointer(&unsettled));
}

void pool_return(Lease *lease) {
    if (!lease)
        return;
    if (lease->reusable && !pool.cold) {
        lease->seasoned = true;
        lease->reusable = false;
        shelve(lease);
        return;
    }
    g_clear_pointer(&lease->box, box_free);
    lease->seasoned = false;
    if (holds_a_box(lease->shelf->command.start))
        lease->shelf = plain_shelf(lease->shelf->toolchain);
    (lease->launcher && !lease->launcher->spent ? shelve : destroy)(lease);
}

static GStrv environment_of(const Toolchain *toolchain, const Command *command) {
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    FOR_EACH (char, assignment, command->environment)
        g_strv_builder_add(variables, assignment);
    FOR_EACH (char, assignment, toolchain->environment)
        g_strv_builder_add(variables, assignment);
    return g_strv_builder_end(variables);
}

static Launcher *start_fork_parent(const Shelf *shelf, GError **error) {
    g_autofree char *library = path_bundled("libassay-confine.so");
    g_autoptr(GPtrArray) exposed = g_ptr_array_new();
    g_ptr_array_extend(exposed, shelf->toolchain->exposed, NULL, NULL);
    g_ptr_array_add(exposed, library);
    g_auto(GStrv) variables = g_environ_setenv(environment_of(shelf->toolchain, &shelf->command),
                                               "ASSAY_CONFINE_LIBRARY", library, true);
    return launcher_start(pool.sandbox, exposed, (const char *const *)shelf->command.argv->pdata,
                          (const char *const *)variables, error);
}

/* A lease with an empty box, which will go back to `shelf`. */
static Lease *open_box(Shelf *shelf, bool fresh, GError **error) {
    bool forks = shelf->command.start == START_FORKED;
    g_autoptr(Lease) lease = fresh ? NULL : unshelve(forks ? shelf : plain_shelf(shelf->toolchain));
    if (!lease)
        lease = g_new0(Lease, 1);
    lease->shelf = shelf;
    if (!lease->launcher)
        lease->launcher =
            forks ? start_fork_parent(shelf, error)
                  : launcher_start(pool.sandbox, shelf->toolchain->exposed, NULL, NULL, error);
    lease->box = lease->launcher ? box_open(lease->launcher, error) : NULL;
    return lease->box ? g_steal_pointer(&lease) : NULL;
}

static bool start_box(Lease *lease, const Recipe *recipe, bool piped, GError **error) {
    Start start = start_of(recipe->command);
    Wiring plain = piped ? WIRING_PIPED : WIRING_PLAIN;
    BoxStart how = {.limits = recipe->limits,
                    .wiring = start == START_PLAIN ? plain : WIRING_HARNESS,
                    .merges_streams = recipe->command->merges_streams};
    if (start == START_FORKED)
        return box_start(lease->box, &how, error);
    g_auto(GStrv) variables = environment_of(recipe->toolchain, recipe->command);
    how.argv = (const char *const *)recipe->command->argv->pdata;
    how.environment = (const char *const *)variables;
    return box_start(lease->box, &how, error);
}

static Lease *start_early(Shelf *shelf, bool fresh, GError **error) {
    g_autoptr(Lease) lease = open_box(shelf, fresh, error);
    const Recipe recipe = {shelf->toolchain, &shelf->command, &shelf->limits};
    return lease && start_box(lease, &recipe, false, error) ? g_steal_pointer(&lease) : NULL;
}

static bool is_ready(const GByteArray *records) {
    return records->len >= strlen(READY) && memcmp(records->data, READY, strlen(READY)) == 0;
}

static bool await_ready(Lease *lease, int cancel_fd, GError **error) {
    Limits limits = lease->shelf->limits;
    limits.cpu_ms = limits_default(TEST_UNIT).cpu_ms;
    limits.wall_ms = limits_default(TEST_UNIT).wall_ms;
    /* Time on the shelf does not count. */
    lease->box->started_us = g_get_monotonic_time();
    const BoxWatch watch = {&limits, NULL, true, is_ready, cancel_fd};
    BoxReport *report = &lease->box->report;
    if (!box_watch(lease->box, &watch, error))
        return false;
    if (report->state != BOX_RUNNING) {
        const GByteArray *said =
            report->streams[report->streams[STREAM_ERR]->len ? STREAM_ERR : STREAM_OUT];
        return fail(error, ERROR_UNAVAILABLE, "the %s runtime did not start%s: %.*s",
                    lease->shelf->toolchain->language->title,
                    report->state == BOX_OVER_MEMORY ? " within the memory limit" : "",
                    (int)MIN(said->len, 2000), said->len ? (const char *)said->data : "");
    }
    g_byte_array_remove_range(report->streams[STREAM_RECORDS], 0, strlen(READY));
    return true;
}

static bool furnish(Box *box, const Order *order, GError **error) {
    return box_put(box, order->files, order->recipe.limits->disk_kb, error) &&
           box_set_input(box, order->input, error);
}

/* An idle slot may be starting the very runtime that is wanted. */
static Lease *unshelve_started(Shelf *shelf) {
    Lease *lease = unshelve(shelf);
    if (lease)
        return lease;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.tending);
    return unshelve(shelf);
}

Lease *pool_take(const Order *order, GError **error) {
    pool_settle();
    Shelf *shelf = shelf_for(&order->recipe);
    g_autoptr(Lease) lease = NULL;
    bool ok;
    if (holds_a_box(shelf->command.start)) {
        lease = order->fresh ? NULL : unshelve_started(shelf);
        lease = lease ? lease : start_early(shelf, order->fresh, error);
        ok = lease && (lease->seasoned || (await_ready(lease, order->cancel_fd, error) &&
                                           furnish(lease->box, order, error)));
    } else {
        lease = open_box(shelf, order->fresh, error);
        ok = lease && furnish(lease->box, order, error) &&
             start_box(lease, &order->recipe, order->piped, error);
    }
    return ok ? g_steal_pointer(&lease) : NULL;
}

void pool_expect(const Recipe *recipe, unsigned count, int64_t delay_us) {
    if (pool.cold || recipe->command->start != START_AHEAD)
        return;
    Shelf *shelf = shelf_for(recipe);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    shelf->wanted = MAX(shelf->wanted, MIN(count, MOST_AHEAD));
    shelf->wanted_from_us = g_get_monotonic_time() + delay_us;
}

typedef struct {
    Lease *oldest;
    Shelf *neediest;
    unsigned idle;
} Stock;

static void count_shelf(G_GNUC_UNUSED void *key, void *value, void *data) {
    Shelf *shelf = value;
    Stock *stock = data;
    stock->idle += shelf->idle.length;
    for (GList *link = shelf->idle.head; link; link = link->next) {
        Lease *lease = link->data;
        if (!stock->oldest || lease->idle_since_us < stock->oldest->idle_since_us)
            stock->oldest = lease;
    }
    if (shelf->wanted > shelf->idle.length &&
        (!stock->neediest || shelf->wanted_from_us < stock->neediest->wanted_from_us))
        stock->neediest = shelf;
}

static void restock(Shelf *shelf) {
    Lease *lease = start_early(shelf, false, NULL);
    if (lease) {
        shelve(lease);
        return;
    }
    /* The next job will meet the same fault, and report it. */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    shelf->wanted = 0;
}

static Stock take_stock(void) {
    Stock stock = {0};
    g_hash_table_foreach(pool.shelves, count_shelf, &stock);
    return stock;
}

bool pool_is_wanting(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    return take_stock().neediest != NULL;
}

static int64_t tend_alone(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    Stock stock = take_stock();
    int64_t now_us = g_get_monotonic_time();
    int64_t lifetime_us = (int64_t)(setting_number("idle-seconds") * G_USEC_PER_SEC);
    int64_t expiry_us = stock.oldest ? stock.oldest->idle_since_us + lifetime_us : G_MAXINT64;
    int64_t need_us = stock.neediest ? stock.neediest->wanted_from_us : G_MAXINT64;
    if (stock.oldest && (expiry_us <= now_us || stock.idle > pool.most_idle)) {
        g_queue_remove(&stock.oldest->shelf->idle, stock.oldest);
        stock.oldest->shelf->wanted = 0;
        g_clear_pointer(&locker, g_mutex_locker_free);
        destroy(stock.oldest);
    } else if (stock.neediest && need_us <= now_us) {
        g_clear_pointer(&locker, g_mutex_locker_free);
        restock(stock.neediest);
    } else {
        return MIN(expiry_us, need_us);
    }
    return now_us;
}

int64_t pool_tend(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.tending);
    return tend_alone();
}

static void empty_shelf(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *data) {
    g_queue_clear_full(&((Shelf *)value)->idle, (GDestroyNotify)destroy);
}

void pool_close(void) {
    g_hash_table_foreach(pool.shelves, empty_shelf, NULL);
    g_clear_pointer(&pool.shelves, g_hash_table_unref);
}

static bool is_cancelled(int cancel_fd) {
    return poll(&(struct pollfd){cancel_fd, POLLIN}, 1, 0) > 0;
}

bool pool_retry(bool (*attempt)(const Order *order, void *data, GError **error), Order order,
                void *data, GError **error) {
    for (int tries = 1;; tries++, order.fresh = true) {
        g_autoptr(GError) cause = NULL;
        if (attempt(&order, data, &cause))
            return true;
        if (tries == MOST_TRIES || cause->code == ERROR_INPUT || is_cancelled(order.cancel_fd)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
}
