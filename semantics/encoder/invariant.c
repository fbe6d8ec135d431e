/* semantics/encoder/invariant.c: bytes that are promised to keep their value. A load of the source that finds
 * them changed is undefined. */
#include "semantics/encoder/contract.h"

static SymLane plain_read(Encoder *e, const Memory *memory, Span span) {
    span.wants = WANTS_BLANKS;
    return usually(e, memory_read(e, memory, span));
}

static void must_be_unchanged(Encoder *e, Term condition, SymLane now, SymLane then) {
    Terms *t = e->terms;
    Term differ = term_and(t, term_not(t, then.poison), term_ne(t, now.bits, then.bits));
    undefined_if(e, term_and(t, condition, term_or(t, differ, term_xor(t, now.poison, then.poison))));
}

static SymLane value_for_all_time(Encoder *e, Span span) {
    Terms *t = e->terms;
    SymLane bytes = {0};
    for (uint32_t i = 0; i < span.size; i++) {
        Term address = subspan(e, span, i, 1).place.address;
        Term both =
            world_apply(e->world, GIVES_INVARIANT, 9, object_base(t, span.place.object), address, NO_TERM);
        SymLane byte = {term_extract(t, both, 0, 8), term_extract(t, both, 8, 1), NO_TERM};
        bytes = i ? bytes_joined(e, bytes, byte, (Span){0}) : byte;
    }
    return bytes;
}

static Term covers(Encoder *e, const Invariant *invariant, Span span) {
    Terms *t = e->terms;
    Term size = flat_number(e, span.size), offset = term_sub(t, span.place.address, invariant->pointer.bits);
    Term fits = term_and(t, term_ule(t, size, invariant->size),
                         term_ule(t, offset, term_sub(t, invariant->size, size)));
    return term_and(t, invariant->holds,
                    term_and(t, fits, objects_are_same(t, span.place.object, invariant->pointer.object)));
}

static void forbid_covered_store(Encoder *e, Span span) {
    FOR_EACH (invariant, &e->invariants) {
        Footprint covered = {
            .reached = invariant->holds, .pointer = invariant->pointer, .size = invariant->size};
        if (!invariant->group) undefined_if(e, footprint_holds(e, &covered, span.place));
    }
}

typedef struct PastLoad {
    const struct PastLoad *earlier;
    Span span;
    const Memory *memory;
    Term reached;
    bool is_invariant;
} PastLoad;

/* !invariant.load binds the earlier and the later loads of its place too. */
static void tie_loads_of_one_place(Encoder *e, Span span) {
    enum { MOST_TIED = 8 };
    Terms *t = e->terms;
    uint64_t place = hash_combine(pair_key(span.place.object.id, span.place.address.id), span.size);
    PastLoad *load = NEW(e->arena, PastLoad);
    *load = (PastLoad){intmap_get_pointer(&e->past_loads, place), span, e->state.memory, e->reached,
                       alias_class_is_invariant(span.alias)};
    intmap_put_pointer(e->arena, &e->past_loads, place, load);
    const PastLoad *past = load->earlier;
    for (uint32_t i = 0; past && i < MOST_TIED; i++, past = past->earlier) {
        if (past->is_invariant == load->is_invariant || past->memory == load->memory) continue;
        Term binds = term_and(t, past->reached, term_not(t, object_is_local(t, span.place.object)));
        SymLane now = plain_read(e, load->memory, span);
        must_be_unchanged(e, binds, now, plain_read(e, past->memory, past->span));
    }
}

void assume_invariants(Encoder *e, const Instruction *inst, Span span) {
    bool loads = inst->opcode == OP_LOAD;
    if (!loads && span.size) forbid_covered_store(e, span);
    if (loads && span.size && e->side == SIDE_SOURCE) tie_loads_of_one_place(e, span);
    if (e->side == SIDE_TARGET || !span.size || (!span.alias && !e->invariants.count)) return;
    const Value *group = alias_class_is_grouped(span.alias) ? inst_operand(inst, !loads) : NULL;
    if (loads && alias_class_is_invariant(span.alias))
        must_be_unchanged(e, term_bool(e->terms, true), plain_read(e, e->state.memory, span),
                          value_for_all_time(e, span));
    FOR_EACH (invariant, &e->invariants) {
        Term is_bound =
            (invariant->group ? invariant->group == group : loads) ? covers(e, invariant, span) : NO_TERM;
        if (!is_bound.id || term_is_false(e->terms, is_bound)) continue;
        SymLane now = plain_read(e, e->state.memory, span);
        must_be_unchanged(e, is_bound, now, plain_read(e, invariant->memory, span));
    }
    SymLane pointer = {.bits = span.place.address, .object = span.place.object};
    if (group)
        VEC_PUSH(e->arena, &e->invariants,
                 (Invariant){e->reached, pointer, flat_number(e, span.size), e->state.memory, group});
}

/* As a closed call that reads them, it may be dropped, but not added or moved to where the bytes differ. */
static SymValue start_invariant(Encoder *e, const Call *call) {
    const Instruction *inst = call->inst;
    SymCall *marker = new_sym_call(e, inst, "", inst->value.type);
    marker->signature = call->callee->global.value.name;
    marker->is_closed = marker->is_made_by_the_model = true;
    for (uint32_t i = 0; i < 2; i++)
        add_argument(e, marker, inst_operand(inst, i), call->values[i], MAY_READ);
    SymLane pointer = marker->arguments.items[1].pointers[0];
    Term size = term_zext(e->terms, call->values[0].lanes[0].bits, e->world->pointer_width);
    Term holds = term_and(e->terms, e->reached, term_not(e->terms, pointer.poison));
    VEC_PUSH(e->arena, &e->invariants, (Invariant){holds, pointer, size, e->state.memory, NULL});
    return make_call(e, marker);
}

SymValue encode_invariant_marker(Encoder *e, const Call *call) {
    /* The next lap would not know of it. */
    if (e->lap) refuse(e, "llvm.invariant.start or llvm.invariant.end in a loop");
    if (inst_intrinsic(call->inst) == INTRINSIC_INVARIANT_START) return start_invariant(e, call);
    FOR_EACH (invariant, &e->invariants)
        if (!invariant->group)
            invariant->holds = term_and(e->terms, invariant->holds, term_not(e->terms, e->reached));
    /* The target must not let an invariant last longer, so the end is an event. */
    SymCall *end = new_sym_call(e, call->inst, "llvm.invariant.end", NULL);
    end->is_made_by_the_model = true;
    make_call(e, end);
    return new_value(e, 0);
}
