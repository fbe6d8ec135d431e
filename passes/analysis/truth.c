#include "passes/analysis/truth.h"

#include "passes/edit/flow.h"

enum { MAX_DEPTH = 4 };

static bool is_full(Span span) { return !span.is_empty && span.extent == low_mask(span.width); }

Span span_complement(Span span) {
    uint64_t mask = low_mask(span.width);
    if (span.is_empty || is_full(span)) return (Span){span.width, 0, mask, !span.is_empty};
    return (Span){span.width, (span.low + span.extent + 1) & mask, mask - span.extent - 1, false};
}

Span span_of_test(Predicate predicate, int64_t bound, uint32_t width) {
    uint64_t least = is_signed_predicate(predicate) ? sign_mask(width) : 0,
             below = ((uint64_t)bound - least) & low_mask(width);
    switch (predicate) {
    case PREDICATE_EQ: return (Span){width, below, 0, false};
    case PREDICATE_ULE:
    case PREDICATE_SLE: return (Span){width, least, below, false};
    case PREDICATE_ULT:
    case PREDICATE_SLT: return (Span){width, least, below - 1, !below};
    default: return span_complement(span_of_test(inverse_predicate(predicate), bound, width));
    }
}

Value *tested_value(const Value *condition, Span *span) {
    int64_t bound, offset;
    Value *tested = with_number(condition, OP_ICMP, &bound);
    if (!tested) return NULL;
    *span = span_of_test(((const Instruction *)condition)->predicate, bound, width_of(tested));
    Value *inner = with_number(tested, OP_ADD, &offset);
    if (inner) span->low = (span->low - (uint64_t)offset) & low_mask(span->width);
    return inner ? inner : tested;
}

static uint64_t distance_to(Span from, Span to) { return (to.low - from.low) & low_mask(from.width); }

static bool contains(Span outer, Span inner) {
    if (inner.is_empty || is_full(outer)) return true;
    uint64_t distance = distance_to(outer, inner);
    return !outer.is_empty && distance <= outer.extent && inner.extent <= outer.extent - distance;
}

static bool extend(Span first, Span second, Span *both) {
    uint64_t distance = distance_to(first, second), mask = low_mask(first.width);
    if (distance > first.extent + 1) return false;
    *both = (Span){first.width, first.low, second.extent > mask - distance ? mask : distance + second.extent,
                   false};
    return true;
}

bool span_union(Span a, Span b, Span *both) {
    *both = contains(a, b) ? a : b;
    return contains(a, b) || contains(b, a) || extend(a, b, both) || extend(b, a, both);
}

Truth truth_in_span(Span span, Span test) {
    return contains(test, span)                    ? TRUTH_TRUE
           : contains(span_complement(test), span) ? TRUTH_FALSE
                                                   : TRUTH_UNKNOWN;
}

static Span span_of(const Value *value) {
    uint32_t width = width_of(value);
    KnownBits known = known_bits(value);
    const Value *narrow = source_of(value, OP_SEXT);
    if (narrow && !((known.zeros | known.ones) & sign_mask(width)))
        return (Span){width, -sign_mask(width_of(narrow)) & low_mask(width), low_mask(width_of(narrow)),
                      false};
    return (Span){width, known.ones, (~known.zeros & low_mask(width)) - known.ones, false};
}

static Truth negated_if(bool negates, Truth truth) {
    return !negates || !truth ? truth : truth == TRUTH_TRUE ? TRUTH_FALSE : TRUTH_TRUE;
}

/* Two numbers are equal, or stand in one of four pairs of a signed and an unsigned order. */
enum {
    EQUAL = 1,
    BOTH_LESS = 2,
    ONLY_SIGNED_LESS = 4,
    ONLY_UNSIGNED_LESS = 8,
    BOTH_GREATER = 16,
    ANY_ORDER = 31
};

static uint32_t orders_of(Predicate predicate) {
    switch (predicate) {
    case PREDICATE_EQ: return EQUAL;
    case PREDICATE_ULT: return BOTH_LESS | ONLY_UNSIGNED_LESS;
    case PREDICATE_SLT: return BOTH_LESS | ONLY_SIGNED_LESS;
    case PREDICATE_UGT: return BOTH_GREATER | ONLY_SIGNED_LESS;
    case PREDICATE_SGT: return BOTH_GREATER | ONLY_UNSIGNED_LESS;
    default: return ANY_ORDER & ~orders_of(inverse_predicate(predicate));
    }
}

static Truth truth_in_orders(uint32_t possible, Predicate predicate) {
    uint32_t orders = orders_of(predicate);
    return !(possible & ~orders) ? TRUTH_TRUE : !(possible & orders) ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

Truth truth_of_comparison(const Editor *ed, Predicate predicate, const Value *a, const Value *b) {
    if (a == b) return truth_in_orders(EQUAL, predicate);
    if (is_constant(a) && !is_constant(b)) return truth_of_comparison(ed, swapped_predicate(predicate), b, a);
    int64_t bound;
    if (is_equality(predicate) && is_null(b) && is_nonzero(ed, a))
        return negated_if(predicate == PREDICATE_NE, TRUTH_FALSE);
    if (!is_int_constant(b, &bound)) return TRUTH_UNKNOWN;
    KnownBits known = known_bits(a);
    if (is_equality(predicate) && (known.zeros & (uint64_t)bound || known.ones & ~(uint64_t)bound))
        return negated_if(predicate == PREDICATE_NE, TRUTH_FALSE);
    return truth_in_span(span_of(a), span_of_test(predicate, bound, width_of(a)));
}

static Truth comparison_given(const Instruction *test, const Instruction *premise, bool holds) {
    Predicate known = holds ? premise->predicate : inverse_predicate(premise->predicate);
    for (uint32_t side = 0; side < 2; side++, known = swapped_predicate(known))
        if (are_equal(operand(test, 0), operand(premise, side)) &&
            are_equal(operand(test, 1), operand(premise, !side)))
            return truth_in_orders(orders_of(known), test->predicate);
    Span wanted, given;
    const Value *tested = tested_value(&test->value, &wanted);
    if (!tested || tested != tested_value(&premise->value, &given)) return TRUTH_UNKNOWN;
    return truth_in_span(holds ? given : span_complement(given), wanted);
}

static Truth truth_at(const Value *condition, const Value *premise, bool holds, uint32_t depth) {
    if (condition == premise) return holds ? TRUTH_TRUE : TRUTH_FALSE;
    if (!depth-- || condition->type != premise->type) return TRUTH_UNKNOWN;
    if (complemented(premise)) return truth_at(condition, complemented(premise), !holds, depth);
    if (complemented(condition))
        return negated_if(true, truth_at(complemented(condition), premise, holds, depth));
    Value *a, *b;
    if (is_connective(premise, holds ? OP_AND : OP_OR, &a, &b)) {
        Truth truth = truth_at(condition, a, holds, depth);
        return truth ? truth : truth_at(condition, b, holds, depth);
    }
    const Instruction *test = as_op(condition, OP_ICMP), *known = as_op(premise, OP_ICMP);
    return test && known ? comparison_given(test, known, holds) : TRUTH_UNKNOWN;
}

Truth truth_assuming(const Value *condition, const Value *premise, bool holds) {
    return truth_at(condition, premise, holds, MAX_DEPTH);
}

Guard guard_of(const Editor *ed, const Block *block) {
    const Block *before = only_predecessor(ed, block);
    if (!before || before == block || !is_branch(before->last)) return (Guard){0};
    return (Guard){operand(before->last, 0), block_operand(before->last, 1) == block};
}
