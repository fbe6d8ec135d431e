#include "semantics/prover/witness.h"

#include "semantics/prover/goal.h"
#include "smt/float.h"

enum { MAX_TRIALS = 600, TRIAL_WORK = 100000 };

Witnesses witnesses_new(Decider *decider, const Obligation *obligation) {
    Terms *t = decider->terms;
    Term fails = any_of(t, &obligation->failures);
    Term roots[] = {fails, obligation->excuse, obligation->facts};
    TermList all = {roots, COUNT_OF(roots), COUNT_OF(roots)};
    Witnesses w = {.decider = decider,
                   .unknowns = {.world = &decider->encoding->world, .obligation = obligation}};
    w.unknowns.variables = marked_variables(decider->arena, t, &all, MARK_SOURCE, 0);
    if (!w.unknowns.variables.count) return w;
    w.unknowns.targets = marked_variables(decider->arena, t, &all, MARK_TARGET, 0);
    w.answers = term_and(t, obligation->facts, term_or(t, obligation->excuse, term_not(t, fails)));
    return w;
}

Instance witnesses_guess(Witnesses *w, Guess guess) {
    if (guess == GUESS_BY_TRIAL && !terms_have_floats(w->decider->terms)) guess = GUESS_BY_SOLVING;
    if (!w->guesses[guess]) w->guesses[guess] = guess_instance(&w->unknowns, guess);
    return w->guesses[guess];
}

/* One search under one model. */
typedef struct {
    Witnesses *w;
    Model *model; /* a copy, in which the source's choices change */
    IntMap values;
    Arena arena;
    uint32_t trials_left;
} Trials;

static Bits value_of(Trials *trials, Term term) {
    Bits *value = intmap_get_pointer(&trials->values, term.id);
    if (value) return *value;
    value = NEW(&trials->arena, Bits);
    *value = model_value(trials->model, term);
    intmap_put_pointer(&trials->arena, &trials->values, term.id, value);
    return *value;
}

static bool answers(Trials *trials, const Term *instance) {
    const Witnesses *w = trials->w;
    if (trials->trials_left) trials->trials_left--;
    for (uint32_t i = 0; i < w->unknowns.variables.count; i++)
        model_set(trials->model, w->unknowns.variables.items[i], value_of(trials, instance[i]));
    evaluator_run(w->evaluator, trials->model);
    return evaluator_value(w->evaluator, w->answers).word;
}

static bool try_single_changes(Trials *trials, Instance instance) {
    const Witnesses *w = trials->w;
    uint32_t reserve = trials->trials_left / 2;
    for (uint32_t i = 0; i < w->unknowns.variables.count && trials->trials_left > reserve; i++) {
        Term before = instance[i];
        FOR_EACH (candidate, &w->candidates[i]) {
            instance[i] = *candidate;
            if (answers(trials, instance)) return true;
        }
        instance[i] = before;
    }
    return false;
}

static bool try_at_random(Trials *trials, Instance instance) {
    Witnesses *w = trials->w;
    while (trials->trials_left) {
        uint32_t reach = 2U << trials->trials_left % 4;
        for (uint32_t i = 0; i < w->unknowns.variables.count; i++) {
            const TermList *candidates = &w->candidates[i];
            instance[i] = candidates->items[random_below(
                &w->random, reach < candidates->count && reach < 16 ? reach : candidates->count)];
        }
        if (answers(trials, instance)) return true;
    }
    return false;
}

static bool try_terms(Trials *trials, Instance instance) {
    Witnesses *w = trials->w;
    size_t size = w->unknowns.variables.count * sizeof *instance;
    for (Guess guess = 0; guess < GUESS_COUNT; guess++)
        if (answers(trials, memcpy(instance, witnesses_guess(w, guess), size))) return true;
    if (!w->candidates) {
        w->candidates = NEW_ARRAY(w->decider->arena, TermList, w->unknowns.variables.count);
        for (uint32_t i = 0; i < w->unknowns.variables.count; i++)
            w->candidates[i] = candidates_for(&w->unknowns, i);
    }
    return try_single_changes(trials, memcpy(instance, witnesses_guess(w, GUESS_BY_SHAPE), size)) ||
           try_at_random(trials, instance);
}

/* The question with all but the source's choices at their values. */
static Term on_fixed_inputs(Trials *trials) {
    const Witnesses *w = trials->w;
    Terms *t = w->decider->terms;
    Substitution fixed = {0};
    evaluator_run(w->evaluator, trials->model);
    FOR_EACH (term, evaluator_cone(w->evaluator)) {
        TermNode node = term_node(t, *term);
        if (!(node.marks & MARK_SOURCE) && (node.kind == TERM_VARIABLE || node.kind == TERM_APPLY))
            intmap_put(&trials->arena, &fixed, term->id,
                       term_constant(t, evaluator_value(w->evaluator, *term)).id);
    }
    Term question = w->answers;
    term_substitute(t, &fixed, 0, &question, 1);
    return question;
}

/* A term answers more inputs than a number does, so one is taken wherever it serves as well. */
static void generalize(Trials *trials, Model *found, Instance instance) {
    const Witnesses *w = trials->w;
    for (uint32_t i = 0; i < w->unknowns.variables.count; i++)
        instance[i] = term_constant(w->decider->terms, model_value(found, w->unknowns.variables.items[i]));
    trials->trials_left = MAX_TRIALS;
    for (uint32_t i = 0; i < w->unknowns.variables.count && trials->trials_left; i++) {
        Term number = instance[i];
        FOR_EACH (candidate, &w->candidates[i]) {
            instance[i] = *candidate;
            if (answers(trials, instance)) break;
            instance[i] = number;
        }
    }
}

Answer find_witness(Witnesses *w, Model *model, Instance *instance) {
    Decider *d = w->decider;
    if (!w->unknowns.variables.count) return (Answer){.kind = ANSWER_UNSATISFIABLE};
    if (!w->evaluator) w->evaluator = evaluator_new(d->arena, d->terms, &w->answers, 1);
    /* What the model invents now must stay in it, or the counterexample would not be the one that was tested.
     */
    evaluator_run(w->evaluator, model);
    Trials trials = {.w = w, .trials_left = TRIAL_WORK / evaluator_cone(w->evaluator)->count};
    if (trials.trials_left > MAX_TRIALS) trials.trials_left = MAX_TRIALS;
    trials.model = model_copy(&trials.arena, model);
    *instance = NEW_ARRAY(d->arena, Term, w->unknowns.variables.count);
    Answer answer = {.kind = ANSWER_SATISFIABLE};
    if (!try_terms(&trials, *instance)) {
        answer = decide(d, term_bool(d->terms, true), on_fixed_inputs(&trials));
        if (answer.kind == ANSWER_SATISFIABLE) generalize(&trials, answer.model, *instance);
    }
    arena_free(&trials.arena);
    return answer;
}
