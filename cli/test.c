#include "cli/commands.h"
#include "cli/own_passes.h"
#include "workflows/lit/context.h"

enum { DEFAULT_RUN_SECONDS = 60 };

/* A RUN line's opt takes the flags of `lockstep opt`. */
static bool choose_passes(Arena *arena, const Words *flags, LitOwnPasses *passes, Diag *diag) {
    Options *options = NEW(arena, Options);
    if (!options_parse(arena, FOR_OPT, words_argv(arena, flags), options, diag)) return false;
    if (options->with)
        return diag_fail(diag, "--with is a flag of lockstep test, and not of a RUN line's opt");
    if (options->operands.count)
        return diag_fail(diag, "opt takes one file, and '%s' is another", options->operands.items[0]);
    passes->on_invalid = options->settings.on_invalid;
    passes->on_unproved = options->settings.on_unproved;
    return own_passes_chosen(arena, options, &passes->opt, diag);
}

/* As llc does, it prepares the module for the generator and does not optimize it. */
static bool choose_lowering(Arena *arena, const Words *flags, Compile *compile, Diag *diag) {
    Options *options = NEW(arena, Options);
    return options_parse(arena, FOR_COMPILE, words_argv(arena, flags), options, diag) &&
           own_passes_before_lowering(arena, options, 0, compile, diag);
}

static Status test(Arena *arena, Options *options, Diag *diag) {
    if (!options->operands.count)
        return bad_usage(diag, "test takes files or folders; see lockstep test --help");
    FOR_EACH (parameter, &options->parameters) {
        const char *name = *parameter + (**parameter == '%'), *equals = strchr(name, '=');
        if (!equals || equals == name) return bad_usage(diag, "--substitute takes NAME=TEXT");
    }
    options_choose_color(options, stdout);
    LitSuite suite = {.paths = options->operands,
                      .with = options->with,
                      .filter = options->test_filter,
                      .features = options->features,
                      .substitutions = options->parameters,
                      .run_timeout = options->run_timeout > 0 ? options->run_timeout : DEFAULT_RUN_SECONDS,
                      .is_verbose = options->is_verbose,
                      .settings = options->settings,
                      .pairing = &options->pairing,
                      .choose_passes = choose_passes,
                      .choose_lowering = choose_lowering};
    return lit_suite_run(arena, &suite, diag);
}

const Command test_command = {
    .name = "test",
    .bit = FOR_TEST,
    .summary = "run lit-style tests, and check what each opt and llc line did",
    .usage = "  lockstep test PATH... [--with=PROGRAM] [FLAGS]\n",
    .details =
        "Runs the RUN lines of each file, and of the tests under each folder, as LLVM's lit does. FileCheck\n"
        "is lockstep's, and so are opt and llc unless --with names an LLVM. What they do is also checked\n"
        "for refinement, so a test whose CHECK lines accept a miscompile fails. Exits 1 if a test fails.\n",
    .examples =
        "  lockstep test tests/ --with=opt-22\n"
        "  lockstep test llvm/test/Transforms/GVN --with=build/bin/opt --filter=pre- --junit=tests.xml\n"
        "  lockstep test fold.ll --verbose --require=proof\n",
    .run = test,
};
