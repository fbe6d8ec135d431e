#include "semantics/prover/round.h"

#include "semantics/prover/caveat.h"
#include "semantics/prover/claim.h"

enum { MAX_TERMS = 3000000, LARGE_FUNCTION = 30, SHORT_PATIENCE = 4 };

Verdict verdict_unknown(Check *check, const char *reason) {
    return (Verdict){.outcome = OUTCOME_UNKNOWN, .reason = arena_printf(check->results, "%s", reason)};
}

static Verdict unknown_for(Check *check, Answer answer) {
    const CheckOptions *options = check->options;
    bool is_for_work = options->work && !meter_hit_backstop(check->meter) && answer.gave_up <= GAVE_UP_TIME;
    const char *reason = answer.reason;
    if (answer.gave_up == GAVE_UP_TIME)
        reason = arena_printf(check->results, "time limit of %g s", options->timeout);
    if (is_for_work) reason = arena_printf(check->results, "work limit of %u", options->work);
    Verdict verdict = verdict_unknown(check, reason);
    verdict.met_its_limit = is_for_work || answer.gave_up == GAVE_UP_TIME;
    return verdict;
}

static Verdict judge(Check *check, Encoding *encoding, const Finding *finding) {
    if (check->omission.value) return verdict_unknown(check, "the fix is not enough");
    const char *caveat = encoding_caveat(check->results, encoding);
    if (caveat) return verdict_unknown(check, caveat);
    Claim claim = claim_of(check->results, encoding, finding);
    Replay *replay = NEW(check->results, Replay);
    *replay = replay_claim(check->results, check->source, check->target, &claim);
    if (replay->status != REPLAY_CONFIRMED) {
        const char *doubt = doubt_under(encoding, finding->answer.model);
        if (!doubt && replay->found_no_difference)
            doubt = body_caveat(check->results, encoding, finding->answer.model);
        Verdict verdict = verdict_unknown(check, doubt ? doubt : replay->reason);
        verdict.is_our_fault = replay->status == REPLAY_CONTRADICTED;
        return verdict;
    }
    /* A sweep fixes some of the source's choices, so it has not ruled out the others. */
    if (encoding->is_swept && replay->counterexample.source_choices == SOURCE_CHOICES_REFUTED_BY_SOLVER)
        return verdict_unknown(check, "the functions differ unless the source makes other choices");
    caveat = example_caveat(check->results, check->options, encoding, &replay->counterexample);
    return caveat ? verdict_unknown(check, caveat)
                  : (Verdict){.outcome = OUTCOME_INVALID, .counterexample = &replay->counterexample};
}

Verdict verdict_of_proof(Check *check, const Encoding *encoding) {
    Verdict verdict = {.outcome = OUTCOME_VALID};
    if (encoding->assumes_callees) VEC_PUSH(check->results, &verdict.assumptions, CALLEES_ARE_REFINED);
    FOR_EACH (assumption, &encoding->assumptions) VEC_PUSH(check->results, &verdict.assumptions, *assumption);
    return verdict;
}

/* No counterexample is within the bound. */
static Round conclude(Check *check, Comparison *comparison, uint32_t bound, Effort effort) {
    const Encoding *encoding = comparison->plain.decider.encoding;
    if (encoding->dropped_difference)
        return (Round){.verdict = verdict_unknown(check, encoding->dropped_difference)};
    Round round = {.verdict = verdict_of_proof(check, encoding)};
    if (some_run_is_cut(comparison, EFFORT_BRIEF).kind == ANSWER_UNSATISFIABLE) {
        if (some_run_ends(comparison, EFFORT_QUICK).kind == ANSWER_UNSATISFIABLE)
            round.verdict.warning = SOURCE_IS_ALWAYS_UNDEFINED;
        return round;
    }
    round.verdict.outcome = OUTCOME_BOUNDED;
    round.verdict.bound = bound;
    if (some_run_ends(comparison, effort).kind == ANSWER_SATISFIABLE) return round;
    const char *reason =
        arena_printf(check->results, "no run was found that ends within %u iterations of each loop", bound);
    return (Round){.verdict = verdict_unknown(check, reason), .no_run_ends = true};
}

