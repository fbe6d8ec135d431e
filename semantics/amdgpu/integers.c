/* The instructions on integers, scalar and vector. */
#include "semantics/amdgpu/alu.h"
#include "semantics/encoder/operation.h"

static uint32_t variant_of(const GpuAlu *x) { return x->d->row->variant; }
static bool is_signed(const GpuAlu *x) { return x->d->row->traits & SIGNED; }
static Term like(Terms *t, Term model, int64_t number) { return term_i64(t, term_width(t, model), number); }

static Term extended(const GpuAlu *x, Term a, uint32_t width) {
    return (is_signed(x) ? term_sext : term_zext)(x->t, a, width);
}

Term gpu_signed_min(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_SMIN, a, b); }
Term gpu_signed_max(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_SMAX, a, b); }
Term gpu_unsigned_min(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_UMIN, a, b); }
Term gpu_unsigned_max(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_UMAX, a, b); }

static Term and_not(Terms *t, Term a, Term b) { return term_and(t, a, term_not(t, b)); }
static Term or_not(Terms *t, Term a, Term b) { return term_or(t, a, term_not(t, b)); }
static Term nand(Terms *t, Term a, Term b) { return term_not(t, term_and(t, a, b)); }
static Term nor(Terms *t, Term a, Term b) { return term_not(t, term_or(t, a, b)); }
static Term xnor(Terms *t, Term a, Term b) { return term_not(t, term_xor(t, a, b)); }

/* The bits of an amount that count in a shift of `a`. */
static Term amount(Terms *t, Term a, Term by) {
    uint32_t width = term_width(t, a);
    return term_and(t, term_zext(t, by, width), like(t, a, width - 1));
}

static Term shift_left(Terms *t, Term a, Term b) { return term_shl(t, a, amount(t, a, b)); }
static Term shift_right(Terms *t, Term a, Term b) { return term_lshr(t, a, amount(t, a, b)); }
static Term shift_signed(Terms *t, Term a, Term b) { return term_ashr(t, a, amount(t, a, b)); }
static Term low_ones(Terms *t, Term count) { return term_not(t, term_shl(t, like(t, count, -1), count)); }
static Term low_half(Terms *t, Term a) { return term_extract(t, a, 0, 16); }
static Term high_half(Terms *t, Term a) { return term_extract(t, a, 16, 16); }
static Term pack_lows(Terms *t, Term a, Term b) { return term_concat(t, low_half(t, b), low_half(t, a)); }
static Term pack_low_high(Terms *t, Term a, Term b) {
    return term_concat(t, high_half(t, b), low_half(t, a));
}
static Term pack_highs(Terms *t, Term a, Term b) { return term_concat(t, high_half(t, b), high_half(t, a)); }

static Term move(GpuAlu *x) { return x->a; }
static Term invert(GpuAlu *x) { return term_not(x->t, x->a); }
static Term scalar_select(GpuAlu *x) { return term_ite(x->t, x->flag, x->a, x->b); }
static Term vector_select(GpuAlu *x) { return term_ite(x->t, x->flag, x->b, x->a); }
static Term sign_extend(GpuAlu *x) { return term_sext(x->t, term_extract(x->t, x->a, 0, variant_of(x)), 32); }
static Term absolute(GpuAlu *x) {
    return term_ite(x->t, term_is_negative(x->t, x->a), term_neg(x->t, x->a), x->a);
}

static Term add(GpuAlu *x) {
    Terms *t = x->t;
    Term sum = term_add(t, x->a, x->b);
    x->flag_out = (is_signed(x) ? term_sadd_overflows : term_uadd_overflows)(t, x->a, x->b);
    if (!x->flag.id) return sum;
    x->flag_out = term_or(t, x->flag_out, term_and(t, x->flag, term_eq(t, sum, like(t, sum, -1))));
    return term_add(t, sum, term_zext(t, x->flag, 32));
}

static Term subtract(GpuAlu *x) {
    Terms *t = x->t;
    Term difference = term_sub(t, x->a, x->b);
    x->flag_out = (is_signed(x) ? term_ssub_overflows : term_usub_overflows)(t, x->a, x->b);
    if (!x->flag.id) return difference;
    x->flag_out = term_or(t, x->flag_out, term_and(t, x->flag, term_eq(t, x->a, x->b)));
    return term_sub(t, difference, term_zext(t, x->flag, 32));
}

