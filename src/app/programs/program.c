#include "app/programs/program.h"

#include "base/list.h"
#include "runner/language.h"

enum {
    MEMORY_STEP_KB = 16 << 10
};

Job *program_job(const Judge0Language *language, GBytes *source, const GPtrArray *files) {
    Job *job = job_new(language->language, TEST_CASES);
    job->compiles_entry_alone = true;
    job->stop_at_failure = true;
    if (source)
        files_add(job->files, language->source_file, source);
    FOR_EACH (File, file, files)
        if (g_strcmp0(file->name, language->source_file) != 0)
            files_add(job->files, file->name, file->content)->executable = file->executable;
    return job;
}

/* Node and Java are started ahead, in a pool for each set of limits, so callers get only a few to
 * choose from. Their stacks and threads are the runtime's own affair. */
static void coarsen(Limits *limits) {
    limits->memory_kb = (limits->memory_kb + MEMORY_STEP_KB - 1) / MEMORY_STEP_KB * MEMORY_STEP_KB;
    limits->file_kb =
        limits->file_kb ? INT64_C(1) << g_bit_storage((gulong)limits->file_kb - 1) : 0;
    limits->stack_kb = 0;
    limits->tasks = limits_default(TEST_CASES).tasks;
}

JobRun *program_add_run(Job *job, Limits limits, GBytes *input) {
    const Language *language = language_find_runnable(job->language);
    JobRun *run = job_add_run(job, "run");
    limits.memory_kb = MAX(limits.memory_kb, (int64_t)language->least_memory_mib << 10);
    if (g_str_equal(language->harness, "node") || g_str_equal(language->harness, "java"))
        coarsen(&limits);
    run->limits = limits;
    run->input = bytes_ref(input);
    /* Of C and C++, nothing but the linked program comes along by itself. */
    if (g_str_equal(language->harness, "c"))
        FOR_EACH (File, file, job->files)
            if (!g_str_equal(file->name, "program"))
                files_add(run->files, file->name, file->content);
    return run;
}

void program_settle(const Judge0Language *language, Outcome *outcome) {
    if (outcome->verdict != VERDICT_COMPILE_ERROR || language->compiled || !language->source_file)
        return;
    g_autofree char *complaint = g_steal_pointer(&outcome->compile_output);
    RunOutcome *run = outcome_add_run(outcome);
    outcome->verdict = run->verdict = VERDICT_RUNTIME_ERROR;
    run->exit_code = 1;
    run->err = bytes_from_text(complaint ? complaint : "");
}
