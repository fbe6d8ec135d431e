#include "semantics/prover/compare.h"

enum { RUN_WORK = 100000 };

void comparison_start_stage(Comparison *c, Stage *stage, bool has_undef_inputs) {
    EncodeOptions encode = c->encode;
    encode.has_undef_inputs = has_undef_inputs;
    Terms *terms = terms_new(&c->arena, !c->options->rung_is_off[RUNG_REWRITER]);
    terms_use_meter(terms, c->meter);
    Encoding *encoding = encode_pair(&c->arena, terms, c->source, c->target, &encode);
    stage->decider = (Decider){.arena = &c->arena,
                               .terms = terms,
                               .encoding = encoding,
                               .options = c->options,
                               .stats = c->stats,
                               .deadline = encode.deadline};
    if (!encoding->unsupported) stage->obligations = obligations_of(encoding);
    c->stats->terms += terms_count(terms);
    c->stats->sat_queries += encoding->oracle_queries;
    c->stats->z3_queries += encoding->audits;
    if (encoding->has_merged && c->stats->decided_by < RUNG_SWEEP) c->stats->decided_by = RUNG_SWEEP;
}

static Finding run_stage(Comparison *c, Stage *stage, Effort effort) {
    Finding overall = {.answer.kind = ANSWER_UNSATISFIABLE};
    const char *unsupported = stage->decider.encoding->unsupported;
    if (unsupported)
        return (Finding){
            .answer = answer_unknown(GAVE_UP_MEMORY,
                                     arena_printf(&c->arena, "with undef arguments: %s", unsupported))};
    stage->decider.effort = effort;
    FOR_EACH (obligation, &stage->obligations) {
        if (obligation->is_settled) continue;
        Finding finding = search(&stage->decider, obligation);
        obligation->is_settled = finding.answer.kind == ANSWER_UNSATISFIABLE;
        if (!obligation->is_settled) overall = finding;
        if (finding.answer.kind != ANSWER_SATISFIABLE) continue;
        c->broken = stage;
        break;
    }
    return overall;
}

static bool may_take_undef(const Comparison *c) {
    if (!c->encode.has_undef_inputs) return false;
    FOR_EACH (argument, &c->source->arguments)
        if (argument_may_be_vague(*argument)) return true;
    return false;
}

Finding comparison_run(Comparison *c, Effort effort) {
    Finding plain = run_stage(c, &c->plain, effort);
    if (plain.answer.kind == ANSWER_SATISFIABLE || !may_take_undef(c)) return plain;
    if (is_out_of_time(&c->plain.decider))
        return plain.answer.kind == ANSWER_UNKNOWN ? plain : (Finding){.answer = answer_out_of_time()};
    if (!c->with_undef.decider.encoding) comparison_start_stage(c, &c->with_undef, true);
    Finding with_undef = run_stage(c, &c->with_undef, effort);
    return with_undef.answer.kind == ANSWER_SATISFIABLE || plain.answer.kind == ANSWER_UNSATISFIABLE
               ? with_undef
               : plain;
}

/* An undef argument cannot steer a branch, so it lets no run go further than some plain one does. */
static Answer ask_of_runs(Comparison *c, Effort effort, bool is_cut) {
    Decider *d = &c->plain.decider;
    const Behaviour *sides = d->encoding->sides;
    Term cut = term_or(d->terms, sides[SIDE_SOURCE].is_cut, sides[SIDE_TARGET].is_cut);
    Term premise =
        term_and(d->terms, d->encoding->world.facts, term_not(d->terms, sides[SIDE_SOURCE].undefined));
    Rung before = c->stats->decided_by;
    Term goal = is_cut ? cut : term_not(d->terms, cut);
    /* A sweep's oracle holds that the source's run is not cut, and finds its runs quickly. */
    if (d->encoding->is_swept && !is_cut) {
        Answer answer = encoding_ask(d->encoding, goal, RUN_WORK);
        if (answer.kind != ANSWER_UNKNOWN || effort == EFFORT_QUICK) return answer;
    }
    d->effort = effort;
    Answer answer = decide(d, premise, goal);
    if (!is_cut || answer.kind != ANSWER_UNSATISFIABLE) c->stats->decided_by = before;
    return answer;
}

Answer some_run_is_cut(Comparison *c, Effort effort) { return ask_of_runs(c, effort, true); }

Answer some_run_ends(Comparison *c, Effort effort) { return ask_of_runs(c, effort, false); }

bool source_can_always_fail(Comparison *c) {
    Decider *d = &c->plain.decider;
    Obligation obligation = {.facts = d->encoding->world.facts,
                             .excuse = d->encoding->sides[SIDE_SOURCE].undefined};
    if (d->encoding->is_swept || !(term_marks(d->terms, obligation.excuse) & MARK_SOURCE)) return false;
    VEC_PUSH(d->arena, &obligation.failures, term_bool(d->terms, true));
    d->effort = EFFORT_QUICK;
    Rung before = c->stats->decided_by;
    if (search(d, &obligation).answer.kind == ANSWER_UNSATISFIABLE) return true;
    c->stats->decided_by = before;
    return false;
}
