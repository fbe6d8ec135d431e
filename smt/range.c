#include "smt/range.h"

#include "smt/match.h"

static Wide mask_of(const Terms *terms, RangeTest test) { return wide_mask(width_of(terms, test.subject)); }
static Wide value_of(const Terms *terms, Term constant) { return wide_of(constant_of(terms, constant)); }

/* Turns a test of x + k, -x, ~x or the top of x into one of x. */
static bool look_inside(const Terms *terms, RangeTest *test) {
    Op op = op_of(terms, test->subject);
    if (op.kind == TERM_ADD && is_constant(terms, op.b)) {
        *test = (RangeTest){op.a, test->start - value_of(terms, op.b), test->span};
    } else if (op.kind == TERM_NOT || (op.kind == TERM_MUL && is_all_ones(terms, op.b))) {
        *test = (RangeTest){op.a, -(test->start + test->span) - (op.kind == TERM_NOT), test->span};
    } else if (op.kind == TERM_EXTRACT && op.detail + op.width == width_of(terms, op.a) &&
               width_of(terms, op.a) <= WIDEST_FACTS) {
        *test = (RangeTest){op.a, test->start << op.detail, test->span << op.detail | wide_mask(op.detail)};
    } else {
        return false;
    }
    test->start &= mask_of(terms, *test);
    return true;
}

static bool comparison_range(const Terms *terms, Op op, RangeTest *test) {
    uint32_t width = width_of(terms, op.a);
    if (op.kind == TERM_EXTRACT) {
        *test = (RangeTest){op.a, wide_sign(width), wide_sign(width) - 1};
        return op.detail == width - 1;
    }
    bool is_above = is_constant(terms, op.a);
    if (is_above == is_constant(terms, op.b)) return false;
    Wide limit = value_of(terms, is_above ? op.a : op.b), mask = wide_mask(width);
    *test = (RangeTest){is_above ? op.b : op.a, limit, 0};
    if (op.kind == TERM_EQ) return true;
    Wide least = op.kind == TERM_SLT ? wide_sign(width) : 0,
         count = is_above ? mask - (limit ^ least) : limit ^ least;
    test->start = is_above ? (limit + 1) & mask : least;
    test->span = count - 1;
    return count != 0;
}

bool range_of(const Terms *terms, Op op, RangeTest *test) {
    if (!((COMPARISONS | KIND(EXTRACT)) >> op.kind & 1) || width_of(terms, op.a) > WIDEST_FACTS ||
        !comparison_range(terms, op, test))
        return false;
    for (int layers = 0; layers < 3 && look_inside(terms, test);) layers++;
    return true;
}

RangeTest range_negated(const Terms *terms, RangeTest test) {
    Wide mask = mask_of(terms, test);
    return (RangeTest){test.subject, (test.start + test.span + 1) & mask, mask - test.span - 1};
}

bool range_implies(const Terms *terms, RangeTest test, RangeTest other) {
    return test.span <= other.span &&
           ((test.start - other.start) & mask_of(terms, test)) <= other.span - test.span;
}

bool range_overlap(const Terms *terms, RangeTest a, RangeTest b, RangeTest *both) {
    Wide mask = mask_of(terms, a), into_a = (b.start - a.start) & mask, into_b = (a.start - b.start) & mask;
    if ((into_a <= a.span) == (into_b <= b.span)) return false;
    RangeTest later = into_a <= a.span ? b : a;
    *both = (RangeTest){a.subject, later.start, into_a <= a.span ? a.span - into_a : b.span - into_b};
    return both->span < later.span;
}

static Op compared_with(Terms *terms, TermKind kind, Term subject, Wide value) {
    Term constant = term_constant(terms, wide_to_bits(&terms->scratch, width_of(terms, subject), value));
    return binary_op(terms, kind, subject, constant);
}

/* Of a test and its negation, the one that ranks lower is written. */
typedef enum { FORM_EQUAL, FORM_SIGN, FORM_BELOW, FORM_SIGNED_BELOW, FORM_SHORT, FORM_LONG } Form;

static Form form_of(RangeTest test, Wide sign) {
    if (!test.span) return FORM_EQUAL;
    if (test.start == sign) return test.span == sign - 1 ? FORM_SIGN : FORM_SIGNED_BELOW;
    if (!test.start) return FORM_BELOW;
    return test.span < sign - 1 || (test.span == sign - 1 && test.start < sign) ? FORM_SHORT : FORM_LONG;
}

Op range_comparison(Terms *terms, RangeTest test, bool *negated) {
    uint32_t width = width_of(terms, test.subject);
    Wide sign = wide_sign(width);
    RangeTest opposite = range_negated(terms, test);
    *negated = form_of(opposite, sign) < form_of(test, sign);
    if (*negated) test = opposite;
    switch (form_of(test, sign)) {
    case FORM_EQUAL: return compared_with(terms, TERM_EQ, test.subject, test.start);
    case FORM_SIGN: return (Op){.kind = TERM_EXTRACT, .width = 1, .detail = width - 1, .a = test.subject};
    case FORM_SIGNED_BELOW: return compared_with(terms, TERM_SLT, test.subject, test.start + test.span + 1);
    default: {
        Term moved = rewrite(terms, compared_with(terms, TERM_ADD, test.subject, -test.start));
        return compared_with(terms, TERM_ULT, moved, test.span + 1);
    }
    }
}

Term range_build(Terms *terms, RangeTest test) {
    if (test.span == mask_of(terms, test)) return term_bool(terms, true);
    bool negated;
    Term comparison = rewrite(terms, range_comparison(terms, test, &negated));
    return negated_if(terms, negated, comparison);
}
