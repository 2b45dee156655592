#include "analysis/policy.h"

#include "analysis/node.h"
#include "base/json.h"
#include "base/pattern.h"
#include "challenge/contract.h"

enum {
    MOST_FINDINGS_OF_A_TYPE = 10,
};

typedef struct {
    const char *flag, *what;
    bool blocks;
} Access;

static const Access process = {FLAG_PROCESS, "starts or controls a process", true},
                    network = {FLAG_BOUNDARY, "uses the network", true},
                    native = {FLAG_PROCESS, "runs native code", true},
                    files = {FLAG_BOUNDARY, "uses the file system"},
                    dynamic = {FLAG_UNSAFE, "runs code that is chosen at run time"},
                    unbounded = {FLAG_UNSAFE, "writes to a buffer without a bound"};

typedef struct {
    const char *languages;
    const Access *access;
    const char *modules; /* imported by these names, or beneath them */
    const char *paths;   /* patterns for a library's name, as in os.system or Runtime.*.exec */
} Rule;

static const Rule rules[] = {
    {"java", &process, "",
     "ProcessBuilder ProcessHandle Runtime.exec Runtime.getRuntime.exec Runtime.*halt"},
    {"java", &network, "",
     "Socket ServerSocket DatagramSocket MulticastSocket SocketChannel ServerSocketChannel "
     "DatagramChannel AsynchronousSocketChannel SocketFactory SSLSocketFactory InetAddress "
     "HttpClient HttpServer HttpURLConnection URLConnection URL.openConnection URL.openStream"},
    {"java", &native, "",
     "System.load System.loadLibrary Runtime.*load Runtime.*loadLibrary Unsafe Linker"},
    {"java", &files, "",
     "File FileReader FileWriter FileInputStream FileOutputStream RandomAccessFile Files "
     "FileChannel"},
    {"java", &dynamic, "", "Class.forName *.setAccessible URLClassLoader ScriptEngineManager"},
    {"python", &process, "subprocess pty multiprocessing _posixsubprocess",
     "os.system os.popen os.fork* os.exec* os.spawn* os.posix_spawn* os.kill* "
     "asyncio.create_subprocess_* *.ProcessPoolExecutor"},
    {"python", &network,
     "socket _socket socketserver ssl http.client http.server urllib.request requests ftplib "
     "smtplib telnetlib xmlrpc",
     "asyncio.open_connection asyncio.start_server"},
    {"python", &native, "ctypes _ctypes cffi", ""},
    {"python", &files, "shutil tempfile pathlib",
     "open os.open os.remove os.unlink os.listdir os.walk os.scandir"},
    {"python", &dynamic, "pickle marshal", "eval exec __import__ importlib.import_module"},
    {"javascript typescript", &process, "child_process cluster", "process.kill"},
    {"javascript typescript", &network, "net http https http2 dgram tls dns",
     "fetch globalThis.fetch WebSocket XMLHttpRequest"},
    {"javascript typescript", &native, "", "process.dlopen process.binding"},
    {"javascript typescript", &files, "",
     "fs.readFile* fs.writeFile* fs.appendFile* fs.open* fs.readdir* fs.unlink* fs.rm* "
     "fs.create*Stream"},
    {"javascript typescript", &dynamic, "vm", "eval Function"},
    {"go", &process, "os/exec", "os.StartProcess syscall.Exec syscall.ForkExec syscall.Kill"},
    {"go", &network, "net/http net/rpc net/smtp",
     "net.Dial* net.Listen* net.Lookup* tls.Dial* syscall.Socket"},
    {"go", &native, "C plugin", "syscall.Syscall* syscall.RawSyscall*"},
    {"go", &files, "",
     "os.Open os.OpenFile os.Create os.ReadFile os.WriteFile os.Remove* os.ReadDir "
     "ioutil.ReadFile ioutil.WriteFile"},
    {"go", &dynamic, "unsafe", ""},
    {"c cpp", &process, "",
     "system popen fork vfork execl execlp execle execv execvp execve execvpe posix_spawn* kill"},
    {"c cpp", &network, "", "socket getaddrinfo gethostbyname"},
    {"c cpp", &native, "", "dlopen dlsym syscall ptrace"},
    {"c cpp", &files, "", "fopen freopen open creat unlink opendir ifstream ofstream fstream"},
    {"c cpp", &unbounded, "", "gets strcpy strcat sprintf"},
};

