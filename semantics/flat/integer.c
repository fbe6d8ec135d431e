/* semantics/flat/integer.c: the instructions on integers and pointers, in the form that a processor gives
 * them. */
#include "semantics/flat/internal.h"
#include "smt/population.h"
#include "smt/quotient.h"

static bool is_signed_division(Opcode opcode) { return opcode == OP_SDIV || opcode == OP_SREM; }

Term division_is_defined(Terms *t, Opcode opcode, Term a, Term b) {
    Term faults = term_is_zero(t, b);
    if (is_signed_division(opcode)) {
        uint32_t width = term_width(t, a);
        Term least = term_shl(t, term_u64(t, width, 1), term_u64(t, width, width - 1));
        faults = term_or(t, faults, term_and(t, term_eq(t, b, term_i64(t, width, -1)), term_eq(t, a, least)));
    }
    return term_not(t, faults);
}

Term divided(Terms *t, Opcode opcode, Term a, Term b) {
    if (!term_is_constant(t, b, NULL)) return binary_result(t, opcode, a, b);
    if (opcode == OP_UREM || opcode == OP_SREM) return remainder_by_constant(t, opcode == OP_SREM, a, b);
    return quotient_recognized(t, binary_result(t, opcode, a, b));
}

/* llc multiplies by the inverse, but not at every level of optimization. That both give the same always
 * holds, and is required only because a solver cannot find it out in time. */
static Term exact_quotient(const Computation *c, Term a, Bits divisor, Term quotient) {
    Terms *t = c->t;
    Term product = quotient_of_multiple(t, is_signed_division(c->inst->opcode), a, divisor);
    Term is_inexact = binary_breaks(t, c->inst->opcode, FLAG_EXACT, a, term_constant(t, divisor));
    c->flat->require(c->flat->context, term_or(t, is_inexact, term_eq(t, product, quotient)));
    return product;
}

static FlatLane division(const Computation *c, FlatLane a, FlatLane b) {
    Terms *t = c->t;
    Opcode opcode = c->inst->opcode;
    Term is_defined = term_and(t, term_not(t, b.poison), division_is_defined(t, opcode, a.bits, b.bits));
    c->flat->require(c->flat->context, is_defined);
    Term bits = divided(t, opcode, a.bits, b.bits);
    if (opcode == OP_SDIV) spell_signed_quotient(c, a.bits, b.bits, bits);
    Bits divisor;
    if (c->inst->flags & FLAG_EXACT && term_is_constant(t, b.bits, &divisor) && !bits_is_zero(divisor))
        bits = exact_quotient(c, a.bits, divisor, bits);
    return (FlatLane){.bits = bits, .poison = a.poison};
}

/* The bits of the amount that the processor looks at. */
static Term masked_amount(Terms *t, Term amount) {
    uint32_t width = term_width(t, amount);
    if (width != 8 && width != 16 && width != 32 && width != 64) return amount;
    return term_and(t, amount, term_u64(t, width, width == 64 ? 63 : 31));
}

FlatLane flat_binary(const Computation *c, uint32_t lane) {
    Terms *t = c->t;
    Opcode opcode = c->inst->opcode;
    FlatLane a = operand_lane(c, 0, lane), b = operand_lane(c, 1, lane), result;
    if (opcode >= OP_UDIV && opcode <= OP_SREM) {
        result = division(c, a, b);
    } else if (opcode >= OP_SHL && opcode <= OP_ASHR) {
        uint32_t width = term_width(t, a.bits);
        Term is_long = term_ult(t, term_u64(t, width, width - 1), b.bits);
        b.bits = masked_amount(t, b.bits);
        result =
            lane_poisoned_if(t, computed_lane(c, lane, binary_result(t, opcode, a.bits, b.bits)), is_long);
        if (opcode == OP_SHL) spell_left_shift(c, lane, result.bits);
        if (opcode == OP_LSHR) result.bits = population_recognized(t, result.bits);
    } else if (opcode == OP_ADD || opcode == OP_SUB) {
        result = computed_lane(c, lane, spelled_sum(t, opcode, a.bits, b.bits));
    } else if (opcode == OP_MUL) {
        result = computed_lane(c, lane, spelled_product(c, a.bits, b.bits));
    } else {
        result = computed_lane(c, lane, binary_result(t, opcode, a.bits, b.bits));
    }
    /* A program may spell a division as a code generator does. */
    if (opcode == OP_ADD || opcode == OP_SUB || opcode == OP_AND || opcode == OP_LSHR || opcode == OP_ASHR)
        result.bits = quotient_recognized(t, result.bits);
    if (!c->inst->flags) return result;
    return lane_poisoned_if(t, result, binary_breaks(t, opcode, c->inst->flags, a.bits, b.bits));
}

FlatLane flat_icmp(const Computation *c, uint32_t lane) {
    Terms *t = c->t;
    Term a = operand_lane(c, 0, lane).bits, b = operand_lane(c, 1, lane).bits;
    FlatLane result = computed_lane(c, lane, integers_compared(t, c->inst->predicate, a, b));
    if (!(c->inst->flags & FLAG_SAMESIGN)) return result;
    return lane_poisoned_if(t, result, term_xor(t, term_is_negative(t, a), term_is_negative(t, b)));
}

FlatLane flat_integer_cast(const Computation *c, uint32_t lane) {
    Terms *t = c->t;
    FlatLane a = operand_lane(c, 0, lane);
    Flags flags = c->inst->flags;
    uint32_t from = term_width(t, a.bits), to = flat_width(type_scalar(c->inst->value.type));
    Term bits = (c->inst->opcode == OP_SEXT ? term_sext : term_zext)(t, a.bits, to);
    bool keeps_root = from == to && (c->flat->roots_pass_integers || c->inst->opcode != OP_INTTOPTR);
    FlatLane result = {bits, a.poison, false, keeps_root ? a.root : 0};
    if (flags & FLAG_NNEG) result = lane_poisoned_if(t, result, term_is_negative(t, a.bits));
    if (flags & FLAG_NUW) result = lane_poisoned_if(t, result, term_ne(t, term_zext(t, bits, from), a.bits));
    if (flags & FLAG_NSW) result = lane_poisoned_if(t, result, term_ne(t, term_sext(t, bits, from), a.bits));
    return result;
}

FlatLane flat_offset(const Computation *c, uint32_t lane) {
    Terms *t = c->t;
    const Layout *layout = &c->flat->module->layout;
    const Type *type = c->inst->element_type;
    FlatLane base = operand_lane(c, 0, lane), result = computed_lane(c, lane, base.bits);
    uint32_t width = term_width(t, base.bits);
    result.root = base.root;
    if (type_holds_scalable(type)) flat_refuse(c->flat, "a scalable vector");
    for (uint32_t i = 1; i < c->operand_count; i++) {
        Term index = term_sext(t, operand_lane(c, i, lane).bits, width), offset;
        Bits field;
        if (i > 1 && type->kind == TYPE_STRUCT && term_is_constant(t, index, &field)) {
            offset = term_u64(t, width, layout_field_offset(layout, type, (uint32_t)field.word));
            type = type_part(type, field.word);
        } else {
            bool is_in_vector = i > 1 && type->kind == TYPE_VECTOR;
            if (i > 1) type = type->element;
            uint64_t stride = layout_alloc_size(layout, type);
            if (is_in_vector && 8 * stride != flat_width(type))
                flat_refuse(c->flat, "the address of a lane that does not fill its bytes");
            offset = term_mul(t, index, term_u64(t, width, stride));
        }
        result.bits = term_add(t, result.bits, offset);
    }
    return result;
}
