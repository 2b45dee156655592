#include "app/assessments/runs.h"

#include "app/assessments/assessment.h"
#include "app/assessments/drafts.h"
#include "app/assessments/signals.h"
#include "app/assessments/summary.h"
#include "app/assessments/task_view.h"
#include "app/assessments/trial.h"
#include "app/service/rate.h"
#include "base/digest.h"
#include "challenge/contract.h"

enum {
    RUNS_KEPT = 50,
    EXPIRED_AT_ONCE = 1000,
};

#define PRACTICE_SLUG "practice-sum"

static json_t *run_view(const char *id, const char *language, bool is_custom,
                        const json_t *evidence) {
    json_t *run = json_pack("{ss ss sb so}", "id", id, "language", language, "is_custom", is_custom,
                            "created_at", time_to_json(now_ms()));
    json_object_update(run, (json_t *)evidence);
    return run;
}

json_t *run_store(const char *assessment_id, const char *id, const char *language, bool is_custom,
                  const json_t *evidence, GError **error) {
    json_t *run = run_view(id, language, is_custom, evidence);
    db_run(error, "INSERT INTO assessment_runs VALUES ($1, $2, $3, $4)", id, assessment_id,
           now_ms(), run);
    db_run(error,
           "DELETE FROM assessment_runs WHERE assessment_id = $1 AND id <= (SELECT id FROM"
           " assessment_runs WHERE assessment_id = $1 ORDER BY id DESC LIMIT 1 OFFSET $2)",
           assessment_id, RUNS_KEPT);
    return run;
}

json_t *run_latest(const char *assessment_id, GError **error) {
    json_auto_t *row = db_row(
        error,
        "SELECT run_json FROM assessment_runs WHERE assessment_id = $1 ORDER BY id DESC LIMIT 1",
        assessment_id);
    return json_incref(json_at(row, "run"));
}

void runs_expire(int64_t before_ms, GError **error) {
    db_run(error,
           "DELETE FROM assessment_runs WHERE id IN (SELECT id FROM assessment_runs"
           " WHERE created_at < $1 LIMIT $2)",
           before_ms, EXPIRED_AT_ONCE);
}

static Trial *try_visible(const Call *call, const Version *version, const char *language,
                          GError **error) {
    const char *input = json_text_at(call->body, "custom_input");
    const Variant *variant = *error ? NULL : version_variant(version, language, error);
    if (!variant)
        return NULL;
    if (input && version->challenge->kind != TEST_CASES)
        return fail_null(error, ERROR_INPUT, "this task has tests of its own, and reads no input");
    return trial_run(&(TrialRequest){&(Ticket){call->actor->id}, version->challenge, variant,
                                     json_text_at(call->body, "code"), input});
}

static json_t *begin_run(const Call *call, GError **error) {
    rate_take_work(call->actor, error);
    g_auto(Transaction) transaction = db_begin(error);
    json_t *assessment = assessment_lock(call->actor, call->id, error);
    json_decref(draft_keep(assessment, call->body, error));
    db_run(error, "UPDATE assessments SET run_count = run_count + 1 WHERE id = $1", call->id);
    db_commit(&transaction, error);
    return assessment;
}

json_t *runs_create(const Call *call, GError **error) {
    json_auto_t *assessment = begin_run(call, error);
    g_autoptr(Version) version = assessment_version(assessment, error);
    const char *language = assessment_language(assessment, call->body, error);
    g_autoptr(Trial) trial = try_visible(call, version, language, error);
    if (!trial)
        return NULL;
    g_autofree char *id = id_new();
    g_auto(Transaction) transaction = db_begin(error);
    json_decref(assessment_lock(call->actor, call->id, error));
    json_t *run = run_store(call->id, id, language, json_at(call->body, "custom_input") != NULL,
                            trial->evidence, error);
    db_commit(&transaction, error);
    return run;
}

json_t *runs_get(const Call *call, GError **error) {
    json_decref(assessment_find(call->actor, call->id, error));
    json_auto_t *row =
        db_row(error, "SELECT run_json FROM assessment_runs WHERE assessment_id = $1 AND id = $2",
               call->id, call->part);
    return row ? json_incref(json_at(row, "run"))
               : fail_null(error, ERROR_NOT_FOUND, "there is no such run");
}

