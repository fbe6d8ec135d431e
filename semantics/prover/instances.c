#include "semantics/prover/instances.h"

#include "semantics/prover/goal.h"
#include "semantics/prover/shrink.h"
#include "semantics/prover/tidy.h"

enum { ROUND_OF_DIAGRAMS = 2, FIXED_EXCUSES = 8, ROUNDS_OF_SINGLE_RULES = 4, MAX_MENDINGS = 32 };
static const uint32_t round_limits[] = {[EFFORT_QUICK] = 10, [EFFORT_BRIEF] = 24, [EFFORT_FULL] = 400};

static Answer unsettled(const char *reason) { return answer_unknown(GAVE_UP_WORK, reason); }

Term search_premise(const Search *s) {
    return term_and(s->terms, s->obligation->facts, term_not(s->terms, s->obligation->excuse));
}

static void add_instance(Search *s, Instance instance) {
    Terms *t = s->terms;
    Arena *arena = s->decider->arena;
    TermList roots = {0};
    FOR_EACH (failure, &s->obligation->failures) VEC_PUSH(arena, &roots, *failure);
    VEC_PUSH(arena, &roots, search_premise(s));
    instantiate(&s->witnesses.unknowns, instance, roots.items, roots.count);
    s->premise = term_and(t, s->premise, roots.items[--roots.count]);
    if (s->instances.count)
        s->premise = term_and(t, s->premise, any_of(t, &roots));
    else
        s->failures = roots;
    VEC_PUSH(arena, &s->instances, instance);
}

void search_lay_out(Search *s) {
    Encoding *encoding = s->decider->encoding;
    encoding_lay_out(encoding);
    for (; s->laid_out < s->instances.count; s->laid_out++) {
        Term both[] = {encoding->world.layout, encoding->world.replayable};
        instantiate(&s->witnesses.unknowns, s->instances.items[s->laid_out], both, COUNT_OF(both));
        s->layout = term_and(s->terms, s->layout, both[0]);
        s->replayable = term_and(s->terms, s->replayable, both[1]);
    }
}

/* A step of an induction is never replayed, so the oracle need only be told the rules that its models break.
 */
static Answer ask_under_rules(Search *s, Term failure, uint64_t work) {
    Decider *d = s->decider;
    for (uint32_t round = 0;; round++) {
        Answer answer = encoding_ask(d->encoding, failure, work);
        if (!answer.model || !d->encoding->is_inductive || round == MAX_MENDINGS) return answer;
        search_lay_out(s);
        if (model_holds(answer.model, s->layout)) return answer;
        world_add_fact(&d->encoding->world, broken_rules(d, answer.model, s->layout));
    }
}

/* The oracle of a sweep has learnt much of the source, and settles most failures one by one. */
static Answer ask_the_oracle(Search *s) {
    static const uint64_t work[] = {
        [EFFORT_QUICK] = 200000, [EFFORT_BRIEF] = 2000000, [EFFORT_FULL] = 10000000};
    Decider *d = s->decider;
    Answer last = {.kind = ANSWER_UNSATISFIABLE};
    uint32_t kept = 0;
    FOR_EACH (failure, &s->failures) {
        if (intmap_get(&d->refuted, failure->id) || term_is_false(s->terms, *failure)) continue;
        Answer answer =
            last.model || is_out_of_time(d) ? last : ask_under_rules(s, *failure, work[d->effort]);
        if (answer.kind == ANSWER_UNSATISFIABLE && !is_out_of_time(d)) {
            intmap_put(d->arena, &d->refuted, failure->id, true);
            if (d->stats->decided_by < RUNG_SWEEP) d->stats->decided_by = RUNG_SWEEP;
            continue;
        }
        last = answer.kind == ANSWER_UNSATISFIABLE ? answer_out_of_time() : answer;
        s->failures.items[kept++] = *failure;
    }
    s->failures.count = kept;
    return last;
}

