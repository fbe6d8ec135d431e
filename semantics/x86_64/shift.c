/* semantics/x86_64/shift.c: shifts and rotations of general registers. A count of zero leaves the flags
 * alone. To keep them lazy, those that a count could change are taken as undefined if it is not a constant.
 */
#include "semantics/x86_64/flags.h"
#include "smt/population.h"

typedef enum { TO_LEFT, TO_RIGHT } Direction;

typedef struct {
    Term term; /* masked, at the instruction's size */
    bool is_constant;
    uint32_t value;
} Count;

static Count count_of(const X86Step *s, Term given) {
    Terms *t = s->terms;
    Term term = term_and(t, term_zext(t, given, s->width), term_u64(t, s->width, s->width == 64 ? 63 : 31));
    Bits value;
    bool is_constant = term_is_constant(t, term, &value);
    return (Count){term, is_constant, is_constant ? (uint32_t)bits_clamped(value) : 0};
}

static Count count_or_one(const X86Step *s) {
    return count_of(s, s->decoded->count == 1 ? term_u64(s->terms, 8, 1) : x86_read(s, s->first));
}

static Term bit(const X86Step *s, Term a, uint32_t place) { return term_extract(s->terms, a, place, 1); }

/* OF is defined only for a count of one, and says whether the sign changed. */
static void set_carry_and_overflow(const X86Step *s, Count count, Term carry, Term before, Term after) {
    Term overflow = NO_TERM;
    if (count.value == 1) {
        Term sign = bit(s, before, s->width - 1);
        overflow = term_xor(s->terms, sign, bit(s, after, s->width - 1));
    }
    x86_set_flag(&s->state->flags, FLAG_CF, carry);
    x86_set_flag(&s->state->flags, FLAG_OF, overflow);
}

/* CF is the last bit to leave, if the count is at most `most`. */
static void finish_shift(const X86Step *s, Count count, uint32_t most, Term before, Term after) {
    x86_write(s, s->destination, after);
    if (!count.is_constant) s->state->flags = (X86Flags){0};
    if (!count.value) return;
    uint32_t gone = count.value < s->width ? count.value : s->width;
    Term carry = count.value > most ? NO_TERM
                                    : bit(s, before, s->row->variant == TO_LEFT ? s->width - gone : gone - 1);
    s->state->flags = x86_flags(FLAGS_OF_RESULT, NO_TERM, NO_TERM, after);
    set_carry_and_overflow(s, count, carry, before, after);
}

static void shift(X86Step *s) {
    Count count = count_or_one(s);
    Term a = x86_read(s, s->destination);
    finish_shift(s, count, s->row->operation == term_ashr ? UINT32_MAX : s->width - 1, a,
                 population_recognized(s->terms, x86_combine(s, a, count.term)));
}

static void shift_without_flags(X86Step *s) {
    Count count = count_of(s, x86_read(s, s->first));
    x86_write(s, s->destination, x86_combine(s, x86_read(s, s->source), count.term));
}

/* `a` shifted by at most its width, with the bits of `filler` coming in. */
static Term funnel(Terms *t, Direction direction, Term a, Term filler, Term amount) {
    uint32_t width = term_width(t, a);
    Bits constant;
    if (term_is_constant(t, amount, &constant) && bits_clamped(constant) <= width) {
        uint32_t by = (uint32_t)bits_clamped(constant);
        return direction == TO_LEFT ? term_extract(t, term_concat(t, a, filler), width - by, width)
                                    : term_extract(t, term_concat(t, filler, a), by, width);
    }
    Term rest = term_sub(t, term_u64(t, width, width), amount);
    Term kept = (direction == TO_LEFT ? term_shl : term_lshr)(t, a, amount);
    return term_or(t, kept, (direction == TO_LEFT ? term_lshr : term_shl)(t, filler, rest));
}

