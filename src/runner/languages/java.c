/* Java: a resident compiler turns sources into a parcel of classes, and a JVM that was started
 * ahead runs them. No source or class is ever a file. */
#include "runner/languages/java.h"

#include <string.h>

#include "base/bytes.h"
#include "base/list.h"
#include "base/pattern.h"

enum {
    COMPILER_KB = 512 * 1024
};

/* Options that neither name a file nor load code into the compiler. */
static const char ALLOWED_OPTION[] =
    "\\A(-g(:[a-z,]+)?|-Xlint(:[a-z,-]+)?|-Werror|-nowarn|-deprecation|-parameters|-encoding|"
    "(?i:utf-?8)|(--?source|--?target|--release)(=[0-9.]+)?|[0-9.]+)\\z";

static bool java_run_command(Task *task, const Limits *limits, Command *command, GError **error) {
    command->start = START_AHEAD;
    return java_command(task->toolchain, (JavaRole)task->job->kind, limits->memory_kb, command,
                        error);
}

static void add_source(GPtrArray *request, const char *prefix, const File *file) {
    g_autofree char *name = g_strconcat(prefix, file->name, NULL);
    g_autoptr(GBytes) text = bytes_without_bom(file->content);
    files_add(request, name, text);
}

static bool is_source(const File *file) {
    return language_of_file(file->name) == language_find("java");
}

static void add_solution(const Job *job, GPtrArray *request, Program *program) {
    FOR_EACH (File, file, job->files) {
        if (file == job->files->pdata[0] || is_source(file))
            add_source(request, "solution/", file);
        else
            files_add(program->files, file->name, file->content);
    }
    for (char **name = job->exports; name && *name; name++)
        files_add_text(request, "export", *name);
}

static void add_tests(const JobRun *run, GPtrArray *request, Program *program) {
    FOR_EACH (File, file, run->files) {
        if (is_source(file))
            add_source(request, "test/", file);
        else if (g_str_has_suffix(file->name, "junit-platform.properties"))
            files_add(program->parcel, "configuration", file->content);
        else
            files_add(program->files, file->name, file->content);
    }
    if (run->script) {
        g_autoptr(GBytes) script = bytes_without_bom(run->script);
        files_add(request, "script", script);
    }
}

static void add_options(const Job *job, GPtrArray *request, Program *program) {
    for (char **option = job->compiler_options; option && *option; option++) {
        files_add_text(request, "option", *option);
        if (!pattern_matches((Span){*option, strlen(*option)}, ALLOWED_OPTION)) {
            g_string_append_printf(program->log, "error: the option %s is not allowed\n", *option);
            program->rejected = true;
        }
    }
}

static bool java_build(Task *task, const JobRun *run, Program *program, GError **error) {
    g_autoptr(GPtrArray) request = files_new();
    files_add_text(request, "kind", test_kind_name(task->job->kind));
    add_solution(task->job, request, program);
    if (run)
        add_tests(run, request, program);
    add_options(task->job, request, program);
    if (program->rejected)
        return true;

    g_auto(Command) compiler = {0};
    command_init(&compiler);
    compiler.start = START_RESIDENT;
    return java_command(task->toolchain, JAVA_COMPILER, COMPILER_KB, &compiler, error) &&
           compile_resident(task, &compiler, request, program, program->parcel, error);
}

static void java_list_tests(const JobRun *run, GPtrArray *names) {
    list_matches(run,
                 "(?s)@(?:[\\w.]+\\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\\b"
                 ".*?(?:\\bvoid|>|\\]|\\bDynamic\\w+)\\s+(\\w+)\\s*\\(",
                 names);
}

const LanguageDriver java_driver = {java_locate, java_run_command, java_build, java_list_tests};
