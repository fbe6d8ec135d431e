#include "smt/pieces.h"

#include "smt/match.h"

Pieces pieces_of(const Terms *terms, Term term) {
    Pieces pieces = {0};
    for (Op op; pieces.count + 1 < MOST_PIECES && match(terms, term, TERM_CONCAT, &op); term = op.b)
        pieces.items[pieces.count++] = op.a;
    pieces.items[pieces.count++] = term;
    return pieces;
}

static Term above(Terms *terms, Term high, Term low) { return low.id ? term_concat(terms, high, low) : high; }

Term pieces_concat(Terms *terms, const Pieces *pieces, Term low) {
    for (uint32_t i = pieces->count; i-- > 0;) low = above(terms, pieces->items[i], low);
    return low;
}

bool known_disjoint(const Terms *terms, Term a, Term b) {
    return width_of(terms, a) <= WIDEST_FACTS && !(possible_bits(terms, a) & possible_bits(terms, b));
}

Term interleave(Terms *terms, Term a, Term b) {
    enum { MOST_TURNS = 8 };
    if (!known_disjoint(terms, a, b)) return NO_TERM;
    const Term words[] = {a, b};
    const Wide possible[] = {possible_bits(terms, a), possible_bits(terms, b)};
    uint32_t width = width_of(terms, a), ends[MOST_TURNS], count = 0;
    uint32_t first = wide_trailing_zeros(possible[1]) < wide_trailing_zeros(possible[0]);
    for (uint32_t low = 0; low < width; low = ends[count++]) {
        if (count == MOST_TURNS) return NO_TERM;
        Wide waiting = possible[(first + count + 1) % 2] & ~wide_mask(low);
        ends[count] = waiting ? wide_trailing_zeros(waiting) : width;
    }
    Term result = NO_TERM;
    for (uint32_t i = 0, low = 0; i < count; low = ends[i++])
        result = above(terms, term_extract(terms, words[(first + i) % 2], low, ends[i] - low), result);
    return result;
}
