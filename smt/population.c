/* The search guesses what is counted, takes the steps afresh, and wants the very same term. A wrong guess
 * only finds nothing. */
#include "smt/population.h"

#include "smt/match.h"

enum { DEEPEST_LOOK = 20, MOST_LOOKS = 200 };

static Term in_each_byte(Terms *t, uint32_t width, uint64_t byte) {
    return term_u64(t, width, (UINT64_MAX >> (64 - width)) / 0xff * byte);
}

static Term fields(Terms *t, Term x, uint32_t shift, uint64_t mask) {
    uint32_t width = width_of(t, x);
    Term shifted = term_lshr(t, x, term_u64(t, width, shift));
    return term_and(t, shifted, in_each_byte(t, width, mask));
}

static Term counted_in_steps(Terms *t, Term x) {
    uint32_t width = width_of(t, x);
    Term pairs = term_sub(t, x, fields(t, x, 1, 0x55)), low_pairs = fields(t, pairs, 0, 0x33);
    Term nibbles = term_add(t, low_pairs, fields(t, pairs, 2, 0x33));
    Term bytes = fields(t, term_add(t, nibbles, fields(t, nibbles, 4, 0xff)), 0, 0x0f);
    Term sums = term_mul(t, bytes, in_each_byte(t, width, 1));
    return term_lshr(t, sums, term_u64(t, width, width - 8));
}

typedef struct {
    Terms *terms;
    Term count;
    uint32_t looks;
} Search;

/* The first step is x - m, so x is some sum without one of its negative addends. */
static Term counted_in_sum(Search *s, Term sum) {
    Terms *t = s->terms;
    Op op, addend;
    for (Term rest = sum; rest.id; rest = op.kind == TERM_ADD ? op.a : NO_TERM) {
        Term last = match(t, rest, TERM_ADD, &op) ? op.b : rest;
        if (!match(t, last, TERM_MUL, &addend) || !is_all_ones(t, addend.b)) continue;
        Term x = term_sub(t, sum, last);
        if (term_same(counted_in_steps(t, x), s->count)) return x;
    }
    return NO_TERM;
}

static Term counted_below(Search *s, Term term, uint32_t depth) {
    Terms *t = s->terms;
    if (depth == DEEPEST_LOOK || s->looks++ >= MOST_LOOKS) return NO_TERM;
    TermNode node = term_node(t, term);
    Term x = node.kind == TERM_ADD && node.width == width_of(t, s->count) ? counted_in_sum(s, term) : NO_TERM;
    for (uint32_t i = 0; !x.id && i < node.operand_count; i++)
        x = counted_below(s, node.operands[i], depth + 1);
    return x;
}

Term population_recognized(Terms *t, Term term) {
    uint32_t width = width_of(t, term);
    Op top, slice, product;
    if ((width != 32 && width != 64) || !match_zext(t, term, &top) ||
        !match(t, top.b, TERM_EXTRACT, &slice) || !match(t, slice.a, TERM_MUL, &product) ||
        !term_same(product.b, in_each_byte(t, width, 1)))
        return term;
    Term x = counted_below(&(Search){t, term, 0}, product.a, 0);
    return x.id ? term_popcount(t, x) : term;
}
