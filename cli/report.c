#include "workflows/report/report.h"

#include "cli/commands.h"

static Status report(Arena *arena, Options *options, Diag *diag) {
    bool writes_markdown = options->reply_format == REPLY_MARKDOWN;
    if (options->operands.count != 1)
        return bad_usage(diag, "report takes one file, or - for standard input; see lockstep report --help");
    if (writes_markdown && options->settings.format.is_json)
        return bad_usage(diag, "--json and --format=markdown each need standard output to themselves");
    FOR_EACH (flag, &options->forwarded)
        if (!options->with && str_starts_with(str_of(*flag), STR("-passes=")))
            return bad_usage(diag, "--passes is for a rerun; name the opt to run, as in --with=opt-22");
    options_choose_color(options, stdout);
    Checker checker;
    if (!checker_start(&checker, arena, &options->settings, writes_markdown ? NULL : stdout, diag))
        return STATUS_BAD_INPUT;
    ReportRequest request = {options->operands.items[0], options->with, options->forwarded, &options->pairing,
                             writes_markdown};
    return report_run(arena, &request, &checker, diag);
}

const Command report_command = {
    .name = "report",
    .bit = FOR_REPORT,
    .summary = "find the IR in a bug report, and give a verdict for each pair",
    .usage = "  lockstep report FILE [--with=PROGRAM] [FLAGS]\n",
    .details =
        "Reads Markdown, HTML, a mail or plain text, or - for standard input. Pairs each input with its\n"
        "output, supplies what the report leaves out, and says so. With --with, it also reruns the\n"
        "report's passes. A report is data: no other program is run, and only harmless flags are passed\n"
        "on. Only a proof exits 0, unless --require asks for less.\n",
    .examples = "  lockstep report issue.md\n"
                "  lockstep report message.eml --with=opt-22 --format=markdown\n"
                "  lockstep report issue.md --with=opt-22 --passes=instcombine --json\n",
    .run = report,
};
