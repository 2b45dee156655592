/* A suite for each model and a case for each sample. A fault of a provider or of the runner is an
 * error, and not a failure. */
#include "app/evaluation/export.h"
#include "base/json.h"
#include "base/list.h"

typedef struct {
    FILE *out;
    const Contender *contender;
} Section;

static bool write_case(const JournalLine *line, void *data, G_GNUC_UNUSED GError **error) {
    const Section *section = data;
    const json_t *record = line->record;
    Verdict verdict;
    if (!json_text_is(record, "model", section->contender->model->name) ||
        !verdict_parse(json_text_or_empty(record, "verdict"), &verdict))
        return true;
    g_autofree char *task =
        scoreboard_task_name(section->contender->run, json_text_or_empty(record, "challenge"),
                             json_text_or_empty(record, "language"));
    markup_print(section->out, "    <testcase classname=\"%s\" name=\"%s #%d\" time=\"%.3f\"",
                 section->contender->title, task, (int)json_integer_at(record, "sample_index"),
                 json_number_value(json_at(record, "time_ms")) / 1000);
    if (verdict == VERDICT_ACCEPTED) {
        fputs("/>\n", section->out);
        return true;
    }
    const char *element = verdict_is_fault(verdict) ? "error" : "failure";
    g_autofree char *cause = failure_cause(record, json_text_is(record, "finish", "truncated"));
    markup_print(section->out,
                 ">\n      <%s type=\"%s\" message=\"%s\">%s\n%s\n%s</%s>\n"
                 "      <system-out>%s</system-out>\n      <system-err>%s</system-err>\n"
                 "    </testcase>\n",
                 element, verdict_name(verdict), cause, json_text_or_empty(record, "message"),
                 json_text_or_empty(record, "compile_output"), json_text_or_empty(record, "code"),
                 element, json_text_or_empty(record, "stdout"),
                 json_text_or_empty(record, "stderr"));
    return true;
}

static bool write_suite(FILE *out, const Contender *contender, GError **error) {
    const ModelScore *model = contender->model;
    const json_t *skipped = json_at(contender->run->manifest, "skipped"), *entry;
    unsigned faults = model_score_faults(model, TRY_FIRST);
    unsigned skips = (unsigned)json_array_size(skipped);
    markup_print(out,
                 "  <testsuite name=\"%s on %s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
                 "skipped=\"%u\">\n",
                 contender->title, contender->run->suite, model->samples + skips,
                 model->failures->count - faults, faults, skips);
    if (!scoreboard_scan(contender->run, write_case, &(Section){out, contender}, error))
        return false;
    size_t i;
    json_array_foreach (skipped, i, entry)
        markup_print(out,
                     "    <testcase classname=\"%s\" name=\"%s\"><skipped message=\"%s\"/>"
                     "</testcase>\n",
                     contender->title, json_text_or_empty(entry, "name"),
                     json_text_or_empty(entry, "reason"));
    g_autoptr(GPtrArray) caveats = model_score_caveats(contender->run, model);
    fputs("    <system-out>", out);
    FOR_EACH (char, caveat, caveats)
        markup_print(out, "%s\n", caveat);
    fputs("</system-out>\n  </testsuite>\n", out);
    return true;
}

bool export_junit(FILE *out, const GPtrArray *runs, GError **error) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"assay\">\n", out);
    g_autoptr(GPtrArray) contenders = contenders_of(runs);
    FOR_EACH (Contender, contender, contenders)
        if (!write_suite(out, contender, error))
            return false;
    fputs("</testsuites>\n", out);
    return true;
}
