/* The report's summaries. The charts are inline SVG, measured in percent. */
#include "app/evaluation/export/html.h"
#include "base/json.h"
#include "base/list.h"

enum {
    MOST_CAUSES = 8,
    MOST_FLIPS = 60,
};

static void draw_whisker(FILE *out, double low, double high) {
    fprintf(out,
            "<line class=whisker x1=\"%.2f%%\" x2=\"%.2f%%\" y1=10 y2=10></line>"
            "<line class=whisker x1=\"%.2f%%\" x2=\"%.2f%%\" y1=5 y2=15></line>"
            "<line class=whisker x1=\"%.2f%%\" x2=\"%.2f%%\" y1=5 y2=15></line>",
            low, high, low, low, high, high);
}

static void score_row(FILE *out, const char *title, const ModelScore *model, unsigned k, Try try) {
    Estimate score = {0};
    unsigned tasks = model_score_pass_at_k(model, k, try, &score);
    markup_print(out,
                 "<tr><td class=name>%s<td class=figure>pass@%u%s<td class=figure><b>%.1f%%</b>"
                 "<td class=chart><svg aria-hidden=true><rect class=track width=100%% height=20 "
                 "rx=4></rect><rect class=%s width=\"%.2f%%\" height=20 rx=4></rect>",
                 title, k, try == TRY_LAST ? " repaired" : "", 100 * score.mean,
                 try == TRY_LAST ? "repaired" : "bar", 100 * score.mean);
    draw_whisker(out, 100 * score.low, 100 * score.high);
    fprintf(out, "</svg><td class=\"figure soft\">%.1f to %.1f, over %u tasks\n", 100 * score.low,
            100 * score.high, tasks);
}

void html_scores(FILE *out, const GPtrArray *contenders) {
    fputs("<section><h2>Scores</h2><p class=soft>Whiskers are 95% intervals over tasks.<table>\n",
          out);
    FOR_EACH (Contender, contender, contenders) {
        g_autoptr(GArray) ks = model_score_ks(contender->run, contender->model);
        if (ks->len == 0)
            markup_print(out, "<tr><td class=name>%s<td colspan=4>No score\n", contender->title);
        for (unsigned i = 0; i < ks->len; i++)
            for (Try try = 0; try < (contender->run->attempts > 1 ? TRY_COUNT : 1); try++)
                score_row(out, i == 0 && try == TRY_FIRST ? contender->title : "", contender->model,
                          g_array_index(ks, unsigned, i), try);
    }
    fputs("</table>\n", out);
    FOR_EACH (Contender, contender, contenders) {
        g_autoptr(GPtrArray) notes = model_score_caveats(contender->run, contender->model);
        g_autofree char *usage = model_score_usage(contender->model);
        if (!usage && notes->len == 0)
            continue;
        markup_print(out, "<p class=soft><b>%s.</b> %s", contender->title, usage ? usage : "");
        FOR_EACH (char, note, notes)
            markup_print(out, " %s", note);
    }
    fputs("</section>\n", out);
}

static void verdict_row(FILE *out, const Contender *contender) {
    const unsigned *counts = contender->model->verdicts[TRY_FIRST];
    markup_print(out, "<tr><td class=name>%s<td class=chart><svg aria-hidden=true>",
                 contender->title);
    double start = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        double width = 100.0 * counts[verdict] / MAX(contender->model->samples, 1);
        if (counts[verdict] > 0)
            fprintf(out, "<rect class=\"share %s\" x=\"%.2f%%\" width=\"%.2f%%\" height=20></rect>",
                    verdict_name(verdict), start, width);
        start += width;
    }
    fputs("</svg>", out);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict] > 0)
            fprintf(out, "<span class=\"verdict %s\">%u %s</span> ", verdict_name(verdict),
                    counts[verdict], verdict_name(verdict));
}

void html_verdicts(FILE *out, const GPtrArray *contenders) {
    fputs("<section><h2>Verdicts</h2><p class=soft>Of each sample's first try.<table>\n", out);
    FOR_EACH (Contender, contender, contenders)
        verdict_row(out, contender);
    fputs("</table></section>\n", out);
}

