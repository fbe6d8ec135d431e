/* semantics/x86_64/arithmetic.c: sums, logic, products and quotients in general registers. */
#include "semantics/x86_64/flags.h"

static Term apply(const X86Step *s, Term a, Term b) {
    X86Origin origin = s->row->variant;
    /* The flags of x - x do not depend on x. */
    if (s->row->operation == term_sub && term_same(a, b)) a = b = term_u64(s->terms, s->width, 0);
    Term result = x86_combine(s, a, b);
    s->state->flags = origin == FLAGS_OF_RESULT ? x86_flags(origin, NO_TERM, NO_TERM, result)
                                                : x86_flags(origin, a, b, result);
    return result;
}

static void binary(X86Step *s) {
    Term a = x86_read(s, s->destination), result = apply(s, a, x86_read(s, s->source));
    if (!(s->row->traits & KEEPS_OPERANDS)) x86_write(s, s->destination, result);
}

enum { WIDEST_CHAIN = 512 };

/* adc and sbb go on with the operation that left the carry, so their flags are those of a wider one. */
static void with_carry(X86Step *s) {
    Terms *t = s->terms;
    bool adds = s->row->variant == FLAGS_OF_ADD;
    Term a = x86_read(s, s->destination), b = x86_read(s, s->source), low_a, low_b;
    bool cancels = !adds && term_same(a, b);
    if (cancels) a = b = term_u64(t, s->width, 0);
    Term carry = x86_condition(s, CONDITION_CARRY);
    X86Origin before;
    bool goes_on = x86_carry_source(&s->state->flags, &before, &low_a, &low_b) &&
                   adds == (before == FLAGS_OF_ADD) && !cancels && term_width(t, low_a) < WIDEST_CHAIN;
    if (!goes_on) {
        low_a = adds ? carry : term_bool(t, false);
        low_b = carry;
    }
    Term wide_a = term_concat(t, a, low_a), wide_b = term_concat(t, b, low_b);
    Term result = x86_combine(s, x86_combine(s, a, b), term_zext(t, carry, s->width));
    s->state->flags = x86_flags(s->row->variant, wide_a, wide_b, result);
    x86_write(s, s->destination, result);
}

static void by_one(X86Step *s) {
    Term carry = x86_flag(s->terms, &s->state->flags, FLAG_CF), a = x86_read(s, s->destination);
    x86_write(s, s->destination, apply(s, a, term_u64(s->terms, s->width, 1)));
    x86_set_flag(&s->state->flags, FLAG_CF, carry);
}

static void negate(X86Step *s) {
    Term a = x86_read(s, s->destination);
    x86_write(s, s->destination, apply(s, term_u64(s->terms, s->width, 0), a));
}

static void invert(X86Step *s) {
    x86_write(s, s->destination, term_not(s->terms, x86_read(s, s->destination)));
}

static void exchange_and_add(X86Step *s) {
    Term old = x86_read(s, s->destination), sum = apply(s, old, x86_read(s, s->source));
    x86_write(s, s->source, old);
    x86_write(s, s->destination, sum);
}

/* Memory is written either way. The accumulator is written only if they differ. */
static void compare_and_exchange(X86Step *s) {
    Terms *t = s->terms;
    Term old = x86_read(s, s->destination), expected = x86_get(s, X86_RAX, s->width);
    Term are_equal = term_eq(t, expected, old);
    apply(s, expected, old);
    x86_write(s, s->destination, term_ite(t, are_equal, x86_read(s, s->source), old));
    if (s->width == 32) {
        Term high = term_extract(t, x86_get(s, X86_RAX, 64), 32, 32);
        old = term_concat(t, term_ite(t, are_equal, high, term_u64(t, 32, 0)), old);
    }
    x86_set(s, X86_RAX, old);
}

static Term extended(const X86Step *s, bool is_signed, Term a) {
    return (is_signed ? term_sext : term_zext)(s->terms, a, 2 * s->width);
}

static Term high_product(const X86Step *s, bool is_signed, Term a, Term b) {
    Term wide_a = extended(s, is_signed, a), product = term_mul(s->terms, wide_a, extended(s, is_signed, b));
    return quotient_recognized(s->terms, term_extract(s->terms, product, s->width, s->width));
}

/* Into ah and al, or the parts of rdx and rax. */
static void set_pair(const X86Step *s, Term high, Term low) {
    x86_set(s, X86_RAX, s->width == 8 ? term_concat(s->terms, high, low) : low);
    if (s->width > 8) x86_set(s, X86_RDX, high);
}

static void multiply_in_full(X86Step *s) {
    Term a = x86_get(s, X86_RAX, s->width), b = x86_read(s, s->source);
    Term high = high_product(s, s->row->variant == FLAGS_OF_IMUL, a, b);
    set_pair(s, high, term_mul(s->terms, a, b));
    s->state->flags = x86_flags(s->row->variant, a, b, NO_TERM);
}

