#include "app/assessments/trial.h"

#include "app/assessments/signals.h"
#include "app/assessments/task_view.h"
#include "base/json.h"
#include "base/list.h"
#include "base/log.h"
#include "challenge/solution.h"
#include "grading/grading.h"
#include "runner/checker.h"

enum {
    SHOWN_BYTES = 12000,
    SHOWN_BYTES_OF_A_CASE = 4000,
};

/* A runner's own words may name its host, or quote a checker that has read a hidden case. */
#define UNAVAILABLE_MESSAGE \
    "The runner is unavailable, so nothing was scored. This is not your fault; try again."

static void set_excerpt(json_t *object, const char *key, GBytes *bytes, size_t most) {
    g_autofree char *text = bytes_excerpt(bytes, most);
    json_set_text(object, key, text);
}

static void set_cut_text(json_t *object, const char *key, const char *text) {
    g_autoptr(GBytes) bytes = bytes_from_text(text ? text : "");
    set_excerpt(object, key, bytes, SHOWN_BYTES);
}

static json_t *describe_tests(const Outcome *outcome) {
    json_t *results = json_array();
    FOR_EACH (RunOutcome, run, outcome ? outcome->runs : NULL) {
        /* Unit tests share one process, whose output and cost belong to none of them. */
        bool is_alone = run->tests->len == 1;
        FOR_EACH (TestOutcome, test, run->tests) {
            json_t *result = json_pack("{ss ss sb sf sI}", "name", test->name, "verdict",
                                       verdict_name(test->verdict), "is_passed",
                                       test->verdict == VERDICT_ACCEPTED, "time_ms",
                                       is_alone ? (double)run->cpu_us / 1000 : 0.0, "memory_kb",
                                       (json_int_t)run->memory_kb);
            set_cut_text(result, "message", test->message);
            set_excerpt(result, "stdout", is_alone ? run->out : NULL, SHOWN_BYTES_OF_A_CASE);
            set_excerpt(result, "stderr", is_alone ? run->err : NULL, SHOWN_BYTES_OF_A_CASE);
            json_array_append_new(results, result);
        }
    }
    return results;
}

static json_t *describe(const TrialRequest *request, const Trial *trial, const Outcome *outcome) {
    const Result *result = trial->result;
    bool is_fault = verdict_is_fault(result->verdict), is_custom = request->custom_input != NULL;
    g_autofree char *runner = g_strconcat("assay " ASSAY_VERSION, *result->toolchain ? ", " : "",
                                          result->toolchain, NULL);
    json_t *evidence = json_pack(
        "{ss so so si si sf sI ss}", "verdict", verdict_name(result->verdict), "violations",
        trial->analysis ? json_incref(trial->analysis->violations) : json_array(), "results",
        describe_tests(is_fault ? NULL : outcome), "visible_passed", is_custom ? 0 : result->passed,
        "visible_total", is_custom ? 0 : result->total, "time_ms", result->time_ms, "memory_kb",
        (json_int_t)result->memory_kb, "runner_version", runner);
    set_cut_text(evidence, "message", is_fault ? UNAVAILABLE_MESSAGE : result->message);
    set_cut_text(evidence, "compile_output", is_fault ? "" : result->compile_output);
    set_cut_text(evidence, "stdout", result->out);
    set_cut_text(evidence, "stderr", result->err);
    task_add_limits(evidence, request->challenge, request->variant);
    return evidence;
}

/* Takes `result`. */
static void conclude(Trial *trial, const TrialRequest *request, Result *result,
                     const Outcome *shown) {
    result_free(trial->result);
    json_decref(trial->evidence);
    trial->result = result;
    trial->evidence = describe(request, trial, shown);
    if (verdict_is_fault(result->verdict)) {
        json_t *fields = json_object();
        set_cut_text(fields, "error", result->message);
        log_event(LOG_WARNING, "a candidate's code could not be run", fields);
        signal_runner_failure(request->variant->language->name);
    }
}

static Job *job_for(const TrialRequest *request, const Grading *grading) {
    g_autoptr(GPtrArray) files =
        solution_from_code(request->variant, (Span){request->code, strlen(request->code)});
    return grading_job(grading, files);
}

/* A challenge of one case, which has the first visible case's limits and accepts any output. */
static Result *run_custom(const TrialRequest *request, Outcome **outcome) {
    const Test *first = request->challenge->cases->pdata[0];
    g_autoptr(GBytes) input = bytes_from_text(request->custom_input);
    Test custom = {.name = "Custom input", .weight = 1, .limits = first->limits, .input = input};
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_add(cases, &custom);
    Challenge alone = *request->challenge;
    alone.cases = cases;
    const Grading grading = {&alone, request->variant};
    g_autoptr(Job) job = job_for(request, &grading);
    *outcome = scheduler_run(request->ticket, job);
    return grading_result(&grading, *outcome);
}

static Result *run_visible(const TrialRequest *request, Outcome **outcome) {
    const Grading grading = {request->challenge, request->variant, .visible_only = true};
    g_autoptr(Job) job = job_for(request, &grading);
    *outcome = scheduler_run(request->ticket, job);
    return grading_result(&grading, *outcome);
}

