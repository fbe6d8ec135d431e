/* semantics/x86_64/bit.c: instructions that test, count and pick out bits. */
#include "semantics/x86_64/flags.h"

static Term number(const X86Step *s, uint64_t value) { return term_u64(s->terms, s->width, value); }
static Term without(Terms *t, Term a, Term b) { return term_and(t, a, term_not(t, b)); }

static void undefine(const X86Step *s, uint32_t flags) {
    for (X86Flag flag = FLAG_CF; flag <= FLAG_PF; flag++)
        if (flags >> flag & 1) x86_set_flag(&s->state->flags, flag, NO_TERM);
}

enum { CF = 1 << FLAG_CF, OF = 1 << FLAG_OF, SF = 1 << FLAG_SF, PF = 1 << FLAG_PF };

/* In memory, an index in a register is signed and reaches any bit. Any other index wraps. */
static void test_bit(X86Step *s) {
    Terms *t = s->terms;
    Term index = term_zext(t, x86_read(s, s->source), s->width);
    if (s->destination->kind == OPERAND_MEMORY && s->source->kind == OPERAND_GENERAL) {
        Term words = term_sext(t, term_ashr(t, index, number(s, (uint64_t)__builtin_ctz(s->width))), 64);
        s->address = term_add(t, s->address, term_mul(t, words, term_u64(t, 64, s->width / 8)));
    }
    index = term_and(t, index, number(s, s->width - 1));
    Term a = x86_read(s, s->destination);
    if (s->row->operation) x86_write(s, s->destination, x86_combine(s, a, term_shl(t, number(s, 1), index)));
    x86_set_flag(&s->state->flags, FLAG_CF, term_extract(t, term_lshr(t, a, index), 0, 1));
    undefine(s, OF | SF | PF);
}

static Term lowest_one(const X86Step *s, Term a, uint32_t width) {
    (void)width;
    return term_trailing_zeros(s->terms, a);
}

static Term leading_zeros(const X86Step *s, Term a, uint32_t width) {
    (void)width;
    return term_leading_zeros(s->terms, a);
}

static Term highest_one(const X86Step *s, Term a, uint32_t width) {
    return term_xor(s->terms, term_leading_zeros(s->terms, a), number(s, width - 1));
}

/* What is left in the destination when bsf or bsr finds no bit: the same, but some processors clear the high
 * half as they do for any other result of 32 bits. */
static void write_scanned(const X86Step *s, Term finds_none, Term result) {
    Terms *t = s->terms;
    X86Register reg = s->destination->reg;
    Term high = term_extract(t, x86_get(s, reg, 64), 32, 32);
    if (s->width == 32 && !term_is_false(t, high) && !term_is_false(t, finds_none)) {
        Term keeps = term_and(t, finds_none, x86_arbitrary(s, 1));
        result = term_concat(t, term_ite(t, keeps, high, term_u64(t, 32, 0)), result);
    }
    x86_set(s, reg, result);
}

static void scan(X86Step *s) {
    Terms *t = s->terms;
    Term a = x86_read(s, s->source), finds_none = term_is_zero(t, a), old = x86_read(s, s->destination);
    write_scanned(s, finds_none, term_ite(t, finds_none, old, s->row->conversion(s, a, s->width)));
    s->state->flags = x86_flags(FLAGS_OF_ZERO, NO_TERM, NO_TERM, a);
    undefine(s, CF | OF | SF | PF);
}

/* This is tzcnt on a processor that has it, and bsf on any other. They agree on no flag. */
static void scan_or_count(X86Step *s) {
    Terms *t = s->terms;
    Term a = x86_read(s, s->source), finds_none = term_is_zero(t, a), old = x86_read(s, s->destination);
    Term result = term_trailing_zeros(t, a);
    if (!term_same(old, number(s, s->width)) && !term_is_false(t, finds_none))
        result = term_ite(t, term_and(t, finds_none, x86_arbitrary(s, 1)), old, result);
    write_scanned(s, finds_none, result);
    s->state->flags = (X86Flags){0};
}

/* Writes the result, and sets the flags by it. The row's `variant` has those that are undefined. */
static void finish(const X86Step *s, Term result, Term carry) {
    x86_write(s, s->destination, result);
    s->state->flags = x86_flags(FLAGS_OF_RESULT, NO_TERM, NO_TERM, result);
    if (carry.id) x86_set_flag(&s->state->flags, FLAG_CF, carry);
    undefine(s, s->row->variant);
}

static void count_zeros(X86Step *s) {
    Term a = x86_read(s, s->source), is_zero = term_is_zero(s->terms, a);
    finish(s, s->row->conversion(s, a, s->width), is_zero);
}

static void count_ones(X86Step *s) {
    Term a = x86_read(s, s->source);
    x86_write(s, s->destination, term_popcount(s->terms, a));
    s->state->flags = x86_flags(FLAGS_OF_ZERO, NO_TERM, NO_TERM, a);
}

