#include "workflows/lowering/compile.h"

#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/lowering/attempt.h"
#include "workflows/lowering/jobs.h"

#define FINAL_MODULE "final.ll"
#define FINAL_ASSEMBLY "final.s"

static const Module *load(Arena *arena, const Compile *compile, Diag *diag) {
    const Module *module =
        compile->clang ? clang_read(arena, compile->clang, compile->target, compile->input, true, diag)
                       : module_load(arena, compile->input, diag);
    if (module && compile->opt.triple)
        module = module_read_for_triple(arena, module->source, str_of(compile->opt.triple), diag);
    return module ? target_adopt(arena, compile->target, module, diag) : NULL;
}

static Status optimize(Arena *arena, const Compile *compile, const Module *input, Checker *checker,
                       OptResult *result, Diag *diag) {
    const CheckSettings *whole = checker->settings;
    CheckSettings budgeted = *whole;
    if (compile->pass_work) budgeted.options.work = compile->pass_work;
    checker->settings = &budgeted;
    Status status = own_opt_run_on(arena, &compile->opt, input, checker, result, diag);
    checker->settings = whole;
    return status;
}

static const char *file_in(Arena *arena, const char *folder, const char *name) {
    return folder ? arena_printf(arena, "%s/%s", folder, name) : arena_printf(arena, "<%s>", name);
}

static void save_miscompile(Arena *arena, const OwnOpt *opt, Str module, Str assembly) {
    Diag failure = {.arena = arena};
    const char *folder = opt->pair_folder ? opt->pair_folder : opt->steps_folder;
    if (!folder) folder = own_opt_new_pair_folder(arena, &failure);
    const char *before = file_in(arena, folder, FINAL_MODULE),
               *after = file_in(arena, folder, FINAL_ASSEMBLY);
    bool is_saved = folder && folder_make(arena, folder, &failure) &&
                    file_write(arena, before, module, &failure) &&
                    file_write(arena, after, assembly, &failure);
    print_message(
        is_saved ? arena_printf(arena, "lockstep: note: the pair is saved as '%s' and '%s'\n", before, after)
                 : failure.message);
}

static void report(Arena *arena, const LoweringTask *task, const LoweringResult *lowered, Checker *checker,
                   Compiled *compiled) {
    const OwnOpt *opt = &task->compile->opt;
    Str verdicts = text_str(&lowered->verdicts);
    checker_absorb(checker, verdicts);
    bool is_miscompiled = false;
    for (Record record; verdicts.size && record_decode(&verdicts, &record);) {
        if (record_is_unproved(&record)) VEC_PUSH(arena, &compiled->unproved, record);
        is_miscompiled |= record.outcome == OUTCOME_INVALID;
    }
    if (is_miscompiled) save_miscompile(arena, opt, task->optimized->source->text, lowered->assembly);
    if (opt->times_passes)
        print_message(own_opt_time_row(arena, LOWERING_STEP, lowered->function_count, lowered->generating,
                                       lowered->checking));
}

Status compile_run(Arena *arena, const Compile *compile, Checker *checker, Compiled *compiled, Diag *diag) {
    *compiled = (Compiled){0};
    const Module *input = load(arena, compile, diag);
    if (!input) return STATUS_BAD_INPUT;
    OptResult optimized = {0};
    Status status = optimize(arena, compile, input, checker, &optimized, diag);
    compiled->step_count = optimized.step_count;
    if (status != STATUS_OK || checker->last_step) return status;
    /* Only now, since a miscompile by a pass matters more, and is one on any system. */
    if (!target_serves(compile->target, input, diag)) return STATUS_BAD_INPUT;

    const char *folder = compile->opt.steps_folder;
    Source *source = NEW(arena, Source);
    *source = (Source){file_in(arena, folder, FINAL_MODULE), optimized.output};
    if (folder && !file_write(arena, source->path, source->text, diag)) return STATUS_BAD_INPUT;
    LoweringTask task = {compile, input, module_read(arena, source, diag),
                         file_in(arena, folder, FINAL_ASSEMBLY), ++compiled->step_count};
    if (!task.optimized) return STATUS_OUR_FAULT;
    LoweringResult lowered;
    status = lowering_attempt(arena, &task, checker, &lowered, diag);
    if (status != STATUS_OK) return status;
    report(arena, &task, &lowered, checker, compiled);
    compiled->assembly = lowered.assembly;
    return !folder || file_write(arena, task.assembly_name, lowered.assembly, diag) ? STATUS_OK
                                                                                    : STATUS_BAD_INPUT;
}
