/* semantics/encoder/pointer.c: pointer arithmetic, and the bounds of objects. */
#include "semantics/encoder/library.h"
#include "semantics/encoder/memory.h"

enum { MAX_CASE_DEPTH = 3 };

Term is_aligned(Encoder *e, Term address, uint64_t align) {
    if (align <= 1) return term_bool(e->terms, true);
    uint32_t zeros = (uint32_t)__builtin_ctzll(align), width = term_width(e->terms, address);
    return term_is_zero(e->terms, term_extract(e->terms, address, 0, zeros < width ? zeros : width));
}

SymLane pointer_plus(Encoder *e, SymLane pointer, Term offset) {
    pointer.bits =
        term_add(e->terms, pointer.bits, term_zext(e->terms, offset, term_width(e->terms, pointer.bits)));
    return pointer;
}

static Term in_case(Terms *t, Term term, Term condition, uint32_t arm) {
    TermNode node = term.id ? term_node(t, term) : (TermNode){0};
    return node.kind == TERM_ITE && term_same(node.operands[0], condition) ? node.operands[1 + arm] : term;
}

bool pointer_has_cases(Encoder *e, SymLane pointer, Term *condition, SymLane *cases) {
    Terms *t = e->terms;
    TermNode address = term_node(t, pointer.bits);
    Term offset = NO_TERM;
    if (address.kind == TERM_ADD && term_is_constant(t, address.operands[1], NULL)) {
        offset = address.operands[1];
        address = term_node(t, address.operands[0]);
    }
    if (address.kind != TERM_ITE) return false;
    *condition = address.operands[0];
    for (uint32_t i = 0; i < 2; i++) {
        cases[i] =
            (SymLane){address.operands[1 + i], pointer.poison, in_case(t, pointer.object, *condition, i)};
        if (offset.id) cases[i] = pointer_plus(e, cases[i], offset);
    }
    return true;
}

static Term fits_in_cases(Encoder *e, SymLane pointer, Term size, uint32_t depth) {
    Term condition;
    SymLane cases[2];
    if (depth < MAX_CASE_DEPTH && pointer_has_cases(e, pointer, &condition, cases)) {
        Term first = fits_in_cases(e, cases[0], size, depth + 1);
        return term_ite(e->terms, condition, first, fits_in_cases(e, cases[1], size, depth + 1));
    }
    Terms *t = e->terms;
    Extent extent = world_extent(e->world, e->side, pointer.object);
    Term narrow = term_zext(t, size, e->world->pointer_width),
         offset = term_sub(t, pointer.bits, extent.address);
    Term fits = term_eq(t, term_zext(t, narrow, term_width(t, size)), size);
    fits = term_and(t, fits, term_ule(t, narrow, extent.size));
    return term_and(t, fits, term_ule(t, offset, term_sub(t, extent.size, narrow)));
}

Term is_in_bounds(Encoder *e, SymLane pointer, Term size) { return fits_in_cases(e, pointer, size, 0); }

Term is_dereferenceable(Encoder *e, SymLane pointer, Term size) {
    Terms *t = e->terms;
    Term fits = is_in_bounds(e, pointer, size);
    fits = term_and(t, fits, may_be_read(e, pointer.object));
    return term_or(t, term_is_zero(t, size), fits);
}

/* One lane of a getelementptr, between two indices. */
typedef struct {
    bool is_inbounds, is_nusw, is_nuw;
    const Type *type;
    Extent extent;
    Term address, offset;
    Term poison;
    Term moves, leaves; /* some index is not zero; some address is out of bounds */
} Walk;

static void walk_poison(Encoder *e, Walk *w, Term condition) {
    w->poison = term_or(e->terms, w->poison, condition);
}

static void check_bounds(Encoder *e, Walk *w) {
    Terms *t = e->terms;
    if (!w->is_inbounds) return;
    Term address = flat_pointer(e, (SymLane){.bits = w->address}, w->type).bits;
    w->leaves = term_or(t, w->leaves, term_ult(t, w->extent.size, term_sub(t, address, w->extent.address)));
}

static Term scaled_index(Encoder *e, Walk *w, Term index, uint64_t stride) {
    Terms *t = e->terms;
    uint32_t width = term_width(t, w->address), index_width = term_width(t, index);
    if (stride >> (width - 1)) refuse(e, "an element that is too large for its address space");
    Term narrow = term_sext(t, index, width), size = term_u64(t, width, stride);
    if (w->is_nusw && index_width > width)
        walk_poison(e, w, term_ne(t, term_sext(t, narrow, index_width), index));
    if (w->is_nuw && index_width > width)
        walk_poison(e, w, term_ne(t, term_zext(t, narrow, index_width), index));
    if (w->is_nusw) walk_poison(e, w, term_smul_overflows(t, narrow, size));
    if (w->is_nuw) walk_poison(e, w, term_umul_overflows(t, narrow, size));
    return term_mul(t, narrow, size);
}

