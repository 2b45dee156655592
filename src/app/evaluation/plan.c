#include "app/evaluation/plan.h"

#include "app/evaluation/run_folder.h"
#include "app/evaluation/samples.h"
#include "app/evaluation/selection.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/settings.h"
#include "grading/calibration.h"
#include "grading/grading.h"
#include "llm/prompt.h"

static void task_free(void *data) {
    g_free(((PlanTask *)data)->yardstick);
    g_free(data);
}

static void entrant_free(void *data) {
    Entrant *entrant = data;
    g_free(entrant->name);
    model_free(entrant->model);
    g_free(entrant);
}

Entrant *plan_add_entrant(Plan *plan, const char *name) {
    Entrant *entrant = g_new0(Entrant, 1);
    entrant->name = g_strdup(name);
    g_ptr_array_add(plan->entrants, entrant);
    return entrant;
}

static unsigned samples_per_task(const Plan *plan) {
    return MAX(plan->request->samples_per_task, 1);
}

static bool add_model(Plan *plan, const char *label, bool fallback, GError **error) {
    g_autoptr(Model) model = model_open(label, &plan->options, NULL, error);
    if (!model)
        return false;
    FOR_EACH (Entrant, other, plan->entrants)
        if (g_str_equal(other->name, model->label))
            return fallback || fail(error, ERROR_INPUT, "%s is named twice", label);
    Entrant *entrant = plan_add_entrant(plan, model->label);
    entrant->model = g_steal_pointer(&model);
    entrant->fallback = fallback;
    return true;
}

static bool check_size(const Plan *plan, GError **error) {
    uint64_t count = 0;
    FOR_EACH (PlanTask, task, plan->tasks)
        count += task->chosen ? (uint64_t)samples_per_task(plan) * plan->entrants->len : 0;
    const GArray *k = plan->request->k;
    for (unsigned i = 0; k && i < k->len; i++)
        if (g_array_index(k, unsigned, i) > samples_per_task(plan))
            return fail(error, ERROR_INPUT, "pass@%u needs at least -n %u",
                        g_array_index(k, unsigned, i), g_array_index(k, unsigned, i));
    return count <= MOST_SAMPLES ||
           fail(error, ERROR_INPUT, "that is more than the limit of %d samples", MOST_SAMPLES);
}

static bool add_models(Plan *plan, GError **error) {
    const PlanRequest *request = plan->request;
    if (!chat_options_from_settings(&plan->options, error))
        return false;
    if (request->template_path &&
        !(plan->template = prompt_template_read(request->template_path, error)))
        return false;
    for (char *const *label = request->models; *label; label++)
        if (!add_model(plan, *label, false, error))
            return false;
    const char *fallback = setting_text("fallback-model");
    return !fallback || add_model(plan, fallback, true, error);
}

Plan *plan_new(Suite *suite, const PlanRequest *request, GError **error) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){
        .suite = suite,
        .request = request,
        .entrants = g_ptr_array_new_with_free_func(entrant_free),
        .tasks = g_ptr_array_new_with_free_func(task_free),
        .task_of_variant = g_hash_table_new(NULL, NULL),
        .samples = g_array_new(false, false, sizeof(Sample)),
        .skipped = skipped_new(),
    };
    if (!select_tasks(plan, error) || !(request->models ? add_models : samples_read)(plan, error))
        return NULL;
    selection_apply_limit(plan);
    return !request->models || check_size(plan, error) ? g_steal_pointer(&plan) : NULL;
}

static void digest_add_options(Digest *digest, const Plan *plan) {
    json_auto_t *options = chat_options_to_json(&plan->options);
    g_autofree char *text = json_dumps(options, JSON_COMPACT | JSON_SORT_KEYS);
    digest_add_text(digest, text);
}

/* Everything that the model is sent. A change to the tests alone leaves its replies good. */
static void add_model_samples(Plan *plan, const Entrant *entrant, const PlanTask *task) {
    g_autofree char *prompt = prompt_for_task(plan->template, task->challenge, task->variant);
    Digest request;
    digest_init(&request);
    digest_add_text(&request, entrant->name);
    digest_add_options(&request, plan);
    digest_add_text(&request, task->challenge->id);
    digest_add_text(&request, task->variant->language->name);
    digest_add_text(&request, prompt);
    const GPtrArray *copied = model_is_demo(entrant->model) ? task->challenge->answers : NULL;
    FOR_EACH (Answer, answer, copied)
        digest_add_files(&request, answer->files);
    for (unsigned index = 0; index < samples_per_task(plan); index++) {
        Sample sample = {task, entrant, index};
        Digest digest = request;
        digest_add_number(&digest, index);
        g_autofree char *key = digest_finish(&digest);
        g_strlcpy(sample.key, key, sizeof sample.key);
        g_array_append_val(plan->samples, sample);
    }
}

static void list_samples(Plan *plan) {
    unsigned kept = 0;
    for (unsigned i = 0; i < plan->samples->len; i++)
        if (plan_sample(plan, i)->task->yardstick)
            *plan_sample(plan, kept++) = *plan_sample(plan, i);
    g_array_set_size(plan->samples, kept);
    FOR_EACH (Entrant, entrant, plan->entrants) {
        entrant->first_sample = plan->samples->len;
        FOR_EACH (PlanTask, task, entrant->model ? plan->tasks : NULL)
            if (task->yardstick)
                add_model_samples(plan, entrant, task);
    }
}

