#include "workflows/lowering/jobs.h"

#include "semantics/lowering/lowering.h"
#include "workflows/files.h"
#include "workflows/load.h"

enum { AMDGPU_GROUP_SPACE = 3 };

static bool is_emitted(const Global *global) {
    const Function *function = as_function(&global->value);
    if (global->linkage == LINKAGE_AVAILABLE_EXTERNALLY || str_equal(global->section, STR("llvm.metadata")))
        return false;
    return function ? function_is_defined(function) : global->initializer != NULL;
}

/* On a GPU, LDS has no contents to start with, and a function that was inlined needs no code. */
static bool may_be_absent(const Target *target, const Assembly *assembly, const Global *global) {
    const Function *function = as_function(&global->value);
    if (!target->processor) return false;
    if (!function) return global->value.type->address_space == AMDGPU_GROUP_SPACE;
    const AsmSymbol *symbol = assembly_find(assembly, global->value.name);
    return !str_equal(function->convention, STR("amdgpu_kernel")) && !(symbol && symbol->kind == SYMBOL_CODE);
}

static bool is_valid(const Job *job, const CheckOptions *options) {
    Arena scratch = {0};
    bool is = check_lowering(&scratch, job->lowering, job->subject, options).outcome == OUTCOME_VALID;
    arena_free(&scratch);
    return is;
}

static bool find_jobs(Arena *arena, const Lowered *lowered, bool wants_valid_data, Jobs *jobs, Diag *diag) {
    const Assembly *assembly = assembly_read(arena, lowered->assembly, lowered->target->dialect, diag);
    const Lowering *lowering =
        assembly ? lowering_for(arena, lowered->target->machine, lowered->module, assembly, diag) : NULL;
    if (!lowering) return false;
    FOR_EACH (global, &lowered->module->globals) {
        Job job = {.subject = *global, .lowering = lowering};
        if (!is_emitted(*global) || may_be_absent(lowered->target, assembly, *global) ||
            !pairing_selects(lowered->pairing, job.subject->value.name))
            continue;
        if (as_function(&job.subject->value) || wants_valid_data || !is_valid(&job, lowered->options))
            VEC_PUSH(arena, jobs, job);
    }
    return true;
}

bool lowering_jobs(Arena *arena, const Lowered *lowered, Jobs *jobs, Diag *diag) {
    return find_jobs(arena, lowered, false, jobs, diag);
}

static const Target *target_of_module(Arena *arena, const Module *module, Diag *diag) {
    const Target *target = target_of_triple(arena, module->triple, NULL);
    if (target && !target->processor) return target;
    if (target)
        diag_fail(diag, "the assembly has no .amdgcn_target, so name its chip, as in --target=%s",
                  target->name);
    else if (module->triple.size)
        diag_fail(diag, "lockstep cannot check assembly for '%.*s', the triple of '%s'",
                  STR_ARG(module->triple), module->source->path);
    else
        diag_fail(diag, "'%s' has no triple, so name the assembly's target, as in --target=%s",
                  module->source->path, target_default()->name);
    return NULL;
}

bool lowering_jobs_of_bytes(Arena *arena, Lowered lowered, const char *label, Str bytes, Jobs *jobs,
                            Diag *diag) {
    const Module *module = lowered.module;
    if (!target_of_assembly(bytes, label, &lowered.target, diag)) return false;
    if (!lowered.target && !(lowered.target = target_of_module(arena, module, diag))) return false;
    lowered.module = target_adopt(arena, lowered.target, module, diag);
    if (!lowered.module) return false;
    if (str_starts_with(bytes, STR("\177ELF")))
        return diag_fail(diag, "'%s' is an object file, and check takes assembly", label);
    lowered.assembly = assembly_source(arena, label, bytes, lowered.target->dialect, diag);
    bool has_code = false;
    FOR_EACH (function, &module->functions) has_code |= is_emitted(&(*function)->global);
    return lowered.assembly && find_jobs(arena, &lowered, !has_code, jobs, diag) &&
           (jobs->count || diag_fail(diag, "nothing to check: '%s' defines nothing for the assembly to hold",
                                     module->source->path));
}

bool lowering_jobs_of_files(Arena *arena, const Words *paths, const char *target_name, const Pairing *pairing,
                            const CheckOptions *options, Jobs *jobs, Diag *diag) {
    Lowered lowered = {.pairing = pairing, .options = options};
    if (target_name && !(lowered.target = target_named(target_name, diag))) return false;
    lowered.module = module_load(arena, paths->items[0], diag);
    Str bytes;
    return lowered.module && pairing_fits(pairing, lowered.module, diag) &&
           file_read(arena, paths->items[1], &bytes, diag) &&
           lowering_jobs_of_bytes(arena, lowered, file_label(paths->items[1]), bytes, jobs, diag);
}
