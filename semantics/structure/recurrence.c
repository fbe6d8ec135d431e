#include "semantics/structure/recurrence.h"

enum { MAX_CHAIN = 80 };

bool region_defines(const Region *cycle, const Value *value) {
    return as_instruction(value) && region_holds(cycle, as_instruction(value)->block);
}

static bool is_literal(const Value *value, int64_t *number) {
    if (value->kind == VALUE_SPLAT) value = as_constant(value)->parts.items[0];
    if (value->kind != VALUE_INTEGER) return false;
    *number = bits_to_i64(as_constant(value)->bits);
    return true;
}

static bool add_part(const Region *cycle, Increment *sum, const Value *part, int64_t scale) {
    int64_t number;
    if (is_literal(part, &number)) {
        sum->constant = (int64_t)((uint64_t)sum->constant + (uint64_t)number * (uint64_t)scale);
        return true;
    }
    if (region_defines(cycle, part) || (sum->amount && sum->amount != part) ||
        part->type->kind != TYPE_INTEGER)
        return false;
    sum->amount = part;
    sum->scale = (int64_t)((uint64_t)sum->scale + (uint64_t)scale);
    return true;
}

/* The operand that the instruction adds something known to, or NULL. */
static const Value *step_back(const Region *cycle, const Instruction *inst, Increment *sum) {
    if (inst->operands.count != 2 || inst->opcode == OP_PHI) return NULL;
    const Value *first = inst_operand(inst, 0), *second = inst_operand(inst, 1);
    if (inst->opcode == OP_GETELEMENTPTR) {
        const Layout *layout = &inst->block->function->global.module->layout;
        if (type_holds_scalable(inst->element_type)) return NULL;
        int64_t stride = (int64_t)layout_alloc_size(layout, inst->element_type);
        return add_part(cycle, sum, second, stride) ? first : NULL;
    }
    if (inst->opcode == OP_SUB) return add_part(cycle, sum, second, -1) ? first : NULL;
    if (inst->opcode != OP_ADD && !(inst->opcode == OP_OR && inst->flags & FLAG_DISJOINT)) return NULL;
    return add_part(cycle, sum, second, 1) ? first : add_part(cycle, sum, first, 1) ? second : NULL;
}

/* Follows sums back from the value, and gives what they start from. */
static const Value *base_of(const Region *cycle, const Value *value, Increment *sum) {
    for (uint32_t i = 0; i < MAX_CHAIN && region_defines(cycle, value); i++) {
        const Value *earlier = step_back(cycle, as_instruction(value), sum);
        if (!earlier) break;
        value = earlier;
    }
    return value;
}

const Value *counter_under(const Region *cycle, const Value *value) {
    for (uint32_t i = 0; i < MAX_CHAIN; i++) {
        const Instruction *inst = as_instruction(base_of(cycle, value, &(Increment){0}));
        if (!inst || !region_holds(cycle, inst->block)) return NULL;
        if (inst->opcode == OP_PHI) return inst->block == cycle->block ? &inst->value : NULL;
        if (op_info[inst->opcode].form != FORM_CAST) return NULL;
        value = inst_operand(inst, 0);
    }
    return NULL;
}

const Value *phi_input(const Region *cycle, const Instruction *phi, bool from_inside) {
    for (uint32_t i = 0; i + 1 < phi->operands.count; i += 2)
        if (region_holds(cycle, as_block(inst_operand(phi, i + 1))) == from_inside)
            return inst_operand(phi, i);
    return NULL;
}

Increment increment_of(const Region *cycle, const Instruction *phi) {
    Increment sum = {0};
    const Value *next = phi->opcode == OP_PHI ? phi_input(cycle, phi, true) : NULL;
    sum.is_known = next && base_of(cycle, next, &sum) == &phi->value;
    return sum;
}

static bool compares_as(Predicate predicate, Bits a, Bits b) {
    if (predicate == PREDICATE_EQ || predicate == PREDICATE_NE)
        return bits_equal(a, b) == (predicate == PREDICATE_EQ);
    bool (*is_less)(Bits, Bits) = predicate >= PREDICATE_SGT ? bits_slt : bits_ult;
    const bool outcomes[] = {is_less(b, a), !is_less(a, b), is_less(a, b), !is_less(b, a)};
    return outcomes[(predicate - PREDICATE_UGT) % COUNT_OF(outcomes)];
}

static uint32_t trips_by(const Region *cycle, const Instruction *branch, uint32_t limit) {
    const Instruction *test = as_instruction(inst_operand(branch, 0));
    int64_t start, bound;
    if (!test || test->opcode != OP_ICMP || !is_literal(inst_operand(test, 1), &bound)) return 0;
    Increment offset = {0};
    const Instruction *phi = as_instruction(base_of(cycle, inst_operand(test, 0), &offset));
    if (!phi || phi->block != cycle->block || phi->value.type->width > 64) return 0;
    Increment step = increment_of(cycle, phi);
    const Value *first = step.is_known ? phi_input(cycle, phi, false) : NULL;
    if (!first || !is_literal(first, &start) || step.amount || offset.amount) return 0;
    uint32_t width = phi->value.type->width;
    for (uint32_t trips = 1; trips <= limit; trips++) {
        uint64_t tested = (uint64_t)start + (uint64_t)offset.constant + (trips - 1) * (uint64_t)step.constant;
        bool holds = compares_as(test->predicate, bits_from_u64(NULL, width, tested),
                                 bits_from_i64(NULL, width, bound));
        if (!region_holds(cycle, as_block(inst_operand(branch, holds ? 1 : 2)))) return trips;
    }
    return 0;
}

uint32_t constant_trip_count(const Region *cycle, uint32_t limit) {
    FOR_EACH (block, &cycle->members) {
        const Instruction *branch = (*block)->last;
        uint32_t trips =
            branch->opcode == OP_BR && branch->operands.count > 1 ? trips_by(cycle, branch, limit) : 0;
        if (trips) return trips;
    }
    return 0;
}
