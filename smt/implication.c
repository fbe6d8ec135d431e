#include "smt/implication.h"

enum { MOST_ASSUMED = 40, MOST_STEPS = 40 };

bool range_of_literal(const Terms *terms, Literal literal, RangeTest *test) {
    if (!range_of(terms, op_of(terms, literal_atom(literal)), test)) return false;
    if (literal_is_negated(literal)) *test = range_negated(terms, *test);
    return true;
}

static void mark(const Assumption *assumption, Literal literal) {
    entry_of(assumption->terms, literal_atom(literal))->assumption =
        assumption->stamp + literal_is_negated(literal);
}

/* Of x < y, x == y and y < x, one excludes the others. */
static void exclude_other_orders(const Assumption *assumption, Op op) {
    Term older = op.a.id < op.b.id ? op.a : op.b, newer = op.a.id < op.b.id ? op.b : op.a;
    const Op orders[] = {{TERM_EQ, 1, 0, older, newer, NO_TERM},
                         {TERM_ULT, 1, 0, op.b, op.a, NO_TERM},
                         {TERM_SLT, 1, 0, op.b, op.a, NO_TERM},
                         {TERM_ULT, 1, 0, op.a, op.b, NO_TERM},
                         {TERM_SLT, 1, 0, op.a, op.b, NO_TERM}};
    for (uint32_t i = 0; i < COUNT_OF(orders); i++) {
        bool excludes = op.kind == TERM_EQ ? i > 0 : i == 0 || (i < 3 && orders[i].kind == op.kind);
        Term other = excludes ? table_find(assumption->terms, orders[i]) : NO_TERM;
        if (other.id) mark(assumption, literal_of(assumption->terms, other, true));
    }
}

static void assume_leaf(Assumption *assumption, Literal literal) {
    RangeTest test;
    Op op = op_of(assumption->terms, literal_atom(literal));
    if (range_of_literal(assumption->terms, literal, &test)) {
        if (assumption->range_count < MOST_ASSUMED_RANGES)
            assumption->ranges[assumption->range_count++] = test;
    } else if (!literal_is_negated(literal) &&
               (op.kind == TERM_EQ || op.kind == TERM_ULT || op.kind == TERM_SLT)) {
        exclude_other_orders(assumption, op);
    }
}

void assume(Assumption *assumption, Terms *terms, Literal condition) {
    assumption->terms = terms;
    assumption->stamp = terms->assumption += 2;
    assumption->range_count = 0;
    Literal queue[MOST_ASSUMED + 2];
    queue[0] = condition;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        mark(assumption, queue[next]);
        if (count <= MOST_ASSUMED && literal_split(terms, queue[next], &queue[count]))
            count += 2;
        else
            assume_leaf(assumption, queue[next]);
    }
}

static Truth truth_of(bool value) { return value ? TRUTH_TRUE : TRUTH_FALSE; }
static Truth opposite(Truth truth) { return truth == TRUTH_UNKNOWN ? truth : truth_of(truth == TRUTH_FALSE); }

static Truth truth_of_range(const Assumption *assumption, Literal literal) {
    const Terms *terms = assumption->terms;
    RangeTest test;
    if (!assumption->range_count || !range_of_literal(terms, literal, &test)) return TRUTH_UNKNOWN;
    for (const RangeTest *known = assumption->ranges; known < assumption->ranges + assumption->range_count;
         known++) {
        if (!term_same(known->subject, test.subject)) continue;
        if (range_implies(terms, *known, test)) return TRUTH_TRUE;
        if (range_implies(terms, *known, range_negated(terms, test))) return TRUTH_FALSE;
    }
    return TRUTH_UNKNOWN;
}

static Truth evaluate(Assumption *assumption, Literal literal);

/* The shallower half goes first, or the steps would all be spent on the way down a chain. */
static Truth truth_of_conjunction(Assumption *assumption, const Literal halves[2]) {
    Literal inner[2];
    bool swaps = literal_split(assumption->terms, halves[0], inner);
    Truth first = evaluate(assumption, halves[swaps]);
    if (first == TRUTH_FALSE) return first;
    Truth second = evaluate(assumption, halves[!swaps]);
    return first == TRUTH_TRUE || second == TRUTH_FALSE ? second : TRUTH_UNKNOWN;
}

static Truth evaluate(Assumption *assumption, Literal literal) {
    const Terms *terms = assumption->terms;
    uint64_t marked = entry_of(terms, literal_atom(literal))->assumption;
    if (marked / 2 == assumption->stamp / 2) return truth_of(marked % 2 == literal_is_negated(literal));
    if (!assumption->steps) return TRUTH_UNKNOWN;
    assumption->steps--;
    Literal halves[2];
    if (literal_split(terms, literal, halves)) return truth_of_conjunction(assumption, halves);
    if (literal_split(terms, literal_not(literal), halves))
        return opposite(truth_of_conjunction(assumption, halves));
    return truth_of_range(assumption, literal);
}

Truth truth_under(Assumption *assumption, Literal literal) {
    assumption->steps = MOST_STEPS;
    return evaluate(assumption, literal);
}

Truth truth_given(Terms *terms, Literal condition, Literal literal) {
    Assumption assumption;
    assume(&assumption, terms, condition);
    return truth_under(&assumption, literal);
}
