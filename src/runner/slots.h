/* A thread for each slot. A slot finishes its own job's runs first, then takes a new job, then
 * helps with another slot's runs, and otherwise tends the pool. */
#pragma once

#include "runner/job.h"
#include "runner/outcome.h"

/* Called on a slot's thread; it takes the outcome. */
typedef void (*SlotReporter)(uint64_t id, Outcome *outcome);

void slots_start(unsigned count, SlotReporter report);
/* Takes the job. */
void slots_submit(uint64_t id, Job *job);
void slots_cancel(uint64_t id);
/* Cancels every job and waits for the slots. */
void slots_stop(void);