static Term scaled_add(GpuAlu *x) {
    Terms *t = x->t;
    Term by = term_u64(t, 64, variant_of(x));
    Term exact = term_add(t, term_shl(t, term_zext(t, x->a, 64), by), term_zext(t, x->b, 64));
    x->flag_out = term_not(t, term_is_zero(t, term_extract(t, exact, 32, 32)));
    return term_add(t, term_shl(t, x->a, term_zext(t, by, 32)), x->b);
}

static Term compare(GpuAlu *x) {
    x->flag_out = integers_compared(x->t, x->d->predicate, x->a, x->b);
    return NO_TERM;
}

/* The variant is the bit that sets scc. */
static Term test_bit(GpuAlu *x) {
    Term bit = term_extract(x->t, shift_right(x->t, x->a, x->b), 0, 1);
    x->flag_out = variant_of(x) ? bit : term_not(x->t, bit);
    return NO_TERM;
}

static Term set_bit(GpuAlu *x) {
    Term bit = shift_left(x->t, like(x->t, x->b, 1), x->a);
    return (variant_of(x) ? term_or : and_not)(x->t, x->b, bit);
}

/* The variant is the predicate that sets scc and chooses the first. */
static Term scalar_extremum(GpuAlu *x) {
    Predicate predicate = (Predicate)variant_of(x);
    x->flag_out = integers_compared(x->t, predicate, x->a, x->b);
    Intrinsic which = predicate == PREDICATE_SLT   ? INTRINSIC_SMIN
                      : predicate == PREDICATE_SGT ? INTRINSIC_SMAX
                      : predicate == PREDICATE_ULT ? INTRINSIC_UMIN
                                                   : INTRINSIC_UMAX;
    return min_or_max(x->t, which, x->a, x->b);
}

static Term lesser(const GpuAlu *x, Term a, Term b) {
    return (is_signed(x) ? gpu_signed_min : gpu_unsigned_min)(x->t, a, b);
}
static Term greater(const GpuAlu *x, Term a, Term b) {
    return (is_signed(x) ? gpu_signed_max : gpu_unsigned_max)(x->t, a, b);
}
static Term least(GpuAlu *x) { return lesser(x, lesser(x, x->a, x->b), x->c); }
static Term greatest(GpuAlu *x) { return greater(x, greater(x, x->a, x->b), x->c); }
static Term median(GpuAlu *x) {
    return greater(x, lesser(x, x->a, x->b), lesser(x, greater(x, x->a, x->b), x->c));
}
static Term distance_plus(GpuAlu *x) {
    return term_add(x->t, term_sub(x->t, greater(x, x->a, x->b), lesser(x, x->a, x->b)), x->c);
}

/* Of as many low bits of each factor as the variant says. */
static Term product(const GpuAlu *x, uint32_t width) {
    Term a = extended(x, term_extract(x->t, x->a, 0, variant_of(x)), width);
    return term_mul(x->t, a, extended(x, term_extract(x->t, x->b, 0, variant_of(x)), width));
}

static Term low_product(GpuAlu *x) { return product(x, 32); }
static Term high_product(GpuAlu *x) { return term_extract(x->t, product(x, 64), 32, 32); }
static Term product_plus(GpuAlu *x) { return term_add(x->t, product(x, term_width(x->t, x->c)), x->c); }

/* The flag is bit 64 of the exact result. */
static Term wide_product_plus(GpuAlu *x) {
    Terms *t = x->t;
    Term wide = product(x, 64);
    x->flag_out = term_uadd_overflows(t, wide, x->c);
    if (is_signed(x)) x->flag_out = term_xor(t, x->flag_out, term_is_negative(t, term_xor(t, wide, x->c)));
    return term_add(t, wide, x->c);
}

static Term bit_field(const GpuAlu *x, Term offset, Term count) {
    Terms *t = x->t;
    uint32_t width = term_width(t, x->a);
    Term moved = (is_signed(x) ? shift_signed : shift_right)(t, x->a, offset);
    Bits known;
    if (term_is_constant(t, count, &known) && known.word)
        return known.word < width ? extended(x, term_extract(t, moved, 0, (uint32_t)known.word), width)
                                  : moved;
    count = gpu_unsigned_min(t, term_zext(t, count, width), like(t, moved, width));
    if (!is_signed(x)) return term_and(t, moved, low_ones(t, count));
    Term rest = term_sub(t, like(t, moved, width), count);
    return term_ashr(t, term_shl(t, moved, rest), rest);
}

