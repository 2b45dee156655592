#include "runner/run.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/list.h"
#include "runner/builds.h"
#include "runner/ending.h"
#include "runner/parcel.h"
#include "runner/pool.h"
#include "runner/testimony.h"

enum {
    QUOTED_ERROR_BYTES = 2000
};

typedef struct {
    Task *task;
    const JobRun *run;
    const Program *program;
    RunOutcome *outcome;
} Attempt;

static void set_verdict(RunOutcome *outcome, Verdict verdict, const char *message) {
    g_free(outcome->message);
    outcome->verdict = verdict;
    outcome->message = verdict == VERDICT_ACCEPTED ? NULL : g_strdup(message);
}

void run_fail_all(const Task *task, const JobRun *run, RunOutcome *outcome, Verdict verdict,
                  const char *message) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (task->job->kind == TEST_UNIT)
        task->toolchain->language->driver->list_tests(run, names);
    if (!names->len)
        g_ptr_array_add(names, g_strdup(run->name));
    FOR_EACH (char, name, names)
        run_outcome_add_test(outcome, name, verdict, message);
    set_verdict(outcome, verdict, message);
}

static bool has_failed_test(const Testimony *testimony) {
    FOR_EACH (Planned, test, testimony->tests)
        if (test->verdict != VERDICT_ACCEPTED)
            return true;
    return false;
}

/* What went wrong with the run as a whole. A limit outranks the harness's word, and tampering
 * outranks both. */
static void judge_run(const Attempt *attempt, const Testimony *testimony, Ending ending,
                      bool over_limit) {
    RunOutcome *outcome = attempt->outcome;
    outcome->tampered = testimony->tampered;
    bool status_is_explained = testimony->finished && !over_limit && has_failed_test(testimony);
    if (testimony->tampered || (testimony->verdict != VERDICT_ACCEPTED && !over_limit))
        set_verdict(outcome, testimony->verdict, testimony->message);
    else if (ending.verdict != VERDICT_ACCEPTED && !status_is_explained)
        set_verdict(outcome, ending.verdict, ending.message);
    else if (attempt->task->job->kind != TEST_CASES && !testimony->finished)
        set_verdict(outcome, VERDICT_RUNTIME_ERROR, "exited before the tests had finished");
}

static void add_planned_tests(const Testimony *testimony, RunOutcome *outcome) {
    bool run_failed = outcome->verdict != VERDICT_ACCEPTED;
    Verdict unreported = run_failed ? outcome->verdict : VERDICT_RUNTIME_ERROR;
    const char *why = run_failed ? outcome->message : "the test did not run";
    FOR_EACH (Planned, test, testimony->tests) {
        /* Dropping a name cannot take back its failure. */
        if (test->dropped && test->verdict == VERDICT_ACCEPTED)
            continue;
        if (test->reported && !testimony->tampered) {
            run_outcome_add_test(outcome, test->name, test->verdict, test->message);
            continue;
        }
        run_outcome_add_test(outcome, test->name, unreported, why);
        if (!testimony->tampered && testimony->verdict == VERDICT_ACCEPTED)
            why = "the test did not run";
    }
}

static void judge_unit_tests(const Attempt *attempt, const Testimony *testimony) {
    RunOutcome *outcome = attempt->outcome;
    add_planned_tests(testimony, outcome);
    if (!outcome->tests->len) {
        bool explained = outcome->verdict != VERDICT_ACCEPTED;
        g_autofree char *message = g_strdup(explained ? outcome->message : "no test was found");
        run_fail_all(attempt->task, attempt->run, outcome,
                     explained ? outcome->verdict : VERDICT_RUNTIME_ERROR, message);
    }
    FOR_EACH (TestOutcome, test, outcome->tests) {
        if (test->verdict == VERDICT_ACCEPTED)
            continue;
        if (outcome->verdict == VERDICT_ACCEPTED)
            set_verdict(outcome, test->verdict, test->message);
        return;
    }
    /* A run that fails after its last test must not earn full marks. */
    TestOutcome *last = outcome->tests->pdata[outcome->tests->len - 1];
    last->verdict = outcome->verdict;
    last->message = g_strdup(outcome->message);
}

static GBytes *take_stream(BoxReport *report, Stream stream) {
    gsize size;
    guint8 *data = g_byte_array_steal(report->streams[stream], &size);
    return g_bytes_new_take(data, size);
}

static void copy_evidence(const Attempt *attempt, Box *box) {
    RunOutcome *outcome = attempt->outcome;
    BoxReport *report = &box->report;
    outcome->exit_code = report->exit_code;
    outcome->signal = report->signal;
    outcome->cpu_us = report->cpu_us;
    outcome->wall_us = report->wall_us;
    outcome->memory_kb = report->memory_kb;
    outcome->out = take_stream(report, STREAM_OUT);
    outcome->err = take_stream(report, STREAM_ERR);
    for (char **name = attempt->task->job->return_files; name && *name; name++)
        box_take(box, *name, attempt->run->limits.output_kb, outcome->files);
}

