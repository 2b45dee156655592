/* Contests run Python under PyPy, so an accepted Python submission can take fifty times longer here
 * than the others. It sets Python's limit alone; otherwise slow code in every language would pass.
 */
#include "grading/calibration.h"

#include <math.h>

#include "base/error.h"
#include "base/list.h"
#include "base/settings.h"
#include "challenge/source.h"
#include "grading/batch.h"

typedef struct {
    double slowest_ms; /* negative until a reference has passed */
    char *fault;       /* the first reason that one could not be run */
} Timing;

static void on_result(Result *result, void *data) {
    Timing *timing = data;
    if (result->verdict == VERDICT_ACCEPTED)
        timing->slowest_ms = MAX(timing->slowest_ms, result->slowest_ms);
    else if (!timing->fault && verdict_is_fault(result->verdict))
        timing->fault = g_strdup(result->message);
    result_free(result);
}

static void time_references(const Challenge *challenge, Dispatcher *dispatcher, Timing *python,
                            Timing *others) {
    g_autoptr(Batch) batch = batch_new(dispatcher);
    FOR_EACH (Answer, answer, challenge->answers) {
        Grading grading = {challenge, challenge_variant(challenge, answer->language),
                           .stop_at_failure = true};
        if (answer->role == ANSWER_REFERENCE)
            batch_add(batch, &grading, answer->files, on_result,
                      language_is(answer->language, "python") ? python : others);
    }
}

static int64_t limit_for(TimeRule rule, double slowest_ms) {
    int64_t steps = llround(ceil(slowest_ms * rule.factor / (double)rule.step_ms));
    return MAX(steps, 1) * rule.step_ms;
}

bool challenge_calibrate(Challenge *challenge, Dispatcher *dispatcher, GError **error) {
    if (challenge->time_rule.factor == 0 || setting_number("time-limit") > 0)
        return true;
    Timing python = {-1}, others = {-1};
    time_references(challenge, dispatcher, &python, &others);
    g_autofree char *python_fault = python.fault, *other_fault = others.fault;
    const char *fault = other_fault ? other_fault : python_fault;
    double slowest_ms = MAX(python.slowest_ms, others.slowest_ms);
    if (slowest_ms < 0)
        return fail(error, fault ? ERROR_UNAVAILABLE : ERROR_INPUT,
                    "%s has no time limit, and none can be derived: %s; set --time-limit",
                    challenge->id, fault ? fault : "no reference passes");
    FOR_EACH (Variant, variant, challenge->variants) {
        bool apart = others.slowest_ms >= 0 && !language_is(variant->language, "python");
        variant->cpu_ms = limit_for(challenge->time_rule, apart ? others.slowest_ms : slowest_ms);
    }
    challenge->time_rule.factor = 0;
    return true;
}
