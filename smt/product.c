#include "smt/product.h"

#include "smt/match.h"

enum { MOST_FACTORS = 12, DEEPEST_EXPANSION = 4 };

typedef struct {
    Bits coefficient;
    uint32_t count, steps;
    Term factors[MOST_FACTORS]; /* in id order */
} Product;

static bool gather(Terms *terms, Product *product, Term term) {
    if (product->count == MOST_FACTORS || ++product->steps > 2 * MOST_FACTORS) return false;
    uint32_t width = product->coefficient.width;
    Sum sum;
    if (sum_of(terms, &sum, term, width) && sum.count == 1 && bits_is_zero(sum.constant) &&
        width_of(terms, sum.parts[0].atom) == width) {
        product->coefficient = bits_mul(&terms->scratch, product->coefficient, sum.parts[0].coefficient);
        term = sum.parts[0].atom;
    }
    Op op;
    if (match(terms, term, TERM_MUL, &op) && !is_constant(terms, op.b))
        return gather(terms, product, op.a) && gather(terms, product, op.b);
    uint32_t place = product->count++;
    for (; place && product->factors[place - 1].id > term.id; place--)
        product->factors[place] = product->factors[place - 1];
    product->factors[place] = term;
    return true;
}

Term product_build(Terms *terms, Term a, Term b) {
    Product product = {.coefficient = bits_from_u64(&terms->scratch, width_of(terms, a), 1)};
    if (!gather(terms, &product, a) || !gather(terms, &product, b)) return NO_TERM;
    Term result = product.factors[0];
    for (uint32_t i = 1; i < product.count; i++)
        result = combine_finished(terms, TERM_MUL, result, product.factors[i]);
    return term_mul(terms, result, term_constant(terms, product.coefficient));
}

static bool expand_sum(Terms *terms, const Sum *sum, Bits factor, Sum *result, uint32_t depth);

static bool expand_term(Terms *terms, Term term, Bits factor, Sum *result, uint32_t depth) {
    Sum sum;
    return sum_of(terms, &sum, term, factor.width) && expand_sum(terms, &sum, factor, result, depth);
}

/* The constant counts as a last part, with no atom. */
static Part part_of(const Sum *sum, uint32_t index) {
    return index < sum->count ? sum->parts[index] : (Part){NO_TERM, sum->constant};
}

static bool add_monomial(Terms *terms, Part a, Part b, Bits factor, Sum *result) {
    factor = bits_mul(&terms->scratch, factor, bits_mul(&terms->scratch, a.coefficient, b.coefficient));
    Term x = a.atom.id ? term_zext(terms, a.atom, factor.width) : NO_TERM;
    Term y = b.atom.id ? term_zext(terms, b.atom, factor.width) : NO_TERM;
    if (!x.id && !y.id) x = term_u64(terms, factor.width, 1);
    Term monomial = !x.id ? y : !y.id ? x : product_build(terms, x, y);
    return monomial.id && sum_add(terms, result, monomial, factor);
}

static bool expand_product(Terms *terms, Term a, Term b, Bits factor, Sum *result, uint32_t depth) {
    Sum left, right;
    Bits one = bits_from_u64(&terms->scratch, factor.width, 1);
    sum_clear(terms, &left, factor.width);
    sum_clear(terms, &right, factor.width);
    if (!expand_term(terms, a, one, &left, depth) || !expand_term(terms, b, one, &right, depth) ||
        left.count * right.count > MOST_PARTS)
        return false;
    for (uint32_t i = 0; i <= left.count; i++)
        for (uint32_t j = 0; j <= right.count; j++)
            if (!add_monomial(terms, part_of(&left, i), part_of(&right, j), factor, result)) return false;
    return true;
}

static bool is_expandable(const Terms *terms, Term atom) {
    Op op = op_of(terms, atom);
    return op.kind == TERM_SHL ? !is_one(terms, op.a)
                               : is_one_of(terms, atom, KIND(MUL) | KIND(UREM) | KIND(SREM));
}

static bool expand_atom(Terms *terms, Term atom, Bits factor, Sum *result, uint32_t depth) {
    if (depth++ == DEEPEST_EXPANSION || !is_expandable(terms, atom))
        return sum_add_atom(terms, result, atom, factor);
    Op op = op_of(terms, atom);
    if (op.kind == TERM_MUL) return expand_product(terms, op.a, op.b, factor, result, depth);
    if (op.kind == TERM_SHL)
        return expand_product(terms, op.a, term_shl(terms, term_u64(terms, op.width, 1), op.b), factor,
                              result, depth);
    Term quotient = combine(terms, op.kind == TERM_UREM ? TERM_UDIV : TERM_SDIV, op.a, op.b);
    return expand_term(terms, op.a, factor, result, depth) &&
           expand_product(terms, quotient, op.b, bits_neg(&terms->scratch, factor), result, depth);
}

static bool expand_sum(Terms *terms, const Sum *sum, Bits factor, Sum *result, uint32_t depth) {
    Arena *arena = &terms->scratch;
    result->constant = bits_add(arena, result->constant, bits_mul(arena, sum->constant, factor));
    for (const Part *part = sum->parts; part < sum->parts + sum->count; part++)
        if (!expand_atom(terms, part->atom, bits_mul(arena, part->coefficient, factor), result, depth))
            return false;
    return true;
}

bool sum_multiply_out(Terms *terms, const Sum *sum, Sum *result) {
    bool has_product = false;
    for (uint32_t i = 0; i < sum->count; i++) has_product |= is_expandable(terms, sum->parts[i].atom);
    sum_clear(terms, result, sum->constant.width);
    return has_product &&
           expand_sum(terms, sum, bits_from_u64(&terms->scratch, sum->constant.width, 1), result, 0);
}

/* Whether the part is `times` * (x / y * y), and then `division` is x / y. */
static bool match_rounded(Terms *terms, Part part, Op *division, Bits *times) {
    const uint32_t divisions = KIND(UDIV) | KIND(SDIV);
    Op op = *division = op_of(terms, part.atom);
    *times = part.coefficient;
    if (op.width != times->width) return false;
    if (op.kind == TERM_MUL) {
        /* A quotient is newer than its divisor. */
        *division = op_of(terms, op.b);
        return is_one_of(terms, op.b, divisions) && term_same(division->b, op.a);
    }
    if (!is_one_of(terms, part.atom, divisions) || !is_constant(terms, op.b)) return false;
    *times = bits_sdiv(&terms->scratch, part.coefficient, constant_of(terms, op.b));
    return bits_equal(bits_mul(&terms->scratch, *times, constant_of(terms, op.b)), part.coefficient);
}

void sum_find_remainder(Terms *terms, Sum *sum) {
    for (uint32_t i = 0; i < sum->count; i++) {
        Part part = sum->parts[i];
        Op division;
        Bits times;
        if (!match_rounded(terms, part, &division, &times)) continue;
        Term remainder =
            combine(terms, division.kind == TERM_UDIV ? TERM_UREM : TERM_SREM, division.a, division.b);
        Sum other = *sum;
        if (sum_add_atom(terms, &other, part.atom, bits_neg(&terms->scratch, part.coefficient)) &&
            sum_add(terms, &other, division.a, times) &&
            sum_add(terms, &other, remainder, bits_neg(&terms->scratch, times)) && other.count < sum->count)
            *sum = other;
    }
}
