/* What a scoreboard says about one model. */
#include <math.h>

#include "app/evaluation/scoreboard.h"
#include "base/json.h"
#include "base/list.h"

enum {
    FEWEST_TO_FAIL_ALIKE = 5
};

char *model_score_title(const ModelScore *model) {
    return g_strconcat(model->name, model->demo ? " (demo)" : "",
                       model->fallback ? " (fallback)" : "", NULL);
}

unsigned model_score_faults(const ModelScore *model, Try try) {
    unsigned count = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        count += verdict_is_fault(verdict) ? model->verdicts[try][verdict] : 0;
    return count;
}

unsigned model_score_pass_at_k(const ModelScore *model, unsigned k, Try try, Estimate *estimate) {
    g_autofree double *values = g_new(double, model->tasks->len + 1);
    bool partial = model->fallback || model->samples < model->planned_samples;
    unsigned count = 0;
    FOR_EACH (TaskScore, task, model->tasks) {
        if (task->samples < k && !partial)
            return 0;
        if (task->graded >= k)
            values[count++] = pass_at_k(task->graded, task->passed[try], k);
    }
    if (count > 0)
        *estimate = estimate_mean(values, count);
    return count;
}

double model_score_floor(const ModelScore *model, unsigned k) {
    double total = 0;
    FOR_EACH (TaskScore, task, model->tasks)
        total += task->samples >= k ? pass_at_k(task->samples, task->passed[TRY_FIRST], k) : 0;
    return total / MAX(model->tasks->len, 1);
}

const char *model_score_obstacle(const ModelScore *model) {
    const char *stopped = json_text_at(model->entry, "stopped");
    if (stopped || model->samples == 0 || model->samples > model_score_faults(model, TRY_FIRST))
        return stopped;
    return ((const FailureGroup *)model->failures->groups->pdata[0])->cause;
}

static GArray *asked_ks(const Scoreboard *scores) {
    GArray *ks = g_array_new(false, false, sizeof(unsigned));
    size_t i;
    const json_t *value;
    json_array_foreach (json_at(scores->manifest, "k"), i, value)
        g_array_append_vals(ks, &(unsigned){(unsigned)MAX(json_integer_value(value), 1)}, 1);
    return ks;
}

GArray *model_score_ks(const Scoreboard *scores, const ModelScore *model) {
    GArray *ks = asked_ks(scores);
    if (ks->len == 0)
        g_array_append_vals(ks, (const unsigned[]){1, 10, 100}, 3);
    Estimate unused;
    for (unsigned i = ks->len; i-- > 0;)
        if (!model_score_pass_at_k(model, g_array_index(ks, unsigned, i), TRY_FIRST, &unused))
            g_array_remove_index(ks, i);
    return ks;
}

char *model_score_usage(const ModelScore *model) {
    if (model->replies == 0 || model->demo)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%lld tokens in and %lld out; %.1f s a reply",
                    (long long)model->usage.input, (long long)model->usage.output,
                    (double)model->latency_ms / 1000 / model->replies);
    if (model->priced)
        g_string_append_printf(text, "; $%.*f", model->cost_usd < 1 ? 4 : 2, model->cost_usd);
    return g_string_free(g_string_append_c(text, '.'), false);
}

static unsigned graded_tasks(const ModelScore *model) {
    unsigned count = 0;
    FOR_EACH (TaskScore, task, model->tasks)
        count += task->graded > 0;
    return count;
}

