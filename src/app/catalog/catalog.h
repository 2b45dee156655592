/* The server's challenges. Each is a row that says who may see it, and a series of immutable
 * versions, each of which is one of assay's own records (docs/suites.md), called its definition.
 *
 *   private    its organisation's
 *   public     everybody's but candidates'
 *   reserved   for assessments: its organisation's employers', or, if it has none, all employers'
 *              while its latest version is published.
 *              No member reaches it, or anything that was submitted to it.
 *
 * Admins see all. Only they and the owning organisation see what is hidden, or change anything. */
#pragma once

#include "app/catalog/version.h"
#include "app/service/call.h"
#include "store/query.h"

/* The organisation_id of a challenge that is the server's own. */
#define NO_ORGANISATION ""

/* The API's ChallengeSummary, by id, if the actor may see it; else ERROR_NOT_FOUND. A NULL actor is
 * the server. */
json_t *catalog_find(const Actor *actor, const char *id, GError **error);
/* The same, but ERROR_FORBIDDEN unless it is the actor's to change. */
json_t *catalog_find_own(const Actor *actor, const char *id, GError **error);
/* Limits a query in which challenges are "c" to those that the actor may see. */
void catalog_restrict(Query *query, const Actor *actor);
/* Summaries without is_owner, by the filters q, language, tag, suite, visibility and kind. Archived
 * ones are left out, or with "archived" the others are. */
Query *catalog_search(const Actor *actor, const json_t *filters);
bool catalog_is_owner(const Actor *actor, const char *organisation_id);

typedef struct {
    const char *id;              /* of the challenge to change; NULL makes one */
    const char *organisation_id; /* these two are for a new one */
    const char *suite;           /* may be NULL */
    const char *visibility;      /* NULL leaves it; a new one is private */
    const json_t *definition;    /* NULL leaves it. Without task_id, its title gives one. */
} ChallengeChange;

/* Checks the definition, and adds a version if it differs from the latest. The caller has checked
 * the actor's right, and may have a transaction open. Returns the summary. */
json_t *catalog_save(const Actor *actor, const ChallengeChange *change, GError **error);
/* Reads a definition as catalog_save does. */
Challenge *catalog_parse(const json_t *definition, GError **error);
/* Against the max-run settings; catalog_parse does it too. */
bool catalog_check_limits(const Challenge *challenge, GError **error);
/* As `assay check`, in the form of grading/audit.h. It waits for the runner. */
json_t *catalog_audit(const Actor *actor, Challenge *challenge, GError **error);
/* Measures the time limits that an imported challenge leaves open. It waits too. */
bool catalog_calibrate(const Actor *actor, Challenge *challenge, GError **error);
