#include "semantics/interpreter/pointer.h"

#include "semantics/interpreter/arithmetic.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/space.h"

#include <inttypes.h>

/* A getelementptr part of the way through its indices. */
typedef struct {
    Use *use;
    Flag signed_flag; /* inbounds or nusw, whichever forbids signed wrapping */
    Flag unsigned_flag;
    bool checks_bounds;
    Lane pointer;
    Bits total; /* of the offsets so far */
} Walk;

bool check_getelementptr(Machine *m, const Recipe *recipe) {
    return !recipe->inst->in_range || unsupported(m, "getelementptr with inrange");
}

static bool is_in_bounds(Machine *m, Lane pointer) {
    doubt_if_null_is_valid(m, pointer);
    return pointer.object == NO_OBJECT ? bits_is_zero(pointer.bits) : pointer_is_within(m, pointer, 0);
}

static Lane out_of_bounds(const Walk *walk, Lane pointer) {
    Machine *m = walk->use->m;
    if (is_guessed(m, pointer.basis)) doubt_value(m, provenance_doubt);
    if (pointer.object == NO_OBJECT)
        return use_poison(walk->use, FLAG_INBOUNDS, "%s points to no object", use_operand_name(walk->use, 0));
    return use_poison(walk->use, FLAG_INBOUNDS, "offset %" PRId64 " is outside %s, whose size is %" PRIu64,
                      pointer_signed_offset(m, pointer), object_name(m, pointer.object),
                      object_at(m, pointer.object)->object.size);
}

/* The checks on the offset alone, in one of the two senses. A defined lane if they hold. */
static Lane check_offset(const Walk *walk, bool is_signed, Bits given, Bits index, Bits stride) {
    Machine *m = walk->use->m;
    Flag flag = is_signed ? walk->signed_flag : walk->unsigned_flag;
    if (!flag) return walk->pointer;
    if (!fits_in(m, given, index.width, is_signed))
        return use_poison(walk->use, flag, "the index %s does not fit in %u bits",
                          number_of(m, given, is_signed), index.width);
    if (wraps(m, OP_MUL, is_signed, index, stride))
        return use_poison(walk->use, flag, "the offset %s * %s wraps", number_of(m, index, is_signed),
                          number_of(m, stride, is_signed));
    Bits offset = bits_mul(NULL, index, stride);
    if (wraps(m, OP_ADD, is_signed, walk->total, offset))
        return use_poison(walk->use, flag, "the offset %s + %s wraps", number_of(m, walk->total, is_signed),
                          number_of(m, offset, is_signed));
    return walk->pointer;
}

/* The pointer after one more index, or poison. */
static Lane advance(Walk *walk, Bits given, uint64_t size) {
    Machine *m = walk->use->m;
    Bits index = bits_sext(NULL, given, walk->total.width),
         stride = bits_from_u64(NULL, walk->total.width, size);
    Lane from = check_offset(walk, true, given, index, stride);
    if (!is_poison(from)) from = check_offset(walk, false, given, index, stride);
    if (is_poison(from)) return from;
    Bits offset = bits_mul(NULL, index, stride);
    walk->total = bits_add(NULL, walk->total, offset);
    Lane to = from;
    to.bits = bits_add(NULL, from.bits, offset);
    if (walk->checks_bounds && !is_in_bounds(m, to)) return out_of_bounds(walk, to);
    if (bits_is_zero(offset) || !(walk->signed_flag || walk->unsigned_flag)) return to;
    if (!pointer_is_within(m, from, 0) || !pointer_is_within(m, to, 0)) address_is_seen(m, from.object);
    bool fell = bits_ult(to.bits, from.bits);
    if (walk->signed_flag && fell != bits_is_negative(offset))
        return use_poison(walk->use, walk->signed_flag, "adding %s to the address wraps",
                          number_of(m, offset, true));
    if (walk->unsigned_flag && fell)
        return use_poison(walk->use, FLAG_NUW, "adding %s to the address wraps", number_of(m, offset, false));
    return to;
}

static uint64_t stride_of(Machine *m, const Type *outer, const Type *element) {
    uint64_t size = scaled_size(m, element, layout_alloc_size(m->layout, element));
    if (size == UINT64_MAX) unsupported(m, "getelementptr over a type of more than 2^64 bytes");
    /* The LangRef steps by the allocation size, and LLVM by the packed size. */
    if (outer && outer->kind == TYPE_VECTOR && layout_bit_size(m->layout, element) != 8 * size)
        unsupported(m, "getelementptr into a vector whose elements have padding");
    return size;
}

