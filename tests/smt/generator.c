#include "tests/smt/generator.h"

#include <stdlib.h>

enum { RECENT = 10 };

typedef Term (*Binary)(Terms *, Term, Term);
typedef Term (*Unary)(Terms *, Term);

static const Binary operations[] = {term_and,  term_and, term_or,   term_or,   term_xor,  term_add,
                                    term_add,  term_sub, term_mul,  term_udiv, term_urem, term_sdiv,
                                    term_srem, term_shl, term_lshr, term_ashr};
static const Binary tests[] = {term_eq,
                               term_eq,
                               term_ne,
                               term_ult,
                               term_ule,
                               term_slt,
                               term_sle,
                               term_umul_overflows,
                               term_smul_overflows,
                               term_uadd_overflows,
                               term_sadd_overflows,
                               term_ssub_overflows};
static const Binary connectives[] = {term_and, term_or, term_implies};
static const Unary unaries[] = {term_not,      term_not,           term_not,           term_neg,
                                term_popcount, term_leading_zeros, term_trailing_zeros};

#define PICK(g, array) ((array)[below(g, COUNT_OF(array))])

static uint32_t below(Generator *g, uint32_t limit) { return random_below(&g->random, limit); }
static Term any_of(Generator *g, TermList list) { return list.items[below(g, list.count)]; }

Generator generator_new(Arena *arena, bool rewrites, uint64_t seed, uint32_t width, uint32_t words,
                        uint32_t flags) {
    Generator g = {.arena = arena, .terms = terms_new(arena, rewrites), .random = {seed}, .width = width};
    for (uint32_t i = 0; i < words + flags; i++)
        VEC_PUSH(arena, &g.variables, term_variable(g.terms, "x", i < words ? width : 1, 0));
    for (uint32_t i = 0; i < RECENT; i++) VEC_PUSH(arena, &g.recent, any_of(&g, g.variables));
    return g;
}

void spread_number(const Generator *g, uint64_t number, Bits *values) {
    for (uint32_t i = 0; i < g->variables.count; i++) {
        values[i] = bits_from_u64(g->arena, term_width(g->terms, g->variables.items[i]), number);
        number >>= values[i].width;
    }
}

static Term resized(Generator *g, Term term, uint32_t width) {
    uint32_t own = term_width(g->terms, term);
    if (own > width) return term_extract(g->terms, term, below(g, 2) ? 0 : below(g, own - width + 1), width);
    return (below(g, 2) ? term_zext : term_sext)(g->terms, term, width);
}

static Term constant(Generator *g, uint32_t width) {
    if (below(g, 2)) return term_i64(g->terms, width, (int64_t)below(g, 9) - 1);
    return term_constant(g->terms, bits_random_edgy(g->arena, width, &g->random));
}

static Term leaf(Generator *g, uint32_t width) {
    if (!below(g, width == 1 ? 12 : 4)) return constant(g, width);
    TermList list = below(g, 2) ? g->recent : g->variables;
    Term term = any_of(g, list);
    for (int tries = 0; tries < 3 && term_width(g->terms, term) != width; tries++) term = any_of(g, list);
    return resized(g, term, width);
}

/* Something under the term, the term with an operand changed, or else a new term. */
static Term relative_of(Generator *g, Term term, uint32_t depth) {
    TermNode node = term_node(g->terms, term);
    if (!node.operand_count || below(g, 2))
        return below(g, 3) ? generate(g, node.width, depth) : constant(g, node.width);
    Term *operand = &node.operands[below(g, node.operand_count)];
    if (below(g, 2)) return resized(g, *operand, node.width);
    *operand = leaf(g, term_width(g->terms, *operand));
    return term_rebuild(g->terms, term, node.operands);
}

static Term binary(Generator *g, Binary operation, uint32_t width, uint32_t depth) {
    Term a = generate(g, width, depth), b = relative_of(g, a, depth);
    return below(g, 4) ? operation(g->terms, a, b) : operation(g->terms, b, a);
}

static Term twice(Generator *g, uint32_t width, uint32_t depth) {
    Binary operation = PICK(g, operations);
    Term first = binary(g, operation, width, depth);
    return operation(g->terms, first, relative_of(g, first, 0));
}

