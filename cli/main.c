#include "cli/commands.h"
#include "workflows/cache.h"
#include "workflows/compiler/build.h"
#include "workflows/suggest.h"
#include "workflows/workers_limits.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* NULL after an error. */
static const Command *find_command(const char *name, Diag *diag) {
    Suggestion suggestion = {.word = str_of(name)};
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(name, commands[i]->name) == 0) return commands[i];
        suggestion_consider(&suggestion, commands[i]->name);
    }
    if (suggestion.best) diag_fail(diag, "unknown command '%s'; did you mean '%s'?", name, suggestion.best);
    if (access(name, F_OK) == 0) diag_fail(diag, "a command comes first, as in: lockstep check %s", name);
    diag_fail(diag, "unknown command '%s'; see lockstep --help", name);
    return NULL;
}

/* A build tool that runs lockstep in front of a compiler has no other way to give it flags. */
static char *const *after_flags_of_environment(Arena *arena, char *const *words) {
    const char *flags = getenv("LOCKSTEP_FLAGS");
    Words all = words_split(arena, flags ? flags : "", " \t\n");
    for (; *words; words++) VEC_PUSH(arena, &all, *words);
    VEC_PUSH(arena, &all, NULL);
    return (char *const *)all.items;
}

/* A stored verdict would write no queries, and would have to be trusted. */
static void choose_cache(Arena *arena, Options *options) {
    CheckSettings *settings = &options->settings;
    if (!settings->cache_folder) settings->cache_folder = cache_default_folder(arena);
    if (options->skips_cache || settings->smt_folder || settings->options.is_paranoid)
        settings->cache_folder = NULL;
}

static Status dispatch(Arena *arena, char *const *words, Diag *diag) {
    if (!words[0]) {
        commands_print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "-version") == 0) {
        puts("lockstep " LOCKSTEP_VERSION);
        return STATUS_OK;
    }
    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-help") == 0 ||
                      strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0;
    if (wants_help && !*++words) {
        commands_print_overview(stdout);
        return STATUS_OK;
    }
    bool is_launcher = strcmp(words[0], cc_command.name) != 0 && names_a_compiler(arena, words[0]);
    const Command *command = is_launcher ? &cc_command : find_command(words[0], diag);
    if (!command) return STATUS_BAD_INPUT;
    words += !is_launcher;
    if (command == &cc_command) words = after_flags_of_environment(arena, words);
    Options options;
    if (!options_parse(arena, command->bit, words, &options, diag)) return STATUS_BAD_INPUT;
    choose_cache(arena, &options);
    if (!wants_help && !options.wants_help) return command->run(arena, &options, diag);
    command_print_help(arena, command);
    return STATUS_OK;
}

static void report_crash(int signal_number) {
    static const char message[] =
        "lockstep: error: lockstep itself crashed; please report this with its input\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written, (void)signal_number;
    _exit(STATUS_OUR_FAULT);
}

/* A crash is lockstep's own failure, and exits as one. A sanitizer's handlers, which say more, stay. */
static void catch_crashes(Arena *arena) {
    enum { HANDLER_STACK_BYTES = 1 << 15 };
    struct sigaction action;
    if (sigaction(SIGSEGV, NULL, &action) || action.sa_handler != SIG_DFL) return;
    sigaltstack(
        &(stack_t){.ss_sp = arena_alloc(arena, HANDLER_STACK_BYTES, 1), .ss_size = HANDLER_STACK_BYTES},
        NULL);
    action = (struct sigaction){.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < CRASH_SIGNAL_COUNT; i++) sigaction(crash_signals[i], &action, NULL);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    catch_crashes(&arena);
    signal(SIGCHLD, SIG_DFL); /* a parent that ignores it would hide how our children end */
    json_object_seed(1);      /* or jansson would open /dev/urandom */
    Status status = dispatch(&arena, argv + (argc > 0), &diag);
    errno = 0;
    if (fflush(stdout) || ferror(stdout)) {
        diag_fail(&diag, "cannot write to standard output%s%s", errno ? ": " : "",
                  errno ? strerror(errno) : "");
        if (status != STATUS_INVALID) status = STATUS_BAD_INPUT;
    }
    if (diag.message) print_message(diag.message);
    arena_free(&arena);
    return (int)status;
}
