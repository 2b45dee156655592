#include "runner/language.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const LanguageDriver python_driver, javascript_driver, typescript_driver, java_driver,
    go_driver, c_driver, cpp_driver, bash_driver, scripted_driver, executable_driver;

const Language languages[] = {
    {"python", "Python", "solution.py", WORDS("py", "python3", "py3"), WORDS(".py"), "python", 24,
     &python_driver},
    {"javascript", "JavaScript", "solution.js", WORDS("js", "node", "nodejs", "mjs", "cjs"),
     WORDS(".js", ".mjs", ".cjs"), "node", 48, &javascript_driver},
    {"typescript", "TypeScript", "solution.ts", WORDS("ts"), WORDS(".ts", ".mts", ".cts", ".tsx"),
     "node", 48, &typescript_driver},
    {"java", "Java", "Solution.java", WORDS("jdk"), WORDS(".java"), "java", 64, &java_driver},
    {"go", "Go", "solution.go", WORDS("golang"), WORDS(".go"), "go", 16, &go_driver},
    {"c", "C", "solution.c", WORDS("c11"), WORDS(".c"), "c", 8, &c_driver},
    {"cpp", "C++", "solution.cpp", WORDS("c++", "cxx", "cc"), WORDS(".cpp", ".cc", ".cxx", ".c++"),
     "c", 8, &cpp_driver},
    {0},
};

#define PLAIN(name, title, entry_name, least_memory_mib, driver) \
    { name, title, entry_name, WORDS(NULL), WORDS(NULL), name, least_memory_mib, driver }

const Language plain_languages[] = {
    PLAIN(LANGUAGE_BASH, "Bash", "script.sh", 2, &bash_driver),
    PLAIN(LANGUAGE_SCRIPTED, "Multi-file program", "run", 2, &scripted_driver),
    PLAIN(LANGUAGE_EXECUTABLE, "A built program", "program", 1, &executable_driver),
    {0},
};

const Language *language_find(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (const Language *language = languages; language->name; language++)
        if (g_str_equal(language->name, lower) || g_strv_contains(language->aliases, lower))
            return language;
    return NULL;
}

const Language *language_find_runnable(const char *name) {
    for (const Language *language = plain_languages; language->name; language++)
        if (g_str_equal(language->name, name))
            return language;
    return language_find(name);
}

const Language *language_of_file(const char *path) {
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    for (const Language *language = languages; language->name; language++)
        if (g_strv_contains(language->extensions, extension))
            return language;
    return NULL;
}

bool language_supports(const Language *language, TestKind kind) {
    return kind != TEST_UNIT || language->driver->list_tests;
}
