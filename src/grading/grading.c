#include "grading/grading.h"

#include <math.h>

#include "base/bytes.h"
#include "base/digest.h"
#include "base/list.h"
#include "base/settings.h"
#include "challenge/contract.h"

enum {
    EXCERPT_BYTES = 64 * 1024,
    /* Part of every yardstick. Raise it when the same outcome, or the same sample, would score
     * differently. */
    RULES_VERSION = 1,
};

GPtrArray *grading_tests(const Grading *grading) {
    GPtrArray *chosen = g_ptr_array_new();
    FOR_EACH (Test, test, challenge_tests(grading->challenge, grading->variant))
        if (grading->visible_only ? test_is_visible(test) : test->visibility != VISIBILITY_EXAMPLE)
            g_ptr_array_add(chosen, test);
    return chosen;
}

bool grading_has_tests(const Grading *grading) {
    g_autoptr(GPtrArray) tests = grading_tests(grading);
    return tests->len > 0;
}

typedef struct {
    int64_t cpu_ms, memory_kb; /* 0 where the challenge's own limit holds */
} Overrides;

static Overrides read_overrides(const Variant *variant) {
    int64_t cpu_ms = llround(1000 * setting_number("time-limit"));
    return (Overrides){cpu_ms ? cpu_ms : variant->cpu_ms,
                       llround(1024 * setting_number("memory-limit"))};
}

static Limits limits_in_force(const Test *test, Overrides overrides) {
    Limits limits = test->limits;
    if (overrides.cpu_ms)
        limits_set_cpu(&limits, overrides.cpu_ms);
    if (overrides.memory_kb)
        limits.memory_kb = overrides.memory_kb;
    return limits;
}

Limits grading_limits(const Variant *variant, const Test *test) {
    return limits_in_force(test, read_overrides(variant));
}

static bool belongs_to_challenge(const Grading *grading, const char *name) {
    FOR_EACH (Test, test, challenge_tests(grading->challenge, grading->variant))
        if (files_find(test->files, name))
            return true;
    return files_find(grading->variant->support, name) != NULL;
}

/* A script starts on a line of its own, however the solution ends. */
static GBytes *ending_in_newline(GBytes *content) {
    Span text = bytes_span(content);
    if (text.size == 0 || text.data[text.size - 1] == '\n')
        return g_bytes_ref(content);
    GString *ended = g_string_new_len(text.data, (gssize)text.size);
    return g_string_free_to_bytes(g_string_append_c(ended, '\n'));
}

static void add_solution(Job *job, const Grading *grading, const GPtrArray *solution) {
    const File *entry = solution->pdata[0];
    g_autoptr(GBytes) content =
        job->kind == TEST_SCRIPT ? ending_in_newline(entry->content) : g_bytes_ref(entry->content);
    files_add(job->files, entry->name, content);
    FOR_EACH (File, file, solution)
        if (!files_find(job->files, file->name) && !belongs_to_challenge(grading, file->name))
            files_add(job->files, file->name, file->content)->executable = file->executable;
    files_extend(job->files, grading->variant->support);
    if (grading->challenge->contract == CONTRACT_SOLVE)
        contract_add_caller(grading->challenge, grading->variant, job->files);
}

Job *grading_job(const Grading *grading, const GPtrArray *solution) {
    const Variant *variant = grading->variant;
    Job *job = job_new(variant->language->name, grading->challenge->kind);
    add_solution(job, grading, solution);
    job->exports = g_strdupv(variant->exports);
    job->compiler_options = g_strdupv(variant->compiler_options);
    job->stop_at_failure = grading->stop_at_failure;
    checker_copy(&job->checker, &grading->challenge->checker);
    Overrides overrides = read_overrides(grading->variant);
    g_autoptr(GPtrArray) tests = grading_tests(grading);
    FOR_EACH (Test, test, tests) {
        JobRun *run = job_add_run(job, test->name);
        run->hidden = test->visibility == VISIBILITY_HIDDEN;
        run->limits = limits_in_force(test, overrides);
        run->arguments = g_strdupv(test->arguments);
        run->input = bytes_ref(test->input);
        run->expected = bytes_ref(test->expected);
        run->checker_arguments = g_strdupv(test->checker_arguments);
        files_extend(run->files, test->files);
        run->script = bytes_ref(test->script);
    }
    return job;
}

char *grading_yardstick(const Grading *grading, const char *toolchain_id) {
    Digest digest;
    digest_init(&digest);
    digest_add_number(&digest, RULES_VERSION);
    digest_add_text(&digest, grading->challenge->version);
    digest_add_text(&digest, grading->variant->language->name);
    Overrides overrides = read_overrides(grading->variant);
    g_autoptr(GPtrArray) tests = grading_tests(grading);
    FOR_EACH (Test, test, tests) {
        Limits limits = limits_in_force(test, overrides);
        digest_add_text(&digest, test->name);
        digest_add(&digest, &limits, sizeof limits);
    }
    digest_add_text(&digest, toolchain_id);
    return digest_finish(&digest);
}

