#include "passes/analysis/facts.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/pointer.h"

enum { MAX_DEPTH = 6, MAX_PHI_OPERANDS = 16 };

static KnownBits known_at(const Value *value, uint32_t depth);

static KnownBits at_most(uint64_t most) {
    return (KnownBits){most ? ~(UINT64_MAX >> __builtin_clzll(most)) : UINT64_MAX, 0};
}

static KnownBits either(KnownBits a, KnownBits b) { return (KnownBits){a.zeros & b.zeros, a.ones & b.ones}; }

static uint32_t trailing_zeros(KnownBits known) {
    return ~known.zeros ? (uint32_t)__builtin_ctzll(~known.zeros) : 64;
}

/* A carry is known where the least and the greatest sum agree on it. */
static KnownBits known_sum(KnownBits a, KnownBits b, bool carry) {
    uint64_t most = ~a.zeros + ~b.zeros + carry, least = a.ones + b.ones + carry;
    uint64_t carries = ~(most ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
    uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & carries;
    return (KnownBits){~most & known, least & known};
}

static KnownBits known_product(KnownBits a, KnownBits b, uint64_t mask) {
    uint64_t most;
    bool wraps = __builtin_mul_overflow(~a.zeros & mask, ~b.zeros & mask, &most);
    return (KnownBits){(wraps ? 0 : at_most(most).zeros) | low_mask(trailing_zeros(a) + trailing_zeros(b)),
                       0};
}

static KnownBits sign_extended(KnownBits known, uint32_t width) {
    return (KnownBits){(uint64_t)as_signed(known.zeros, width), (uint64_t)as_signed(known.ones, width)};
}

static KnownBits known_shift(const Instruction *inst, KnownBits a) {
    uint32_t width = width_of(&inst->value);
    int64_t amount;
    if (!is_int_constant(operand(inst, 1), &amount) || amount < 0 || amount >= width)
        return inst->opcode == OP_SHL ? (KnownBits){low_mask(trailing_zeros(a)), 0}
                                      : at_most(~a.zeros & low_mask(width));
    uint32_t by = (uint32_t)amount;
    if (inst->opcode == OP_SHL) return (KnownBits){a.zeros << by | low_mask(by), a.ones << by};
    KnownBits moved = {a.zeros >> by, a.ones >> by};
    return inst->opcode == OP_ASHR ? sign_extended(moved, width - by)
                                   : (KnownBits){moved.zeros | ~low_mask(width - by), moved.ones};
}

static KnownBits known_binary(const Instruction *inst, uint32_t depth) {
    KnownBits a = known_at(operand(inst, 0), depth), b = known_at(operand(inst, 1), depth);
    uint64_t mask = low_mask(width_of(&inst->value));
    switch (inst->opcode) {
    case OP_AND: return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
    case OP_OR: return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
    case OP_XOR:
        return (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)};
    case OP_ADD: return known_sum(a, b, false);
    case OP_SUB: return known_sum(a, (KnownBits){b.ones, b.zeros}, true);
    case OP_MUL: return known_product(a, b, mask);
    case OP_UDIV: return at_most(~a.zeros & mask);
    case OP_UREM: return at_most(~b.zeros & mask);
    default: return is_shift(inst->opcode) ? known_shift(inst, a) : (KnownBits){0};
    }
}

static KnownBits known_cast(const Instruction *inst, uint32_t depth) {
    uint32_t width = width_of(operand(inst, 0));
    KnownBits known = known_at(operand(inst, 0), depth);
    if (inst->opcode == OP_ZEXT) known.zeros |= ~low_mask(inst->flags & FLAG_NNEG ? width - 1 : width);
    return inst->opcode == OP_SEXT ? sign_extended(known, width) : known;
}

