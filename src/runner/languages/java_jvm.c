/* The JVMs' arguments, and the caches that they start from: the compiled harness, and a class-data
 * archive for each role. An archive holds the classes that a run of the harness's samples loads. */
#include "runner/languages/java.h"

#include <string.h>

#include "base/error.h"

enum {
    RUNTIME_MIB = 48, /* what a JVM needs beside its heap */
    LEAST_HEAP_MIB = 24,
    MOST_STACK_MIB = 128,
    TRAINING_KB = 256 * 1024,
};

static const struct {
    const char *name;
    const char *title;
    const char *main_class;
} roles[] = {
    [JAVA_CASES] = {"cases", "preparing Java for cases", "assay.harness.CaseRun"},
    [JAVA_UNIT] = {"unit", "preparing JUnit", "assay.boot.Boot"},
    [JAVA_SCRIPT] = {"script", "preparing Java for scripts", "assay.boot.Boot"},
    [JAVA_COMPILER] = {"compiler", "preparing the Java compiler", "assay.compiler.Resident"},
};

static const char *const common_options[] = {
    /* The only collector for which JDK 17 maps archived objects, and the usual default. */
    "-XX:+UseG1GC",
    "-XX:ActiveProcessorCount=1",
    "-XX:-UseContainerSupport",
    "-XX:-UsePerfData",
    /* Else a stack overflow takes several times the stack's size to look through its frames. */
    "-XX:StackReservedPages=0",
    "-XX:+DisableAttachMechanism",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    /* The scratch folder, which is /tmp only where there are namespaces. */
    "-Djava.io.tmpdir=..",
    "-Dsun.misc.unsafe.memory.access=allow",
    NULL,
};

/* Start-up code runs too briefly to repay compiling it. Hot code still reaches the top tier. */
static const char *const run_options[] = {
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
    "-Dsun.reflect.inflationThreshold=1000",
    NULL,
};

static const char *const compiler_options[] = {"-XX:TieredStopAtLevel=1", "-Xmn32m", NULL};

static void add_tool(Command *command, const Toolchain *toolchain, const char *name) {
    command_add_format(command, "%s/bin/%s", toolchain_fact(toolchain, "home"), name);
}

static char *class_path(const Toolchain *toolchain) {
    return g_strconcat(toolchain->cache, "/harness/harness.jar", toolchain_fact(toolchain, "jars"),
                       NULL);
}

static void add_jvm(Command *command, const Toolchain *toolchain, JavaRole role,
                    int64_t memory_kb) {
    long memory_mib = memory_kb / 1024;
    long heap_mib = MAX(memory_mib - RUNTIME_MIB - memory_mib / 16, LEAST_HEAP_MIB);
    g_autofree char *classes = class_path(toolchain);
    add_tool(command, toolchain, "java");
    command_add_all(command, common_options);
    command_add_all(command, role == JAVA_COMPILER ? compiler_options : run_options);
    command_add_format(command, "-Xmx%ldm", heap_mib);
    /* Endless recursion must overflow the stack well before it reaches the memory limit. */
    command_add_format(command, "-Xss%ldm", CLAMP(memory_mib / 4, 1, MOST_STACK_MIB));
    command_add(command, "-cp", classes, NULL);
}

static void add_main(Command *command, const Toolchain *toolchain, JavaRole role,
                     const char *parcel, const char *records) {
    g_autofree char *classes = class_path(toolchain);
    command_add(command, roles[role].main_class, NULL);
    if (role == JAVA_COMPILER) {
        command_add(command, classes, NULL);
    } else if (role != JAVA_CASES) {
        command_add(command, roles[role].name, NULL);
        command_add_format(command, "%s/harness", toolchain->cache);
    }
    command_add(command, parcel, records, NULL);
}

static bool run_on_host(const Toolchain *toolchain, Command *command, const char *folder,
                        GError **error) {
    const char *plain[] = {"JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=", "_JAVA_OPTIONS=", NULL};
    return toolchain_run(toolchain, (const char *const *)command->argv->pdata, plain, folder, NULL,
                         error);
}

