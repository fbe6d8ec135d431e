#include "cli/commands.h"
#include "cli/own_passes.h"
#include "workflows/files.h"
#include "workflows/stock_opt.h"

static bool describes_target(const char *flag) {
    static const char *const starts[] = {"-mtriple=", "-mcpu=", "-mattr=", "-data-layout="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts_with(str_of(flag), str_of(starts[i]))) return true;
    return false;
}

/* NULL if the command line is in order. */
static const char *usage_fault(const Options *options, bool writes_to_stdout) {
    if (!options->operands.count) return "opt takes a file; see lockstep opt --help";
    if (options->operands.count > 1)
        return "opt takes one file; give the value of an LLVM flag as -name=value";
    bool undoes =
        options->settings.on_invalid == ON_INVALID_UNDO || options->settings.on_unproved == ON_UNPROVED_UNDO;
    if (options->with && (undoes || options->faults.count || options->skips_checks || options->pair_folder))
        return "--inject, --no-validate, --save-pair and undo are for lockstep's own passes; leave out "
               "--with";
    if (options->skips_checks && (undoes || options->settings.requirement != REQUIRE_NONE))
        return "--no-validate gives no verdicts, so there is nothing for --require or undo to act on";
    if (writes_to_stdout && options->settings.format.is_json)
        return "--json needs standard output to itself; give -o a file";
    FOR_EACH (flag, &options->forwarded)
        if (!describes_target(*flag)) return NULL;
    return "name the passes to run, as in --passes=instcombine or -O2";
}

static void name_unproved(const Checker *checker, const char *output) {
    FOR_EACH (unproved, &checker->unproved)
        print_message(
            arena_printf(checker->arena, "lockstep: note: %s in '%s' holds unproved work: %s, first by %s\n",
                         (*unproved)->shown, output, show_count(checker->arena, (*unproved)->steps, "step"),
                         (*unproved)->first_pass));
}

static Status run_passes(Arena *arena, const Options *options, Checker *checker, OptResult *result,
                         Diag *diag) {
    const char *input = options->operands.items[0];
    StockOpt stock = {options->with, options->forwarded, input, options->steps_folder, &options->pairing};
    if (options->with) return stock_opt_run(arena, &stock, checker, result, diag);
    OwnOpt own;
    return own_passes_chosen(arena, options, &own, diag)
               ? own_opt_run(arena, &own, input, checker, result, diag)
               : STATUS_BAD_INPUT;
}

static Status opt(Arena *arena, Options *options, Diag *diag) {
    if (own_passes_list(arena, options, false)) return STATUS_OK;
    bool writes_to_stdout = options->output && file_is_stdout(options->output);
    const char *fault = usage_fault(options, writes_to_stdout);
    if (fault) return bad_usage(diag, fault);
    FILE *verdicts = writes_to_stdout ? stderr : stdout;
    options_choose_color(options, verdicts);
    Checker checker;
    if (!checker_start(&checker, arena, &options->settings, verdicts, diag)) return STATUS_BAD_INPUT;

    OptResult result = {0};
    Status progress = run_passes(arena, options, &checker, &result, diag), status = checker_status(&checker);
    /* A miscompile before the failure still belongs in the result files. */
    if (progress != STATUS_OK && status == STATUS_INVALID) checker_finish(&checker, result.step_count, diag);
    if (progress != STATUS_OK) return status == STATUS_INVALID ? status : progress;
    if (options->skips_checks)
        print_message("lockstep: note: nothing was checked, as --no-validate asks\n");
    else
        status = checker_finish(&checker, result.step_count, diag);
    if (checker.outcome_counts[OUTCOME_UNKNOWN] && !options->steps_folder &&
        !options->settings.format.is_json)
        print_message("lockstep: note: --save-steps=DIR keeps the module after each step\n");
    if (!options->output) return status;
    if (status != STATUS_OK) {
        print_message(arena_printf(arena, "lockstep: note: '%s' is not written\n", options->output));
        return status;
    }
    if (!file_write(arena, options->output, result.output, diag)) return STATUS_BAD_INPUT;
    name_unproved(&checker, options->output);
    return STATUS_OK;
}

const Command opt_command = {
    .name = "opt",
    .bit = FOR_OPT,
    .summary = "optimize, with lockstep's passes or LLVM's, and check each change",
    .usage = "  lockstep opt IN.ll --passes=PIPELINE [-o OUT.ll] [FLAGS]\n"
             "  lockstep opt IN.ll --with=PROGRAM --passes=PIPELINE [-o OUT.ll] [FLAGS]\n",
    .details =
        "Each function that a pass changes gets a verdict, with the pass and the number of the step.\n"
        "The passes are lockstep's own, unless --with names an LLVM opt, to which other flags, such as\n"
        "-mtriple=T and -O3, then go. The file may be bitcode, or - for standard input. Bounded and\n"
        "unknown verdicts exit 0, unless --require asks for more.\n",
    .examples = "  lockstep opt f.ll -O2 --on-unproved=undo -o out.ll\n"
                "  lockstep opt f.ll --passes=codegenprepare --inject=cgp-keep-nneg\n"
                "  lockstep opt f.ll --with=opt-22 --passes=instcombine,gvn -o out.ll\n"
                "  lockstep opt f.ll --with=opt-22 -O2 --func=parse --require=bounded --save-steps=steps\n"
                "  lockstep opt f.ll --with=opt-22 -mtriple=x86_64-unknown-linux-gnu \\\n"
                "      --passes='require<profile-summary>,function(codegenprepare)'\n",
    .run = opt,
};
