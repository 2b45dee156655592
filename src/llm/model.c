#include "llm/model.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/settings.h"

enum {
    USUAL_CONCURRENCY = 16
};

static bool parse_price(const char *text, Price *price) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    double *const fields[] = {&price->input, &price->output, &price->cached};
    size_t count = g_strv_length(parts);
    if (count < 2 || count > G_N_ELEMENTS(fields))
        return false;
    for (size_t i = 0; i < count; i++) {
        char *end;
        *fields[i] = g_ascii_strtod(g_strstrip(parts[i]), &end);
        if (end == parts[i] || *end || !isfinite(*fields[i]) || *fields[i] < 0)
            return false;
    }
    if (count == 2)
        price->cached = price->input;
    return price->known = true;
}

static bool read_price(Model *model, GError **error) {
    g_auto(GStrv) entries = setting_list("prices");
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        Price price = {0};
        if (!parts[1] || !parse_price(parts[1], &price))
            return fail(error, ERROR_INPUT,
                        "prices: expected PROVIDER/NAME=INPUT/OUTPUT[/CACHED], got \"%s\"", *entry);
        if (g_ascii_strcasecmp(g_strstrip(parts[0]), model->label) == 0)
            model->price = price;
    }
    return true;
}

static bool check_usable(const Provider *provider, const char *name, const ChatOptions *options,
                         GError **error) {
    if (provider->own_models && !g_strv_contains(provider->own_models, name)) {
        g_autofree char *known = g_strjoinv(", ", (char **)provider->own_models);
        return fail(error, ERROR_INPUT, "%s has no model \"%s\"; it has %s", provider->name, name,
                    known);
    }
    if (provider->lacks_seed && options->seed)
        return fail(error, ERROR_INPUT, "%s takes no seed", provider->name);
    return true;
}

Model *model_open(const char *label, const ChatOptions *options, const char *own_key,
                  GError **error) {
    g_auto(GStrv) parts = g_strsplit(label, "/", 2);
    if (g_strv_length(parts) < 2 || !*parts[1] || !g_utf8_validate(label, -1, NULL)) {
        fail(error, ERROR_INPUT,
             "a model is named PROVIDER/NAME, not \"%s\"; \"assay models\" lists them", label);
        return NULL;
    }
    const Provider *provider = provider_find(parts[0], error);
    if (!provider || !check_usable(provider, parts[1], options, error))
        return NULL;
    g_autoptr(Model) model = g_new0(Model, 1);
    model->label = g_strconcat(provider->name, "/", parts[1], NULL);
    model->name = model->label + strlen(provider->name) + 1;
    model->concurrency = (unsigned)setting_number("concurrency");
    if (!model->concurrency)
        model->concurrency = provider->concurrency ? provider->concurrency : USUAL_CONCURRENCY;
    if (!read_price(model, error) ||
        !(model->endpoint = endpoint_from_environment(provider, own_key, error)))
        return NULL;
    return g_steal_pointer(&model);
}

bool model_is_demo(const Model *model) {
    return model->endpoint->provider->answer;
}

static double model_cost(const Model *model, const Usage *usage) {
    const Price *price = &model->price;
    return ((double)MAX(usage->input - usage->cached, 0) * price->input +
            (double)usage->cached * price->cached + (double)usage->output * price->output) /
           1e6;
}

json_t *model_reply_to_json(const Model *model, const Reply *reply) {
    json_t *json = reply_to_json(reply);
    if (model->price.known)
        json_object_set_new(json, "cost_usd", json_real(model_cost(model, &reply->usage)));
    return json;
}

void model_free(Model *model) {
    if (!model)
        return;
    g_free(model->label);
    endpoint_free(model->endpoint);
    g_free(model);
}