static bool compile_harness(const Toolchain *toolchain, const char *folder, GError **error) {
    g_auto(Command) javac = {0};
    command_init(&javac);
    add_tool(&javac, toolchain, "javac");
    command_add(&javac, "-J-XX:TieredStopAtLevel=1", "-proc:none", "-XDstringConcat=inline", "-d",
                "classes", "-sourcepath", toolchain->harness, "-cp", NULL);
    command_add_format(&javac, "classes%s", toolchain_fact(toolchain, "jars"));
    /* javac finds the rest from these. */
    const char *sources[] = {"assay/boot/Boot", "assay/harness/CaseRun", "assay/harness/Equality",
                             "assay/compiler/Training",
                             "org/junit/platform/commons/logging/LoggerFactory"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        command_add_format(&javac, "%s/%s.java", toolchain->harness, sources[i]);

    g_auto(Command) jar = {0};
    command_init(&jar);
    add_tool(&jar, toolchain, "jar");
    command_add(&jar, "-c0Mf", "harness.jar", "-C", "classes", ".", NULL);
    return run_on_host(toolchain, &javac, folder, error) &&
           run_on_host(toolchain, &jar, folder, error);
}

static bool build_harness(const Toolchain *toolchain, const char *folder, GError **error) {
    if (!strstr(toolchain_fact(toolchain, "jars"), "/junit-jupiter-engine-"))
        return fail(error, ERROR_UNAVAILABLE,
                    "JUnit is not in %s; install Maven and run scripts/setup",
                    toolchain->libraries);
    g_autofree char *classes = class_path(toolchain);
    g_auto(Command) training = {0};
    command_init(&training);
    add_jvm(&training, toolchain, JAVA_COMPILER, TRAINING_KB);
    command_add(&training, "-XX:DumpLoadedClassList=compiler.list", "assay.compiler.Training",
                classes, NULL);
    command_add_format(&training, "%s/samples", toolchain->harness);
    return compile_harness(toolchain, folder, error) &&
           run_on_host(toolchain, &training, folder, error);
}

static bool list_classes(const Toolchain *toolchain, JavaRole role, const char *folder,
                         GError **error) {
    g_autofree char *parcel =
        g_strdup_printf("%s/harness/%s.parcel", toolchain->cache, roles[role].name);
    g_auto(Command) training = {0};
    command_init(&training);
    add_jvm(&training, toolchain, role, TRAINING_KB);
    command_add(&training, "-XX:DumpLoadedClassList=classes.list", NULL);
    add_main(&training, toolchain, role, parcel, "/dev/null");
    return run_on_host(toolchain, &training, folder, error);
}

static bool build_archive(const Toolchain *toolchain, const char *folder, GError **error) {
    JavaRole role = JAVA_CASES;
    while (!g_str_has_suffix(folder, roles[role].name))
        role++;
    g_auto(Command) dump = {0};
    command_init(&dump);
    add_jvm(&dump, toolchain, role, TRAINING_KB);
    command_add(&dump, "-Xshare:dump", "-XX:SharedArchiveFile=classes.jsa", NULL);
    command_add_format(&dump, "-XX:SharedClassListFile=%s",
                       role == JAVA_COMPILER ? "../harness/compiler.list" : "classes.list");
    return (role == JAVA_COMPILER || list_classes(toolchain, role, folder, error)) &&
           run_on_host(toolchain, &dump, folder, error);
}

bool java_command(const Toolchain *toolchain, JavaRole role, int64_t memory_kb, Command *command,
                  GError **error) {
    if (!toolchain_cached(toolchain, "harness", "compiling the Java harness", build_harness, error))
        return false;
    const char *archive =
        toolchain_cached(toolchain, roles[role].name, roles[role].title, build_archive, error);
    if (!archive)
        return false;
    add_jvm(command, toolchain, role, memory_kb);
    command_add_format(command, "-XX:SharedArchiveFile=%s/classes.jsa", archive);
    add_main(command, toolchain, role, "/proc/self/fd/3", "/proc/self/fd/4");
    return true;
}
