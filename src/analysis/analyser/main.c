/* assay-analyser parses one source and ends. The parsers are C that reads untrusted text, so it
 * first gives up everything but memory, reading its input and writing its output. */
#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <tree_sitter/api.h>
#include <unistd.h>

#include "analysis/analyser/wire.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef const TSLanguage *Grammar(void);
extern Grammar tree_sitter_python, tree_sitter_javascript, tree_sitter_typescript, tree_sitter_java,
    tree_sitter_go, tree_sitter_c, tree_sitter_cpp;

static const struct {
    const char *language;
    Grammar *grammar;
} grammars[] = {
    {"python", tree_sitter_python},
    {"javascript", tree_sitter_javascript},
    {"typescript", tree_sitter_typescript},
    {"java", tree_sitter_java},
    {"go", tree_sitter_go},
    {"c", tree_sitter_c},
    {"cpp", tree_sitter_cpp},
};

/* A host that is stricter already stays so. */
static bool limit(int resource, rlim_t most) {
    struct rlimit now;
    if (getrlimit(resource, &now) != 0)
        return false;
    most = now.rlim_max < most ? now.rlim_max : most;
    return setrlimit(resource, &(struct rlimit){most, most}) == 0;
}

static bool confine(void) {
    static const int plain[] = {SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap),
                                SCMP_SYS(exit_group), SCMP_SYS(clock_gettime)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    bool ok = filter && limit(RLIMIT_CPU, WIRE_SECONDS) && limit(RLIMIT_AS, (rlim_t)512 << 20) &&
              limit(RLIMIT_CORE, 0) &&
              limit(RLIMIT_FSIZE, (WIRE_MOST_NODES + 1) * sizeof(WireNode)) &&
              !seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(read), 1,
                                SCMP_A0(SCMP_CMP_EQ, STDIN_FILENO)) &&
              !seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(write), 1,
                                SCMP_A0(SCMP_CMP_EQ, STDOUT_FILENO)) &&
              !seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 1,
                                SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0));
    for (size_t i = 0; ok && i < COUNT(plain); i++)
        ok = !seccomp_rule_add(filter, SCMP_ACT_ALLOW, plain[i], 0);
    ok = ok && !seccomp_load(filter);
    seccomp_release(filter);
    return ok;
}

static void write_node(const TSTreeCursor *cursor, uint16_t depth) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    const char *type = ts_node_type(node), *field = ts_tree_cursor_current_field_name(cursor);
    WireNode wire = {ts_node_start_byte(node),
                     ts_node_end_byte(node),
                     ts_node_start_point(node).row,
                     ts_node_end_point(node).row,
                     depth,
                     ts_node_is_named(node),
                     ts_node_is_missing(node) || strcmp(type, "ERROR") == 0};
    strncpy(wire.type, type, sizeof wire.type - 1);
    strncpy(wire.field, field ? field : "", sizeof wire.field - 1);
    fwrite(&wire, sizeof wire, 1, stdout);
}

static bool write_tree(const TSTree *tree) {
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    for (uint16_t depth = 0; depth <= WIRE_MOST_DEPTH;) {
        write_node(&cursor, depth);
        if (ts_tree_cursor_goto_first_child(&cursor)) {
            depth++;
            continue;
        }
        for (; !ts_tree_cursor_goto_next_sibling(&cursor); depth--)
            if (!ts_tree_cursor_goto_parent(&cursor))
                return fwrite(&(WireNode){.depth = WIRE_END}, sizeof(WireNode), 1, stdout) &&
                       fflush(stdout) == 0;
    }
    return false;
}

int main(int argc, char **argv) {
    static char source[WIRE_MOST_SOURCE_BYTES], output[64 * 1024];
    TSParser *parser = ts_parser_new();
    bool known = false;
    for (size_t i = 0; argc == 2 && i < COUNT(grammars); i++)
        if (strcmp(grammars[i].language, argv[1]) == 0)
            known = ts_parser_set_language(parser, grammars[i].grammar());
    if (!known || setvbuf(stdout, output, _IOFBF, sizeof output) != 0 || !confine())
        return WIRE_STATUS_UNFIT;
    size_t size = fread(source, 1, sizeof source, stdin);
    const TSTree *tree = ts_parser_parse_string(parser, NULL, source, (uint32_t)size);
    return tree && write_tree(tree) ? 0 : 1;
}
