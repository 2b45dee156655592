/* Compilers run in boxes too: afresh for each step, or resident. */
#include "runner/program.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"
#include "runner/ending.h"
#include "runner/parcel.h"
#include "runner/pool.h"

enum {
    MOST_LOG_BYTES = 64 << 10,
    COMPILER_DISK_KB = 256 << 10
};

static Limits compiler_limits(void) {
    Limits limits = limits_default(TEST_UNIT);
    limits.disk_kb = COMPILER_DISK_KB;
    return limits;
}

/* The first complaints are the ones that matter. */
static void append_log(Program *program, const void *text, size_t size) {
    size_t room = MOST_LOG_BYTES - MIN(program->log->len, MOST_LOG_BYTES);
    g_string_append_len(program->log, size ? text : "", (gssize)MIN(size, room));
}

static void reject(Program *program, const BoxReport *report, const Limits *limits) {
    program->rejected = true;
    if (report->state != BOX_EXITED || report->signal || !program->log->len)
        g_string_append_printf(program->log, "%sthe compiler failed: %s\n",
                               program->log->len ? "\n" : "",
                               ending_of(report, limits, true).message);
}

typedef struct {
    const Step *step;
    GBytes *request;
    Program *program;
    GPtrArray *outputs;
} Compilation;

static bool try_step(const Order *order, void *data, GError **error) {
    const Compilation *compilation = data;
    const Step *step = compilation->step;
    const Limits *limits = order->recipe.limits;
    g_autoptr(Lease) lease = pool_take(order, error);
    if (!lease ||
        !box_watch(lease->box, &(BoxWatch){limits, step->input, .cancel_fd = order->cancel_fd},
                   error))
        return false;
    const BoxReport *report = &lease->box->report;
    for (int i = STREAM_OUT; i <= STREAM_ERR; i++)
        append_log(compilation->program, report->streams[i]->data, report->streams[i]->len);
    if (report->state != BOX_EXITED || report->exit_code != 0) {
        reject(compilation->program, report, limits);
        return true;
    }
    if (step->keeps_folder)
        box_take_all(lease->box, limits->disk_kb, compilation->outputs);
    for (const char *const *name = step->outputs; name && *name; name++)
        box_take(lease->box, *name, limits->disk_kb, compilation->outputs);
    return true;
}

bool compile_step(Task *task, const Step *step, Program *program, GPtrArray *outputs,
                  GError **error) {
    Limits limits = compiler_limits();
    Order order = {{task->toolchain, step->command, &limits},
                   step->files,
                   .piped = step->input != NULL,
                   .cancel_fd = task->cancel_fd};
    return pool_retry(try_step, order, &(Compilation){step, NULL, program, outputs}, error);
}

static bool is_whole_parcel(const GByteArray *records) {
    return parcel_unpack(records, NULL);
}

/* Returns whether the compiler is willing to go on. */
static bool read_answer(const Compilation *compilation, const GByteArray *packed) {
    g_autoptr(GPtrArray) fields = files_new();
    parcel_unpack(packed, fields);
    FOR_EACH (File, field, fields) {
        Span content = bytes_span(field->content);
        if (g_str_equal(field->name, "log"))
            append_log(compilation->program, content.data, content.size);
        else if (g_str_equal(field->name, "rejected"))
            compilation->program->rejected = true;
        else if (!g_str_equal(field->name, "retire"))
            files_add(compilation->outputs, field->name, field->content);
    }
    return !files_find(fields, "retire");
}

static bool try_resident(const Order *order, void *data, GError **error) {
    const Compilation *compilation = data;
    const Limits *limits = order->recipe.limits;
    g_autoptr(Lease) lease = pool_take(order, error);
    const BoxWatch watch = {limits, compilation->request, true, is_whole_parcel, order->cancel_fd};
    if (!lease || !box_watch(lease->box, &watch, error))
        return false;
    BoxReport *report = &lease->box->report;
    if (is_whole_parcel(report->streams[STREAM_RECORDS])) {
        lease->reusable = read_answer(compilation, report->streams[STREAM_RECORDS]) &&
                          report->state == BOX_RUNNING;
    } else if (order->fresh) {
        reject(compilation->program, report, limits);
    } else {
        return fail(error, ERROR_UNAVAILABLE, "the resident compiler did not answer");
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        g_byte_array_set_size(report->streams[i], 0);
    return true;
}

bool compile_resident(Task *task, const Command *command, const GPtrArray *request,
                      Program *program, GPtrArray *reply, GError **error) {
    Limits limits = compiler_limits();
    g_autoptr(GBytes) packed = parcel_pack(request);
    Order order = {{task->toolchain, command, &limits}, .cancel_fd = task->cancel_fd};
    return pool_retry(try_resident, order, &(Compilation){NULL, packed, program, reply}, error);
}
