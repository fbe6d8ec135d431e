#include "cli/commands.h"
#include "cli/compile_flags.h"
#include "cli/own_passes.h"
#include "workflows/files.h"
#include "workflows/lowering/jobs.h"
#include "workflows/results/paths.h"

#include <sys/stat.h>

static bool overwrites_input(const CompileRequest *request) {
    struct stat input, output;
    return stat(request->compile.input, &input) == 0 && stat(request->output, &output) == 0 &&
           S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

/* NULL if the command line is in order. */
static const char *usage_fault(const Options *options, const CompileRequest *request) {
    if (options->skips_checks && options->settings.requirement != REQUIRE_NONE)
        return "--no-validate gives no verdicts, so there is nothing for --require to act on";
    if (file_is_stdout(request->output) && options->settings.format.is_json)
        return "--json needs standard output to itself; give -o a file";
    return overwrites_input(request) ? "the output would take the place of the input; give -o another file"
                                     : NULL;
}

static void warn_of_unproved(const Checker *checker, const Compiled *compiled) {
    Arena *arena = checker->arena;
    FOR_EACH (unproved, &checker->unproved)
        if (strcmp((*unproved)->first_pass, LOWERING_STEP) != 0)
            print_message(arena_printf(arena,
                                       "lockstep: warning: %s in %s holds unproved work, first by %s\n",
                                       (*unproved)->shown, checker->unit, (*unproved)->first_pass));
    FOR_EACH (record, &compiled->unproved)
        print_message(arena_printf(arena, "lockstep: warning: the lowering of %s in %s is not proved: %s\n",
                                   record->shown, checker->unit, record->detail));
}

static Status write_output(Arena *arena, const CompileRequest *request, Str assembly, Diag *diag) {
    Str bytes = assembly;
    if (request->wants_object && !assemble(arena, request->compile.target, assembly, &bytes, diag))
        return STATUS_BAD_INPUT;
    return file_write(arena, request->output, bytes, diag) ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status compile(Arena *arena, Options *options, Diag *diag) {
    if (own_passes_list(arena, options, true)) return STATUS_OK;
    CompileRequest request;
    if (!compile_request_read(arena, options, &request, diag)) return STATUS_BAD_INPUT;
    const char *fault = usage_fault(options, &request);
    if (fault) return bad_usage(diag, fault);
    if (!file_is_stdout(request.output) && !path_is_writable(arena, request.output, diag))
        return STATUS_BAD_INPUT;
    CheckSettings *settings = &options->settings;
    FILE *verdicts = settings->format.is_json ? stdout : stderr;
    settings->is_quiet = !options->is_verbose && !settings->format.shows_stats;
    options_choose_color(options, verdicts);
    Checker checker;
    if (!checker_start(&checker, arena, settings, verdicts, diag)) return STATUS_BAD_INPUT;
    checker.unit = file_label(request.compile.input);
    checker.unit_output = request.output;

    Compiled compiled;
    Status progress = compile_run(arena, &request.compile, &checker, &compiled, diag);
    Status status = checker_status(&checker);
    if (progress != STATUS_OK && status != STATUS_INVALID) return progress;
    if (options->skips_checks)
        print_message("lockstep: note: nothing was checked, as --no-validate asks\n");
    else
        status = checker_finish(&checker, compiled.step_count, diag);
    if (status != STATUS_OK) {
        print_message(arena_printf(arena, "lockstep: note: '%s' is not written\n", request.output));
        return status;
    }
    warn_of_unproved(&checker, &compiled);
    return write_output(arena, &request, compiled.assembly, diag);
}

const Command compile_command = {
    .name = "compile",
    .bit = FOR_COMPILE,
    .summary = "compile IR or C to machine code, and check each pass and the lowering",
    .usage = "  lockstep compile IN [--target=NAME] [-O0|-O1|-O2] [-c|-S] [-o OUT] [FLAGS]\n",
    .details =
        "IN is IR, bitcode, - for standard input, or C or C++, which goes through clang with flags such as\n"
        "-I, -D, -std= and -W. -fPIC, -fPIE (the default) and -fno-pic choose the relocation model. A "
        "pass's\n"
        "change that is not proved is undone. A function whose lowering is not proved is lowered more\n"
        "plainly, or else named in a warning. After a miscompile, nothing is written.\n"
        "For gfx900 and kaveri, IN holds kernels, in IR or OpenCL, and every callee is inlined.\n",
    .examples = "  lockstep compile f.ll --target=x86-64 -O2 -o f.s\n"
                "  lockstep compile -O2 -Iinclude -c parse.c --require=proof\n"
                "  lockstep compile f.ll --inject=signed-condition\n"
                "  lockstep compile scale.cl --target=gfx900 -O2 -o scale.s\n"
                "  make CC='lockstep compile' CFLAGS=-O2 parse.o\n",
    .run = compile,
};