static Term scalar_field(GpuAlu *x) { return bit_field(x, x->b, term_extract(x->t, x->b, 16, 7)); }
static Term vector_field(GpuAlu *x) { return bit_field(x, x->b, term_extract(x->t, x->c, 0, 5)); }

static Term field_mask(GpuAlu *x) {
    Term count = term_zext(x->t, x->a, 32 * x->d->operands[OUT_RESULT].count);
    return shift_left(x->t, low_ones(x->t, amount(x->t, count, count)), x->b);
}

static Term insert_field(GpuAlu *x) {
    return term_or(x->t, term_and(x->t, x->a, x->b), and_not(x->t, x->c, x->a));
}

/* The variant is the bits in a unit of the amount. */
static Term align(GpuAlu *x) {
    Terms *t = x->t;
    Term by = amount(t, x->a, term_mul(t, x->c, like(t, x->c, variant_of(x))));
    return term_or(t, term_shl(t, x->a, term_sub(t, like(t, by, 32), by)), term_lshr(t, x->b, by));
}

static Term picked_byte(Terms *t, Term bytes, uint32_t selector) {
    if (selector < 8) return term_extract(t, bytes, 8 * selector, 8);
    if (selector < 12) return term_sext(t, term_extract(t, bytes, 16 * (selector - 8) + 15, 1), 8);
    return term_i64(t, 8, selector == 12 ? 0 : -1);
}

static Term permute(GpuAlu *x) {
    enum { LAST_SELECTOR = 13 };
    Terms *t = x->t;
    Term bytes = term_concat(t, x->a, x->b), result = NO_TERM;
    for (uint32_t i = 0; i < 4; i++) {
        Term selector = term_extract(t, x->c, 8 * i, 8);
        Bits known;
        bool is_known = term_is_constant(t, selector, &known);
        Term byte = picked_byte(t, bytes, is_known ? (uint32_t)known.word : LAST_SELECTOR);
        for (uint32_t j = 0; !is_known && j < LAST_SELECTOR; j++)
            byte = term_ite(t, term_eq(t, selector, term_u64(t, 8, j)), picked_byte(t, bytes, j), byte);
        result = i ? term_concat(t, byte, result) : byte;
    }
    return result;
}

static Term reverse(GpuAlu *x) {
    Term result = term_extract(x->t, x->a, 0, 1);
    for (uint32_t i = 1; i < term_width(x->t, x->a); i++)
        result = term_concat(x->t, result, term_extract(x->t, x->a, i, 1));
    return result;
}

/* Each search gives -1 if it finds nothing. */
static Term found(Terms *t, Term a, Term (*count)(Terms *, Term)) {
    return term_ite(t, term_is_zero(t, a), term_i64(t, 32, -1), term_zext(t, count(t, a), 32));
}

static Term first_one(GpuAlu *x) { return found(x->t, x->a, term_trailing_zeros); }
static Term first_zero(GpuAlu *x) { return found(x->t, invert(x), term_trailing_zeros); }

static Term leading(GpuAlu *x) {
    Term a = is_signed(x) ? term_ite(x->t, term_is_negative(x->t, x->a), invert(x), x->a) : x->a;
    return found(x->t, a, term_leading_zeros);
}

static Term ones(GpuAlu *x) { return term_zext(x->t, term_popcount(x->t, x->a), 32); }
static Term zeros(GpuAlu *x) { return term_zext(x->t, term_popcount(x->t, invert(x)), 32); }
static Term ones_plus(GpuAlu *x) { return term_add(x->t, ones(x), x->b); }

/* The variant is the first lane of the half of a mask. */
static Term ones_below_lane(GpuAlu *x) {
    Terms *t = x->t;
    Term below = term_extract(t, low_ones(t, term_zext(t, x->lane, 64)), variant_of(x), 32);
    return term_add(t, term_popcount(t, term_and(t, x->a, below)), x->b);
}

#define CHAINED(name, first, second) \
    static Term name(GpuAlu *x) { return second(x->t, first(x->t, x->a, x->b), x->c); }
