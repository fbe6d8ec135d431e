/* semantics/prover/check.c: chooses the bounds and the effort, and turns what was found into a verdict. */
#include "semantics/prover/check.h"

#include "base/clock.h"
#include "semantics/prover/caveat.h"
#include "semantics/prover/claim.h"
#include "semantics/prover/compare.h"
#include "semantics/structure/identical.h"

enum { MAX_TERMS = 3000000, FIRST_BOUND = 2, USUAL_LAST_BOUND = 16, LAST_BOUND = 512 };
/* The search for a fix gets one part in this many of the time limit. */
enum { FIX_SHARE = 10 };

typedef struct {
    Arena *results;
    const Function *source, *target;
    const CheckOptions *options;
    CheckStats stats;
    double deadline;
    Omission omission;
} Check;

/* What one bound gave, and whether a larger one may give more. */
typedef struct {
    Verdict verdict;
    bool no_run_ends;
} Round;

const char *rung_name(Rung rung) {
    static const char *const names[RUNG_COUNT] = {"none", "identical", "rewriter", "samples",
                                                  "bdd",  "sat",       "z3"};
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
        Verdict verdict = unknown(check, replay->reason);
        verdict.is_our_fault = replay->status == REPLAY_CONTRADICTED;
        return verdict;
    }
    if (check->options->may_be_interprocedural)
        caveat = module_caveat(check->results, encoding, &replay->counterexample);
    return caveat ? unknown(check, caveat)
                  : (Verdict){.outcome = OUTCOME_INVALID, .counterexample = &replay->counterexample};
}

/* No counterexample is within the bound. */
static Round conclude(Check *check, Comparison *comparison, uint32_t bound, Effort effort) {
    const char *doubt = comparison->plain.decider.encoding->dropped_difference;
    if (doubt) return (Round){.verdict = unknown(check, doubt)};
    if (some_run_is_cut(comparison, EFFORT_BRIEF).kind == ANSWER_UNSATISFIABLE) {
        Round round = {.verdict.outcome = OUTCOME_VALID};
        if (some_run_ends(comparison, EFFORT_QUICK).kind == ANSWER_UNSATISFIABLE)
            round.verdict.warning =
                "the source has undefined behaviour on every input, so any target refines it";
        return round;
    }
    if (some_run_ends(comparison, effort).kind == ANSWER_SATISFIABLE)
        return (Round){.verdict = {.outcome = OUTCOME_BOUNDED, .bound = bound}};
    return (Round){
        unknown(check, arena_printf(check->results,
                                    "no run was found that ends within %u iterations of each loop", bound)),
        true};
}

static Round compare_within(Check *check, Comparison *comparison, uint32_t bound, Effort most) {
    comparison_start(comparison);
    const Encoding *encoding = comparison->plain.decider.encoding;
    if (encoding->unsupported) {
        bool is_late = encoding->is_too_large && is_out_of_time(&comparison->plain.decider);
        return (Round){.verdict = is_late ? unknown_for(check, answer_out_of_time())
                                          : unknown(check, encoding->unsupported)};
    }
    Finding finding = comparison_run(comparison, EFFORT_QUICK);
    for (Effort effort = EFFORT_BRIEF; effort <= most && finding.answer.kind == ANSWER_UNKNOWN; effort++)
        finding = comparison_run(comparison, effort);
    if (finding.answer.kind == ANSWER_UNSATISFIABLE) return conclude(check, comparison, bound, most);
    if (finding.answer.kind == ANSWER_UNKNOWN) return (Round){.verdict = unknown_for(check, finding.answer)};
    return (Round){.verdict = judge(check, comparison->broken->decider.encoding, &finding)};
}

static bool has_floats(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (op_info[inst->opcode].form == FORM_FLOAT || intrinsic_is_of_floats(inst_intrinsic(inst)))
                return true;
    return false;
}

static bool proves(Comparison *comparison) {
    comparison_start(comparison);
    return !comparison->plain.decider.encoding->unsupported &&
           comparison_run(comparison, EFFORT_QUICK).answer.kind == ANSWER_UNSATISFIABLE;
}

static Round run_round(Check *check, uint32_t source_bound, uint32_t target_bound, Effort most) {
    const CheckOptions *options = check->options;
    Comparison comparison = {
        .source = check->source, .target = check->target, .options = options, .stats = &check->stats};
    comparison.encode = (EncodeOptions){.unroll = {source_bound, target_bound},
                                        .follows_constant_loops = true,
                                        .has_undef_inputs = !options->no_undef_inputs,
                                        .has_poison_inputs = !options->no_poison_inputs,
                                        .omission = check->omission,
                                        .max_terms = MAX_TERMS,
                                        .deadline = check->deadline};
    Comparison shared = comparison;
    shared.encode.sweeps = true;
    bool is_proved = has_floats(check->source) && proves(&shared);
    Round round =
        is_proved ? conclude(check, &shared, source_bound < target_bound ? source_bound : target_bound, most)
                  : compare_within(check, &comparison,
                                   source_bound < target_bound ? source_bound : target_bound, most);
    arena_free(&comparison.arena);
    arena_free(&shared.arena);
    return round;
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
            VEC_PUSH(check->results, &verdict.assumptions, "the functions that it calls are refined too");
        return verdict;
    }
    const char *change = interface_change(check->results, check->source, check->target);
    if (change) return unknown(check, change);
    Verdict verdict = deepen(check);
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
