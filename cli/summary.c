#include "cli/commands.h"

static Status summary(Arena *arena, Options *options, Diag *diag) {
    if (!options->operands.count)
        return bad_usage(diag, "summary takes the folders that --results wrote; see lockstep summary --help");
    CheckSettings *settings = &options->settings;
    settings->is_quiet = !options->is_verbose;
    settings->shows_summary |= !settings->format.is_json;
    options_choose_color(options, stdout);
    Checker checker;
    if (!checker_start(&checker, arena, settings, stdout, diag)) return STATUS_BAD_INPUT;
    FOR_EACH (path, &options->operands)
        if (!checker_absorb_results(&checker, *path, diag)) return STATUS_BAD_INPUT;
    FOR_EACH (record, &checker.records)
        if (record->kind == RECORD_TEST && record->fails)
            print_message(arena_printf(arena, "%s: the test failed: %s\n", record->file,
                                       record->detail ? record->detail : ""));
    Status status = checker_finish(&checker, 0, diag);
    return checker.test_counts[TEST_FAILED] || checker.test_counts[TEST_BROKEN] ? STATUS_INVALID : status;
}

const Command summary_command = {
    .name = "summary",
    .bit = FOR_SUMMARY,
    .summary = "sum up the results of a whole build, and write its reports",
    .usage = "  lockstep summary DIR... [FLAGS]\n",
    .details =
        "Reads what runs with --results=DIR have left there. Prints the verdicts that fail, and tables by\n"
        "pass and by reason, and exits as one run with all those verdicts would. As with cc, the kinds\n"
        "that LLVM commits knowingly and unproved steps exit 0, unless a flag asks for more.\n",
    .examples = "  lockstep summary results\n"
                "  lockstep summary results --html=report.html --sarif=lockstep.sarif --junit=lockstep.xml\n"
                "  lockstep summary results --write-baseline=known.txt\n"
                "  lockstep summary results --baseline=known.txt --require=bounded\n",
    .run = summary,
};
