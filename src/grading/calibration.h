/* Measures the time limits that a problem package leaves open. */
#pragma once

#include "challenge/challenge.h"
#include "dispatch/dispatch.h"

/* Call it once for each challenge, before the first job. It returns at once unless the challenge
 * has a time rule and the time-limit setting is not set; then it runs the references and waits. */
bool challenge_calibrate(Challenge *challenge, Dispatcher *dispatcher, GError **error);
