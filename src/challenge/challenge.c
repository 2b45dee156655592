#include "challenge/challenge.h"

#include <string.h>

#include "base/digest.h"
#include "base/list.h"
#include "challenge/contract.h"

static void test_free(void *data) {
    Test *test = data;
    g_free(test->name);
    g_free(test->group);
    g_strfreev(test->arguments);
    g_bytes_unref(test->input);
    g_bytes_unref(test->expected);
    g_strfreev(test->checker_arguments);
    g_ptr_array_unref(test->files);
    g_bytes_unref(test->script);
    g_free(test);
}

static void variant_free(void *data) {
    Variant *variant = data;
    g_free(variant->entry_name);
    g_free(variant->prefix);
    g_free(variant->entry_point);
    g_strfreev(variant->exports);
    g_strfreev(variant->compiler_options);
    g_free(variant->assembly.preamble);
    g_clear_pointer(&variant->assembly.imports, g_ptr_array_unref);
    g_free(variant->assembly.opening);
    g_strfreev(variant->assembly.stop_tokens);
    g_free(variant->assembly.closing);
    g_ptr_array_unref(variant->starter);
    g_ptr_array_unref(variant->support);
    g_ptr_array_unref(variant->tests);
    g_free(variant);
}

static void answer_free(void *data) {
    Answer *answer = data;
    g_free(answer->path);
    g_ptr_array_unref(answer->files);
    g_free(answer);
}

static void weight_free(void *data) {
    TestWeight *weight = data;
    g_free(weight->pattern);
    g_free(weight);
}

static void skipped_free(void *data) {
    Skipped *skipped = data;
    g_free(skipped->name);
    g_free(skipped->reason);
    g_free(skipped);
}

GPtrArray *skipped_new(void) {
    return g_ptr_array_new_with_free_func(skipped_free);
}

void skipped_add(GPtrArray *skipped, const char *name, const char *format, ...) {
    Skipped *item = g_new0(Skipped, 1);
    item->name = g_utf8_make_valid(name, -1);
    va_list arguments;
    va_start(arguments, format);
    item->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(skipped, item);
}

Challenge *challenge_new(const char *id, TestKind kind) {
    Challenge *challenge = g_new0(Challenge, 1);
    challenge->id = g_utf8_make_valid(id, -1);
    challenge->kind = kind;
    challenge->variants = g_ptr_array_new_with_free_func(variant_free);
    challenge->cases = g_ptr_array_new_with_free_func(test_free);
    challenge->weights = g_ptr_array_new_with_free_func(weight_free);
    challenge->answers = g_ptr_array_new_with_free_func(answer_free);
    challenge->skipped_answers = skipped_new();
    return challenge;
}

void challenge_free(Challenge *challenge) {
    if (!challenge)
        return;
    g_free(challenge->id);
    g_free(challenge->title);
    g_free(challenge->statement);
    g_strfreev(challenge->tags);
    g_ptr_array_unref(challenge->variants);
    g_ptr_array_unref(challenge->cases);
    checker_clear(&challenge->checker);
    g_ptr_array_unref(challenge->weights);
    g_ptr_array_unref(challenge->answers);
    g_ptr_array_unref(challenge->skipped_answers);
    g_free(challenge->version);
    g_free(challenge);
}

Variant *challenge_add_variant(Challenge *challenge, const Language *language) {
    Variant *variant = g_new0(Variant, 1);
    variant->language = language;
    variant->entry_name = g_strdup(language->entry_name);
    variant->starter = files_new();
    variant->support = files_new();
    variant->tests = g_ptr_array_new_with_free_func(test_free);
    g_ptr_array_add(challenge->variants, variant);
    return variant;
}

Test *challenge_add_test(Challenge *challenge, Variant *variant, const char *name,
                         Visibility visibility) {
    Test *test = g_new0(Test, 1);
    test->name = g_strdup(name);
    test->visibility = visibility;
    test->weight = 1;
    test->limits = limits_default(challenge->kind);
    test->files = files_new();
    g_ptr_array_add(variant ? variant->tests : challenge->cases, test);
    return test;
}

Answer *challenge_add_answer(Challenge *challenge, const char *path, AnswerRole role,
                             const Language *language, GPtrArray *files) {
    Answer *answer = g_new0(Answer, 1);
    *answer = (Answer){g_strdup(path), role, language, files};
    g_ptr_array_add(challenge->answers, answer);
    return answer;
}

static void import_free(void *data) {
    StockImport *import = data;
    g_free(import->statement);
    g_free(import->mention);
    g_free(import);
}

void assembly_add_import(Assembly *assembly, const char *statement, const char *mention) {
    if (!assembly->imports)
        assembly->imports = g_ptr_array_new_with_free_func(import_free);
    StockImport import = {g_strdup(statement), g_strdup(mention)};
    g_ptr_array_add(assembly->imports, g_memdup2(&import, sizeof import));
}

void challenge_add_weight(Challenge *challenge, const char *pattern, double weight) {
    TestWeight *rule = g_new0(TestWeight, 1);
    *rule = (TestWeight){g_strdup(pattern), weight};
    g_ptr_array_add(challenge->weights, rule);
}

const Variant *challenge_variant(const Challenge *challenge, const Language *language) {
    FOR_EACH (Variant, variant, challenge->variants)
        if (variant->language == language)
            return variant;
    return NULL;
}

