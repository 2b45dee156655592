#include "runner/job.h"

#define MIB INT64_C(1024) /* in KiB */

static const char *const test_kinds[] = {"cases", "unit", "script", NULL};
static const char *const checker_kinds[] = {"lines", "tokens", "float", "program", NULL};

static const Limits default_limits[TEST_KIND_COUNT] = {
    [TEST_CASES] = {2000, 7000, 256 * MIB, 8 * MIB, 64 * MIB, 128},
    [TEST_UNIT] = {20000, 30000, 1024 * MIB, 8 * MIB, 64 * MIB, 256},
    [TEST_SCRIPT] = {10000, 31000, 1024 * MIB, 8 * MIB, 64 * MIB, 256},
};

static int position(const char *const *names, const char *name) {
    for (int i = 0; name && names[i]; i++)
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

const char *test_kind_name(TestKind kind) {
    return test_kinds[kind];
}

bool test_kind_parse(const char *name, TestKind *kind) {
    int found = position(test_kinds, name);
    if (found >= 0)
        *kind = (TestKind)found;
    return found >= 0;
}

const char *checker_kind_name(CheckerKind kind) {
    return checker_kinds[kind];
}

bool checker_kind_parse(const char *name, CheckerKind *kind) {
    int found = position(checker_kinds, name);
    if (found >= 0)
        *kind = (CheckerKind)found;
    return found >= 0;
}

Limits limits_default(TestKind kind) {
    return default_limits[kind];
}

void limits_set_cpu(Limits *limits, int64_t cpu_ms) {
    limits->cpu_ms = cpu_ms;
    limits->wall_ms = 3 * cpu_ms + 1000;
}

void checker_copy(Checker *to, const Checker *from) {
    checker_clear(to);
    *to = *from;
    to->language = g_strdup(from->language);
    to->files = from->files ? g_ptr_array_ref(from->files) : NULL;
    to->arguments = g_strdupv(from->arguments);
}

void checker_clear(Checker *checker) {
    g_free(checker->language);
    g_clear_pointer(&checker->files, g_ptr_array_unref);
    g_strfreev(checker->arguments);
    *checker = (Checker){0};
}

static void run_free(void *data) {
    JobRun *run = data;
    g_free(run->name);
    g_strfreev(run->arguments);
    g_bytes_unref(run->input);
    g_bytes_unref(run->expected);
    g_strfreev(run->checker_arguments);
    g_ptr_array_unref(run->files);
    g_bytes_unref(run->script);
    g_free(run);
}

Job *job_new(const char *language, TestKind kind) {
    Job *job = g_new0(Job, 1);
    job->language = g_strdup(language);
    job->kind = kind;
    job->files = files_new();
    job->runs = g_ptr_array_new_with_free_func(run_free);
    return job;
}

JobRun *job_add_run(Job *job, const char *name) {
    JobRun *run = g_new0(JobRun, 1);
    run->name = g_strdup(name);
    run->limits = limits_default(job->kind);
    run->files = files_new();
    g_ptr_array_add(job->runs, run);
    return run;
}

void job_free(Job *job) {
    if (!job)
        return;
    g_free(job->language);
    g_ptr_array_unref(job->files);
    g_strfreev(job->compiler_options);
    g_strfreev(job->exports);
    g_ptr_array_unref(job->runs);
    checker_clear(&job->checker);
    g_strfreev(job->return_files);
    g_free(job);
}