static Version *practice_version(GError **error) {
    json_auto_t *row = db_row(error, "SELECT version_id FROM challenges WHERE organisation_id = ''"
                                     " AND suite = '' AND slug = '" PRACTICE_SLUG "'");
    return row ? assessment_version(row, error)
               : fail_null(error, ERROR_NOT_FOUND, "there is no practice task");
}

json_t *practice_get(G_GNUC_UNUSED const Call *call, GError **error) {
    g_autoptr(Version) version = practice_version(error);
    return version ? task_view(version->challenge, NULL) : NULL;
}

json_t *practice_run(const Call *call, GError **error) {
    rate_take_work(call->actor, error);
    g_autoptr(Version) version = practice_version(error);
    const char *language = json_text_at(call->body, "language");
    g_autoptr(Trial) trial = try_visible(call, version, language, error);
    if (!trial)
        return NULL;
    g_autofree char *id = id_new();
    return run_view(id, version_variant(version, language, error)->language->name,
                    json_at(call->body, "custom_input") != NULL, trial->evidence);
}

static void apply_limits(Limits *limits, const json_t *given) {
    if (json_at(given, "time_limit_ms"))
        limits_set_cpu(limits, json_integer_at(given, "time_limit_ms"));
    if (json_at(given, "memory_limit_kb"))
        limits->memory_kb = json_integer_at(given, "memory_limit_kb");
    if (json_at(given, "max_output_bytes"))
        limits->output_kb = (json_integer_at(given, "max_output_bytes") + 1023) / 1024;
}

/* The caller brought the cases, so none is hidden from it. */
static Challenge *challenge_of_request(const json_t *body) {
    Challenge *challenge = challenge_new("internal", TEST_CASES);
    challenge->contract =
        json_text_is(body, "contract", "program") ? CONTRACT_PROGRAM : CONTRACT_SOLVE;
    JSON_EACH (given, json_at(body, "test_cases")) {
        Test *test = challenge_add_test(challenge, NULL, json_text_or_empty(given, "name"),
                                        VISIBILITY_VISIBLE);
        const char *expected = json_text_at(given, "expected_output");
        test->input =
            bytes_from_text(json_text_or_empty(given, json_at(given, "stdin") ? "stdin" : "input"));
        test->expected = expected ? bytes_from_text(expected) : NULL;
        test->weight = json_at(given, "weight") ? json_number_value(json_at(given, "weight")) : 1;
        apply_limits(&test->limits, body);
        apply_limits(&test->limits, given);
    }
    challenge_finish(challenge);
    return challenge;
}

json_t *internal_run(const Call *call, GError **error) {
    g_autoptr(Challenge) challenge = challenge_of_request(call->body);
    const Variant *variant = version_variant(&(Version){.challenge = challenge},
                                             json_text_at(call->body, "language"), error);
    if (!variant)
        return NULL;
    const TrialRequest request = {&(Ticket){"internal"}, challenge, variant,
                                  json_text_at(call->body, "code")};
    g_autofree char *closed = fail_closed_reason();
    g_autoptr(Trial) trial = closed ? trial_unavailable(&request, closed) : trial_run(&request);
    const Result *result = trial->result;
    json_t *reply =
        json_pack("{ss si si so so}", "status", run_status(result->verdict), "passed",
                  result->passed, "total", challenge->cases->len, "score",
                  verdict_is_trusted(result->verdict) ? json_real(result->score) : json_null(),
                  "completed_at", time_to_json(now_ms()));
    json_object_update(reply, trial->evidence);
    json_object_del(reply, "visible_passed");
    json_object_del(reply, "visible_total");
    for (size_t i = 0; i < json_array_size(json_at(reply, "results")); i++) {
        const json_t *given = json_array_get(json_at(call->body, "test_cases"), i);
        json_t *each = json_array_get(json_at(reply, "results"), i);
        json_set_text(each, "id", json_text_or_empty(given, "id"));
        json_set_text(each, "visibility",
                      json_text_is(given, "visibility", "HIDDEN") ? "HIDDEN" : "VISIBLE");
    }
    return reply;
}

json_t *internal_health(G_GNUC_UNUSED const Call *call, GError **error) {
    return runner_health(error);
}
