#include "workflows/filecheck/filecheck.h"
#include "cli/commands.h"

static Status filecheck(Arena *arena, Options *options, Diag *diag) {
    FileCheckFlags flags;
    if (!filecheck_read_flags(arena, &options->operands, &flags, diag)) return STATUS_INVALID;
    if (flags.wants_help || flags.dump == DUMP_HELP)
        command_print_help(arena, &filecheck_command);
    else if (flags.wants_version)
        puts("lockstep " LOCKSTEP_VERSION);
    else
        return filecheck_run(arena, &flags, diag);
    return STATUS_OK;
}

const Command filecheck_command = {
    .name = "filecheck",
    .bit = FOR_FILECHECK,
    .summary = "match a text against CHECK lines, as LLVM's FileCheck does",
    .usage = "  lockstep filecheck CHECKS [FLAGS] < TEXT\n",
    .details =
        "The directives, the flags and the exit codes are FileCheck's: 0 if the text matches, 1 if it does\n"
        "not or a flag is unknown, and 2 for a bad check file or an empty text. Flags take one dash or "
        "two.\n",
    .examples = "  lockstep filecheck f.ll --input-file=out.ll\n"
                "  opt-22 -S -passes=gvn f.ll | lockstep filecheck f.ll --check-prefixes=CHECK,GVN\n",
    .run = filecheck,
};
