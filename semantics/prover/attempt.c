#include "semantics/prover/attempt.h"

#include "semantics/prover/caveat.h"

enum { MAX_ENCODINGS = 60, RUN_WORK = 100000, UNDEF_BOUND = 2, PATIENCE = 8 };

static void note_lack(LoopPlan *plan, const char *lack) {
    plan->lack = arena_printf(plan->arena, "%s", lack);
}

static void note_failure(LoopPlan *plan, Encoding *encoding, Answer answer) {
    Model *model = answer.kind == ANSWER_SATISFIABLE ? answer.model : NULL;
    const char *doubt = model ? doubt_under(encoding, model) : NULL;
    note_lack(
        plan,
        doubt    ? doubt
        : !model ? "the loops keep step, but the rest was too hard to prove"
        : model_holds(model, encoding->sides[SIDE_TARGET].undefined)
            ? "the loops keep step, but their relation does not show that the target is defined"
            : "the loops keep step, but their relation does not show that results, calls and memory agree");
    if (model) plan_suspect(plan, &encoding->world, model);
}

static AttemptEnd discharge(Stage *stage, LoopPlan *plan, Effort effort) {
    Decider *d = &stage->decider;
    /* What rests on a guess goes first, as the guess may be dropped. */
    for (uint32_t pass = 0; pass < 2; pass++)
        FOR_EACH (obligation, &stage->obligations) {
            if ((obligation->guess == 0) != pass) continue;
            d->effort = effort;
            Answer answer = search(d, obligation).answer;
            if (answer.kind == ANSWER_UNSATISFIABLE) continue;
            if (obligation->guess && obligation->guess != INDISPENSABLE_GUESS && !is_out_of_time(d)) {
                plan->has_dropped_a_hard_guess |= answer.kind == ANSWER_UNKNOWN;
                plan_reject(plan, obligation->guess);
                if (plan->is_outdated) return ATTEMPT_FAILED;
            }
            note_failure(plan, d->encoding, answer);
            return answer.kind == ANSWER_SATISFIABLE ? ATTEMPT_FAILED : ATTEMPT_OPEN;
        }
    return ATTEMPT_PROVED;
}

static AttemptEnd try_encoding(Check *check, Comparison *comparison, Effort effort, Verdict *verdict) {
    LoopPlan *plan = comparison->encode.plan;
    Stage *stage = &comparison->plain;
    comparison_start_stage(comparison, stage, comparison->encode.has_undef_inputs);
    Encoding *encoding = stage->decider.encoding;
    check->uses_vscale |= encoding->uses_vscale;
    const char *obstacle = encoding->unsupported ? encoding->unsupported : encoding->dropped_difference;
    if (obstacle) {
        if (plan->lack) return ATTEMPT_FAILED;
        note_lack(plan, obstacle);
        return encoding->is_too_large ? ATTEMPT_FAILED : ATTEMPT_UNSUPPORTED;
    }
    plan->progress = UINT32_MAX;
    AttemptEnd end = discharge(stage, plan, effort);
    if (end != ATTEMPT_PROVED) return end;
    *verdict = verdict_of_proof(check, encoding);
    if (encoding_ask(encoding, term_bool(stage->decider.terms, true), RUN_WORK).kind == ANSWER_UNSATISFIABLE)
        verdict->warning = SOURCE_IS_ALWAYS_UNDEFINED;
    return end;
}

static AttemptEnd refine_plan(Check *check, LoopPlan *plan, Effort effort, bool with_undef,
                              uint64_t never_undef, Verdict *verdict) {
    for (uint32_t round = 0; round < MAX_ENCODINGS && meter_now(check->meter) < check->deadline; round++) {
        Comparison comparison = comparison_of(check, 0, 0);
        comparison.encode.plan = plan;
        comparison.encode.sweeps = true;
        comparison.encode.patience = effort < EFFORT_FULL ? PATIENCE : 0;
        comparison.encode.has_undef_inputs = with_undef;
        comparison.encode.never_undef = never_undef;
        AttemptEnd end = try_encoding(check, &comparison, effort, verdict);
        arena_free(&comparison.arena);
        if (meter_now(check->meter) > check->deadline && end != ATTEMPT_PROVED) break;
        if (!plan->is_outdated)
            return end == ATTEMPT_FAILED && plan->has_dropped_a_hard_guess ? ATTEMPT_OPEN : end;
    }
    plan->blamed = NULL;
    note_lack(plan, "no relation was found in time");
    return ATTEMPT_OPEN;
}

/* Shared choices for undef keep equal code equal. Where the uses of undef have changed, the prover must
 * choose. */
AttemptEnd attempt_induction(Check *check, LoopPlan *plan, Effort effort, bool with_undef,
                             uint64_t never_undef, Verdict *verdict) {
    LoopPlan fresh = *plan;
    plan->shares_undef = true;
    AttemptEnd end = refine_plan(check, plan, effort, with_undef, never_undef, verdict);
    if (end >= ATTEMPT_UNSUPPORTED || !plan->has_shared_undef || plan->lacks_alignment) return end;
    *plan = fresh;
    AttemptEnd second = refine_plan(check, plan, effort, with_undef, never_undef, verdict);
    return second > end ? second : end;
}

static bool is_short_when_undef(Stage *stage, uint32_t argument) {
    Decider *d = &stage->decider;
    World *world = &d->encoding->world;
    const Behaviour *sides = d->encoding->sides;
    Term is_undef = term_bool(d->terms, false),
         is_long = term_or(d->terms, sides[SIDE_SOURCE].is_cut, sides[SIDE_TARGET].is_cut);
    for (uint32_t i = world->first_inputs.items[argument]; i < world->first_inputs.items[argument + 1]; i++)
        is_undef = term_or(d->terms, is_undef, world->inputs.items[i].is_undef);
    Obligation obligation = {.facts = world->facts, .excuse = sides[SIDE_SOURCE].undefined};
    VEC_PUSH(d->arena, &obligation.failures, term_and(d->terms, is_undef, is_long));
    d->effort = EFFORT_QUICK;
    return search(d, &obligation).answer.kind == ANSWER_UNSATISFIABLE;
}

uint64_t arguments_settled_by_unrolling(Check *check) {
    Comparison comparison = comparison_of(check, UNDEF_BOUND, UNDEF_BOUND);
    comparison.encode.follows_constant_loops = false;
    comparison_start_stage(&comparison, &comparison.with_undef, true);
    const Encoding *encoding = comparison.with_undef.decider.encoding;
    uint64_t settled = 0;
    for (uint32_t i = 0; !encoding->unsupported && i < check->source->arguments.count && i < 64; i++)
        if (argument_may_be_vague(check->source->arguments.items[i]) &&
            is_short_when_undef(&comparison.with_undef, i))
            settled |= UINT64_C(1) << i;
    arena_free(&comparison.arena);
    if (!settled) return 0;
    Round round = run_round(check, UNDEF_BOUND, UNDEF_BOUND, EFFORT_BRIEF);
    return round.verdict.outcome <= OUTCOME_BOUNDED || round.no_run_ends ? settled : 0;
}
