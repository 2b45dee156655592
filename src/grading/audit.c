#include "grading/audit.h"

#include "base/error.h"
#include "base/list.h"
#include "grading/batch.h"
#include "grading/calibration.h"

typedef struct {
    Audit audit;
    Dispatcher *dispatcher;
    AuditHandler handler;
    void *data;
} Pending;

static void audited_free(void *data) {
    AuditedAnswer *audited = data;
    result_free(audited->result);
    g_free(audited);
}

G_GNUC_PRINTF(2, 3) static void add_problem(Audit *audit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(audit->problems, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* One failure settles a wrong answer, and the cases after it may be the slow ones. */
static Grading grading_of(const Challenge *challenge, const Answer *answer) {
    return (Grading){challenge, challenge_variant(challenge, answer->language),
                     .stop_at_failure = answer->role != ANSWER_REFERENCE};
}

static bool is_as_expected(const Answer *answer, const Result *result) {
    if (answer->role == ANSWER_REFERENCE || result->verdict == VERDICT_ACCEPTED)
        return answer->role == ANSWER_REFERENCE && result->verdict == VERDICT_ACCEPTED;
    FOR_EACH (TestResult, test, result->tests)
        if (answer->verdicts & (1U << test->verdict))
            return true;
    return !answer->verdicts && !verdict_is_fault(result->verdict);
}

/* The expected way to fail may lie in a case after the first failure. */
static Result *grade_in_full(const Pending *pending, const Answer *answer) {
    Grading grading = grading_of(pending->audit.challenge, answer);
    grading.stop_at_failure = false;
    g_autoptr(Job) job = grading_job(&grading, answer->files);
    g_autoptr(Outcome) outcome = dispatcher_run(pending->dispatcher, job);
    return grading_result(&grading, outcome);
}

static void describe_surprise(Audit *audit, const Answer *answer, const Result *result) {
    const char *verdict = verdict_name(result->verdict);
    if (verdict_is_fault(result->verdict)) {
        audit->incomplete = true;
        add_problem(audit, "%s could not be run: %s", answer->path, result->message);
    } else if (answer->role == ANSWER_REFERENCE) {
        add_problem(audit, "%s must pass, but gets %s", answer->path, verdict);
    } else if (result->verdict == VERDICT_ACCEPTED) {
        add_problem(audit, "%s must fail, but passes every test", answer->path);
    } else {
        add_problem(audit, "%s must get %s, but gets %s", answer->path,
                    verdict_name((Verdict)g_bit_nth_lsf(answer->verdicts, -1)), verdict);
    }
}

static void require_references(Audit *audit) {
    const Challenge *challenge = audit->challenge;
    bool any = false;
    FOR_EACH (Variant, variant, challenge->variants) {
        bool has = challenge_answer(challenge, variant->language, ANSWER_REFERENCE) != NULL;
        any = any || has;
        if (!has && challenge->kind != TEST_CASES)
            add_problem(audit, "no %s reference shows that the tests can be passed",
                        variant->language->title);
    }
    if (!any && challenge->kind == TEST_CASES)
        add_problem(audit, "no reference shows that the tests can be passed");
}

static bool rule_is_used(const Audit *audit, const TestWeight *rule) {
    FOR_EACH (AuditedAnswer, audited, audit->answers)
        FOR_EACH (TestResult, test, audited->result->tests)
            if (challenge_weight_rule(audit->challenge, test->name) == rule)
                return true;
    return false;
}

static void conclude(Pending *pending) {
    Audit *audit = &pending->audit;
    require_references(audit);
    bool ran_well = audit->problems->len == 0;
    FOR_EACH (TestWeight, rule, audit->challenge->weights)
        if (ran_well && !rule_is_used(audit, rule))
            add_problem(audit, "the weight \"%s\" applies to no test", rule->pattern);
    pending->handler(audit, pending->data);
    g_ptr_array_unref(audit->answers);
    g_ptr_array_unref(audit->problems);
    g_free(pending);
}

static void on_result(Result *result, void *data) {
    Pending *pending = data;
    Audit *audit = &pending->audit;
    const Answer *answer = audit->challenge->answers->pdata[audit->answers->len];
    if (!is_as_expected(answer, result) && result->tests->len < result->total) {
        result_free(result);
        result = grade_in_full(pending, answer);
    }
    AuditedAnswer *audited = g_new0(AuditedAnswer, 1);
    *audited = (AuditedAnswer){answer, result, is_as_expected(answer, result)};
    g_ptr_array_add(audit->answers, audited);
    if (!audited->as_expected)
        describe_surprise(audit, answer, result);
    if (audit->answers->len == audit->challenge->answers->len)
        conclude(pending);
}

void audit_challenges(const GPtrArray *challenges, Dispatcher *dispatcher, AuditHandler handler,
                      void *data) {
    g_autoptr(Batch) batch = batch_new(dispatcher);
    FOR_EACH (Challenge, challenge, challenges) {
        Pending *pending = g_new0(Pending, 1);
        *pending = (Pending){{challenge, g_ptr_array_new_with_free_func(audited_free),
                              g_ptr_array_new_with_free_func(g_free)},
                             dispatcher,
                             handler,
                             data};
        g_autoptr(GError) error = NULL;
        if (!challenge_calibrate(challenge, dispatcher, &error)) {
            add_problem(&pending->audit, "%s", error->message);
            pending->audit.incomplete = error->code == ERROR_UNAVAILABLE;
        }
        FOR_EACH (Answer, answer, challenge->answers) {
            Grading grading = grading_of(challenge, answer);
            batch_add(batch, &grading, answer->files, on_result, pending);
        }
        if (challenge->answers->len == 0) {
            batch_finish(batch);
            conclude(pending);
        }
    }
}

static json_t *text(const char *any) {
    g_autofree char *valid = g_utf8_make_valid(any, -1);
    return json_string(valid);
}

json_t *audit_to_json(const Audit *audit) {
    json_t *problems = json_array(), *solutions = json_array(), *skipped = json_array();
    FOR_EACH (char, problem, audit->problems)
        json_array_append_new(problems, text(problem));
    FOR_EACH (AuditedAnswer, audited, audit->answers) {
        const Answer *answer = audited->answer;
        const Result *result = audited->result;
        json_array_append_new(
            solutions,
            json_pack("{so ss ss ss sb ss}", "path", text(answer->path), "language",
                      answer->language->name, "expected",
                      answer->role == ANSWER_REFERENCE ? "pass" : "fail", "verdict",
                      verdict_name(result->verdict), "ok", audited->as_expected, "message",
                      *result->compile_output && !verdict_is_trusted(result->verdict)
                          ? result->compile_output
                          : result->message));
    }
    FOR_EACH (Skipped, answer, audit->challenge->skipped_answers)
        json_array_append_new(
            skipped, json_pack("{ss so}", "path", answer->name, "reason", text(answer->reason)));
    return json_pack("{ss sb so so so}", "challenge", audit->challenge->id, "ok",
                     audit->problems->len == 0, "problems", problems, "solutions", solutions,
                     "skipped", skipped);
}
