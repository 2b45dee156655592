#include "grading/calibration.h"

#include <math.h>

#include "base/error.h"
#include "base/list.h"
#include "base/settings.h"
#include "grading/batch.h"

typedef struct {
    double slowest_ms; /* negative until a reference has passed */
    char *fault;       /* the first reason that one did not */
} Timing;

static void on_result(Result *result, void *data) {
    Timing *timing = data;
    if (result->verdict == VERDICT_ACCEPTED)
        timing->slowest_ms = MAX(timing->slowest_ms, result->slowest_ms);
    else if (!timing->fault && verdict_is_fault(result->verdict))
        timing->fault = g_strdup(result->message);
    result_free(result);
}

static Timing time_references(const Challenge *challenge, Dispatcher *dispatcher) {
    Timing timing = {-1};
    g_autoptr(Batch) batch = batch_new(dispatcher);
    FOR_EACH (Answer, answer, challenge->answers) {
        Grading grading = {challenge, challenge_variant(challenge, answer->language),
                           .stop_at_failure = true};
        if (answer->role == ANSWER_REFERENCE)
            batch_add(batch, &grading, answer->files, on_result, &timing);
    }
    batch_finish(batch);
    return timing;
}

bool challenge_calibrate(Challenge *challenge, Dispatcher *dispatcher, GError **error) {
    TimeRule rule = challenge->time_rule;
    if (rule.factor == 0 || setting_number("time-limit") > 0)
        return true;
    Timing timing = time_references(challenge, dispatcher);
    g_autofree char *fault = timing.fault;
    if (timing.slowest_ms < 0)
        return fail(error, fault ? ERROR_UNAVAILABLE : ERROR_INPUT,
                    "%s has no time limit, and none can be derived: %s; set --time-limit",
                    challenge->id, fault ? fault : "no reference passes");
    int64_t steps = llround(ceil(timing.slowest_ms * rule.factor / (double)rule.step_ms));
    FOR_EACH (Test, test, challenge->cases)
        limits_set_cpu(&test->limits, MAX(steps, 1) * rule.step_ms);
    challenge->time_rule.factor = 0;
    return true;
}