static Round compare_with(Check *check, Comparison *comparison, Effort effort, Effort most) {
    if (!comparison->plain.decider.encoding) comparison_start_stage(comparison, &comparison->plain, false);
    const Encoding *encoding = comparison->plain.decider.encoding;
    check->uses_vscale |= encoding->uses_vscale;
    if (encoding->unsupported) {
        bool is_late = encoding->is_too_large && is_out_of_time(&comparison->plain.decider);
        return (Round){.verdict = is_late ? unknown_for(check, answer_out_of_time())
                                          : verdict_unknown(check, encoding->unsupported)};
    }
    if (check->counts_every_iteration && source_can_always_fail(comparison)) {
        Round round = {.verdict = verdict_of_proof(check, encoding)};
        round.verdict.warning = SOURCE_IS_ALWAYS_UNDEFINED;
        return round;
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

/* After a wrong change no value is the source's again, and a sweep would ask about each in vain. So a short
 * one comes first. */
typedef enum { WAY_EXACT, WAY_SHORT_SWEEP, WAY_LONG_SWEEP, WAY_COUNT } Way;

typedef struct {
    Way way;
    Effort effort;
} Approach;

/* A small pair is mostly settled before a sweep would have begun, and a large one only by a sweep. */
static const Approach small_first[] = {{WAY_EXACT, EFFORT_QUICK},
                                       {WAY_SHORT_SWEEP, EFFORT_QUICK},
                                       {WAY_EXACT, EFFORT_BRIEF},
                                       {WAY_LONG_SWEEP, EFFORT_BRIEF},
                                       {WAY_EXACT, EFFORT_FULL}};
static const Approach large_first[] = {{WAY_SHORT_SWEEP, EFFORT_QUICK}, {WAY_EXACT, EFFORT_QUICK},
                                       {WAY_LONG_SWEEP, EFFORT_BRIEF},  {WAY_EXACT, EFFORT_BRIEF},
                                       {WAY_LONG_SWEEP, EFFORT_FULL},   {WAY_EXACT, EFFORT_FULL}};

Comparison comparison_of(Check *check, uint32_t source_bound, uint32_t target_bound) {
    const CheckOptions *options = check->options;
    return (Comparison){.source = check->source,
                        .target = check->target,
                        .options = options,
                        .stats = &check->stats,
                        .meter = check->meter,
                        .encode = {.unroll = {source_bound, target_bound},
                                   .follows_constant_loops = !check->counts_every_iteration,
                                   .has_undef_inputs = !options->no_undef_inputs,
                                   .has_poison_inputs = !options->no_poison_inputs,
                                   .opened_callees = &check->opened_callees,
                                   .auditor = options->is_paranoid ? options->solver : NULL,
                                   .vscale = check->vscale,
                                   .omission = check->omission,
                                   .max_terms = MAX_TERMS,
                                   .deadline = check->deadline}};
}

static bool lost_patience(const Comparison *comparison) {
    const Encoding *plain = comparison->plain.decider.encoding,
                   *with_undef = comparison->with_undef.decider.encoding;
    return (plain && plain->lost_patience) || (with_undef && with_undef->lost_patience);
}

/* A finding says more than a limit does, and the exact encoding's more than a sweep's. */
typedef enum { WORTH_A_LIMIT, WORTH_A_SWEEP, WORTH_AN_EXACT_FINDING, WORTH_A_VERDICT } Worth;

static Worth worth_of(const Round *round, const Comparison *comparison) {
    if (round->verdict.outcome != OUTCOME_UNKNOWN || round->no_run_ends || round->verdict.is_our_fault)
        return WORTH_A_VERDICT;
    if (round->is_open || lost_patience(comparison)) return WORTH_A_LIMIT;
    return comparison->encode.sweeps ? WORTH_A_SWEEP : WORTH_AN_EXACT_FINDING;
}

Round run_round(Check *check, uint32_t source_bound, uint32_t target_bound, Effort most) {
    Comparison comparisons[WAY_COUNT];
    bool is_spent[WAY_COUNT];
    for (Way way = 0; way < WAY_COUNT; way++) {
        comparisons[way] = comparison_of(check, source_bound, target_bound);
        comparisons[way].encode.sweeps = way != WAY_EXACT;
        comparisons[way].encode.patience = way == WAY_SHORT_SWEEP ? SHORT_PATIENCE : 0;
        is_spent[way] = way != WAY_EXACT && check->options->rung_is_off[RUNG_SWEEP];
    }
    bool is_large = check->target->value_count > LARGE_FUNCTION || check->opened_callees.count ||
                    has_floats(check->source);
    const Approach *approaches = is_large ? large_first : small_first;
    Round best = {.verdict = verdict_unknown(check, "the work limit")};
    Worth best_worth = WORTH_A_LIMIT;
    for (size_t i = 0; i < (is_large ? COUNT_OF(large_first) : COUNT_OF(small_first)); i++) {
        Way way = approaches[i].way;
        if (way == WAY_LONG_SWEEP && !lost_patience(&comparisons[WAY_SHORT_SWEEP])) way = WAY_SHORT_SWEEP;
        if (approaches[i].effort > most || is_spent[way]) continue;
        Round round = compare_with(check, &comparisons[way], approaches[i].effort, most);
        is_spent[way] = !round.is_open;
        Worth worth = worth_of(&round, &comparisons[way]);
        if (worth >= best_worth) {
            best = round;
            best_worth = worth;
        }
        if (worth == WORTH_A_VERDICT || meter_now(check->meter) > check->deadline) break;
    }
    if (best_worth == WORTH_A_LIMIT && meter_now(check->meter) > check->deadline)
        best.verdict = unknown_for(check, answer_out_of_time());
    for (Way way = 0; way < WAY_COUNT; way++) arena_free(&comparisons[way].arena);
    return best;
}
