#include "smt/sum.h"

#include "smt/match.h"
#include "smt/pieces.h"

enum { MOST_STEPS = 5 * MOST_PARTS };

typedef struct {
    Terms *terms;
    Arena *arena;
    Sum *sum;
    uint32_t width, steps;
    bool keeps_sums_whole;
} Collector;

void sum_clear(Terms *terms, Sum *sum, uint32_t width) {
    sum->constant = bits_from_u64(&terms->scratch, width, 0);
    sum->count = 0;
}

bool sum_add_atom(Terms *terms, Sum *sum, Term atom, Bits factor) {
    if (bits_is_zero(factor)) return true;
    Part *end = sum->parts + sum->count, *part = end;
    while (part > sum->parts && part[-1].atom.id >= atom.id) part--;
    if (part < end && term_same(part->atom, atom)) {
        part->coefficient = bits_add(&terms->scratch, part->coefficient, factor);
        if (!bits_is_zero(part->coefficient)) return true;
        memmove(part, part + 1, (size_t)(end - part - 1) * sizeof *part);
        sum->count--;
        return true;
    }
    if (sum->count == MOST_PARTS) return false;
    memmove(part + 1, part, (size_t)(end - part) * sizeof *part);
    *part = (Part){atom, factor};
    sum->count++;
    return true;
}

static Bits scaled(const Collector *c, Bits value, Bits factor) {
    return bits_mul(c->arena, bits_sext(c->arena, value, c->width), factor);
}

static void add_constant(const Collector *c, Bits value, Bits factor) {
    c->sum->constant = bits_add(c->arena, c->sum->constant, scaled(c, value, factor));
}

static bool collect(Collector *c, Term term, Bits factor);

/* The bits that are made up do not matter, so they are those that the term most likely lost to a shift. */
static Term widened(Terms *terms, Term term, uint32_t width) {
    Op op = op_of(terms, term);
    if (op.kind == TERM_SEXT) return term_sext(terms, op.a, width);
    return term_zext(terms, op.kind == TERM_EXTRACT ? bits_from(terms, op.a, op.detail) : term, width);
}

static bool collect_atom(Collector *c, Term term, Bits factor) {
    uint32_t width = width_of(c->terms, term);
    if (width == c->width || width == 1) return sum_add_atom(c->terms, c->sum, term, factor);
    if (width < c->width) return sum_add_atom(c->terms, c->sum, widened(c->terms, term, c->width), factor);
    Term low = term_extract(c->terms, term, 0, c->width);
    Op op;
    bool is_plain = match(c->terms, low, TERM_EXTRACT, &op) && term_same(op.a, term);
    return is_plain ? sum_add_atom(c->terms, c->sum, low, factor) : collect(c, low, factor);
}

/* The ones that a piece has for certain, which are taken out of it. */
static Bits take_ones(const Collector *c, Term *piece) {
    Op op;
    Bits ones = bits_from_u64(c->arena, width_of(c->terms, *piece), 0);
    if (match_choice(c->terms, *piece, &op))
        ones = bits_and(c->arena, constant_of(c->terms, op.b), constant_of(c->terms, op.c));
    if (op.kind == TERM_CONSTANT) ones = constant_of(c->terms, *piece);
    if (!bits_is_zero(ones)) *piece = term_xor(c->terms, *piece, term_constant(c->terms, ones));
    return ones;
}

static bool collect_concat(Collector *c, Term term, Bits factor) {
    Pieces pieces = pieces_of(c->terms, term);
    Bits ones = take_ones(c, &pieces.items[0]);
    for (uint32_t i = 1; i < pieces.count; i++)
        ones = bits_concat(c->arena, ones, take_ones(c, &pieces.items[i]));
    if (!bits_is_zero(ones)) {
        add_constant(c, bits_zext(c->arena, ones, c->width), factor);
        return collect(c, pieces_concat(c->terms, &pieces, NO_TERM), factor);
    }
    Term lowest = pieces.items[pieces.count - 1];
    if (!is_zero(c->terms, lowest)) return collect_atom(c, term, factor);
    uint32_t shift = width_of(c->terms, lowest);
    return collect(c, bits_from(c->terms, term, shift), bits_shl(c->arena, factor, shift));
}

