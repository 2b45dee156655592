#include "runner/languages/native_script.h"

#include <string.h>

#include "base/digest.h"
#include "base/list.h"
#include "base/pattern.h"
#include "runner/language.h"

#define LINE_SPLICE "(?:\\\\|\\?\\?/)[ \\t]*\\r?\\n"
/* Errs on the side of too many: taking back a macro that does not exist costs nothing. */
#define MACRO_NAME \
    "(?:#|%:|\\?\\?=|\\*/)[^\\S\\n]*(?=define(?:\\s|/\\*[\\s\\S]*?\\*/)++([A-Za-z_]\\w*))"

#define STANDARD_MACRO                                                                           \
    "^(?:NULL|NDEBUG|EOF|NAN|INFINITY|E[A-Z]{3,6}|(?:ASSAY|EXIT|M|FLT|L?DBL|U?INT\\d*|U?L?LONG|" \
    "SIZE|U?CHAR)_\\w+)$"
#define DECLARED_CONSTANT \
    "\\b(?!return\\b)(?=(?|define\\s+(\\w+)|\\w+[ \\t*&]+(\\w+)\\s*(?:=(?!=)|[\\[{;])))"
#define OWN_INCLUDE "^[ \\t]*#[ \\t]*include[ \\t]*\"(?:\\./)?solution\\.(?:c|cpp)\""
#define STANDARD_CONTAINER                                  \
    "(?<![\\w:])((?:std::)?(?:vector<\\s*(?:int|long|long " \
    "long|float|double|bool|char|(?:std::)?string)\\s*>))"
#define PASSED_OVER                    \
    "(?://[^\\n]*+|/\\*[\\s\\S]*?\\*/" \
    "|R\"\\([\\s\\S]*?\\)\"|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+')"
#define ASSERTION PASSED_OVER "(*SKIP)(*FAIL)|\\bassert\\s*(\\((?:" PASSED_OVER "|[^()]|(?1))*+\\))"
#define EXIT_CALL PASSED_OVER "(*SKIP)(*FAIL)|(?<![\\w.>:])(?:std::)?exit(?=\\s*\\()"
#define BEFORE_OPERAND                                                                          \
    PASSED_OVER "(*SKIP)(*FAIL)|(\\Aassert\\s*\\(|[=!]=|(?<=\\)\\s|\\))&&|\\|\\||abs\\s*\\((?:" \
                "\\s*[\\d.]+\\s*-)?)(\\s*)(?!NULL\\b|throw\\b)(?=[A-Za-z_])"

/* A solution can define its own version of a library function or operator that the script compares
 * with. Each that the script uses is first asked something that it must answer with "no". */
static const struct {
    const char *used, *name, *lie;
} canaries[] = {
    {"\\bstrcmp\\s*\\(", "strcmp", "!(strcmp)(one, two)"},
    {"\\bstrncmp\\s*\\(", "strncmp", "!(strncmp)(one, two, 1)"},
    {"\\bstrlen\\s*\\(", "strlen", "(strlen)(one) != 1 || (strlen)(two + 1) != 0"},
    {"\\bmemcmp\\s*\\(", "memcmp", "!(memcmp)(one, two, 1)"},
    {"(?<![\\w:.>])fabs\\s*\\(", "fabs", "(fabs)(*two * -1.0) < 1"},
    {"(?<![\\w:.>])abs\\s*\\(", "abs", "(abs)(-*two) < 1"},
};

static void append_span(GString *text, Span span) {
    g_string_append_len(text, span.data, (gssize)span.size);
}

static bool is_export(const Job *job, const char *name) {
    return job->exports && g_strv_contains((const char *const *)job->exports, name);
}

/* A constant that the script uses but has not declared is part of what the solution was to define.
 */
static bool is_interface(const Job *job, const char *macro, Span script) {
    Span name = {macro, strlen(macro)};
    if (is_export(job, macro) || g_str_equal(macro, "defined"))
        return true;
    if (!pattern_matches(name, "^[A-Z][A-Z0-9_]*$") || pattern_matches(name, STANDARD_MACRO))
        return false;
    g_autoptr(GPtrArray) declared = pattern_captures(script, DECLARED_CONSTANT);
    return !g_ptr_array_find_with_equal_func(declared, macro, g_str_equal, NULL);
}

