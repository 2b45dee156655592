/* One row for each sample, as RFC 4180 has it. */
#include <string.h>

#include "app/evaluation/export.h"
#include "base/json.h"
#include "base/list.h"
#include "grading/result.h"

enum {
    MOST_CELL_CHARACTERS = 32000 /* Excel breaks a row at a longer cell */
};

static const char *const columns[] = {
    "model",      "task_id",   "language", "sample_index",    "passed",
    "verdict",    "score",     "message",  "repaired_passed", "repaired_verdict",
    "time_ms",    "memory_kb", "finish",   "input_tokens",    "output_tokens",
    "latency_ms", "cost_usd",  "demo",     "fallback",        "yardstick",
    "code",
};

typedef struct {
    FILE *out;
    const char *run;
} Sheet;

/* An apostrophe keeps a spreadsheet from reading text as a formula. */
static void write_text(FILE *out, const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    bool formula = (first && strchr("=+-@", first)) || *text == '\t' || *text == '\r';
    fputs(formula ? "\"'" : "\"", out);
    for (int count = 0; *text && count < MOST_CELL_CHARACTERS; count++) {
        const char *next = g_utf8_next_char(text);
        if (*text == '"')
            fputc('"', out);
        if (g_ascii_iscntrl(*text) && !strchr("\t\r\n", *text))
            fputs("\uFFFD", out);
        else
            fwrite(text, 1, (size_t)(next - text), out);
        text = next;
    }
    fputs(*text ? " [cut]\"" : "\"", out);
}

void csv_write_cell(FILE *out, const json_t *value) {
    if (json_is_string(value))
        write_text(out, json_string_value(value));
    else if (json_is_number(value) || json_is_boolean(value))
        json_dumpf(value, out, RESULT_JSON_FLAGS | JSON_ENCODE_ANY);
}

static bool write_row(const JournalLine *line, void *data, G_GNUC_UNUSED GError **error) {
    const Sheet *sheet = data;
    write_text(sheet->out, sheet->run);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        fputc(',', sheet->out);
        csv_write_cell(sheet->out, json_at(line->record, columns[i]));
    }
    fputs("\r\n", sheet->out);
    return true;
}

bool export_csv(FILE *out, const GPtrArray *runs, GError **error) {
    fputs("run", out);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        fprintf(out, ",%s", columns[i]);
    fputs("\r\n", out);
    FOR_EACH (Scoreboard, run, runs) {
        g_autofree char *name = g_filename_display_name(run->folder);
        if (!scoreboard_scan(run, write_row, &(Sheet){out, name}, error))
            return false;
    }
    return true;
}