static void flips_row(FILE *out, const Comparison *comparison) {
    const GArray *flips = comparison->flips;
    fprintf(out,
            "<tr><td colspan=4><details><summary class=soft>%u of %u shared tasks changed"
            "</summary>",
            flips->len, comparison->tasks);
    for (unsigned i = 0; i < MIN(flips->len, MOST_FLIPS); i++) {
        const Flip *flip = &g_array_index(flips, Flip, i);
        g_autofree char *name = scoreboard_task_name(
            comparison->baseline->run, flip->baseline->challenge, flip->baseline->language);
        markup_print(out, "<span class=\"verdict %s\">%s: %u/%u to %u/%u</span> ",
                     verdict_name(flip->change > 0 ? VERDICT_ACCEPTED : VERDICT_WRONG_ANSWER), name,
                     flip->baseline->passed[TRY_FIRST], flip->baseline->graded,
                     flip->other->passed[TRY_FIRST], flip->other->graded);
    }
    fputs(flips->len > MOST_FLIPS ? "and more</details>\n" : "</details>\n", out);
}

static void comparison_row(FILE *out, const Comparison *comparison) {
    markup_print(out, "<tr><td class=name>%s", comparison->other->title);
    g_autoptr(GError) obstacle = NULL;
    if (!comparison_check(comparison, false, &obstacle)) {
        markup_print(out, "<td colspan=3>Not compared: %s.\n", obstacle->message);
        return;
    }
    const Estimate *difference = &comparison->difference;
    fprintf(out,
            "<td class=figure><b>%+.1f points</b><td class=chart><svg aria-hidden=true>"
            "<line class=zero x1=50%% x2=50%% y2=20></line>",
            100 * difference->mean);
    draw_whisker(out, 50 + 50 * difference->low, 50 + 50 * difference->high);
    fprintf(out,
            "<circle class=dot cx=\"%.2f%%\" cy=10 r=6></circle></svg>"
            "<td class=\"figure soft\">%+.1f to %+.1f; %ssignificant (p = %.2g)\n",
            50 + 50 * difference->mean, 100 * difference->low, 100 * difference->high,
            comparison->significant ? "" : "not ", comparison->p_value);
    flips_row(out, comparison);
}

void html_comparisons(FILE *out, const GPtrArray *contenders) {
    g_autoptr(GPtrArray) comparisons = compare_with_first(contenders, 1, TRY_FIRST);
    if (comparisons->len == 0)
        return;
    markup_print(out,
                 "<section><h2>Against %s</h2><p class=soft>The difference in pass@1, paired by "
                 "task, with its 95%% interval. The thin line marks no difference.<table>\n",
                 ((const Contender *)contenders->pdata[0])->title);
    FOR_EACH (Comparison, comparison, comparisons)
        comparison_row(out, comparison);
    fputs("</table></section>\n", out);
}

void html_task_map(FILE *out, const GPtrArray *contenders) {
    fputs(
        "<section><h2>Tasks</h2><p class=soft>Each square is filled as far as its samples passed. "
        "Choose one to see its samples.<table>\n",
        out);
    FOR_EACH (Contender, contender, contenders) {
        markup_print(out, "<tr><td class=name>%s<td><div class=map>", contender->title);
        FOR_EACH (TaskScore, task, contender->model->tasks) {
            g_autofree char *name =
                scoreboard_task_name(contender->run, task->challenge, task->language);
            markup_print(out,
                         "<a href=#samples class=\"%s\" data-task=\"%s\" title=\"%s: %u of %u "
                         "passed\" style=\"--share:%u%%\"></a>",
                         task->graded ? "" : "none", name, name, task->passed[TRY_FIRST],
                         task->graded, 100 * task->passed[TRY_FIRST] / MAX(task->graded, 1));
        }
        fputs("</div>\n", out);
    }
    fputs("</table></section>\n", out);
}

void html_failures(FILE *out, const GPtrArray *contenders) {
    bool any = false;
    FOR_EACH (Contender, contender, contenders) {
        const GPtrArray *groups = contender->model->failures->groups;
        if (groups->len == 0)
            continue;
        fputs(any ? "" : "<section><h2>Commonest failures</h2>", out);
        any = true;
        markup_print(out, "<h3>%s</h3><table>\n", contender->title);
        for (unsigned i = 0; i < MIN(groups->len, MOST_CAUSES); i++) {
            const FailureGroup *group = groups->pdata[i];
            g_autofree char *example = scoreboard_task_name(
                contender->run, group->examples[0].challenge, group->examples[0].language);
            markup_print(out,
                         "<tr><td class=figure>%u<td class=figure><span class=\"verdict %s\">%s"
                         "</span><td><span class=soft>%s%s:</span> %s\n",
                         group->count, verdict_name(group->verdict), verdict_name(group->verdict),
                         group->count > 1 ? "as in " : "", example, group->cause);
        }
        fputs("</table>\n", out);
    }
    fputs(any ? "</section>\n" : "", out);
}