static GBytes *pack_parcel(const Attempt *attempt, Secrets secrets) {
    g_autoptr(GPtrArray) fields = files_new();
    TestKind kind = attempt->task->job->kind;
    if (kind != TEST_CASES)
        files_add_text(fields, "key", secrets.key);
    if (kind == TEST_SCRIPT)
        files_add_text(fields, "proof", secrets.proof);
    for (char **argument = attempt->run->arguments; argument && *argument; argument++)
        files_add_text(fields, "argument", *argument);
    files_extend(fields, attempt->program->parcel);
    if (kind != TEST_CASES)
        builds_add_memo(attempt->task, attempt->run, fields);
    return parcel_pack(fields);
}

/* A large runtime takes a while to exit, and a cgroup already knows all that its exit would tell.
 */
static bool may_leave_early(const Job *job, Start start, const Lease *lease) {
    return job->kind == TEST_UNIT && start != START_HARNESS && lease->launcher->cgroup &&
           !job->return_files;
}

/* Until a warm harness begins, nothing submitted has run: what it wrote is its own, and a failure
 * is ours or the challenge's. */
static bool accept_beginning(const Attempt *attempt, const Testimony *testimony, BoxReport *report,
                             Ending ending, GError **error) {
    if (testimony->begun) {
        builds_keep_memo(attempt->task, attempt->run, testimony->memo);
        return true;
    }
    if (testimony->verdict == VERDICT_RUNNER_UNAVAILABLE)
        return fail(error, ERROR_INPUT, "the tests themselves do not parse: %s",
                    attempt->run->hidden ? "a hidden one has a syntax error" : testimony->message);
    g_autoptr(GBytes) said = take_stream(report, STREAM_ERR);
    g_autofree char *excerpt = bytes_excerpt(said, QUOTED_ERROR_BYTES);
    return fail(error, ERROR_UNAVAILABLE, "the harness did not begin: %s\n%s", ending.message,
                excerpt);
}

static bool judge(const Attempt *attempt, Box *box, Start start, Secrets secrets, GError **error) {
    TestKind kind = attempt->task->job->kind;
    BoxReport *report = &box->report;
    g_autoptr(GBytes) records = take_stream(report, STREAM_RECORDS);
    g_auto(Testimony) testimony;
    testimony_read(&testimony, bytes_span(records), kind, secrets);
    Ending ending = ending_of(report, &attempt->run->limits, start != START_PLAIN);
    if (start == START_AHEAD || start == START_FORKED) {
        if (!accept_beginning(attempt, &testimony, report, ending, error))
            return false;
    } else if (!testimony.begun) {
        /* A harness that is linked into the program can be forestalled by the solution. */
        testimony.verdict = VERDICT_ACCEPTED;
    }
    copy_evidence(attempt, box);
    judge_run(attempt, &testimony, ending, report->state > BOX_EXITED);
    RunOutcome *outcome = attempt->outcome;
    if (kind == TEST_UNIT)
        judge_unit_tests(attempt, &testimony);
    else
        run_outcome_add_test(outcome, attempt->run->name, outcome->verdict, outcome->message);
    return true;
}

static bool try_run(const Order *order, void *data, GError **error) {
    const Attempt *attempt = data;
    Start start = order->recipe.command->start;
    g_autofree char *key = start == START_PLAIN ? NULL : random_token();
    g_autofree char *proof = start == START_PLAIN ? NULL : random_token();
    g_autoptr(GBytes) parcel = key ? pack_parcel(attempt, (Secrets){key, proof}) : NULL;
    g_autoptr(Lease) lease = pool_take(order, error);
    if (!lease)
        return false;
    BoxWatch watch = {order->recipe.limits, parcel, .cancel_fd = order->cancel_fd};
    if (may_leave_early(attempt->task->job, start, lease))
        watch.satisfied = testimony_seems_done;
    if (!box_watch(lease->box, &watch, error) ||
        !judge(attempt, lease->box, start, (Secrets){key, proof}, error))
        return false;
    pool_return_later(g_steal_pointer(&lease));
    return true;
}

bool run_command(Task *task, const JobRun *run, Command *command, GError **error) {
    command->merges_streams = run->merges_streams;
    return task->toolchain->language->driver->command(task, &run->limits, command, error);
}

bool run_program(Task *task, const JobRun *run, const Program *program, RunOutcome *outcome,
                 GError **error) {
    g_auto(Command) command;
    command_init(&command);
    if (!run_command(task, run, &command, error))
        return false;
    if (command.start == START_PLAIN)
        command_add_all(&command, (const char *const *)run->arguments);
    g_autoptr(GPtrArray) files = files_new();
    files_extend(files, program->files);
    if (task->job->kind != TEST_UNIT)
        files_extend(files, run->files);
    Order order = {
        {task->toolchain, &command, &run->limits}, files, run->input, .cancel_fd = task->cancel_fd};
    return pool_retry(try_run, order, &(Attempt){task, run, program, outcome}, error);
}
