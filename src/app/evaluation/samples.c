#include "app/evaluation/samples.h"

#include "app/evaluation/selection.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "challenge/records.h"
#include "challenge/solution.h"
#include "llm/extract.h"

enum {
    MOST_MODELS = 1000
};

typedef enum {
    CODE_WHOLE,
    CODE_CONTINUATION,
    CODE_IN_REPLY,
} CodeForm;

/* A sample that has several of these is graded by the first. */
static const struct CodeField {
    const char *name;
    CodeForm form;
} code_fields[] = {
    {"solution", CODE_WHOLE},
    {"completion", CODE_CONTINUATION},
    {"generation", CODE_CONTINUATION},
    {"reply", CODE_IN_REPLY},
};

typedef struct {
    Plan *plan;
    RecordReader *records;
    char *file_name;
    GHashTable *entrants; /* name to Entrant */
    GHashTable *counts;   /* Entrant to (PlanTask to its samples so far) */
    bool any;
} Reading;

static const struct CodeField *code_field(const json_t *sample) {
    for (size_t i = 0; i < G_N_ELEMENTS(code_fields); i++)
        if (json_at(sample, code_fields[i].name))
            return &code_fields[i];
    return NULL;
}

GPtrArray *sample_solution(const PlanTask *task, const json_t *sample) {
    const struct CodeField *field = code_field(sample);
    Span code = json_span(json_at(sample, field->name));
    if (field->form == CODE_IN_REPLY)
        return extract_solution(task->challenge, task->variant, code);
    return field->form == CODE_WHOLE ? solution_from_code(task->variant, code)
                                     : solution_from_completion(task->variant, code);
}

/* The one language that the challenge names, or that the request leaves. */
static const Variant *only_variant(const Plan *plan, const Challenge *challenge) {
    const Variant *only = NULL;
    FOR_EACH (Variant, variant, challenge->variants) {
        const PlanTask *task = g_hash_table_lookup(plan->task_of_variant, variant);
        if (plan->request->languages ? !task->chosen : variant->implied)
            continue;
        if (only)
            return NULL;
        only = variant;
    }
    return only;
}

static const Variant *variant_of(const Reading *reading, const Challenge *challenge,
                                 const json_t *sample, GError **error) {
    const char *name = json_text_at(sample, "language");
    const Language *language = name ? language_find(name) : NULL;
    const Variant *variant = NULL;
    if (language)
        variant = challenge_variant(challenge, language);
    else if (challenge->variants->len == 1)
        variant = challenge->variants->pdata[0];
    else if (!name && code_field(sample)->form == CODE_IN_REPLY)
        variant = extract_variant(challenge, json_text_at(sample, "reply"));
    if (!variant && !name)
        variant = only_variant(reading->plan, challenge);
    if (!variant && name)
        records_fail(reading->records, error, "%s cannot be solved in \"%.40s\"", challenge->id,
                     name);
    else if (!variant)
        records_fail(reading->records, error,
                     "%s takes several languages: give the sample a \"language\"", challenge->id);
    return variant;
}

static const Entrant *entrant_of(Reading *reading, const json_t *sample) {
    const char *name = json_text_or_empty(sample, "model");
    name = *name ? name : reading->file_name;
    Entrant *entrant = g_hash_table_lookup(reading->entrants, name);
    if (!entrant) {
        entrant = plan_add_entrant(reading->plan, name);
        g_hash_table_insert(reading->entrants, entrant->name, entrant);
        g_hash_table_insert(reading->counts, entrant, g_hash_table_new(NULL, NULL));
    }
    return entrant;
}

static bool add_sample(Reading *reading, const PlanTask *task, const json_t *record,
                       GError **error) {
    Plan *plan = reading->plan;
    Sample sample = {task, entrant_of(reading, record)};
    if (plan->samples->len >= MOST_SAMPLES || plan->entrants->len > MOST_MODELS)
        return records_fail(reading->records, error, "over the limit of %d samples or %d models",
                            MOST_SAMPLES, MOST_MODELS);
    GHashTable *counts = g_hash_table_lookup(reading->counts, sample.entrant);
    sample.index = GPOINTER_TO_UINT(g_hash_table_lookup(counts, task));
    if (plan->request->samples_per_task && sample.index >= plan->request->samples_per_task)
        return true;
    g_hash_table_insert(counts, (void *)task, GUINT_TO_POINTER(sample.index + 1));
    if (!journal_append(plan->spool, record, &sample.source, error))
        return false;
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, journal_last_line(plan->spool));
    g_autofree char *key = digest_finish(&digest);
    g_strlcpy(sample.key, key, sizeof sample.key);
    g_array_append_val(plan->samples, sample);
    return true;
}

static bool read_sample(Reading *reading, const json_t *record, GError **error) {
    const Plan *plan = reading->plan;
    g_autofree char *id = record_id(record, "task_id");
    const struct CodeField *field = code_field(record);
    if (!id)
        return records_fail(reading->records, error, "a sample needs a \"task_id\"");
    if (!field)
        return records_fail(
            reading->records, error,
            "a sample needs its text in \"completion\", \"generation\", \"solution\" or \"reply\"");
    if (!json_text_at(record, field->name))
        return records_fail(reading->records, error, "\"%s\" must be a string", field->name);
    reading->any = true;
    const Challenge *challenge = suite_find(plan->suite, id);
    if (!challenge)
        return suite_skip_reason(plan->suite, id) || !selection_admits(plan->request, id) ||
               records_fail(reading->records, error,
                            "%s has no task \"%.100s\"; its first is \"%s\"", plan->suite->name, id,
                            ((const Challenge *)plan->suite->challenges->pdata[0])->id);
    const Variant *variant = variant_of(reading, challenge, record, error);
    if (!variant)
        return false;
    const PlanTask *task = g_hash_table_lookup(plan->task_of_variant, variant);
    return !task->chosen || add_sample(reading, task, record, error);
}

static bool read_all(Reading *reading, GError **error) {
    g_autoptr(GError) cause = NULL;
    while (!cause) {
        json_auto_t *record = records_next(reading->records, &cause);
        if (!record)
            break;
        read_sample(reading, record, &cause);
    }
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return reading->plan->samples->len > 0 ||
           fail(error, ERROR_INPUT, "%s has no samples%s", reading->plan->request->samples_path,
                reading->any ? " of the tasks that can be run and pass the filters" : "");
}

bool samples_read(Plan *plan, GError **error) {
    const char *path = plan->request->samples_path;
    g_autoptr(RecordReader) records = records_open(path, error);
    if (!records || !(plan->spool = journal_scratch(error)))
        return false;
    g_autofree char *file_name = g_filename_display_basename(path);
    g_autoptr(GHashTable) entrants = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) counts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    if (!read_all(&(Reading){plan, records, file_name, entrants, counts}, error))
        return false;
    FOR_EACH (PlanTask, task, plan->tasks)
        task->chosen = false;
    for (unsigned i = 0; i < plan->samples->len; i++)
        ((PlanTask *)plan_sample(plan, i)->task)->chosen = true;
    return true;
}