static KnownBits known_phi(const Instruction *phi) {
    if (!phi->operands.count || phi->operands.count > MAX_PHI_OPERANDS) return (KnownBits){0};
    KnownBits known = {UINT64_MAX, UINT64_MAX};
    for (uint32_t i = 0; i < phi->operands.count; i += 2) known = either(known, known_at(operand(phi, i), 1));
    return known;
}

static KnownBits known_call(const Instruction *call, uint32_t depth) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (is_extreme(intrinsic))
        return either(known_at(operand(call, 0), depth), known_at(operand(call, 1), depth));
    return intrinsic >= INTRINSIC_CTPOP && intrinsic <= INTRINSIC_CTTZ ? at_most(width_of(&call->value))
                                                                       : (KnownBits){0};
}

static KnownBits known_load(const Instruction *load) {
    const Metadata *range = attachments_find(&load->metadata, STR("range"));
    int64_t low, high;
    if (!range || range->fields.count != 2 || !is_int_constant(metadata_field(range, 0)->value, &low) ||
        !is_int_constant(metadata_field(range, 1)->value, &high))
        return (KnownBits){0};
    return low >= 0 && low < high ? at_most((uint64_t)high - 1) : (KnownBits){0};
}

static KnownBits known_result(const Instruction *inst, uint32_t depth) {
    switch (inst->opcode) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: return known_cast(inst, depth);
    case OP_SELECT: return either(known_at(operand(inst, 1), depth), known_at(operand(inst, 2), depth));
    case OP_PHI: return depth ? known_phi(inst) : (KnownBits){0};
    case OP_CALL: return known_call(inst, depth);
    case OP_LOAD: return known_load(inst);
    default: return op_info[inst->opcode].form == FORM_BINARY ? known_binary(inst, depth) : (KnownBits){0};
    }
}

static KnownBits known_at(const Value *value, uint32_t depth) {
    if (!is_narrow_integer(value)) return (KnownBits){0};
    const Instruction *inst = as_inst(value);
    int64_t number;
    KnownBits known = is_int_constant(value, &number) ? (KnownBits){~(uint64_t)number, (uint64_t)number}
                      : inst && depth                 ? known_result(inst, depth - 1)
                                                      : (KnownBits){0};
    /* A bit that is both shows poison. */
    uint64_t mask = low_mask(width_of(value)) & ~(known.zeros & known.ones);
    return (KnownBits){known.zeros & mask, known.ones & mask};
}

KnownBits known_bits(const Value *value) { return known_at(value, MAX_DEPTH); }

bool is_nonnegative(const Value *value) { return known_bits(value).zeros & sign_mask(width_of(value)); }

bool is_nonzero(const Editor *ed, const Value *value) {
    if (value->type->kind != TYPE_POINTER) return known_bits(value).ones;
    bool null_is_invalid = !value->type->address_space && !function_has(ed, ATTR_NULL_POINTER_IS_VALID);
    for (uint32_t depth = 0; null_is_invalid && depth < MAX_DEPTH; depth++) {
        const Instruction *gep = as_gep(value);
        if (gep && gep->flags & FLAG_INBOUNDS) value = operand(gep, 0);
    }
    const Instruction *inst = as_inst(value);
    if (!inst)
        return parameter_attr(value, ATTR_NONNULL) ||
               (null_is_invalid && parameter_attr(value, ATTR_DEREFERENCEABLE));
    if (inst->call) return result_attr(inst, ATTR_NONNULL);
    return attachments_find(&inst->metadata, STR("nonnull")) ||
           (null_is_invalid && inst->opcode == OP_ALLOCA);
}

