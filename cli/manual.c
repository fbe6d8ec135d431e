/* cli/manual.c: the man page, made of the same texts as the help. */
#include "cli/commands.h"

static const char *const verdicts[][2] = {
    {"valid",
     "Proved for every input and every number of loop iterations. Any assumption is printed with it."},
    {"bounded", "No counterexample up to the stated bound."},
    {"invalid", "A counterexample, replayed on both sides by the interpreter."},
    {"unknown", "With the reason: a limit, or the unsupported construct and its line."},
};

static const char *const environment[][2] = {
    {"LOCKSTEP_CACHE_DIR",
     "Where verdicts are stored, in place of $XDG_CACHE_HOME/lockstep or ~/.cache/lockstep."},
    {"LOCKSTEP_FLAGS", "Flags for cc, split at spaces."},
    {"LOCKSTEP_Z3", "The path of the libz3.so to load."},
    {"FILECHECK_OPTS", "Flags for filecheck."},
    {"NO_COLOR", "Turns colour off."},
    {"TMPDIR", "Where temporary folders go."},
};

/* So that roff takes no line for a request, and leaves commands fit to be copied. */
static void print_plain(const char *text) {
    static const char *const escapes[] = {['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['~'] = "\\(ti"};
    for (const char *at = text; *at; at++) {
        size_t code = (unsigned char)*at;
        if (*at == '.' && (at == text || at[-1] == '\n')) fputs("\\&", stdout);
        if (code < COUNT_OF(escapes) && escapes[code])
            fputs(escapes[code], stdout);
        else
            putchar(*at);
    }
    if (!str_ends_with(str_of(text), STR("\n"))) putchar('\n');
}

static void print_item(const char *term, const char *meaning) {
    fputs(".TP\n.B\n", stdout);
    print_plain(term);
    print_plain(meaning);
}

static void print_literal(const char *lines) {
    fputs(".PP\n.EX\n", stdout);
    print_plain(lines);
    fputs(".EE\n", stdout);
}

static void print_command(Arena *arena, const Command *command) {
    printf(".SS %s\n", command->name);
    print_literal(command->usage);
    fputs(".PP\n", stdout);
    print_plain(command->details);
    FlagHelps flags = options_flag_helps(arena, command->bit);
    FOR_EACH (flag, &flags) print_item(flag_usage(arena, flag), flag->help);
    fputs(".PP\nExamples:\n", stdout);
    print_literal(command->examples);
}

static Status manual(Arena *arena, Options *options, Diag *diag) {
    if (options->operands.count) return bad_usage(diag, "manual takes no file");
    fputs(".TH LOCKSTEP 1 \"\" \"lockstep " LOCKSTEP_VERSION "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n",
          stdout);
    print_plain(arena_printf(arena, "lockstep - %s", lockstep_purpose));
    fputs(".SH SYNOPSIS\n.B lockstep\n.I COMMAND\n.RI [ FILES \"] [\" FLAGS ]\n.SH DESCRIPTION\n", stdout);
    print_plain("lockstep proves that an optimized function, or its x86-64 or AMDGPU assembly, refines the "
                "original, or\n"
                "shows an input on which it does not. Each function gets one of four verdicts.");
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) print_item(verdicts[i][0], verdicts[i][1]);
    fputs(".SH COMMANDS\n", stdout);
    for (size_t i = 0; i < command_count; i++) print_item(commands[i]->name, commands[i]->summary);
    for (size_t i = 0; i < command_count; i++) print_command(arena, commands[i]);
    fputs(".SH EXIT STATUS\n", stdout);
    for (size_t i = 0; i < COUNT_OF(status_meanings); i++)
        print_item(arena_printf(arena, "%zu", i), status_meanings[i]);
    fputs(".SH ENVIRONMENT\n", stdout);
    for (size_t i = 0; i < COUNT_OF(environment); i++) print_item(environment[i][0], environment[i][1]);
    fputs(".SH SEE ALSO\n", stdout);
    print_plain("The full manual is in share/doc/lockstep, under the same prefix as the program.");
    return STATUS_OK;
}

const Command manual_command = {
    .name = "manual",
    .bit = FOR_DOCUMENTS,
    .summary = "print the man page",
    .usage = "  lockstep manual\n",
    .details = "Prints the help of every command as one page for man. An installation holds it already.\n",
    .examples = "  lockstep manual | man -l -\n",
    .run = manual,
};