CHAINED(add_add, term_add, term_add)
CHAINED(shift_add, shift_left, term_add)
CHAINED(add_shift, term_add, shift_left)
CHAINED(shift_or, shift_left, term_or)
CHAINED(and_or, term_and, term_or)
CHAINED(or_or, term_or, term_or)
CHAINED(xor_add, term_xor, term_add)

/* clang-format off */
#define BINARY(name, signature, encoding, traits, function) {name, signature, encoding, traits, function, NULL, 0}
#define ROW(name, signature, encoding, traits, function, variant) {name, signature, encoding, traits, NULL, function, variant}
#define LOGIC(stem, traits, function)                                                  \
    BINARY("s_" stem "_b32", "i:ii", SOP, TESTS_RESULT | (traits), function),          \
    BINARY("s_" stem "_b64", "l:ll", SOP, TESTS_RESULT | BITWISE, function),           \
    BINARY("s_" stem "_saveexec_b64", "l:l", SOP, TESTS_RESULT | BITWISE | SAVES_EXEC, function)
#define SHIFT(stem, letter, traits, function)                                                        \
    BINARY("s_" stem "_" letter "32", "i:ii", SOP, TESTS_RESULT | (traits), function),               \
    BINARY("s_" stem "_" letter "64", "l:li", SOP, TESTS_RESULT | (traits), function),               \
    BINARY("v_" stem "_" letter "32", "i:ii", VOP2, ONLY_KAVERI | (traits), function),               \
    BINARY("v_" stem "_" letter "64", "l:li", VOP3, ONLY_KAVERI | (traits), function),               \
    BINARY("v_" stem "rev_" letter "16", "h:hh", VOP2, ONLY_GFX900 | REVERSED | (traits), function), \
    BINARY("v_" stem "rev_" letter "32", "i:ii", VOP2, REVERSED | (traits), function),               \
    BINARY("v_" stem "rev_" letter "64", "l:il", VOP3, ONLY_GFX900 | REVERSED | (traits), function), \
    BINARY("v_pk_" stem "rev_" letter "16", "p:pp", VOP3P, ONLY_GFX900 | REVERSED, function)
#define SUM(stem, carrying_stem, traits, function, binary)                                   \
    ROW("v_" stem "_i32", "im:ii", VOP2, ONLY_KAVERI | MAY_DIVIDE | (traits), function, 0),  \
    ROW("v_" carrying_stem "_u32", "im:iim", VOP2, ONLY_KAVERI | (traits), function, 0),     \
    ROW("v_" stem "_co_u32", "im:ii", VOP2, traits, function, 0),                            \
    ROW("v_" carrying_stem "_co_u32", "im:iim", VOP2, ONLY_GFX900 | (traits), function, 0),  \
    BINARY("v_" stem "_u32", "i:ii", VOP2, ONLY_GFX900 | MAY_DIVIDE | (traits), binary),     \
    BINARY("v_" stem "_u16", "h:hh", VOP2, ONLY_GFX900 | MAY_DIVIDE | (traits), binary)
#define SIGNED_SUM(stem, traits, function, binary)                                                 \
    ROW("s_" stem "_u32", "i:ii", SOP, SETS_SCC | (traits), function, 0),                          \
    ROW("s_" stem "_i32", "i:ii", SOP, SETS_SCC | SIGNED | MAY_DIVIDE, function, 0),               \
    BINARY("v_" stem "_i32", "i:ii", VOP3, ONLY_GFX900 | SIGNED | (traits), binary),               \
    BINARY("v_" stem "_i16", "h:hh", VOP3, ONLY_GFX900 | SIGNED | KEEPS_HIGH | (traits), binary),  \
    BINARY("v_pk_" stem "_u16", "p:pp", VOP3P, ONLY_GFX900 | (traits), binary),                    \
    BINARY("v_pk_" stem "_i16", "p:pp", VOP3P, ONLY_GFX900 | SIGNED | (traits), binary)
#define EXTREMUM(stem, letter, predicate, function)                                    \
    ROW("s_" stem "_" letter "32", "i:ii", SOP, SETS_SCC, scalar_extremum, predicate), \
    BINARY("v_" stem "_" letter "32", "i:ii", VOP2, 0, function),                      \
    BINARY("v_" stem "_" letter "16", "h:hh", VOP2, ONLY_GFX900, function),            \
    BINARY("v_pk_" stem "_" letter "16", "p:pp", VOP3P, ONLY_GFX900, function)