void findings_add(json_t *findings, const char *type, unsigned line, const char *format, ...) {
    size_t at, count = 0;
    const json_t *other;
    json_array_foreach (findings, at, other)
        if (json_text_is(other, "type", type) &&
            (++count == MOST_FINDINGS_OF_A_TYPE || json_integer_at(other, "line") == line))
            return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *finding =
        json_pack("{ss so}", "type", type, "line", line ? json_integer(line) : json_null());
    json_set_text(finding, "message", message);
    json_array_append_new(findings, finding);
}

bool findings_have(const json_t *findings, const char *type) {
    size_t at;
    const json_t *finding;
    json_array_foreach (findings, at, finding)
        if (json_text_is(finding, "type", type))
            return true;
    return false;
}

typedef struct {
    const Syntax *syntax;
    json_t *violations, *flags;
    GHashTable *imported; /* a name that an import binds, to what it stands for */
    GPtrArray *wildcards; /* modules whose every name is imported */
} Search;

static bool matches_any(const char *text, const char *patterns, bool or_beneath) {
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, text) ||
            (or_beneath && g_str_has_prefix(text, *pattern) &&
             strchr("./", text[strlen(*pattern)])))
            return true;
    return false;
}

static void report(const Search *search, const Access *access, const Node *at, const char *name) {
    findings_add(search->flags, access->flag, at->line, "%.80s %s", name, access->what);
    if (access->blocks)
        findings_add(search->violations, access->flag, at->line, "%.80s %s", name, access->what);
}

static void check(const Search *search, const Node *at, const char *name, bool is_module) {
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        if (syntax_is(search->syntax, rule->languages) &&
            matches_any(name, is_module ? rule->modules : rule->paths, is_module))
            report(search, rule->access, at, name);
}

static char *joined_tokens(const Node *node) {
    GString *text = g_string_new(NULL);
    FOR_SUBTREE (part, node)
        g_string_append(text, part->is_token ? part->text : "");
    return g_string_free(text, FALSE);
}

static char *module_in(const Node *string) {
    g_autofree char *name = string_content(string);
    return g_strdup(name + (g_str_has_prefix(name, "node:") ? strlen("node:") : 0));
}

/* The module that `require("x")` and its like load, or NULL. */
static char *module_loaded_by(const Node *call) {
    if (!node_has_role(call, NODE_CALL) ||
        (!call_is(call, "require __import__ import_module getBuiltinModule") &&
         !g_str_equal(call->child->type, "import")))
        return NULL;
    const Node *argument = node_named_child(node_field(call, "arguments"), 0);
    return node_has_role(argument, NODE_STRING) ? module_in(argument) : NULL;
}

static void read_python_import(const Search *search, const Node *import) {
    const Node *from = node_field(import, "module_name");
    g_autofree char *module = from ? joined_tokens(from) : NULL;
    FOR_CHILDREN (item, import) {
        if (module && g_str_equal(item->type, "wildcard_import")) {
            check(search, item, module, true);
            g_ptr_array_add(search->wildcards, g_strdup(module));
        }
        if (!g_str_equal(item->field, "name"))
            continue;
        const Node *alias = node_field(item, "alias");
        g_autofree char *name = joined_tokens(alias ? item->child : item);
        char *path = module ? g_strconcat(module, ".", name, NULL) : g_strdup(name);
        check(search, item, path, true);
        g_hash_table_insert(search->imported, g_strdup(alias ? alias->text : name), path);
    }
}

