#include "challenge/assembly.h"

#include <string.h>

#include "base/list.h"
#include "challenge/source.h"

const char *assembly_opening(const Variant *variant) {
    const char *opening = variant->assembly.opening ? variant->assembly.opening : variant->prefix;
    return opening ? opening : "";
}

char *assembly_script_mask(const Variant *variant) {
    g_autoptr(GString) scripts = g_string_new(NULL);
    FOR_EACH (Test, test, variant->tests) {
        Span script = bytes_span(test->script);
        if (test->visibility != VISIBILITY_EXAMPLE)
            g_string_append_len(scripts, script.data, (gssize)script.size);
    }
    return source_mask(variant->language, (Span){scripts->str, scripts->len});
}

/* Go refuses a package that is imported twice. */
static bool already_imported(const char *preamble, const char *statement) {
    const char *quoted = strchr(statement, '"');
    return preamble && quoted && strstr(preamble, quoted);
}

GString *assembly_head(const Variant *variant, Span code) {
    const Assembly *assembly = &variant->assembly;
    GString *head = g_string_new(assembly->preamble);
    if (!assembly->imports)
        return head;
    g_autofree char *mask = source_mask(variant->language, code);
    g_autofree char *scripts = assembly_script_mask(variant);
    FOR_EACH (StockImport, import, assembly->imports) {
        bool wanted = !import->mention || source_mention(mask, import->mention) ||
                      source_mention(scripts, import->mention);
        if (wanted && !already_imported(assembly->preamble, import->statement))
            g_string_append_printf(head, "%s\n", import->statement);
    }
    return head;
}

static size_t size_before_stop(const Assembly *assembly, Span completion) {
    size_t size = completion.size;
    for (char **token = assembly->stop_tokens; token && *token; token++) {
        const char *stop = memmem(completion.data, completion.size, *token, strlen(*token));
        if (stop && **token)
            size = MIN(size, (size_t)(stop - completion.data));
    }
    for (size_t i = 0; assembly->stop_at_margin && i < size; i++)
        if ((i == 0 || completion.data[i - 1] == '\n') && !g_ascii_isspace(completion.data[i]))
            return i;
    return size;
}

GBytes *assemble_completion(const Variant *variant, Span completion) {
    const Assembly *assembly = &variant->assembly;
    g_autoptr(GString) code = g_string_new(assembly_opening(variant));
    g_string_append_len(code, completion.data, (gssize)size_before_stop(assembly, completion));
    g_string_append(code, assembly->closing ? assembly->closing : "");
    GString *program = assembly_head(variant, (Span){code->str, code->len});
    return g_string_free_to_bytes(g_string_append_len(program, code->str, (gssize)code->len));
}
