#include "app/assessments/authoring.h"
#include "app/assessments/candidate.h"
#include "app/assessments/deadlines.h"
#include "app/assessments/dossier.h"
#include "app/assessments/drafts.h"
#include "app/assessments/feedback.h"
#include "app/assessments/jobs.h"
#include "app/assessments/privacy.h"
#include "app/assessments/regrades.h"
#include "app/assessments/runs.h"
#include "app/assessments/summary.h"
#include "base/digest.h"
#include "base/settings.h"
#include "http/auth.h"

static json_t *submit(Request *request, const Call *call, GError **error) {
    json_t *assessment = candidate_submit(call, error);
    request->status = json_flag_at(assessment, "is_grading") ? 202 : 200;
    return assessment;
}

static json_t *assign(Request *request, const Call *call, GError **error) {
    json_t *dossier = applications_assign(call, error);
    request->status = json_flag_at(dossier, "is_new") ? 201 : 200;
    json_object_del(dossier, "is_new");
    return dossier;
}

static json_t *export_pipeline(Request *request, const Call *call, GError **error) {
    GBytes *sheet = pipeline_csv(call, error);
    return sheet ? request_reply_file(request, "text/csv; charset=utf-8", "pipeline.csv", sheet)
                 : NULL;
}

/* Digests are compared, so the time taken says nothing of the token or its length. */
static json_t *behind_token(Request *request, const Call *call, GError **error) {
    const char *expected = setting_text("internal-token");
    const char *header = request_header(request, "X-Internal-Gateway-Token");
    g_autofree char *given = header ? g_strdup(header) : auth_token(request);
    g_autofree char *right = digest_of_text("internal", expected ? expected : ""),
                    *tried = digest_of_text("internal", given ? given : "");
    if (!expected || !*expected || !g_str_equal(right, tried))
        return fail_null(error, ERROR_ANONYMOUS, "this takes the server's internal-token setting");
    return request->match.route->use_case(call, error);
}

#define OWN "/api/candidate/code-assessments"
#define DOSSIERS "/api/employer/code-assessments"
#define APPLICATIONS "/api/employer/applications"

// clang-format off
#define AUTHORING_ROUTES(root, who) \
    {"GET", root "/code-challenges", who, authoring_list, ROUTE_WAITS}, \
    {"POST", root "/code-challenges", who, authoring_create, ROUTE_WAITS | ROUTE_LARGE}, \
    {"GET", root "/code-challenges/{id}", who, authoring_get}, \
    {"PATCH", root "/code-challenges/{id}", who, authoring_update, ROUTE_WAITS | ROUTE_LARGE}, \
    {"POST", root "/code-challenges/{id}/validate", who, authoring_validate, ROUTE_WAITS}, \
    {"GET", root "/code-regrades", who, regrades_list}, \
    {"POST", root "/code-regrades", who, regrades_create, ROUTE_WAITS}, \
    {"GET", root "/code-regrades/{id}", who, regrades_get}, \
    {"POST", root "/code-regrades/{id}/apply", who, regrades_apply, ROUTE_WAITS}, \
    {"POST", root "/code-regrades/{id}/cancel", who, regrades_cancel}
// clang-format on