/* No object wraps or spans half the address space, so steps that stay in bounds cannot wrap but by going
 * back. */
static void add_offset(Encoder *e, Walk *w, Term step) {
    Terms *t = e->terms;
    Term goes_back = term_is_negative(t, step);
    if (w->is_inbounds && term_width(t, step) == e->world->pointer_width) {
        if (w->is_nuw) walk_poison(e, w, goes_back);
    } else {
        Term carries = term_uadd_overflows(t, w->address, step);
        if (w->is_nusw)
            walk_poison(e, w,
                        term_or(t, term_sadd_overflows(t, w->offset, step), term_xor(t, carries, goes_back)));
        if (w->is_nuw) walk_poison(e, w, carries);
    }
    w->offset = term_add(t, w->offset, step);
    w->address = term_add(t, w->address, step);
    check_bounds(e, w);
}

static SymLane walk_indices(Encoder *e, const Instruction *inst, const SymValue *operands, uint32_t lane,
                            SymLane base) {
    Terms *t = e->terms;
    Walk w = {.is_inbounds = has_flag(e, inst, FLAG_INBOUNDS),
              .is_nuw = has_flag(e, inst, FLAG_NUW),
              .address = base.bits,
              .type = inst->value.type,
              .offset = term_u64(t, term_width(t, base.bits), 0),
              .poison = base.poison,
              .moves = term_bool(t, false),
              .leaves = term_bool(t, false)};
    w.is_nusw = w.is_inbounds || has_flag(e, inst, FLAG_NUSW);
    if (w.is_inbounds) w.extent = world_extent(e->world, e->side, base.object);
    check_bounds(e, &w);
    const Type *type = inst->element_type;
    for (uint32_t i = 1; i < inst->operands.count; i++) {
        SymLane index = lane_or_scalar(operands[i], lane);
        walk_poison(e, &w, index.poison);
        w.moves = term_or(t, w.moves, term_not(t, term_is_zero(t, index.bits)));
        if (i > 1 && type->kind == TYPE_STRUCT) {
            Bits field;
            if (!term_is_constant(t, index.bits, &field) || bits_clamped(field) >= type->members.count)
                refuse(e, "a field index that is no number");
            uint32_t number = (uint32_t)bits_clamped(field);
            add_offset(e, &w,
                       scaled_index(e, &w, term_u64(t, 2, 1), layout_field_offset(e->layout, type, number)));
            type = type->members.items[number];
            continue;
        }
        bool is_in_vector = i > 1 && type->kind == TYPE_VECTOR;
        if (i > 1) type = type->element;
        uint64_t stride = allocated_size(e, type);
        if (is_in_vector && layout_bit_size(e->layout, type) != 8 * stride)
            refuse(e, "an index into a vector of padded elements");
        add_offset(e, &w, scaled_index(e, &w, index.bits, stride));
    }
    return (SymLane){w.address, term_or(t, w.poison, term_and(t, w.moves, w.leaves)), base.object};
}

/* A step from a choice of pointers is a choice of steps, so it has one form wherever the choice is made. */
static SymLane walk_in_cases(Encoder *e, const Instruction *inst, const SymValue *operands, uint32_t lane,
                             SymLane base, uint32_t depth) {
    Term condition;
    SymLane cases[2];
    bool may_split = depth < MAX_CASE_DEPTH && pointer_has_cases(e, base, &condition, cases) &&
                     !(term_marks(e->terms, base.bits) & MARK_OPEN);
    if (!may_split) return walk_indices(e, inst, operands, lane, base);
    SymLane first = walk_in_cases(e, inst, operands, lane, cases[0], depth + 1);
    return select_lane(e, condition, first, walk_in_cases(e, inst, operands, lane, cases[1], depth + 1));
}

SymValue encode_getelementptr(Encoder *e, const Instruction *inst) {
    allocated_size(e, inst->element_type);
    if (inst->in_range && e->side == SIDE_TARGET)
        rest_on(e, "no access through a constant with inrange leaves that range");
    SymValue result = new_value(e, scalars_of(e, inst->value.type).count);
    SymValue *operands = NEW_ARRAY(e->arena, SymValue, inst->operands.count);
    for (uint32_t i = 0; i < inst->operands.count; i++) operands[i] = use_operand(e, inst, i);
    for (uint32_t i = 0; i < result.count; i++)
        result.lanes[i] = walk_in_cases(e, inst, operands, i, lane_or_scalar(operands[0], i), 0);
    return result;
}
