#include "app/assessments/integrity.h"

#include "app/assessments/assessment.h"

#define BROWSER_CHANGED "FINGERPRINT_CHANGED"

/* No one type reaches the high risk alone. */
static const struct {
    const char *type;
    int64_t each, most;
} weights[] = {
    {"PASTE_BURST", 8, 35},
    {"FOCUS_LOSS", 4, 28},
    {"TAB_HIDDEN", 5, 20},
    {BROWSER_CHANGED, 32, 32},
};

static void add_event(const char *id, const char *type, int64_t count, int64_t characters,
                      GError **error) {
    db_run(error,
           "INSERT INTO integrity_events VALUES ($1, $2, $3, $4, $5) ON CONFLICT (assessment_id,"
           " type, created_at) DO UPDATE SET occurrences = integrity_events.occurrences + $4,"
           " characters = integrity_events.characters + $5",
           id, type, now_ms() / MINUTE_MS * MINUTE_MS, count, characters);
}

void integrity_record(const json_t *assessment, const json_t *body, GError **error) {
    const char *id = json_text_at(assessment, "id");
    JSON_EACH (event, json_at(body, "integrity_events"))
        add_event(id, json_text_at(event, "type"), MAX(json_integer_at(event, "count"), 1),
                  json_integer_at(event, "characters"), error);
    const char *browser = json_text_or_empty(body, "client_fingerprint");
    if (!*browser || json_text_is(assessment, "client_fingerprint", browser))
        return;
    if (json_at(assessment, "client_fingerprint"))
        add_event(id, BROWSER_CHANGED, 1, 0, error);
    db_run(error, "UPDATE assessments SET client_fingerprint = $2 WHERE id = $1", id, browser);
}

json_t *integrity_counts(const char *assessment_id, GError **error) {
    return counts_of(db_rows(error,
                             "SELECT type AS name, CAST(SUM(occurrences) AS BIGINT) AS total"
                             " FROM integrity_events WHERE assessment_id = $1 GROUP BY type",
                             assessment_id),
                     NULL);
}

int64_t integrity_risk(const char *assessment_id, GError **error) {
    json_auto_t *counts = integrity_counts(assessment_id, error);
    int64_t risk = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++)
        risk += MIN(weights[i].each * json_integer_at(counts, weights[i].type), weights[i].most);
    return MIN(risk, 100);
}

json_t *integrity_timeline(const char *assessment_id, GError **error) {
    return db_rows(error,
                   "SELECT type, occurrences AS count, characters, created_at FROM integrity_events"
                   " WHERE assessment_id = $1 ORDER BY created_at, type",
                   assessment_id);
}
