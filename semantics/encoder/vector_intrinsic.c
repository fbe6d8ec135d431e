/* semantics/encoder/vector_intrinsic.c: the intrinsics that work across the lanes of vectors. */
#include "semantics/encoder/internal.h"

static const struct {
    Binary combine;
    Intrinsic extreme;
} reductions[INTRINSIC_COUNT] = {
    [INTRINSIC_REDUCE_ADD] = {term_add, INTRINSIC_NONE}, [INTRINSIC_REDUCE_MUL] = {term_mul, INTRINSIC_NONE},
    [INTRINSIC_REDUCE_AND] = {term_and, INTRINSIC_NONE}, [INTRINSIC_REDUCE_OR] = {term_or, INTRINSIC_NONE},
    [INTRINSIC_REDUCE_XOR] = {term_xor, INTRINSIC_NONE}, [INTRINSIC_REDUCE_SMAX] = {NULL, INTRINSIC_SMAX},
    [INTRINSIC_REDUCE_SMIN] = {NULL, INTRINSIC_SMIN},    [INTRINSIC_REDUCE_UMAX] = {NULL, INTRINSIC_UMAX},
    [INTRINSIC_REDUCE_UMIN] = {NULL, INTRINSIC_UMIN},
};

Term reduction_step(Terms *t, Intrinsic which, Term a, Term b) {
    Intrinsic extreme = reductions[which].extreme;
    return extreme ? min_or_max(t, extreme, a, b) : reductions[which].combine(t, a, b);
}

/* Each function below gives lane `index` of a result of `count` lanes. */

static SymLane reduce(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    (void)index, (void)count;
    SymValue vector = call->arguments[0];
    SymLane result = vector.lanes[0];
    for (uint32_t i = 1; i < vector.count; i++) {
        result.bits = reduction_step(e->terms, call->intrinsic, result.bits, vector.lanes[i].bits);
        result = poisoned_if(e, result, vector.lanes[i].poison);
    }
    return result;
}

static SymLane lane_of(Encoder *e, SymValue vector, uint64_t index) {
    if (index >= vector.count) refuse(e, "a vector index out of range");
    return vector.lanes[index];
}

/* The index of a scalable part counts in units of vscale. False if the part overruns the whole. */
static bool find_part(Encoder *e, const IntrinsicCall *call, uint32_t operand, const Type *part,
                      uint64_t *start) {
    uint64_t index = bits_clamped(immediate(call->inst, operand)), whole = call->arguments[0].count;
    *start = index * (part_count(e, part) / part->length);
    return index < whole && *start + part_count(e, part) <= whole;
}

static SymLane overrun(Encoder *e, const IntrinsicCall *call) {
    return poison_lane(e, call->inst->value.type->element);
}

static SymLane insert(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    (void)count;
    uint64_t start;
    if (!find_part(e, call, 2, inst_operand(call->inst, 1)->type, &start)) return overrun(e, call);
    bool is_inserted = index >= start && index - start < call->arguments[1].count;
    return lane_of(e, call->arguments[is_inserted], is_inserted ? index - start : index);
}

static SymLane extract(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    (void)count;
    uint64_t start;
    return find_part(e, call, 1, call->inst->value.type, &start)
               ? lane_of(e, call->arguments[0], start + index)
               : overrun(e, call);
}

static SymLane reverse(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    return lane_of(e, call->arguments[0], count - 1 - index);
}

static SymLane splice(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    int64_t amount = bits_to_i64(immediate(call->inst, 2));
    int64_t start = call->intrinsic == INTRINSIC_VECTOR_SPLICE_RIGHT ? count - amount
                    : amount < 0                                     ? count + amount
                                                                     : amount;
    uint64_t from = (uint64_t)start + index;
    return lane_of(e, call->arguments[from >= count], from >= count ? from - count : from);
}

static SymLane interleave(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    (void)count;
    return lane_of(e, call->arguments[index % 2], index / 2);
}

static SymLane deinterleave(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    return lane_of(e, call->arguments[0], index < count / 2 ? 2 * index : 2 * (index - count / 2) + 1);
}

static SymLane step(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    const Type *element = call->inst->value.type->element;
    if (element->width < 32 && count > 1U << element->width) refuse(e, "a step vector that wraps");
    return plain_lane(e, element, term_u64(e->terms, element->width, index));
}

static SymLane active_lane(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    (void)count;
    Terms *t = e->terms;
    SymLane base = call->arguments[0].lanes[0], limit = call->arguments[1].lanes[0];
    uint32_t wide = term_width(t, base.bits) + 16;
    Term position = term_add(t, term_zext(t, base.bits, wide), term_u64(t, wide, index));
    Term is_active = term_ult(t, position, term_zext(t, limit.bits, wide));
    return (SymLane){is_active, term_or(t, base.poison, limit.poison), NO_TERM};
}

static SymLane zero_elements(Encoder *e, const IntrinsicCall *call, uint32_t index, uint32_t count) {
    (void)index, (void)count;
    Terms *t = e->terms;
    SymValue vector = call->arguments[0];
    const Type *type = call->inst->value.type;
    if (type->width < 32 && vector.count >= 1U << type->width)
        refuse(e, "a count of lanes that does not fit its type");
    SymLane result = plain_lane(e, type, term_u64(t, type->width, vector.count));
    Term is_all_zero = call->arguments[1].lanes[0].bits;
    for (uint32_t i = vector.count; i-- > 0;) {
        Term is_zero = term_is_zero(t, vector.lanes[i].bits);
        result.bits = term_ite(t, is_zero, result.bits, term_u64(t, type->width, i));
        result = poisoned_if(e, result, vector.lanes[i].poison);
        is_all_zero = term_and(t, is_all_zero, is_zero);
    }
    return poisoned_if(e, result, is_all_zero);
}

typedef SymLane (*LaneMaker)(Encoder *, const IntrinsicCall *, uint32_t, uint32_t);

static const LaneMaker lane_makers[INTRINSIC_COUNT] = {
    [INTRINSIC_VECTOR_INSERT] = insert,
    [INTRINSIC_VECTOR_EXTRACT] = extract,
    [INTRINSIC_VECTOR_REVERSE] = reverse,
    [INTRINSIC_VECTOR_SPLICE] = splice,
    [INTRINSIC_VECTOR_SPLICE_LEFT] = splice,
    [INTRINSIC_VECTOR_SPLICE_RIGHT] = splice,
    [INTRINSIC_VECTOR_INTERLEAVE2] = interleave,
    [INTRINSIC_VECTOR_DEINTERLEAVE2] = deinterleave,
    [INTRINSIC_STEPVECTOR] = step,
    [INTRINSIC_ACTIVE_LANE_MASK] = active_lane,
    [INTRINSIC_CTTZ_ELTS] = zero_elements,
};

bool encode_vector_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result) {
    bool reduces = reductions[call->intrinsic].combine || reductions[call->intrinsic].extreme;
    LaneMaker make = reduces ? reduce : lane_makers[call->intrinsic];
    if (!make) return false;
    *result = new_value(e, scalars_of(e, call->inst->value.type).count);
    for (uint32_t i = 0; i < result->count; i++) result->lanes[i] = make(e, call, i, result->count);
    return true;
}