/* With 16 bits, a count may exceed the size. Then nothing is defined. */
static void shift_double(X86Step *s) {
    Terms *t = s->terms;
    Count count = count_of(s, s->decoded->count == 2 ? x86_get(s, X86_RCX, 8) : x86_read(s, s->first));
    Term a = x86_read(s, s->destination), fits = term_ule(t, count.term, term_u64(t, s->width, s->width));
    Term result = funnel(t, s->row->variant, a, x86_read(s, s->source), count.term);
    if (s->width == 16 && !term_is_true(t, fits)) {
        result = term_ite(t, fits, result, x86_arbitrary(s, s->width));
        count = (Count){0};
    }
    finish_shift(s, count, s->width, a, result);
}

static Term rotated(const X86Step *s, Term a, Count count) {
    Terms *t = s->terms;
    uint32_t width = term_width(t, a);
    return funnel(t, s->row->variant, a, a,
                  term_urem(t, term_zext(t, count.term, width), term_u64(t, width, width)));
}

static void finish_rotation(const X86Step *s, Count count, Term carry, Term before, Term after) {
    x86_write(s, s->destination, after);
    if (count.value || !count.is_constant)
        set_carry_and_overflow(s, count, count.is_constant ? carry : NO_TERM, before, after);
}

static void rotate(X86Step *s) {
    Count count = count_or_one(s);
    Term a = x86_read(s, s->destination), result = rotated(s, a, count);
    finish_rotation(s, count, bit(s, result, s->row->variant == TO_LEFT ? 0 : s->width - 1), a, result);
}

static void rotate_through_carry(X86Step *s) {
    Count count = count_or_one(s);
    Term a = x86_read(s, s->destination);
    Term result = rotated(s, term_concat(s->terms, x86_condition(s, CONDITION_CARRY), a), count);
    Term carry = bit(s, result, s->width);
    finish_rotation(s, count, carry, a, term_zext(s->terms, result, s->width));
}

static void rotate_without_flags(X86Step *s) {
    Count count = count_of(s, x86_read(s, s->first));
    x86_write(s, s->destination, rotated(s, x86_read(s, s->source), count));
}

#define SINGLE "rm|cu,rm"
#define DOUBLE "cu,r,rm|r,rm"

const X86Row x86_shift_rows[] = {
    {"shl", SINGLE, SIZES_BWLQ, .run = shift, .operation = term_shl, .variant = TO_LEFT},
    {"sal", SINGLE, SIZES_BWLQ, .run = shift, .operation = term_shl, .variant = TO_LEFT},
    {"shr", SINGLE, SIZES_BWLQ | MAY_DIVIDE, .run = shift, .operation = term_lshr, .variant = TO_RIGHT},
    {"sar", SINGLE, SIZES_BWLQ | MAY_DIVIDE, .run = shift, .operation = term_ashr, .variant = TO_RIGHT},
    {"shld", DOUBLE, SIZES_WLQ, .run = shift_double, .variant = TO_LEFT},
    {"shrd", DOUBLE, SIZES_WLQ, .run = shift_double, .variant = TO_RIGHT},
    {"rol", SINGLE, SIZES_BWLQ, .run = rotate, .variant = TO_LEFT},
    {"ror", SINGLE, SIZES_BWLQ, .run = rotate, .variant = TO_RIGHT},
    {"rcl", SINGLE, SIZES_BWLQ, .run = rotate_through_carry, .variant = TO_LEFT},
    {"rcr", SINGLE, SIZES_BWLQ, .run = rotate_through_carry, .variant = TO_RIGHT},
    {"shlx", "r,rm,r", SIZES_LQ, .run = shift_without_flags, .operation = term_shl},
    {"shrx", "r,rm,r", SIZES_LQ, .run = shift_without_flags, .operation = term_lshr},
    {"sarx", "r,rm,r", SIZES_LQ, .run = shift_without_flags, .operation = term_ashr},
    {"rorx", "u,rm,r", SIZES_LQ, .run = rotate_without_flags, .variant = TO_RIGHT},
    {0},
};
