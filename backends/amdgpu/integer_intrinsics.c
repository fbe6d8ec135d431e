/* The intrinsics on one integer lane. */
#include "backends/amdgpu/numbers.h"

static Number on_word(GcnCode *code, const char *scalar, const char *vector, Words sources) {
    bool is_vector = sources.items[0].kind == WORD_VECTOR || sources.items[1].kind == WORD_VECTOR;
    return number_in(gcn_compute(code, is_vector ? UNIT_VECTOR : UNIT_SCALAR, is_vector ? vector : scalar,
                                 is_vector ? WORD_VECTOR : WORD_SCALAR, 1, sources));
}

static Number extreme(GcnCode *code, Intrinsic intrinsic, Number a, Number b) {
    static const struct {
        const char *scalar, *vector;
        Predicate prefers;
    } rows[] = {[INTRINSIC_SMAX] = {"s_max_i32", "v_max_i32", PREDICATE_SGT},
                [INTRINSIC_SMIN] = {"s_min_i32", "v_min_i32", PREDICATE_SLT},
                [INTRINSIC_UMAX] = {"s_max_u32", "v_max_u32", PREDICATE_UGT},
                [INTRINSIC_UMIN] = {"s_min_u32", "v_min_u32", PREDICATE_ULT}};
    if (a.width == 32)
        return on_word(code, rows[intrinsic].scalar, rows[intrinsic].vector, (Words){{a.low, b.low}});
    return gcn_select(code, gcn_compare(code, rows[intrinsic].prefers, a, b), a, b);
}

/* Of one word, in 32 bits. */
static Number count_in_word(GcnCode *code, Intrinsic intrinsic, Word word) {
    if (intrinsic == INTRINSIC_CTPOP)
        return number_in(word.kind == WORD_VECTOR
                             ? GCN_VECTOR(code, "v_bcnt_u32_b32", 1, word, word_constant(0))
                             : GCN_SCALAR(code, "s_bcnt1_i32_b32", 1, word));
    Number found = intrinsic == INTRINSIC_CTLZ
                       ? on_word(code, "s_flbit_i32_b32", "v_ffbh_u32", (Words){{word}})
                       : on_word(code, "s_ff1_i32_b32", "v_ffbl_b32", (Words){{word}});
    return extreme(code, INTRINSIC_UMIN, found, number_constant(32, 32));
}

static Number count_bits(GcnCode *code, Intrinsic intrinsic, Number a) {
    uint32_t width = a.width, full = width > 32 ? 64 : 32;
    a = gcn_resize(code, a, full, false);
    if (intrinsic == INTRINSIC_CTTZ) a = gcn_with_constant(code, OP_OR, a, ~low_ones(width));
    bool from_top = intrinsic == INTRINSIC_CTLZ && full == 64;
    Word first = from_top ? a.high : a.low;
    Number count = count_in_word(code, intrinsic, first);
    if (full == 64) {
        Number sum =
            gcn_binary(code, OP_ADD, count, count_in_word(code, intrinsic, from_top ? a.low : a.high));
        count =
            intrinsic == INTRINSIC_CTPOP
                ? sum
                : gcn_select(code, gcn_compare(code, PREDICATE_EQ, number_in(first), number_constant(32, 0)),
                             sum, count);
    }
    if (intrinsic == INTRINSIC_CTLZ) count = gcn_with_constant(code, OP_SUB, count, full - width);
    return gcn_resize(code, count, width, false);
}

static Number reverse_bits(GcnCode *code, Number a) {
    a = gcn_unmasked(code, a);
    Word low = on_word(code, "s_brev_b32", "v_bfrev_b32", (Words){{a.high}}).low;
    Number whole = {64, low, on_word(code, "s_brev_b32", "v_bfrev_b32", (Words){{a.low}}).low};
    return gcn_resize(code, gcn_with_constant(code, OP_LSHR, whole, 64 - a.width), a.width, false);
}

static Number swap_bytes(GcnCode *code, Number a) {
    Number result = number_constant(a.width, 0);
    for (uint32_t bit = 0; bit < a.width; bit += 8) {
        Number byte = gcn_with_constant(code, OP_AND, gcn_with_constant(code, OP_LSHR, a, bit), UINT8_MAX);
        result = gcn_binary(code, OP_OR, result, gcn_with_constant(code, OP_SHL, byte, a.width - 8 - bit));
    }
    return result;
}

static Number funnel(GcnCode *code, bool goes_left, Number high, Number low, Number amount) {
    if (high.width == 1) return goes_left ? high : low;
    amount = gcn_with_constant(code, OP_UREM, amount, high.width);
    Opcode forth = goes_left ? OP_SHL : OP_LSHR, back = goes_left ? OP_LSHR : OP_SHL;
    Number rest = gcn_binary(code, OP_SUB, number_constant(high.width, high.width - 1), amount);
    Number filler = gcn_binary(code, back, gcn_with_constant(code, back, goes_left ? low : high, 1), rest);
    return gcn_binary(code, OP_OR, gcn_binary(code, forth, goes_left ? high : low, amount), filler);
}

static Number sign_of(GcnCode *code, Number a) { return gcn_with_constant(code, OP_ASHR, a, a.width - 1); }

