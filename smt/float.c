/* smt/float.c: the parts of a float, its tests, and its edge values. */
#include "smt/float_op.h"
#include "smt/match.h"

static void note_format(Terms *t, FloatFormat format) {
    FOR_EACH (code, &t->float_formats)
        if (*code == format_code(format)) return;
    VEC_PUSH(t->arena, &t->float_formats, format_code(format));
}

Float fp_of_parts(Terms *t, FloatFormat format, Term sign, Term magnitude) {
    return (Float){format, term_concat(t, sign, magnitude)};
}

Float fp_of_magnitude(Terms *t, FloatFormat format, Term magnitude) {
    return fp_of_parts(t, format, term_bool(t, false), magnitude);
}

Float fp_zero(Terms *t, FloatFormat format) { return (Float){format, zeros(t, format_width(format))}; }

Float fp_power_of_two(Terms *t, FloatFormat format, int64_t exponent) {
    Arena arena = {0};
    Term magnitude = term_constant(t, soft_float_rounded(&arena, format, (Bits){1, {1}}, exponent));
    arena_free(&arena);
    return fp_of_magnitude(t, format, magnitude);
}

Float fp_infinity(Terms *t, FloatFormat format) {
    return fp_power_of_two(t, format, format_bias(format) + 1);
}

Float fp_nan(Terms *t, FloatFormat format) {
    Term ones = all_ones(t, format.exponent_width + 1);
    return fp_of_magnitude(t, format, term_concat(t, ones, zeros(t, format.precision - 2)));
}

Term fp_sign(Terms *t, Float a) { return term_is_negative(t, a.bits); }

Term fp_magnitude(Terms *t, Float a) {
    note_format(t, a.format);
    return term_extract(t, a.bits, 0, format_width(a.format) - 1);
}

Term fp_fraction(Terms *t, Float a) { return term_extract(t, a.bits, 0, a.format.precision - 1); }

Float fp_with_sign(Terms *t, Float a, Term sign) {
    return fp_of_parts(t, a.format, sign, fp_magnitude(t, a));
}

Float fp_negated(Terms *t, Float a) { return fp_with_sign(t, a, term_not(t, fp_sign(t, a))); }

Float fp_select(Terms *t, Term condition, Float a, Float b) {
    return (Float){a.format, term_ite(t, condition, a.bits, b.bits)};
}

/* Widening keeps a float a NaN, an infinity or a zero, and makes none. */
static Float before_widening(Terms *t, Float a) {
    FloatFormat format;
    Float narrow;
    return fp_was_widened(t, a, &format) && fp_narrowed(t, a, format, &narrow) ? narrow : a;
}

Term fp_is_nan(Terms *t, Float a) {
    Op op = op_of(t, fp_magnitude(t, a));
    if (op.kind == TERM_FLOAT) {
        FloatOp made = float_op_of(op.detail);
        bool is_its_own = made.which < FLOAT_TO_INTEGER && format_same(made.to, a.format);
        if (is_its_own && made.which == FLOAT_OF_INTEGER) return term_bool(t, false);
        if (is_its_own && made.which >= FLOAT_SQRT) return fp_is_nan(t, fp_of_magnitude(t, made.from, op.a));
    }
    return term_ult(t, fp_magnitude(t, fp_infinity(t, a.format)), fp_magnitude(t, a));
}

Term fp_is_infinite(Terms *t, Float a) {
    a = before_widening(t, a);
    return term_eq(t, fp_magnitude(t, a), fp_magnitude(t, fp_infinity(t, a.format)));
}

/* A root is zero only if its square is, and a converted integer only if it was. */
Term fp_is_zero(Terms *t, Float a) {
    Term size = fp_magnitude(t, before_widening(t, a));
    Op op = op_of(t, size);
    FloatOperator which = float_op_of(op.detail).which;
    return term_is_zero(
        t, op.kind == TERM_FLOAT && (which == FLOAT_SQRT || which == FLOAT_OF_INTEGER) ? op.a : size);
}

Term fp_is_subnormal(Terms *t, Float a) {
    Term exponent = bits_from(t, fp_magnitude(t, a), a.format.precision - 1);
    return term_and(t, term_is_zero(t, exponent), term_not(t, fp_is_zero(t, a)));
}

