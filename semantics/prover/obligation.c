#include "semantics/prover/obligation.h"

#include "semantics/prover/goal.h"

TermList marked_variables(Arena *arena, Terms *terms, const TermList *roots, Marks wanted, Marks unwanted) {
    TermList cone = term_cone(arena, terms, roots->items, roots->count, wanted), found = {0};
    FOR_EACH (term, &cone) {
        TermNode node = term_node(terms, *term);
        if (node.kind == TERM_VARIABLE && (node.marks & wanted) == wanted && !(node.marks & unwanted))
            VEC_PUSH(arena, &found, *term);
    }
    return found;
}

static Obligations finest_obligations(Encoding *encoding) {
    Obligations all = {0};
    FOR_EACH (requirement, &encoding->requirements)
        VEC_PUSH(encoding->world.arena, &all,
                 (Obligation){.failures = requirement->failures,
                              .counterparts = requirement->counterparts,
                              .guess = requirement->guess});
    return all;
}

static void absorb(World *world, Obligation *into, const Obligation *from) {
    FOR_EACH (failure, &from->failures) VEC_PUSH(world->arena, &into->failures, *failure);
    if (!into->guess) into->guess = from->guess;
    FOR_EACH (pair, &from->counterparts) VEC_PUSH(world->arena, &into->counterparts, *pair);
}

/* Each is absorbed by the last that shares a choice with it. Key 0 stands for having no choice at all. */
static void merge_by_choices(World *world, Obligations *all, bool joins_the_choiceless) {
    IntMap owners = {0};
    uint32_t *moved_to = NEW_ARRAY(world->arena, uint32_t, all->count + 1);
    for (uint32_t number = 1; number <= all->count; number++) {
        Obligation *obligation = &all->items[number - 1];
        TermList choices =
            marked_variables(world->arena, world->terms, &obligation->failures, MARK_SOURCE, 0);
        if (!choices.count && joins_the_choiceless && !obligation->guess)
            VEC_PUSH(world->arena, &choices, NO_TERM);
        FOR_EACH (choice, &choices) {
            uint64_t owner = intmap_get(&owners, choice->id);
            intmap_put(world->arena, &owners, choice->id, number);
            while (moved_to[owner]) owner = moved_to[owner];
            if (!owner || owner == number) continue;
            absorb(world, &all->items[owner - 1], obligation);
            *obligation = all->items[owner - 1];
            all->items[owner - 1] = (Obligation){0};
            moved_to[owner] = number;
        }
    }
}

static bool source_freezes(const World *world) {
    FOR_EACH (choice, &world->choices)
        if (term_marks(world->terms, choice->variable) == MARK_SOURCE) return true;
    return false;
}

static void substitute_in(Terms *t, const Substitution *substitution, Obligation *obligation) {
    term_substitute(t, substitution, 0, obligation->failures.items, obligation->failures.count);
    term_substitute(t, substitution, 0, &obligation->excuse, 1);
    FOR_EACH (pair, &obligation->counterparts) {
        Term both[] = {pair->source, pair->target};
        term_substitute(t, substitution, 0, both, COUNT_OF(both));
        *pair = (Counterpart){both[0], both[1]};
    }
}

/* If the target takes one value of an undef argument, it runs as it would on that value, which the source may
 * take at every use. That fails only where the source must freeze before the target has taken it. */
static void leave_out_harmless_undef(World *world, Obligation *obligation, bool freezes) {
    Terms *t = world->terms;
    uint32_t *uses = NEW_ARRAY(world->arena, uint32_t, world->inputs.count);
    TermList taken = marked_variables(world->arena, t, &obligation->failures, MARK_TARGET, 0), harmful = {0};
    FOR_EACH (variable, &taken) {
        const SymChoice *choice = world_choice(world, *variable);
        if (choice && choice->family >= FAMILY_FIRST_ARGUMENT)
            uses[choice->family - FAMILY_FIRST_ARGUMENT] +=
                freezes && term_marks(t, *variable) & MARK_OPEN ? 2 : 1;
    }
    Substitution flags = {0};
    for (uint32_t i = 0; i < world->inputs.count; i++) {
        const InputLane *input = &world->inputs.items[i];
        if (term_is_false(t, input->is_undef)) continue;
        if (uses[i] > 1 || input->target_needs_it_defined)
            VEC_PUSH(world->arena, &harmful, input->is_undef);
        else
            intmap_put(world->arena, &flags, input->is_undef.id, term_bool(t, false).id);
    }
    if (!harmful.count) {
        obligation->failures.count = 0;
        return;
    }
    obligation->facts = term_and(t, obligation->facts, any_of(t, &harmful));
    FOR_EACH (input, &world->inputs)
        if (intmap_get(&flags, input->is_undef.id))
            obligation->facts = term_and(t, obligation->facts, term_not(t, input->is_undef));
    substitute_in(t, &flags, obligation);
}

Obligations obligations_of(Encoding *encoding) {
    World *world = &encoding->world;
    const Behaviour *source = &encoding->sides[SIDE_SOURCE], *target = &encoding->sides[SIDE_TARGET];
    /* A use in a lap stands for many. */
    bool has_undef = world_has_undef_inputs(world) && !encoding->is_inductive,
         freezes = source_freezes(world);
    Obligations all = finest_obligations(encoding), kept = {0};
    merge_by_choices(world, &all, !has_undef);
    FOR_EACH (obligation, &all) {
        if (!obligation->failures.count) continue;
        obligation->facts = world->facts;
        obligation->excuse = term_or(world->terms, source->undefined, source->is_cut);
        VEC_PUSH(world->arena, &obligation->counterparts,
                 (Counterpart){source->undefined, target->undefined});
        if (has_undef) leave_out_harmless_undef(world, obligation, freezes);
        if (obligation->failures.count) VEC_PUSH(world->arena, &kept, *obligation);
    }
    return kept;
}
