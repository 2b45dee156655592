/* Grades a batch of samples while the caller waits, and stores nothing. */
#pragma once

#include "app/service/call.h"

json_t *rewards_grade(const Call *call, GError **error);
