#include "challenge/contract.h"

#include "base/bytes.h"
#include "base/pattern.h"

typedef struct {
    const char *language;
    const char *starters[CONTRACT_COUNT];
    const char *caller_name; /* a file that becomes the entry; NULL continues the solution's own */
    const char *caller;
} Dialect;

/* It reads a stream, since neither `require` nor `import` works in both kinds of module. */
#define NODE_CALLER                                                         \
    ";(async ({ stdin, stdout, stderr }) => {\n"                            \
    "  let text = '';\n"                                                    \
    "  for await (const part of stdin.setEncoding('utf8')) text += part;\n" \
    "  const write = stdout.write.bind(stdout);\n"                          \
    "  stdout.write = stderr.write.bind(stderr);\n"                         \
    "  write(`${(await solve(text)) ?? ''}`);\n"                            \
    "})(globalThis.process);\n"

/* Code under a main guard is for trying `solve` by hand, and would use up its input. */
#define MAIN_GUARD \
    "^(if *\\(? *)(?:__name__ *== *['\"]__main__['\"]|require\\.main *===? *module\\b)"

/* `signed`, because contest code often redefines `int`. */
#define NATIVE_CALLER(answer)                                                    \
    "#undef int\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n" \
    "signed main(void) {\n"                                                      \
    "    char *assay_text = 0;\n"                                                \
    "    size_t assay_room = 0;\n"                                               \
    "    if (getdelim(&assay_text, &assay_room, 0, stdin) < 0)\n"                \
    "        assay_text = (char *)calloc(1, 1);\n"                               \
    "    FILE *assay_out = fdopen(dup(1), \"w\");\n"                             \
    "    dup2(2, 1);\n" answer "    return fclose(assay_out) != 0;\n}\n"

static const Dialect dialects[] = {
    {"python",
     {"import sys\n\ntext = sys.stdin.read()\n", "def solve(text: str) -> str:\n    return \"\"\n"},
     NULL,
     "import sys as _assay_sys\n"
     "_assay_out, _assay_sys.stdout = _assay_sys.stdout, _assay_sys.stderr\n"
     "_assay_answer = solve(_assay_sys.stdin.buffer.read().decode(errors='replace'))\n"
     "_assay_out.write('' if _assay_answer is None else f'{_assay_answer}')\n"
     "_assay_sys.stdout = _assay_out\n"},
    {"javascript",
     {"const input = require(\"node:fs\").readFileSync(0, \"utf8\");\n",
      "function solve(input) {\n  return \"\";\n}\n"},
     NULL,
     NODE_CALLER},
    {"typescript",
     {"import { readFileSync } from \"node:fs\";\n\nconst input = readFileSync(0, \"utf8\");\n",
      "function solve(input: string): string {\n  return \"\";\n}\n"},
     NULL,
     NODE_CALLER},
    {"java",
     {"public class Solution {\n    public static void main(String[] args) {\n    }\n}\n",
      "class CandidateSolution {\n    String solve(String input) {\n        return \"\";\n"
      "    }\n}\n"},
     "AssayCaller.java",
     "public class AssayCaller {\n"
     "    public static void main(java.lang.String[] arguments) throws java.lang.Throwable {\n"
     "        java.io.PrintStream out = java.lang.System.out;\n"
     "        java.lang.System.setOut(java.lang.System.err);\n"
     "        var input = new java.lang.String(java.lang.System.in.readAllBytes(), \"UTF-8\");\n"
     "        java.lang.String answer = new CandidateSolution().solve(input);\n"
     "        if (answer != null) out.write(answer.getBytes(\"UTF-8\"));\n"
     "        out.flush();\n"
     "    }\n}\n"},
    {"go",
     {"package main\n\nfunc main() {\n}\n",
      "package main\n\nfunc solve(input string) string {\n\treturn \"\"\n}\n"},
     "assay_caller.go",
     "package main\n\nimport (\n\tassayIO \"io\"\n\tassayOS \"os\"\n)\n\n"
     "func main() {\n"
     "\tinput, _ := assayIO.ReadAll(assayOS.Stdin)\n"
     "\tout := assayOS.Stdout\n"
     "\tassayOS.Stdout = assayOS.Stderr\n"
     "\tout.WriteString(solve(string(input)))\n}\n"},
    {"c",
     {"#include <stdio.h>\n\nint main(void) {\n    return 0;\n}\n",
      "const char *solve(const char *input) {\n    return \"\";\n}\n"},
     NULL,
     NATIVE_CALLER("    const char *assay_answer = (solve)(assay_text);\n"
                   "    fputs(assay_answer ? assay_answer : \"\", assay_out);\n")},
    {"cpp",
     {"#include <iostream>\n\nint main() {\n}\n",
      "#include <string>\n\nstd::string solve(const std::string &input) {\n    return \"\";\n}\n"},
     NULL,
     "#undef int\n#include <string>\n" NATIVE_CALLER(
         "    std::string assay_input = assay_text, assay_answer = solve(assay_input);\n"
         "    fwrite(assay_answer.data(), 1, assay_answer.size(), assay_out);\n")},
};

static const char *const names[CONTRACT_COUNT] = {"program", "solve"};

const char *contract_name(Contract contract) {
    return names[contract];
}

bool contract_parse(const char *name, Contract *contract) {
    for (Contract each = 0; each < CONTRACT_COUNT; each++) {
        if (g_str_equal(names[each], name)) {
            *contract = each;
            return true;
        }
    }
    return false;
}

static const Dialect *dialect_of(const Language *language) {
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++)
        if (g_str_equal(dialects[i].language, language->name))
            return &dialects[i];
    g_error("%s has no row among the contracts", language->name);
}

const char *contract_starter(Contract contract, const Language *language) {
    return dialect_of(language)->starters[contract];
}

GBytes *contract_starter_of(const Challenge *challenge, const Variant *variant) {
    if (variant->starter->len)
        return bytes_ref(((File *)variant->starter->pdata[0])->content);
    if (challenge->kind == TEST_CASES)
        return bytes_from_text(contract_starter(challenge->contract, variant->language));
    return variant->prefix ? bytes_from_text(variant->prefix) : NULL;
}

const char *contract_entry_name(const Challenge *challenge, const Variant *variant) {
    return challenge->contract == CONTRACT_SOLVE && g_str_equal(variant->language->name, "java")
               ? CONTRACT_JAVA_CLASS ".java"
               : variant->entry_name;
}

void contract_add_caller(const Challenge *challenge, const Variant *variant, GPtrArray *files) {
    const Dialect *dialect = dialect_of(variant->language);
    const char *name = contract_entry_name(challenge, variant);
    File *entry = files->pdata[0];
    if (!files_find(files, name)) {
        g_free(entry->name);
        entry->name = g_strdup(name);
    }
    if (dialect->caller_name) {
        files_add_text(files, dialect->caller_name, dialect->caller);
        g_ptr_array_insert(files, 0, g_ptr_array_steal_index(files, files->len - 1));
        return;
    }
    g_autoptr(GBytes) own = entry->content;
    g_autoptr(GBytes) unguarded = pattern_replace(bytes_span(own), MAIN_GUARD, "\\g<1>0");
    Span code = bytes_span(unguarded);
    GString *program = g_string_new_len(code.data, (gssize)code.size);
    g_string_append_printf(program, "\n\n%s", dialect->caller);
    entry->content = g_string_free_to_bytes(program);
}