#define OF_THREE(stem, function)                                                        \
    ROW(stem "_u32", "i:iii", VOP3, 0, function, 0),                                    \
    ROW(stem "_i32", "i:iii", VOP3, SIGNED, function, 0),                               \
    ROW(stem "_u16", "h:hhh", VOP3, ONLY_GFX900 | KEEPS_HIGH, function, 0),             \
    ROW(stem "_i16", "h:hhh", VOP3, ONLY_GFX900 | KEEPS_HIGH | SIGNED, function, 0)
/* The rows that come signed and unsigned. */
#define BY_SIGN(x, sign, wide, field)                                                         \
    ROW("s_mul_hi_" x "32", "i:ii", SOP, ONLY_GFX900 | MAY_DIVIDE | (sign), high_product, 32), \
    ROW("v_mul_hi_" x "32", "i:ii", VOP3, MAY_DIVIDE | (sign), high_product, 32),             \
    ROW("v_mul_" x "32_" x "24", "i:ii", VOP2, sign, low_product, 24),                        \
    ROW("v_mul_hi_" x "32_" x "24", "i:ii", VOP2, MAY_DIVIDE | (sign), high_product, 24),     \
    ROW("v_mad_" x "32_" x "24", "i:iii", VOP3, sign, product_plus, 24),                      \
    ROW("v_mad_" x "32_" x "16", "i:hhi", VOP3, ONLY_GFX900 | (sign), product_plus, 16),      \
    ROW("v_mad_" x "64_" x "32", "lm:ii" wide, VOP3, sign, wide_product_plus, 32),            \
    ROW("v_mad_" x "16", "h:hhh", VOP3, ONLY_GFX900 | KEEPS_HIGH | (sign), product_plus, 16), \
    ROW("v_mad_legacy_" x "16", "h:hhh", VOP3, ONLY_GFX900 | (sign), product_plus, 16),       \
    ROW("v_pk_mad_" x "16", "p:ppp", VOP3P, ONLY_GFX900 | (sign), product_plus, 16),          \
    ROW("s_bfe_" x "32", "i:ii", SOP, TESTS_RESULT | MAY_DIVIDE | (sign), scalar_field, 0),   \
    ROW("s_bfe_" x "64", "l:" wide "i", SOP, TESTS_RESULT | (sign), scalar_field, 0),         \
    ROW("v_bfe_" x "32", "i:iii", VOP3, MAY_DIVIDE | (sign), vector_field, 0),                \
    ROW("v_ffbh_" x "32", "i:i", VOP1, sign, leading, 0),                                     \
    ROW("s_cmp_?_" x "32", ":ii", SOP, SETS_SCC | (sign), compare, 0),                        \
    ROW("s_cmpk_?_" x "32", ":i" field, SOP, SETS_SCC | (sign), compare, 0),                  \
    ROW("v_cmp_?_" x "16", "m:hh", VOPC, ONLY_GFX900 | (sign), compare, 0),                   \
    ROW("v_cmp_?_" x "32", "m:ii", VOPC, sign, compare, 0),                                   \
    ROW("v_cmp_?_" x "64", "m:" wide wide, VOPC, sign, compare, 0)
