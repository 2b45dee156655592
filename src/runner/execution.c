#include "runner/execution.h"

#include <sys/eventfd.h>

#include "base/error.h"
#include "base/fd.h"
#include "base/list.h"
#include "runner/builds.h"
#include "runner/checker.h"
#include "runner/pool.h"
#include "runner/run.h"

enum {
    /* Lets a command that had only one job end before runtimes are started for the next. */
    RESTOCK_DELAY_US = 20000,
};

struct Execution {
    Job *job;
    Task task;
    GPtrArray *programs; /* for each run */
    Outcome *outcome;
    GMutex lock; /* over `fault` and the task's cancel_fd */
    GError *fault;
};

Execution *execution_new(Job *job) {
    Execution *execution = g_new0(Execution, 1);
    execution->job = job;
    execution->task = (Task){job, NULL, -1};
    execution->programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_unref);
    execution->outcome = outcome_new();
    g_mutex_init(&execution->lock);
    return execution;
}

/* The first fault decides the outcome, and ends the other runs. */
static void record_fault(Execution *execution, const GError *error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&execution->lock);
    if (!execution->fault)
        execution->fault = g_error_copy(error);
    if (execution->task.cancel_fd >= 0)
        (void)eventfd_write(execution->task.cancel_fd, 1);
}

static bool has_fault(Execution *execution) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&execution->lock);
    return execution->fault != NULL;
}

void execution_cancel(Execution *execution) {
    g_autoptr(GError) error = g_error_new_literal(ASSAY_ERROR, ERROR_UNAVAILABLE, "cancelled");
    record_fault(execution, error);
}

static bool check_job(const Job *job, const Language *language, GError **error) {
    if (!language)
        return fail(error, ERROR_INPUT, "there is no language \"%s\"", job->language);
    if (!language_supports(language, job->kind))
        return fail(error, ERROR_INPUT, "%s has no %s tests", language->title,
                    test_kind_name(job->kind));
    if (job->runs->len && !job->files->len)
        return fail(error, ERROR_INPUT, "the job has no solution");
    const Checker *checker = &job->checker;
    if (checker->kind == CHECKER_PROGRAM &&
        !(checker->language && language_find_runnable(checker->language) && checker->files->len))
        return fail(error, ERROR_INPUT, "the checker needs a known language and a file");
    FOR_EACH (JobRun, run, job->runs)
        if (run->limits.memory_kb < (int64_t)language->least_memory_mib * 1024)
            return fail(error, ERROR_INPUT, "%s needs a memory limit of at least %d MiB",
                        language->title, language->least_memory_mib);
    return true;
}

/* Has runtimes for this job's runs started by idle slots. */
static bool expect_runs(Execution *execution, int64_t delay_us, GError **error) {
    const GPtrArray *runs = execution->job->runs;
    if (!runs->len)
        return true;
    const JobRun *first = runs->pdata[0];
    g_auto(Command) command;
    command_init(&command);
    Task *task = &execution->task;
    if (!run_command(task, first, &command, error))
        return false;
    pool_expect(&(Recipe){task->toolchain, &command, &first->limits}, runs->len, delay_us);
    return true;
}

static bool prepare(Execution *execution, GError **error) {
    const Language *language = language_find_runnable(execution->job->language);
    if (!check_job(execution->job, language, error) ||
        !(execution->task.toolchain = toolchain_of(language, error)))
        return false;
    int cancel_fd = eventfd(0, EFD_CLOEXEC);
    if (cancel_fd < 0)
        return fail_errno(error, ERROR_UNAVAILABLE, "cannot make an event");
    g_mutex_lock(&execution->lock);
    execution->task.cancel_fd = cancel_fd;
    g_mutex_unlock(&execution->lock);
    return expect_runs(execution, 0, error);
}

void execution_prepare(Execution *execution) {
    g_autoptr(GError) error = NULL;
    if (!has_fault(execution) && !prepare(execution, &error))
        record_fault(execution, error);
}

static void show_log(Outcome *outcome, const Program *program) {
    if (!outcome->compile_output && program->log->len)
        outcome->compile_output = g_utf8_make_valid(program->log->str, (gssize)program->log->len);
    if (program->rejected)
        outcome->verdict = VERDICT_COMPILE_ERROR;
}

/* What the compiler says of hidden tests is never shown, so if nothing else has shown that the
 * solution compiles, it is compiled alone. */
