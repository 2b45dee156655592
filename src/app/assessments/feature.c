#include "app/service/feature.h"

#include "app/assessments/authoring.h"
#include "app/assessments/deadlines.h"
#include "app/assessments/demo.h"
#include "app/assessments/feedback.h"
#include "app/assessments/runs.h"
#include "app/assessments/scoring.h"
#include "app/assessments/signals.h"

static void start(GError **error) {
    authoring_publish_bundled(DEFAULT_CHALLENGE, error);
}

const Feature assessments_feature = {
    .tasks = {&grade_attempt_task, &feedback_task},
    .start = start,
    .sweep = assessments_expire,
    .expire = runs_expire,
    .measure = signals_measure,
    .seed = assessments_seed,
};
