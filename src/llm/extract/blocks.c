#include "llm/extract/blocks.h"

#include <string.h>

#include "base/list.h"
#include "challenge/source.h"
#include "llm/extract/text.h"

enum {
    MOST_PASSES = 32 /* over one reply, for sections of reasoning or of unfenced code */
};

static const struct {
    const char *open, *close;
} reasoning_tags[] = {
    {"<think>", "</think>"},
    {"<thinking>", "</thinking>"},
    {"<reasoning>", "</reasoning>"},
    {"<thought>", "</thought>"},
    {"[THINK]", "[/THINK]"},
    {"<|begin_of_thought|>", "<|end_of_thought|>"},
    {"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
};

static bool is_fenced(const GPtrArray *blocks, size_t offset) {
    FOR_EACH (Block, block, blocks)
        if (block->closed && offset > block->start && offset < block->end)
            return true;
    return false;
}

/* Code may mention a tag too, but not at the edge of a line outside every fence. */
static const char *find_tag(const char *text, const char *tag, bool may_end_line) {
    g_autoptr(GPtrArray) blocks = strstr(text, tag) ? fence_parse(text) : NULL;
    int seen = 0;
    for (const char *at = text; (at = strcasestr(at, tag)) && seen++ < MOST_PASSES; at++) {
        char after = at[strlen(tag)];
        bool at_edge = at == text + strspn(text, " \n") || at[-1] == '\n' ||
                       (may_end_line && (!after || after == '\n' || after == '`'));
        if (at_edge && !is_fenced(blocks, (size_t)(at - text)))
            return at;
    }
    return NULL;
}

/* The opening tag may have been part of the prompt, and the closing one may never have come. */
static bool cut_reasoning(GString *text, const char *open, const char *close) {
    const char *start = find_tag(text->str, open, false);
    const char *end = find_tag(start ? start : text->str, close, true);
    if (start && !end)
        end = strcasestr(start, close);
    if (!start && !end)
        return false;
    start = start ? start : text->str;
    end = end ? end + strlen(close) : text->str + text->len;
    g_string_erase(text, start - text->str, end - start);
    return true;
}

static const char sentence[] =
    "^(?!\\w+(?:, ?\\w+)* ?=)" /* N, M, K, Q = ... */
    "(?:\\*\\*|\\d+[.)] |[-*] |#{2,6} |`|</?[a-z]+>$|<\\|\\w+\\|>$|\\[/?[A-Z]+\\]$|---"
    "|[A-Z][a-z']*,? [a-z][a-z']++(?:$|(?:[:,]| [a-zA-Z`])[^;{]*+(?<![(,\\[])$)"
    "|(?!(?:for|if|elif|else|while|with|except|async|match|case|return)\\b)"
    "[a-z][a-z']*,?(?: [a-z',]++){2,}+[.:!]$"
    "|[A-Z\\x80-\\xff][^=;{}]*(?:[.:!?]|[\\x80-\\xff])$"
    "|[A-Z][a-z']*,?(?: [\\w'`,-]++){3}(?: .*+)?(?<![;{(,\\[])$)";
static const char code_like[] = "[(=;{]|\\b(?:return|import|def|class|pass)\\b";

static size_t line_length(const char *text) {
    return strcspn(text, "\n");
}

static const char *next_line(const char *text) {
    text += line_length(text);
    return text + (*text == '\n');
}

static bool is_sentence(const char *text) {
    g_autofree char *line = g_strchomp(g_strndup(text, line_length(text)));
    return text_matches(line, sentence);
}

/* Up to the first sentence that is in no comment, literal or bracket. */
static size_t code_length(const Language *language, const char *text) {
    g_autofree char *mask = source_mask(language, whole_text(text));
    int depth = 0;
    size_t i = 0;
    for (; mask[i]; i++) {
        bool starts_line = i > 0 && mask[i - 1] == '\n' && mask[i] != ' ';
        if (starts_line && depth <= 0 && is_sentence(text + i))
            break;
        depth += (strchr("([{", mask[i]) != NULL) - (strchr(")]}", mask[i]) != NULL);
    }
    return i;
}

static void add_unfenced(GPtrArray *blocks, const Language *language, const char *text) {
    for (int pass = 0; pass < MOST_PASSES && *text; pass++) {
        while (*text && (*text == '\n' || is_sentence(text)))
            text = next_line(text);
        g_autofree char *code = g_strndup(text, code_length(language, text));
        text += strlen(code);
        if (!text_matches(code, code_like))
            continue;
        Block *block = blocks_add(blocks, "", "");
        g_string_printf(block->code, "%s\n", g_strchomp(code));
        block->closed = block->unfenced = true;
    }
}

/* The answer may be bare, and only its output or an example fenced. */
static void add_between_fences(GPtrArray *blocks, const Language *language, const char *text) {
    size_t from = 0;
    for (unsigned i = 0, fenced = blocks->len; i <= fenced && i < MOST_PASSES; i++) {
        const Block *next = i < fenced ? blocks->pdata[i] : NULL;
        size_t to = next ? next->start : strlen(text);
        g_autofree char *between = g_strndup(text + from, MAX(from, to) - from);
        add_unfenced(blocks, language, between);
        from = next ? MAX(from, next->end) : from;
    }
}

/* A whole reply, fences and all, may stand in one longer fence. */
static void unwrap_markdown(GString *text) {
    static const char wrapped[] = "(?s)\\A\\s*````+(?:markdown|md)\\n(.*\\n)````+\\s*\\z";
    g_autofree char *inside = text_capture(text->str, wrapped);
    if (inside)
        g_string_assign(text, inside);
}

/* A reply that continues a block which the prompt opened has only the closing fence. */
static const Block *lone_closing_fence(const GPtrArray *blocks) {
    const Block *first = blocks->len == 1 ? blocks->pdata[0] : NULL;
    if (!first || first->closed || *first->info)
        return NULL;
    const char *text = first->code->str + strspn(first->code->str, "\n");
    return !*text || is_sentence(text) ? first : NULL;
}

GPtrArray *reply_blocks(const Language *language, Span reply) {
    static const char line_end[] = "\\r\\n?|\\A\\xef\\xbb\\xbf";
    static const char wrapper[] =
        "(?s)\\A\\s*(?|`([^`]+)`|(?:<[a-z]+>)+(.*?)(?:</[a-z]+>)+)\\s*\\z";
    g_autofree char *valid = g_utf8_make_valid(reply.data, (gssize)reply.size);
    g_autofree char *plain =
        g_regex_replace_literal(pattern_compiled(line_end), valid, -1, 0, "\n", 0, NULL);
    g_autoptr(GString) text = g_string_new(plain);
    for (size_t i = 0; i < G_N_ELEMENTS(reasoning_tags); i++)
        for (int pass = 0; pass < MOST_PASSES; pass++)
            if (!cut_reasoning(text, reasoning_tags[i].open, reasoning_tags[i].close))
                break;
    unwrap_markdown(text);
    GPtrArray *blocks = fence_parse(text->str);
    const Block *closing = lone_closing_fence(blocks);
    if (closing) {
        g_string_truncate(text, closing->start);
        g_ptr_array_set_size(blocks, 0);
    }
    FOR_EACH (Block, block, blocks)
        if (!block->closed)
            g_string_truncate(block->code, code_length(language, block->code->str));
    if (blocks->len == 0) {
        g_autofree char *unwrapped = text_capture(text->str, wrapper);
        add_unfenced(blocks, language, unwrapped ? unwrapped : text->str);
    } else {
        add_between_fences(blocks, language, text->str);
    }
    return blocks;
}