/* The scalar rows that come in both widths. */
#define BY_WIDTH(bits, x, bitwise)                                              \
    ROW("s_mov_b" bits, x ":" x, SOP, bitwise, move, 0),                        \
    ROW("s_not_b" bits, x ":" x, SOP, TESTS_RESULT | (bitwise), invert, 0),     \
    ROW("s_cselect_b" bits, x ":" x x, SOP, READS_SCC | (bitwise), scalar_select, 0),          \
    ROW("s_cmov_b" bits, x ":" x, SOP, READS_SCC | ACCUMULATES | (bitwise), scalar_select, 0), \
    ROW("s_movrels_b" bits, x ":" x, SOP, INDEXES_SOURCE, move, 0),             \
    ROW("s_movreld_b" bits, x ":" x, SOP, INDEXES_RESULT, move, 0),             \
    ROW("s_brev_b" bits, x ":" x, SOP, 0, reverse, 0),                          \
    ROW("s_bfm_b" bits, x ":ii", SOP, 0, field_mask, 0),                        \
    ROW("s_bcnt0_i32_b" bits, "i:" x, SOP, TESTS_RESULT, zeros, 0),             \
    ROW("s_bcnt1_i32_b" bits, "i:" x, SOP, TESTS_RESULT, ones, 0),              \
    ROW("s_ff0_i32_b" bits, "i:" x, SOP, 0, first_zero, 0),                     \
    ROW("s_ff1_i32_b" bits, "i:" x, SOP, 0, first_one, 0),                      \
    ROW("s_flbit_i32_b" bits, "i:" x, SOP, 0, leading, 0),                      \
    ROW("s_bitset0_b" bits, x ":i", SOP, ACCUMULATES, set_bit, 0),              \
    ROW("s_bitset1_b" bits, x ":i", SOP, ACCUMULATES, set_bit, 1),              \
    ROW("s_bitcmp0_b" bits, ":" x "i", SOP, SETS_SCC, test_bit, 0),             \
    ROW("s_bitcmp1_b" bits, ":" x "i", SOP, SETS_SCC, test_bit, 1)

