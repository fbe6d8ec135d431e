/* smt/rules_choice.c: c ? x : y. */
#include "smt/implication.h"
#include "smt/match.h"

static Term same_arms(Terms *terms, Op op) {
    (void)terms;
    return term_same(op.b, op.c) ? op.b : NO_TERM;
}

static Term negated_condition(Terms *terms, Op op) {
    Op inner;
    return match(terms, op.a, TERM_NOT, &inner) ? term_ite(terms, inner.a, op.c, op.b) : NO_TERM;
}

static Term constant_arm(Terms *terms, Op op) {
    if (op.width > 1 || (!is_constant(terms, op.b) && !is_constant(terms, op.c))) return NO_TERM;
    bool is_first = is_constant(terms, op.b), value = is_all_ones(terms, is_first ? op.b : op.c);
    Term condition = negated_if(terms, is_first != value, op.a);
    return combine(terms, value ? TERM_OR : TERM_AND, condition, is_first ? op.c : op.b);
}

static Term opposite_arms(Terms *terms, Op op) {
    bool are_opposite = literal_of(terms, op.b, false) == literal_of(terms, op.c, true);
    return op.width == 1 && are_opposite ? term_xor(terms, op.a, op.c) : NO_TERM;
}

/* What is left of an arm, given that it is taken. */
static Term settled(Terms *terms, Literal taken, Term arm) {
    Op inner = op_of(terms, arm);
    if (inner.kind != TERM_ITE && inner.width > 1) return arm;
    Truth truth = truth_given(terms, taken, literal_of(terms, inner.kind == TERM_ITE ? inner.a : arm, false));
    if (truth == TRUTH_UNKNOWN) return arm;
    return inner.kind != TERM_ITE ? term_bool(terms, truth == TRUTH_TRUE)
           : truth == TRUTH_TRUE  ? inner.b
                                  : inner.c;
}

static Term settled_arms(Terms *terms, Op op) {
    Literal condition = literal_of(terms, op.a, false);
    Term then = settled(terms, condition, op.b), otherwise = settled(terms, literal_not(condition), op.c);
    return term_same(then, op.b) && term_same(otherwise, op.c) ? NO_TERM
                                                               : term_ite(terms, op.a, then, otherwise);
}

static Term repeated_arm(Terms *terms, Op op) {
    for (int side = 0; side < 2; side++) {
        Op inner;
        Term repeated = side ? op.b : op.c;
        if (!match(terms, side ? op.c : op.b, TERM_ITE, &inner)) continue;
        bool is_first = term_same(inner.b, repeated);
        if (!is_first && !term_same(inner.c, repeated)) continue;
        Term outer = negated_if(terms, side, op.a),
             both = term_and(terms, outer, negated_if(terms, is_first, inner.a));
        return term_ite(terms, both, is_first ? inner.c : inner.b, repeated);
    }
    return NO_TERM;
}

static Term between_equals(Terms *terms, Op op) {
    Term other;
    return match_either_order(terms, op.a, TERM_EQ, op.b, &other) && term_same(other, op.c) ? op.c : NO_TERM;
}

/* Where the two are equal either arm will do, so the order need not be strict. */
static Term extreme_in_order(Terms *terms, Op op) {
    Op order = op_of(terms, op.a);
    if (!is_one_of(terms, op.a, ORDERS) || (!term_same(op.b, order.a) && !term_same(op.c, order.a)))
        return NO_TERM;
    Term other = term_same(op.b, order.a) ? op.c : op.b;
    if (is_constant(terms, order.b) && is_constant(terms, other)) {
        Term next = term_add(terms, other, term_u64(terms, op.width, 1));
        if (!term_same(next, order.b) || !is_all_ones(terms, combine(terms, order.kind, other, next)))
            return NO_TERM;
        return term_ite(terms, combine(terms, order.kind, order.a, other), op.b, op.c);
    }
    if (!term_same(other, order.b) || comes_before(terms, order.a, order.b)) return NO_TERM;
    return term_ite(terms, combine(terms, order.kind, order.b, order.a), op.c, op.b);
}

static Term of_extensions(Terms *terms, Op op) {
    Op then = op_of(terms, op.b), otherwise = op_of(terms, op.c);
    if (!is_extension(terms, op.b) || !is_extension(terms, op.c) || then.kind != otherwise.kind ||
        width_of(terms, then.a) != width_of(terms, otherwise.a))
        return NO_TERM;
    if (then.kind == TERM_SEXT) return term_sext(terms, term_ite(terms, op.a, then.a, otherwise.a), op.width);
    return term_zext(terms, term_ite(terms, op.a, then.b, otherwise.b), op.width);
}

const Rule choice_rules[] = {
    {KIND(ITE), "c ? x : x = x", same_arms},
    {KIND(ITE), "!c ? x : y = c ? y : x", negated_condition},
    {KIND(ITE), "c ? true : d = c | d", constant_arm},
    {KIND(ITE), "c ? !d : d = c ^ d", opposite_arms},
    {KIND(ITE), "c ? (d ? x : y) : z = c ? x : z, if c implies d", settled_arms},
    {KIND(ITE), "c ? (d ? x : y) : y = c & d ? x : y", repeated_arm},
    {KIND(ITE), "x == y ? x : y = y", between_equals},
    {KIND(ITE), "y < x ? y : x = x < y ? x : y", extreme_in_order},
    {KIND(ITE), "c ? sext x : sext y = sext (c ? x : y)", of_extensions},
    {0},
};
