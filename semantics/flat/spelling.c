/* semantics/flat/spelling.c: operations that the processor lacks, in the steps that llc takes for them, where
 * no solver finds out in time that the steps give the operation. That they do is required instead: it always
 * holds, and it leaves the plain term at hand for a code generator that has a shorter way. */
#include "semantics/flat/internal.h"
#include "smt/facts.h"

enum { WORD = 64, SHORT_FACTOR = 16, WIDEST_SPELLED_SUM = 512 };

static const FloatFormat single_format = {8, 24}, double_format = {11, 53};

static void require_equal(const Computation *c, Term condition, Term plain, Term spelled) {
    c->flat->require(c->flat->context, term_implies(c->t, condition, term_eq(c->t, plain, spelled)));
}

static bool is_on_vectors(const Computation *c) { return c->operands[0].count > 1; }

static Term shifted(Terms *t, Binary shift, Term a, uint32_t amount) {
    return shift(t, a, term_u64(t, term_width(t, a), amount));
}

static Term half_of(Terms *t, Term a, uint32_t which) {
    uint32_t half = term_width(t, a) / 2;
    return term_extract(t, a, which * half, half);
}

/* A word at a time, as adc and sbb do, so that the words of a product join the sum in any order. */
Term spelled_sum(Terms *t, Opcode opcode, Term a, Term b) {
    uint32_t width = term_width(t, a), low = (width - 1) / WORD * WORD, top = width - low;
    if (!low || width > WIDEST_SPELLED_SUM) return binary_result(t, opcode, a, b);
    Term a0 = term_extract(t, a, 0, low), a1 = term_extract(t, a, low, top);
    Term b0 = term_extract(t, b, 0, low), b1 = term_extract(t, b, low, top);
    Term carry = term_zext(t, (opcode == OP_ADD ? term_uadd_overflows : term_ult)(t, a0, b0), top);
    Term rest = spelled_sum(t, opcode, a0, b0), high = binary_result(t, opcode, a1, b1);
    return term_concat(t, binary_result(t, opcode, high, carry), rest);
}

static Term full_product(Terms *t, Term a, Term b) {
    uint32_t width = 2 * term_width(t, a);
    Term wide = term_zext(t, a, width);
    return term_mul(t, wide, term_zext(t, b, width));
}

/* The low half of what the high half of each gives with the low half of the other. */
static Term cross_products(Terms *t, Term a, Term b) {
    Term first = term_mul(t, half_of(t, a, 1), half_of(t, b, 0));
    return term_add(t, first, term_mul(t, half_of(t, a, 0), half_of(t, b, 1)));
}

static Term carried_product(Terms *t, Term a, Term b) {
    Term x = half_of(t, a, 0);
    return half_of(t, full_product(t, x, half_of(t, b, 0)), 1);
}

static Term product_in_registers(Terms *t, Term a, Term b) {
    Term x = half_of(t, a, 0), low = term_mul(t, x, half_of(t, b, 0)), carried = carried_product(t, a, b);
    return term_concat(t, term_add(t, carried, cross_products(t, a, b)), low);
}

/* By three pmuludq. */
static Term product_in_lane(Terms *t, Term a, Term b) {
    Term a0 = half_of(t, a, 0), a1 = half_of(t, a, 1), b0 = half_of(t, b, 0), b1 = half_of(t, b, 1);
    Term first = full_product(t, a1, b0), cross = term_add(t, first, full_product(t, a0, b1));
    Term high = shifted(t, term_shl, cross, WORD / 2);
    return term_add(t, high, full_product(t, a0, b0));
}

static bool both_fit(const Terms *t, Term a, Term b, bool is_signed, uint32_t width) {
    return significant_bits(t, a, is_signed) <= width && significant_bits(t, b, is_signed) <= width;
}

/* The rules see through the steps for these. */
static bool is_easy_factor(const Terms *t, Term a) {
    Bits value;
    return term_is_constant(t, a, &value) &&
           (bits_popcount(value) == 1 || significant_bits(t, a, false) <= SHORT_FACTOR);
}

