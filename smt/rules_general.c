/* smt/rules_general.c: rules for any operation. Whatever turns on one condition alone becomes c ? k : m. */
#include "smt/literal.h"
#include "smt/match.h"
#include "smt/sum.h"

/* The operation on other operands of the same widths. */
static Term with(Terms *terms, Op op, Term a, Term b) {
    op.a = a;
    op.b = b;
    return rewrite(terms, op);
}

/* An operand as a choice between constants. A constant, or an absent operand, has no condition. */
static bool match_cases(Terms *terms, Term term, Op *cases) {
    if (!term.id || is_constant(terms, term)) {
        *cases = (Op){.b = term, .c = term};
        return true;
    }
    if (width_of(terms, term) > 1) return match_choice(terms, term, cases);
    Literal literal = literal_of(terms, term, false);
    cases->a = literal_atom(literal);
    cases->b = term_bool(terms, !literal_is_negated(literal));
    cases->c = term_bool(terms, literal_is_negated(literal));
    return true;
}

static bool is_logic(Op op) { return op.width == 1 && (BITWISE | KIND(NOT)) >> op.kind & 1; }

static Term on_one_condition(Terms *terms, Op op) {
    Op a, b;
    if (is_logic(op) || op.c.id || !match_cases(terms, op.a, &a) || !match_cases(terms, op.b, &b))
        return NO_TERM;
    if (a.a.id && b.a.id && !term_same(a.a, b.a)) return NO_TERM;
    Term then = with(terms, op, a.b, b.b), otherwise = with(terms, op, a.c, b.c);
    return term_ite(terms, a.a.id ? a.a : b.a, then, otherwise);
}

static Term first_by_cases(Terms *terms, Op op) {
    Op a;
    if (is_constant(terms, op.a) || !match_cases(terms, op.a, &a)) return NO_TERM;
    Term then = with(terms, op, a.b, op.b), otherwise = with(terms, op, a.c, op.b);
    return term_ite(terms, a.a, then, otherwise);
}

static Term on_two_conditions(Terms *terms, Op op) {
    Op b;
    return op.width == 1 && match_cases(terms, op.b, &b) ? first_by_cases(terms, op) : NO_TERM;
}

static Term second_by_cases(Terms *terms, Op op) {
    Op b;
    if (!match_choice(terms, op.b, &b)) return NO_TERM;
    Term then = with(terms, op, op.a, b.b), otherwise = with(terms, op, op.a, b.c);
    return term_ite(terms, b.a, then, otherwise);
}

static Term factor_by_cases(Terms *terms, Op op) { return either_way(terms, op, second_by_cases); }

static bool are_opposite(Terms *terms, Term a, Term b) {
    Sum sum;
    return sum_of_pair(terms, &sum, a, b, bits_from_u64(&terms->scratch, width_of(terms, a), 1)) &&
           !sum.count && bits_is_zero(sum.constant);
}

static Term second_undoes_first(Terms *terms, Op op) {
    Origin origin = entry_of(terms, op.a)->origin;
    bool are_junctions = JUNCTIONS >> op.kind & JUNCTIONS >> origin.kind & 1;
    for (int side = 0; side < 2 && (origin.kind == op.kind || are_junctions); side++) {
        Term used = side ? origin.a : origin.b, other = side ? origin.b : origin.a;
        if (op.kind == TERM_ADD ? !are_opposite(terms, used, op.b) : !term_same(used, op.b)) continue;
        return !are_junctions ? other : origin.kind == op.kind ? op.a : op.b;
    }
    return NO_TERM;
}

static Term undone(Terms *terms, Op op) { return either_way(terms, op, second_undoes_first); }

const Rule general_rules[] = {
    {OPERATIONS & ~KIND(EXTRACT), "f(x, y) = k, if the known bits and ranges of x and y leave only k",
     rewrite_by_facts},
    {OPERATIONS & ~KIND(ITE), "f(c ? k : m) = c ? f(k) : f(m)", on_one_condition},
    {KIND(ADD) | KIND(MUL) | SHIFTS | DIVISIONS | COMPARISONS | OVERFLOWS, "f(c, d) = c ? f(1, d) : f(0, d)",
     on_two_conditions},
    {KIND(MUL) | OVERFLOWS, "(c ? k : m) * x = c ? k * x : m * x", factor_by_cases},
    {SHIFTS | DIVISIONS, "x / (c ? k : m) = c ? x / k : x / m", second_by_cases},
    {BITWISE | KIND(ADD), "x + y - y = x ^ y ^ y = (x | y) & x = x, however the first step was rewritten",
     undone},
    {0},
};
