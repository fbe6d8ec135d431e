#include "semantics/prover/unknowns.h"

enum { MAX_CANDIDATES = 40 };

bool has_source_choice(const Terms *t, Term term) { return term_marks(t, term) & MARK_SOURCE; }

bool may_take(const Terms *t, Term variable, Term value) {
    if (term_width(t, variable) != term_width(t, value) || has_source_choice(t, value)) return false;
    return term_marks(t, variable) & MARK_OPEN || !(term_marks(t, value) & MARK_OPEN);
}

TermList kin_of(const Unknowns *unknowns, Arena *arena, Term variable) {
    const World *world = unknowns->world;
    TermList kin = {0};
    FOR_EACH (target, &unknowns->targets) {
        const SymChoice *choice = world_choice(world, *target);
        if (choice && choice->family == world_choice(world, variable)->family &&
            may_take(world->terms, variable, *target))
            VEC_PUSH(arena, &kin, *target);
    }
    return kin;
}

static void offer(World *world, TermList *candidates, Term variable, Term value) {
    if (candidates->count == MAX_CANDIDATES || !may_take(world->terms, variable, value)) return;
    FOR_EACH (candidate, candidates)
        if (term_same(*candidate, value)) return;
    VEC_PUSH(world->arena, candidates, value);
}

TermList candidates_for(const Unknowns *unknowns, uint32_t index) {
    World *world = unknowns->world;
    Terms *t = world->terms;
    Term variable = unknowns->variables.items[index];
    uint32_t width = term_width(t, variable);
    TermList candidates = {0}, kin = kin_of(unknowns, world->arena, variable);
    FOR_EACH (target, &kin) offer(world, &candidates, variable, *target);
    FOR_EACH (pair, &unknowns->obligation->counterparts) offer(world, &candidates, variable, pair->target);
    offer(world, &candidates, variable, world_choice(world, variable)->usual);
    FOR_EACH (target, &unknowns->targets) offer(world, &candidates, variable, *target);
    FOR_EACH (input, &world->inputs) offer(world, &candidates, variable, input->plain.bits);
    const Bits edges[] = {bits_from_u64(world->arena, width, 0), bits_from_i64(world->arena, width, -1),
                          bits_from_u64(world->arena, width, 1), bits_signed_min(world->arena, width),
                          bits_signed_max(world->arena, width)};
    if (candidates.count > MAX_CANDIDATES - COUNT_OF(edges))
        candidates.count = MAX_CANDIDATES - COUNT_OF(edges);
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        offer(world, &candidates, variable, term_constant(t, edges[i]));
    return candidates;
}

void instantiate(const Unknowns *unknowns, const Term *instance, Term *roots, uint32_t count) {
    Arena scratch = {0};
    Substitution substitution = {0};
    for (uint32_t i = 0; i < unknowns->variables.count; i++)
        intmap_put(&scratch, &substitution, unknowns->variables.items[i].id, instance[i].id);
    if (substitution.count) term_substitute(unknowns->world->terms, &substitution, MARK_SOURCE, roots, count);
    arena_free(&scratch);
}
