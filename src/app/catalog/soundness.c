/* Runs a challenge's own answers. These go straight to the runner, a few at a time, so each user
 * has one such check under way at most. */
#include "app/catalog/catalog.h"
#include "app/service/scheduler.h"
#include "grading/audit.h"
#include "grading/calibration.h"

static GMutex lock;
static GCond ended;
static GList *checking; /* users' ids */

typedef const char *Turn;

static Turn turn_take(const Actor *actor) {
    Turn turn = actor ? actor->id : "";
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (g_list_find_custom(checking, turn, (GCompareFunc)g_strcmp0))
        g_cond_wait(&ended, &lock);
    checking = g_list_prepend(checking, (void *)turn);
    return turn;
}

static void turn_end(Turn turn) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    checking = g_list_remove(checking, turn);
    g_cond_broadcast(&ended);
}
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Turn, turn_end, NULL)

static void keep(const Audit *audit, void *kept) {
    *(json_t **)kept = audit_to_json(audit);
}

json_t *catalog_audit(const Actor *actor, Challenge *challenge, GError **error) {
    if (*error || !dispatcher_accepts(scheduler_dispatcher(), challenge->kind, error))
        return NULL;
    G_GNUC_UNUSED g_auto(Turn) turn = turn_take(actor);
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, challenge);
    json_t *audit = NULL;
    audit_challenges(one, scheduler_dispatcher(), keep, &audit);
    return audit;
}

bool catalog_calibrate(const Actor *actor, Challenge *challenge, GError **error) {
    if (!catalog_check_limits(challenge, error))
        return false;
    G_GNUC_UNUSED g_auto(Turn) turn = turn_take(actor);
    return challenge_calibrate(challenge, scheduler_dispatcher(), error);
}