static const Route routes[] = {
    {"GET", OWN, CANDIDATE, candidate_list},
    {"GET", OWN "/{id}", CANDIDATE, candidate_get},
    {"GET", OWN "/{id}/events", CANDIDATE, candidate_get, ROUTE_LIVE},
    {"POST", OWN "/{id}/start", CANDIDATE, candidate_start},
    {"PUT", OWN "/{id}/draft", CANDIDATE, drafts_save},
    {"POST", OWN "/{id}/run", CANDIDATE, runs_create, ROUTE_WAITS},
    {"POST", OWN "/{id}/runs", CANDIDATE, runs_create, ROUTE_WAITS},
    {"GET", OWN "/{id}/runs/{run_id}", CANDIDATE, runs_get},
    {"POST", OWN "/{id}/submit", CANDIDATE, NULL, ROUTE_WAITS, submit},
    {"POST", OWN "/{id}/submissions", CANDIDATE, NULL, ROUTE_WAITS, submit},
    {"GET", OWN "/{id}/submissions", CANDIDATE, candidate_attempts},
    {"POST", OWN "/{id}/integrity-events", CANDIDATE, candidate_report_events},
    {"POST", OWN "/{id}/extra-time", CANDIDATE, candidate_ask_for_time},
    {"GET", "/api/candidate/practice", CANDIDATE, practice_get},
    {"POST", "/api/candidate/practice/runs", CANDIDATE, practice_run, ROUTE_WAITS},
    {"GET", "/api/candidate/data", CANDIDATE, privacy_export, ROUTE_WAITS},
    {"DELETE", "/api/candidate/data", CANDIDATE, privacy_erase},

    {"GET", "/api/employer/jobs", EMPLOYER, jobs_list},
    {"POST", "/api/employer/jobs", EMPLOYER, jobs_create},
    {"GET", "/api/employer/jobs/{id}", EMPLOYER, jobs_get},
    {"PATCH", "/api/employer/jobs/{id}", EMPLOYER, jobs_update},
    {"POST", "/api/employer/jobs/{id}/applications", EMPLOYER, applications_create},
    {"GET", APPLICATIONS, EMPLOYER, applications_list},
    {"GET", APPLICATIONS "/{id}", EMPLOYER, applications_get},
    {"PATCH", APPLICATIONS "/{id}", EMPLOYER, applications_update},
    {"DELETE", APPLICATIONS "/{id}", EMPLOYER, privacy_erase},
    {"POST", APPLICATIONS "/{id}/invitation", EMPLOYER, applications_invite_again},
    {"GET", APPLICATIONS "/{id}/export", EMPLOYER, privacy_export, ROUTE_WAITS},
    {"POST", APPLICATIONS "/{id}/code-assessments", EMPLOYER, NULL, ROUTE_WAITS, assign},
    {"GET", DOSSIERS, EMPLOYER, pipeline_list},
    {"GET", "/api/employer/pipeline.csv", EMPLOYER, NULL, ROUTE_WAITS, export_pipeline},
    {"GET", DOSSIERS "/{id}", EMPLOYER, dossier_get, ROUTE_WAITS},
    {"GET", DOSSIERS "/{id}/submissions", EMPLOYER, dossier_attempts},
    {"GET", DOSSIERS "/{id}/replay", EMPLOYER, drafts_replay},
    {"PATCH", DOSSIERS "/{id}/review", EMPLOYER, dossier_review, ROUTE_WAITS},
    {"POST", DOSSIERS "/{id}/extend", EMPLOYER, assessments_extend, ROUTE_WAITS},
    {"POST", DOSSIERS "/{id}/reopen", EMPLOYER, assessments_reopen, ROUTE_WAITS},
    AUTHORING_ROUTES("/api/employer", EMPLOYER),

    AUTHORING_ROUTES("/api/admin", ADMIN),
    {"GET", "/api/admin/code-assessments", ADMIN, pipeline_list},
    {"GET", "/api/admin/code-assessments/summary", ADMIN, assessments_summary},
    {"GET", "/api/admin/code-assessments/settings", ADMIN, feedback_settings},
    {"PUT", "/api/admin/code-assessments/settings", ADMIN, feedback_configure},
    {"GET", "/api/admin/candidates/{id}/data", ADMIN, privacy_export, ROUTE_WAITS},
    {"DELETE", "/api/admin/candidates/{id}/data", ADMIN, privacy_erase},

    {"POST", "/internal/assessment-runs", ANYONE, internal_run, ROUTE_NAMELESS | ROUTE_BULK,
     behind_token},
    {"GET", "/internal/assessment-runs/health", ANYONE, internal_health, ROUTE_NAMELESS,
     behind_token},
    {0},
};

const RouteGroup assessment_routes = {routes};
