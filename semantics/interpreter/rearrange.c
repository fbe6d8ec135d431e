#include "semantics/interpreter/rearrange.h"

#include "semantics/interpreter/cells.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/space.h"

static uint32_t lanes_in(const Use *use, uint32_t operand) { return use->recipe->operands[operand].count; }
static Bits immediate(const Use *use, uint32_t operand) {
    return use->recipe->operands[operand].lanes[0].bits;
}

Lane rule_select(Use *use, uint32_t lane) {
    Lane condition;
    if (!use_operands(use, lane, 1, &condition)) return condition;
    return use_operand(use, condition.bits.word ? 1 : 2, lane);
}

Lane rule_bitcast(Use *use, uint32_t lane) {
    Machine *m = use->m;
    uint32_t count = lanes_in(use, 0);
    if (count == use->recipe->shape->count) return use_operand(use, 0, lane);
    const LaneShape *shape = &use->recipe->shape->lanes[lane];
    uint32_t from_width = use->recipe->operands[0].lanes[0].bits.width;
    uint64_t *words = NEW_ARRAY(&m->heap, uint64_t, bits_word_count(shape->width));
    for (uint32_t done = 0, size; done < shape->width; done += size) {
        uint32_t position = (shape->low + done) / from_width, bit = (shape->low + done) % from_width;
        Lane from = use_operand(use, 0, m->layout->is_big_endian ? count - 1 - position : position);
        if (is_poison(from)) return from;
        size = from_width - bit < 64 ? from_width - bit : 64;
        if (size > shape->width - done) size = shape->width - done;
        put_bits(words, done, bits_extract(NULL, from.bits, bit, size).word);
    }
    return lane_of(bits_from_words(&m->heap, shape->width, words, bits_word_count(shape->width)));
}

/* Poison unless the operand names a lane of the first one. */
static Lane element_index(Use *use, uint32_t operand) {
    Lane index = use_operand(use, operand, 0);
    if (is_poison(index) || bits_clamped(index.bits) < lanes_in(use, 0)) return index;
    return use_poison(use, NO_FLAG, "the index %s is not below %u", number_of(use->m, index.bits, false),
                      lanes_in(use, 0));
}

Lane rule_extractelement(Use *use, uint32_t lane) {
    Lane index = element_index(use, 1);
    return is_poison(index) ? index : use_operand(use, 0, lane + (uint32_t)bits_clamped(index.bits));
}

/* The first operand, with the second laid over it from lane `start` on. */
static Lane overlay(Use *use, uint32_t lane, uint64_t start) {
    bool is_covered = lane >= start && lane - start < lanes_in(use, 1);
    return is_covered ? use_operand(use, 1, lane - (uint32_t)start) : use_operand(use, 0, lane);
}

Lane rule_insertelement(Use *use, uint32_t lane) {
    Lane index = element_index(use, 2);
    return is_poison(index) ? index : overlay(use, lane, bits_clamped(index.bits));
}

Lane rule_shufflevector(Use *use, uint32_t lane) {
    Lane mask = use->recipe->operands[2].lanes[lane];
    uint32_t count = lanes_in(use, 0);
    if (mask.state != LANE_DEFINED || mask.bits.word >= 2 * count)
        return use_poison(use, NO_FLAG, "lane %u of the mask picks nothing", lane);
    return use_operand_anew(use, (uint32_t)mask.bits.word / count, (uint32_t)mask.bits.word % count);
}

Lane rule_extractvalue(Use *use, uint32_t lane) {
    return use_operand(use, 0, shape_member_start(use->m, use->recipe->inst) + lane);
}

Lane rule_insertvalue(Use *use, uint32_t lane) {
    return overlay(use, lane, shape_member_start(use->m, use->recipe->inst));
}

Lane rule_first_operand(Use *use, uint32_t lane) { return use_operand(use, 0, lane); }

static bool part_fits(uint64_t start, uint32_t part, uint32_t whole) {
    return start <= whole && part <= whole - start;
}

static Lane part_overruns(Use *use) { return use_poison(use, NO_FLAG, "the index is out of range"); }

Lane rule_vector_insert(Use *use, uint32_t lane) {
    uint64_t start =
        scaled_size(use->m, inst_operand(use->recipe->inst, 1)->type, bits_clamped(immediate(use, 2)));
    return part_fits(start, lanes_in(use, 1), lanes_in(use, 0)) ? overlay(use, lane, start)
                                                                : part_overruns(use);
}

Lane rule_vector_extract(Use *use, uint32_t lane) {
    uint64_t start = scaled_size(use->m, use->recipe->inst->value.type, bits_clamped(immediate(use, 1)));
    if (!part_fits(start, use->recipe->shape->count, lanes_in(use, 0))) return part_overruns(use);
    return use_operand(use, 0, (uint32_t)start + lane);
}

Lane rule_vector_reverse(Use *use, uint32_t lane) { return use_operand(use, 0, lanes_in(use, 0) - 1 - lane); }

Lane rule_vector_splice(Use *use, uint32_t lane) {
    Intrinsic intrinsic = inst_intrinsic(use->recipe->inst);
    uint32_t count = lanes_in(use, 0);
    Bits amount = immediate(use, 2);
    uint64_t start = bits_clamped(amount);
    if (intrinsic == INTRINSIC_VECTOR_SPLICE_RIGHT) start = count - start;
    if (intrinsic == INTRINSIC_VECTOR_SPLICE && bits_is_negative(amount))
        start = count + (uint64_t)bits_to_i64(amount);
    if (start > count) return part_overruns(use);
    uint32_t from = (uint32_t)start + lane;
    return use_operand(use, from / count, from % count);
}

Lane rule_interleave(Use *use, uint32_t lane) { return use_operand(use, lane % 2, lane / 2); }

Lane rule_deinterleave(Use *use, uint32_t lane) {
    uint32_t half = lanes_in(use, 0) / 2;
    return use_operand(use, 0, lane % half * 2 + lane / half);
}
