/* A job's runs as Judge0 submissions, and back. `host` is {config, languages}: what the server
 * answers to /config_info and /languages. */
#pragma once

#include <jansson.h>

#include "runner/job.h"
#include "runner/outcome.h"

/* {id, name} of the server's newest toolchain for one of our languages, or NULL. */
const json_t *host_language(const json_t *host, const char *language);

/* The expected output is left out: it is compared here. */
json_t *submission_of_run(const json_t *host, const Job *job, const JobRun *run);
/* Adds a run to the outcome, or makes it a COMPILE_ERROR. A fault of the server's is an error, and
 * so is running into a limit of its own that is lower than the run's. */
bool outcome_add_submission(Outcome *outcome, const JobRun *run, const json_t *asked,
                            const json_t *finished, GError **error);