/* A source that branches on undef is mostly undefined, and a few numbers show it on all those inputs at once.
 */
static void add_fixed_excuses(Search *s) {
    const Unknowns *unknowns = &s->witnesses.unknowns;
    Arena *arena = s->decider->arena;
    if (!(term_marks(s->terms, s->obligation->excuse) & MARK_SOURCE)) return;
    Random random = {0};
    Instance instance = NEW_ARRAY(arena, Term, unknowns->variables.count);
    for (uint32_t round = 0; round < FIXED_EXCUSES; round++) {
        for (uint32_t i = 0; i < unknowns->variables.count; i++) {
            uint32_t width = term_width(s->terms, unknowns->variables.items[i]);
            Bits value = round < 2 ? bits_from_i64(arena, width, -(int64_t)round)
                                   : (round % 2 ? bits_random : bits_random_edgy)(arena, width, &random);
            instance[i] = term_constant(s->terms, value);
        }
        Term excuse = s->obligation->excuse;
        instantiate(unknowns, instance, &excuse, 1);
        s->premise = term_and(s->terms, s->premise, term_not(s->terms, excuse));
    }
}

static Term all_rules(Search *s) {
    search_lay_out(s);
    return term_and(s->terms, s->layout, s->replayable);
}

static Term whole_goal(Search *s) {
    Term rules = all_rules(s);
    if (s->decider->encoding->is_inductive) rules = s->layout;
    return term_and(s->terms, term_and(s->terms, s->premise, rules), any_of(s->terms, &s->failures));
}

static Answer tidied_or(Search *s, Term failure, Answer otherwise) {
    Model *model = tidy_model(s->decider, term_and(s->terms, s->premise, failure), all_rules(s));
    return model ? (Answer){.kind = ANSWER_SATISFIABLE, .model = model} : otherwise;
}

/* Of the rules, at first only those that a model breaks are added, and the layout's before the replay's. */
static Answer candidate_under(Search *s, bool must_replay) {
    Terms *t = s->terms;
    for (uint32_t round = 0;; round++) {
        Term held = must_replay ? term_and(t, s->held_layout, s->held_replayable) : s->held_layout;
        Answer answer = decide_any(s->decider, term_and(t, s->premise, held), &s->failures);
        if (answer.kind == ANSWER_UNSATISFIABLE) return answer;
        Term rules = all_rules(s);
        if (answer.model && model_holds(answer.model, must_replay ? rules : s->layout)) return answer;
        bool is_worth_it = !round && must_replay && (answer.model || s->decider->effort > EFFORT_QUICK);
        Answer tidy = !is_worth_it ? answer : tidied_or(s, any_of(t, &s->failures), answer);
        if (!answer.model || tidy.model != answer.model) return tidy;
        bool is_laid_out = model_holds(answer.model, s->layout);
        Term *more = is_laid_out ? &s->held_replayable : &s->held_layout;
        rules = is_laid_out ? s->replayable : s->layout;
        *more = term_and(
            t, *more, round < ROUNDS_OF_SINGLE_RULES ? broken_rules(s->decider, answer.model, rules) : rules);
    }
}

/* When only inputs that cannot be replayed are left, the source may yet answer those. */
static Answer next_candidate(Search *s) {
    if (s->decider->encoding->is_inductive) return candidate_under(s, false);
    Answer answer = candidate_under(s, true);
    bool may_be_left = answer.kind == ANSWER_UNSATISFIABLE && !term_is_true(s->terms, s->held_replayable);
    return may_be_left ? candidate_under(s, false) : answer;
}

static bool choices_reach_memory(const Search *s, Term goal) {
    TermList cone = term_cone(s->decider->arena, s->terms, &goal, 1, MARK_SOURCE | MARK_OPEN);
    FOR_EACH (term, &cone)
        if (term_node(s->terms, *term).kind == TERM_APPLY) return true;
    return false;
}

