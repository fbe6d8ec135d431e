#include "smt/table.h"

static Facts nothing_known(uint32_t width) {
    return (Facts){0, 0, {0, wide_mask(width)}, {0, wide_mask(width)}};
}

static Facts exactly(uint32_t width, Wide value) {
    Wide flipped = value ^ wide_sign(width);
    return (Facts){~value & wide_mask(width), value, {value, value}, {flipped, flipped}};
}

Facts facts_of(const Terms *terms, Term term) {
    const TermEntry *entry = entry_of(terms, term);
    if (entry->facts) return *entry->facts;
    uint32_t width = entry->node.width;
    return is_constant(terms, term) ? exactly(width, wide_of(constant_of(terms, term)))
                                    : nothing_known(width);
}

/* The values from `start` to `start + span`, wrapping around. */
typedef struct {
    Wide start, span;
} Arc;

static Arc unsigned_arc(const Facts *facts) {
    return (Arc){facts->as_unsigned.low, facts->as_unsigned.high - facts->as_unsigned.low};
}

/* Its start is extended by its sign. */
static Arc signed_arc(const Facts *facts, uint32_t width) {
    return (Arc){facts->as_signed.low - wide_sign(width), facts->as_signed.high - facts->as_signed.low};
}

static Arc shorter_arc(const Facts *facts, uint32_t width) {
    Arc first = unsigned_arc(facts), second = signed_arc(facts, width);
    return first.span <= second.span ? first : second;
}

static void narrow_range(Interval *range, Wide low, Wide high) {
    *range = (Interval){larger(range->low, low), smaller(range->high, high)};
}

static void narrow_to_arc(Facts *facts, uint32_t width, Arc arc) {
    Wide mask = wide_mask(width), start = arc.start & mask, flipped = start ^ wide_sign(width);
    if (arc.span <= mask - start) narrow_range(&facts->as_unsigned, start, start + arc.span);
    if (arc.span <= mask - flipped) narrow_range(&facts->as_signed, flipped, flipped + arc.span);
}

/* Lets the bits and the two ranges sharpen one another. */
static void reconcile(Facts *facts, uint32_t width) {
    Wide mask = wide_mask(width), sign = wide_sign(width);
    facts->zeros &= mask;
    facts->ones &= mask;
    Wide least = facts->ones, most = ~facts->zeros & mask, free_sign = (least ^ most) & sign;
    narrow_range(&facts->as_unsigned, least, most);
    narrow_range(&facts->as_signed, least ^ free_sign ^ sign, most ^ free_sign ^ sign);
    narrow_to_arc(facts, width, unsigned_arc(facts));
    narrow_to_arc(facts, width, signed_arc(facts, width));
    Interval range = facts->as_unsigned;
    Wide shared = mask & ~wide_mask(bit_length(range.low ^ range.high));
    facts->ones |= range.low & shared;
    facts->zeros |= ~range.low & shared;
}

typedef struct {
    uint32_t width, operand_width, detail; /* operand_width is the first operand's */
    Facts a, b, c;
} Inputs;

static void derive_not(const Inputs *in, Facts *out) {
    Wide mask = wide_mask(in->width);
    Interval plain = in->a.as_unsigned, flipped = in->a.as_signed;
    *out = (Facts){in->a.ones,
                   in->a.zeros,
                   {mask - plain.high, mask - plain.low},
                   {mask - flipped.high, mask - flipped.low}};
}

static void derive_and(const Inputs *in, Facts *out) {
    out->zeros = in->a.zeros | in->b.zeros;
    out->ones = in->a.ones & in->b.ones;
    out->as_unsigned.high = smaller(in->a.as_unsigned.high, in->b.as_unsigned.high);
}

static void derive_or(const Inputs *in, Facts *out) {
    out->zeros = in->a.zeros & in->b.zeros;
    out->ones = in->a.ones | in->b.ones;
    out->as_unsigned.low = larger(in->a.as_unsigned.low, in->b.as_unsigned.low);
}

