/* cli/commands.c: the list of commands, and their help. */
#include "cli/commands.h"

enum { HELP_COLUMN = 32 };

const Command *const commands[] = {
    &check_command,     &opt_command,         &compile_command, &cc_command,      &test_command,
    &filecheck_command, &report_command,      &reduce_command,  &summary_command, &run_command,
    &verify_command,    &completions_command, &manual_command};
const size_t command_count = COUNT_OF(commands);

const char lockstep_purpose[] = "checks that an optimization of LLVM IR kept the program's meaning";

const char *const status_meanings[STATUS_OUR_FAULT + 1] = {
    [STATUS_OK] = "no miscompile, and every verdict meets --require",
    [STATUS_INVALID] = "a miscompile: at least one verdict is invalid",
    [STATUS_BAD_INPUT] = "bad usage or bad input, or nothing to check",
    [STATUS_FALLS_SHORT] = "no miscompile, but a verdict is bounded or unknown, short of --require",
    [STATUS_OUR_FAULT] = "no miscompile, but lockstep itself failed",
};

static void print_exit_codes(FILE *out) {
    fputs("\nExit codes:\n", out);
    for (size_t i = 0; i < COUNT_OF(status_meanings); i++) fprintf(out, "  %zu  %s\n", i, status_meanings[i]);
}

void commands_print_overview(FILE *out) {
    fprintf(out,
            "lockstep %s.\n\n"
            "Usage:\n  lockstep COMMAND [FILES] [FLAGS]\n  lockstep COMMAND --help\n  lockstep --version\n\n"
            "Commands:\n",
            lockstep_purpose);
    for (size_t i = 0; i < command_count; i++)
        fprintf(out, "  %-13s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n", out);
    for (size_t i = 0; i < command_count; i++)
        fprintf(out, "%.*s\n", (int)strcspn(commands[i]->examples, "\n"), commands[i]->examples);
    print_exit_codes(out);
}

void command_print_help(Arena *arena, const Command *command) {
    printf("Usage:\n%s\n%s\nFlags:\n", command->usage, command->details);
    FlagHelps flags = options_flag_helps(arena, command->bit);
    FOR_EACH (flag, &flags) {
        int used = printf("  %s", flag_usage(arena, flag));
        bool fits = used < HELP_COLUMN;
        printf("%s%*s%s\n", fits ? "" : "\n", HELP_COLUMN - (fits ? used : 0), "", flag->help);
    }
    printf("\nExamples:\n%s", command->examples);
    if (command->bit & (FOR_CHECK | FOR_OPT | FOR_COMPILE | FOR_CC | FOR_REPORT)) print_exit_codes(stdout);
}