const GpuRow gpu_integer_rows[] = {
    ROW("v_mov_b32", "i:i", VOP1, BITWISE, move, 0),
    BY_WIDTH("32", "i", 0),
    BY_WIDTH("64", "l", BITWISE),
    LOGIC("and", MAY_DIVIDE, term_and),
    LOGIC("or", 0, term_or),
    LOGIC("xor", 0, term_xor),
    LOGIC("andn2", 0, and_not),
    LOGIC("orn2", 0, or_not),
    LOGIC("nand", 0, nand),
    LOGIC("nor", 0, nor),
    LOGIC("xnor", 0, xnor),
    SHIFT("lshl", "b", 0, shift_left),
    SHIFT("lshr", "b", MAY_DIVIDE, shift_right),
    SHIFT("ashr", "i", MAY_DIVIDE, shift_signed),
    SUM("add", "addc", ADDS, add, term_add),
    SUM("sub", "subb", SUBTRACTS, subtract, term_sub),
    SUM("subrev", "subbrev", SUBTRACTS | REVERSED, subtract, term_sub),
    SIGNED_SUM("add", ADDS, add, term_add),
    SIGNED_SUM("sub", SUBTRACTS, subtract, term_sub),
    EXTREMUM("min", "i", PREDICATE_SLT, gpu_signed_min),
    EXTREMUM("max", "i", PREDICATE_SGT, gpu_signed_max),
    EXTREMUM("min", "u", PREDICATE_ULT, gpu_unsigned_min),
    EXTREMUM("max", "u", PREDICATE_UGT, gpu_unsigned_max),
    OF_THREE("v_min3", least),
    OF_THREE("v_max3", greatest),
    OF_THREE("v_med3", median),
    BY_SIGN("u", 0, "l", "u"),
    BY_SIGN("i", SIGNED, "L", "k"),

    ROW("s_movk_i32", "i:k", SOP, 0, move, 0),
    ROW("s_cmovk_i32", "i:k", SOP, READS_SCC | ACCUMULATES, scalar_select, 0),
    ROW("s_addk_i32", "i:k", SOP, SETS_SCC | SIGNED | ACCUMULATES, add, 0),
    BINARY("s_mulk_i32", "i:k", SOP, ACCUMULATES, term_mul),
    ROW("s_addc_u32", "i:ii", SOP, SETS_SCC | READS_SCC | ADDS, add, 0),
    ROW("s_subb_u32", "i:ii", SOP, SETS_SCC | READS_SCC | SUBTRACTS, subtract, 0),
    BINARY("s_mul_i32", "i:ii", SOP, 0, term_mul),
    ROW("s_abs_i32", "i:i", SOP, TESTS_RESULT, absolute, 0),
    ROW("s_sext_i32_i8", "i:i", SOP, 0, sign_extend, 8),
    ROW("s_sext_i32_i16", "i:i", SOP, 0, sign_extend, 16),
    ROW("s_flbit_i32", "i:i", SOP, SIGNED, leading, 0),
    ROW("s_flbit_i32_i64", "i:L", SOP, SIGNED, leading, 0),
    ROW("s_cmp_?_u64", ":ll", SOP, ONLY_GFX900 | SETS_SCC, compare, 0),
    ROW("s_lshl1_add_u32", "i:ii", SOP, ONLY_GFX900 | SETS_SCC, scaled_add, 1),
    ROW("s_lshl2_add_u32", "i:ii", SOP, ONLY_GFX900 | SETS_SCC, scaled_add, 2),
    ROW("s_lshl3_add_u32", "i:ii", SOP, ONLY_GFX900 | SETS_SCC, scaled_add, 3),
    ROW("s_lshl4_add_u32", "i:ii", SOP, ONLY_GFX900 | SETS_SCC, scaled_add, 4),
    BINARY("s_pack_ll_b32_b16", "i:ii", SOP, ONLY_GFX900, pack_lows),
    BINARY("s_pack_lh_b32_b16", "i:ii", SOP, ONLY_GFX900, pack_low_high),
    BINARY("s_pack_hh_b32_b16", "i:ii", SOP, ONLY_GFX900, pack_highs),
    ROW("s_getreg_b32", "i:", SOP, ONLY_GFX900, scalar_field, 0),

    ROW("v_cndmask_b32", "i:ccm", VOP2, 0, vector_select, 0),
    ROW("v_movrels_b32", "i:i", VOP1, ONLY_KAVERI | INDEXES_SOURCE, move, 0),
    ROW("v_movreld_b32", "i:i", VOP1, ONLY_KAVERI | INDEXES_RESULT, move, 0),
    ROW("v_not_b32", "i:i", VOP1, 0, invert, 0),
    BINARY("v_and_b32", "i:ii", VOP2, MAY_DIVIDE, term_and),
    BINARY("v_or_b32", "i:ii", VOP2, 0, term_or),
    BINARY("v_xor_b32", "i:ii", VOP2, 0, term_xor),
    BINARY("v_mul_lo_u32", "i:ii", VOP3, 0, term_mul),
    BINARY("v_mul_lo_i32", "i:ii", VOP3, 0, term_mul),
    BINARY("v_mul_lo_u16", "h:hh", VOP2, ONLY_GFX900, term_mul),
    BINARY("v_pk_mul_lo_u16", "p:pp", VOP3P, ONLY_GFX900, term_mul),
    ROW("v_sad_u32", "i:iii", VOP3, 0, distance_plus, 0),
    ROW("v_bfi_b32", "i:iii", VOP3, 0, insert_field, 0),
    ROW("v_bfm_b32", "i:ii", VOP2_ON_KAVERI, 0, field_mask, 0),
    ROW("v_alignbit_b32", "i:iii", VOP3, 0, align, 1),
    ROW("v_alignbyte_b32", "i:iii", VOP3, 0, align, 8),
    ROW("v_perm_b32", "i:iii", VOP3, ONLY_GFX900, permute, 0),
    ROW("v_bfrev_b32", "i:i", VOP1, 0, reverse, 0),
    ROW("v_ffbl_b32", "i:i", VOP1, 0, first_one, 0),
    ROW("v_bcnt_u32_b32", "i:ii", VOP2_ON_KAVERI, 0, ones_plus, 0),
    ROW("v_mbcnt_lo_u32_b32", "i:ii", VOP2_ON_KAVERI, KNOWS_LANE, ones_below_lane, 0),
    ROW("v_mbcnt_hi_u32_b32", "i:ii", VOP2_ON_KAVERI, KNOWS_LANE, ones_below_lane, 32),
    ROW("v_add3_u32", "i:iii", VOP3, ONLY_GFX900 | MAY_DIVIDE, add_add, 0),
    ROW("v_lshl_add_u32", "i:iii", VOP3, ONLY_GFX900, shift_add, 0),
    ROW("v_add_lshl_u32", "i:iii", VOP3, ONLY_GFX900, add_shift, 0),
    ROW("v_lshl_or_b32", "i:iii", VOP3, ONLY_GFX900, shift_or, 0),
    ROW("v_and_or_b32", "i:iii", VOP3, ONLY_GFX900, and_or, 0),
    ROW("v_or3_b32", "i:iii", VOP3, ONLY_GFX900, or_or, 0),
    ROW("v_xad_u32", "i:iii", VOP3, ONLY_GFX900, xor_add, 0),
    {0},
};
/* clang-format on */
