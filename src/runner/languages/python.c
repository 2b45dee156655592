/* Python: nothing to compile. Each box is a fork of an interpreter that has loaded the harness. */
#include <string.h>

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "runner/program.h"

enum {
    LEAST_MINOR_VERSION = 9
};
enum {
    ANSWER_VERSION,
    ANSWER_PROGRAM,
    ANSWER_FOLDERS
};

static void look_for_pytest(Toolchain *toolchain, const char *folder) {
    g_autoptr(GDir) listing =
        toolchain_fact(toolchain, "pytest") ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *version =
            pattern_capture((Span){name, strlen(name)}, "^pytest-(\\d.*)\\.\\w+-info$");
        if (version)
            toolchain_remember(toolchain, "pytest", version);
    }
}

/* The interpreter's own packages come first; ours fill in for a pytest that it lacks. */
static void add_libraries(Toolchain *toolchain, char **site_folders) {
    g_auto(GStrv) chosen = setting_list("python-libraries");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)chosen);
    g_strv_builder_addv(builder, (const char **)site_folders);
    g_strv_builder_add(builder, toolchain->libraries);
    g_auto(GStrv) folders = g_strv_builder_end(builder);
    g_autoptr(GString) path = g_string_new(NULL);
    for (char **folder = folders; *folder; folder++) {
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            continue;
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        toolchain_expose(toolchain, absolute);
        look_for_pytest(toolchain, absolute);
        g_string_append_printf(path, "%s:", absolute);
    }
    toolchain_remember(toolchain, "library path", path->str);
}

static GStrv ask_interpreter(const Toolchain *toolchain, GError **error) {
    g_autofree char *python = toolchain_find("python", error);
    g_autofree char *probe = g_build_filename(toolchain->harness, "assay_probe.py", NULL);
    g_autofree char *answer =
        python ? toolchain_ask((const char *[]){python, probe, NULL}, error) : NULL;
    if (!answer)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    if (g_strv_length(lines) > ANSWER_FOLDERS + 2 && g_str_has_prefix(answer, "3.") &&
        g_ascii_strtoll(answer + 2, NULL, 10) >= LEAST_MINOR_VERSION)
        return g_steal_pointer(&lines);
    fail(error, ERROR_UNAVAILABLE, "%s is not Python 3.%d or later", python, LEAST_MINOR_VERSION);
    return NULL;
}

static bool locate(Toolchain *toolchain, GError **error) {
    g_auto(GStrv) answer = ask_interpreter(toolchain, error);
    if (!answer)
        return false;
    const char *python = answer[ANSWER_PROGRAM];
    toolchain_remember(toolchain, "python", python);
    toolchain_expose(toolchain, python);
    toolchain_depend(toolchain, python);
    g_ptr_array_add(toolchain->search_path, g_path_get_dirname(python));
    toolchain_expose_prefix(toolchain, answer[ANSWER_FOLDERS]);
    toolchain_expose_prefix(toolchain, answer[ANSWER_FOLDERS + 1]);
    add_libraries(toolchain, answer + ANSWER_FOLDERS + 2);
    const char *pytest = toolchain_fact(toolchain, "pytest");
    toolchain->version = g_strdup_printf("Python %s, %s%s", answer[ANSWER_VERSION],
                                         pytest ? "pytest " : "no pytest", pytest ? pytest : "");
    toolchain_setenv(toolchain, "PYTHONHASHSEED", "0");
    toolchain_setenv(toolchain, "PYTHONDONTWRITEBYTECODE", "1");
    /* A thread for each of the host's cores would pass the task limit, and cannot be forked. */
    toolchain_setenv(toolchain, "OMP_NUM_THREADS", "1");
    toolchain_setenv(toolchain, "OPENBLAS_NUM_THREADS", "1");
    return true;
}

static bool compile_harness(const Toolchain *toolchain, const char *folder, GError **error) {
    static const char program[] = "import compileall, shutil, sys\n"
                                  "shutil.copytree(sys.argv[1], '.', dirs_exist_ok=True, "
                                  "copy_function=shutil.copyfile)\n"
                                  "sys.exit(not compileall.compile_dir('.', quiet=1))";
    const char *argv[] = {toolchain_fact(toolchain, "python"), "-c", program, toolchain->harness,
                          NULL};
    return toolchain_run(toolchain, argv, NULL, folder, NULL, error);
}

static bool command(Task *task, G_GNUC_UNUSED const Limits *limits, Command *command,
                    GError **error) {
    const Toolchain *toolchain = task->toolchain;
    if (task->job->kind == TEST_UNIT && !toolchain_fact(toolchain, "pytest"))
        return fail(error, ERROR_UNAVAILABLE, "pytest is missing; run: %s -m pip install pytest",
                    toolchain_fact(toolchain, "python"));
    const char *harness = toolchain_cached(toolchain, "harness", "compiling the Python harness",
                                           compile_harness, error);
    if (!harness)
        return false;
    const char *preload = setting_text("python-preload");
    command->start = START_FORKED;
    /* Symbols are then resolved once, in the fork parent. */
    command_setenv(command, "LD_BIND_NOW=1");
    command_add(command, toolchain_fact(toolchain, "python"), NULL);
    command_add_format(command, "%s/assay_main.py", harness);
    command_add(command, test_kind_name(task->job->kind), toolchain_fact(toolchain, "library path"),
                preload ? preload : "", NULL);
    return true;
}

/* The modules that the solution's files make importable, with / between them. */
static char *module_names(const GPtrArray *files) {
    GString *names = g_string_new(NULL);
    FOR_EACH (File, file, files)
        g_string_append_printf(names, "%s%.*s", names->len ? "/" : "",
                               (int)strcspn(file->name, "./"), file->name);
    return g_string_free(names, false);
}

static void add_tests(const Job *job, const JobRun *run, Program *program) {
    g_autofree char *modules = module_names(job->files);
    files_add_text(program->parcel, "modules", modules);
    FOR_EACH (File, file, run->files) {
        g_autofree char *field = g_strconcat("tests/", file->name, NULL);
        if (g_str_has_suffix(file->name, ".py"))
            files_add(program->parcel, field, file->content);
        else
            files_add(program->files, file->name, file->content);
    }
}

static bool build(Task *task, const JobRun *run, Program *program, G_GNUC_UNUSED GError **error) {
    const Job *job = task->job;
    const File *entry = job->files->pdata[0];
    g_autofree char *exports = job->exports ? g_strjoinv(" ", job->exports) : NULL;
    files_extend(program->files, job->files);
    files_add_text(program->parcel, "entry", entry->name);
    files_add(program->parcel, "solution", entry->content);
    files_add_text(program->parcel, "exports", exports ? exports : "");
    if (run && job->kind == TEST_SCRIPT)
        files_add(program->parcel, "script", run->script);
    if (run && job->kind == TEST_UNIT)
        add_tests(job, run, program);
    return true;
}

static void list_tests(const JobRun *run, GPtrArray *names) {
    list_matches(run, "^[ \\t]*(?:async[ \\t]+)?def[ \\t]+(test\\w*)", names);
}

const LanguageDriver python_driver = {locate, command, build, list_tests};