/* Go and JavaScript name a module in a string, and may bind names to it or to its parts. */
static void read_quoted_import(const Search *search, const Node *string) {
    g_autofree char *module = module_in(string);
    check(search, string, module, true);
    FOR_SUBTREE (name, string->parent) {
        bool is_part = g_str_equal(name->parent->type, "import_specifier");
        if (name->role == NODE_NAME)
            g_hash_table_insert(search->imported, g_strdup(name->text),
                                is_part ? g_strconcat(module, ".", name->parent->child->text, NULL)
                                        : g_strdup(module));
    }
}

static void read_import(const Search *search, const Node *import) {
    if (syntax_is(search->syntax, "python"))
        read_python_import(search, import);
    FOR_SUBTREE (part, import)
        if (part->role == NODE_STRING && syntax_is(search->syntax, "go javascript typescript"))
            read_quoted_import(search, part);
}

/* A prototype alone declares a library's function. */
static bool is_own(const Symbol *symbol) {
    const Node *name = symbol->declaration;
    return name && (symbol->function || !g_str_equal(name->parent->type, "function_declarator"));
}

/* The library name that an expression stands for, through imports and variables; else "?". */
static char *path_of(const Search *search, const Node *node, int depth) {
    node = node_without_parentheses(node);
    if (!node || depth > 8)
        return g_strdup("?");
    char *module = module_loaded_by(node);
    if (module || node->role == NODE_CALL || node->role == NODE_NEW)
        return module ? module
                      : path_of(search,
                                node->role == NODE_CALL ? call_name(node)
                                                        : node_field(node, "type constructor"),
                                depth + 1);
    if (node->role == NODE_MEMBER || g_str_equal(node->type, "scoped_type_identifier"))
        return path_of(search, node->stop - 1, depth + 1);
    if (node->role != NODE_NAME)
        return g_strdup("?");
    if (node_is_member_name(node)) {
        g_autofree char *owner = path_of(search, node->parent->child, depth + 1);
        return g_str_has_prefix(owner, "java.") && g_ascii_isupper(*node->text)
                   ? g_strdup(node->text)
                   : g_strconcat(owner, ".", node->text, NULL);
    }
    const char *imported = g_hash_table_lookup(search->imported, node->text);
    if (is_own(node->symbol))
        return path_of(search, node->symbol->value, depth + 1);
    return g_strdup(imported ? imported : node->text);
}

/* `open(0)` and its like read the input. */
static bool opens_standard_stream(const Node *name) {
    const Node *call = node_ancestor(name, NODE_CALL);
    const Node *first = node_named_child(node_field(call, "arguments"), 0);
    if (!first || call_name(call) != name)
        return false;
    g_autofree char *text = joined_tokens(first);
    return word_in(text, "0 1 2") || strstr(text, "stdin") || strstr(text, "stdout");
}

static void check_name(const Search *search, const Node *name) {
    bool is_member = node_is_member_name(name);
    bool is_call = call_name(node_ancestor(name, NODE_CALL)) == name;
    bool is_label = word_in(name->parent->type, "pair keyword_argument method_signature") &&
                    name == name->parent->child;
    /* C has one name space, where `system` or `open` may well be an enumerator or a macro. */
    bool is_unclear =
        syntax_is(search->syntax, "c cpp") && !is_call && !g_str_has_suffix(name->text, "stream");
    if ((!is_member && is_own(name->symbol)) || is_label || is_unclear ||
        opens_standard_stream(name))
        return;
    g_autofree char *path = path_of(search, name, 0);
    check(search, name, path, false);
    for (unsigned i = 0; !is_member && i < search->wildcards->len; i++) {
        g_autofree char *full = g_strconcat(search->wildcards->pdata[i], ".", name->text, NULL);
        check(search, name, full, false);
    }
}