static Term choice(Generator *g, uint32_t width, uint32_t depth) {
    Term condition = generate(g, 1, depth);
    TermNode test = term_node(g->terms, condition);
    if (test.operand_count == 2 && term_width(g->terms, test.operands[0]) == width && below(g, 2)) {
        uint32_t first = below(g, 2);
        return term_ite(g->terms, condition, test.operands[first], test.operands[!first]);
    }
    Term then = below(g, 3) ? generate(g, width, depth) : constant(g, width);
    return term_ite(g->terms, condition, then, relative_of(g, then, depth));
}

static Term joined(Generator *g, uint32_t width, uint32_t depth) {
    uint32_t seam = 1 + below(g, width - 1);
    if (below(g, 2)) {
        Term high = generate(g, width - seam, depth);
        return term_concat(g->terms, high, generate(g, seam, depth));
    }
    Term word = generate(g, width, depth), high = term_extract(g->terms, word, seam, width - seam);
    if (below(g, 2)) word = relative_of(g, word, 0);
    return term_concat(g->terms, high, term_extract(g->terms, word, 0, seam));
}

/* The ways in which programs ask whether a product overflows. */
static Term product_test(Generator *g) {
    Terms *t = g->terms;
    uint32_t width = below(g, 2) ? g->width : (g->width + 1) / 2;
    Term x = leaf(g, width), y = leaf(g, width);
    if (below(g, 2)) return term_ult(t, term_udiv(t, term_i64(t, width, -1), x), y);
    Term (*extend)(Terms *, Term, uint32_t) = below(g, 2) ? term_zext : term_sext;
    Term product = term_mul(t, extend(t, x, 2 * width), extend(t, y, 2 * width));
    return term_eq(t, extend(t, term_zext(t, product, width + below(g, 2)), 2 * width), product);
}

static Term compound(Generator *g, uint32_t width, uint32_t depth) {
    if (width == 1 && !below(g, 30)) return product_test(g);
    if (width == 1 && !below(g, 10)) {
        Term x = leaf(g, g->width), y = leaf(g, g->width), result = PICK(g, operations)(g->terms, x, y);
        Term operand = below(g, 2) ? x : y;
        return PICK(g, tests)(g->terms, result, operand);
    }
    if (width == 1 && below(g, 4))
        return below(g, 2) ? binary(g, PICK(g, tests), below(g, 8) ? g->width : 1 + below(g, g->width), depth)
                           : binary(g, PICK(g, connectives), 1, depth);
    switch (below(g, 14)) {
    case 0: {
        Unary operation = PICK(g, unaries);
        return operation(g->terms, generate(g, width, depth));
    }
    case 1:
    case 2: return choice(g, width, depth);
    case 3: return width > 1 ? joined(g, width, depth) : leaf(g, width);
    case 4: return resized(g, generate(g, 1 + below(g, 2 * g->width), depth), width);
    case 5: return resized(g, generate(g, (g->width + 1) / 2, depth), width);
    case 6: return twice(g, width, depth);
    case 7:
        if (!g->function.id) return leaf(g, width);
        return resized(g, term_apply(g->terms, g->function, (Term[]){generate(g, g->width, depth)}, 1),
                       width);
    case 8: {
        Term power = term_shl(g->terms, term_u64(g->terms, width, below(g, 3) ? 1 : 2), leaf(g, width));
        Binary operation = below(g, 4) ? PICK(g, operations) : PICK(g, tests);
        return resized(g, operation(g->terms, generate(g, width, depth), power), width);
    }
    case 9: return resized(g, resized(g, generate(g, width, depth), 1 + below(g, width)), width);
    default: return binary(g, PICK(g, operations), width, depth);
    }
}

Term generate(Generator *g, uint32_t width, uint32_t depth) {
    if (!depth || !below(g, 6)) return leaf(g, width);
    Term term = compound(g, width, depth - 1);
    if (!term_is_constant(g->terms, term, NULL)) g->recent.items[below(g, RECENT)] = term;
    return term;
}

uint64_t test_rounds(void) {
    const char *text = getenv("LOCKSTEP_TEST_ROUNDS");
    return text ? strtoull(text, NULL, 10) : 1;
}
