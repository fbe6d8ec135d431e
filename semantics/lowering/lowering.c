#include "semantics/lowering/gpu_trial.h"
#include "semantics/lowering/proof.h"
#include "semantics/lowering/search.h"
#include "semantics/lowering/trial.h"
#include "semantics/prover/round.h"

enum { DEFAULT_BOUND = 2, SEARCH_STEPS = 20000 };

const Lowering *lowering_new(Arena *arena, const Module *module, const Assembly *assembly, Diag *diag) {
    return lowering_for(arena, MACHINE_X86_64, module, assembly, diag);
}

const Lowering *lowering_for(Arena *arena, MachineKind machine, const Module *module,
                             const Assembly *assembly, Diag *diag) {
    Lowering *lowering = NEW(arena, Lowering);
    *lowering = (Lowering){.module = module, .assembly = assembly, .machine = machine};
    if (machine == MACHINE_X86_64 && !abi_of_triple(module->triple, &lowering->abi)) {
        diag_fail(diag, "'%s' is for %.*s, not for x86-64", module->source->path, STR_ARG(module->triple));
        return NULL;
    }
    lowering->symbols = symbol_map_new(arena, module, assembly);
    lowering->obstacle =
        assembly->obstacle ? assembly->obstacle : data_compare_unlisted(arena, lowering->symbols).why;
    FOR_EACH (function, &module->functions) {
        const AsmSymbol *symbol = symbol_of_global(lowering->symbols, &(*function)->global);
        if (symbol && symbol->kind == SYMBOL_CODE)
            intmap_put(arena, &lowering->function_entries, symbol->statement, true);
    }
    return lowering;
}

static Verdict unknown(Arena *results, const char *reason) {
    return (Verdict){.outcome = OUTCOME_UNKNOWN, .reason = str_copy(results, str_of(reason)).data};
}

static Verdict refuted(const MachineExample *example) {
    return (Verdict){.outcome = OUTCOME_INVALID, .machine_example = example};
}

static Verdict check_data(Arena *results, const Lowering *lowering, const Global *global) {
    const Source *source = lowering->assembly->source;
    if (lowering->obstacle) return unknown(results, lowering->obstacle);
    DataComparison data = data_compare(results, lowering->symbols, global);
    if (data.outcome != DATA_DIFFERS)
        return data.outcome == DATA_AGREES ? (Verdict){.outcome = OUTCOME_VALID} : unknown(results, data.why);
    Position place = source_position(source, data.where);
    MachineExample *example = NEW(results, MachineExample);
    *example = (MachineExample){.kind = as_function(&global->value) ? KIND_ABI : KIND_MEMORY,
                                .headline = data.why,
                                .assembly = source,
                                .at = {.line = place.line, .text = place.line_text}};
    return refuted(example);
}

/* A proof reads constants from the module, and takes what the module declares to be defined elsewhere. */
static Verdict proved(Arena *results, const Walk *w, Outcome outcome) {
    FOR_EACH (global, &w->globals) {
        bool is_defined = (*global)->initializer || ((*global)->value.kind == VALUE_FUNCTION &&
                                                     function_is_defined((const Function *)*global));
        if ((is_defined && !(*global)->is_constant) || (*global)->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
            continue;
        DataComparison data = data_compare(w->arena, w->subject->lowering->symbols, *global);
        if (data.outcome != DATA_AGREES)
            return unknown(results, arena_printf(w->arena, "it uses @%.*s, of which: %s",
                                                 STR_ARG((*global)->value.name), data.why));
    }
    Verdict verdict = {.outcome = outcome};
    bool has_loop = false;
    FOR_EACH (block, &w->graph->blocks) has_loop |= block->loop_end != 0;
    if (!w->has_ended_a_run && !w->has_called && !has_loop) verdict.warning = SOURCE_IS_ALWAYS_UNDEFINED;
    FOR_EACH (assumption, &w->assumptions) VEC_PUSH(results, &verdict.assumptions, *assumption);
    return verdict;
}

static const Debt *first_unpaid(Walk *w, Insistence insistence) {
    FOR_EACH (debt, &w->debts)
        if (!debt_is_paid(w, debt, insistence)) return debt;
    return NULL;
}

static const MachineExample *try_inputs(Arena *results, Subject *subject, bool is_first) {
    enum { FIRST_TRIALS = 32, LATER_TRIALS = 224, FIRST_LAUNCHES = 32, LATER_LAUNCHES = 64 };
    if (subject->options->rung_is_off[RUNG_SAMPLES]) return NULL;
    const MachineExample *example =
        subject->kernel ? gpu_trial_search(results, subject, subject->kernel, is_first ? 0 : FIRST_LAUNCHES,
                                           is_first ? FIRST_LAUNCHES : LATER_LAUNCHES)
                        : trial_search(results, subject, is_first ? 0 : FIRST_TRIALS,
                                       is_first ? FIRST_TRIALS : LATER_TRIALS);
    if (example && subject->stats->decided_by < RUNG_SAMPLES) subject->stats->decided_by = RUNG_SAMPLES;
    return example;
}

static bool may_fuse(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst_intrinsic(inst) == INTRINSIC_FMULADD) return true;
    return false;
}

/* Each of the source's choices that the assembly does not show is tried in turn. */
static bool is_proved_quickly(Walk *w) {
    bool fuses = w->subject->kernel && may_fuse(w->subject->function);
    do {
        for (uint32_t way = 0; way <= fuses && !w->obstacle; way++) {
            w->flat.fuses = fuses && !way;
            proof_walk(w);
            if (!w->obstacle && !first_unpaid(w, TRY_FIRMLY)) return true;
        }
    } while (!w->obstacle && w->subject->kernel && placing_retry(w));
    return false;
}

