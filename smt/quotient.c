/* The search guesses what is divided, reads the term as a staircase in that (smt/staircase.h), guesses the
 * divisor from its slope, and then compares the two staircases exactly. A wrong guess only finds nothing. */
#include "smt/quotient.h"

#include "smt/facts.h"
#include "smt/match.h"
#include "smt/staircase.h"

enum { MOST_SUSPECTS = 3, MOST_LOOKS = 32, WIDEST_DIVIDEND = 64, MOST_LOW_ZEROS = 16 };

typedef struct {
    Term variable;
    bool is_signed;
} Suspect;

typedef struct {
    Terms *terms;
    uint32_t count, looks;
    Suspect items[MOST_SUSPECTS];
} Suspects;

/* The term without its extension and without constant low bits. */
static void suspect(Suspects *s, Term term, bool is_signed) {
    Terms *t = s->terms;
    Op op;
    bool is_zero_extended = match_zext(t, term, &op);
    if (is_zero_extended) {
        term = op.b;
        is_signed = false;
    }
    if (match_with_constant(t, term, TERM_CONCAT, &op)) term = op.a;
    if (!is_zero_extended && match(t, term, TERM_SEXT, &op)) {
        term = op.a;
        is_signed = true;
    }
    if (s->count == MOST_SUSPECTS || width_of(t, term) > WIDEST_DIVIDEND || is_constant(t, term)) return;
    for (uint32_t i = 0; i < s->count; i++)
        if (term_same(s->items[i].variable, term) && s->items[i].is_signed == is_signed) return;
    s->items[s->count++] = (Suspect){term, is_signed};
}

/* x + (x < 0 ? 2^k - 1 : 0), in either spelling, is what gets shifted to divide by 2^k. */
static void suspect_bias(Suspects *s, Term term, uint32_t shift, uint32_t width) {
    Terms *t = s->terms;
    Op op, choice;
    Term unbiased = NO_TERM, bias = NO_TERM;
    if (match(t, term, TERM_ITE, &op) && (kind_of(t, op.b) == TERM_ADD || kind_of(t, op.c) == TERM_ADD)) {
        bias = term_sub(t, op.b, op.c);
        bool is_first = is_constant(t, bias) && bits_is_negative(constant_of(t, bias));
        unbiased = is_first ? op.b : op.c;
        if (is_first) bias = term_neg(t, bias);
    }
    Addends addends = addends_of(t, term);
    for (uint32_t i = 0; !bias.id && i < addends.count; i++)
        if (match_choice(t, addends.items[i], &choice)) {
            bias = is_zero(t, choice.b) ? choice.c : choice.b;
            unbiased = term_sub(t, term, addends.items[i]);
        }
    if (bias.id && shift < 64 && is_constant(t, bias) &&
        bits_clamped(constant_of(t, bias)) == ((uint64_t)1 << shift) - 1)
        suspect(s, term_zext(t, unbiased, width), true);
}

/* The outermost come first. A product only counts below a shift to the right. */
static void look_for_suspects(Suspects *s, Term term, bool is_shifted) {
    Terms *t = s->terms;
    if (s->looks++ >= MOST_LOOKS) return;
    Op op = op_of(t, term);
    switch (op.kind) {
    case TERM_UDIV:
    case TERM_SDIV:
        if (is_constant(t, op.b)) suspect(s, op.a, op.kind == TERM_SDIV);
        return;
    case TERM_MUL:
        if (!is_constant(t, op.b)) return;
        if (is_shifted && !is_all_ones(t, op.b))
            suspect(s, op.a, false);
        else
            look_for_suspects(s, op.a, is_shifted);
        return;
    case TERM_EXTRACT:
        if (op.detail) suspect_bias(s, op.a, op.detail, op.detail + op.width);
        look_for_suspects(s, op.a, is_shifted || op.detail);
        return;
    case TERM_ADD:
    case TERM_CONCAT:
        look_for_suspects(s, op.b, is_shifted);
        look_for_suspects(s, op.a, is_shifted);
        return;
    case TERM_NOT:
    case TERM_SEXT: look_for_suspects(s, op.a, is_shifted); return;
    default: return;
    }
}

/* The term as staircases over the variable's positive values, its zero and its negative values. */
typedef struct {
    Arena *arena;
    Terms *terms;
    Suspect suspect;
    uint32_t width, count;
    Stretch stretches[3];
    Staircase stairs[3];
} Reading;

static Bits exact(const Reading *r, int64_t value) { return bits_from_i64(r->arena, EXACT_WIDTH, value); }

