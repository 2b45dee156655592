/* THUDM's HumanEval-X, and HumanEvalPack, which has its fields. The language is the first part of
 * the id, and each has stock imports. */
#include <string.h>

#include "challenge/formats/benchmark.h"
#include "challenge/source.h"

#define MODULE(name) \
    { "import " name, name }
#define PACKAGE(path, name) \
    { "import \"" path "\"", name "." }
#define HEADER(name) \
    { "#include <" name ">" }

/* The original imports all of these for every program; here a module that is never named is not
 * loaded. */
static const StockImport python_imports[] = {
    MODULE("math"),
    MODULE("re"),
    MODULE("sys"),
    MODULE("copy"),
    MODULE("datetime"),
    MODULE("itertools"),
    MODULE("collections"),
    MODULE("heapq"),
    MODULE("statistics"),
    MODULE("functools"),
    MODULE("hashlib"),
    MODULE("numpy"),
    {"import numpy as np", "np."},
    MODULE("string"),
    {"from typing import *"},
    {"from collections import *"},
    {0},
};

static const StockImport go_imports[] = {
    PACKAGE("math", "math"),
    PACKAGE("strings", "strings"),
    PACKAGE("fmt", "fmt"),
    PACKAGE("strconv", "strconv"),
    PACKAGE("time", "time"),
    PACKAGE("bytes", "bytes"),
    PACKAGE("regexp", "regexp"),
    PACKAGE("sort", "sort"),
    PACKAGE("math/rand", "rand"),
    PACKAGE("crypto/md5", "md5"),
    {0},
};

static const StockImport cpp_imports[] = {
    HEADER("stdlib.h"), HEADER("algorithm"),
    HEADER("math.h"),   HEADER("stdio.h"),
    HEADER("vector"),   HEADER("string"),
    HEADER("climits"),  HEADER("cstring"),
    HEADER("iostream"), {0},
};

static void grant(Variant *variant, const StockImport *imports) {
    for (; imports->statement; imports++)
        assembly_add_import(&variant->assembly, imports->statement, imports->mention);
}

static bool recognise(const json_t *record) {
    return record_has(record, "task_id prompt declaration");
}

/* The prompt's imports give way to the stock ones, since Go refuses an import that is not used. */
static void assemble_go(const Fields *record, Variant *variant) {
    GString *opening = g_string_new(variant->prefix);
    const char *imports = field_text(record, "import", "");
    if (*imports)
        g_string_replace(opening, imports, "", 1);
    variant->assembly.opening = g_string_free(opening, FALSE);
    variant->assembly.preamble = g_strconcat(field_required(record, "test_setup"), "\n", NULL);
    grant(variant, go_imports);
}

/* Unoptimised, a function that returns nothing can read as both true and false, so that traps. */
static void assemble_cpp(Variant *variant) {
    grant(variant, cpp_imports);
    bool openssl = strstr(variant->prefix, "<openssl/");
    variant->compiler_options = g_strdupv((char *[]){"-std=c++11", "-O0", "-fsanitize=return",
                                                     "-fsanitize-undefined-trap-on-error",
                                                     openssl ? "-lcrypto" : NULL, NULL});
}

static Challenge *import(const Fields *record, Suite *suite) {
    g_autofree char *id = benchmark_id(record, "task_id");
    g_autofree char *language_name = g_strndup(id, strcspn(id, "/"));
    const Language *language = benchmark_language(suite, id, language_name);
    if (!language)
        return NULL;
    Variant *variant;
    Challenge *challenge = benchmark_new(
        &(Benchmark){id, language, field_required(record, "prompt"), NULL,
                     field_required(record, "test"), field_text(record, "example_test", NULL), 5},
        &variant);
    variant->assembly.stop_at_margin = language_is(language, "python");
    if (language_is(language, "python"))
        grant(variant, python_imports);
    else if (language_is(language, "go"))
        assemble_go(record, variant);
    else if (language_is(language, "cpp"))
        assemble_cpp(variant);
    benchmark_add_answers(challenge, field_text(record, "canonical_solution", NULL));
    return challenge;
}

const RecordFormat humaneval_x_format = {"HumanEval-X", recognise, import};
