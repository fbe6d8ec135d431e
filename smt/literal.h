/* smt/literal.h: ands and ors as one thing, a conjunction of terms that may be negated: x | y is ~(~x & ~y).
 * The normal form has the literals in id order, and is an and or a negated or, whichever leaves the first
 * literal plain. */
#pragma once

#include "smt/table.h"

/* Twice a term's id, plus one if it is negated. The term is no TERM_NOT. */
typedef uint32_t Literal;

static inline Term literal_atom(Literal literal) { return (Term){literal / 2}; }
static inline bool literal_is_negated(Literal literal) { return literal & 1; }
static inline Literal literal_not(Literal literal) { return literal ^ 1; }

static inline Literal literal_of(const Terms *terms, Term term, bool negated) {
    for (; kind_of(terms, term) == TERM_NOT; negated = !negated) term = op_of(terms, term).a;
    return 2 * term.id + negated;
}

/* Whether it is a conjunction of two literals. One with a constant does not count. */
static inline bool literal_split(const Terms *terms, Literal literal, Literal halves[2]) {
    const TermNode *node = &entry_of(terms, literal_atom(literal))->node;
    bool negated = literal_is_negated(literal);
    if (node->kind != (negated ? TERM_OR : TERM_AND) || is_constant(terms, node->operands[1])) return false;
    halves[0] = literal_of(terms, node->operands[0], negated);
    halves[1] = literal_of(terms, node->operands[1], negated);
    return true;
}

Term literal_term(Terms *terms, Literal literal);

enum { MOST_LITERALS = 16 };

typedef struct {
    uint32_t count;
    Literal items[2 * MOST_LITERALS]; /* in order, once each */
} Conjunction;

/* Adds the literal's conjuncts. False if that makes more than MOST_LITERALS. */
bool conjunction_flatten(const Terms *terms, Conjunction *conjunction, Literal literal);
/* For a conjunction that has room. */
void conjunction_insert(Conjunction *conjunction, Literal literal);
/* Of one literal or more; tries no rule. */
Term conjunction_finish(Terms *terms, const Conjunction *conjunction, bool negated);
/* Of any number of literals; tries the rules on each. */
Term conjunction_build(Terms *terms, const Conjunction *conjunction, uint32_t width);
/* Splits two conjunctions into what they share and the rest of each. False if they share nothing. */
bool conjunction_factor(const Terms *terms, Literal a, Literal b, Conjunction *shared, Conjunction rests[2]);
