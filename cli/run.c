#include "cli/commands.h"
#include "workflows/arguments.h"
#include "workflows/execution.h"
#include "workflows/launch/launch.h"
#include "workflows/load.h"
#include "workflows/run_report.h"
#include "workflows/scan.h"

static Status run_kernel(Arena *arena, Options *options, Diag *diag) {
    if (options->traces) return bad_usage(diag, "--trace is for IR, and not for a kernel's assembly");
    const Words *operands = &options->operands;
    LaunchRequest request = {operands->items[0], options->target,
                             options->function,  options->grid,
                             options->group,     {.items = operands->items + 1, .count = operands->count - 1},
                             options->max_steps};
    options_choose_color(options, stdout);
    Text out = {.arena = arena};
    Status status = launch_run(&request, &options->settings.format, &out, diag);
    fputs(text_str(&out).data, stdout);
    return status;
}

static Status run(Arena *arena, Options *options, Diag *diag) {
    const Words *operands = &options->operands;
    if (!operands->count)
        return bad_usage(diag, "run takes a file and the arguments; see lockstep run --help");
    if (options->target || scan_ends(str_of(operands->items[0]), ".s"))
        return run_kernel(arena, options, diag);
    if (options->grid || options->group)
        return bad_usage(diag,
                         "--grid and --group are for a kernel's assembly; make that with lockstep compile");
    const Module *module = module_load(arena, operands->items[0], diag);
    if (!module) return STATUS_BAD_INPUT;
    const Function *function =
        options->function ? definition_named(module, options->function, diag) : only_definition(module, diag);
    Words arguments = {.items = operands->items + 1, .count = operands->count - 1};
    Scenario scenario;
    if (!function || !scenario_from_words(arena, function, &arguments, &scenario, diag))
        return STATUS_BAD_INPUT;

    Run result = execute(arena, function, &scenario, options->max_steps);
    options_choose_color(options, stdout);
    Text out = {.arena = arena};
    run_report(&out, &options->settings.format, &scenario, &result, options->traces);
    fwrite(out.data, 1, out.size, stdout);
    return result.ending == END_OUT_OF_STEPS || result.ending == END_UNSUPPORTED ? STATUS_FALLS_SHORT
                                                                                 : STATUS_OK;
}

const Command run_command = {
    .name = "run",
    .bit = FOR_RUN,
    .summary = "interpret a function, and say where poison or undefined behaviour arises",
    .usage = "  lockstep run IN.ll [--fn=NAME] ARGUMENT... [FLAGS]\n"
             "  lockstep run KERNEL.s [--fn=NAME] --grid=X[,Y,Z] --group=X[,Y,Z] ARGUMENT... [FLAGS]\n",
    .details =
        "Exits 3 if the run cannot be finished, and otherwise 0, even on undefined behaviour. Callees that\n"
        "are only declared return zeros. Each argument is one word:\n"
        "  5  -1  0xff  true  1.5  poison  undef  zeroinitializer\n"
        "  '<1, 2, poison>'  '[1, 2]'  '{1, <2, 3>}'    a vector, an array, a struct\n"
        "  '[i32 1, 2, 3]'  '[64 x i8 0]'  '\"text\"'     a pointer to new memory that holds this\n"
        "  null  @global  '&A+4'                        A is the first new memory, B the next\n"
        "An AMDGPU kernel's assembly runs on the machine semantics, and exits 1 on a fault. It takes\n"
        "numbers, null, &A+4, and:\n"
        "  '[64 x i32 0]'  '[float 0..63]'  '[i8 from FILE]'    buffers, which are shown afterwards\n"
        "  '<i32 1, 2>'  '{i8 1, float 2}'  lds:256            a vector, a struct, so many bytes of LDS\n",
    .examples = "  lockstep run f.ll --fn=add 127 1\n"
                "  lockstep run sum.ll '[i32 1, 2, 3]' 3 --trace\n"
                "  lockstep run copy.ll '[8 x i8 7]' '&A+4' --json\n"
                "  lockstep run scale.s --grid=256 --group=64 '[float 0..255]' 1.5\n",
    .run = run,
};