static void add_stretch(Reading *r, Bits low, Bits high) {
    if (!bits_slt(high, low))
        r->stretches[r->count++] = (Stretch){r->arena, r->terms, r->suspect.variable, low, high};
}

static bool read_term(Reading *r, Term term) {
    Arena *arena = r->arena;
    Facts facts = facts_of(r->terms, r->suspect.variable);
    Interval range = r->suspect.is_signed ? facts.as_signed : facts.as_unsigned;
    Wide flipped = r->suspect.is_signed ? wide_sign(width_of(r->terms, r->suspect.variable)) : 0;
    Bits bias = wide_to_bits(arena, EXACT_WIDTH, flipped), zero = exact(r, 0);
    Bits low = bits_sub(arena, wide_to_bits(arena, EXACT_WIDTH, range.low), bias);
    Bits high = bits_sub(arena, wide_to_bits(arena, EXACT_WIDTH, range.high), bias);
    add_stretch(r, bits_slt(zero, low) ? low : exact(r, 1), high);
    if (!bits_slt(zero, low) && !bits_slt(high, zero)) add_stretch(r, zero, zero);
    add_stretch(r, low, bits_slt(high, zero) ? high : exact(r, -1));
    for (uint32_t i = 0; i < r->count; i++)
        if (!staircase_of(&r->stretches[i], term, r->width, r->suspect.is_signed, &r->stairs[i]))
            return false;
    return r->count;
}

/* Whether a rising staircase is floor(x / divisor) from `low` to `high`. Both rise, so it is enough that they
 * agree at the two ends of each step. Before rounding they differ by something linear in the step's number,
 * so the first and the last step speak for all. */
static bool agrees(const Reading *r, Staircase stairs, Bits divisor, Bits low, Bits high) {
    Arena *arena = r->arena;
    Bits one = exact(r, 1);
    Staircase quotient = {one, exact(r, 0), divisor};
    Bits second = bits_mul(arena, bits_add(arena, staircase_at(arena, quotient, low), one), divisor);
    Bits last = bits_mul(arena, staircase_at(arena, quotient, high), divisor);
    Bits points[] = {bits_sub(arena, last, one), last, high, low, bits_sub(arena, second, one), second};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        if (!bits_slt(points[i], low) && !bits_slt(high, points[i]) &&
            !bits_equal(staircase_at(arena, stairs, points[i]), staircase_at(arena, quotient, points[i])))
            return false;
    return !bits_is_negative(stairs.slope);
}

/* The dividend is (variable << shift) + rest: the rules move constant bits out of a product. */
typedef struct {
    uint32_t shift;
    Bits rest, divisor;
} Division;

static bool holds_on_stretch(const Reading *r, Division d, uint32_t i) {
    Arena *arena = r->arena;
    Bits low = bits_add(arena, bits_shl(arena, r->stretches[i].low, d.shift), d.rest);
    Bits high = bits_add(arena, bits_shl(arena, r->stretches[i].high, d.shift), d.rest);
    Bits limit = bits_one_hot(arena, EXACT_WIDTH, WIDEST_DIVIDEND - r->suspect.is_signed);
    if (!bits_slt(high, limit) || bits_slt(low, bits_neg(arena, limit)) ||
        bits_is_negative(low) != bits_is_negative(high))
        return false;
    /* To round up, a negative dividend is first raised. */
    Bits raise = bits_is_negative(low) ? bits_sub(arena, d.divisor, exact(r, 1)) : exact(r, 0);
    Staircase s = r->stairs[i];
    /* Any new low bits of the offset leave the staircase as it is at the values that the dividend has. */
    bool fills = bits_is_negative(s.offset);
    s.offset = fills ? bits_not(arena, bits_shl(arena, bits_not(arena, s.offset), d.shift))
                     : bits_shl(arena, s.offset, d.shift);
    s.offset = bits_sub(arena, s.offset, bits_mul(arena, s.slope, bits_add(arena, d.rest, raise)));
    s.denominator = bits_shl(arena, s.denominator, d.shift);
    return agrees(r, s, d.divisor, bits_add(arena, low, raise), bits_add(arena, high, raise));
}

