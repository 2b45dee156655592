#include "app/service/feature.h"

#include "app/submissions/own_keys.h"
#include "app/submissions/results.h"
#include "app/submissions/steps.h"
#include "app/submissions/submissions.h"
#include "store/db.h"

enum {
    SEED_PATIENCE_SECONDS = 120
};

/* In Python, whose caches take no time to build, so that the demo starts with finished work. */
static void seed(const Demo *demo, GError **error) {
    const Actor *member = &demo->actors[ROLE_MEMBER];
    json_auto_t *examples = db_rows(
        error, "SELECT c.id FROM challenges c JOIN challenge_versions v ON v.id = c.version_id"
               " WHERE suite = 'examples' AND organisation_id = ''"
               " AND definition_json LIKE '%\"python\":%' ORDER BY c.id");
    json_auto_t *run = json_pack("{ss s[] s[ss] s[s] si si}", "name", "Demo models in Python",
                                 "challenge_ids", "models", "demo/strong", "demo/weak", "languages",
                                 "python", "samples_per_task", 5, "max_attempts", 1);
    JSON_EACH (example, examples)
        json_array_append(json_at(run, "challenge_ids"), json_at(example, "id"));
    json_decref(suite_runs_create(&(Call){member, .body = run}, error));
    JSON_EACH (example, examples) {
        json_auto_t *single =
            json_pack("{sO ss ss si}", "challenge_id", json_at(example, "id"), "language", "python",
                      "model", "demo/weak", "max_attempts", 2);
        json_decref(submissions_create(&(Call){member, .body = single}, error));
    }
    int64_t deadline_us = g_get_monotonic_time() + SEED_PATIENCE_SECONDS * G_USEC_PER_SEC;
    while (queue_depth(error) > 0 && g_get_monotonic_time() < deadline_us)
        g_usleep(G_USEC_PER_SEC / 50);
}

const Feature submissions_feature = {.tasks = {&ask_task, &test_task},
                                     .sweep = own_keys_sweep,
                                     .expire = results_expire,
                                     .seed = seed};