static bool build(Execution *execution, GError **error) {
    const Job *job = execution->job;
    Outcome *outcome = execution->outcome;
    bool compiles = false;
    FOR_EACH (JobRun, run, job->runs) {
        bool alone = job->kind == TEST_CASES;
        Program *program = alone && compiles
                               ? g_atomic_rc_box_acquire(execution->programs->pdata[0])
                               : builds_get(&execution->task, alone ? NULL : run, error);
        if (!program)
            return false;
        g_ptr_array_add(execution->programs, program);
        if (alone || !run->hidden) {
            if (program->rejected)
                g_clear_pointer(&outcome->compile_output, g_free);
            show_log(outcome, program);
        } else if (program->rejected && !compiles) {
            g_autoptr(Program) solution = builds_get(&execution->task, NULL, error);
            if (!solution)
                return false;
            show_log(outcome, solution);
        }
        if (outcome->verdict == VERDICT_COMPILE_ERROR)
            break;
        compiles = true;
        outcome_add_run(outcome);
    }
    return true;
}

unsigned execution_build(Execution *execution) {
    g_autoptr(GError) error = NULL;
    int64_t began_us = g_get_monotonic_time();
    if (!has_fault(execution) && !build(execution, &error))
        record_fault(execution, error);
    execution->outcome->build_us = g_get_monotonic_time() - began_us;
    bool runnable = !has_fault(execution) && execution->outcome->verdict == VERDICT_ACCEPTED;
    return runnable ? execution->job->runs->len : 0;
}

static Outcome *run_checker(const Job *job, const void *solution_task, GError **error) {
    Task task = {job, toolchain_of(language_find_runnable(job->language), error),
                 ((const Task *)solution_task)->cancel_fd};
    g_autoptr(Program) program = task.toolchain ? builds_get(&task, NULL, error) : NULL;
    if (!program)
        return NULL;
    g_autoptr(Outcome) outcome = outcome_new();
    show_log(outcome, program);
    bool ok = program->rejected ||
              run_program(&task, job->runs->pdata[0], program, outcome_add_run(outcome), error);
    return ok ? g_steal_pointer(&outcome) : NULL;
}

/* The first run shows whether the solution parses. If a hidden one could say so too, a solution
 * that has seen hidden tests could choose a verdict that has no score and shows its message. */
static void deny_compile_error(RunOutcome *outcome) {
    if (outcome->verdict == VERDICT_COMPILE_ERROR)
        outcome->verdict = VERDICT_RUNTIME_ERROR;
    FOR_EACH (TestOutcome, test, outcome->tests)
        if (test->verdict == VERDICT_COMPILE_ERROR)
            test->verdict = VERDICT_RUNTIME_ERROR;
}

bool execution_run(Execution *execution, unsigned index) {
    Task *task = &execution->task;
    const JobRun *run = task->job->runs->pdata[index];
    const Program *program = execution->programs->pdata[index];
    RunOutcome *outcome = execution->outcome->runs->pdata[index];
    g_autoptr(GError) error = NULL;
    if (program->rejected)
        run_fail_all(task, run, outcome, VERDICT_WRONG_ANSWER,
                     "the hidden tests do not compile against the solution");
    else if (!run_program(task, run, program, outcome, &error) ||
             !checker_judge(&task->job->checker, run, outcome, (CheckerRunner){run_checker, task},
                            &error))
        record_fault(execution, error);
    if (run->hidden && index > 0)
        deny_compile_error(outcome);
    return !error && outcome->verdict != VERDICT_COMPILE_ERROR &&
           (outcome->verdict == VERDICT_ACCEPTED || !task->job->stop_at_failure);
}

Outcome *execution_finish(Execution *execution, unsigned runs_done) {
    Outcome *outcome = execution->outcome;
    if (execution->fault) {
        outcome_free(outcome);
        outcome = outcome_unavailable(execution->fault->message);
    } else {
        g_ptr_array_set_size(outcome->runs, (int)runs_done);
        outcome_sum_up(outcome, execution->job->stop_at_failure);
        (void)expect_runs(execution, RESTOCK_DELAY_US, NULL);
    }
    const Toolchain *toolchain = execution->task.toolchain;
    outcome->toolchain = g_strdup(toolchain ? toolchain->version : NULL);
    outcome->toolchain_id = g_strdup(toolchain ? toolchain->id : NULL);
    fd_close(&execution->task.cancel_fd);
    g_clear_error(&execution->fault);
    g_mutex_clear(&execution->lock);
    g_ptr_array_unref(execution->programs);
    job_free(execution->job);
    g_free(execution);
    return outcome;
}
