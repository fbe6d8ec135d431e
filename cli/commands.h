/* cli/commands.h: the subcommands. Each leaves its error, if it has one, in `diag`. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *name;
    CommandBit bit;
    const char *summary;
    const char *usage; /* whole lines, as are the next two */
    const char *details;
    const char *examples;
    Status (*run)(Arena *arena, Options *options, Diag *diag);
} Command;

extern const Command check_command, opt_command, compile_command, cc_command, test_command, filecheck_command,
    report_command, reduce_command, summary_command, run_command, verify_command, completions_command,
    manual_command;
/* In the order of the help. */
extern const Command *const commands[];
extern const size_t command_count;

extern const char lockstep_purpose[];
/* What each exit code means. */
extern const char *const status_meanings[STATUS_OUR_FAULT + 1];

void commands_print_overview(FILE *out);
void command_print_help(Arena *arena, const Command *command);

/* For `return bad_usage(diag, "...")`. */
static inline Status bad_usage(Diag *diag, const char *message) {
    diag_fail(diag, "%s", message);
    return STATUS_BAD_INPUT;
}