static void settle_task(Plan *plan, PlanTask *task, Dispatcher *dispatcher, GHashTable *probes,
                        GError **error) {
    const Language *language = task->variant->language;
    Outcome *probe = g_hash_table_lookup(probes, language);
    if (!probe) {
        probe = dispatcher_probe(dispatcher, language->name);
        g_hash_table_insert(probes, (void *)language, probe);
    }
    g_autoptr(GError) cause = NULL;
    if (probe->verdict == VERDICT_RUNNER_UNAVAILABLE) {
        fail(&cause, ERROR_UNAVAILABLE, "%s", probe->message);
    } else if (challenge_calibrate(task->challenge, dispatcher, &cause)) {
        task->yardstick =
            grading_yardstick(&(Grading){task->challenge, task->variant}, probe->toolchain_id);
        return;
    }
    g_autofree char *name = g_strdup_printf("%s (%s)", task->challenge->id, language->name);
    skipped_add(plan->skipped, name, "%s", cause->message);
    if (!*error)
        *error = g_steal_pointer(&cause);
}

bool plan_settle(Plan *plan, Dispatcher *dispatcher, GError **error) {
    g_autoptr(GHashTable) probes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)outcome_free);
    g_autoptr(GError) first_obstacle = NULL;
    FOR_EACH (PlanTask, task, plan->tasks)
        if (task->chosen)
            settle_task(plan, task, dispatcher, probes, &first_obstacle);
    list_samples(plan);
    if (plan->samples->len == 0)
        g_propagate_error(error, g_steal_pointer(&first_obstacle));
    return plan->samples->len > 0;
}

static json_t *describe_entrants(const Plan *plan) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < plan->samples->len; i++) {
        void *entrant = (void *)plan_sample(plan, i)->entrant;
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, entrant));
        g_hash_table_insert(counts, entrant, GUINT_TO_POINTER(count + 1));
    }
    json_t *list = json_array();
    FOR_EACH (Entrant, entrant, plan->entrants) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, entrant));
        if (count > 0)
            json_array_append_new(list, json_pack("{ss sb sb si}", "name", entrant->name, "demo",
                                                  entrant->model && model_is_demo(entrant->model),
                                                  "fallback", entrant->fallback, "planned_samples",
                                                  entrant->fallback ? 0 : count));
    }
    return list;
}

json_t *plan_manifest(const Plan *plan) {
    const PlanRequest *request = plan->request;
    int suite_tasks = (int)plan->suite->skipped->len;
    FOR_EACH (PlanTask, task, plan->tasks)
        suite_tasks += task->usual || task->chosen;
    json_t *skipped = json_array(), *k = json_array();
    FOR_EACH (Skipped, item, plan->skipped) {
        json_t *entry = json_object();
        json_set_text(entry, "name", item->name);
        json_set_text(entry, "reason", item->reason);
        json_array_append_new(skipped, entry);
    }
    for (unsigned i = 0; request->k && i < request->k->len; i++)
        json_array_append_new(k, json_integer(g_array_index(request->k, unsigned, i)));
    g_autofree char *suite = g_utf8_make_valid(plan->suite->name, -1);
    return json_pack("{si ss ss si so sb so ss* si so so sb sb}", "format", RUN_FORMAT,
                     "assay_version", ASSAY_VERSION, "suite", suite, "suite_tasks", suite_tasks,
                     "models", describe_entrants(plan), "generated", request->models != NULL,
                     "options", chat_options_to_json(&plan->options), "template", plan->template,
                     "attempts", (int)request->attempts, "k", k, "skipped", skipped, "unsafe",
                     setting_enabled("unsafe-no-sandbox"), "finished", false);
}

char *plan_name(const Plan *plan) {
    g_autofree char *path = g_canonicalize_filename(plan->suite->path, NULL);
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, path);
    digest_add_options(&digest, plan);
    digest_add_text(&digest, plan->template);
    digest_add_number(&digest, samples_per_task(plan));
    FOR_EACH (PlanTask, task, plan->tasks)
        digest_add_number(&digest, task->chosen);
    FOR_EACH (Entrant, entrant, plan->entrants) {
        if (entrant->fallback)
            continue;
        digest_add_text(&digest, entrant->name);
        digest_add_text(&digest, entrant->model->endpoint->base);
    }
    g_autofree char *hex = digest_finish(&digest);
    g_autofree char *suite = g_strndup(plan->suite->name, 40);
    g_strcanon(suite, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    return g_strdup_printf("%s-%.8s", suite, hex);
}

bool plan_is_paid(const Plan *plan) {
    FOR_EACH (Entrant, entrant, plan->entrants)
        if (entrant->model && !model_is_demo(entrant->model))
            return true;
    return false;
}

void plan_free(Plan *plan) {
    if (!plan)
        return;
    chat_options_clear(&plan->options);
    g_free(plan->template);
    g_ptr_array_unref(plan->entrants);
    g_ptr_array_unref(plan->tasks);
    g_hash_table_unref(plan->task_of_variant);
    g_array_unref(plan->samples);
    journal_close(plan->spool);
    g_ptr_array_unref(plan->skipped);
    g_free(plan);
}