/* No other macro of the solution's reaches the script. */
static void undefine_macros(GString *text, const Job *job, Span script) {
    FOR_EACH (File, file, job->files) {
        g_autoptr(GBytes) joined = pattern_replace(bytes_span(file->content), LINE_SPLICE, "");
        g_autoptr(GPtrArray) names = pattern_captures(bytes_span(joined), MACRO_NAME);
        FOR_EACH (char, name, names)
            if (!is_interface(job, name, script))
                g_string_append_printf(text, "#undef %s\n", name);
    }
}

static void add_canaries(GString *text, const Job *job, Span script) {
    g_string_append(text, "\n__attribute__((constructor)) static void assay_canaries(void) {\n"
                          "const char *volatile one = \"1\", *volatile two = \"2\";\n"
                          "(void)one, (void)two;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(canaries); i++)
        if (!is_export(job, canaries[i].name) && pattern_matches(script, canaries[i].used))
            g_string_append_printf(text, "if (%s) assay_tampered(\"the solution replaced %s\");\n",
                                   canaries[i].lie, canaries[i].name);
    g_autoptr(GPtrArray) containers = pattern_captures(script, STANDARD_CONTAINER);
    FOR_EACH (char, type, containers)
        g_string_append_printf(
            text, "if (%s(1) == %s(2)) assay_tampered(\"the solution replaced ==\");\n", type,
            type);
    g_string_append(text, "}\n");
}

/* See harness/c/include/assay_vet.hpp. */
static void append_vetting(GString *text, Span script) {
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern_compiled(ASSERTION), script.data, (gssize)script.size, 0, 0, &match,
                       NULL);
    int copied = 0;
    for (int start, end;
         g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, &end);
         g_match_info_next(match, NULL)) {
        Span assertion = {script.data + start, (size_t)(end - start)};
        g_autoptr(GBytes) vetting = pattern_replace(assertion, BEFORE_OPERAND, "\\1\\2ASSAY_VET ");
        g_string_append_len(text, script.data + copied, start - copied);
        append_span(text, bytes_span(vetting));
        copied = end;
    }
    g_string_append_len(text, script.data + copied, (gssize)script.size - copied);
}

/* The script's own exit() ends it as a return from main does. The name is one that the solution
 * cannot know, since it depends on the solution's text. */
static char *name_exit(const Job *job, GBytes *script) {
    Digest digest;
    digest_init(&digest);
    digest_add_files(&digest, job->files);
    digest_add_bytes(&digest, script);
    g_autofree char *token = digest_finish(&digest);
    return g_strconcat("exit_", token, NULL);
}

static void add_start(GString *text, const char *exit_name, bool is_cpp) {
    g_string_append_printf(
        text,
        "static void *%1$s_point[5];\nstatic volatile int %1$s_status;\n"
        "__attribute__((noinline)) static void %1$s(int status) {\n"
        "%1$s_status = status; __builtin_longjmp(%1$s_point, 1); }\n"
        "%2$s int assay_script_main(int count, char **words, char **variables) {\n"
        "int (*volatile start)(int, char **, char **) = (int (*)(int, char **, char **))(void "
        "(*)(void))main;\n"
        "return __builtin_setjmp(%1$s_point) ? %1$s_status : start(count, words, variables); }\n",
        exit_name, is_cpp ? "extern \"C\"" : "");
}

GBytes *native_script_join(const Job *job, GBytes *script) {
    const File *entry = job->files->pdata[0];
    bool is_cpp = g_str_equal(language_find(job->language)->name, "cpp");
    g_autofree char *exit_name = name_exit(job, script);
    g_autoptr(GBytes) solution = bytes_without_bom(entry->content);
    g_autoptr(GBytes) given = bytes_without_bom(script);
    g_autoptr(GBytes) once = pattern_replace(bytes_span(given), OWN_INCLUDE, "");
    g_autoptr(GBytes) checks = pattern_replace(bytes_span(once), EXIT_CALL, exit_name);
    g_autofree char *name = g_strescape(entry->name, NULL);
    GString *text = g_string_new(NULL);
    /* The solution may have a main of its own, which is not the one that runs. */
    g_string_append_printf(
        text,
        "#include <assert.h>\n__attribute__((noreturn, unused)) static void %s(int);\n"
        "#define main solution_main\n#line 1 \"%s\"\n",
        exit_name, name);
    append_span(text, bytes_span(solution));
    g_string_append(text, "\n\n#undef main\n");
    undefine_macros(text, job, bytes_span(checks));
    g_string_append(text, "#include <assert.h>\n#line 1 \"script\"\n");
    (is_cpp ? append_vetting : append_span)(text, bytes_span(checks));
    add_canaries(text, job, bytes_span(checks));
    add_start(text, exit_name, is_cpp);
    return g_string_free_to_bytes(text);
}
