/* A term is read from its operands up, as a number that is congruent to the bits that are needed. Only an
 * extension, a comparison or a division needs more than that, and then the range has to settle it. */
#include "smt/staircase.h"

#include "smt/match.h"

enum { MOST_VISITS = 120, LONGEST_NUMBER = 144, WIDEST_TERM = 128 };

/* floor((slope * x + weight * inner(x) + offset) / denominator). One staircase inside another is what it
 * takes to see that (x - t) / 2 + t is (x + t) / 2. */
typedef struct {
    Staircase outer, inner;
    Bits weight;
} Number;

typedef struct {
    const Stretch *stretch;
    Arena *arena;
    Terms *terms;
    Bits zero, one;
    uint32_t visits;
} Reader;

static Bits floor_of(Arena *arena, Bits a, Bits divisor) {
    if (bits_popcount(divisor) == 1) return bits_ashr(arena, a, bits_trailing_zeros(divisor));
    if (!bits_is_negative(a)) return bits_udiv(arena, a, divisor);
    return bits_not(arena, bits_udiv(arena, bits_not(arena, a), divisor));
}

static Bits plus_product(Arena *arena, Bits sum, Bits a, Bits b) {
    return bits_add(arena, sum, bits_mul(arena, a, b));
}

Bits staircase_at(Arena *arena, Staircase s, Bits x) {
    return floor_of(arena, plus_product(arena, s.offset, s.slope, x), s.denominator);
}

Staircase staircase_negated(Arena *arena, Staircase s) {
    return (Staircase){bits_neg(arena, s.slope), bits_add(arena, s.denominator, bits_not(arena, s.offset)),
                       s.denominator};
}

Addends addends_of(const Terms *terms, Term term) {
    Addends addends = {1, {term}};
    Op op;
    for (uint32_t i = 0; i < addends.count; i++)
        while (addends.count < MOST_ADDENDS && match(terms, addends.items[i], TERM_ADD, &op)) {
            addends.items[i] = op.a;
            addends.items[addends.count++] = op.b;
        }
    return addends;
}

static bool is_short(Arena *arena, Bits a) {
    return bits_leading_zeros(bits_is_negative(a) ? bits_not(arena, a) : a) >= EXACT_WIDTH - LONGEST_NUMBER;
}

/* Each step multiplies two numbers that passed this test, so nothing wraps. */
static bool stays_short(Arena *arena, Staircase s) {
    return is_short(arena, s.slope) && is_short(arena, s.offset) && is_short(arena, s.denominator);
}

static bool is_usable(const Reader *r, Number n) {
    return stays_short(r->arena, n.outer) && is_short(r->arena, n.weight);
}
static bool is_whole(Number n) { return bits_clamped(n.outer.denominator) == 1; }
static Number linear(const Reader *r, Bits slope, Bits offset) {
    return (Number){.outer = {slope, offset, r->one}, .weight = r->zero};
}

static bool flatten(const Reader *r, Number n, Staircase *flat) {
    Arena *arena = r->arena;
    *flat = n.outer;
    if (bits_is_zero(n.weight)) return true;
    if (!bits_is_all_ones(n.weight) && !bits_equal(n.weight, r->one)) return false;
    Staircase inner = bits_is_all_ones(n.weight) ? staircase_negated(arena, n.inner) : n.inner;
    *flat = (Staircase){plus_product(arena, inner.slope, n.outer.slope, inner.denominator),
                        plus_product(arena, inner.offset, n.outer.offset, inner.denominator),
                        bits_mul(arena, n.outer.denominator, inner.denominator)};
    return stays_short(arena, *flat);
}

/* A staircase is monotonic, so its extremes are at the ends. */
static bool find_range(const Reader *r, Number n, Bits *least, Bits *most) {
    Staircase flat;
    if (!flatten(r, n, &flat)) return false;
    bool falls = bits_is_negative(flat.slope);
    *least = staircase_at(r->arena, flat, falls ? r->stretch->high : r->stretch->low);
    *most = staircase_at(r->arena, flat, falls ? r->stretch->low : r->stretch->high);
    return true;
}

/* Gives it the denominator 1. */
static bool make_whole(const Reader *r, Number *n) {
    if (is_whole(*n)) return true;
    Number whole = linear(r, r->zero, r->zero);
    whole.weight = r->one;
    if (!flatten(r, *n, &whole.inner)) return false;
    *n = whole;
    return true;
}

static bool are_alike(Arena *arena, Staircase a, Staircase b) {
    return bits_equal(bits_mul(arena, a.slope, b.denominator), bits_mul(arena, b.slope, a.denominator)) &&
           bits_equal(bits_mul(arena, a.offset, b.denominator), bits_mul(arena, b.offset, a.denominator));
}

