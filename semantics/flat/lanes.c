/* semantics/flat/lanes.c: the instructions that pick, move and regroup lanes. */
#include "semantics/flat/internal.h"

/* A side that may have any bits takes the other's, as a code generator has it. */
static FlatLane chosen(Terms *t, Term condition, FlatLane then, FlatLane otherwise) {
    if (term_is_constant(t, condition, NULL)) return term_is_true(t, condition) ? then : otherwise;
    Term bits = then.is_undef        ? otherwise.bits
                : otherwise.is_undef ? then.bits
                                     : term_ite(t, condition, then.bits, otherwise.bits);
    return (FlatLane){bits, term_ite(t, condition, then.poison, otherwise.poison), false,
                      then.root == otherwise.root ? then.root : 0};
}

static void select_lanes(const Computation *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        FlatLane condition = operand_lane(c, 0, i);
        FlatLane lane = chosen(c->t, condition.bits, operand_lane(c, 1, i), operand_lane(c, 2, i));
        lane.is_undef = false;
        lane = under_float_flags(c, type_scalar(c->inst->value.type), lane);
        c->result[i] = lane_poisoned_if(c->t, lane, condition.poison);
    }
}

static void regroup(const Computation *c) {
    Terms *t = c->t;
    FlatValue from = c->operands[0];
    if (from.count == c->count) {
        memcpy(c->result, from.lanes, c->count * sizeof *c->result);
        return;
    }
    uint32_t width = flat_width(type_scalar(c->inst->value.type)),
             from_width = flat_width(operand_scalar(c, 0));
    for (uint32_t i = 0; i < c->count; i++) {
        uint64_t low = (uint64_t)i * width, first = low / from_width;
        FlatLane lane = {.bits = from.lanes[first].bits, .poison = from.lanes[first].poison};
        for (uint64_t j = first + 1; j * from_width < low + width; j++) {
            lane.bits = term_concat(t, from.lanes[j].bits, lane.bits);
            lane = lane_poisoned_if(t, lane, from.lanes[j].poison);
        }
        lane.bits = term_extract(t, lane.bits, (uint32_t)(low - first * from_width), width);
        c->result[i] = lane;
    }
}

/* The index as a code generator clamps it, and when it makes poison. */
static FlatLane lane_index(const Computation *c, uint32_t operand) {
    Terms *t = c->t;
    FlatLane index = c->operands[operand].lanes[0];
    uint32_t count = c->operands[0].count;
    if (term_width(t, index.bits) < 32) index.bits = term_zext(t, index.bits, 32);
    Term last = term_u64(t, term_width(t, index.bits), count - 1);
    index = lane_poisoned_if(t, index, term_ult(t, last, index.bits));
    if (!(count & (count - 1))) index.bits = term_and(t, index.bits, last);
    return index;
}

static Term is_lane(Terms *t, FlatLane index, uint32_t lane) {
    return term_eq(t, index.bits, term_u64(t, term_width(t, index.bits), lane));
}

static void extract_element(const Computation *c) {
    FlatValue vector = c->operands[0];
    FlatLane index = lane_index(c, 1), lane = vector.lanes[vector.count - 1];
    for (uint32_t i = vector.count - 1; i-- > 0;)
        lane = chosen(c->t, is_lane(c->t, index, i), vector.lanes[i], lane);
    c->result[0] = lane_poisoned_if(c->t, lane, index.poison);
}

static void insert_element(const Computation *c) {
    FlatLane index = lane_index(c, 2);
    for (uint32_t i = 0; i < c->count; i++) {
        FlatLane lane =
            chosen(c->t, is_lane(c->t, index, i), c->operands[1].lanes[0], c->operands[0].lanes[i]);
        c->result[i] = lane_poisoned_if(c->t, lane, index.poison);
    }
}

static void shuffle(const Computation *c) {
    uint32_t count = c->operands[0].count;
    for (uint32_t i = 0; i < c->count; i++) {
        FlatLane mask = c->operands[2].lanes[i];
        Bits pick;
        if (mask.is_undef || !term_is_constant(c->t, mask.bits, &pick) || pick.word >= 2 * (uint64_t)count)
            c->result[i] = flat_uniform_lane(c->t, VALUE_POISON, flat_width(operand_scalar(c, 0)));
        else
            c->result[i] = c->operands[pick.word >= count].lanes[pick.word % count];
    }
}

/* The first lane of the member that the instruction's indices name. */
static uint32_t first_of_member(const Computation *c) {
    const Type *type = inst_operand(c->inst, 0)->type;
    uint32_t first = 0;
    FOR_EACH (index, &c->inst->indices) {
        for (uint32_t i = 0; i < *index; i++) first += flat_lane_count(c->flat, type_part(type, i));
        type = type_part(type, *index);
    }
    return first;
}

static void extract_member(const Computation *c) {
    for (uint32_t i = 0, first = first_of_member(c); i < c->count; i++)
        c->result[i] = c->operands[0].lanes[first + i];
}

static void insert_member(const Computation *c) {
    FlatValue member = c->operands[1];
    for (uint32_t i = 0, first = first_of_member(c); i < c->count; i++)
        c->result[i] =
            i >= first && i - first < member.count ? member.lanes[i - first] : c->operands[0].lanes[i];
}

void flat_move_lanes(const Computation *c) {
    static void (*const movers[OP_COUNT])(const Computation *) = {[OP_SELECT] = select_lanes,
                                                                  [OP_BITCAST] = regroup,
                                                                  [OP_EXTRACTELEMENT] = extract_element,
                                                                  [OP_INSERTELEMENT] = insert_element,
                                                                  [OP_SHUFFLEVECTOR] = shuffle,
                                                                  [OP_EXTRACTVALUE] = extract_member,
                                                                  [OP_INSERTVALUE] = insert_member};
    movers[c->inst->opcode](c);
}