bool variant_is_usual(const Challenge *challenge, const Variant *variant) {
    return !variant->implied || variant == challenge->variants->pdata[0];
}

const GPtrArray *challenge_tests(const Challenge *challenge, const Variant *variant) {
    return challenge->kind == TEST_CASES ? challenge->cases : variant->tests;
}

const Answer *challenge_answer(const Challenge *challenge, const Language *language,
                               AnswerRole role) {
    FOR_EACH (Answer, answer, challenge->answers)
        if (answer->language == language && answer->role == role)
            return answer;
    return NULL;
}

bool test_is_visible(const Test *test) {
    return test->visibility == VISIBILITY_VISIBLE || test->visibility == VISIBILITY_EXAMPLE;
}

/* Test runners join a file, a class, a function and its parameters with these. */
static bool matches_part(const char *pattern, const char *name) {
    static const char *const joints[] = {"::", " > ", ".", "/", "[", "(", " [", NULL};
    g_autoptr(GString) joined = g_string_new(name);
    for (const char *const *joint = joints; *joint; joint++)
        g_string_replace(joined, *joint, "\n", 0);
    g_auto(GStrv) parts = g_strsplit(joined->str, "\n", -1);
    for (char **part = parts; *part; part++)
        if (g_pattern_match_simple(pattern, g_strchomp(*part)))
            return true;
    return false;
}

const TestWeight *challenge_weight_rule(const Challenge *challenge, const char *test_name) {
    FOR_EACH (TestWeight, rule, challenge->weights)
        if (g_pattern_match_simple(rule->pattern, test_name) ||
            matches_part(rule->pattern, test_name))
            return rule;
    return NULL;
}

static void digest_tests(Digest *digest, const GPtrArray *tests) {
    digest_add_number(digest, tests->len);
    FOR_EACH (Test, test, tests) {
        digest_add_text(digest, test->name);
        digest_add_number(digest, test->visibility);
        digest_add_number(digest, test->weight);
        digest_add_text(digest, test->group);
        digest_add_strings(digest, test->arguments);
        digest_add_bytes(digest, test->input);
        digest_add_bytes(digest, test->expected);
        digest_add_strings(digest, test->checker_arguments);
        digest_add_files(digest, test->files);
        digest_add_bytes(digest, test->script);
    }
}

static void digest_variant(Digest *digest, const Variant *variant) {
    const Assembly *assembly = &variant->assembly;
    digest_add_text(digest, variant->language->name);
    digest_add_text(digest, variant->entry_name);
    digest_add_text(digest, variant->prefix);
    digest_add_strings(digest, variant->exports);
    digest_add_strings(digest, variant->compiler_options);
    digest_add_text(digest, assembly->preamble);
    FOR_EACH (StockImport, import, assembly->imports)
        digest_add_text(digest, import->statement);
    digest_add_text(digest, assembly->opening);
    digest_add_strings(digest, assembly->stop_tokens);
    digest_add_number(digest, assembly->stop_at_margin);
    digest_add_text(digest, assembly->closing);
    digest_add_files(digest, variant->starter);
    digest_add_files(digest, variant->support);
    digest_tests(digest, variant->tests);
}

static void digest_checker(Digest *digest, const Checker *checker) {
    digest_add_text(digest, checker_kind_name(checker->kind));
    digest_add_number(digest, checker->ignore_case);
    digest_add_number(digest, checker->exact_space);
    digest_add_number(digest, checker->absolute_tolerance);
    digest_add_number(digest, checker->relative_tolerance);
    digest_add_files(digest, checker->files);
    digest_add_strings(digest, checker->arguments);
}

static char *version_of(const Challenge *challenge) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, test_kind_name(challenge->kind));
    digest_add_text(&digest, challenge->statement);
    if (challenge->contract != CONTRACT_PROGRAM)
        digest_add_text(&digest, contract_name(challenge->contract));
    FOR_EACH (Variant, variant, challenge->variants)
        if (!variant->implied)
            digest_variant(&digest, variant);
    digest_tests(&digest, challenge->cases);
    digest_checker(&digest, &challenge->checker);
    FOR_EACH (TestWeight, rule, challenge->weights) {
        digest_add_text(&digest, rule->pattern);
        digest_add_number(&digest, rule->weight);
    }
    return digest_finish(&digest);
}

static int visible_first(const void *a, const void *b) {
    return test_is_visible(*(Test *const *)b) - test_is_visible(*(Test *const *)a);
}

void challenge_finish(Challenge *challenge) {
    if (!challenge->title)
        challenge->title = g_strdup(challenge->id);
    if (!challenge->statement)
        challenge->statement = g_strdup("");
    for (const Language *language = languages; language->name; language++)
        if (challenge->kind == TEST_CASES && !challenge_variant(challenge, language))
            challenge_add_variant(challenge, language)->implied = true;
    g_ptr_array_sort(challenge->cases, visible_first);
    FOR_EACH (Variant, variant, challenge->variants) {
        g_ptr_array_sort(variant->tests, visible_first);
        /* Only a starter shows an author what to define. */
        if (challenge->contract == CONTRACT_SOLVE && !variant->starter->len)
            files_add_text(variant->starter, variant->entry_name,
                           contract_starter(CONTRACT_SOLVE, variant->language));
    }
    challenge->version = version_of(challenge);
}