static void narrow_both(Terms *t, Float *a, Float *b) {
    for (int side = 0; side < 2; side++) {
        FloatFormat format;
        Float x, y;
        if (!fp_was_widened(t, side ? *b : *a, &format)) continue;
        if (!fp_narrowed(t, *a, format, &x) || !fp_narrowed(t, *b, format, &y)) continue;
        *a = x;
        *b = y;
    }
}

Term fp_less(Terms *t, Float a, Float b) {
    if (is_zero(t, fp_magnitude(t, b))) return term_and(t, fp_sign(t, a), term_not(t, fp_is_zero(t, a)));
    if (is_zero(t, fp_magnitude(t, a))) return term_not(t, term_or(t, fp_sign(t, b), fp_is_zero(t, b)));
    narrow_both(t, &a, &b);
    Term x = fp_magnitude(t, a), y = fp_magnitude(t, b), is_b_negative = fp_sign(t, b);
    Term are_zeros = term_and(t, term_is_zero(t, x), term_is_zero(t, y));
    return term_ite(t, fp_sign(t, a), term_ite(t, is_b_negative, term_ult(t, y, x), term_not(t, are_zeros)),
                    term_and(t, term_not(t, is_b_negative), term_ult(t, x, y)));
}

Term fp_equal(Terms *t, Float a, Float b) {
    if (is_zero(t, fp_magnitude(t, b))) return fp_is_zero(t, a);
    if (is_zero(t, fp_magnitude(t, a))) return fp_is_zero(t, b);
    narrow_both(t, &a, &b);
    Term x = fp_magnitude(t, a), y = fp_magnitude(t, b);
    Term are_zeros = term_and(t, term_is_zero(t, x), term_is_zero(t, y));
    return term_or(t, are_zeros, term_and(t, term_eq(t, x, y), term_eq(t, fp_sign(t, a), fp_sign(t, b))));
}

static uint64_t drawn_exponent(FloatFormat format, FloatDraw how, Random *random) {
    uint64_t top = 2 * (uint64_t)format_bias(format) + 1, one = (uint64_t)format_bias(format);
    if (how == DRAW_ORDINARY) return one - 2 + random_below(random, 5);
    const uint64_t edges[] = {0, 0, 1, top - 1, top, top, one, one - 1, one + 1, one + format.precision};
    if (!random_one_in(random, 3)) return edges[random_below(random, COUNT_OF(edges))];
    return one - 4 + random_below(random, random_one_in(random, 2) ? 12 : 70);
}

static Bits drawn_fraction(Arena *arena, uint32_t width, Random *random) {
    switch (random_below(random, 8)) {
    case 0: return bits_random(arena, width, random);
    case 1: return bits_random_edgy(arena, width, random);
    case 2: return bits_signed_min(arena, width);
    case 3: return bits_from_i64(arena, width, random_one_in(random, 2) ? 1 : -1);
    case 4: return bits_shl(arena, bits_random(arena, width, random), width > 4 ? width - 4 : 0);
    default: return bits_from_u64(arena, width, 0);
    }
}

bool fp_draw(Arena *arena, const Terms *t, FloatDraw how, uint32_t width, Random *random, Bits *value) {
    uint32_t count = t->float_formats.count, first = count ? random_below(random, count) : 0;
    for (uint32_t i = 0; i < count; i++) {
        FloatFormat format = format_of_code(t->float_formats.items[(first + i) % count]);
        /* A format of an odd width is stored with its hidden bit, as the x87's is. */
        bool shows_hidden_bit = format_width(format) % 2;
        if (format_width(format) + shows_hidden_bit != width) continue;
        Bits head = bits_from_u64(arena, format.exponent_width, drawn_exponent(format, how, random));
        if (shows_hidden_bit) head = bits_concat(arena, head, (Bits){1, {head.word != 0}});
        head = bits_concat(arena, (Bits){1, {random_one_in(random, 2)}}, head);
        *value = bits_concat(
            arena, head,
            (how == DRAW_ORDINARY ? bits_random : drawn_fraction)(arena, format.precision - 1, random));
        return true;
    }
    return false;
}