static bool absorb(const Reader *r, Number a, Number b, Number *sum) {
    Arena *arena = r->arena;
    if (!make_whole(r, &b)) return false;
    if (bits_is_zero(a.weight)) a.inner = b.inner;
    if (!bits_is_zero(b.weight) && !are_alike(arena, a.inner, b.inner)) return false;
    Bits scale = a.outer.denominator;
    a.outer.slope = plus_product(arena, a.outer.slope, b.outer.slope, scale);
    a.outer.offset = plus_product(arena, a.outer.offset, b.outer.offset, scale);
    a.weight = plus_product(arena, a.weight, b.weight, scale);
    *sum = a;
    return is_usable(r, a);
}

static bool add(const Reader *r, Number *sum, Number other) {
    /* The one that is nested more deeply takes the other in. */
    bool goes_first = is_whole(other) || (!is_whole(*sum) && !bits_is_zero(sum->weight));
    Number a = goes_first ? *sum : other, b = goes_first ? other : *sum;
    return absorb(r, a, b, sum) || absorb(r, b, a, sum);
}

static bool scale(const Reader *r, Number *n, Bits factor) {
    if (!make_whole(r, n)) return false;
    n->outer.slope = bits_mul(r->arena, n->outer.slope, factor);
    n->outer.offset = bits_mul(r->arena, n->outer.offset, factor);
    n->weight = bits_mul(r->arena, n->weight, factor);
    return is_usable(r, *n);
}

/* Rounds down. What is then the same all along the stretch, as a sign is, becomes a constant. */
static bool divide(const Reader *r, Number *n, Bits divisor) {
    Bits least, most;
    n->outer.denominator = bits_mul(r->arena, n->outer.denominator, divisor);
    if (!is_usable(r, *n)) return false;
    if (find_range(r, *n, &least, &most) && bits_equal(least, most)) *n = linear(r, r->zero, least);
    return is_usable(r, *n);
}

static Bits power(const Reader *r, uint32_t exponent) {
    return bits_one_hot(r->arena, EXACT_WIDTH, exponent);
}
static bool read_number(Reader *r, Term term, uint32_t needed, Number *n);

/* From a number that is congruent to the low bits to the one that they stand for. */
static bool make_exact(const Reader *r, Number *n, uint32_t width, bool is_signed) {
    Arena *arena = r->arena;
    Bits least, most, bias = is_signed ? power(r, width - 1) : r->zero;
    if (!find_range(r, *n, &least, &most)) return false;
    Bits laps = bits_ashr(arena, bits_add(arena, least, bias), width);
    Bits excess = bits_shl(arena, laps, width);
    return bits_equal(laps, bits_ashr(arena, bits_add(arena, most, bias), width)) &&
           is_short(arena, excess) && add(r, n, linear(r, r->zero, bits_neg(arena, excess)));
}

static bool read_exact(Reader *r, Term term, bool is_signed, Number *n) {
    uint32_t width = width_of(r->terms, term);
    return read_number(r, term, width, n) && make_exact(r, n, width, is_signed);
}

static Bits low_constant(const Reader *r, Term constant, uint32_t needed) {
    return bits_sext(r->arena, bits_zext(r->arena, constant_of(r->terms, constant), needed), EXACT_WIDTH);
}

/* The variable as the rules have left it: extended, or its low or its high bits. */
static bool read_variable(const Reader *r, Term term, uint32_t needed, Number *n) {
    Terms *t = r->terms;
    Term x = r->stretch->variable, low = term_extract(t, term, 0, needed);
    uint32_t whole = width_of(t, x), width = width_of(t, term);
    *n = linear(r, r->one, r->zero);
    if (term_same(low, term_zext(t, x, needed))) return needed <= whole || make_exact(r, n, whole, false);
    if (needed > whole) return term_same(low, term_sext(t, x, needed)) && make_exact(r, n, whole, true);
    return width < whole && term_same(term, bits_from(t, x, whole - width)) &&
           divide(r, n, power(r, whole - width));
}

/* A variable that is a sum itself has dissolved in any sum that it is part of. */
static bool read_dissolved(const Reader *r, Term term, uint32_t needed, Number *n) {
    Terms *t = r->terms;
    if (needed > width_of(t, r->stretch->variable)) return false;
    Term x = term_extract(t, r->stretch->variable, 0, needed), low = term_extract(t, term, 0, needed);
    for (uint32_t negates = 0; negates < 2; negates++) {
        Term rest = (negates ? term_add : term_sub)(t, low, x);
        if (!is_constant(t, rest)) continue;
        *n = linear(r, negates ? bits_neg(r->arena, r->one) : r->one, low_constant(r, rest, needed));
        return true;
    }
    return false;
}

static bool read_sum(Reader *r, Term term, uint32_t needed, Number *sum) {
    Term strangers = NO_TERM;
    Number part;
    *sum = linear(r, r->zero, r->zero);
    Addends addends = addends_of(r->terms, term);
    for (uint32_t i = 0; i < addends.count; i++) {
        Term addend = addends.items[i];
        if (!read_number(r, addend, needed, &part))
            strangers = strangers.id ? term_add(r->terms, strangers, addend) : addend;
        else if (!add(r, sum, part))
            return false;
    }
    return !strangers.id || (read_dissolved(r, strangers, needed, &part) && add(r, sum, part));
}

