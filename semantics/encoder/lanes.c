/* semantics/encoder/lanes.c: the instructions that pick, move and regroup lanes. */
#include "semantics/encoder/internal.h"

SymValue encode_bitcast(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    SymValue from = use_operand(e, inst, 0);
    Shape shape = scalars_of(e, inst->value.type);
    if (shape.count == from.count) return from;
    uint32_t width = scalar_width(e, shape.scalars[0]), from_width = term_width(t, from.lanes[0].bits);
    Term packed = pack_lanes(e, from, false);
    SymValue result = new_value(e, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        SymLane lane = plain_lane(e, shape.scalars[i],
                                  term_extract(t, packed, packed_position(e, i, shape.count, width), width));
        for (uint32_t j = i * width / from_width; j * from_width < (i + 1) * width; j++)
            lane = poisoned_if(e, lane, from.lanes[j].poison);
        result.lanes[i] = lane;
    }
    return result;
}

SymValue encode_select(Encoder *e, const Instruction *inst) {
    SymValue condition = use_operand(e, inst, 0), a = use_operand(e, inst, 1), b = use_operand(e, inst, 2);
    SymValue result = new_value(e, a.count);
    for (uint32_t i = 0; i < a.count; i++) {
        SymLane picks = lane_or_scalar(condition, i);
        result.lanes[i] = poisoned_if(e, select_lane(e, picks.bits, a.lanes[i], b.lanes[i]), picks.poison);
    }
    return result;
}

/* An index is widened, so that every lane's number fits it. */
static Term index_bits(Encoder *e, SymLane index) {
    return term_width(e->terms, index.bits) < 16 ? term_zext(e->terms, index.bits, 16) : index.bits;
}

static Term index_is(Encoder *e, SymLane index, uint32_t lane) {
    Term bits = index_bits(e, index);
    return term_eq(e->terms, bits, term_u64(e->terms, term_width(e->terms, bits), lane));
}

static Term index_is_bad(Encoder *e, SymLane index, uint32_t count) {
    Terms *t = e->terms;
    Term bits = index_bits(e, index);
    return term_or(t, index.poison, term_ule(t, term_u64(t, term_width(t, bits), count), bits));
}

SymValue encode_extractelement(Encoder *e, const Instruction *inst) {
    SymValue vector = use_operand(e, inst, 0);
    SymLane index = use_operand(e, inst, 1).lanes[0], lane = vector.lanes[0];
    for (uint32_t i = 1; i < vector.count; i++)
        lane = select_lane(e, index_is(e, index, i), vector.lanes[i], lane);
    return single_lane(e, poisoned_if(e, lane, index_is_bad(e, index, vector.count)));
}

SymValue encode_insertelement(Encoder *e, const Instruction *inst) {
    SymValue vector = use_operand(e, inst, 0), result = new_value(e, vector.count);
    SymLane element = use_operand(e, inst, 1).lanes[0], index = use_operand(e, inst, 2).lanes[0];
    Term is_bad = index_is_bad(e, index, vector.count);
    for (uint32_t i = 0; i < vector.count; i++)
        result.lanes[i] =
            poisoned_if(e, select_lane(e, index_is(e, index, i), element, vector.lanes[i]), is_bad);
    return result;
}

SymValue encode_shufflevector(Encoder *e, const Instruction *inst) {
    SymValue first = use_operand(e, inst, 0), second = use_operand(e, inst, 1),
             mask = use_operand(e, inst, 2);
    SymValue result = new_value(e, mask.count);
    for (uint32_t i = 0; i < mask.count; i++) {
        Bits pick;
        if (!term_is_false(e->terms, mask.lanes[i].poison) ||
            !term_is_constant(e->terms, mask.lanes[i].bits, &pick) ||
            pick.word >= 2 * (uint64_t)first.count) {
            result.lanes[i] = poison_lane(e, inst->value.type->element);
            continue;
        }
        SymLane *lane =
            pick.word < first.count ? &first.lanes[pick.word] : &second.lanes[pick.word - first.count];
        result.lanes[i] = used_again(e, (SymValue){lane, 1}).lanes[0];
    }
    return result;
}

/* The first lane of the member that the instruction's indices name. */
static uint32_t member_start(Encoder *e, const Instruction *inst) {
    const Type *type = inst_operand(inst, 0)->type;
    uint32_t start = 0;
    FOR_EACH (index, &inst->indices) {
        for (uint32_t i = 0; i < *index; i++) start += scalars_of(e, type_part(type, i)).count;
        type = type_part(type, *index);
    }
    return start;
}

SymValue encode_extractvalue(Encoder *e, const Instruction *inst) {
    SymValue aggregate = use_operand(e, inst, 0);
    return copy_lanes(e, aggregate, member_start(e, inst), scalars_of(e, inst->value.type).count);
}

SymValue encode_insertvalue(Encoder *e, const Instruction *inst) {
    SymValue aggregate = use_operand(e, inst, 0), member = use_operand(e, inst, 1);
    SymValue result = copy_lanes(e, aggregate, 0, aggregate.count);
    uint32_t start = member_start(e, inst);
    for (uint32_t i = 0; i < member.count; i++) result.lanes[start + i] = member.lanes[i];
    return result;
}