static bool find_division(const Reading *r, Division *d) {
    Arena *arena = r->arena;
    Staircase s = r->stairs[0];
    uint32_t width = width_of(r->terms, r->suspect.variable);
    if (bits_is_zero(s.slope)) return false;
    for (d->shift = 0; d->shift <= MOST_LOW_ZEROS && (!d->shift || width + d->shift <= r->width);
         d->shift++) {
        Bits run = bits_sub(arena, bits_shl(arena, s.denominator, d->shift), exact(r, 1));
        d->divisor = bits_add(arena, bits_udiv(arena, run, s.slope), exact(r, 1));
        d->rest = bits_is_negative(s.offset) || bits_is_negative(r->stretches[0].low)
                      ? exact(r, 0)
                      : bits_udiv(arena, bits_shl(arena, s.offset, d->shift), s.slope);
        if (bits_leading_zeros(d->divisor) < EXACT_WIDTH - WIDEST_DIVIDEND + (uint32_t)r->suspect.is_signed ||
            bits_leading_zeros(d->rest) < EXACT_WIDTH - WIDEST_DIVIDEND)
            return false;
        bool holds = bits_clamped(d->divisor) > 1;
        for (uint32_t i = 0; holds && i < r->count; i++) holds = holds_on_stretch(r, *d, i);
        if (holds) return true;
    }
    return false;
}

/* The divisor's twos move into a shift of the dividend, and as many as make that a whole word move back. */
static Term unsigned_quotient(Terms *t, Term dividend, uint64_t divisor) {
    uint32_t twos = (uint32_t)__builtin_ctzll(divisor), whole = 8;
    dividend = term_lshr(t, dividend, term_u64(t, WIDEST_DIVIDEND, twos));
    divisor >>= twos;
    Op op, slice;
    if (divisor > 1 && match_zext(t, dividend, &op) && match(t, op.b, TERM_EXTRACT, &slice)) {
        while (whole < slice.width) whole *= 2;
        uint32_t back = whole - slice.width < slice.detail ? whole - slice.width : slice.detail;
        if (back <= (uint32_t)__builtin_clzll(divisor)) {
            dividend = term_zext(t, term_extract(t, slice.a, slice.detail - back, slice.width + back),
                                 WIDEST_DIVIDEND);
            divisor <<= back;
        }
    }
    return term_udiv(t, dividend, term_u64(t, WIDEST_DIVIDEND, divisor));
}

/* x / k / m = x / (k * m), at whatever width the first was done. */
static void merge_divisions(Terms *t, bool is_signed, Term *dividend, uint64_t *divisor) {
    Term (*extend)(Terms *, Term, uint32_t) = is_signed ? term_sext : term_zext;
    Op op = op_of(t, *dividend);
    if (is_extension(t, *dividend)) op = op_of(t, op.kind == TERM_SEXT ? op.a : op.b);
    if (op.kind == TERM_EXTRACT) op = op_of(t, op.a);
    if (op.kind != (is_signed ? TERM_SDIV : TERM_UDIV) || op.width > WIDEST_DIVIDEND ||
        !is_constant(t, op.b) || bits_is_negative(constant_of(t, op.b)))
        return;
    Wide both = wide_of(constant_of(t, op.b)) * *divisor;
    if (!both || both > INT64_MAX ||
        !term_same(*dividend, extend(t, combine(t, op.kind, op.a, op.b), WIDEST_DIVIDEND)))
        return;
    *dividend = extend(t, op.a, WIDEST_DIVIDEND);
    *divisor = (uint64_t)both;
}

static bool is_always_zero(const Reading *r) {
    for (uint32_t i = 0; i < r->count; i++)
        if (!bits_is_zero(staircase_at(r->arena, r->stairs[i], r->stretches[i].low)) ||
            !bits_is_zero(staircase_at(r->arena, r->stairs[i], r->stretches[i].high)))
            return false;
    return true;
}

/* The low `width` bits of the term as a quotient, or NO_TERM. */
static Term as_quotient(Arena *arena, Terms *t, Term term, uint32_t width, Suspect suspect) {
    Reading r = {arena, t, suspect, .width = width};
    Division d;
    if (!read_term(&r, term)) return NO_TERM;
    if (is_always_zero(&r)) return zeros(t, width);
    bool falls = bits_is_negative(r.stairs[0].slope);
    for (uint32_t i = 0; falls && i < r.count; i++) r.stairs[i] = staircase_negated(arena, r.stairs[i]);
    if ((falls && !suspect.is_signed) || !find_division(&r, &d)) return NO_TERM;
    Term (*extend)(Terms *, Term, uint32_t) = suspect.is_signed ? term_sext : term_zext;
    Term dividend = extend(t, suspect.variable, WIDEST_DIVIDEND);
    if (d.shift)
        dividend = term_concat(t, term_extract(t, dividend, 0, WIDEST_DIVIDEND - d.shift), zeros(t, d.shift));
    if (!bits_is_zero(d.rest))
        dividend = term_add(t, dividend, term_u64(t, WIDEST_DIVIDEND, bits_clamped(d.rest)));
    uint64_t divisor = bits_clamped(d.divisor);
    merge_divisions(t, suspect.is_signed, &dividend, &divisor);
    Term quotient = suspect.is_signed ? term_sdiv(t, dividend, term_u64(t, WIDEST_DIVIDEND, divisor))
                                      : unsigned_quotient(t, dividend, divisor);
    quotient = extend(t, quotient, width);
    return falls ? term_neg(t, quotient) : quotient;
}

