/* semantics/prover/check.c: chooses the bounds and the effort, and turns what was found into a verdict. */
#include "semantics/prover/check.h"

#include "base/clock.h"
#include "semantics/prover/caveat.h"
#include "semantics/prover/claim.h"
#include "semantics/prover/compare.h"
#include "semantics/structure/identical.h"
#include "semantics/structure/opening.h"

enum { MAX_TERMS = 3000000, FIRST_BOUND = 2, USUAL_LAST_BOUND = 16, LAST_BOUND = 512 };
/* The search for a fix gets one part in this many of the time limit. */
enum { FIX_SHARE = 10 };
enum { LARGE_FUNCTION = 30, USUAL_LAST_VSCALE = 4, LAST_VSCALE = 16 };

#define CALLEES_ARE_REFINED "the functions that it calls are refined too"

typedef struct {
    Arena *results;
    const Function *source, *target;
    const CheckOptions *options;
    CheckStats stats;
    double deadline;
    Omission omission;
    StrMap opened_callees;
    uint32_t vscale;
    bool uses_vscale;
} Check;

/* What one bound gave, and whether a larger one may give more. */
typedef struct {
    Verdict verdict;
    bool no_run_ends;
    bool is_open; /* more effort may settle it */
} Round;

const char *rung_name(Rung rung) {
    static const char *const names[RUNG_COUNT] = {"none", "identical", "rewriter", "samples",
                                                  "bdd",  "sat",       "sweep",    "z3"};
    return names[rung];
}

static Verdict unknown(Check *check, const char *reason) {
    return (Verdict){.outcome = OUTCOME_UNKNOWN, .reason = arena_printf(check->results, "%s", reason)};
}

static Verdict unknown_for(Check *check, Answer answer) {
    if (answer.gave_up != GAVE_UP_TIME) return unknown(check, answer.reason);
    return unknown(check, arena_printf(check->results, "time limit of %g s", check->options->timeout));
}

static Verdict judge(Check *check, Encoding *encoding, const Finding *finding) {
    if (check->omission.value) return unknown(check, "the fix is not enough");
    const char *caveat = encoding_caveat(check->results, encoding);
    if (caveat) return unknown(check, caveat);
    Claim claim = claim_of(check->results, encoding, finding);
    Replay *replay = NEW(check->results, Replay);
    *replay = replay_claim(check->results, check->source, check->target, &claim);
    if (replay->status != REPLAY_CONFIRMED) {
        const char *doubt = doubt_under(encoding, finding->answer.model);
        Verdict verdict = unknown(check, doubt ? doubt : replay->reason);
        verdict.is_our_fault = replay->status == REPLAY_CONTRADICTED;
        return verdict;
    }
    /* A sweep fixes some of the source's choices, so it has not ruled out the others. */
    if (encoding->is_swept && replay->counterexample.source_choices == SOURCE_CHOICES_REFUTED_BY_SOLVER)
        return unknown(check, "the functions differ unless the source makes other choices");
    if (check->options->may_be_interprocedural)
        caveat = module_caveat(check->results, encoding, &replay->counterexample);
    return caveat ? unknown(check, caveat)
                  : (Verdict){.outcome = OUTCOME_INVALID, .counterexample = &replay->counterexample};
}

/* No counterexample is within the bound. */
static Round conclude(Check *check, Comparison *comparison, uint32_t bound, Effort effort) {
    const Encoding *encoding = comparison->plain.decider.encoding;
    if (encoding->dropped_difference) return (Round){.verdict = unknown(check, encoding->dropped_difference)};
    Round round = {.verdict.outcome = OUTCOME_VALID};
    if (encoding->assumes_callees) VEC_PUSH(check->results, &round.verdict.assumptions, CALLEES_ARE_REFINED);
    FOR_EACH (assumption, &encoding->assumptions)
        VEC_PUSH(check->results, &round.verdict.assumptions, *assumption);
    if (some_run_is_cut(comparison, EFFORT_BRIEF).kind == ANSWER_UNSATISFIABLE) {
        if (some_run_ends(comparison, EFFORT_QUICK).kind == ANSWER_UNSATISFIABLE)
            round.verdict.warning =
                "the source has undefined behaviour on every input, so any target refines it";
        return round;
    }
    round.verdict.outcome = OUTCOME_BOUNDED;
    round.verdict.bound = bound;
    if (some_run_ends(comparison, effort).kind == ANSWER_SATISFIABLE) return round;
    const char *reason =
        arena_printf(check->results, "no run was found that ends within %u iterations of each loop", bound);
    return (Round){.verdict = unknown(check, reason), .no_run_ends = true};
}

