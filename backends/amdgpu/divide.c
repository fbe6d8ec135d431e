/* Integer division, for which there is no instruction: by a reciprocal, with no loop. */
#include "backends/amdgpu/numbers.h"
#include "backends/shared/divisor.h"

Number gcn_negate_if(GcnCode *code, Number a, Number sign) {
    return gcn_binary(code, OP_SUB, gcn_binary(code, OP_XOR, a, sign), sign);
}

static Number quotient_by_constant(GcnCode *code, Number a, Number b) {
    uint64_t divisor = number_bits(b);
    if (!(divisor & (divisor - 1)))
        return gcn_with_constant(code, OP_LSHR, a, divisor ? (uint64_t)__builtin_ctzll(divisor) : 0);
    if (divisor >> (a.width - 1))
        return gcn_resize(code, gcn_compare(code, PREDICATE_UGE, a, b), a.width, false);
    Reciprocal r = unsigned_reciprocal(divisor, a.width);
    Number q = gcn_high_half(code, gcn_with_constant(code, OP_LSHR, a, r.pre_shift),
                             number_constant(a.width, r.factor));
    if (r.has_lost_top_bit)
        q = gcn_binary(code, OP_ADD, gcn_with_constant(code, OP_LSHR, gcn_binary(code, OP_SUB, a, q), 1), q);
    return gcn_with_constant(code, OP_LSHR, q, r.shift - r.has_lost_top_bit);
}

static Word scaled(GcnCode *code, Word a, double factor) {
    return GCN_VECTOR(code, "v_mul_f32", 1, gcn_float_constant(32, factor).low, a);
}

/* A little less than 2^width / b. */
static Number estimate_reciprocal(GcnCode *code, Number b) {
    Word real = GCN_VECTOR(code, "v_cvt_f32_u32", 1, b.low);
    if (b.width == 32) {
        real = scaled(code, GCN_VECTOR(code, "v_rcp_iflag_f32", 1, real), 0x1.fffffcp31);
        return number_in(GCN_VECTOR(code, "v_cvt_u32_f32", 1, real));
    }
    real = GCN_VECTOR(code, "v_add_f32", 1,
                      scaled(code, GCN_VECTOR(code, "v_cvt_f32_u32", 1, b.high), 0x1p32), real);
    real = scaled(code, GCN_VECTOR(code, "v_rcp_f32", 1, real), 0x1.fffff8p63);
    Word high = GCN_VECTOR(code, "v_trunc_f32", 1, scaled(code, real, 0x1p-32));
    Word low = GCN_VECTOR(code, "v_add_f32", 1, scaled(code, high, -0x1p32), real);
    low = GCN_VECTOR(code, "v_cvt_u32_f32", 1, low);
    return (Number){64, low, GCN_VECTOR(code, "v_cvt_u32_f32", 1, high)};
}

/* After a Newton step for each word, the quotient is at most two too low. */
static Number divide_unsigned(GcnCode *code, Number a, Number b, bool wants_remainder) {
    if (number_is_constant(b)) {
        if (wants_remainder && __builtin_popcountll(number_bits(b)) == 1)
            return gcn_with_constant(code, OP_AND, a, number_bits(b) - 1);
        Number q = quotient_by_constant(code, a, b);
        return wants_remainder ? gcn_binary(code, OP_SUB, a, gcn_binary(code, OP_MUL, q, b)) : q;
    }
    Number inverse = estimate_reciprocal(code, b);
    if (number_is_scalar(b)) {
        inverse.low = gcn_in_scalar(code, inverse.low);
        inverse.high = gcn_in_scalar(code, inverse.high);
    }
    Number negative = gcn_binary(code, OP_SUB, number_constant(b.width, 0), b);
    for (uint32_t i = 0; i < b.width / 32; i++)
        inverse = gcn_binary(code, OP_ADD, inverse,
                             gcn_high_half(code, inverse, gcn_binary(code, OP_MUL, negative, inverse)));
    Number q = gcn_high_half(code, a, inverse),
           rest = gcn_binary(code, OP_SUB, a, gcn_binary(code, OP_MUL, q, b));
    for (uint32_t i = 0; i < 2; i++) {
        Number is_low = gcn_compare(code, PREDICATE_UGE, rest, b);
        q = gcn_select(code, is_low, gcn_with_constant(code, OP_ADD, q, 1), q);
        rest = gcn_select(code, is_low, gcn_binary(code, OP_SUB, rest, b), rest);
    }
    return wants_remainder ? rest : q;
}

Number gcn_divide(GcnCode *code, Opcode opcode, Number a, Number b) {
    if (opcode == OP_UDIV || opcode == OP_UREM) return divide_unsigned(code, a, b, opcode == OP_UREM);
    Number a_sign = gcn_with_constant(code, OP_ASHR, a, a.width - 1),
           b_sign = gcn_with_constant(code, OP_ASHR, b, b.width - 1);
    a = gcn_negate_if(code, a, a_sign);
    Number magnitude = divide_unsigned(code, a, gcn_negate_if(code, b, b_sign), opcode == OP_SREM);
    return gcn_negate_if(code, magnitude,
                         opcode == OP_SREM ? a_sign : gcn_binary(code, OP_XOR, a_sign, b_sign));
}
