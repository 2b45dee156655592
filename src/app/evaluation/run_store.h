/* What an evaluation keeps in its folder, so that it can go on where it stopped. */
#pragma once

#include "app/evaluation/plan.h"
#include "app/evaluation/run_folder.h"
#include "app/evaluation/scoreboard.h"

typedef struct RunStore RunStore;

/* Takes over the results in `folder` that are exactly those that the plan asks for, and adds them
 * to the scoreboard. All others move to a file of their own. With no folder, nothing is kept. */
RunStore *run_store_open(const RunFolder *folder, const Plan *plan, Scoreboard *scores,
                         GError **error);
void run_store_close(RunStore *store);

/* Results that were taken over, and that were moved aside. */
unsigned run_store_reused(const RunStore *store);
unsigned run_store_replaced(const RunStore *store);

bool run_store_has_result(const RunStore *store, unsigned sample_number);
bool run_store_add_result(RunStore *store, unsigned sample_number, json_t *record, GError **error);
/* Puts the results in the plan's order. */
bool run_store_sort(RunStore *store, GError **error);

/* Sets `reply` to NULL if none was saved under that key. */
bool run_store_find_reply(const RunStore *store, const char *key, Reply **reply, GError **error);
bool run_store_add_reply(RunStore *store, const char *key, const Sample *sample, unsigned attempt,
                         const Reply *reply, GError **error);
/* Makes the saved replies outlast a loss of power. */
bool run_store_sync(RunStore *store, GError **error);