Term spelled_product(const Computation *c, Term a, Term b) {
    Terms *t = c->t;
    uint32_t width = term_width(t, a);
    Term plain = term_mul(t, a, b), spelled;
    if (c->flat->gpu) {
        if (width != WORD || is_easy_factor(t, a) || is_easy_factor(t, b) ||
            both_fit(t, a, b, false, WORD / 2))
            return plain;
        require_equal(c, term_bool(t, true), plain, product_in_registers(t, a, b));
        return both_fit(t, a, b, true, WORD / 2) ? plain : product_in_registers(t, a, b);
    }
    bool is_in_lane = width == WORD && is_on_vectors(c), is_in_registers = width > WORD && width <= 2 * WORD;
    uint32_t half = is_in_lane ? WORD / 2 : WORD;
    if (!(is_in_lane || is_in_registers) || is_easy_factor(t, a) || is_easy_factor(t, b) ||
        both_fit(t, a, b, false, half))
        return plain;
    if (is_in_lane) {
        spelled = product_in_lane(t, a, b);
    } else {
        Term wide = term_zext(t, a, 2 * WORD);
        spelled = term_zext(t, product_in_registers(t, wide, term_zext(t, b, 2 * WORD)), width);
    }
    require_equal(c, term_bool(t, true), plain, spelled);
    return is_in_registers && both_fit(t, a, b, true, half) ? plain : spelled;
}

static Term unsigned_product_overflows(Terms *t, Term a, Term b) {
    Term a0 = half_of(t, a, 0), a1 = half_of(t, a, 1), b0 = half_of(t, b, 0), b1 = half_of(t, b, 1);
    Term is_short = term_is_zero(t, a1), carried = carried_product(t, a, b);
    Term overflows = term_not(t, term_or(t, is_short, term_is_zero(t, b1)));
    overflows = term_or(t, overflows, term_umul_overflows(t, a1, b0));
    overflows = term_or(t, overflows, term_umul_overflows(t, a0, b1));
    return term_or(t, overflows, term_uadd_overflows(t, carried, cross_products(t, a, b)));
}

void spell_integer_intrinsic(const Computation *c, const Term *operands, Term *fields) {
    Terms *t = c->t;
    Term a = operands[0], b = operands[1];
    if (term_width(t, a) != 2 * WORD) return;
    if (c->intrinsic == INTRINSIC_CTPOP) {
        Term high = term_popcount(t, half_of(t, a, 1));
        fields[0] = term_zext(t, term_add(t, high, term_popcount(t, half_of(t, a, 0))), 2 * WORD);
    } else if (c->intrinsic == INTRINSIC_UMUL_OVERFLOW) {
        fields[0] = spelled_product(c, a, b);
        fields[1] = unsigned_product_overflows(t, a, b);
    }
}

/* The rules narrow a division of extended numbers, but to one bit more than they have. */
void spell_signed_quotient(const Computation *c, Term a, Term b, Term plain) {
    Terms *t = c->t;
    uint32_t width = term_width(t, a);
    if (width <= 8 || width == WORD / 2 || width >= WORD || term_is_constant(t, b, NULL)) return;
    Term wide = term_sext(t, a, WORD), spelled = term_sdiv(t, wide, term_sext(t, b, WORD));
    require_equal(c, term_bool(t, true), plain, term_zext(t, spelled, width));
}

/* Of every `stride`th lane from `first` on. */
static Term folded(const Computation *c, uint32_t first, uint32_t stride) {
    if (first + stride >= c->operands[0].count) return c->operands[0].lanes[first].bits;
    Term a = folded(c, first, 2 * stride), b = folded(c, first + stride, 2 * stride);
    return c->intrinsic == INTRINSIC_REDUCE_MUL ? spelled_product(c, a, b)
                                                : reduction_step(c->t, c->intrinsic, a, b);
}

Term spelled_reduction(const Computation *c, Term plain) {
    Intrinsic which = c->intrinsic;
    if (which == INTRINSIC_REDUCE_ADD || which == INTRINSIC_REDUCE_AND || which == INTRINSIC_REDUCE_OR ||
        which == INTRINSIC_REDUCE_XOR)
        return plain;
    Term spelled = folded(c, 0, 1);
    require_equal(c, term_bool(c->t, true), plain, spelled);
    return spelled;
}

static Term on_floats(Terms *t, Opcode opcode, FloatFormat format, Term a, Term b) {
    NumberOperation operation = {opcode, INTRINSIC_NONE, format, format, format_width(format)};
    return number_computed(t, operation, (Term[MAX_OPERANDS]){a, b});
}