/* An even factor pushes high bits out, so they need not be known. */
static bool read_product(Reader *r, Op op, uint32_t needed, Number *n) {
    Bits factor = low_constant(r, op.b, needed);
    uint32_t twos = bits_trailing_zeros(factor);
    bool is_read =
        read_number(r, op.a, needed, n) || (twos && twos < needed && read_number(r, op.a, needed - twos, n));
    return is_read && scale(r, n, factor);
}

static bool read_concat(Reader *r, Op op, uint32_t needed, Number *n) {
    uint32_t seam = width_of(r->terms, op.b);
    Number high;
    if (needed <= seam) return read_number(r, op.b, needed, n);
    return read_exact(r, op.b, false, n) && read_number(r, op.a, needed - seam, &high) &&
           scale(r, &high, power(r, seam)) && add(r, n, high);
}

static bool read_quotient(Reader *r, Op op, Number *n) {
    bool is_signed = op.kind == TERM_SDIV;
    if (!is_constant(r->terms, op.b) || op.width > WIDEST_TERM) return false;
    Bits divisor = (is_signed ? bits_sext : bits_zext)(r->arena, constant_of(r->terms, op.b), EXACT_WIDTH);
    Bits least, most;
    if (!bits_slt(r->zero, divisor) || !read_exact(r, op.a, is_signed, n) ||
        !find_range(r, *n, &least, &most))
        return false;
    if (bits_is_negative(least) &&
        (bits_slt(r->zero, most) || !add(r, n, linear(r, r->zero, bits_sub(r->arena, divisor, r->one)))))
        return false;
    return divide(r, n, divisor);
}

static bool read_comparison(Reader *r, Op op, Number *n) {
    Number a, b;
    Bits least_a, most_a, least_b, most_b;
    if (!read_exact(r, op.a, op.kind == TERM_SLT, &a) || !read_exact(r, op.b, op.kind == TERM_SLT, &b) ||
        !find_range(r, a, &least_a, &most_a) || !find_range(r, b, &least_b, &most_b))
        return false;
    bool always = bits_slt(most_a, least_b);
    *n = linear(r, r->zero, always ? r->one : r->zero);
    return always || !bits_slt(least_a, most_b);
}

static bool read_choice(Reader *r, Op op, uint32_t needed, Number *n) {
    Bits least, most;
    return read_exact(r, op.a, false, n) && find_range(r, *n, &least, &most) && bits_equal(least, most) &&
           read_number(r, bits_is_zero(least) ? op.c : op.b, needed, n);
}

static bool read_operation(Reader *r, Op op, uint32_t needed, Number *n) {
    Bits minus_one = bits_not(r->arena, r->zero);
    switch (op.kind) {
    case TERM_MUL: return is_constant(r->terms, op.b) && read_product(r, op, needed, n);
    case TERM_NOT:
        return read_number(r, op.a, needed, n) && scale(r, n, minus_one) &&
               add(r, n, linear(r, r->zero, minus_one));
    case TERM_EXTRACT:
        return read_number(r, op.a, op.detail + needed, n) && divide(r, n, power(r, op.detail));
    case TERM_SEXT:
        return needed <= width_of(r->terms, op.a) ? read_number(r, op.a, needed, n)
                                                  : read_exact(r, op.a, true, n);
    case TERM_CONCAT: return read_concat(r, op, needed, n);
    case TERM_UDIV:
    case TERM_SDIV: return read_quotient(r, op, n);
    case TERM_ULT:
    case TERM_SLT: return read_comparison(r, op, n);
    case TERM_ITE: return read_choice(r, op, needed, n);
    default: return false;
    }
}

/* A number that is congruent to the term modulo 2^needed. */
static bool read_number(Reader *r, Term term, uint32_t needed, Number *n) {
    if (r->visits++ >= MOST_VISITS || needed > WIDEST_TERM) return false;
    Op op = op_of(r->terms, term);
    if (op.kind == TERM_CONSTANT) {
        *n = linear(r, r->zero, low_constant(r, term, needed));
        return true;
    }
    if (read_variable(r, term, needed, n)) return true;
    return op.kind == TERM_ADD ? read_sum(r, term, needed, n) : read_operation(r, op, needed, n);
}

bool staircase_of(const Stretch *stretch, Term term, uint32_t width, bool is_signed, Staircase *result) {
    Arena *arena = stretch->arena;
    Reader r = {stretch,
                arena,
                stretch->terms,
                bits_from_u64(arena, EXACT_WIDTH, 0),
                bits_from_u64(arena, EXACT_WIDTH, 1),
                0};
    Number n;
    return read_number(&r, term, width, &n) && make_exact(&r, &n, width, is_signed) && flatten(&r, n, result);
}