static void derive_xor(const Inputs *in, Facts *out) {
    out->zeros = (in->a.zeros & in->b.zeros) | (in->a.ones & in->b.ones);
    out->ones = (in->a.zeros & in->b.ones) | (in->a.ones & in->b.zeros);
}

/* A carry is known where the least and the greatest operands give the same one. */
static void derive_add(const Inputs *in, Facts *out) {
    Wide least = in->a.ones + in->b.ones, most = ~in->a.zeros + ~in->b.zeros;
    Wide known = (in->a.zeros | in->a.ones) & (in->b.zeros | in->b.ones) & ~(least ^ most);
    out->zeros = ~least & known;
    out->ones = least & known;
    Arc a = shorter_arc(&in->a, in->width), b = shorter_arc(&in->b, in->width);
    if (a.span <= wide_mask(in->width) - b.span)
        narrow_to_arc(out, in->width, (Arc){a.start + b.start, a.span + b.span});
}

static bool is_exact(const Facts *facts) { return facts->as_unsigned.low == facts->as_unsigned.high; }

static bool product_fits(Wide a, Wide b, Wide limit) {
    Wide product;
    return !__builtin_mul_overflow(a, b, &product) && product <= limit;
}

static Wide largest_magnitude(const Facts *facts, uint32_t width) {
    Wide zero = wide_sign(width);
    return larger(zero - smaller(facts->as_signed.low, zero), larger(facts->as_signed.high, zero) - zero);
}

static bool signed_product_fits(const Inputs *in) {
    uint32_t width = in->operand_width;
    return product_fits(largest_magnitude(&in->a, width), largest_magnitude(&in->b, width),
                        wide_sign(width) - 1);
}

static void derive_scaling(const Inputs *in, Facts *out) {
    Wide mask = wide_mask(in->width), factor = in->b.ones;
    if (!(factor & (factor - 1))) {
        out->zeros |= ~(~in->a.zeros * factor);
        out->ones |= in->a.ones * factor;
    }
    Arc arc = shorter_arc(&in->a, in->width);
    bool reverses = factor & wide_sign(in->width);
    Wide size = reverses ? -factor & mask : factor, first = reverses ? arc.start + arc.span : arc.start;
    if (product_fits(arc.span, size, mask))
        narrow_to_arc(out, in->width, (Arc){first * factor, arc.span * size});
}

static void derive_mul(const Inputs *in, Facts *out) {
    Wide known = wide_mask(trailing_ones((in->a.zeros | in->a.ones) & (in->b.zeros | in->b.ones)));
    uint32_t zeros = trailing_ones(in->a.zeros) + trailing_ones(in->b.zeros);
    out->ones = in->a.ones * in->b.ones & known;
    out->zeros = (~out->ones & known) | wide_mask(zeros < in->width ? zeros : in->width);
    Interval a = in->a.as_unsigned, b = in->b.as_unsigned;
    if (product_fits(a.high, b.high, wide_mask(in->width)))
        out->as_unsigned = (Interval){a.low * b.low, a.high * b.high};
    if (signed_product_fits(in)) {
        Wide most = largest_magnitude(&in->a, in->width) * largest_magnitude(&in->b, in->width);
        narrow_to_arc(out, in->width, (Arc){-most, 2 * most});
    }
    if (is_exact(&in->b)) derive_scaling(in, out);
}

static void derive_udiv(const Inputs *in, Facts *out) {
    Interval a = in->a.as_unsigned, b = in->b.as_unsigned;
    if (b.low) out->as_unsigned = (Interval){a.low / b.high, a.high / b.low};
}

static void derive_urem(const Inputs *in, Facts *out) {
    Interval a = in->a.as_unsigned, b = in->b.as_unsigned;
    out->as_unsigned.high = b.low ? smaller(a.high, b.high - 1) : a.high;
}

