#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/bytes.h"
#include "runner/message.h"

static Job *example_job(void) {
    Job *job = job_new("python", TEST_CASES);
    files_add_text(job->files, "folder/caf\xc3\xa9.py", "print(1)")->executable = true;
    job->checker = (Checker){CHECKER_FLOAT, .absolute_tolerance = 1e-9};
    JobRun *run = job_add_run(job, "first");
    run->input = g_bytes_new("\0\xff\n", 3);
    run->expected = g_bytes_new("", 0);
    run->arguments = g_strsplit("a b", " ", -1);
    job_add_run(job, "second")->hidden = true;
    return job;
}

static GString *on_the_wire(const Job *job) {
    int sockets[2];
    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    g_autoptr(Message) message = message_of_job(7, job);
    g_assert_true(message_send(sockets[0], message));
    char bytes[4096];
    GString *wire = g_string_new_len(bytes, read(sockets[1], bytes, sizeof bytes));
    close(sockets[0]);
    close(sockets[1]);
    return wire;
}

static Job *off_the_wire(const GString *wire, GError **error) {
    FILE *stream = fmemopen(wire->str, wire->len, "r");
    g_autoptr(Message) message = message_receive(stream, error);
    fclose(stream);
    return message ? message_to_job(message, error) : NULL;
}

static void test_round_trip(void) {
    g_autoptr(Job) sent = example_job();
    g_autoptr(GString) wire = on_the_wire(sent);
    g_autoptr(Job) job = off_the_wire(wire, NULL);
    g_autoptr(GString) again = on_the_wire(job);
    g_assert_true(g_string_equal(wire, again));
    const JobRun *first = job->runs->pdata[0], *second = job->runs->pdata[1];
    g_assert_cmpmem(bytes_span(first->input).data, bytes_span(first->input).size, "\0\xff\n", 3);
    g_assert_true(first->expected && !second->expected && second->hidden);
    g_assert_cmpfloat(job->checker.absolute_tolerance, ==, 1e-9);
}

static void test_refusals(void) {
    static const char *const rows[][3] = {
        {"\"version\":1", "\"version\":2", "version 2"},
        {"folder/", "../", "files"},
        {"folder/", "/", "files"},
        {"cpu_ms\":2000", "cpu_ms\":0", "cpu_ms"},
        {"\"input\":1", "\"input\":9", "input"},
        {"\"cases\"", "\"other\"", "kind"},
    };
    g_autoptr(Job) job = example_job();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GString) wire = on_the_wire(job);
        g_assert_cmpuint(g_string_replace(wire, rows[i][0], rows[i][1], 1), ==, 1);
        g_autoptr(GError) error = NULL;
        g_assert_null(off_the_wire(wire, &error));
        g_assert_nonnull(strstr(error->message, rows[i][2]));
    }
}

/* The sanitizers are the judge of what is read; a message that is cut short is never a job. */
static void test_damage(void) {
    g_autoptr(Job) job = example_job();
    g_autoptr(GString) whole = on_the_wire(job);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) wire = g_string_new_len(whole->str, (gssize)whole->len);
        int at = g_rand_int_range(random, 1, (int)wire->len);
        wire->str[at] = "0123456789-\"[]{},n"[g_rand_int_range(random, 0, 18)];
        job_free(off_the_wire(wire, NULL));
        g_autoptr(GString) cut = g_string_new_len(whole->str, at);
        g_assert_null(off_the_wire(cut, NULL));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/message/round trip", test_round_trip);
    g_test_add_func("/message/refusals", test_refusals);
    g_test_add_func("/message/damage", test_damage);
    return g_test_run();
}
