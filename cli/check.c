#include "cli/commands.h"
#include "workflows/load.h"
#include "workflows/lowering/jobs.h"
#include "workflows/scan.h"

static const Module *with_target_of(Arena *arena, const Module *before, const Module *after) {
    const Module *retargeted = module_with_target_of(arena, before, after);
    if (retargeted != before)
        print_message(arena_printf(arena,
                                   "lockstep: note: '%s' names no target, so it is read with that of '%s'\n",
                                   before->source->path, after->source->path));
    return retargeted;
}

static bool names_assembly(const char *path) {
    return scan_ends(str_of(path), ".s") || scan_ends(str_of(path), ".S");
}

static bool find_lowering_jobs(Arena *arena, const Options *options, Jobs *jobs, Diag *diag) {
    const Words *paths = &options->operands;
    const Pairing *pairing = &options->pairing;
    if (paths->count != 2 || names_assembly(paths->items[0]))
        return diag_fail(
            diag,
            "a check of assembly takes the module and then the assembly, as in: lockstep check f.ll f.s");
    if (pairing->source_name || pairing->target_name || pairing->is_bidirectional)
        return diag_fail(diag,
                         "--src-fn, --tgt-fn and --bidirectional are for pairs of IR, and not for assembly");
    return lowering_jobs_of_files(arena, paths, options->target, pairing, &options->settings.options, jobs,
                                  diag);
}

static bool find_jobs(Arena *arena, const Options *options, Jobs *jobs, Diag *diag) {
    const Words *paths = &options->operands;
    if (paths->count < 1 || paths->count > 2)
        return diag_fail(diag,
                         "check takes one file with @src and @tgt, or two files; see lockstep check --help");
    if (paths->count == 2 && strcmp(paths->items[0], "-") == 0 && strcmp(paths->items[1], "-") == 0)
        return diag_fail(diag, "only one of the two files can be standard input");
    if (options->target || names_assembly(paths->items[0]) || names_assembly(paths->items[paths->count - 1]))
        return find_lowering_jobs(arena, options, jobs, diag);
    const Module *before = module_load(arena, paths->items[0], diag);
    if (!before) return false;
    if (paths->count == 1) return pairs_in_module(arena, before, &options->pairing, jobs, diag);
    const Module *after = module_load(arena, paths->items[1], diag);
    return after &&
           pairs_across(arena, with_target_of(arena, before, after), after, &options->pairing, jobs, diag);
}

static Status check(Arena *arena, Options *options, Diag *diag) {
    options_choose_color(options, stdout);
    Checker checker;
    Jobs jobs = {0};
    if (!checker_start(&checker, arena, &options->settings, stdout, diag) ||
        !find_jobs(arena, options, &jobs, diag))
        return STATUS_BAD_INPUT;
    checker_run(&checker, &jobs);
    return checker_finish(&checker, 0, diag);
}

const Command check_command = {
    .name = "check",
    .bit = FOR_CHECK,
    .summary = "prove that one function refines another, or show why not",
    .usage = "  lockstep check PAIR.ll [FLAGS]\n"
             "  lockstep check BEFORE.ll AFTER.ll [FLAGS]\n"
             "  lockstep check IN.ll OUT.s [--target=x86-64|gfx900|kaveri] [FLAGS]\n",
    .details =
        "With one file, checks that @tgt refines @src, and that each @tgtX refines @srcX. With two,\n"
        "checks each function that both define. A file may be bitcode, or - for standard input.\n"
        "If the second is assembly, checks that it refines the first, by the ABI of the module's triple.\n"
        "Only a proof exits 0, unless --require asks for less.\n",
    .examples = "  lockstep check pair.ll\n"
                "  lockstep check pair.ll --src-fn=before --tgt-fn=after --bidirectional\n"
                "  opt-22 -S -passes=gvn f.ll | lockstep check f.ll - --require=bounded --json\n"
                "  llc-22 -O2 f.ll -o - | lockstep check f.ll - --target=x86-64\n",
    .run = check,
};
