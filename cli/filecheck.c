#include "cli/commands.h"

static Status run(Arena *arena, Options *options, Diag *diag) {
    (void)arena, (void)options;
    return bad_usage(diag, "this command is not built yet");
}

const Command filecheck_command = {"filecheck", FOR_FILECHECK, "", "", "", "\n", run};
