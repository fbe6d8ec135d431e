/* semantics/encoder/float_choice.c: the choices of floating-point operations. Where only a proof is sought,
 * the source makes the choice that the target makes about the same value, so that equal code gives equal
 * terms. */
#include "semantics/encoder/float_notes.h"

/* The choices about one value. */
typedef struct Kin {
    struct Kin *earlier;
    TermList variables;
    uint32_t asked[SIDE_COUNT];
    VEC(const struct Lap *) source_laps; /* where the source asked */
} Kin;

/* The target shares no more choices than the source has made, so it cannot split one operation into two. */
static Term shared_choice(Encoder *e, SymChoice choice, uint64_t key) {
    FloatNotes *notes = float_notes(e);
    Kin *kin = intmap_get_pointer(&notes->shared_choices, key);
    if (!kin) {
        intmap_put_pointer(e->arena, &notes->shared_choices, key, kin = NEW(e->arena, Kin));
        kin->earlier = notes->last_kin;
        notes->last_kin = kin;
    }
    uint32_t number = kin->asked[e->side]++, count = kin->variables.count;
    if (e->side == SIDE_SOURCE) VEC_PUSH(e->arena, &kin->source_laps, e->lap);
    if (e->side == SIDE_SOURCE && count) return kin->variables.items[number < count ? number : count - 1];
    uint32_t shareable = 0;
    FOR_EACH (lap, &kin->source_laps) shareable += e->side == SIDE_TARGET && chooses_as_often(e, *lap);
    if (number < shareable) return kin->variables.items[0];
    Term variable = world_add_choice(e->world, term_width(e->terms, choice.usual), MARK_TARGET, choice);
    VEC_PUSH(e->arena, &kin->variables, variable);
    return variable;
}

void settle_float_choices(Encoder *e) {
    const FloatNotes *notes = e->encoding->float_notes;
    for (const Kin *kin = notes ? notes->last_kin : NULL; kin; kin = kin->earlier) {
        Term variable = kin->variables.items[0];
        if (!kin->asked[SIDE_TARGET])
            world_add_fact(e->world, term_eq(e->terms, variable, world_choice(e->world, variable)->usual));
    }
}

bool chooses_on_each_use(const FloatStep *step) {
    return step->is_open && step->e->side == SIDE_SOURCE && step->e->options->has_undef_inputs;
}

Term step_choice_of(FloatStep *step, FloatChoice what, Term usual, Term about) {
    Encoder *e = step->e;
    uint32_t width = term_width(e->terms, usual);
    SymChoice choice = {.usual = usual, .family = FAMILY_FIXED, .origin = e->at, .lane = step->lane + what};
    if (e->options->sweeps)
        return shared_choice(e, choice, hash_combine(value_key(e, about, 0), pair_key(what, width)));
    if (chooses_on_each_use(step)) return world_add_choice(e->world, width, MARK_SOURCE | MARK_OPEN, choice);
    return new_fixed_choice(e, usual, choice.lane);
}

Term step_choice(FloatStep *step, FloatChoice what, Term about) {
    return step_choice_of(step, what, term_bool(step->e->terms, false), about);
}
