#include "semantics/interpreter/arithmetic.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pointer.h"

#include <inttypes.h>

static const Flag wrap_flags[] = {FLAG_NUW, FLAG_NSW};

Bits wrapped(Machine *m, Opcode opcode, Bits a, Bits b) {
    if (opcode == OP_MUL) return spend_on_product(m, a.width) ? bits_mul(&m->heap, a, b) : a;
    return (opcode == OP_ADD ? bits_add : bits_sub)(&m->heap, a, b);
}

bool fits_in(Machine *m, Bits a, uint32_t width, bool is_signed) {
    Bits magnitude = is_signed && bits_is_negative(a) ? bits_not(&m->heap, a) : a;
    return a.width - bits_leading_zeros(magnitude) + is_signed <= width;
}

bool wraps(Machine *m, Opcode opcode, bool is_signed, Bits a, Bits b) {
    if (opcode == OP_MUL) {
        Bits (*extend)(Arena *, Bits, uint32_t) = is_signed ? bits_sext : bits_zext;
        Bits exact = wrapped(m, opcode, extend(&m->heap, a, 2 * a.width), extend(&m->heap, b, 2 * a.width));
        return !fits_in(m, exact, a.width, is_signed);
    }
    /* It wraps exactly if the result moves the wrong way from `a`. */
    Bits result = wrapped(m, opcode, a, b);
    bool should_rise = (opcode == OP_ADD) != (is_signed && bits_is_negative(b));
    return should_rise ? is_less(result, a, is_signed) : is_less(a, result, is_signed);
}

bool shift_fits(Machine *m, Bits a, uint64_t amount, bool is_signed) {
    return fits_in(m, a, a.width - (uint32_t)amount, is_signed);
}

static Lane wrap_poison(Use *use, Flag flag, const char *symbol, const Lane *in) {
    bool is_signed = flag == FLAG_NSW;
    return use_poison(use, flag, "%s %s %s wraps", number_of(use->m, in[0].bits, is_signed), symbol,
                      number_of(use->m, in[1].bits, is_signed));
}

Lane kernel_wrapping(Use *use, const Lane *in) {
    const Instruction *inst = use->recipe->inst;
    for (size_t i = 0; i < COUNT_OF(wrap_flags); i++) {
        Flag flag = wrap_flags[i];
        if (inst->flags & flag && wraps(use->m, inst->opcode, flag == FLAG_NSW, in[0].bits, in[1].bits))
            return wrap_poison(use, flag,
                               inst->opcode == OP_ADD   ? "+"
                               : inst->opcode == OP_SUB ? "-"
                                                        : "*",
                               in);
    }
    return lane_of(wrapped(use->m, inst->opcode, in[0].bits, in[1].bits));
}

static bool divides_signed(const Instruction *inst) {
    return inst->opcode == OP_SDIV || inst->opcode == OP_SREM;
}

static bool check_divisor(Machine *m, Lane divisor) {
    if (is_poison(divisor)) return undefined(m, divisor.origin, "division by poison");
    return !bits_is_zero(divisor.bits) || undefined(m, NULL, "division by zero");
}

static bool check_dividend_of_minus_one(Machine *m, Lane dividend) {
    if (is_poison(dividend)) return undefined(m, dividend.origin, "division of poison by -1");
    return !is_least_signed(dividend.bits) ||
           undefined(m, NULL, "division of %s by -1 overflows", number_of(m, dividend.bits, true));
}

bool check_division(Machine *m, const Recipe *recipe) {
    Use use = {.m = m};
    for (uint32_t i = 0; i < recipe->shape->count; i++) {
        Lane divisor = use_pull(&use, &recipe->operands[1], i);
        if (!check_divisor(m, divisor)) return false;
        if (divides_signed(recipe->inst) && bits_is_all_ones(divisor.bits) &&
            !check_dividend_of_minus_one(m, use_pull(&use, &recipe->operands[0], i)))
            return false;
    }
    return !m->has_stopped;
}

/* A later use may draw operands that the division itself could have drawn, and is then as undefined. */
static void check_division_again(Use *use, const Lane *in) {
    Machine *m = use->m;
    const Value *user = m->current;
    m->current = use->recipe->origin;
    if (check_divisor(m, in[1]) && divides_signed(use->recipe->inst) && bits_is_all_ones(in[1].bits))
        check_dividend_of_minus_one(m, in[0]);
    m->current = user;
}

Lane kernel_divide(Use *use, const Lane *in) {
    Machine *m = use->m;
    const Instruction *inst = use->recipe->inst;
    Bits a = in[0].bits, b = in[1].bits;
    bool is_signed = divides_signed(inst);
    if (!use->is_probe) check_division_again(use, in);
    if (!spend_on_product(m, 8 * a.width)) return in[0];
    Bits (*remainder)(Arena *, Bits, Bits) = is_signed ? bits_srem : bits_urem;
    if (inst->opcode == OP_UREM || inst->opcode == OP_SREM) return lane_of(remainder(&m->heap, a, b));
    if (inst->flags & FLAG_EXACT && !bits_is_zero(remainder(&m->heap, a, b)))
        return use_poison(use, FLAG_EXACT, "%s is not a multiple of %s", number_of(m, a, is_signed),
                          number_of(m, b, is_signed));
    return lane_of((is_signed ? bits_sdiv : bits_udiv)(&m->heap, a, b));
}