static Term truncated(Terms *t, Float a, uint32_t width) {
    NumberOperation operation = {.opcode = OP_FPTOSI, .from = a.format, .width = width};
    return number_computed(t, operation, (Term[MAX_OPERANDS]){a.bits});
}

/* SSE shifts all lanes alike, so the amount becomes a float's exponent, and that float a factor. */
void spell_left_shift(const Computation *c, uint32_t lane, Term plain) {
    Terms *t = c->t;
    Term a = operand_lane(c, 0, lane).bits, amount = operand_lane(c, 1, lane).bits;
    if (term_width(t, a) != 32 || term_is_constant(t, amount, NULL) ||
        term_same(amount, operand_lane(c, 1, !lane).bits))
        return;
    Float power = fp_power_of_two(t, single_format, 0);
    power.bits = term_add(t, shifted(t, term_shl, amount, single_format.precision - 1), power.bits);
    Term spelled = term_mul(t, a, truncated(t, power, 32));
    require_equal(c, term_ult(t, amount, term_u64(t, 32, 32)), plain, spelled);
}

/* What is too large for the signed conversion gives the top bit, and the rest comes from a second one. */
static Term to_unsigned(Terms *t, Float a, uint32_t width) {
    Float rest = {a.format,
                  on_floats(t, OP_FSUB, a.format, a.bits, fp_power_of_two(t, a.format, width - 1).bits)};
    Term direct = truncated(t, a, width), mask = shifted(t, term_ashr, direct, width - 1);
    return term_or(t, direct, term_and(t, mask, truncated(t, rest, width)));
}

/* Each half becomes the fraction of a large float. Taking those off is exact, so only the sum rounds. */
static Term of_unsigned(Terms *t, Term integer, FloatFormat format, bool is_in_lane) {
    uint32_t width = format_width(format), half = width / 2, unit = format.precision - 1;
    Term low_base = fp_power_of_two(t, format, unit).bits,
         high_base = fp_power_of_two(t, format, unit + half).bits;
    Term low = term_concat(t, half_of(t, low_base, 1), half_of(t, integer, 0));
    Term high = term_concat(t, half_of(t, high_base, 1), half_of(t, integer, 1));
    if (is_in_lane)
        high_base = on_floats(t, OP_FADD, format, high_base, low_base);
    else
        low = on_floats(t, OP_FSUB, format, low, low_base);
    return on_floats(t, OP_FADD, format, on_floats(t, OP_FSUB, format, high, high_base), low);
}

/* Halved with a sticky bit, which rounds alike, and then doubled. */
static Term of_halved_unsigned(Terms *t, Term integer, FloatFormat format) {
    Term sticky = term_and(t, integer, term_u64(t, WORD, 1));
    Term half = fp_of_integer(t, term_or(t, shifted(t, term_lshr, integer, 1), sticky), true, format).bits;
    Term doubled = on_floats(t, OP_FADD, format, half, half);
    return term_ite(t, term_is_negative(t, integer), doubled, fp_of_integer(t, integer, true, format).bits);
}

static bool is_native(FloatFormat format) {
    return format.precision == single_format.precision || format.precision == double_format.precision;
}

Term spelled_conversion(const Computation *c, NumberOperation operation, Term operand, Term plain) {
    Terms *t = c->t;
    bool is_in_lane = is_on_vectors(c), saturates = c->intrinsic == INTRINSIC_FPTOUI_SAT;
    uint32_t width = operation.width;
    if (width != WORD && !(is_in_lane && width == WORD / 2 && !saturates)) return plain;
    if ((operation.opcode == OP_FPTOUI || saturates) && is_native(operation.from)) {
        Float a = {operation.from, operand};
        Term fits = fp_fits_integer(t, a, width, false), spelled = to_unsigned(t, a, width);
        require_equal(c, fits, plain, spelled);
        return saturates ? plain : spelled;
    }
    if (operation.opcode != OP_UITOFP || !is_native(operation.to) || term_width(t, operand) != width)
        return plain;
    if (width == WORD)
        require_equal(c, term_bool(t, true), plain, of_halved_unsigned(t, operand, operation.to));
    Term spelled = of_unsigned(t, operand, operation.to, is_in_lane);
    require_equal(c, term_bool(t, true), plain, spelled);
    return known_nonnegative(t, operand) ? plain : spelled;
}