void policy_check_access(const Syntax *syntax, json_t *violations, json_t *flags) {
    g_autoptr(GHashTable) imported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) wildcards = g_ptr_array_new_with_free_func(g_free);
    const Search search = {syntax, violations, flags, imported, wildcards};
    for (const Node *node = syntax->root; node < syntax->root->stop; node++) {
        g_autofree char *module = module_loaded_by(node);
        if (module) {
            check(&search, node, module, true);
        } else if (node->role == NODE_IMPORT) {
            read_import(&search, node);
            g_ptr_array_set_size(wildcards, (int)MIN(wildcards->len, 16));
            node = node->stop - 1;
        } else if (node->role == NODE_NAME) {
            check_name(&search, node);
        } else if (word_in(node->type, "native gnu_asm_expression")) {
            report(&search, &native, node, node->is_named ? "asm" : "a native method");
        }
    }
}

static void check_java_class(const Syntax *syntax, json_t *violations) {
    bool found = false;
    FOR_CHILDREN (node, syntax->root) {
        if (g_str_equal(node->type, "package_declaration"))
            findings_add(violations, "contract", node->line, "the source must have no package");
        const Node *name = node->role == NODE_CLASS ? node_name(node) : NULL;
        if (!name || !g_str_equal(name->text, CONTRACT_JAVA_CLASS))
            continue;
        found = true;
        for (const Node *word = node; word < name; word++)
            if (g_str_equal(word->type, "public"))
                findings_add(violations, "contract", word->line,
                             "class " CONTRACT_JAVA_CLASS " must not be public");
    }
    if (!found && !syntax->has_errors)
        findings_add(violations, "contract", 0,
                     "the source must define class " CONTRACT_JAVA_CLASS);
}

/* Whether the name occurs anywhere but in a class. */
static bool has_free_name(const Syntax *syntax, const Symbol *symbol) {
    FOR_SUBTREE (node, syntax->root)
        if (node->role == NODE_CLASS)
            node = node->stop - 1;
        else if (node->text && g_str_equal(node->text, symbol->declaration->text))
            return true;
    return false;
}

void policy_check_contract(const Syntax *syntax, json_t *violations) {
    if (syntax_is(syntax, "java"))
        check_java_class(syntax, violations);
    /* What does not parse is the compiler's to explain. */
    const Symbol *solve = syntax_global(syntax, CONTRACT_FUNCTION),
                 *entry = syntax_global(syntax, "main");
    if (!syntax->has_errors && !(solve && solve->declaration))
        findings_add(violations, "contract", 0, "the source must define " CONTRACT_FUNCTION);
    else if (!syntax->has_errors && !syntax_is(syntax, "java") && !has_free_name(syntax, solve))
        findings_add(violations, "contract", solve->declaration->line,
                     CONTRACT_FUNCTION " must be a function outside any class");
    if (syntax_is(syntax, "go c cpp") && entry && entry->function)
        findings_add(violations, "contract", entry->function->line,
                     "the source must define " CONTRACT_FUNCTION " and no main");
}

static bool text_matches(const char *text, const char *pattern) {
    return pattern_matches((Span){text, strlen(text)}, pattern);
}

static bool is_secret(const Node *string) {
    g_autofree char *value = string_content(string);
    if (text_matches(value, "\\bAKIA[0-9A-Z]{16}\\b|\\b(?:gh[pousr]_|sk-|xox[bp]-)[\\w-]{20,}|"
                            "-----BEGIN [A-Z ]*PRIVATE KEY|://[^/\\s:@]+:[^/\\s:@]{4,}@"))
        return true;
    const Node *owner = string->parent;
    owner = g_str_equal(owner->type, "expression_list") ? owner->parent : owner;
    const Node *target = node_field(owner, "name left declarator key");
    if (!target || target == string || owner->role == NODE_BINARY)
        return false;
    g_autofree char *name = joined_tokens(target);
    return text_matches(name, "(?i)passw(or)?d|secret|api_?key|token|credential") &&
           text_matches(value, "\\A(?=\\S*\\d)(?=\\S*[A-Za-z])\\S{7,}\\z");
}

void policy_find_secrets(const Syntax *syntax, json_t *flags) {
    FOR_SUBTREE (node, syntax->root)
        if (node->role == NODE_STRING && is_secret(node))
            findings_add(flags, FLAG_SECRET, node->line, "a credential is written in the source");
}