Lane shift_too_far(Use *use, Bits amount) {
    return use_poison(use, NO_FLAG, "the shift by %s is not below %u", number_of(use->m, amount, false),
                      amount.width);
}

Lane kernel_shift_left(Use *use, const Lane *in) {
    uint64_t amount = bits_clamped(in[1].bits);
    if (amount >= in[0].bits.width) return shift_too_far(use, in[1].bits);
    for (size_t i = 0; i < COUNT_OF(wrap_flags); i++) {
        Flag flag = wrap_flags[i];
        if (use->recipe->inst->flags & flag && !shift_fits(use->m, in[0].bits, amount, flag == FLAG_NSW))
            return wrap_poison(use, flag, "<<", in);
    }
    return lane_of(bits_shl(&use->m->heap, in[0].bits, amount));
}

Lane kernel_shift_right(Use *use, const Lane *in) {
    const Instruction *inst = use->recipe->inst;
    bool is_signed = inst->opcode == OP_ASHR;
    uint64_t amount = bits_clamped(in[1].bits);
    if (amount >= in[0].bits.width) return shift_too_far(use, in[1].bits);
    if (inst->flags & FLAG_EXACT && bits_trailing_zeros(in[0].bits) < amount)
        return use_poison(use, FLAG_EXACT, "%s >> %" PRIu64 " shifts out a set bit",
                          number_of(use->m, in[0].bits, is_signed), amount);
    return lane_of((is_signed ? bits_ashr : bits_lshr)(&use->m->heap, in[0].bits, amount));
}

Lane kernel_bitwise(Use *use, const Lane *in) {
    Machine *m = use->m;
    const Instruction *inst = use->recipe->inst;
    Bits a = in[0].bits, b = in[1].bits, both = bits_and(&m->heap, a, b);
    if (inst->opcode == OP_AND) return lane_of(both);
    if (inst->flags & FLAG_DISJOINT && !bits_is_zero(both))
        return use_poison(use, FLAG_DISJOINT, "%s and %s share bit %u", number_of(m, a, true),
                          number_of(m, b, true), bits_trailing_zeros(both));
    return lane_of((inst->opcode == OP_OR ? bits_or : bits_xor)(&m->heap, a, b));
}

Lane kernel_truncate(Use *use, const Lane *in) {
    uint32_t width = use->recipe->shape->lanes[0].width;
    for (size_t i = 0; i < COUNT_OF(wrap_flags); i++) {
        bool is_signed = wrap_flags[i] == FLAG_NSW;
        if (use->recipe->inst->flags & wrap_flags[i] && !fits_in(use->m, in[0].bits, width, is_signed))
            return use_poison(use, wrap_flags[i], "%s does not fit in %s i%u",
                              number_of(use->m, in[0].bits, is_signed),
                              is_signed ? "a signed" : "an unsigned", width);
    }
    return lane_of(bits_zext(&use->m->heap, in[0].bits, width));
}

Lane kernel_extend(Use *use, const Lane *in) {
    const Instruction *inst = use->recipe->inst;
    if (inst->flags & FLAG_NNEG && bits_is_negative(in[0].bits))
        return use_poison(use, FLAG_NNEG, "%s is negative", use_operand_name(use, 0));
    uint32_t width = use->recipe->shape->lanes[0].width;
    return lane_of((inst->opcode == OP_SEXT ? bits_sext : bits_zext)(&use->m->heap, in[0].bits, width));
}

typedef struct {
    bool is_signed, if_less, if_equal, if_greater;
} Comparison;

static const Comparison comparisons[PREDICATE_COUNT] = {
    [PREDICATE_EQ] = {false, false, true, false},  [PREDICATE_NE] = {false, true, false, true},
    [PREDICATE_UGT] = {false, false, false, true}, [PREDICATE_UGE] = {false, false, true, true},
    [PREDICATE_ULT] = {false, true, false, false}, [PREDICATE_ULE] = {false, true, true, false},
    [PREDICATE_SGT] = {true, false, false, true},  [PREDICATE_SGE] = {true, false, true, true},
    [PREDICATE_SLT] = {true, true, false, false},  [PREDICATE_SLE] = {true, true, true, false},
};

Lane kernel_compare(Use *use, const Lane *in) {
    const Instruction *inst = use->recipe->inst;
    Comparison comparison = comparisons[inst->predicate];
    Bits a = in[0].bits, b = in[1].bits;
    if (in[0].object || in[1].object)
        pointers_are_compared(use->m, in[0], in[1], comparison.if_less != comparison.if_greater,
                              comparison.is_signed || inst->flags & FLAG_SAMESIGN);
    if (inst->flags & FLAG_SAMESIGN && bits_is_negative(a) != bits_is_negative(b))
        return use_poison(use, FLAG_SAMESIGN, "%s and %s differ in sign", number_of(use->m, a, true),
                          number_of(use->m, b, true));
    if (bits_equal(a, b)) return lane_of_bool(comparison.if_equal);
    return lane_of_bool(is_less(a, b, comparison.is_signed) ? comparison.if_less : comparison.if_greater);
}