static void add_runs(Outcome *whole, Outcome *part) {
    if (whole->verdict == VERDICT_ACCEPTED)
        whole->verdict = part->verdict;
    while (part->runs->len)
        g_ptr_array_add(whole->runs, g_ptr_array_steal_index(part->runs, 0));
}

/* The solution has compiled, and the checker has worked. If either now fails, it may be by the
 * solution's choice, after it has seen a hidden input. */
static bool is_provoked(const Outcome *outcome) {
    return outcome->verdict == VERDICT_COMPILE_ERROR ||
           (outcome->message && g_str_has_prefix(outcome->message, CHECKER_GAVE_NO_VERDICT));
}

/* So that a provoked failure costs its own test, and no other. False for a fault of ours. */
static bool run_one_by_one(const TrialRequest *request, const Job *job, Outcome *whole) {
    FOR_EACH (JobRun, run, job->runs) {
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        g_ptr_array_add(runs, run);
        Job single = *job;
        single.runs = runs;
        g_autoptr(Outcome) part = scheduler_run(request->ticket, &single);
        if (is_provoked(part)) {
            RunOutcome *failed = outcome_add_run(part);
            part->verdict = failed->verdict = VERDICT_WRONG_ANSWER;
            run_outcome_add_test(failed, run->name, VERDICT_WRONG_ANSWER, NULL);
        }
        if (!verdict_is_trusted(part->verdict))
            return false;
        add_runs(whole, part);
    }
    return true;
}

static bool printed_one_answer(const Outcome *outcome) {
    g_autofree char *first = NULL;
    FOR_EACH (RunOutcome, run, outcome->runs) {
        g_autofree char *answer = g_strstrip(bytes_to_text(run->out));
        if (first && *answer && !g_str_equal(first, answer))
            return false;
        if (!first && *answer)
            first = g_steal_pointer(&answer);
    }
    return true;
}

/* `outcome` has the visible runs, and gains the hidden ones. */
static void run_hidden(Trial *trial, const TrialRequest *request, Outcome *outcome) {
    const Grading grading = {request->challenge, request->variant};
    g_autoptr(Job) job = job_for(request, &grading);
    g_ptr_array_remove_range(job->runs, 0, MIN(outcome->runs->len, job->runs->len));
    g_autoptr(Outcome) hidden =
        job->runs->len ? scheduler_run(request->ticket, job) : outcome_new();
    bool ran = verdict_is_trusted(hidden->verdict);
    if (ran)
        add_runs(outcome, hidden);
    else if (is_provoked(hidden))
        ran = run_one_by_one(request, job, outcome);
    Result *result = ran ? grading_result(&grading, outcome)
                         : result_new(VERDICT_RUNNER_UNAVAILABLE, hidden->message);
    if (verdict_is_fault(result->verdict)) {
        conclude(trial, request, result, NULL);
        return;
    }
    result_free(trial->result);
    trial->result = result;
    trial->has_one_answer = job->kind == TEST_CASES && printed_one_answer(outcome);
}

static Result *refusal(const json_t *violations) {
    const json_t *first = json_array_get(violations, 0);
    g_autofree char *place = g_strdup_printf(" (line %d)", (int)json_integer_at(first, "line"));
    g_autofree char *message = g_strconcat("Blocked by policy: ", json_text_at(first, "message"),
                                           json_at(first, "line") ? place : "", NULL);
    return result_new(VERDICT_POLICY_BLOCKED, message);
}

Trial *trial_run(const TrialRequest *request) {
    int64_t started_us = g_get_monotonic_time();
    Trial *trial = g_new0(Trial, 1);
    g_autoptr(GBytes) source = bytes_from_text(request->code);
    g_autoptr(GError) error = NULL;
    g_autoptr(Outcome) outcome = NULL;
    trial->analysis = analysis_of(request->challenge, request->variant, source, &error);
    Result *result = error ? result_new(VERDICT_RUNNER_UNAVAILABLE, error->message)
                     : json_array_size(trial->analysis->violations)
                         ? refusal(trial->analysis->violations)
                     : request->custom_input ? run_custom(request, &outcome)
                                             : run_visible(request, &outcome);
    conclude(trial, request, result, outcome);
    if (request->is_final && outcome && verdict_is_trusted(result->verdict))
        run_hidden(trial, request, outcome);
    signal_run(request->variant->language->name, trial->result->verdict, started_us);
    return trial;
}

Trial *trial_unavailable(const TrialRequest *request, const char *reason) {
    Trial *trial = g_new0(Trial, 1);
    conclude(trial, request, result_new(VERDICT_RUNNER_UNAVAILABLE, reason), NULL);
    signal_run(request->variant->language->name, VERDICT_RUNNER_UNAVAILABLE,
               g_get_monotonic_time());
    return trial;
}

void trial_free(Trial *trial) {
    if (!trial)
        return;
    analysis_free(trial->analysis);
    json_decref(trial->evidence);
    result_free(trial->result);
    g_free(trial);
}
