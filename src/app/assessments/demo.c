#include "app/assessments/demo.h"

#include "app/assessments/assessment.h"
#include "app/assessments/authoring.h"
#include "app/assessments/candidate.h"
#include "app/assessments/deadlines.h"
#include "app/assessments/dossier.h"
#include "app/assessments/drafts.h"
#include "app/assessments/jobs.h"
#include "app/assessments/scoring.h"
#include "base/bytes.h"

enum {
    PATIENCE_MS = 60000,
    TYPING_STEPS = 6,
};

typedef enum {
    ASSIGNED,
    IN_PROGRESS,
    SUBMITTED,
    REVIEWED,
    EXPIRED,
} Stage;

typedef struct {
    const char *person; /* the part of an address before the @ */
    const char *name, *slug, *language;
    AnswerRole answer;
    Stage stage;
    bool is_pasted; /* with other names, and all at once */
} Story;

/* The newest is listed first, and that is the one to try. */
static const Story stories[] = {
    {"candidate-2", "Demo Candidate 2", DEFAULT_CHALLENGE, "java", ANSWER_REFERENCE, SUBMITTED},
    {"candidate-3", "Demo Candidate 3", DEFAULT_CHALLENGE, "java", ANSWER_REFERENCE, SUBMITTED,
     true},
    {"candidate-4", "Demo Candidate 4", DEFAULT_CHALLENGE, "java", ANSWER_WRONG, SUBMITTED},
    {"candidate", NULL, "build-order", "python", ANSWER_WRONG, EXPIRED},
    {"candidate", NULL, "common-words", "python", ANSWER_REFERENCE, REVIEWED},
    {"candidate", NULL, "stamp-combinations", "python", ANSWER_REFERENCE, SUBMITTED},
    {"candidate", NULL, "expiring-cache", "python", ANSWER_WRONG, IN_PROGRESS},
    {"candidate", NULL, DEFAULT_CHALLENGE, NULL, ANSWER_STARTER, ASSIGNED},
};

/* Takes `body`. */
static json_t *act(UseCase use_case, const Actor *actor, const char *id, json_t *body,
                   GError **error) {
    json_auto_t *owned = body;
    return *error ? NULL : use_case(&(Call){actor, id, .body = owned}, error);
}

static GString *code_of(const Story *story, const Version *version) {
    const Answer *answer =
        challenge_answer(version->challenge, language_find(story->language), story->answer);
    Span text = bytes_span(answer ? ((File *)answer->files->pdata[0])->content : NULL);
    GString *code = g_string_new_len(text.data, (gssize)text.size);
    if (story->is_pasted) {
        g_string_replace(code, "field", "entry", 0);
        g_string_replace(code, "pair", "parts", 0);
    }
    return code;
}

static void type_in(const Story *story, const Actor *candidate, const char *id, const GString *code,
                    GError **error) {
    for (unsigned step = 1; step <= TYPING_STEPS && !story->is_pasted; step++) {
        const char *cut = strchrnul(code->str + code->len * step / TYPING_STEPS, '\n');
        json_decref(
            act(drafts_save, candidate, id,
                json_pack("{ss ss#}", "language", story->language, "code", code->str,
                          (int)(step == TYPING_STEPS ? code->len : (size_t)(cut - code->str))),
                error));
    }
    if (story->is_pasted)
        json_decref(act(candidate_report_events, candidate, id,
                        json_pack("{s[{ss si si} {ss si} {ss si}]}", "integrity_events", "type",
                                  "PASTE_BURST", "count", 2, "characters", (int)code->len, "type",
                                  "FOCUS_LOSS", "count", 6, "type", "TAB_HIDDEN", "count", 4),
                        error));
}

static void play(const Story *story, const Actor *employer, const char *id, GError **error) {
    json_auto_t *assessment = assessment_find(NULL, id, error);
    g_autoptr(Version) version = assessment_version(assessment, error);
    if (!version)
        return;
    const Actor candidate = {json_text_at(assessment, "candidate_id"), employer->organisation_id,
                             ROLE_CANDIDATE};
    g_autoptr(GString) code = code_of(story, version);
    type_in(story, &candidate, id, code, error);
    if (story->stage == EXPIRED)
        db_run(error, "UPDATE assessments SET due_at = $2, deadline_at = $2 WHERE id = $1", id,
               now_ms());
    if (story->stage != SUBMITTED && story->stage != REVIEWED)
        return;
    json_auto_t *body = json_pack("{ss ss}", "language", story->language, "code", code->str);
    g_autofree char *attempt = candidate_hand_in(&(Call){&candidate, id, .body = body}, error);
    if (story->stage != REVIEWED)
        return;
    scoring_await(attempt, PATIENCE_MS, error);
    /* A host without Python gives no result, and the demo goes on without the review. */
    g_autoptr(GError) no_result = NULL;
    json_decref(act(dossier_review, employer, id,
                    json_pack("{ss ss}", "decision", "PASS", "note", "Short and correct."),
                    &no_result));
}

void assessments_seed(const Demo *demo, GError **error) {
    const Actor *employer = &demo->actors[ROLE_EMPLOYER];
    json_auto_t *job = act(jobs_create, employer, NULL,
                           json_pack("{ss ss}", "title", "Platform Engineer", "description",
                                     "A made-up job, to show how assessments work."),
                           error);
    for (const Story *story = stories; story < stories + G_N_ELEMENTS(stories); story++) {
        authoring_publish_bundled(story->slug, error);
        json_auto_t *application = act(applications_create, employer, json_text_at(job, "id"),
                                       json_pack("{ss+ ss?}", "candidate_email", story->person,
                                                 "@example.test", "candidate_name", story->name),
                                       error);
        /* Judge0 as the runner takes no unit tests, and the demo goes on without that story. */
        g_autoptr(GError) refusal = NULL;
        json_auto_t *dossier = act(applications_assign, employer, json_text_at(application, "id"),
                                   json_pack("{ss}", "challenge_id", story->slug), &refusal);
        if (dossier && story->stage != ASSIGNED)
            play(story, employer, json_text_at(dossier, "id"), error);
    }
    assessments_expire(error);
}