static Number product_overflows(GcnCode *code, bool is_signed, Number a, Number b, Number product) {
    a = gcn_resize(code, a, 64, is_signed);
    b = gcn_resize(code, b, 64, is_signed);
    Number low = gcn_binary(code, OP_MUL, a, b);
    Number is_cut = gcn_compare(code, PREDICATE_NE, low, gcn_resize(code, product, 64, is_signed));
    if (product.width <= 32) return is_cut;
    Number high = gcn_high_half(code, a, b);
    if (is_signed) {
        high = gcn_binary(code, OP_SUB, high, gcn_binary(code, OP_AND, sign_of(code, a), b));
        high = gcn_binary(code, OP_SUB, high, gcn_binary(code, OP_AND, sign_of(code, b), a));
    }
    return gcn_binary(
        code, OP_OR, is_cut,
        gcn_compare(code, PREDICATE_NE, high, is_signed ? sign_of(code, low) : number_constant(64, 0)));
}

Number gcn_overflow(GcnCode *code, Intrinsic intrinsic, Number a, Number b, Number *result) {
    bool adds = intrinsic == INTRINSIC_SADD_OVERFLOW || intrinsic == INTRINSIC_UADD_OVERFLOW;
    bool multiplies = intrinsic == INTRINSIC_SMUL_OVERFLOW || intrinsic == INTRINSIC_UMUL_OVERFLOW;
    *result = gcn_binary(code, adds ? OP_ADD : multiplies ? OP_MUL : OP_SUB, a, b);
    if (multiplies) return product_overflows(code, intrinsic == INTRINSIC_SMUL_OVERFLOW, a, b, *result);
    if (intrinsic == INTRINSIC_UADD_OVERFLOW) return gcn_compare(code, PREDICATE_ULT, *result, a);
    if (intrinsic == INTRINSIC_USUB_OVERFLOW) return gcn_compare(code, PREDICATE_ULT, a, b);
    Number has_moved = gcn_compare(code, adds ? PREDICATE_SLT : PREDICATE_SGT, *result, a);
    return gcn_binary(code, OP_XOR, has_moved,
                      gcn_compare(code, PREDICATE_SLT, b, number_constant(b.width, 0)));
}

static Number saturate(GcnCode *code, Intrinsic checked, Number a, Number b) {
    Number result, overflows = gcn_overflow(code, checked, a, b, &result);
    Number limit = number_constant(a.width, checked == INTRINSIC_UADD_OVERFLOW ? UINT64_MAX : 0);
    if (checked == INTRINSIC_SADD_OVERFLOW || checked == INTRINSIC_SSUB_OVERFLOW)
        limit = gcn_with_constant(code, OP_XOR, sign_of(code, a), low_ones(a.width - 1));
    return gcn_select(code, overflows, limit, result);
}

static Number three_way(GcnCode *code, bool is_signed, Number a, Number b, uint32_t width) {
    Number above =
        gcn_resize(code, gcn_compare(code, is_signed ? PREDICATE_SGT : PREDICATE_UGT, a, b), width, false);
    return gcn_select(code, gcn_compare(code, is_signed ? PREDICATE_SLT : PREDICATE_ULT, a, b),
                      number_constant(width, UINT64_MAX), above);
}

Number gcn_integer_intrinsic(GcnCode *code, Intrinsic intrinsic, const Number *arguments, uint32_t width) {
    Number a = arguments[0];
    switch (intrinsic) {
    case INTRINSIC_ABS: return gcn_negate_if(code, a, sign_of(code, a));
    case INTRINSIC_SMAX:
    case INTRINSIC_SMIN:
    case INTRINSIC_UMAX:
    case INTRINSIC_UMIN: return extreme(code, intrinsic, a, arguments[1]);
    case INTRINSIC_SCMP:
    case INTRINSIC_UCMP: return three_way(code, intrinsic == INTRINSIC_SCMP, a, arguments[1], width);
    case INTRINSIC_BSWAP: return swap_bytes(code, a);
    case INTRINSIC_BITREVERSE: return reverse_bits(code, a);
    case INTRINSIC_CTPOP:
    case INTRINSIC_CTLZ:
    case INTRINSIC_CTTZ: return count_bits(code, intrinsic, a);
    case INTRINSIC_FSHL:
    case INTRINSIC_FSHR: return funnel(code, intrinsic == INTRINSIC_FSHL, a, arguments[1], arguments[2]);
    case INTRINSIC_SADD_SAT: return saturate(code, INTRINSIC_SADD_OVERFLOW, a, arguments[1]);
    case INTRINSIC_UADD_SAT: return saturate(code, INTRINSIC_UADD_OVERFLOW, a, arguments[1]);
    case INTRINSIC_SSUB_SAT: return saturate(code, INTRINSIC_SSUB_OVERFLOW, a, arguments[1]);
    case INTRINSIC_USUB_SAT: return saturate(code, INTRINSIC_USUB_OVERFLOW, a, arguments[1]);
    case INTRINSIC_PTRMASK: return gcn_binary(code, OP_AND, a, arguments[1]);
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_SSA_COPY:
    case INTRINSIC_LAUNDER_INVARIANT_GROUP:
    case INTRINSIC_STRIP_INVARIANT_GROUP: return a;
    case INTRINSIC_IS_CONSTANT: return number_constant(1, 0);
    default: return (Number){0};
    }
}