static void derive_sdiv(const Inputs *in, Facts *out) {
    Wide zero = wide_sign(in->width);
    if (in->b.as_signed.low <= zero) return;
    Wide divisor = in->b.as_signed.low - zero;
    out->as_signed = (Interval){zero - (zero - smaller(in->a.as_signed.low, zero)) / divisor,
                                zero + (larger(in->a.as_signed.high, zero) - zero) / divisor};
}

static void derive_srem(const Inputs *in, Facts *out) {
    Wide zero = wide_sign(in->width), most = largest_magnitude(&in->b, in->width) - 1;
    out->as_signed = (Interval){smaller(in->a.as_signed.low, zero), larger(in->a.as_signed.high, zero)};
    if (in->b.as_unsigned.low) narrow_range(&out->as_signed, zero - most, zero + most);
}

static void derive_shl(const Inputs *in, Facts *out) {
    Interval a = in->a.as_unsigned, amount = in->b.as_unsigned;
    Wide zeros = trailing_ones(in->a.zeros) + smaller(amount.low, in->width);
    out->zeros = wide_mask((uint32_t)smaller(zeros, in->width));
    if (amount.high < in->width && a.high <= wide_mask(in->width) >> amount.high)
        out->as_unsigned = (Interval){a.low << amount.low, a.high << amount.high};
}

static Wide shifted_right(Wide value, Wide amount) { return amount < WIDEST_FACTS ? value >> amount : 0; }

static void derive_lshr(const Inputs *in, Facts *out) {
    Interval a = in->a.as_unsigned, amount = in->b.as_unsigned;
    out->as_unsigned = (Interval){shifted_right(a.low, amount.high), shifted_right(a.high, amount.low)};
}

static void derive_ashr(const Inputs *in, Facts *out) {
    Wide zero = wide_sign(in->width);
    out->as_signed = (Interval){smaller(in->a.as_signed.low, zero), larger(in->a.as_signed.high, zero - 1)};
}

static void derive_popcount(const Inputs *in, Facts *out) {
    out->as_unsigned = (Interval){in->a.as_unsigned.low != 0, bit_length(in->a.as_unsigned.high)};
}

static void derive_leading_zeros(const Inputs *in, Facts *out) {
    Interval a = in->a.as_unsigned;
    out->as_unsigned = (Interval){in->width - bit_length(a.high), in->width - bit_length(a.low)};
}

static void derive_trailing_zeros(const Inputs *in, Facts *out) {
    Wide most = in->a.as_unsigned.low ? bit_length(in->a.as_unsigned.high) - 1 : in->width;
    out->as_unsigned = (Interval){trailing_ones(in->a.zeros), smaller(most, wide_trailing_zeros(in->a.ones))};
}

static void derive_concat(const Inputs *in, Facts *out) {
    uint32_t shift = in->width - in->operand_width;
    Interval plain = in->a.as_unsigned, flipped = in->a.as_signed, low = in->b.as_unsigned;
    *out = (Facts){in->a.zeros << shift | in->b.zeros,
                   in->a.ones << shift | in->b.ones,
                   {plain.low << shift | low.low, plain.high << shift | low.high},
                   {flipped.low << shift | low.low, flipped.high << shift | low.high}};
}

static void derive_extract(const Inputs *in, Facts *out) {
    uint32_t shift = in->detail;
    out->zeros = in->a.zeros >> shift;
    out->ones = in->a.ones >> shift;
    Wide low = in->a.as_unsigned.low >> shift, high = in->a.as_unsigned.high >> shift;
    narrow_to_arc(out, in->width, (Arc){low, high - low});
    low = in->a.as_signed.low >> shift;
    high = in->a.as_signed.high >> shift;
    narrow_to_arc(out, in->width, (Arc){low - (wide_sign(in->operand_width) >> shift), high - low});
}

static void derive_sext(const Inputs *in, Facts *out) {
    out->zeros = in->a.zeros;
    out->ones = in->a.ones;
    narrow_to_arc(out, in->width, signed_arc(&in->a, in->operand_width));
}