/* Narrow numbers are often worked on in wider registers, whose high bits then mean nothing. */
static Term with_quotient_in_low_bits(Arena *arena, Terms *t, Term term, Suspect suspect) {
    uint32_t whole = width_of(t, term), width = whole;
    while (width % 16 == 0 && width / 2 >= width_of(t, suspect.variable)) width /= 2;
    Term result = NO_TERM;
    for (; width <= whole; width *= 2) {
        Term quotient = as_quotient(arena, t, term, width, suspect);
        if (!quotient.id && (result.id || width >= width_of(t, suspect.variable) + MOST_LOW_ZEROS)) break;
        if (!quotient.id) continue;
        bool is_new = !term_same(quotient, term_extract(t, term, 0, width));
        result = width == whole ? quotient
                 : is_new       ? term_concat(t, bits_from(t, term, width), quotient)
                                : term;
    }
    return result;
}

/* Where the top bits of a signed quotient are going to be shifted out, llc does not extend its sign. */
static Term with_unextended_quotient(Arena *arena, Terms *t, Term term, Suspect suspect) {
    Addends addends = addends_of(t, term);
    Op op;
    for (uint32_t i = 0; i < addends.count && addends.count == 2; i++) {
        if (!match_zext(t, addends.items[i], &op)) continue;
        uint32_t width = width_of(t, op.b);
        Term quotient = as_quotient(arena, t, term, width, suspect);
        if (quotient.id) return term_concat(t, bits_from(t, term, width), quotient);
    }
    return NO_TERM;
}

static Term with_quotient(Arena *arena, Terms *t, Term term) {
    Suspects suspects = {.terms = t};
    look_for_suspects(&suspects, term, false);
    for (uint32_t i = 0; i < suspects.count; i++) {
        Suspect suspect = suspects.items[i];
        Term result = suspect.is_signed ? with_unextended_quotient(arena, t, term, suspect) : NO_TERM;
        if (!result.id) result = with_quotient_in_low_bits(arena, t, term, suspect);
        /* With no signed multiplication to hand, an unsigned one is corrected. */
        if (!result.id && !suspect.is_signed && kind_of(t, term) == TERM_ADD)
            result = with_quotient_in_low_bits(arena, t, term, (Suspect){suspect.variable, true});
        if (result.id) return result;
    }
    return NO_TERM;
}

/* A signed quotient ends by adding a sign bit, and other addends may have come in between. */
static Term with_quotient_among_addends(Arena *arena, Terms *t, Term term) {
    Addends addends = addends_of(t, term);
    Op op;
    for (uint32_t i = 0; i < addends.count && addends.count > 2; i++) {
        if (!match_choice(t, addends.items[i], &op)) continue;
        for (uint32_t j = 0; j < addends.count; j++) {
            if (!is_one_of(t, addends.items[j], KIND(SEXT) | KIND(CONCAT) | KIND(EXTRACT))) continue;
            Term pair = term_add(t, addends.items[i], addends.items[j]),
                 quotient = with_quotient(arena, t, pair);
            if (quotient.id) return term_add(t, term_sub(t, term, pair), quotient);
        }
    }
    return NO_TERM;
}

/* The number of zeros at the low end of a concatenation. */
static uint32_t low_zeros(const Terms *t, Term term) {
    Op op;
    while (match(t, term, TERM_CONCAT, &op)) term = op.b;
    return is_zero(t, term) ? op.width : 0;
}

Term quotient_recognized(Terms *t, Term term) {
    if (is_constant(t, term) || width_of(t, term) > WIDEST_FACTS) return term;
    /* A shift to the right and one back to the left become a shorter one and a mask. */
    uint32_t shift = low_zeros(t, term);
    Term high = bits_from(t, term, shift);
    Arena arena = {0};
    Term result = with_quotient(&arena, t, high);
    if (!result.id) result = with_quotient_among_addends(&arena, t, high);
    arena_free(&arena);
    return !result.id ? term : shift ? term_concat(t, result, zeros(t, shift)) : result;
}

Term remainder_by_constant(Terms *t, bool is_signed, Term x, Term divisor) {
    Term quotient = quotient_recognized(t, (is_signed ? term_sdiv : term_udiv)(t, x, divisor));
    return term_sub(t, x, term_mul(t, divisor, quotient));
}
