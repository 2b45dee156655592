#include "http/loop.h"

#include <sys/eventfd.h>

#include "http/answer.h"

enum {
    QUICK_THREADS_PER_CORE = 4, /* they wait for the database alone */
    WAITING_THREADS = 256,
    BULK_THREADS = 256,
};

typedef struct {
    void (*function)(void *data);
    void *data;
} Errand;

static struct {
    GMutex lock;
    GArray *errands;
    int bell;
    GThreadPool *quick, *waiting, *bulk;
    unsigned unanswered;
} loop;

void loop_post(void (*function)(void *data), void *data) {
    g_mutex_lock(&loop.lock);
    bool first = g_array_append_vals(loop.errands, &(Errand){function, data}, 1)->len == 1;
    g_mutex_unlock(&loop.lock);
    if (first)
        (void)eventfd_write(loop.bell, 1);
}

static void run_errands(int bell, G_GNUC_UNUSED short events, G_GNUC_UNUSED void *data) {
    eventfd_t unused;
    (void)eventfd_read(bell, &unused);
    g_mutex_lock(&loop.lock);
    size_t count;
    g_autofree Errand *errands = g_array_steal(loop.errands, &count);
    g_mutex_unlock(&loop.lock);
    for (size_t i = 0; i < count; i++)
        errands[i].function(errands[i].data);
}

static void take_back(void *data) {
    g_autofree Errand *errand = data;
    loop.unanswered--;
    errand->function(errand->data);
}

static void work(void *data, G_GNUC_UNUSED void *unused) {
    Request *request = ((Errand *)data)->data;
    answer(request);
    if (!request->is_streaming)
        answer_record(request);
    loop_post(take_back, data);
}

void loop_answer(Request *request, void (*then)(void *request)) {
    RouteFlags flags = request->match.route ? request->match.route->flags : 0;
    loop.unanswered++;
    g_thread_pool_push(flags & ROUTE_BULK    ? loop.bulk
                       : flags & ROUTE_WAITS ? loop.waiting
                                             : loop.quick,
                       g_memdup2(&(Errand){then, request}, sizeof(Errand)), NULL);
}

unsigned loop_unanswered(void) {
    return loop.unanswered;
}

struct event_base *loop_open(void) {
    struct event_config *config = event_config_new();
    event_config_set_flag(config, EVENT_BASE_FLAG_EPOLL_USE_CHANGELIST);
    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    loop.errands = g_array_new(false, false, sizeof(Errand));
    loop.bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    event_add(event_new(base, loop.bell, EV_READ | EV_PERSIST, run_errands, NULL), NULL);
    /* A thread that has nothing to do is kept for a while, since starting one costs a request. */
    g_thread_pool_set_max_unused_threads(WAITING_THREADS);
    loop.quick = g_thread_pool_new(work, NULL, QUICK_THREADS_PER_CORE * (int)g_get_num_processors(),
                                   true, NULL);
    loop.waiting = g_thread_pool_new(work, NULL, WAITING_THREADS, false, NULL);
    loop.bulk = g_thread_pool_new(work, NULL, BULK_THREADS, false, NULL);
    return base;
}
