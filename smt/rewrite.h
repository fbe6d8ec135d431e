/* smt/rewrite.h: the rules that bring an operation to its normal form, and the loop that tries them.
 * In equations, k and m are constants, c and d conditions, ++ concatenation and [] extraction. */
#pragma once

#include "smt/table.h"

#define KIND(name) (1U << TERM_##name)
#define JUNCTIONS (KIND(AND) | KIND(OR))
#define BITWISE (JUNCTIONS | KIND(XOR))
#define SHIFTS (KIND(SHL) | KIND(LSHR) | KIND(ASHR))
#define DIVISIONS (KIND(UDIV) | KIND(UREM) | KIND(SDIV) | KIND(SREM))
#define ORDERS (KIND(ULT) | KIND(SLT))
#define COMPARISONS (KIND(EQ) | ORDERS)
#define OVERFLOWS (KIND(UMUL_OVERFLOWS) | KIND(SMUL_OVERFLOWS))
#define OPERATIONS (~(KIND(CONSTANT) | KIND(VARIABLE) | KIND(APPLY) | KIND(WITH_NAN)))

struct Rule {
    uint32_t kinds; /* those that it is tried on */
    const char *equation;
    /* NO_TERM if it does not apply. Some operand is not constant, and those of a commutative operation are in
     * order. */
    Term (*apply)(Terms *terms, Op op);
};

/* Each ends in a zeroed rule. */
extern const Rule slice_rules[], general_rules[], bitwise_rules[], logic_rules[], arithmetic_rules[],
    division_rules[], comparison_rules[], equality_rules[], choice_rules[];

typedef struct {
    uint32_t kinds;
    const Rule *rules;
} RuleTable;

/* In the order in which they are tried; ends in a zeroed table. */
extern const RuleTable rule_tables[];

/* Older terms come first, and constants last. */
static inline bool comes_before(const Terms *terms, Term a, Term b) {
    return is_constant(terms, a) == is_constant(terms, b) ? a.id < b.id : is_constant(terms, b);
}

/* The normal form. Rules that build terms nest only so deep and so often, so its cost has a bound. */
Term rewrite(Terms *terms, Op op);
/* For a rule that has reached the normal form by itself: tries no other rule. */
Term rewrite_finished(Terms *terms, Op op);
/* The constant that the operands' facts leave as the only result, or NO_TERM. */
Term rewrite_by_facts(Terms *terms, Op op);
/* An operation on two terms, with the result's width filled in. */
Op binary_op(const Terms *terms, TermKind kind, Term a, Term b);