Answer search_exactly(Search *s, bool in_true_order) {
    Arena *arena = s->decider->arena;
    Term goal = sliced(s->terms, search_premise(s), any_of(s->terms, &s->obligation->failures));
    if (choices_reach_memory(s, goal)) return unsettled("a choice that reaches memory");
    TermList roots = {&goal, 1, 1};
    const Quantifier quantifiers[] = {
        {true,
         marked_variables(arena, s->terms, &roots, in_true_order ? MARK_SOURCE | MARK_OPEN : MARK_SOURCE, 0)},
        {false, marked_variables(arena, s->terms, &roots, MARK_TARGET | MARK_OPEN, 0)},
        {true, marked_variables(arena, s->terms, &roots, MARK_SOURCE, MARK_OPEN)},
    };
    return decide_quantified(s->decider, goal, quantifiers, in_true_order ? COUNT_OF(quantifiers) : 1);
}

static Answer confirmed(Search *s, Model *model) {
    const char *dispute = s->decider->encoding->dispute;
    if (s->decider->encoding->is_inductive) return (Answer){.kind = ANSWER_SATISFIABLE, .model = model};
    if (!model_holds(model, s->replayable))
        return answer_unknown(GAVE_UP_MEMORY,
                              dispute ? dispute
                                      : "the functions may differ only on inputs that cannot be replayed");
    Model *smaller = shrunk_model(s->decider, model, whole_goal(s));
    Instance unused;
    if (find_witness(&s->witnesses, smaller, &unused).kind == ANSWER_UNSATISFIABLE) model = smaller;
    const TermList *choices = &s->witnesses.unknowns.variables;
    /* The deeds of the source's calls are read under these. */
    for (uint32_t i = 0; i < choices->count; i++)
        model_set(model, choices->items[i], model_value(model, s->instances.items[0][i]));
    return (Answer){.kind = ANSWER_SATISFIABLE, .model = model};
}

Answer search_instances(Search *s) {
    Decider *d = s->decider;
    add_instance(s, witnesses_guess(&s->witnesses, GUESS_BY_SHAPE));
    Answer first = d->encoding->is_swept ? ask_the_oracle(s) : unsettled(NULL);
    if (first.kind == ANSWER_UNSATISFIABLE) return first;
    FOR_EACH (failure, &s->failures)
        if (first.model && !d->encoding->is_inductive && model_holds(first.model, *failure)) {
            first = tidied_or(s, *failure, unsettled(NULL));
            break;
        }
    for (uint32_t round = 0; round < round_limits[d->effort]; round++) {
        if (is_out_of_time(d)) return answer_out_of_time();
        Answer candidate = round == ROUND_OF_DIAGRAMS ? search_exactly(s, false)
                           : round                    ? unsettled(NULL)
                                                      : first;
        s->is_exact = candidate.kind == ANSWER_UNSATISFIABLE;
        if (candidate.kind == ANSWER_UNKNOWN ||
            (candidate.model && !model_holds(candidate.model, whole_goal(s))))
            candidate = next_candidate(s);
        if (candidate.kind != ANSWER_SATISFIABLE) return candidate;
        Instance instance;
        Answer witness = find_witness(&s->witnesses, candidate.model, &instance);
        if (witness.kind == ANSWER_UNSATISFIABLE) return confirmed(s, candidate.model);
        if (witness.kind == ANSWER_UNKNOWN) return witness;
        add_instance(s, instance);
        if (!round) add_fixed_excuses(s);
    }
    return unsettled("no choice for the source's undef and freeze was found that serves on every input");
}

Search search_new(Decider *d, const Obligation *obligation) {
    Term yes = term_bool(d->terms, true);
    return (Search){.decider = d,
                    .terms = d->terms,
                    .obligation = obligation,
                    .witnesses = witnesses_new(d, obligation),
                    .premise = yes,
                    .held_layout = yes,
                    .held_replayable = yes,
                    .layout = yes,
                    .replayable = yes};
}
