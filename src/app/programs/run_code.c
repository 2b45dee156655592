#include "app/programs/run_code.h"

#include <math.h>

#include "app/programs/program.h"
#include "app/service/scheduler.h"
#include "base/list.h"
#include "base/settings.h"

static GPtrArray *read_files(const json_t *given, GError **error) {
    GPtrArray *files = files_new();
    const char *key;
    json_t *encoded;
    json_object_foreach ((json_t *)given, key, encoded) {
        g_autoptr(GBytes) content = base64_from_json(encoded);
        const char *name = key + (g_str_has_prefix(key, "./") ? 2 : 0);
        if (!file_name_is_safe(name))
            fail(error, ERROR_INPUT, "files: a path must stay beneath the working folder");
        else if (content)
            files_add(files, name, content);
    }
    return files;
}

/* A refusal would be scored as a wrong answer, so what is too much is cut to the server's most. */
static Limits read_limits(const json_t *body) {
    Limits limits = limits_default(TEST_SCRIPT);
    double seconds = json_number_value(json_at(body, "run_timeout"));
    double mib = json_number_value(json_at(body, "memory_limit_MB"));
    double most_mib = setting_number("max-run-memory");
    limits.cpu_ms = limits.wall_ms =
        llround(1000 * fmin(seconds, setting_number("max-run-seconds")));
    limits.memory_kb = llround(1024 * (mib > 0 ? fmin(mib, most_mib) : most_mib));
    return limits;
}

static json_t *step(const char *status, int64_t us, json_t *return_code, GBytes *out, GBytes *err) {
    g_autofree char *printed = bytes_to_text(out), *complained = bytes_to_text(err);
    return json_pack("{ss sf so ss ss}", "status", status, "execution_time",
                     (double)us / G_USEC_PER_SEC, "return_code", return_code, "stdout", printed,
                     "stderr", complained);
}

static json_t *compile_step_of(const Judge0Language *language, const Outcome *outcome) {
    if (!language->compiled || verdict_is_fault(outcome->verdict))
        return json_null();
    g_autoptr(GBytes) log = bytes_from_text(outcome->compile_output ? outcome->compile_output : "");
    return step("Finished", outcome->build_us,
                json_integer(outcome->verdict == VERDICT_COMPILE_ERROR), NULL, log);
}

static json_t *run_step_of(const RunOutcome *run) {
    if (!run)
        return json_null();
    if (run->verdict == VERDICT_TIME_LIMIT_EXCEEDED)
        return step("TimeLimitExceeded", run->wall_us, json_null(), run->out, run->err);
    int code = run->verdict == VERDICT_MEMORY_LIMIT_EXCEEDED ? JUDGE0_OUT_OF_MEMORY
               : run->signal                                 ? JUDGE0_SIGNAL_BASE + run->signal
               : run->exit_code                              ? run->exit_code
                                                             : run->verdict != VERDICT_ACCEPTED;
    return step("Finished", run->wall_us, json_integer(code), run->out, run->err);
}

static json_t *describe(const Judge0Language *language, const Outcome *outcome) {
    const RunOutcome *run = outcome->runs->len ? outcome->runs->pdata[0] : NULL;
    json_t *files = json_object();
    FOR_EACH (File, file, run ? run->files : NULL)
        json_object_set_new(files, file->name, base64_to_json(file->content));
    const char *status = outcome->verdict == VERDICT_ACCEPTED ? "Success"
                         : verdict_is_fault(outcome->verdict) ? "SandboxError"
                                                              : "Failed";
    return json_pack("{ss ss so so sn so}", "status", status, "message",
                     outcome->message ? outcome->message : "", "compile_result",
                     compile_step_of(language, outcome), "run_result", run_step_of(run),
                     "executor_pod_name", "files", files);
}

json_t *run_code(const Call *call, GError **error) {
    const json_t *body = call->body;
    const Judge0Language *language = judge0_language_named(json_text_at(body, "language"));
    g_autoptr(GPtrArray) files = read_files(json_at(body, "files"), error);
    if (*error || !language)
        return fail_null(error, ERROR_INPUT, "there is no such language");
    g_autoptr(GBytes) source = bytes_from_json(json_at(body, "code"));
    g_autoptr(GBytes) input = bytes_from_json(json_at(body, "stdin"));
    g_autoptr(Job) job = program_job(language, source, files);
    if (!files_fit_together(job->files, error))
        return NULL;
    program_add_run(job, read_limits(body), input);
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    JSON_EACH (name, json_at(body, "fetch_files"))
        g_strv_builder_add(wanted, json_string_value(name));
    job->return_files = g_strv_builder_end(wanted);
    g_autoptr(Outcome) outcome = scheduler_run(&(Ticket){call->actor->id, PRIORITY_BATCH}, job);
    program_settle(language, outcome);
    return describe(language, outcome);
}