static Interval hull(Interval a, Interval b) {
    return (Interval){smaller(a.low, b.low), larger(a.high, b.high)};
}

static void derive_ite(const Inputs *in, Facts *out) {
    *out = (Facts){in->b.zeros & in->c.zeros, in->b.ones & in->c.ones,
                   hull(in->b.as_unsigned, in->c.as_unsigned), hull(in->b.as_signed, in->c.as_signed)};
}

static bool are_apart(Interval a, Interval b) { return a.high < b.low || b.high < a.low; }

static void derive_eq(const Inputs *in, Facts *out) {
    out->zeros = (in->a.zeros & in->b.ones) || (in->a.ones & in->b.zeros) ||
                 are_apart(in->a.as_unsigned, in->b.as_unsigned) ||
                 are_apart(in->a.as_signed, in->b.as_signed);
}

static void derive_less(Interval a, Interval b, Facts *out) {
    out->ones = a.high < b.low;
    out->zeros = a.low >= b.high;
}

static void derive_ult(const Inputs *in, Facts *out) {
    derive_less(in->a.as_unsigned, in->b.as_unsigned, out);
}
static void derive_slt(const Inputs *in, Facts *out) { derive_less(in->a.as_signed, in->b.as_signed, out); }

static void derive_umul_overflows(const Inputs *in, Facts *out) {
    Interval a = in->a.as_unsigned, b = in->b.as_unsigned;
    out->zeros = product_fits(a.high, b.high, wide_mask(in->operand_width));
    out->ones = !product_fits(a.low, b.low, wide_mask(in->operand_width));
}

static void derive_smul_overflows(const Inputs *in, Facts *out) { out->zeros = signed_product_fits(in); }

/* Each sharpens an `out` that says nothing. */
static void (*const derivations[TERM_KIND_COUNT])(const Inputs *in, Facts *out) = {
    [TERM_NOT] = derive_not,
    [TERM_AND] = derive_and,
    [TERM_OR] = derive_or,
    [TERM_XOR] = derive_xor,
    [TERM_ADD] = derive_add,
    [TERM_MUL] = derive_mul,
    [TERM_UDIV] = derive_udiv,
    [TERM_UREM] = derive_urem,
    [TERM_SDIV] = derive_sdiv,
    [TERM_SREM] = derive_srem,
    [TERM_SHL] = derive_shl,
    [TERM_LSHR] = derive_lshr,
    [TERM_ASHR] = derive_ashr,
    [TERM_POPCOUNT] = derive_popcount,
    [TERM_LEADING_ZEROS] = derive_leading_zeros,
    [TERM_TRAILING_ZEROS] = derive_trailing_zeros,
    [TERM_CONCAT] = derive_concat,
    [TERM_EXTRACT] = derive_extract,
    [TERM_SEXT] = derive_sext,
    [TERM_ITE] = derive_ite,
    [TERM_EQ] = derive_eq,
    [TERM_ULT] = derive_ult,
    [TERM_SLT] = derive_slt,
    [TERM_UMUL_OVERFLOWS] = derive_umul_overflows,
    [TERM_SMUL_OVERFLOWS] = derive_smul_overflows,
};

bool facts_derive(const Terms *terms, const TermNode *node, Facts *facts) {
    Inputs in;
    in.width = node->width;
    in.operand_width = width_of(terms, node->operands[0]);
    in.detail = node->detail;
    bool is_logic = in.width == 1 && in.operand_width == 1;
    if (!derivations[node->kind] || is_logic || in.width > WIDEST_FACTS || in.operand_width > WIDEST_FACTS)
        return false;
    in.a = facts_of(terms, node->operands[0]);
    if (node->operand_count > 1) in.b = facts_of(terms, node->operands[1]);
    if (node->operand_count > 2) in.c = facts_of(terms, node->operands[2]);
    Facts nothing = *facts = nothing_known(in.width);
    derivations[node->kind](&in, facts);
    reconcile(facts, in.width);
    return memcmp(facts, &nothing, sizeof nothing) != 0;
}
