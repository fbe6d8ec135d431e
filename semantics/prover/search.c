#include "semantics/prover/search.h"

#include "semantics/prover/goal.h"
#include "semantics/prover/instances.h"

static TermList failure_variables(const Search *s, Marks wanted, Marks unwanted) {
    return marked_variables(s->decider->arena, s->terms, &s->obligation->failures, wanted, unwanted);
}

static Substitution fresh_copies(Search *s, const TermList *variables) {
    World *world = &s->decider->encoding->world;
    Substitution copies = {0};
    FOR_EACH (variable, variables) {
        TermNode node = term_node(s->terms, *variable);
        const SymChoice *choice = world_choice(world, *variable);
        Term copy = choice ? world_add_choice(world, node.width, node.marks, *choice)
                           : term_variable(s->terms, "probe", node.width, node.marks);
        intmap_put(world->arena, &copies, variable->id, copy.id);
    }
    return copies;
}

static bool freeze_alike(const Search *s, const Term *a, const Term *b) {
    const TermList *variables = &s->witnesses.unknowns.variables;
    for (uint32_t i = 0; i < variables->count; i++)
        if (!(term_marks(s->terms, variables->items[i]) & MARK_OPEN) && !term_same(a[i], b[i])) return false;
    return true;
}

/* No frozen choice follows an open one. So the proof stands if it still does when each way to freeze is held
 * against a look of its own. */
static bool proof_freezes_first(Search *s, const TermList *looked_at) {
    if (s->is_exact) return false;
    bool freezes_one_way = true;
    FOR_EACH (instance, &s->instances) freezes_one_way &= freeze_alike(s, s->instances.items[0], *instance);
    if (freezes_one_way) return true;
    Term is_broken = term_and(s->terms, search_premise(s), any_of(s->terms, &s->obligation->failures)),
         goal = term_bool(s->terms, true);
    Substitution *looks = NEW_ARRAY(s->decider->arena, Substitution, s->instances.count);
    for (uint32_t i = 0; i < s->instances.count; i++) {
        uint32_t first = 0;
        while (!freeze_alike(s, s->instances.items[first], s->instances.items[i])) first++;
        if (first == i) looks[i] = fresh_copies(s, looked_at);
        Term fails = is_broken;
        instantiate(&s->witnesses.unknowns, s->instances.items[i], &fails, 1);
        term_substitute(s->terms, &looks[first], MARK_OPEN, &fails, 1);
        goal = term_and(s->terms, goal, fails);
    }
    search_lay_out(s);
    return decide(s->decider, s->layout, goal).kind == ANSWER_UNSATISFIABLE;
}

static Finding look_twice(Search *s) {
    Arena *arena = s->decider->arena;
    TermList open = failure_variables(s, MARK_OPEN, 0), again = {0};
    Finding finding = {.looks_twice = true, .second_look = fresh_copies(s, &open)};
    Obligation twice = *s->obligation;
    twice.failures = (TermList){0};
    FOR_EACH (failure, &s->obligation->failures) {
        VEC_PUSH(arena, &twice.failures, *failure);
        VEC_PUSH(arena, &again, *failure);
    }
    term_substitute(s->terms, &finding.second_look, MARK_OPEN, again.items, again.count);
    FOR_EACH (failure, &again) VEC_PUSH(arena, &twice.failures, *failure);
    Search second = search_new(s->decider, &twice);
    finding.answer = search_instances(&second);
    if (finding.answer.kind == ANSWER_UNSATISFIABLE)
        finding.answer =
            answer_unknown(GAVE_UP_WORK, "the target may vary where the source has frozen a value");
    return finding;
}

Finding search(Decider *decider, const Obligation *obligation) {
    Search s = search_new(decider, obligation);
    Finding finding = {.answer = search_instances(&s)};
    if (finding.answer.kind == ANSWER_SATISFIABLE || !s.witnesses.unknowns.variables.count) return finding;
    TermList looked_at = failure_variables(&s, MARK_TARGET | MARK_OPEN, 0);
    if (!looked_at.count || !failure_variables(&s, MARK_SOURCE, MARK_OPEN).count) return finding;
    if (finding.answer.kind == ANSWER_UNSATISFIABLE && proof_freezes_first(&s, &looked_at)) return finding;
    Answer exact = search_exactly(&s, true);
    return exact.kind == ANSWER_UNSATISFIABLE ? (Finding){.answer = exact} : look_twice(&s);
}
