#include "cli/score_text.h"

#include <string.h>

#include "base/json.h"
#include "base/list.h"
#include "base/terminal.h"
#include "grading/result.h"

enum {
    MOST_GROUPS = 12,
    MOST_SKIPPED = 40,
};

void print_safely(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = terminal_safe(text);
    fputs(safe, stdout);
}

void print_scores_as_json(const Scoreboard *scores) {
    FOR_EACH (ModelScore, model, scores->models)
        print_record(model_score_to_json(scores, model));
}

static void set_colour(Colour colour) {
    fputs(terminal_colour(stdout, colour), stdout);
}

static void print_verdict(Verdict verdict) {
    set_colour(verdict_colour(verdict));
    fputs(verdict_name(verdict), stdout);
    set_colour(COLOUR_NONE);
}

static void print_examples(const Scoreboard *scores, const FailureGroup *group) {
    unsigned shown = 0;
    for (; shown < EXAMPLES_PER_GROUP && group->examples[shown].challenge; shown++) {
        const FailedSample *example = &group->examples[shown];
        g_autofree char *name = scoreboard_task_name(scores, example->challenge, example->language);
        print_safely("%s%s", shown ? ", " : "", name);
    }
    fputs(shown == EXAMPLES_PER_GROUP && group->count > shown ? ", ..." : "", stdout);
}

static void print_failures(const Scoreboard *scores, const ModelScore *model) {
    const GPtrArray *groups = failures_to_show(model->failures);
    bool grouped = groups == model->failures->groups;
    unsigned left = model->failures->count, shown = 0;
    if (left == 0)
        return;
    g_autofree char *title = model_score_title(model);
    print_safely("Failures of %s%s\n", title, scores->attempts > 1 ? " at the first try" : "");
    FOR_EACH (FailureGroup, group, groups) {
        if (grouped && shown++ == MOST_GROUPS)
            break;
        left -= group->count;
        printf(grouped || group->count > 1 ? "  %u x " : "  ", group->count);
        print_verdict(group->verdict);
        fputs("  ", stdout);
        print_examples(scores, group);
        print_safely(*group->cause ? "\n      %s%s\n" : "\n",
                     grouped && group->count > 1 ? "e.g. " : "", group->cause);
    }
    if (left > 0)
        printf("  and %u more, of rarer causes\n", left);
    putchar('\n');
}

static void print_pass_rates(const Scoreboard *scores, const ModelScore *model, Try try) {
    g_autoptr(GArray) ks = model_score_ks(scores, model);
    for (unsigned i = 0; i < ks->len; i++) {
        Estimate score = {0};
        unsigned k = g_array_index(ks, unsigned, i);
        model_score_pass_at_k(model, k, try, &score);
        printf("  pass@%-3u %5.1f%%  (95%% interval %.1f to %.1f)", k, 100 * score.mean,
               100 * score.low, 100 * score.high);
        if (scores->attempts > 1)
            printf(try == TRY_FIRST ? "  first try" : "  repaired, within %u attempts",
                   scores->attempts);
        putchar('\n');
    }
    if (ks->len == 0 && try == TRY_FIRST)
        puts("  no score");
}

static const char *plural(unsigned count) {
    return count == 1 ? "" : "s";
}

static void print_model(const Scoreboard *scores, const ModelScore *model) {
    g_autofree char *title = model_score_title(model);
    print_safely("%s on %s: %u task%s, %u sample%s\n", title, scores->suite, model->tasks->len,
                 plural(model->tasks->len), model->samples, plural(model->samples));
    print_pass_rates(scores, model, TRY_FIRST);
    if (scores->attempts > 1)
        print_pass_rates(scores, model, TRY_LAST);
    const char *separator = "  ";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (model->verdicts[TRY_FIRST][verdict] == 0)
            continue;
        printf("%s%u ", separator, model->verdicts[TRY_FIRST][verdict]);
        print_verdict(verdict);
        separator = ", ";
    }
    fputs(model->samples > 0 ? "\n" : "", stdout);
    g_autofree char *usage = model_score_usage(model);
    if (usage)
        printf("  %s\n", usage);
    g_autoptr(GPtrArray) caveats = model_score_caveats(scores, model);
    set_colour(COLOUR_WARNING);
    FOR_EACH (char, caveat, caveats)
        print_safely("  %s\n", caveat);
    set_colour(COLOUR_NONE);
}

/* Neighbours that share a reason share its line. */
static void print_skipped(const Scoreboard *scores) {
    const json_t *skipped = json_at(scores->manifest, "skipped");
    size_t count = json_array_size(skipped), shown = MIN(count, MOST_SKIPPED);
    if (count == 0)
        return;
    printf("Skipped\n  ");
    for (size_t i = 0; i < shown; i++) {
        const char *reason = json_text_or_empty(json_array_get(skipped, i), "reason");
        print_safely("%s", json_text_or_empty(json_array_get(skipped, i), "name"));
        if (i + 1 < shown && json_text_is(json_array_get(skipped, i + 1), "reason", reason))
            fputs(", ", stdout);
        else
            print_safely(": %s\n%s", reason, i + 1 < count ? "  " : "");
    }
    if (shown < count)
        printf("and %zu more, which --json lists\n", count - shown);
    putchar('\n');
}

/* The scores come last, where the eye is when the command ends. */
void print_scores(const Scoreboard *scores) {
    FOR_EACH (ModelScore, model, scores->models)
        print_failures(scores, model);
    print_skipped(scores);
    FOR_EACH (ModelScore, model, scores->models) {
        fputs(model == scores->models->pdata[0] ? "" : "\n", stdout);
        print_model(scores, model);
    }
}
