#include "app/assessments/drafts.h"

#include "app/assessments/assessment.h"
#include "app/assessments/integrity.h"
#include "app/service/rate.h"

enum {
    MOST_FRAMES = 300,
    SAVES_A_MINUTE = 300,
};

json_t *draft_latest(const char *assessment_id, GError **error) {
    return db_row(error,
                  "SELECT language, code, revision, updated_at FROM assessment_drafts"
                  " WHERE assessment_id = $1 ORDER BY revision DESC LIMIT 1",
                  assessment_id);
}

/* Every other one goes, but never the first or the last, so a replay still spans the whole time. */
static void thin_out(const char *id, GError **error) {
    if (db_number(error, "SELECT COUNT(*) FROM assessment_drafts WHERE assessment_id = $1", id) >
        MOST_FRAMES)
        db_run(
            error,
            "DELETE FROM assessment_drafts WHERE assessment_id = $1 AND revision IN (SELECT"
            " revision FROM (SELECT revision, ROW_NUMBER() OVER (ORDER BY revision) AS place FROM"
            " assessment_drafts WHERE assessment_id = $1) ranked WHERE place % 2 = 0 AND place <= "
            "$2)",
            id, MOST_FRAMES);
}

json_t *draft_keep(const json_t *assessment, const json_t *body, GError **error) {
    const char *id = json_text_at(assessment, "id"), *code = json_text_at(body, "code");
    assessment_begin_work(assessment, error);
    const char *language = assessment_language(assessment, body, error);
    if (*error)
        return NULL;
    integrity_record(assessment, body, error);
    json_auto_t *latest = draft_latest(id, error);
    int64_t revision = json_integer_at(latest, "revision");
    if (json_text_is(latest, "code", code) && json_text_is(latest, "language", language))
        return json_incref(latest);
    if (json_at(body, "revision") && json_integer_at(body, "revision") < revision)
        return fail_null(error, ERROR_CONFLICT,
                         "a newer draft has been saved, perhaps in another tab");
    db_run(error, "INSERT INTO assessment_drafts VALUES ($1, $2, $3, $4, $5)", id, revision + 1,
           language, code, now_ms());
    db_run(error, "UPDATE assessments SET language = $2 WHERE id = $1", id, language);
    thin_out(id, error);
    return draft_latest(id, error);
}

json_t *drafts_save(const Call *call, GError **error) {
    rate_take("drafts", call->actor->id, SAVES_A_MINUTE, error);
    g_auto(Transaction) transaction = db_begin(error);
    json_auto_t *assessment = assessment_lock(call->actor, call->id, error);
    json_t *draft = draft_keep(assessment, call->body, error);
    db_commit(&transaction, error);
    return draft;
}

json_t *draft_frames(const char *assessment_id, GError **error) {
    json_t *frames = db_rows(error,
                             "SELECT updated_at, language, code FROM assessment_drafts"
                             " WHERE assessment_id = $1 ORDER BY revision",
                             assessment_id);
    JSON_EACH (frame, frames) {
        json_object_set(frame, "at", json_at(frame, "updated_at"));
        json_object_del(frame, "updated_at");
    }
    return frames;
}

json_t *drafts_replay(const Call *call, GError **error) {
    json_decref(assessment_find(call->actor, call->id, error));
    return json_pack("{so}", "frames", draft_frames(call->id, error));
}