Flags ensured_flags(const Instruction *inst) {
    if (!is_narrow_integer(&inst->value)) return 0;
    uint64_t mask = low_mask(width_of(&inst->value)), most;
    KnownBits a = known_bits(operand(inst, 0)), b = known_bits(operand(inst, 1));
    uint64_t most_a = ~a.zeros & mask, most_b = ~b.zeros & mask;
    switch (inst->opcode) {
    case OP_SUB: return (a.ones >= most_b ? FLAG_NUW : 0) | ((most_a | most_b) <= mask >> 1 ? FLAG_NSW : 0);
    case OP_ADD:
        if (__builtin_add_overflow(most_a, most_b, &most)) return 0;
        break;
    case OP_MUL:
    case OP_SHL:
        if (inst->opcode == OP_SHL && most_b >= 64) return 0;
        if (__builtin_mul_overflow(most_a, inst->opcode == OP_SHL ? UINT64_C(1) << most_b : most_b, &most))
            return 0;
        break;
    default: return 0;
    }
    return most <= mask >> 1 ? FLAGS_WRAP : most <= mask ? FLAG_NUW : 0;
}

static bool passes_poison_on(const Instruction *inst, uint32_t position) {
    Form form = op_info[inst->opcode].form;
    if (inst->opcode == OP_SELECT) return position == 0;
    return (form >= FORM_BINARY && form <= FORM_COMPARE) || inst->opcode == OP_GETELEMENTPTR ||
           is_extreme(inst_intrinsic(inst));
}

bool can_make_poison(const Instruction *inst) {
    int64_t amount;
    if (is_shift(inst->opcode))
        return !is_int_constant(operand(inst, 1), &amount) || amount < 0 || amount >= width_of(&inst->value);
    switch (inst->opcode) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_ICMP:
    case OP_FCMP:
    case OP_SELECT:
    case OP_GETELEMENTPTR: return false;
    case OP_CALL:
        return !inst->call || !is_extreme(inst_intrinsic(inst)) || inst->call->result_attrs.count ||
               inst->call->argument_attrs[0].count || inst->call->argument_attrs[1].count ||
               attachments_find(&inst->metadata, STR("range"));
    default: return op_info[inst->opcode].form != FORM_BINARY;
    }
}

static bool is_well_defined_at(const Value *value, uint32_t depth) {
    if (value->kind == VALUE_SPLAT) value = ((const Constant *)value)->parts.items[0];
    if (value_is_among(value, VALUE_VARIABLE, VALUE_ZERO)) return true;
    const Instruction *inst = as_inst(value);
    if (!inst) return parameter_attr(value, ATTR_NOUNDEF) || parameter_attr(value, ATTR_DEREFERENCEABLE);
    if (inst->opcode == OP_FREEZE || inst->opcode == OP_ALLOCA ||
        attachments_find(&inst->metadata, STR("noundef")) || (inst->call && result_attr(inst, ATTR_NOUNDEF)))
        return true;
    if (!depth || inst->flags & ~(Flags)FLAGS_TAIL || can_make_poison(inst)) return false;
    FOR_EACH (used, &inst->operands)
        if (!is_well_defined_at(*used, depth - 1)) return false;
    return true;
}

bool is_well_defined(const Value *value) { return is_well_defined_at(value, MAX_DEPTH); }

static bool needs_defined(const Instruction *inst, uint32_t position) {
    if (inst->call)
        return position < inst->call->argument_count && argument_attr(inst, position, ATTR_NOUNDEF);
    if (inst->opcode == OP_LOAD || inst->opcode == OP_STORE) return position == pointer_position(inst);
    return is_division(inst->opcode) ? position == 1 : inst->opcode == OP_BR || inst->opcode == OP_SWITCH;
}

bool must_not_be_poison(Editor *ed, const Instruction *inst) {
    IntMap poisoned = {0};
    set_add(ed->arena, &poisoned, inst);
    for (const Instruction *user = inst->next; user; user = user->next) {
        for (uint32_t i = 0; i < user->operands.count; i++) {
            if (!set_has(&poisoned, operand(user, i))) continue;
            if (needs_defined(user, i)) return true;
            if (passes_poison_on(user, i)) set_add(ed->arena, &poisoned, user);
        }
        if (!all_continue(user, user->next)) break;
    }
    return false;
}