Lane rule_getelementptr(Use *use, uint32_t lane) {
    Machine *m = use->m;
    const Instruction *inst = use->recipe->inst;
    uint32_t count = inst->operands.count;
    Lane *in = NEW_ARRAY(&m->heap, Lane, count);
    if (!use_operands(use, lane, count, in)) return in[0];
    if (!pointer_is_placed_by_run(m, in[0])) address_is_seen(m, in[0].object);
    Walk walk = {.use = use, .pointer = in[0], .total = bits_from_u64(NULL, in[0].bits.width, 0)};
    walk.signed_flag = inst->flags & FLAG_INBOUNDS ? FLAG_INBOUNDS : (Flag)(inst->flags & FLAG_NUSW);
    walk.unsigned_flag = (Flag)(inst->flags & FLAG_NUW);
    for (uint32_t i = 1; i < count; i++)
        walk.checks_bounds |= walk.signed_flag == FLAG_INBOUNDS && !bits_is_zero(in[i].bits);
    if (walk.checks_bounds && !is_in_bounds(m, in[0])) return out_of_bounds(&walk, in[0]);
    const Type *type = NULL;
    for (uint32_t i = 1; i < count && !is_poison(walk.pointer); i++) {
        if (type && type->kind == TYPE_STRUCT) {
            uint32_t field = (uint32_t)bits_clamped(in[i].bits);
            Bits offset = bits_from_u64(NULL, in[0].bits.width,
                                        scaled_size(m, type, layout_field_offset(m->layout, type, field)));
            walk.pointer = advance(&walk, offset, 1);
            type = type->members.items[field];
        } else {
            const Type *element = type ? type->element : inst->element_type;
            walk.pointer = advance(&walk, in[i].bits, stride_of(m, type, element));
            type = element;
        }
    }
    return walk.pointer;
}

Lane kernel_address(Use *use, const Lane *in) {
    address_is_seen(use->m, in[0].object);
    return lane_of(bits_zext(&use->m->heap, in[0].bits, use->recipe->shape->lanes[0].width));
}

bool check_ptrtoint(Machine *m, const Recipe *recipe) {
    for (uint32_t i = 0; i < recipe->operands[0].count; i++) {
        Lane pointer = recipe->operands[0].lanes[i];
        if (pointer.object) object_at(m, pointer.object)->is_exposed = true;
        if (!check_address_taken(m, pointer)) return false;
    }
    return true;
}

static Lane guess_provenance(Machine *m, Lane pointer) {
    pointer.object = object_holding(m, flat_address(m, pointer));
    pointer.basis = GUESSED_BASIS;
    address_is_seen(m, pointer.object);
    return pointer;
}

Lane kernel_inttoptr(Use *use, const Lane *in) {
    const LaneShape *shape = &use->recipe->shape->lanes[0];
    Lane pointer = lane_of(bits_zext(&use->m->heap, in[0].bits, shape->width));
    pointer.space = shape->space;
    return guess_provenance(use->m, pointer);
}

Lane with_null_provenance(Machine *m, Lane pointer, uint32_t space) {
    if (!bits_is_zero(pointer.bits) || (!space && !null_is_valid(m))) return pointer;
    pointer.space = space;
    pointer.object = object_holding(m, flat_address(m, pointer));
    if (pointer.object) pointer.basis = GUESSED_BASIS;
    return pointer;
}

Lane kernel_ptrmask(Use *use, const Lane *in) {
    address_is_seen(use->m, in[0].object);
    Lane masked = in[0];
    masked.bits = bits_and(NULL, masked.bits, bits_zext(NULL, in[1].bits, masked.bits.width));
    return masked;
}

static bool is_plain_null(Lane pointer) {
    return pointer.object == NO_OBJECT && !pointer.space && bits_is_zero(pointer.bits);
}

static bool answer_ignores_placement(const Machine *m, Lane a, Lane b, bool asks_order) {
    if (a.object == b.object)
        return !asks_order || (pointer_is_within(m, a, 0) && pointer_is_within(m, b, 0));
    if (is_plain_null(a)) return pointer_is_within(m, b, 0);
    if (is_plain_null(b)) return pointer_is_within(m, a, 0);
    return !asks_order && pointer_is_dereferenceable(m, a, 1) && pointer_is_dereferenceable(m, b, 1);
}

void pointers_are_compared(Machine *m, Lane a, Lane b, bool asks_order, bool asks_sign) {
    bool ignores_placement = !asks_sign && answer_ignores_placement(m, a, b, asks_order);
    if (!ignores_placement || !pointer_is_placed_by_run(m, a)) address_is_seen(m, a.object);
    if (!ignores_placement || !pointer_is_placed_by_run(m, b)) address_is_seen(m, b.object);
}
