#include "runner/program.h"

#include "base/bytes.h"
#include "base/list.h"

void command_init(Command *command) {
    *command = (Command){START_PLAIN, g_ptr_array_new_null_terminated(8, g_free, true),
                         g_ptr_array_new_null_terminated(1, g_free, true)};
}

void command_clear(Command *command) {
    g_clear_pointer(&command->argv, g_ptr_array_unref);
    g_clear_pointer(&command->environment, g_ptr_array_unref);
}

void command_copy(Command *to, const Command *from) {
    command_init(to);
    to->start = from->start;
    to->merges_streams = from->merges_streams;
    FOR_EACH (char, argument, from->argv)
        command_add(to, argument, NULL);
    FOR_EACH (char, assignment, from->environment)
        command_setenv(to, "%s", assignment);
}

void command_add(Command *command, ...) {
    va_list arguments;
    va_start(arguments, command);
    for (const char *argument; (argument = va_arg(arguments, const char *));)
        g_ptr_array_add(command->argv, g_strdup(argument));
    va_end(arguments);
}

void command_add_all(Command *command, const char *const *arguments) {
    for (; arguments && *arguments; arguments++)
        command_add(command, *arguments, NULL);
}

void command_add_format(Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(command->argv, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void command_setenv(Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(command->environment, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

Program *program_new(void) {
    Program *program = g_atomic_rc_box_new0(Program);
    *program = (Program){false, g_string_new(NULL), files_new(), files_new()};
    return program;
}

void program_require_executable(Program *program) {
    File *file = files_find(program->files, "program");
    if (file)
        file->executable = true;
    else if (!program->rejected)
        g_string_append(program->log, "the compiler made no program\n");
    program->rejected |= !file;
}

static void program_clear(void *data) {
    Program *program = data;
    g_string_free(program->log, true);
    g_ptr_array_unref(program->files);
    g_ptr_array_unref(program->parcel);
}

void program_unref(Program *program) {
    if (program)
        g_atomic_rc_box_release_full(program, program_clear);
}

void list_matches(const JobRun *run, const char *pattern, GPtrArray *names) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    FOR_EACH (File, file, run->files) {
        g_autofree char *source = bytes_to_text(file->content);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL))
            g_ptr_array_add(names, g_match_info_fetch(match, 1));
    }
}