static Round compare_with(Check *check, Comparison *comparison, Effort effort, Effort most) {
    if (!comparison->plain.decider.encoding) comparison_start(comparison);
    const Encoding *encoding = comparison->plain.decider.encoding;
    check->uses_vscale |= encoding->uses_vscale;
    if (encoding->unsupported) {
        bool is_late = encoding->is_too_large && is_out_of_time(&comparison->plain.decider);
        return (Round){.verdict = is_late ? unknown_for(check, answer_out_of_time())
                                          : unknown(check, encoding->unsupported)};
    }
    Finding finding = comparison_run(comparison, effort);
    const uint32_t *bounds = comparison->encode.unroll;
    if (finding.answer.kind == ANSWER_UNSATISFIABLE)
        return conclude(check, comparison, bounds[bounds[0] > bounds[1]], most);
    if (finding.answer.kind == ANSWER_UNKNOWN)
        return (Round){.verdict = unknown_for(check, finding.answer), .is_open = true};
    return (Round){.verdict = judge(check, comparison->broken->decider.encoding, &finding)};
}

/* Their NaNs are choices, which a sweep shares. */
static bool has_floats(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (op_info[inst->opcode].form == FORM_FLOAT || intrinsic_is_of_floats(inst_intrinsic(inst)))
                return true;
    return false;
}

typedef struct {
    bool sweeps;
    Effort effort;
} Approach;

/* A small pair is mostly settled before a sweep would have begun, and a large one only by a sweep. */
static const Approach small_first[] = {{false, EFFORT_QUICK},
                                       {true, EFFORT_QUICK},
                                       {false, EFFORT_BRIEF},
                                       {true, EFFORT_BRIEF},
                                       {false, EFFORT_FULL}};
static const Approach large_first[] = {{true, EFFORT_QUICK},  {false, EFFORT_QUICK}, {true, EFFORT_BRIEF},
                                       {false, EFFORT_BRIEF}, {true, EFFORT_FULL},   {false, EFFORT_FULL}};

static Round run_round(Check *check, uint32_t source_bound, uint32_t target_bound, Effort most) {
    const CheckOptions *options = check->options;
    Comparison comparisons[2] = {
        {.source = check->source, .target = check->target, .options = options, .stats = &check->stats}};
    comparisons->encode = (EncodeOptions){.unroll = {source_bound, target_bound},
                                          .follows_constant_loops = true,
                                          .has_undef_inputs = !options->no_undef_inputs,
                                          .has_poison_inputs = !options->no_poison_inputs,
                                          .opened_callees = &check->opened_callees,
                                          .vscale = check->vscale,
                                          .omission = check->omission,
                                          .max_terms = MAX_TERMS,
                                          .deadline = check->deadline};
    comparisons[true] = comparisons[false];
    comparisons[true].encode.sweeps = true;
    bool is_large = check->target->value_count > LARGE_FUNCTION || check->opened_callees.count ||
                    has_floats(check->source);
    const Approach *approaches = is_large ? large_first : small_first;
    bool is_spent[2] = {false, options->rung_is_off[RUNG_SWEEP]};
    Round best = {.verdict = unknown(check, "the work limit")};
    for (size_t i = 0; i < (is_large ? COUNT_OF(large_first) : COUNT_OF(small_first)); i++) {
        Approach approach = approaches[i];
        if (approach.effort > most || is_spent[approach.sweeps]) continue;
        Round round = compare_with(check, &comparisons[approach.sweeps], approach.effort, most);
        is_spent[approach.sweeps] = !round.is_open;
        bool is_final =
            round.verdict.outcome != OUTCOME_UNKNOWN || round.no_run_ends || round.verdict.is_our_fault;
        /* A finding says more than a limit does, and the exact encoding's more than the sweep's. */
        if (is_final ||
            (round.is_open ? !is_spent[false] && !(is_spent[true] && !options->rung_is_off[RUNG_SWEEP])
                           : !approach.sweeps || !is_spent[false]))
            best = round;
        if (is_final || clock_seconds() > check->deadline) break;
    }
    if (best.is_open && clock_seconds() > check->deadline)
        best.verdict = unknown_for(check, answer_out_of_time());
    arena_free(&comparisons[false].arena);
    arena_free(&comparisons[true].arena);
    return best;
}

/* Deeper bounds get less effort, as they only improve on a verdict that is in hand. */
static Verdict deepen(Check *check) {
    uint32_t source_bound = check->options->source_unroll, target_bound = check->options->target_unroll;
    if (source_bound || target_bound)
        return run_round(check, source_bound ? source_bound : target_bound,
                         target_bound ? target_bound : source_bound, EFFORT_FULL)
            .verdict;
    uint32_t bound = FIRST_BOUND;
    Round round = run_round(check, bound, bound, EFFORT_FULL);
    while (round.no_run_ends && bound < LAST_BOUND) {
        bound *= 4;
        round = run_round(check, bound, bound, EFFORT_FULL);
    }
    while (round.verdict.outcome == OUTCOME_BOUNDED && bound < USUAL_LAST_BOUND) {
        bound *= 2;
        Round deeper = run_round(check, bound, bound, EFFORT_BRIEF);
        if (deeper.verdict.outcome == OUTCOME_UNKNOWN && !deeper.verdict.is_our_fault) break;
        round = deeper;
    }
    return round.verdict;
}

