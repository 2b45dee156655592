#include "app/evaluation/comparison.h"
#include "base/error.h"
#include "base/list.h"
#include "cli/command.h"
#include "cli/score_text.h"

enum {
    MOST_FLIPS = 25
};

static int k = 1;
static gboolean force, repaired, as_json;

static const GOptionEntry options[] = {
    {"pass-at", 'k', 0, G_OPTION_ARG_INT, &k, "Compare pass@K (1)", "K"},
    {"repaired", 0, 0, G_OPTION_ARG_NONE, &repaired, "Compare the scores after repair"},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Compare even if the yardsticks differ"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a line of JSON for each comparison"},
    {0},
};

static Try chosen_try(void) {
    return repaired ? TRY_LAST : TRY_FIRST;
}

static void print_flips(const Comparison *comparison, const char *heading, int sign) {
    unsigned count = 0;
    for (unsigned i = 0; i < comparison->flips->len; i++) {
        const Flip *flip = &g_array_index(comparison->flips, Flip, i);
        if (flip->change * sign < 0 || ++count > MOST_FLIPS)
            continue;
        g_autofree char *name = scoreboard_task_name(
            comparison->baseline->run, flip->baseline->challenge, flip->baseline->language);
        print_safely("%s    %s  %u/%u -> %u/%u\n", count == 1 ? heading : "", name,
                     flip->baseline->passed[chosen_try()], flip->baseline->graded,
                     flip->other->passed[chosen_try()], flip->other->graded);
    }
    if (count > MOST_FLIPS)
        printf("    and %u more, which --json lists\n", count - MOST_FLIPS);
}

static void print_score(const Estimate *score, const Contender *contender) {
    print_safely("  %5.1f%%  (%.1f to %.1f)  %s\n", 100 * score->mean, 100 * score->low,
                 100 * score->high, contender->title);
}

static void print_comparison(const Comparison *comparison, unsigned comparisons) {
    const Estimate *difference = &comparison->difference;
    print_safely("%s against %s: %spass@%d over %u shared tasks\n", comparison->other->title,
                 comparison->baseline->title, repaired ? "repaired " : "", k, comparison->tasks);
    print_score(&comparison->baseline_score, comparison->baseline);
    print_score(&comparison->other_score, comparison->other);
    printf("  Difference %+.1f points (95%% interval %+.1f to %+.1f): %ssignificant, p = %.2g%s\n",
           100 * difference->mean, 100 * difference->low, 100 * difference->high,
           comparison->significant ? "" : "not ", comparison->p_value,
           comparisons > 1 ? " after Holm's correction" : "");
    if (comparison->unshared_tasks > 0)
        printf("  Left out: %u tasks without enough graded samples on both sides.\n",
               comparison->unshared_tasks);
    if (comparison->differing_yardsticks > 0)
        printf("  Forced: the yardsticks differ on %u tasks.\n", comparison->differing_yardsticks);
    print_flips(comparison, "  Better on\n", 1);
    print_flips(comparison, "  Worse on\n", -1);
}

static bool check(const GPtrArray *comparisons, GError **error) {
    FOR_EACH (Comparison, comparison, comparisons) {
        if (comparison_check(comparison, force, error))
            continue;
        if (comparison->tasks > 0)
            g_prefix_error(error, "refusing to compare without --force: ");
        return false;
    }
    return comparisons->len > 0 ||
           fail(error, ERROR_INPUT, "name two results folders, or one that holds several models");
}

static int run(char **operands, GError **error) {
    if (k < 1)
        return fail(error, ERROR_INPUT, "-k: expected a positive number");
    g_autoptr(GPtrArray) runs = runs_load(operands, error);
    if (!runs)
        return ERROR_INPUT;
    g_autoptr(GPtrArray) contenders = contenders_of(runs);
    g_autoptr(GPtrArray) comparisons = compare_with_first(contenders, (unsigned)k, chosen_try());
    if (!check(comparisons, error))
        return ERROR_INPUT;
    FOR_EACH (Comparison, comparison, comparisons) {
        if (as_json) {
            print_record(comparison_to_json(comparison));
            continue;
        }
        fputs(comparison == comparisons->pdata[0] ? "" : "\n", stdout);
        print_comparison(comparison, comparisons->len);
    }
    return EXIT_PASSED;
}

const CliCommand compare_command = {
    .name = "compare",
    .operands = "DIR DIR...",
    .summary = "Compare evaluated models with the first, task by task",
    .options = options,
    .run = run,
};
