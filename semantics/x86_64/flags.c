#include "semantics/x86_64/flags.h"

#include "semantics/x86_64/floats.h"

#include <assert.h>

/* X86Flags.terms. CF and OF have places for values that replace the origin's. */
enum { AT_A, AT_B, AT_RESULT, AT_REPLACED };
/* X86Flags.origin: an X86Origin, and above it a bit for each flag that was replaced. */
enum { ORIGIN_BITS = 8 };

static X86Origin origin_of(const X86Flags *flags) { return flags->origin & ((1U << ORIGIN_BITS) - 1); }
static bool is_replaced(const X86Flags *flags, X86Flag flag) {
    return flags->origin >> (ORIGIN_BITS + flag) & 1;
}
static bool subtracts(X86Origin origin) { return origin == FLAGS_OF_SUB || origin == FLAGS_OF_CMP; }

X86Flags x86_flags(X86Origin origin, Term a, Term b, Term result) {
    return (X86Flags){origin, {a, b, result}};
}

void x86_set_flag(X86Flags *flags, X86Flag flag, Term value) {
    assert(flag <= FLAG_OF || !value.id);
    flags->origin |= 1U << (ORIGIN_BITS + flag);
    if (flag <= FLAG_OF) flags->terms[AT_REPLACED + flag] = value;
}

bool x86_carry_source(const X86Flags *flags, X86Origin *origin, Term *a, Term *b) {
    *origin = origin_of(flags);
    *a = flags->terms[AT_A];
    *b = flags->terms[AT_B];
    return !is_replaced(flags, FLAG_CF) && (*origin == FLAGS_OF_ADD || subtracts(*origin));
}

static bool is_plain_difference(const Terms *t, const X86Flags *flags) {
    return subtracts(origin_of(flags)) &&
           term_width(t, flags->terms[AT_A]) == term_width(t, flags->terms[AT_RESULT]);
}

static Term has_even_parity(Terms *t, Term result) {
    return term_not(t, term_extract(t, term_popcount(t, term_extract(t, result, 0, 8)), 0, 1));
}

static Term flag_of_floats(Terms *t, Float a, Float b, X86Flag flag) {
    if (flag == FLAG_OF || flag == FLAG_SF) return term_bool(t, false);
    Term unordered = x86_unordered(t, a, b);
    if (flag == FLAG_PF) return unordered;
    return term_or(t, unordered, flag == FLAG_CF ? fp_less(t, a, b) : fp_equal(t, a, b));
}

Term x86_flag(Terms *t, const X86Flags *flags, X86Flag flag) {
    if (is_replaced(flags, flag)) return flag <= FLAG_OF ? flags->terms[AT_REPLACED + flag] : NO_TERM;
    Term a = flags->terms[AT_A], b = flags->terms[AT_B], result = flags->terms[AT_RESULT];
    X86Origin origin = origin_of(flags);
    switch (origin) {
    case FLAGS_UNDEFINED: return NO_TERM;
    case FLAGS_OF_MUL: return flag <= FLAG_OF ? term_umul_overflows(t, a, b) : NO_TERM;
    case FLAGS_OF_IMUL: return flag <= FLAG_OF ? term_smul_overflows(t, a, b) : NO_TERM;
    case FLAGS_OF_FLOATS: return flag_of_floats(t, x86_float(t, a), x86_float(t, b), flag);
    case FLAGS_OF_ZERO: return flag == FLAG_ZF ? term_is_zero(t, result) : term_bool(t, false);
    default: break;
    }
    if (flag == FLAG_ZF) return is_plain_difference(t, flags) ? term_eq(t, a, b) : term_is_zero(t, result);
    if (flag == FLAG_SF) return term_is_negative(t, result);
    if (flag == FLAG_PF) return has_even_parity(t, result);
    if (origin == FLAGS_OF_RESULT) return term_bool(t, false);
    if (origin == FLAGS_OF_ADD) return (flag == FLAG_CF ? term_uadd_overflows : term_sadd_overflows)(t, a, b);
    return (flag == FLAG_CF ? term_ult : term_ssub_overflows)(t, a, b);
}

/* Half of a condition's code; the lowest bit negates. */
typedef enum { IF_O, IF_B, IF_E, IF_BE, IF_S, IF_P, IF_L, IF_LE } Test;

/* The comparison that a condition stands for, or NO_TERM if it has to be put together from flags. */
static Term as_comparison(Terms *t, const X86Flags *flags, Test test) {
    Term a = flags->terms[AT_A], b = flags->terms[AT_B], result = flags->terms[AT_RESULT];
    X86Origin origin = origin_of(flags);
    Bits limit;
    if ((test == IF_B || test == IF_BE) && flags->origin == origin && is_plain_difference(t, flags) &&
        term_is_constant(t, b, &limit) && limit.word) {
        Term is_divisible = divisibility_recognized(t, a, limit.word - (test == IF_B));
        if (is_divisible.id) return is_divisible;
    }
    if (test == IF_BE && !is_replaced(flags, FLAG_CF) && !is_replaced(flags, FLAG_ZF)) {
        if (is_plain_difference(t, flags)) return term_not(t, term_ult(t, b, a));
        if (origin != FLAGS_OF_FLOATS) return NO_TERM;
        Float x = x86_float(t, a), y = x86_float(t, b);
        return term_not(t, term_and(t, term_not(t, x86_unordered(t, x, y)), fp_less(t, y, x)));
    }
    if (is_replaced(flags, FLAG_OF) || is_replaced(flags, FLAG_SF) || is_replaced(flags, FLAG_ZF))
        return NO_TERM;
    if (test == IF_L && subtracts(origin)) return term_slt(t, a, b);
    if (test != IF_LE) return NO_TERM;
    if (origin == FLAGS_OF_RESULT) return term_sle(t, result, term_u64(t, term_width(t, result), 0));
    return is_plain_difference(t, flags) ? term_sle(t, a, b) : NO_TERM;
}

static Term read_flag(const X86Step *s, X86Flag flag) {
    Term value = x86_flag(s->terms, &s->state->flags, flag);
    return value.id ? value : x86_arbitrary(s, 1);
}

static Term passes(const X86Step *s, Test test) {
    static const X86Flag flag_of[] = {
        [IF_O] = FLAG_OF, [IF_B] = FLAG_CF, [IF_E] = FLAG_ZF, [IF_S] = FLAG_SF, [IF_P] = FLAG_PF};
    Terms *t = s->terms;
    Term comparison = as_comparison(t, &s->state->flags, test);
    if (comparison.id) return comparison;
    if (test == IF_BE || test == IF_LE) {
        Term is_less = passes(s, test == IF_BE ? IF_B : IF_L);
        return term_or(t, is_less, read_flag(s, FLAG_ZF));
    }
    if (test != IF_L) return read_flag(s, flag_of[test]);
    Term sign = read_flag(s, FLAG_SF);
    return term_xor(t, sign, read_flag(s, FLAG_OF));
}

Term x86_condition(const X86Step *s, uint32_t code) {
    Term holds = passes(s, code / 2);
    return code % 2 ? term_not(s->terms, holds) : holds;
}
