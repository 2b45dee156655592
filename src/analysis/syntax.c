#include "analysis/syntax.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "analysis/analyser/wire.h"
#include "analysis/node.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/paths.h"
#include "base/process.h"

enum {
    /* The analyser's CPU limit is what bounds a source. This only ends one that is stuck. */
    PATIENCE_MS = 60000,
};

static bool refuse(GError **error) {
    return fail(error, ERROR_INPUT,
                "the source cannot be analysed: it is nested more than %d deep, or takes more "
                "than %d seconds to parse",
                WIRE_MOST_DEPTH, WIRE_SECONDS);
}

static bool await_analyser(pid_t child, int hang_up, GError **error) {
    bool stuck = TEMP_FAILURE_RETRY(poll(&(struct pollfd){hang_up}, 1, PATIENCE_MS)) == 0;
    if (stuck)
        kill(child, SIGKILL);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || stuck ||
        (WIFEXITED(status) && WEXITSTATUS(status) > 1))
        return fail(error, ERROR_UNAVAILABLE, "assay-analyser could not confine itself and parse");
    return status == 0 || refuse(error);
}

static GBytes *run_analyser(const Language *language, Span source, GError **error) {
    auto_fd int in = memfd_create("source", MFD_CLOEXEC), out = memfd_create("tree", MFD_CLOEXEC);
    int ends[2];
    if (in < 0 || out < 0 || !fd_write_all(in, source.data, source.size) ||
        lseek(in, 0, SEEK_SET) != 0 || pipe2(ends, O_CLOEXEC) != 0) {
        fail_errno(error, ERROR_UNAVAILABLE, "cannot prepare for assay-analyser");
        return NULL;
    }
    auto_fd int hang_up = ends[0], held = ends[1];
    g_autofree char *program = path_bundled("assay-analyser");
    const Spawn spawn = {(char *[]){program, (char *)language->name, NULL}, (char *[]){NULL},
                         (int[]){in, out, -1, held}, 4};
    pid_t child = process_spawn(&spawn, error);
    fd_close(&held);
    if (child < 0 || !await_analyser(child, hang_up, error))
        return NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(out, FALSE, NULL);
    if (!mapped)
        fail(error, ERROR_UNAVAILABLE, "cannot read what assay-analyser wrote");
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

/* The analyser has read untrusted text, so what it wrote is untrusted too. */
static bool is_well_formed(const WireNode *wire, size_t count, size_t source_size) {
    if (count < 2 || wire[0].depth != 0 || wire[count - 1].depth != WIRE_END)
        return false;
    for (size_t i = 0; i < count - 1; i++)
        if (wire[i].start > wire[i].end || wire[i].end > source_size ||
            wire[i].depth > WIRE_MOST_DEPTH || wire[i].type[sizeof wire->type - 1] ||
            wire[i].field[sizeof wire->field - 1] ||
            (i > 0 && (wire[i].depth == 0 || wire[i].depth > wire[i - 1].depth + 1)))
            return false;
    return true;
}

static Node node_from_wire(const Syntax *syntax, const WireNode *wire, bool is_leaf) {
    Node node = {.type = g_string_chunk_insert_const(syntax->texts, wire->type),
                 .field = g_string_chunk_insert_const(syntax->texts, wire->field),
                 .text = "",
                 .role = wire->is_named ? role_of_type(wire->type) : NODE_OTHER,
                 .start = wire->start,
                 .end = wire->end,
                 .line = wire->row + 1,
                 .end_line = wire->end_row + 1,
                 .is_named = wire->is_named};
    if (is_leaf || node.role == NODE_STRING || node.role == NODE_NULL)
        node.text = g_string_chunk_insert_len(
            syntax->texts, bytes_span(syntax->source).data + node.start, node.end - node.start);
    node.is_token = *node.text && !g_ascii_isspace(*node.text);
    return node;
}

static size_t subtree_size(const WireNode *wire) {
    size_t size = 1;
    while (wire[size].depth > wire->depth && wire[size].depth != WIRE_END)
        size++;
    return size;
}

/* A Python string that stands alone, such as a docstring, is a comment in all but name. */
static bool is_docstring(const WireNode *wire) {
    size_t size = g_str_equal(wire->type, "expression_statement") ? subtree_size(wire) : 0;
    for (size_t i = 1; i < size; i++)
        if (!word_in(wire[i].type, "string string_start string_content string_end escape_sequence"))
            return false;
    return size > 1;
}

static void build_tree(Syntax *syntax, const WireNode *wire, size_t count) {
    Node *node = syntax->root = g_new0(Node, count), *open[WIRE_MOST_DEPTH + 2] = {0};
    for (const WireNode *at = wire; at < wire + count; at++) {
        *node = node_from_wire(syntax, at, at[1].depth != at->depth + 1);
        syntax->has_errors |= at->is_error;
        if (at > wire && (node->role == NODE_COMMENT || is_docstring(at))) {
            g_array_append_val(syntax->comments, *node);
            at += subtree_size(at) - 1;
            continue;
        }
        node->parent = at->depth ? open[at->depth - 1] : NULL;
        if (open[at->depth])
            open[at->depth]->next = node;
        else if (node->parent)
            node->parent->child = node;
        if (node->parent && node->parent->is_token)
            node->is_token = false;
        open[at->depth] = node;
        open[at->depth + 1] = NULL;
        node++;
    }
    for (Node *each = syntax->root; each < node; each++)
        each->stop = each->next ? each->next : each->parent ? each->parent->stop : node;
    syntax->root->role = NODE_BLOCK;
}

Syntax *syntax_parse(const Language *language, GBytes *source, GError **error) {
    Span text = bytes_span(source);
    if (text.size > WIRE_MOST_SOURCE_BYTES) {
        fail(error, ERROR_INPUT, "the source is larger than the limit of %d KiB",
             WIRE_MOST_SOURCE_BYTES / 1024);
        return NULL;
    }
    g_autoptr(GBytes) written = run_analyser(language, text, error);
    if (!written)
        return NULL;
    const WireNode *wire = g_bytes_get_data(written, NULL);
    size_t count = g_bytes_get_size(written) / sizeof *wire;
    if (!is_well_formed(wire, count, text.size)) {
        refuse(error);
        return NULL;
    }
    Syntax *syntax = g_new0(Syntax, 1);
    *syntax =
        (Syntax){language, bytes_ref(source), .comments = g_array_new(FALSE, FALSE, sizeof(Node)),
                 .texts = g_string_chunk_new(4096)};
    build_tree(syntax, wire, count - 1);
    syntax_resolve_names(syntax);
    return syntax;
}

void syntax_free(Syntax *syntax) {
    if (!syntax)
        return;
    g_bytes_unref(syntax->source);
    g_free(syntax->root);
    g_array_unref(syntax->comments);
    g_string_chunk_free(syntax->texts);
    g_hash_table_unref(syntax->symbols);
    g_free(syntax);
}

bool syntax_is(const Syntax *syntax, const char *language) {
    return word_in(syntax->language->name, language);
}
