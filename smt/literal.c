#include "smt/literal.h"

#include "smt/match.h"

Term literal_term(Terms *terms, Literal literal) {
    return negated_if(terms, literal_is_negated(literal), literal_atom(literal));
}

void conjunction_insert(Conjunction *conjunction, Literal literal) {
    Literal *end = conjunction->items + conjunction->count, *place = end;
    while (place > conjunction->items && place[-1] >= literal) place--;
    if (place < end && *place == literal) return;
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = literal;
    conjunction->count++;
}

bool conjunction_flatten(const Terms *terms, Conjunction *conjunction, Literal literal) {
    Literal pending[MOST_LITERALS + 1] = {literal};
    for (uint32_t count = 1, splits = 0; count;) {
        Literal next = pending[--count];
        if (literal_split(terms, next, &pending[count])) {
            if (++splits == MOST_LITERALS) return false;
            count += 2;
        } else {
            conjunction_insert(conjunction, next);
        }
    }
    return conjunction->count <= MOST_LITERALS;
}

static Term finished_literal(Terms *terms, Literal literal) {
    return literal_is_negated(literal) ? not_finished(terms, literal_atom(literal)) : literal_atom(literal);
}

Term conjunction_finish(Terms *terms, const Conjunction *conjunction, bool negated) {
    const Literal *items = conjunction->items;
    bool is_or = literal_is_negated(items[0]);
    Term result = literal_atom(items[0]);
    for (uint32_t i = 1; i < conjunction->count; i++) {
        if (items[i] == literal_not(items[i - 1])) return term_i64(terms, width_of(terms, result), -negated);
        result = combine_finished(terms, is_or ? TERM_OR : TERM_AND, result,
                                  finished_literal(terms, items[i] ^ is_or));
    }
    return negated_if(terms, is_or != negated, result);
}

Term conjunction_build(Terms *terms, const Conjunction *conjunction, uint32_t width) {
    Term result = all_ones(terms, width);
    for (uint32_t i = 0; i < conjunction->count; i++)
        result = term_and(terms, result, literal_term(terms, conjunction->items[i]));
    return result;
}

static Literal newest(const Conjunction *conjunction) {
    return conjunction->count ? conjunction->items[conjunction->count - 1] : 0;
}

/* Opens the newest literal first, so a conjunction that both contain is met whole, however long it is. */
bool conjunction_factor(const Terms *terms, Literal a, Literal b, Conjunction *shared, Conjunction rests[2]) {
    Conjunction pending[2] = {{1, {a}}, {1, {b}}};
    uint32_t splits[2] = {0};
    shared->count = rests[0].count = rests[1].count = 0;
    while (pending[0].count || pending[1].count) {
        uint32_t side = newest(&pending[1]) > newest(&pending[0]);
        Literal literal = pending[side].items[--pending[side].count], halves[2];
        if (literal == newest(&pending[!side])) {
            pending[!side].count--;
            conjunction_insert(shared, literal);
        } else if (pending[!side].count && splits[side] < MOST_LITERALS + 4 &&
                   literal_split(terms, literal, halves)) {
            splits[side]++;
            conjunction_insert(&pending[side], halves[0]);
            conjunction_insert(&pending[side], halves[1]);
        } else {
            conjunction_insert(&rests[side], literal);
        }
    }
    return shared->count > 0;
}
