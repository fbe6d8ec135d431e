#include "semantics/lowering/gpu_check.h"
#include "semantics/lowering/proof.h"
#include "semantics/lowering/search.h"
#include "semantics/lowering/trial.h"

enum { FIRST_TRIALS = 32, LATER_TRIALS = 224, DEFAULT_BOUND = 2, SEARCH_STEPS = 20000 };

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
    if (w->assumes_volatile_returns)
        VEC_PUSH(results, &verdict.assumptions, "volatile accesses return, so plain ones may move past them");
    if (w->assumes_unwinding)
        VEC_PUSH(results, &verdict.assumptions, "the Win64 unwind directives are right");
    return verdict;
}

static const Debt *first_unpaid(Walk *w, Insistence insistence) {
    FOR_EACH (debt, &w->debts)
        if (!debt_is_paid(w, debt, insistence)) return debt;
    return NULL;
}

static const MachineExample *try_inputs(Arena *results, Subject *subject, uint32_t first, uint32_t count) {
    const MachineExample *example =
        subject->options->rung_is_off[RUNG_SAMPLES] ? NULL : trial_search(results, subject, first, count);
    if (example && subject->stats->decided_by < RUNG_SAMPLES) subject->stats->decided_by = RUNG_SAMPLES;
    return example;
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
    if (options->rung_is_off[RUNG_INDUCTION]) w->obstacle = "the induction rung is off";
    if (!w->obstacle) proof_walk(w);
    subject->stats->terms = terms_count(w->terms);
    if (!w->obstacle && !first_unpaid(w, TRY_FIRMLY)) return proved(results, w, OUTCOME_VALID);
    keep_back(subject, deadline, 0.2);
    const MachineExample *example = try_inputs(results, subject, 0, FIRST_TRIALS);
    if (example) return refuted(example);
    const Debt *debt = w->obstacle ? NULL : first_unpaid(w, TRY_HARD);
    if (!w->obstacle && !debt) return proved(results, w, OUTCOME_VALID);
    Verdict verdict = unknown(results, debt ? debt_reason(w->arena, w, debt) : w->obstacle);
    verdict.met_its_limit = meter_has_passed(subject->meter, deadline - 0.3 * check_allowance(options));

    keep_back(subject, deadline, 0.05);
    uint32_t bound = options->target_unroll ? options->target_unroll : DEFAULT_BOUND;
    Search search = search_paths(results, w, bound, SEARCH_STEPS * (uint64_t)bound);
    if (search.is_complete && !search.was_cut) return proved(results, w, OUTCOME_VALID);
    keep_back(subject, deadline, 0);
    example = search.example ? search.example : try_inputs(results, subject, FIRST_TRIALS, LATER_TRIALS);
    if (example) return refuted(example);
    if (!search.is_complete || !w->has_ended_a_run) return verdict;
    const char *lack = verdict.reason;
    verdict = proved(results, w, OUTCOME_BOUNDED);
    verdict.bound = bound;
    verdict.lack = lack;
    return verdict;
}

static Verdict check_function(Arena *results, Subject *subject) {
    if (subject->lowering->machine != MACHINE_X86_64) return gpu_check_function(results, subject);
    const Function *function = subject->function;
    const AsmSymbol *symbol = symbol_of_global(subject->lowering->symbols, &function->global);
    if (!symbol || symbol->kind != SYMBOL_CODE || symbol->statement == NO_STATEMENT) {
        bool is_empty = symbol && symbol->kind == SYMBOL_CODE &&
                        function->blocks.items[0]->first->opcode == OP_UNREACHABLE;
        return is_empty ? (Verdict){.outcome = OUTCOME_VALID}
                        : unknown(results, "the assembly has no code for it");
    }
    subject->entry = symbol->statement;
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