static void and_not(X86Step *s) {
    Term a = x86_read(s, s->first);
    finish(s, without(s->terms, a, x86_read(s, s->source)), NO_TERM);
}

static void with_predecessor(X86Step *s) {
    Term a = x86_read(s, s->source), is_zero = term_is_zero(s->terms, a);
    finish(s, x86_combine(s, a, term_sub(s->terms, a, number(s, 1))), is_zero);
}

static void isolate_lowest(X86Step *s) {
    Terms *t = s->terms;
    Term a = x86_read(s, s->source), has_one = term_not(t, term_is_zero(t, a));
    finish(s, term_and(t, a, term_neg(t, a)), has_one);
}

static Term control_byte(const X86Step *s, uint32_t place) {
    return term_zext(s->terms, term_extract(s->terms, x86_read(s, s->first), 8 * place, 8), s->width);
}

static Term low_bits(const X86Step *s, Term a, Term count) {
    return without(s->terms, a, term_shl(s->terms, number(s, UINT64_MAX), count));
}

static void clear_high_bits(X86Step *s) {
    Term count = control_byte(s, 0), keeps_all = term_ule(s->terms, number(s, s->width), count);
    finish(s, low_bits(s, x86_read(s, s->source), count), keeps_all);
}

static void extract_field(X86Step *s) {
    Term start = control_byte(s, 0), length = control_byte(s, 1);
    finish(s, low_bits(s, term_lshr(s->terms, x86_read(s, s->source), start), length), NO_TERM);
}

static void deposit_bits(X86Step *s) {
    Terms *t = s->terms;
    Term mask = x86_read(s, s->first), rest = x86_read(s, s->source), result = NO_TERM;
    for (uint32_t i = 0; i < s->width; i++) {
        Term is_used = term_extract(t, mask, i, 1), next = term_and(t, is_used, term_extract(t, rest, 0, 1));
        result = i ? term_concat(t, next, result) : next;
        rest = term_ite(t, is_used, term_lshr(t, rest, number(s, 1)), rest);
    }
    x86_write(s, s->destination, result);
}

static void gather_bits(X86Step *s) {
    Terms *t = s->terms;
    Term mask = x86_read(s, s->first), a = x86_read(s, s->source), result = number(s, 0);
    for (uint32_t i = s->width; i-- > 0;) {
        Term next = term_extract(t, a, i, 1),
             longer = term_concat(t, term_zext(t, result, s->width - 1), next);
        result = term_ite(t, term_extract(t, mask, i, 1), longer, result);
    }
    x86_write(s, s->destination, result);
}

enum { ON_BIT = SIZES_WLQ | REACHES_FURTHER };

const X86Row x86_bit_rows[] = {
    {"bt", "u,rm|r,rm", ON_BIT | KEEPS_OPERANDS, .run = test_bit},
    {"bts", "u,rm|r,rm", ON_BIT | LOCKABLE, .run = test_bit, .operation = term_or},
    {"btr", "u,rm|r,rm", ON_BIT | LOCKABLE, .run = test_bit, .operation = without},
    {"btc", "u,rm|r,rm", ON_BIT | LOCKABLE, .run = test_bit, .operation = term_xor},
    {"bsf", "rm,r", SIZES_WLQ, .run = scan, .conversion = lowest_one},
    {"bsr", "rm,r", SIZES_WLQ, .run = scan, .conversion = highest_one},
    {"rep bsf", "rm,r", SIZES_WLQ, .run = scan_or_count},
    {"tzcnt", "rm,r", SIZES_WLQ, .run = count_zeros, .conversion = lowest_one, .variant = OF | SF | PF},
    {"lzcnt", "rm,r", SIZES_WLQ, .run = count_zeros, .conversion = leading_zeros, .variant = OF | SF | PF},
    {"popcnt", "rm,r", SIZES_WLQ, .run = count_ones},
    {"andn", "rm,r,r", SIZES_LQ, .run = and_not, .variant = PF},
    {"blsr", "rm,r", SIZES_LQ, .run = with_predecessor, .operation = term_and, .variant = PF},
    {"blsmsk", "rm,r", SIZES_LQ, .run = with_predecessor, .operation = term_xor, .variant = PF},
    {"blsi", "rm,r", SIZES_LQ, .run = isolate_lowest, .variant = PF},
    {"bzhi", "r,rm,r", SIZES_LQ, .run = clear_high_bits, .variant = PF},
    {"bextr", "r,rm,r", SIZES_LQ, .run = extract_field, .variant = SF | PF},
    {"pdep", "rm,r,r", SIZES_LQ, .run = deposit_bits},
    {"pext", "rm,r,r", SIZES_LQ, .run = gather_bits},
    {0},
};