/* Takes `text`, which may be NULL. */
static void replace(char **field, char *text) {
    if (!text)
        return;
    g_free(*field);
    *field = text;
}

static void add_run(Result *result, const Grading *grading, const Test *test,
                    const RunOutcome *run) {
    const Challenge *challenge = grading->challenge;
    FOR_EACH (TestOutcome, seen, run->tests) {
        TestResult *added = result_add_test(result, seen->name, seen->verdict, seen->message);
        const TestWeight *rule = challenge_weight_rule(challenge, seen->name);
        added->hidden = !test_is_visible(test);
        added->weight = rule ? rule->weight : test->weight;
        result->passed += seen->verdict == VERDICT_ACCEPTED;
    }
    result->tampered |= run->tampered;
    result->time_ms += (double)run->cpu_us / 1000;
    result->slowest_ms = MAX(result->slowest_ms, (double)run->cpu_us / 1000);
    result->wall_ms += (double)run->wall_us / 1000;
    result->memory_kb = MAX(result->memory_kb, run->memory_kb);
}

static void add_output(Result *result, const Outcome *outcome) {
    const RunOutcome *shown = outcome->runs->pdata[0];
    FOR_EACH (RunOutcome, run, outcome->runs)
        if (shown->verdict == VERDICT_ACCEPTED && run->verdict != VERDICT_ACCEPTED)
            shown = run;
    replace(&result->out, bytes_excerpt(shown->out, EXCERPT_BYTES));
    replace(&result->err, bytes_excerpt(shown->err, EXCERPT_BYTES));
    if (!*result->message)
        replace(&result->message, g_strdup(shown->message));
}

/* The groups in which a case failed or was left out. */
static GHashTable *lost_groups(const GPtrArray *tests, const Outcome *outcome) {
    GHashTable *lost = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < tests->len; i++) {
        const Test *test = tests->pdata[i];
        const RunOutcome *run = i < outcome->runs->len ? outcome->runs->pdata[i] : NULL;
        if (test->group && (!run || run->verdict != VERDICT_ACCEPTED))
            g_hash_table_add(lost, test->group);
    }
    return lost;
}

static void add_runs(Result *result, const Grading *grading, const GPtrArray *tests,
                     const Outcome *outcome) {
    g_autoptr(GHashTable) lost = lost_groups(tests, outcome);
    double earned = 0, possible = 0;
    for (unsigned i = 0; i < tests->len; i++) {
        const Test *test = tests->pdata[i];
        if (i >= outcome->runs->len) {
            possible += test->weight;
            result->total++;
            continue;
        }
        unsigned first = result->tests->len;
        add_run(result, grading, test, outcome->runs->pdata[i]);
        bool counts = !test->group || !g_hash_table_contains(lost, test->group);
        for (unsigned j = first; j < result->tests->len; j++) {
            const TestResult *added = result->tests->pdata[j];
            possible += added->weight;
            earned += counts && added->verdict == VERDICT_ACCEPTED ? added->weight : 0;
            result->total++;
        }
    }
    result->score =
        possible > 0 ? 100 * (earned / possible) : 100.0 * result->passed / MAX(result->total, 1);
}

/* A verdict that the runs do not bear out is a runner's fault, never a pass. */
static bool is_complete(const Outcome *outcome, const GPtrArray *tests) {
    unsigned runs = outcome->runs->len;
    return runs > 0 && runs <= tests->len &&
           (runs == tests->len || outcome->verdict != VERDICT_ACCEPTED);
}

Result *grading_result(const Grading *grading, const Outcome *outcome) {
    g_autoptr(GPtrArray) tests = grading_tests(grading);
    bool trusted = verdict_is_trusted(outcome->verdict);
    if (trusted && !is_complete(outcome, tests))
        return result_new(VERDICT_RUNNER_UNAVAILABLE, "the runner did not report every run");
    Result *result = result_new(outcome->verdict, outcome->message);
    replace(&result->compile_output, g_strdup(outcome->compile_output));
    replace(&result->isolation, g_strdup(outcome->isolation));
    replace(&result->accounting, g_strdup(outcome->accounting));
    replace(&result->toolchain, g_strdup(outcome->toolchain));
    replace(&result->yardstick, grading_yardstick(grading, outcome->toolchain_id));
    if (trusted) {
        add_runs(result, grading, tests, outcome);
        add_output(result, outcome);
    }
    return result;
}
