/* Joins a C or C++ solution and its script into one source that the solution cannot bend. */
#pragma once

#include "runner/job.h"

GBytes *native_script_join(const Job *job, GBytes *script);