static void multiply(X86Step *s) {
    Term a = x86_read(s, s->decoded->count == 3 ? s->source : s->destination), b = x86_read(s, s->first);
    x86_write(s, s->destination, term_mul(s->terms, a, b));
    s->state->flags = x86_flags(FLAGS_OF_IMUL, a, b, NO_TERM);
}

static void multiply_without_flags(X86Step *s) {
    Term a = x86_get(s, X86_RDX, s->width), b = x86_read(s, s->first);
    x86_write(s, s->source, term_mul(s->terms, a, b));
    x86_write(s, s->destination, high_product(s, false, a, b));
}

static void divide(X86Step *s) {
    Terms *t = s->terms;
    uint32_t width = s->width;
    bool is_signed = s->row->operation == term_sdiv;
    Term divisor = x86_read(s, s->source), dividend = x86_get(s, X86_RAX, width);
    Term high = width == 8 ? term_extract(t, x86_get(s, X86_RAX, 16), 8, 8) : x86_get(s, X86_RDX, width);
    bool is_narrow = term_same(high, term_extract(t, extended(s, is_signed, dividend), width, width));
    Term fits = is_signed ? term_not(t, term_is_zero(t, divisor)) : term_ult(t, high, divisor);
    if (!is_narrow) {
        dividend = term_concat(t, high, dividend);
        divisor = extended(s, is_signed, divisor);
    }
    Term whole = x86_combine(s, dividend, divisor), quotient = term_zext(t, whole, width);
    if (is_signed && is_narrow) {
        Term is_least = term_eq(t, dividend, term_u64(t, width, (uint64_t)1 << (width - 1)));
        fits = term_and(t, fits,
                        term_not(t, term_and(t, is_least, term_eq(t, divisor, term_i64(t, width, -1)))));
    } else if (is_signed) {
        fits = term_and(t, fits, term_eq(t, whole, extended(s, true, quotient)));
    }
    x86_require(s, fits);
    Term remainder = term_is_constant(t, divisor, NULL)
                         ? remainder_by_constant(t, is_signed, dividend, divisor)
                         : (is_signed ? term_srem : term_urem)(t, dividend, divisor);
    set_pair(s, term_zext(t, remainder, width), quotient);
    s->state->flags = (X86Flags){0};
}

#define BINARY "ri,rm|m,r"
enum { UPDATES = SIZES_BWLQ | LOCKABLE, READS = SIZES_BWLQ | KEEPS_OPERANDS };

const X86Row x86_arithmetic_rows[] = {
    {"add", BINARY, UPDATES | MAY_DIVIDE, .run = binary, .operation = term_add, .variant = FLAGS_OF_ADD},
    {"sub", BINARY, UPDATES | MAY_DIVIDE, .run = binary, .operation = term_sub, .variant = FLAGS_OF_SUB},
    {"cmp", BINARY, READS, .run = binary, .operation = term_sub, .variant = FLAGS_OF_CMP},
    {"and", BINARY, UPDATES | MAY_DIVIDE, .run = binary, .operation = term_and, .variant = FLAGS_OF_RESULT},
    {"or", BINARY, UPDATES, .run = binary, .operation = term_or, .variant = FLAGS_OF_RESULT},
    {"xor", BINARY, UPDATES, .run = binary, .operation = term_xor, .variant = FLAGS_OF_RESULT},
    {"test", BINARY, READS, .run = binary, .operation = term_and, .variant = FLAGS_OF_RESULT},
    {"adc", BINARY, UPDATES, .run = with_carry, .operation = term_add, .variant = FLAGS_OF_ADD},
    {"sbb", BINARY, UPDATES, .run = with_carry, .operation = term_sub, .variant = FLAGS_OF_SUB},
    {"inc", "rm", UPDATES, .run = by_one, .operation = term_add, .variant = FLAGS_OF_ADD},
    {"dec", "rm", UPDATES, .run = by_one, .operation = term_sub, .variant = FLAGS_OF_SUB},
    {"neg", "rm", UPDATES, .run = negate, .operation = term_sub, .variant = FLAGS_OF_SUB},
    {"not", "rm", UPDATES, .run = invert},
    {"xadd", "r,rm", UPDATES, .run = exchange_and_add, .operation = term_add, .variant = FLAGS_OF_ADD},
    {"cmpxchg", "r,m", UPDATES, .run = compare_and_exchange, .operation = term_sub, .variant = FLAGS_OF_CMP},
    {"mul", "rm", READS, .run = multiply_in_full, .variant = FLAGS_OF_MUL},
    {"imul", "rm", READS, .run = multiply_in_full, .variant = FLAGS_OF_IMUL},
    {"imul", "rmi,r|i,rm,r", SIZES_WLQ, .run = multiply},
    {"mulx", "rm,r,r", SIZES_LQ, .run = multiply_without_flags},
    {"div", "rm", READS | MAY_DIVIDE, .run = divide, .operation = term_udiv},
    {"idiv", "rm", READS | MAY_DIVIDE, .run = divide, .operation = term_sdiv},
    {0},
};