/* The openings are tried from the likeliest. `check` is left with the one that gave the verdict. */
static Verdict open_callees(Check *check) {
    static const Opening order[] = {OPEN_INLINED, OPEN_NONE, OPEN_CHANGED, OPEN_ALL};
    Verdict best = {0};
    uint32_t sizes[COUNT_OF(order)];
    for (size_t i = 0; i < COUNT_OF(order) && (!i || clock_seconds() < check->deadline); i++) {
        check->opened_callees = callees_to_open(check->results, check->source, check->target, order[i]);
        bool is_new = true;
        sizes[i] = check->opened_callees.count;
        for (size_t j = 0; j < i; j++) is_new &= sizes[j] != sizes[i];
        if (!is_new) continue;
        Verdict verdict = deepen(check);
        if (verdict.outcome == OUTCOME_VALID || verdict.outcome == OUTCOME_INVALID || verdict.is_our_fault)
            return verdict;
        if (!i || verdict.outcome < best.outcome) best = verdict;
        if (best.outcome == OUTCOME_BOUNDED && i) break;
    }
    return best;
}

/* vscale is a power of two. */
static Verdict try_each_vscale(Check *check) {
    const Attr *range = attrs_find(&check->source->global.attrs, ATTR_VSCALE_RANGE);
    uint64_t least = range && range->number ? range->number : 1, most = !range ? 0
                                                                        : range->second == UINT64_MAX
                                                                            ? least
                                                                            : range->second;
    uint64_t last = most && most <= LAST_VSCALE ? most
                    : least > USUAL_LAST_VSCALE ? least
                                                : USUAL_LAST_VSCALE;
    check->vscale = (uint32_t)least;
    Verdict verdict = open_callees(check);
    while (check->uses_vscale && verdict.outcome <= OUTCOME_BOUNDED && check->vscale < last) {
        check->vscale *= 2;
        Verdict wider = open_callees(check);
        if (wider.outcome == OUTCOME_UNKNOWN && !wider.is_our_fault) {
            check->vscale /= 2;
            break;
        }
        if (wider.outcome > verdict.outcome) verdict = wider;
    }
    if (!check->uses_vscale || check->vscale == most || verdict.outcome > OUTCOME_BOUNDED) return verdict;
    if (verdict.outcome == OUTCOME_BOUNDED) {
        VEC_PUSH(check->results, &verdict.assumptions,
                 arena_printf(check->results, "vscale is at most %u", check->vscale));
        return verdict;
    }
    verdict.outcome = OUTCOME_BOUNDED;
    verdict.bound = check->vscale;
    verdict.bounds_vscale = true;
    return verdict;
}

static const PoisonOrigin *find_fix(const Check *check, const PoisonOrigin *origin) {
    if (!origin || (!origin->flag && !origin->attr && !origin->metadata.size)) return NULL;
    Check again = *check;
    again.omission = (Omission){origin->value, origin->flag, origin->attr, origin->metadata};
    double share = clock_seconds() + check->options->timeout / FIX_SHARE;
    if (share < again.deadline) again.deadline = share;
    bool is_proved =
        run_round(&again, FIRST_BOUND, FIRST_BOUND, EFFORT_BRIEF).verdict.outcome == OUTCOME_VALID;
    return is_proved ? origin : NULL;
}

static Verdict climb(Check *check) {
    const CheckOptions *options = check->options;
    Sameness sameness = options->rung_is_off[RUNG_IDENTICAL]
                            ? SAMENESS_NONE
                            : functions_are_same(check->source, check->target);
    if (sameness != SAMENESS_NONE) {
        Verdict verdict = {.outcome = OUTCOME_VALID};
        check->stats.decided_by = RUNG_IDENTICAL;
        if (sameness == SAMENESS_BUT_FOR_CALLEES)
            VEC_PUSH(check->results, &verdict.assumptions, CALLEES_ARE_REFINED);
        return verdict;
    }
    const char *change = interface_change(check->results, check->source, check->target);
    if (change) return unknown(check, change);
    Verdict verdict = try_each_vscale(check);
    if (verdict.outcome == OUTCOME_INVALID && options->finds_fix)
        verdict.fix = find_fix(check, verdict.counterexample->poison);
    if (verdict.outcome > OUTCOME_BOUNDED) return verdict;
    if (!check->stats.decided_by && !options->rung_is_off[RUNG_REWRITER])
        check->stats.decided_by = RUNG_REWRITER;
    if (options->no_undef_inputs) VEC_PUSH(check->results, &verdict.assumptions, "no argument is undef");
    if (options->no_poison_inputs) VEC_PUSH(check->results, &verdict.assumptions, "no argument is poison");
    return verdict;
}

Verdict check_pair(Arena *results, const Function *source, const Function *target,
                   const CheckOptions *options) {
    double start = clock_seconds();
    Check check = {.results = results,
                   .source = source,
                   .target = target,
                   .options = options,
                   .deadline = start + options->timeout};
    Verdict verdict = climb(&check);
    verdict.stats = check.stats;
    if (verdict.outcome == OUTCOME_UNKNOWN) verdict.stats.decided_by = RUNG_NONE;
    verdict.seconds = clock_seconds() - start;
    return verdict;
}
