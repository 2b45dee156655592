/* A model as the user names it: "provider/name". */
#pragma once

#include "llm/provider.h"

/* Dollars for a million tokens. */
typedef struct {
    bool known;
    double input, cached, output;
} Price;

typedef struct {
    char *label;      /* "openai/gpt-5" */
    const char *name; /* the part of the label that the provider knows */
    Endpoint *endpoint;
    Price price;
    unsigned concurrency;
} Model;

/* Reads the provider's variables and the model settings, and contacts nobody. */
Model *model_open(const char *label, const ChatOptions *options, GError **error);
bool model_is_demo(const Model *model);
double model_cost(const Model *model, const Usage *usage);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
