/* semantics/prover/check.c: chooses the bound on vscale, and the callees to look into. */
#include "semantics/prover/check.h"

#include "base/clock.h"
#include "semantics/pace/pace.h"
#include "semantics/prover/caveat.h"
#include "semantics/prover/loops.h"
#include "semantics/structure/identical.h"
#include "semantics/structure/opening.h"
#include "semantics/structure/scalable.h"

/* The search for a fix gets one part in this many of the time limit. */
enum { FIX_SHARE = 10 };
/* Up to this many values, the other rungs are quick too, and tell more. */
enum { SMALL_FUNCTION = 12 };
enum { USUAL_LAST_VSCALE = 4, LAST_VSCALE = 16 };

const char *rung_name(Rung rung) {
    static const char *const names[RUNG_COUNT] = {"none", "identical", "pace",  "rewriter", "samples",
                                                  "bdd",  "sat",       "sweep", "z3",       "induction"};
    return names[rung];
}

/* The openings are tried from the likeliest. `check` is left with the one that gave the verdict. */
static Verdict open_callees(Check *check) {
    static const Opening order[] = {OPEN_INLINED, OPEN_NONE, OPEN_CHANGED, OPEN_ALL};
    Verdict best = {0};
    uint32_t sizes[COUNT_OF(order)];
    for (size_t i = 0; i < COUNT_OF(order) && (!i || meter_now(check->meter) < check->deadline); i++) {
        check->opened_callees = callees_to_open(check->results, check->source, check->target, order[i]);
        bool is_new = true;
        sizes[i] = check->opened_callees.count;
        for (size_t j = 0; j < i; j++) is_new &= sizes[j] != sizes[i];
        if (!is_new) continue;
        Verdict verdict = decide_loops(check);
        verdict.opened_callees = check->opened_callees;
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
    if (check->vscale >= TELLING_VSCALE && chunks_are_independent(check->source, check->target))
        return verdict;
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
    double share = meter_now(check->meter) + check_allowance(check->options) / FIX_SHARE;
    if (share < again.deadline) again.deadline = share;
    return is_proved_briefly(&again) ? origin : NULL;
}

static bool is_proved_by_text(Check *check, Rung rung, Verdict *verdict) {
    if (check->options->rung_is_off[rung]) return false;
    Sameness sameness =
        (rung == RUNG_PACE ? functions_keep_pace : functions_are_same)(check->source, check->target);
    if (sameness == SAMENESS_NONE) return false;
    *verdict = (Verdict){.outcome = OUTCOME_VALID};
    check->stats.decided_by = rung;
    if (sameness == SAMENESS_BUT_FOR_CALLEES)
        VEC_PUSH(check->results, &verdict->assumptions, CALLEES_ARE_REFINED);
    return true;
}

static Verdict decide_by_meaning(Check *check) {
    const CheckOptions *options = check->options;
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

static Verdict climb(Check *check) {
    bool paces_first = !check->options->explains && (check->source->value_count > SMALL_FUNCTION ||
                                                     check->target->value_count > SMALL_FUNCTION);
    Verdict verdict;
    if (is_proved_by_text(check, RUNG_IDENTICAL, &verdict) ||
        (paces_first && is_proved_by_text(check, RUNG_PACE, &verdict)))
        return verdict;
    const CheckOptions *options = check->options;
    if (options->recall && options->recall(options->recall_context, &verdict)) {
        check->stats = verdict.stats;
        return verdict;
    }
    verdict = decide_by_meaning(check);
    bool is_open =
        verdict.outcome == OUTCOME_BOUNDED || (verdict.outcome == OUTCOME_UNKNOWN && !verdict.is_our_fault);
    if (is_open && !paces_first) is_proved_by_text(check, RUNG_PACE, &verdict);
    return verdict;
}

static Verdict check_once(Arena *results, const Function *source, const Function *target,
                          const CheckOptions *options) {
    double start = clock_seconds();
    Meter meter = {.counts_work = options->work, .backstop = start + options->timeout};
    Check check = {.results = results,
                   .source = source,
                   .target = target,
                   .options = options,
                   .meter = &meter,
                   .deadline = meter_now(&meter) + check_allowance(options)};
    Verdict verdict = climb(&check);
    verdict.stats = check.stats;
    if (verdict.outcome == OUTCOME_UNKNOWN) verdict.stats.decided_by = RUNG_NONE;
    verdict.seconds = clock_seconds() - start;
    return verdict;
}

/* An induction still needs the sweep to find its relation, and Z3 then audits each of the sweep's lemmas. */
static Verdict repeat_with_z3(Arena *results, const Function *source, const Function *target,
                              CheckOptions options, const Verdict *proof) {
    for (Rung rung = RUNG_IDENTICAL; rung < RUNG_Z3; rung++) options.rung_is_off[rung] = true;
    Verdict verdict = check_once(results, source, target, &options);
    if (verdict.outcome == OUTCOME_UNKNOWN)
        verdict.reason = arena_printf(results, "it is %s, but Z3 alone does not confirm that: %s",
                                      proof->outcome == OUTCOME_VALID ? "proved" : "bounded", verdict.reason);
    if (verdict.outcome == OUTCOME_INVALID && proof->outcome == OUTCOME_VALID)
        verdict.warning =
            "without --paranoid this pair is proved, which is a fault in lockstep; please report it";
    verdict.seconds += proof->seconds;
    return verdict;
}

Verdict check_pair(Arena *results, const Function *source, const Function *target,
                   const CheckOptions *options) {
    CheckOptions trusting = *options;
    trusting.is_paranoid = false;
    Verdict verdict = check_once(results, source, target, &trusting);
    return options->is_paranoid && verdict.outcome <= OUTCOME_BOUNDED
               ? repeat_with_z3(results, source, target, *options, &verdict)
               : verdict;
}
