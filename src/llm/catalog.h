/* What a provider offers. */
#pragma once

#include "llm/provider.h"

/* The names of its models, sorted. It asks the service and waits. */
GPtrArray *catalog_fetch(const Provider *provider, GError **error);