/* An even factor pushes high bits out, so the term may lack those. */
static bool collect(Collector *c, Term term, Bits factor) {
    if (bits_is_zero(factor)) return true;
    if (!c->steps) return false;
    c->steps--;
    Terms *terms = c->terms;
    uint32_t needed = c->width - bits_trailing_zeros(factor);
    Op op = op_of(terms, term);
    switch (op.kind) {
    case TERM_CONSTANT: add_constant(c, constant_of(terms, term), factor); return true;
    case TERM_ADD:
        if (c->keeps_sums_whole && !is_constant(terms, op.b)) break;
        return collect(c, op.a, factor) && collect(c, op.b, factor);
    case TERM_MUL:
        if (!is_constant(terms, op.b)) break;
        return collect(c, op.a, scaled(c, constant_of(terms, op.b), factor));
    case TERM_NOT:
        c->sum->constant = bits_sub(c->arena, c->sum->constant, factor);
        return collect(c, op.a, bits_neg(c->arena, factor));
    case TERM_EXTRACT:
        if (op.detail) break;
        return collect(c, op.a, factor);
    case TERM_SEXT:
        if (needed > width_of(terms, op.a)) break;
        return collect(c, op.a, factor);
    case TERM_CONCAT:
        if (needed <= width_of(terms, op.b)) return collect(c, op.b, factor);
        if (op.width > c->width) break;
        return collect_concat(c, term, factor);
    case TERM_ITE: {
        if (!match_choice(terms, term, &op)) break;
        Bits otherwise = constant_of(terms, op.c),
             step = bits_sub(c->arena, constant_of(terms, op.b), otherwise);
        add_constant(c, otherwise, factor);
        return sum_add_atom(terms, c->sum, op.a, scaled(c, step, factor));
    }
    default: break;
    }
    return collect_atom(c, term, factor);
}

static bool add_term(Terms *terms, Sum *sum, Term term, Bits factor, bool keeps_sums_whole) {
    Collector collector = {terms, &terms->scratch, sum, sum->constant.width, MOST_STEPS, keeps_sums_whole};
    return collect(&collector, term, factor);
}

bool sum_add(Terms *terms, Sum *sum, Term term, Bits factor) {
    return add_term(terms, sum, term, factor, false);
}

bool sum_of(Terms *terms, Sum *sum, Term term, uint32_t width) {
    sum_clear(terms, sum, width);
    return sum_add(terms, sum, term, bits_from_u64(&terms->scratch, width, 1));
}

static bool try_pair(Terms *terms, Sum *sum, Term a, Term b, Bits factor, bool keeps_sums_whole) {
    sum_clear(terms, sum, factor.width);
    return (!a.id ||
            add_term(terms, sum, a, bits_from_u64(&terms->scratch, factor.width, 1), keeps_sums_whole)) &&
           add_term(terms, sum, b, factor, keeps_sums_whole);
}

bool sum_of_pair(Terms *terms, Sum *sum, Term a, Term b, Bits factor) {
    return try_pair(terms, sum, a, b, factor, false) || try_pair(terms, sum, a, b, factor, true);
}

static Term build_part(Terms *terms, Part part) {
    uint32_t width = part.coefficient.width;
    if (width_of(terms, part.atom) < width)
        return term_ite(terms, part.atom, term_constant(terms, part.coefficient), zeros(terms, width));
    if (bits_clamped(part.coefficient) == 1) return part.atom;
    return combine_finished(terms, TERM_MUL, part.atom, term_constant(terms, part.coefficient));
}

static Term plus(Terms *terms, Term a, Term b) {
    return width_of(terms, a) == 1 ? term_xor(terms, a, b) : combine_finished(terms, TERM_ADD, a, b);
}

static Term build_shifted(Terms *terms, const Sum *sum, uint32_t shift) {
    Sum high = {.constant = bits_ashr(&terms->scratch, sum->constant, shift), .count = sum->count};
    for (uint32_t i = 0; i < sum->count; i++)
        high.parts[i] =
            (Part){sum->parts[i].atom, bits_ashr(&terms->scratch, sum->parts[i].coefficient, shift)};
    Term kept = term_extract(terms, sum_build(terms, &high), 0, sum->constant.width - shift);
    return term_concat(terms, kept,
                       term_constant(terms, bits_extract(&terms->scratch, sum->constant, 0, shift)));
}

Term sum_build(Terms *terms, const Sum *sum) {
    if (!sum->count) return term_constant(terms, sum->constant);
    uint32_t width = sum->constant.width, shift = width;
    Part first = sum->parts[0];
    if (sum->count == 1 && width_of(terms, first.atom) == 1) {
        Term then = term_constant(terms, bits_add(&terms->scratch, sum->constant, first.coefficient));
        return term_ite(terms, first.atom, then, term_constant(terms, sum->constant));
    }
    if (sum->count == 1 && bits_is_all_ones(first.coefficient) && bits_is_all_ones(sum->constant))
        return not_finished(terms, first.atom);
    for (uint32_t i = 0; i < sum->count; i++)
        if (bits_trailing_zeros(sum->parts[i].coefficient) < shift)
            shift = bits_trailing_zeros(sum->parts[i].coefficient);
    if (shift) return build_shifted(terms, sum, shift);

    Term result = build_part(terms, first);
    for (uint32_t i = 1; i < sum->count; i++) result = plus(terms, result, build_part(terms, sum->parts[i]));
    if (bits_is_zero(sum->constant)) return result;
    Term constant = term_constant(terms, sum->constant), slices = interleave(terms, result, constant);
    return slices.id ? slices : plus(terms, result, constant);
}

Bits inverse_of_odd(Arena *arena, Bits value) {
    Bits inverse = value, two = bits_from_u64(arena, value.width, 2);
    /* Newton's step doubles the number of right bits. */
    for (uint32_t right = 3; right < value.width; right *= 2)
        inverse = bits_mul(arena, inverse, bits_sub(arena, two, bits_mul(arena, value, inverse)));
    return inverse;
}
