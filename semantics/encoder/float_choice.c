/* semantics/encoder/float_choice.c: the choices of floating-point operations. Where only a proof is sought,
 * the source makes the choice that the target makes about the same value, so that equal code gives equal
 * terms. */
#include "semantics/encoder/float_notes.h"
#include "smt/operation.h"

enum { DEEPEST_KEY = 256 };

/* The choices about one value. */
typedef struct Kin {
    struct Kin *earlier;
    TermList variables;
    uint32_t asked[SIDE_COUNT];
} Kin;

uint64_t value_key(Encoder *e, Term term, uint32_t depth) {
    IntMap *keys = &float_notes(e)->keys;
    TermNode node = term_node(e->terms, term);
    if (!(node.marks & MARK_OPEN) || depth == DEEPEST_KEY) return scrambled(term.id);
    uint64_t key = intmap_get(keys, term.id), operands = 0;
    if (key) return key;
    for (uint32_t i = 0; i < node.operand_count; i++)
        operands +=
            scrambled(value_key(e, node.operands[i], depth + 1) + (operation_commutes(node.kind) ? 0 : i));
    const SymChoice *choice = world_choice(e->world, term);
    key = hash_combine(hash_combine(pair_key(node.kind, node.width), choice ? choice->family : node.detail),
                       operands) |
          1;
    intmap_put(e->arena, keys, term.id, key);
    return key;
}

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
    if (e->side == SIDE_SOURCE && count) return kin->variables.items[number < count ? number : count - 1];
    if (e->side == SIDE_TARGET && number < kin->asked[SIDE_SOURCE]) return kin->variables.items[0];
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
