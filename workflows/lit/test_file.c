#include "workflows/lit/test_file.h"

#include "base/clock.h"
#include "ir/read.h"
#include "workflows/filecheck/scan.h"
#include "workflows/files.h"
#include "workflows/lit/script.h"
#include "workflows/lit/shell.h"

#include <limits.h>
#include <stdlib.h>

static LitReport unresolved(const Diag *diag) {
    Str log = str_of(diag->message);
    scan_take(&log, "lockstep: error: ");
    Str message = scan_until(&log, "\n");
    scan_take(&log, "\n");
    return (LitReport){.result = LIT_UNRESOLVED, .message = message, .log = log};
}

/* A link to a test keeps its own name and folder, as %S and Inputs/ are beside the link. */
static const char *absolute_path(Arena *arena, const char *path) {
    const char *name = basename(path);
    const char *folder =
        realpath(arena_printf(arena, "%.*s.", (int)(name - path), path), arena_alloc(arena, PATH_MAX, 1));
    return folder ? arena_printf(arena, "%s/%s", folder[1] ? folder : "", name) : path;
}

static LitReport run_script(Shell *shell, OptChecks *checks, const LitScript *script) {
    Arena *arena = shell->arena;
    LitReport report = {.result = script->is_expected_to_fail ? LIT_XPASS : LIT_PASS};
    if (script->is_expected_to_fail) report.message = STR("it is marked XFAIL, and every RUN line succeeded");
    FOR_EACH (run, &script->runs) {
        ShellOutcome outcome = shell_run(shell, &run->commands);
        FOR_EACH (call, &shell->opt_calls) {
            if (run->unchecked) report.unchecked = str_of(run->unchecked);
            if (!run->unchecked) opt_call_check(checks, call, run->line);
        }
        if (outcome == SHELL_SUCCEEDED) continue;
        bool is_late = outcome == SHELL_TIMED_OUT;
        report.result = script->is_expected_to_fail && !is_late ? LIT_XFAIL : LIT_FAIL;
        report.line = run->line;
        report.message =
            str_of(is_late ? arena_printf(arena, "the RUN at line %u took more than %g s; see --run-timeout",
                                          run->line, shell->context->suite->run_timeout)
                           : arena_printf(arena, "the RUN at line %u failed", run->line));
        Text log = {.arena = arena};
        text_printf(&log, "$ %s\n", run->shown);
        text_add(&log, text_str(&shell->log));
        report.log = text_str(&log);
        break;
    }
    report.verdicts = text_str(&checks->verdicts);
    return report;
}

static LitReport run_source(Arena *arena, const LitContext *context, const Workspace *workspace,
                            const Source *source) {
    Diag diag = {.arena = arena};
    OptChecks checks = {context, source->path, absolute_path(arena, source->path), .verdicts.arena = arena};
    Substitutions substitutions = substitutions_for(arena, context->toolbox, checks.absolute_test,
                                                    workspace->output, &context->suite->substitutions);
    LitScript script;
    if (!lit_script_read(source, &substitutions, &script, &diag)) return unresolved(&diag);
    if (script.unsupported)
        return (LitReport){.result = LIT_UNSUPPORTED, .message = str_of(script.unsupported)};
    Shell shell = shell_start(arena, context, workspace);
    return run_script(&shell, &checks, &script);
}

LitReport lit_run_test(Arena *arena, const LitContext *context, const char *path) {
    double started = clock_seconds();
    Diag diag = {.arena = arena};
    Source raw = {.path = path};
    Workspace workspace;
    if (!file_read(arena, path, &raw.text, &diag) || !workspace_open(arena, &workspace, &diag))
        return unresolved(&diag);
    /* A test may hold bytes that no module could. */
    const Source *source = source_from_bytes(arena, path, raw.text, &(Diag){.arena = arena});
    LitReport report = run_source(arena, context, &workspace, source ? source : &raw);
    workspace_close(arena, &workspace);
    report.seconds = clock_seconds() - started;
    return report;
}

Str lit_report_encode(Arena *arena, const LitReport *report) {
    Text bytes = {.arena = arena};
    const Str parts[] = {{(const char *)report, sizeof *report},
                         report->message,
                         report->log,
                         report->unchecked,
                         report->verdicts};
    for (size_t i = 0; i < COUNT_OF(parts); i++) text_add(&bytes, parts[i]);
    return text_str(&bytes);
}

LitReport lit_report_decode(Str bytes) {
    LitReport report;
    memcpy(&report, scan_cut(&bytes, sizeof report).data, sizeof report);
    Str *const parts[] = {&report.message, &report.log, &report.unchecked, &report.verdicts};
    for (size_t i = 0; i < COUNT_OF(parts); i++) *parts[i] = scan_cut(&bytes, parts[i]->size);
    return report;
}
