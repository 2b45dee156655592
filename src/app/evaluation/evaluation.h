/* Carries out a plan: asks the models, grades what they answer, and keeps both. One thread drives
 * an evaluation; replies and outcomes reach it through a mailbox.
 *
 * Each sample goes: ask -> save the reply -> extract -> grade -> record. While attempts are left, a
 * failure goes on: grade on the visible tests -> ask again with that feedback. */
#pragma once

#include "app/evaluation/plan.h"
#include "app/evaluation/run_folder.h"
#include "app/evaluation/scoreboard.h"

typedef struct Evaluation Evaluation;

typedef struct {
    unsigned total, done, passed, faults;
    unsigned reused, replaced; /* results that the folder already had: kept, and moved aside */
} Progress;

/* The plan must be settled. `folder` may be NULL. All three must outlive the evaluation. */
Evaluation *evaluation_new(const Plan *plan, Dispatcher *dispatcher, const RunFolder *folder,
                           GError **error);
bool evaluation_is_over(const Evaluation *evaluation);
/* Does a little of the work, and waits at most a tenth of a second. */
bool evaluation_step(Evaluation *evaluation, GError **error);
Progress evaluation_progress(const Evaluation *evaluation);
/* Why a provider is being waited for, or NULL. */
char *evaluation_trouble(const Evaluation *evaluation);
/* Ends it, whether or not it is over, and saves every reply that has arrived. */
bool evaluation_finish(Evaluation *evaluation, GError **error);
/* Complete once the evaluation is finished. */
const Scoreboard *evaluation_scores(const Evaluation *evaluation);
void evaluation_free(Evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)
