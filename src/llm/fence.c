#include "llm/fence.h"

#include <string.h>

#include "base/list.h"

enum {
    SHORTEST_FENCE = 3,
    CODE_INDENT = 4, /* a fence this much deeper than the opening one is part of the code */
};

typedef struct {
    char mark;
    size_t indent, length;
    const char *info;
} Fence;

static void block_free(void *data) {
    Block *block = data;
    g_free(block->info);
    g_free(block->caption);
    g_string_free(block->code, true);
    g_free(block);
}

GPtrArray *blocks_new(void) {
    return g_ptr_array_new_with_free_func(block_free);
}

Block *blocks_add(GPtrArray *blocks, const char *info, const char *caption) {
    Block *block = g_new(Block, 1);
    *block = (Block){g_strstrip(g_strdup(info)), g_strdup(caption), g_string_new(NULL)};
    g_ptr_array_add(blocks, block);
    return block;
}

static bool is_blank(const char *text) {
    return !text[strspn(text, " \t")];
}

static bool read_fence(const char *at, size_t indent, Fence *fence) {
    size_t length = *at == '`' ? strspn(at, "`") : strspn(at, "~");
    *fence = (Fence){*at, indent, length, at + length};
    return length >= SHORTEST_FENCE;
}

static bool starts_with_fence(const char *line, Fence *fence) {
    size_t indent = strspn(line, " \t");
    return read_fence(line + indent, indent, fence);
}

static bool is_one_word(const char *text) {
    while (g_ascii_isalnum(*text) || *text == '+')
        text++;
    return is_blank(text);
}

/* On a line of its own, or at the end of a sentence: "Here it is: ```python". */
static bool opens(const char *line, Fence *fence) {
    if (starts_with_fence(line, fence))
        return !strstr(fence->info, "```");
    const char *at = strstr(line, "```");
    return at && read_fence(at, 0, fence) && is_one_word(fence->info) &&
           (!is_blank(fence->info) || strchr(line, ':'));
}

/* "```python print(1)```" */
static Block *add_one_line_block(GPtrArray *blocks, const Fence *fence, const char *caption) {
    g_autofree char *inside =
        g_strndup(fence->info, (size_t)(strstr(fence->info, "```") - fence->info));
    g_autofree char *word = g_strndup(inside, strcspn(inside, " "));
    bool tagged = language_find(word);
    Block *block = blocks_add(blocks, tagged ? word : "", caption);
    g_string_printf(block->code, "%s\n", g_strstrip(inside + (tagged ? strlen(word) : 0)));
    block->closed = true;
    return block;
}

static bool is_peer(const Fence *opening, const Fence *fence) {
    return fence->mark == opening->mark && fence->length >= opening->length &&
           fence->indent < opening->indent + CODE_INDENT;
}

static bool names_language(const char *info) {
    g_autofree char *word = g_strstrip(g_strdup(info));
    return language_find(word);
}

/* Adds a line to an open block. A fence may close it at the end of a line of code. */
static void add_line(Block *block, const Fence *opening, const char *line) {
    line += MIN(strspn(line, " \t"), opening->indent);
    const char *fence = strstr(line, "```");
    block->closed = opening->length == SHORTEST_FENCE && fence && fence > line &&
                    is_blank(fence + SHORTEST_FENCE) && !g_ascii_isspace(fence[-1]) &&
                    !strchr("\"'", fence[-1]);
    g_string_append_len(block->code, line, block->closed ? fence - line : -1);
    g_string_append_c(block->code, '\n');
}

GPtrArray *fence_parse(const char *text) {
    GPtrArray *blocks = blocks_new();
    g_autofree char *copy = g_strdup(text);
    const char *caption = "";
    Block *open = NULL;
    Fence opening = {0}, fence;
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        size_t start = (size_t)(line - copy);
        if (open && starts_with_fence(line, &fence) && is_peer(&opening, &fence)) {
            /* "```python" in an open block means that its closing fence was forgotten. */
            open->closed = !names_language(fence.info);
            open = open->closed ? open : NULL;
        } else if (open) {
            add_line(open, &opening, line);
        }
        if (!open && opens(line, &opening)) {
            open = blocks_add(blocks, opening.info, caption);
            open->start = start;
            caption = "";
        } else if (!open && starts_with_fence(line, &fence)) {
            open = add_one_line_block(blocks, &fence, caption);
            open->start = start;
        } else if (!open && !is_blank(line)) {
            caption = line;
        }
        if (open)
            open->end = start + strlen(line);
        if (open && open->closed)
            open = NULL;
    }
    return blocks;
}

void fence_append(GString *text, const char *info, Span code) {
    size_t length = SHORTEST_FENCE;
    for (size_t i = 0, run = 0; i < code.size; i++) {
        run = code.data[i] == '`' ? run + 1 : 0;
        length = MAX(length, run + 1);
    }
    g_autofree char *fence = g_strnfill(length, '`');
    g_autofree char *valid = g_utf8_make_valid(code.data, (gssize)code.size);
    g_string_append_printf(text, "%s%s\n%s%s%s\n", fence, info, valid,
                           !*valid || g_str_has_suffix(valid, "\n") ? "" : "\n", fence);
}

void fence_append_files(GString *text, const Language *language, const GPtrArray *files) {
    FOR_EACH (File, file, files) {
        if (files->len > 1)
            g_string_append_printf(text, "%s`%s`:\n", file == files->pdata[0] ? "" : "\n",
                                   file->name);
        fence_append(text, language->name, bytes_span(file->content));
    }
}
