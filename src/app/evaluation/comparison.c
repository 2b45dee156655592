#include "app/evaluation/comparison.h"

#include <math.h>

#include "base/error.h"
#include "base/list.h"

#define SIGNIFICANCE 0.05

GPtrArray *runs_load(char *const *folders, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)scoreboard_free);
    for (; *folders; folders++) {
        Scoreboard *run = scoreboard_load(*folders, error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
    }
    return g_steal_pointer(&runs);
}

static void contender_free(void *data) {
    g_free(((Contender *)data)->title);
    g_free(data);
}

static bool has_namesake(const GPtrArray *runs, const ModelScore *model) {
    FOR_EACH (Scoreboard, run, runs)
        FOR_EACH (ModelScore, other, run->models)
            if (other != model && g_str_equal(other->name, model->name))
                return true;
    return false;
}

GPtrArray *contenders_of(const GPtrArray *runs) {
    GPtrArray *contenders = g_ptr_array_new_with_free_func(contender_free);
    FOR_EACH (Scoreboard, run, runs)
        FOR_EACH (ModelScore, model, run->models) {
            g_autofree char *title = model_score_title(model);
            g_autofree char *folder = g_filename_display_name(run->folder);
            Contender *contender = g_new(Contender, 1);
            *contender =
                (Contender){run, model,
                            has_namesake(runs, model) ? g_strconcat(title, " in ", folder, NULL)
                                                      : g_steal_pointer(&title)};
            g_ptr_array_add(contenders, contender);
        }
    return contenders;
}

static void comparison_free(void *data) {
    g_array_unref(((Comparison *)data)->flips);
    g_free(data);
}

static int by_size_of_change(const void *a, const void *b) {
    double first = fabs(((const Flip *)a)->change), second = fabs(((const Flip *)b)->change);
    return (first < second) - (first > second);
}

static Comparison *compare(const Contender *baseline, const Contender *other, unsigned k, Try try) {
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){baseline, other, .p_value = 1,
                               .flips = g_array_new(false, false, sizeof(Flip))};
    unsigned most = baseline->model->tasks->len + 1, count = 0, common = 0;
    g_autofree double *before = g_new(double, most), *after = g_new(double, most);
    g_autofree double *changes = g_new(double, most);
    FOR_EACH (TaskScore, first, baseline->model->tasks) {
        const TaskScore *second = g_hash_table_lookup(other->model->task_by_key, first->key);
        common += second != NULL;
        if (!second || first->graded < k || second->graded < k)
            continue;
        if (!g_str_equal(first->yardstick, second->yardstick) &&
            comparison->differing_yardsticks++ == 0)
            comparison->first_differing = first;
        before[count] = pass_at_k(first->graded, first->passed[try], k);
        after[count] = pass_at_k(second->graded, second->passed[try], k);
        Flip flip = {first, second, after[count] - before[count]};
        changes[count++] = flip.change;
        if (fabs(flip.change) > 1e-9)
            g_array_append_val(comparison->flips, flip);
    }
    comparison->tasks = count;
    comparison->unshared_tasks =
        baseline->model->tasks->len + other->model->tasks->len - common - count;
    g_array_sort(comparison->flips, by_size_of_change);
    if (count > 0) {
        comparison->baseline_score = estimate_mean(before, count);
        comparison->other_score = estimate_mean(after, count);
        comparison->difference = estimate_difference(changes, count);
        comparison->p_value = paired_p_value(changes, count);
    }
    return comparison;
}

GPtrArray *compare_with_first(const GPtrArray *contenders, unsigned k, Try try) {
    GPtrArray *comparisons = g_ptr_array_new_with_free_func(comparison_free);
    g_autofree double *p_values = g_new(double, contenders->len + 1);
    FOR_EACH (Contender, contender, contenders) {
        if (contender == contenders->pdata[0] || contender->model->fallback)
            continue;
        Comparison *comparison = compare(contenders->pdata[0], contender, k, try);
        p_values[comparisons->len] = comparison->p_value;
        g_ptr_array_add(comparisons, comparison);
    }
    adjust_p_values(p_values, comparisons->len);
    const double *adjusted = p_values;
    FOR_EACH (Comparison, comparison, comparisons) {
        comparison->p_value = *adjusted++;
        comparison->significant = comparison->p_value < SIGNIFICANCE;
    }
    return comparisons;
}

bool comparison_check(const Comparison *comparison, bool force, GError **error) {
    const char *first = comparison->baseline->title, *second = comparison->other->title;
    if (comparison->tasks == 0)
        return fail(error, ERROR_INPUT,
                    "%s and %s have no task in common with enough graded samples", first, second);
    return force || comparison->differing_yardsticks == 0 ||
           fail(error, ERROR_INPUT,
                "%s and %s were measured with different yardsticks on %u of %u tasks, such as %s: "
                "the tests, the limits or the toolchain differ",
                first, second, comparison->differing_yardsticks, comparison->tasks,
                comparison->first_differing->challenge);
}

json_t *comparison_to_json(const Comparison *comparison) {
    json_t *gained = json_array(), *lost = json_array();
    for (unsigned i = 0; i < comparison->flips->len; i++) {
        const Flip *flip = &g_array_index(comparison->flips, Flip, i);
        json_array_append_new(flip->change > 0 ? gained : lost,
                              json_pack("{ss ss sf}", "task_id", flip->baseline->challenge,
                                        "language", flip->baseline->language, "change",
                                        flip->change));
    }
    const Estimate *difference = &comparison->difference;
    return json_pack("{ss ss si si sf sf sf s[ff] sf sb si so so}", "baseline",
                     comparison->baseline->title, "model", comparison->other->title, "tasks",
                     (int)comparison->tasks, "unshared_tasks", (int)comparison->unshared_tasks,
                     "baseline_score", comparison->baseline_score.mean, "score",
                     comparison->other_score.mean, "difference", difference->mean, "interval",
                     difference->low, difference->high, "p_value", comparison->p_value,
                     "significant", comparison->significant, "differing_yardsticks",
                     (int)comparison->differing_yardsticks, "gained", gained, "lost", lost);
}
