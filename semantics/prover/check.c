/* semantics/prover/check.c: chooses the bounds on loops and vscale, and the callees to look into. */
#include "semantics/prover/check.h"

#include "base/clock.h"
#include "semantics/prover/caveat.h"
#include "semantics/prover/long_run.h"
#include "semantics/prover/round.h"
#include "semantics/structure/identical.h"
#include "semantics/structure/opening.h"

enum { FIRST_BOUND = 2, USUAL_LAST_BOUND = 16, LAST_BOUND = 512 };
/* The search for a fix gets one part in this many of the time limit. */
enum { FIX_SHARE = 10 };
/* So does the first round on a pair with loops. */
enum { FIRST_SHARE = 10 };
enum { USUAL_LAST_VSCALE = 4, LAST_VSCALE = 16 };

const char *rung_name(Rung rung) {
    static const char *const names[RUNG_COUNT] = {"none", "identical", "rewriter", "samples",
                                                  "bdd",  "sat",       "sweep",    "z3"};
    return names[rung];
}

/* Long runs come before a full effort, which could leave them no time. */
static Round first_round(Check *check, uint32_t source_bound, uint32_t target_bound, bool is_asked_for) {
    if (!long_runs_apply(check)) return run_round(check, source_bound, target_bound, EFFORT_FULL);
    double deadline = check->deadline, share = clock_seconds() + check->options->timeout / FIRST_SHARE;
    if (share < deadline) check->deadline = share;
    Round round = run_round(check, source_bound, target_bound, EFFORT_BRIEF);
    check->deadline = deadline;
    Outcome outcome = round.verdict.outcome;
    if (outcome == OUTCOME_BOUNDED ? is_asked_for : outcome != OUTCOME_UNKNOWN || round.verdict.is_our_fault)
        return round;
    Verdict late = refute_by_long_runs(check, &(Leads){0}, check->deadline);
    if (late.outcome == OUTCOME_INVALID) return (Round){.verdict = late};
    return outcome == OUTCOME_UNKNOWN ? run_round(check, source_bound, target_bound, EFFORT_FULL) : round;
}

/* Deeper bounds get less effort, as they only improve on a verdict that is in hand. */
static Verdict deepen(Check *check) {
    uint32_t source_bound = check->options->source_unroll, target_bound = check->options->target_unroll;
    if (source_bound || target_bound)
        return first_round(check, source_bound ? source_bound : target_bound,
                           target_bound ? target_bound : source_bound, true)
            .verdict;
    uint32_t bound = FIRST_BOUND;
    Round round = first_round(check, bound, bound, false);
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
    uint64_t least = range && range->number ? range->number : 1, most = range ? range->second : 0;
    if (most == UINT64_MAX) most = least;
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
    if (change) return verdict_unknown(check, change);
    Verdict verdict = try_each_vscale(check);
    if (verdict.outcome == OUTCOME_INVALID && options->finds_fix)
        verdict.fix = find_fix(check, verdict.counterexample->poison);
    if (verdict.outcome > OUTCOME_BOUNDED) return verdict;
    change = processor_change(check->results, check->source, check->target);
    if (!change) change = circular_promise(check->results, check->source, check->target);
    if (!change) change = promise_of_one_copy(check->results, check->source, check->target);
    if (change) return verdict_unknown(check, change);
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
