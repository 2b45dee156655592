#include "targets.h"

#include <string.h>
#include <sys/mman.h>

#include "base/fd.h"
#include "base/json.h"
#include "base/list.h"
#include "challenge/formats/format.h"
#include "challenge/native_record.h"
#include "challenge/suite.h"
#include "llm/events.h"
#include "llm/extract.h"
#include "llm/provider.h"
#include "runner/message.h"
#include "runner/testimony.h"

#define KEY "0123456789abcdef0123456789abcdef"
#define PROOF "fedcba9876543210fedcba9876543210"

static bool parse_reply(Span input) {
    static Challenge *challenge;
    if (!challenge) {
        json_auto_t *record = json_loads(
            "{\"task_id\": \"f\", \"kind\": \"script\", \"languages\": {"
            "\"python\": {\"tests\": \"f(1)\", \"prefix\": \"import re\\ndef g(): pass\\ndef "
            "f(x):\\n\"},"
            "\"javascript\": {\"tests\": \"f(1)\", \"prefix\": \"const f = (x) => {\\n\"},"
            "\"java\": {\"tests\": \"f(1)\", \"prefix\": \"import a.*;\\nclass Solution {\\n int "
            "f(int x) {\\n\"},"
            "\"go\": {\"tests\": \"f(1)\", \"prefix\": \"package main\\nimport \\\"fmt\\\"\\nfunc "
            "f(x int) int {\\n\"},"
            "\"cpp\": {\"tests\": \"f(1)\", \"prefix\": \"#include <map>\\nint f(int x) {\\n\"},"
            "\"typescript\": {\"tests\": \"f(1)\"}}}",
            0, NULL);
        challenge = challenge_from_record(record, "record", &(GError *){NULL});
    }
    bool found = false;
    FOR_EACH (Variant, variant, challenge->variants) {
        g_autoptr(GPtrArray) solution = extract_solution(challenge, variant, input);
        found |= solution != NULL;
    }
    return found;
}

static void read_with_each_provider(json_t *event, G_GNUC_UNUSED bool is_error, void *seen) {
    for (const Provider *const *row = providers; *row && (*row)->read_event; row++) {
        Draft draft = {g_string_new(NULL), g_string_new(NULL)};
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        (*row)->read_event(&draft, event);
        g_free((*row)->list(event, names));
        if ((*row)->classify)
            (*row)->classify(429, event, &(double){0});
        g_string_free(draft.text, true);
        g_string_free(draft.refusal, true);
        g_free(draft.finish_reason);
        json_decref(draft.error);
        json_decref(draft.resume);
    }
    *(bool *)seen = true;
}

static bool parse_stream(Span input) {
    bool seen = false;
    g_autoptr(EventReader) reader = events_new(read_with_each_provider, &seen);
    for (size_t at = 0, step = 1 + input.size % 23; at < input.size; at += step)
        events_feed(reader, input.data + at, MIN(step, input.size - at));
    events_finish(reader);
    return seen;
}

/* Each line is read as it is, and signed too, since few changes would get past the signature. */
static bool parse_records(Span input) {
    g_autoptr(GString) records = g_string_new("begin\n");
    g_autofree char *text = g_strndup(input.data, input.size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0; lines[i] && *lines[i]; i++) {
        g_autofree char *signed_text = g_strdup_printf(KEY "%u\t%s" KEY, i, lines[i]);
        g_autofree char *tag = g_compute_checksum_for_string(G_CHECKSUM_SHA256, signed_text, -1);
        g_string_append_printf(records, "%.32s\t%s\n", tag, lines[i]);
    }
    bool finished = false;
    for (int i = 0; i < 2 * TEST_KIND_COUNT; i++) {
        g_auto(Testimony) testimony;
        testimony_read(&testimony, i % 2 ? input : (Span){records->str, records->len}, i / 2,
                       (Secrets){KEY, PROOF});
        finished |= i % 2 ? testimony.begun : testimony.finished;
    }
    return finished;
}

static bool parse_message(Span input) {
    FILE *stream = fmemopen((void *)input.data, input.size, "r");
    g_autoptr(Message) message = stream ? message_receive(stream, NULL) : NULL;
    if (stream)
        fclose(stream);
    g_autoptr(GError) first = NULL, second = NULL;
    g_autoptr(Job) job = message ? message_to_job(message, &first) : NULL;
    g_autoptr(Outcome) outcome = message ? message_to_outcome(message, &second) : NULL;
    return job || outcome;
}