G_GNUC_PRINTF(2, 3) static void say(GPtrArray *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void say_coverage(GPtrArray *caveats, const Scoreboard *scores, const ModelScore *model) {
    unsigned tasks = graded_tasks(model), faults = model_score_faults(model, TRY_FIRST);
    if (model->samples < model->planned_samples)
        say(caveats, "Unfinished: %u of %u samples have no result.",
            model->planned_samples - model->samples, model->planned_samples);
    if (faults > 0)
        say(caveats, "Left out of the score: %u of %u samples, lost to the provider or the runner.",
            faults, model->samples);
    if (model_score_faults(model, TRY_LAST) > faults)
        say(caveats, "Repairs cut short by the provider or the runner: %u.",
            model_score_faults(model, TRY_LAST) - faults);
    if (tasks > 0 && tasks < scores->suite_tasks)
        say(caveats, "Partial coverage: the score is over %u of the suite's %u tasks.", tasks,
            scores->suite_tasks);
    g_autoptr(GArray) asked = asked_ks(scores);
    g_autoptr(GArray) usual = model_score_ks(scores, model);
    const GArray *ks = asked->len > 0 ? asked : usual;
    for (unsigned i = 0; tasks > 0 && i < ks->len; i++) {
        Estimate unused;
        unsigned k = g_array_index(ks, unsigned, i);
        unsigned count = model_score_pass_at_k(model, k, TRY_FIRST, &unused);
        if (count == 0)
            say(caveats, "No pass@%u: it needs %u samples of every task.", k, k);
        else if (count < tasks)
            say(caveats, "pass@%u is over the %u tasks that have enough graded samples.", k, count);
    }
}

static void say_if_alike(GPtrArray *caveats, const ModelScore *model) {
    unsigned graded = model->samples - model_score_faults(model, TRY_FIRST);
    if (graded < FEWEST_TO_FAIL_ALIKE || model->verdicts[TRY_FIRST][VERDICT_ACCEPTED] > 0)
        return;
    const FailureGroup *largest = model->failures->groups->pdata[0];
    if ((!verdict_is_fault(largest->verdict) && largest->count >= 0.9 * graded) ||
        model->verdicts[TRY_FIRST][VERDICT_COMPILE_ERROR] == graded)
        say(caveats,
            "Warning: everything failed, and in the same way. Check %s before trusting "
            "this score.",
            model->replies > 0 ? "the prompt, the token limit and the toolchain"
                               : "the toolchain, and that chat text is in \"reply\" and whole "
                                 "programs are in \"solution\",");
}

GPtrArray *model_score_caveats(const Scoreboard *scores, const ModelScore *model) {
    GPtrArray *caveats = g_ptr_array_new_with_free_func(g_free);
    if (model->demo)
        say(caveats, "A demo, not a model: it copies the challenges' own right and wrong answers.");
    if (model->fallback)
        say(caveats, "Asked only where another model's provider failed.");
    if (json_is_true(json_at(scores->manifest, "unsafe")))
        say(caveats, "Run with no sandbox.");
    if (json_text_at(model->entry, "stopped"))
        say(caveats, "Stopped: %s.", json_text_at(model->entry, "stopped"));
    say_coverage(caveats, scores, model);
    if (model->truncated > 0)
        say(caveats, "Truncated by the token limit: %u of %u replies.", model->truncated,
            model->replies);
    int64_t cap = json_integer_at(scores->manifest, "options.max_tokens");
    if (cap > 0 && model->longest_reply > cap)
        say(caveats, "The server ignored the token limit.%s",
            g_str_has_prefix(model->name, "openai/")
                ? " The provider \"compatible\" sends it under its older name."
                : "");
    if (model->refused > 0)
        say(caveats, "Refused or blocked: %u of %u replies.", model->refused, model->replies);
    say_if_alike(caveats, model);
    return caveats;
}

static json_t *scores_to_json(const Scoreboard *scores, const ModelScore *model, Try try) {
    json_t *means = json_object(), *intervals = json_object(), *verdicts = json_object();
    g_autoptr(GArray) ks = model_score_ks(scores, model);
    for (unsigned i = 0; i < ks->len; i++) {
        Estimate estimate = {0};
        model_score_pass_at_k(model, g_array_index(ks, unsigned, i), try, &estimate);
        g_autofree char *k = g_strdup_printf("%u", g_array_index(ks, unsigned, i));
        json_object_set_new(means, k, json_real(estimate.mean));
        json_object_set_new(intervals, k, json_pack("[ff]", estimate.low, estimate.high));
    }
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (model->verdicts[try][verdict] > 0)
            json_object_set_new(verdicts, verdict_name(verdict),
                                json_integer(model->verdicts[try][verdict]));
    return json_pack("{si so so so si}", "passed", (int)model->verdicts[try][VERDICT_ACCEPTED],
                     "pass_at_k", means, "intervals", intervals, "verdicts", verdicts, "faults",
                     (int)model_score_faults(model, try));
}

static json_t *usage_to_json(const ModelScore *model) {
    const Usage *usage = &model->usage;
    json_t *cost = model->priced ? json_real(round(model->cost_usd * 1e9) / 1e9) : json_null();
    return json_pack("{sI sI sI sI so sI si si}", "input_tokens", (json_int_t)usage->input,
                     "cached_tokens", (json_int_t)usage->cached, "output_tokens",
                     (json_int_t)usage->output, "reasoning_tokens", (json_int_t)usage->reasoning,
                     "cost_usd", cost, "mean_latency_ms",
                     (json_int_t)(model->latency_ms / MAX(model->replies, 1)), "truncated",
                     (int)model->truncated, "refused", (int)model->refused);
}

json_t *model_score_to_json(const Scoreboard *scores, const ModelScore *model) {
    json_t *json = json_pack("{ss si si}", "model", model->name, "tasks", (int)model->tasks->len,
                             "samples", (int)model->samples);
    json_object_update_new(json, scores_to_json(scores, model, TRY_FIRST));
    if (scores->attempts > 1)
        json_object_set_new(json, "repaired", scores_to_json(scores, model, TRY_LAST));
    if (scores->generated)
        json_object_update_new(json, usage_to_json(model));
    json_t *notes = json_array();
    g_autoptr(GPtrArray) caveats = model_score_caveats(scores, model);
    FOR_EACH (char, caveat, caveats)
        json_array_append_new(notes, json_string(caveat));
    json_object_update_new(json, json_pack("{ss si si sb sb sO* so}", "suite", scores->suite,
                                           "suite_tasks", (int)scores->suite_tasks, "graded_tasks",
                                           (int)graded_tasks(model), "demo", model->demo,
                                           "fallback", model->fallback, "skipped",
                                           json_at(scores->manifest, "skipped"), "notes", notes));
    return json;
}
