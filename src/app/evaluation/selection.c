#include "app/evaluation/selection.h"

#include "base/error.h"
#include "base/list.h"

bool selection_admits(const PlanRequest *request, const char *id) {
    for (char *const *pattern = request->task_patterns; pattern && *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, id))
            return true;
    return !request->task_patterns;
}

static bool is_named(const Plan *plan, const Challenge *challenge) {
    for (char *const *id = plan->request->task_patterns; id && *id; id++)
        if (suite_find(plan->suite, *id) == challenge)
            return true;
    return selection_admits(plan->request, challenge->id);
}

static bool has_tag(const Challenge *challenge, char *const *tags) {
    for (char *const *tag = tags; tag && *tag; tag++)
        for (char **own = challenge->tags; own && *own; own++)
            if (g_ascii_strcasecmp(*own, *tag) == 0)
                return true;
    return !tags;
}

static bool asks_for(const PlanRequest *request, const Language *language) {
    for (char *const *name = request->languages; name && *name; name++)
        if (language_find(*name) == language)
            return true;
    return false;
}

static bool check_filters(const Plan *plan, GError **error) {
    const PlanRequest *request = plan->request;
    for (char *const *name = request->languages; name && *name; name++)
        if (!language_find(*name))
            return fail(error, ERROR_INPUT, "there is no language \"%s\"", *name);
    for (char *const *pattern = request->task_patterns; pattern && *pattern; pattern++) {
        bool found = suite_find(plan->suite, *pattern);
        FOR_EACH (Challenge, challenge, plan->suite->challenges)
            found = found || g_pattern_match_simple(*pattern, challenge->id);
        FOR_EACH (Skipped, skipped, plan->suite->skipped)
            found = found || g_pattern_match_simple(*pattern, skipped->name);
        if (!found)
            return fail(error, ERROR_INPUT, "no task of %s matches \"%s\"; its first is \"%s\"",
                        plan->suite->name, *pattern,
                        ((const Challenge *)plan->suite->challenges->pdata[0])->id);
    }
    return true;
}

bool select_tasks(Plan *plan, GError **error) {
    const PlanRequest *request = plan->request;
    if (!check_filters(plan, error))
        return false;
    FOR_EACH (Skipped, skipped, plan->suite->skipped)
        if (selection_admits(request, skipped->name))
            skipped_add(plan->skipped, skipped->name, "%s", skipped->reason);
    bool any = false;
    FOR_EACH (Challenge, challenge, plan->suite->challenges) {
        bool admitted = is_named(plan, challenge) && has_tag(challenge, request->tags);
        FOR_EACH (Variant, variant, challenge->variants) {
            bool wanted = request->languages
                              ? asks_for(request, variant->language)
                              : request->samples_path || variant_is_usual(challenge, variant);
            PlanTask *task = g_new(PlanTask, 1);
            *task = (PlanTask){challenge, variant, admitted && wanted,
                               variant_is_usual(challenge, variant)};
            g_ptr_array_add(plan->tasks, task);
            g_hash_table_insert(plan->task_of_variant, variant, task);
            any |= task->chosen;
        }
    }
    if (!any && request->task_patterns && plan->skipped->len > 0) {
        const Skipped *first = plan->skipped->pdata[0];
        return fail(error, ERROR_INPUT, "%s is skipped: %s", first->name, first->reason);
    }
    return any || fail(error, ERROR_INPUT, "no task of %s passes the filters", plan->suite->name);
}

void selection_apply_limit(Plan *plan) {
    unsigned count = 0;
    FOR_EACH (PlanTask, task, plan->request->limit ? plan->tasks : NULL)
        task->chosen = task->chosen && ++count <= plan->request->limit;
}