/* Whatever is imported must come back from its record. */
static bool survives_storing(const Challenge *challenge) {
    g_autoptr(GError) error = NULL;
    json_auto_t *record = challenge_to_record(challenge),
                *visible = challenge_to_visible_record(challenge);
    g_autoptr(Challenge) again = challenge_from_record(record, "record", &error);
    if (again)
        g_assert_cmpstr(again->version, ==, challenge->version);
    return again != NULL;
}

static bool parse_suite(Span input) {
    auto_fd int file = memfd_create("suite", MFD_CLOEXEC);
    fd_write_all(file, input.data, input.size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Suite) suite = suite_load(path, NULL);
    return suite && survives_storing(suite->challenges->pdata[0]);
}

/* Files follow each other as "==NAME", a newline and the content. */
static bool parse_folder(Span input) {
    static const FolderFormat *const formats[] = {&exercism_format, &icpc_format, &folder_format};
    g_autoptr(Tree) tree = tree_new("folder");
    g_autofree char *text = g_strndup(input.data, input.size);
    g_auto(GStrv) files = g_strsplit(text, "==", -1);
    for (char **file = files; *file; file++) {
        g_auto(GStrv) parts = g_strsplit(*file, "\n", 2);
        if (parts[0] && parts[1] && file_name_is_safe(parts[0]) && !tree_has(tree, parts[0]))
            tree_add(tree, parts[0])->content = bytes_from_text(parts[1]);
        tree_sort(tree);
    }
    g_autoptr(GPtrArray) skipped = skipped_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(Challenge) challenge = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && !challenge && !error; i++)
        if (formats[i]->recognise(tree))
            challenge =
                formats[i]->import(tree, "id", &(Suite){"suite", .skipped = skipped}, &error);
    if (challenge && !error)
        challenge_finish(challenge);
    return challenge && !error && survives_storing(challenge);
}

