/* One page that needs no other file and no network. All that a model or a suite wrote passes
 * through markup_print, and the page's policy lets no script run but its own. */
#include "app/evaluation/export/html.h"

#include <string.h>

#include "base/json.h"
#include "base/list.h"
#include "grading/result.h"

typedef struct {
    FILE *out;
    const Scoreboard *run;
    const GPtrArray *contenders;
} Page;

static char *script_digest(void) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)html_script, (gssize)strlen(html_script));
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static void describe_run(FILE *out, const Scoreboard *run) {
    g_autofree char *folder = g_filename_display_name(run->folder);
    markup_print(out, "<p class=soft>%s: %s, %u tasks in all; assay %s", folder, run->suite,
                 run->suite_tasks, json_text_or_empty(run->manifest, "assay_version"));
    const char *name;
    const json_t *value;
    json_object_foreach (json_at(run->manifest, "options"), name, value) {
        g_autofree char *text = json_dumps(value, RESULT_JSON_FLAGS | JSON_ENCODE_ANY);
        markup_print(out, "; %s %s", name, text);
    }
    const json_t *skipped = json_at(run->manifest, "skipped");
    if (json_array_size(skipped) == 0)
        return;
    fprintf(out, "<details class=soft><summary>%zu skipped</summary>", json_array_size(skipped));
    size_t i;
    json_array_foreach (skipped, i, value)
        markup_print(out, "%s: %s<br>", json_text_or_empty(value, "name"),
                     json_text_or_empty(value, "reason"));
    fputs("</details>\n", out);
}

static void write_head(FILE *out, const GPtrArray *runs) {
    const char *suite = ((const Scoreboard *)runs->pdata[0])->suite;
    g_autofree char *digest = script_digest();
    markup_print(out,
                 "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
                 "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                 "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                 "<title>%s: assay report</title>\n",
                 digest, suite);
    fprintf(out, "<style>%s</style>\n", html_style);
    markup_print(out, "<h1>%s</h1>\n", suite);
    FOR_EACH (Scoreboard, run, runs)
        describe_run(out, run);
}

static void write_text(FILE *out, const char *title, const json_t *json, const char *key) {
    if (*json_text_or_empty(json, key))
        markup_print(out, "<h4>%s</h4><pre>\n%s</pre>", title, json_text_at(json, key));
}

static void write_attempt(FILE *out, const json_t *attempt) {
    write_text(out, "Why it failed", attempt, "message");
    write_text(out, "The provider said", attempt, "provider_message");
    write_text(out, "Compiler output", attempt, "compile_output");
    size_t i;
    const json_t *item;
    json_array_foreach (json_at(attempt, "tests"), i, item)
        if (!json_text_is(item, "verdict", verdict_name(VERDICT_ACCEPTED)))
            markup_print(out, "<h4>Test %s: %s</h4><pre>\n%s</pre>",
                         json_text_or_empty(item, "name"), json_text_or_empty(item, "verdict"),
                         json_text_or_empty(item, "message"));
    write_text(out, "Code", attempt, "code");
    const char *name;
    json_object_foreach (json_at(attempt, "other_files"), name, item)
        write_text(out, name, item, "");
    write_text(out, "Standard output", attempt, "stdout");
    write_text(out, "Standard error", attempt, "stderr");
    if (*json_text_or_empty(attempt, "reply"))
        markup_print(out,
                     "<details><summary class=soft>Raw reply</summary><pre>\n%s</pre></details>",
                     json_text_at(attempt, "reply"));
    write_text(out, "Feedback to the model", attempt, "feedback");
}

static bool write_sample(const JournalLine *line, void *data, G_GNUC_UNUSED GError **error) {
    const Page *page = data;
    const json_t *record = line->record;
    const char *title = "", *verdict = json_text_or_empty(record, "verdict");
    FOR_EACH (Contender, contender, page->contenders)
        if (contender->run == page->run && json_text_is(record, "model", contender->model->name))
            title = contender->title;
    g_autofree char *task = scoreboard_task_name(page->run, json_text_or_empty(record, "challenge"),
                                                 json_text_or_empty(record, "language"));
    g_autofree char *cause = failure_cause(record, json_text_is(record, "finish", "truncated"));
    bool repaired = json_is_true(json_at(record, "repaired_passed")) &&
                    !json_is_true(json_at(record, "passed"));
    markup_print(page->out,
                 "<details class=\"sample %s\"><summary><b>%s</b> <span class=soft>%s #%d</span> "
                 "<span class=verdict>%s%s</span> <span class=soft>%s</span></summary>",
                 verdict, task, title, (int)json_integer_at(record, "sample_index"), verdict,
                 repaired ? ", then repaired" : "", cause);
    write_attempt(page->out, record);
    size_t i;
    const json_t *repair;
    json_array_foreach (json_at(record, "repairs"), i, repair) {
        markup_print(page->out, "<h3>Attempt %d: %s</h3>", (int)i + 2,
                     json_text_or_empty(repair, "verdict"));
        write_attempt(page->out, repair);
    }
    fputs("</details>\n", page->out);
    return true;
}

bool export_html(FILE *out, const GPtrArray *runs, GError **error) {
    g_autoptr(GPtrArray) contenders = contenders_of(runs);
    write_head(out, runs);
    html_scores(out, contenders);
    html_comparisons(out, contenders);
    html_verdicts(out, contenders);
    html_task_map(out, contenders);
    html_failures(out, contenders);
    fputs("<section id=samples><h2>Samples</h2><p><input type=search id=search "
          "aria-label=\"Filter the samples\" placeholder=\"Task, model, verdict or cause\">"
          "<label><input type=checkbox id=failed> Failures only</label></p>\n",
          out);
    FOR_EACH (Scoreboard, run, runs)
        if (!scoreboard_scan(run, write_sample, &(Page){out, run, contenders}, error))
            return false;
    fprintf(out, "</section>\n<script>%s</script>\n</html>\n", html_script);
    return true;
}
