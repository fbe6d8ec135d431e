#include "cli/commands.h"
#include "workflows/compiler/build.h"

#include <unistd.h>

enum { DEFAULT_DUMP_MEGABYTES = 4096 };

/* A build's output is the compiler's, so only what fails the build is added to it, unless more is asked for.
 */
static FILE *choose_output(Options *options) {
    FILE *out = options->settings.format.is_json ? stdout : stderr;
    options->settings.is_quiet = !options->is_verbose;
    options_choose_color(options, out);
    return out;
}

static Status cc(Arena *arena, Options *options, Diag *diag) {
    const Words *command = &options->operands;
    CheckSettings *settings = &options->settings;
    if (!command->count)
        return bad_usage(diag, "cc takes a compiler and its arguments; see lockstep cc --help");
    Checker checker;
    if (!checker_start(&checker, arena, settings, choose_output(options), diag)) return STATUS_BAD_INPUT;
    FollowOptions follow = {
        .pairing = &options->pairing,
        .steps_folder = options->steps_folder,
        .max_dump_bytes =
            (uint64_t)(options->dump_megabytes ? options->dump_megabytes : DEFAULT_DUMP_MEGABYTES) << 20,
        .workers = settings->workers ? NULL : &settings->workers};
    Built built = {0};
    if (!compiler_build(arena, command, &follow, &checker, &built, diag)) return STATUS_BAD_INPUT;
    if (built.compiler_status) return (Status)built.compiler_status;
    return checker.unit ? checker_finish(&checker, built.step_count, diag) : STATUS_OK;
}

const Command cc_command = {
    .name = "cc",
    .bit = FOR_CC,
    .summary = "run clang or rustc as asked, and check each step of its optimizer",
    .usage = "  lockstep cc [FLAGS] COMPILER ARGUMENT...\n",
    .details =
        "The compiler's files, messages and failure status stay as they are. lockstep adds nothing to them\n"
        "unless a step is a miscompile. Its flags come before the compiler, or from LOCKSTEP_FLAGS. Each\n"
        "function and step gets a small budget of work, unless --timeout gives it a time instead.\n",
    .examples =
        "  lockstep cc --summary clang-22 -O2 -g -c parse.c\n"
        "  make -j8 CC='lockstep cc --results=/tmp/verdicts clang-22' && lockstep summary /tmp/verdicts\n"
        "  cmake -B build -DCMAKE_C_COMPILER=clang-22 -DCMAKE_C_COMPILER_LAUNCHER=lockstep\n"
        "  RUSTC_WRAPPER=lockstep LOCKSTEP_FLAGS=--results=/tmp/verdicts cargo build --release\n",
    .run = cc,
};
