/* The demo's hiring: work in each state, made by the same use cases as real work. */
#pragma once

#include "app/service/feature.h"

void assessments_seed(const Demo *demo, GError **error);
