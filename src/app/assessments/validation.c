/* What a challenge must show before candidates get it. */
#include <math.h>

#include "analysis/analysis.h"
#include "app/assessments/assessment.h"
#include "app/assessments/authoring.h"
#include "app/catalog/catalog.h"
#include "app/service/scheduler.h"
#include "base/list.h"
#include "challenge/contract.h"
#include "challenge/solution.h"
#include "grading/grading.h"

enum {
    MOST_CONSTANT_PERCENT = 50, /* which a task that answers yes or no cannot beat */
};

static void require_both_kinds(const Challenge *challenge, const Variant *variant,
                               json_t *problems) {
    bool has_visible = false, has_hidden = false;
    FOR_EACH (Test, test, challenge_tests(challenge, variant)) {
        has_visible |= test->visibility == VISIBILITY_VISIBLE;
        has_hidden |= test->visibility == VISIBILITY_HIDDEN;
    }
    const char *whose = challenge->kind == TEST_CASES ? "it" : variant->language->title;
    const char *what = challenge->kind == TEST_CASES ? "case" : "test";
    if (!has_visible)
        json_array_append_new(problems, json_sprintf("%s has no visible %s", whose, what));
    if (!has_hidden)
        json_array_append_new(problems, json_sprintf("%s has no hidden %s", whose, what));
}

/* A language that the challenge names has its starter run, even if that is the stock one. */
static void require_starter(Challenge *challenge, const Variant *variant, json_t *problems) {
    if (variant->implied || challenge_answer(challenge, variant->language, ANSWER_STARTER))
        return;
    g_autoptr(GBytes) starter = contract_starter_of(challenge, variant);
    g_autofree char *path = g_strconcat(variant->language->name, "/starter", NULL);
    if (starter)
        challenge_add_answer(challenge, path, ANSWER_STARTER, variant->language,
                             solution_from_code(variant, bytes_span(starter)));
    else
        json_array_append_new(problems,
                              json_sprintf("%s has no starter", variant->language->title));
}

/* A reference that a candidate could not hand in proves nothing. */
static void require_allowed(const Challenge *challenge, const Answer *answer, json_t *problems,
                            GError **error) {
    g_autoptr(Analysis) analysis =
        analysis_of(challenge, challenge_variant(challenge, answer->language),
                    ((File *)answer->files->pdata[0])->content, error);
    if (analysis && json_array_size(analysis->violations))
        json_array_append_new(problems,
                              json_sprintf("%s is blocked by the policy: %s", answer->path,
                                           json_text_at(analysis->violations, "0.message")));
}

static double best_constant_case(const Challenge *challenge) {
    json_auto_t *weights = json_object();
    double total = 0, best = 0;
    FOR_EACH (Test, test, challenge->cases) {
        g_autofree char *answer = g_strstrip(bytes_to_text(test->expected));
        double weight = json_number_value(json_object_get(weights, answer)) + test->weight;
        json_object_set_new(weights, answer, json_real(weight));
        total += test->weight;
        best = MAX(best, weight);
    }
    return total > 0 ? 100 * best / total : 0;
}

/* Unit tests and scripts do not show what they expect, so the starters stand for a constant. */
static double best_starter(const Actor *actor, const Challenge *challenge) {
    double best = 0;
    FOR_EACH (Answer, answer, challenge->answers) {
        if (answer->role != ANSWER_STARTER)
            continue;
        const Grading grading = {challenge, challenge_variant(challenge, answer->language)};
        g_autoptr(Job) job = grading_job(&grading, answer->files);
        g_autoptr(Outcome) outcome = scheduler_run(&(Ticket){actor->id}, job);
        g_autoptr(Result) result = grading_result(&grading, outcome);
        best = MAX(best, result->score);
    }
    return best;
}

json_t *validate_for_publishing(const Actor *actor, const Version *version, GError **error) {
    json_auto_t *definition = version_definition(version->id, error);
    g_autoptr(Challenge) challenge = definition ? catalog_parse(definition, error) : NULL;
    if (!challenge)
        return NULL;
    json_t *problems = json_array(), *warnings = json_array();
    if (!*challenge->statement)
        json_array_append_new(problems, json_string("it has no statement"));
    FOR_EACH (Variant, variant, challenge->variants) {
        if (challenge->kind != TEST_CASES || variant == challenge->variants->pdata[0])
            require_both_kinds(challenge, variant, problems);
        require_starter(challenge, variant, problems);
    }
    FOR_EACH (Answer, answer, challenge->answers)
        if (answer->role == ANSWER_REFERENCE && !*error)
            require_allowed(challenge, answer, problems, error);
    json_auto_t *audit = catalog_audit(actor, challenge, error);
    json_array_extend(problems, json_at(audit, "problems"));
    double constant = challenge->kind == TEST_CASES ? best_constant_case(challenge)
                                                    : best_starter(actor, challenge);
    if (constant > MOST_CONSTANT_PERCENT)
        json_array_append_new(
            warnings,
            json_sprintf("a constant answer earns %.0f%% of the tests' weight", constant));
    return json_pack("{sb sI so so sO sf}", "ok", json_array_size(problems) == 0, "version",
                     (json_int_t)version->number, "problems", problems, "warnings", warnings,
                     "solutions", json_at(audit, "solutions"), "constant_score",
                     round(10 * constant) / 10);
}