/* NULL if the text shows all that the proof of one lane takes for granted. */
static const char *doubt_of_kernel(const Subject *subject) {
    const Assembly *assembly = subject->lowering->assembly;
    GpuDoubt doubt = gpu_interface_doubt(subject->arena, subject->kernel, subject->function);
    if (!doubt.why) doubt = gpu_kernel_doubt(subject->arena, subject->kernel);
    if (!doubt.why || doubt.statement >= assembly->statements.count) return doubt.why;
    return arena_printf(subject->arena, "%s (%s:%u)", doubt.why, assembly->source->path,
                        assembly->statements.items[doubt.statement].line);
}

/* Some time is kept back from each stage, so that a hard proof cannot hide an easy counterexample. */
static void keep_back(Subject *subject, double deadline, double share) {
    subject->deadline = deadline - share * check_allowance(subject->options);
}

static Verdict prove_or_refute(Arena *results, Subject *subject) {
    const CheckOptions *options = subject->options;
    const double deadline = subject->deadline;
    Walk *w = walk_new(subject->arena, subject, frame_of(subject));
    keep_back(subject, deadline, 0.3);
    const char *doubt = w->obstacle = subject->kernel ? doubt_of_kernel(subject) : NULL;
    if (!doubt && options->rung_is_off[RUNG_INDUCTION]) w->obstacle = "the induction rung is off";
    bool is_proved = is_proved_quickly(w);
    subject->stats->terms = terms_count(w->terms);
    if (is_proved) return proved(results, w, OUTCOME_VALID);
    keep_back(subject, deadline, 0.2);
    const MachineExample *example = try_inputs(results, subject, true);
    if (example) return refuted(example);
    const Debt *debt = w->obstacle ? NULL : first_unpaid(w, TRY_HARD);
    if (!w->obstacle && !debt) return proved(results, w, OUTCOME_VALID);
    Verdict verdict = unknown(results, debt ? debt_reason(w->arena, w, debt) : w->obstacle);
    verdict.met_its_limit = meter_has_passed(subject->meter, deadline - 0.3 * check_allowance(options));

    keep_back(subject, deadline, 0.05);
    uint32_t bound = options->target_unroll ? options->target_unroll : DEFAULT_BOUND;
    Search search = doubt ? (Search){0} : search_paths(results, w, bound, SEARCH_STEPS * (uint64_t)bound);
    if (search.is_complete && !search.was_cut) return proved(results, w, OUTCOME_VALID);
    keep_back(subject, deadline, 0);
    example = search.example ? search.example : try_inputs(results, subject, false);
    if (example) return refuted(example);
    if (!search.is_complete || !w->has_ended_a_run) return verdict;
    const char *lack = verdict.reason;
    verdict = proved(results, w, OUTCOME_BOUNDED);
    verdict.bound = bound;
    verdict.lack = lack;
    return verdict;
}

static Verdict check_function(Arena *results, Subject *subject) {
    const Function *function = subject->function;
    const AsmSymbol *symbol = symbol_of_global(subject->lowering->symbols, &function->global);
    if (!symbol || symbol->kind != SYMBOL_CODE || symbol->statement == NO_STATEMENT) {
        bool is_empty = symbol && symbol->kind == SYMBOL_CODE &&
                        function->blocks.items[0]->first->opcode == OP_UNREACHABLE;
        return is_empty ? (Verdict){.outcome = OUTCOME_VALID}
                        : unknown(results, "the assembly has no code for it");
    }
    subject->entry = symbol->statement;
    MachineKind machine = subject->lowering->machine;
    if (machine != MACHINE_X86_64) {
        if (!str_equal(function->convention, STR("amdgpu_kernel")))
            return unknown(results, "on AMDGPU, only kernels are checked");
        subject->kernel = gpu_kernel_read(subject->arena, subject->lowering->assembly, symbol,
                                          machine == MACHINE_KAVERI ? GPU_KAVERI : GPU_GFX900);
        return subject->kernel->obstacle ? unknown(results, subject->kernel->obstacle)
                                         : prove_or_refute(results, subject);
    }
    subject->signature = abi_of_function(subject->arena, function);
    const char *obstacle =
        subject->signature.obstacle ? subject->signature.obstacle : flat_obstacle(subject->arena, function);
    if (!obstacle &&
        (attrs_have(&function->global.attrs, ATTR_NAKED) || function->prologue || function->prefix))
        obstacle = "a function that is naked, or has prefix or prologue data";
    return obstacle ? unknown(results, arena_printf(subject->arena, "%s is not modelled", obstacle))
                    : prove_or_refute(results, subject);
}

Verdict check_lowering(Arena *results, const Lowering *lowering, const Global *global,
                       const CheckOptions *options) {
    double start = clock_seconds();
    Verdict verdict = check_data(results, lowering, global);
    CheckStats stats = {.decided_by = RUNG_REWRITER};
    if (verdict.outcome == OUTCOME_VALID && as_function(&global->value)) {
        Arena scratch = {0};
        Meter meter = {.counts_work = options->work, .backstop = start + options->timeout};
        verdict =
            check_function(results, &(Subject){.arena = &scratch,
                                               .lowering = lowering,
                                               .function = as_function(&global->value),
                                               .options = options,
                                               .stats = &stats,
                                               .meter = &meter,
                                               .deadline = meter_now(&meter) + check_allowance(options)});
        arena_free(&scratch);
    }
    verdict.stats = stats;
    if (verdict.outcome == OUTCOME_UNKNOWN) verdict.stats.decided_by = RUNG_NONE;
    verdict.seconds = clock_seconds() - start;
    return verdict;
}
