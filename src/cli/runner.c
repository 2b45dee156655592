/* assay runner: grades jobs from Redis until it is told to stop. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/json.h"
#include "cli/command.h"
#include "dispatch/redis/member.h"

static char *chosen_languages, *ready_file;

static void announce(Member *member) {
    json_auto_t *card = member_card(member);
    fprintf(stderr, "assay: runner %s is ready; slots: %d; isolation: %s\n",
            json_text_at(card, "id"), (int)json_integer_at(card, "slots"),
            json_text_or_empty(card, "isolation"));
    const json_t *found = json_at(card, "languages");
    for (size_t i = 0; i < json_array_size(found); i++)
        fprintf(stderr, "  %-11s %s\n", json_text_at(json_array_get(found, i), "name"),
                json_text_at(json_array_get(found, i), "toolchain"));
}

static void show_readiness(bool ready) {
    if (ready_file && !ready)
        (void)unlink(ready_file);
    else if (ready_file && access(ready_file, F_OK) < 0)
        (void)g_file_set_contents(ready_file, "", 0, NULL);
}

static int run(char **operands, GError **error) {
    if (*operands || !setting_text("redis"))
        return fail(error, ERROR_INPUT, "usage: assay runner --redis URL");
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    g_auto(GStrv) wanted = g_strsplit(chosen_languages ? chosen_languages : "", ",", -1);
    g_autoptr(Member) member = member_join((const char *const *)wanted, error);
    if (!member)
        return ERROR_UNAVAILABLE;
    announce(member);
    do
        show_readiness(member_is_ready(member));
    while (sigtimedwait(&endings, NULL, &(struct timespec){1}) < 0);
    show_readiness(false);
    fputs("assay: finishing the jobs in hand; a second signal hands them back\n", stderr);
    const struct timespec pause = {.tv_nsec = 20000000};
    while (!member_drain(member) && sigtimedwait(&endings, NULL, &pause) < 0)
        continue;
    return EXIT_PASSED;
}

static const GOptionEntry options[] = {
    {"languages", 0, 0, G_OPTION_ARG_STRING, &chosen_languages,
     "Take only these languages (all that this host has)", "NAME,..."},
    {"ready-file", 0, 0, G_OPTION_ARG_FILENAME, &ready_file,
     "Exists while the runner can take jobs, for a probe", "FILE"},
    {0}};

const CliCommand runner_command = {"runner",
                                   "--redis URL",
                                   "Grade the jobs that servers and commands put in Redis",
                                   SETTINGS_RUNNER | SETTINGS_FLEET,
                                   options,
                                   run};