const FuzzTarget fuzz_targets[] = {
    {"reply", parse_reply,
     WORDS("<think>```py\nno\n```</think>Here:\n```python\nimport os\ndef f(x):\n    return "
           "'''a''' # c\n```\nUse:\n```\nprint(f(1))\n```",
           "~~~java Solution.java\npackage a;\npublic class Solution {\n  int f(int x) { return "
           "'}'; } /* { */\n}\n",
           "```go\npackage main\nimport (\n\"fmt\"\nm \"math\"\n)\nfunc f(x int) int { return `}` "
           "}\nfunc main() {}\n```",
           "    return R\"x(})x\" + `${x}` / 2;\n}\n")},
    {"stream", parse_stream,
     WORDS(": hi\r\ndata: "
           "{\"choices\":[{\"delta\":{\"content\":\"a\",\"refusal\":\"b\"},\"finish_reason\":"
           "\"stop\"}],\"usage\":{\"prompt_tokens\":1}}\n\ndata: [DONE]\n\n",
           "event: error\ndata: "
           "{\"type\":\"content_block_delta\",\"delta\":{\"type\":\"text_delta\",\"text\":\"a\"},"
           "\"error\":{\"details\":[{\"retryDelay\":\"1s\"}]}}\n\n",
           "data: "
           "{\"type\":\"response.completed\",\"response\":{\"status\":\"completed\",\"output\":[{"
           "\"type\":\"message\",\"content\":[{\"type\":\"output_text\",\"text\":\"a\"}]}]}}\n\n",
           "{\"message\":{\"content\":\"a\"},\"done\":true,\"done_reason\":\"stop\",\"models\":[{"
           "\"name\":\"m\"}]}\n{\"candidates\":[{\"content\":{\"parts\":[{\"text\":\"a\"}]},"
           "\"finishReason\":\"STOP\"}]}\n")},
    {"records", parse_records,
     WORDS("plan\ta\tb\\tc\td\npass\ta\nfail\tb\\tc\tline\\none\ndrop\td\nerror\ta\tx\nbroken\tm\nd"
           "one\n",
           "memo\ttext\nbegin\n" PROOF "\tpass\n", "begin\n" KEY "\ttamper\twhy\n")},
    {"message", parse_message,
     WORDS("{\"version\":1,\"type\":\"job\",\"id\":1,\"body\":{\"language\":\"python\",\"kind\":"
           "\"cases\",\"files\":[{\"name\":\"a.py\",\"content\":0,\"executable\":false}],\"runs\":["
           "{\"name\":\"r\",\"limits.cpu_ms\":2000,\"limits.wall_ms\":7000,\"limits.memory_kb\":"
           "262144,\"limits.output_kb\":8192,\"limits.disk_kb\":65536,\"limits.tasks\":128,"
           "\"limits.file_kb\":0,\"limits.stack_kb\":0,\"arguments\":[\"a\"],\"input\":1}],"
           "\"checker.kind\":\"lines\"},\"blobs\":[1,1]}\nx1",
           "{\"version\":1,\"type\":\"outcome\",\"id\":1,\"body\":{\"verdict\":\"ACCEPTED\","
           "\"build_us\":0,\"runs\":[{\"verdict\":\"ACCEPTED\",\"tests\":[{\"name\":\"t\","
           "\"verdict\":\"ACCEPTED\",\"message\":\"m\"}],\"exit_code\":0,\"signal\":0,\"cpu_us\":0,"
           "\"wall_us\":0,\"memory_kb\":0,\"out\":0}]},\"blobs\":[1]}\n1")},
    {"suite", parse_suite,
     WORDS("{\"task_id\":\"a\",\"kind\":\"cases\",\"checker\":{\"tolerance\":0.1},\"limits\":{"
           "\"time\":1},\"cases\":[{\"input\":{\"base64\":\"/"
           "w==\"},\"output\":\"1\",\"hidden\":true,\"weight\":2,\"files\":{\"a\":\"b\"}}],"
           "\"languages\":{\"c\":{\"reference\":\"x\",\"wrong\":[\"y\"]}},\"answers\":[{\"name\":"
           "\"n\",\"role\":\"wrong\",\"language\":\"go\",\"files\":{\"a.go\":\"\"},\"verdicts\":["
           "\"WRONG_ANSWER\"]}]}\n",
           "[{\"task_id\":1,\"kind\":\"script\",\"languages\":{\"python\":{\"prefix\":\"def "
           "f():\\n\",\"starter\":\"pass\",\"assembly\":{\"imports\":[{\"statement\":\"import "
           "a\"}]},\"test_sets\":[{\"name\":\"t\",\"visibility\":\"withheld\",\"script\":\"f()\"}]}"
           "}}]",
           "\xef\xbb\xbf{\"task_id\":\"Go/0\",\"prompt\":\"func F() "
           "{\\n\",\"declaration\":\"\",\"import\":\"\",\"test_setup\":\"package "
           "main\",\"test\":\"t\",\"canonical_solution\":\"}\",\"n\":NaN}\r\n",
           "{\"task_id\":2,\"text\":\"t\",\"code\":\"def f(): pass\",\"test_list\":[\"assert "
           "f()\"],\"test_setup_code\":\"\"}",
           "{\"name\":\"n\",\"language\":\"java\",\"prompt\":\"class Problem {\\n static int f() "
           "{\\n\",\"tests\":\"}\\n}\",\"stop_tokens\":[\"}\"]}")},
    {"folder", parse_folder,
     WORDS("==challenge.yaml\ntags: [a]\nlimits: {time: 1}\nweights:\n  hidden/*: 2\ncases: {a: "
           "{weight: "
           "3}}\n==cases/visible/a.in\n1==cases/visible/a.out\n1==cases/hidden/a.in\n==cases/"
           "hidden/a.ans\n==c/wrong/a.c\nint main(){}==checker/a.py\n",
           "==challenge.yaml\nkind: "
           "unit\n==go/tests/visible/a_test.go\nx==go/starter/a.go\npackage a==go/reference/a.go\n",
           "==problem.yaml\nproblem_format_version: 2025-09\ntype: scoring\nconstants: {a: "
           "1}\n==data/secret/g/test_group.yaml\nmax_score: 100\nargs: [a]\noutput_validator_args: "
           "[case_sensitive]\n==data/secret/g/1.in\n==data/secret/g/1.ans\n==submissions/accepted/"
           "a.py\n{{a}}==submissions/submissions.yaml\n'*/a.py': {permitted: [AC]}\n",
           "==.meta/config.json\n{\"files\":{\"solution\":[\"a.py\"],\"example\":[\".meta/"
           "e.py\"]}}==a.py\n==.meta/e.py\n==a_test.py\nx==.docs/instructions.md\nx")},
    {0},
};
