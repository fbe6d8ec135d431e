#include "base/bits.h"

#include "base/map.h"

#include <assert.h>
#include <inttypes.h>

__extension__ typedef unsigned __int128 DoubleWord;

static uint64_t top_word_mask(uint32_t width) { return UINT64_MAX >> (-width & 63); }
static Bits narrow(uint32_t width, uint64_t value) { return (Bits){width, {value & top_word_mask(width)}}; }
static uint64_t *new_words(Arena *arena, uint32_t width) {
    return NEW_ARRAY(arena, uint64_t, bits_word_count(width));
}

/* Takes over words from new_words. */
static Bits finish(uint32_t width, uint64_t *words) {
    if (width <= 64) return narrow(width, words[0]);
    words[bits_word_count(width) - 1] &= top_word_mask(width);
    return (Bits){.width = width, .words = words};
}

Bits bits_from_words(Arena *arena, uint32_t width, const uint64_t *words, size_t count) {
    assert(width > 0);
    if (width <= 64) return narrow(width, count ? words[0] : 0);
    uint64_t *copy = new_words(arena, width);
    for (size_t i = 0; i < count && i < bits_word_count(width); i++) copy[i] = words[i];
    return finish(width, copy);
}

Bits bits_from_u64(Arena *arena, uint32_t width, uint64_t value) {
    return bits_from_words(arena, width, &value, 1);
}
Bits bits_from_i64(Arena *arena, uint32_t width, int64_t value) {
    return bits_sext(arena, narrow(64, (uint64_t)value), width);
}
Bits bits_one_hot(Arena *arena, uint32_t width, uint32_t bit) {
    return bits_shl(arena, bits_from_u64(arena, width, 1), bit);
}
Bits bits_signed_min(Arena *arena, uint32_t width) { return bits_one_hot(arena, width, width - 1); }
Bits bits_signed_max(Arena *arena, uint32_t width) { return bits_not(arena, bits_signed_min(arena, width)); }
Bits bits_copy(Arena *arena, Bits a) {
    return a.width <= 64 ? a : bits_from_words(arena, a.width, a.words, bits_word_count(a.width));
}

Bits bits_random(Arena *arena, uint32_t width, Random *random) {
    if (width <= 64) return narrow(width, random_next(random));
    uint64_t *words = new_words(arena, width);
    for (uint32_t i = 0; i < bits_word_count(width); i++) words[i] = random_next(random);
    return finish(width, words);
}

Bits bits_random_edgy(Arena *arena, uint32_t width, Random *random) {
    Bits nudge = bits_from_i64(arena, width, (int64_t)random_below(random, 3) - 1);
    uint32_t bit = random_below(random, width);
    switch (random_below(random, 8)) {
    case 0: return nudge;
    case 1: return bits_from_i64(arena, width, (int64_t)random_below(random, 17) - 8);
    case 2: return bits_add(arena, bits_signed_min(arena, width), nudge);
    case 3: return bits_add(arena, bits_one_hot(arena, width, bit), nudge);
    case 4: return bits_sub(arena, nudge, bits_one_hot(arena, width, bit));
    case 5: return bits_from_u64(arena, width, bit);
    case 6: return bits_ashr(arena, bits_random(arena, width, random), bit);
    default: return bits_random(arena, width, random);
    }
}

static uint32_t digit_value(char c) {
    if (c >= '0' && c <= '9') return (uint32_t)(c - '0');
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : UINT32_MAX;
}

bool bits_parse(Arena *arena, uint32_t width, Str digits, uint32_t base, Bits *result) {
    uint64_t single = 0, *words = width <= 64 ? &single : new_words(arena, width);
    uint32_t used = 1;
    for (size_t at = 0; at < digits.size; at++) {
        DoubleWord carry = digit_value(digits.data[at]);
        if (carry >= base) return false;
        for (uint32_t i = 0; i < used; i++, carry >>= 64)
            words[i] = (uint64_t)(carry += (DoubleWord)words[i] * base);
        if (carry && used < bits_word_count(width)) words[used++] = (uint64_t)carry;
    }
    *result = width <= 64 ? narrow(width, single) : finish(width, words);
    return digits.size > 0;
}

/* Leaves the quotient in `words`, and returns the remainder. */
static uint64_t divide_by_word(uint64_t *words, uint32_t count, uint64_t divisor) {
    DoubleWord rest = 0;
    for (uint32_t i = count; i-- > 0; rest %= divisor) {
        rest = rest << 64 | words[i];
        words[i] = (uint64_t)(rest / divisor);
    }
    return (uint64_t)rest;
}

const char *bits_to_string(Arena *arena, Bits a, bool is_signed) {
    const char *sign = is_signed && bits_is_negative(a) ? "-" : "";
    if (*sign) a = bits_neg(arena, a);
    if (a.width <= 64) return arena_printf(arena, "%s%" PRIu64, sign, a.word);
    uint32_t count = bits_word_count(a.width), group_count = 0;
    uint64_t *rest = arena_copy(arena, a.words, count, sizeof *rest);
    uint64_t *groups = NEW_ARRAY(arena, uint64_t, 2 * (size_t)count); /* of 18 digits each */
    do {
        groups[group_count++] = divide_by_word(rest, count, 1000000000000000000U);
        while (count && !rest[count - 1]) count--;
    } while (count);
    Text text = {.arena = arena};
    text_printf(&text, "%s%" PRIu64, sign, groups[--group_count]);
    while (group_count) text_printf(&text, "%018" PRIu64, groups[--group_count]);
    return text_str(&text).data;
}

uint64_t bits_clamped(Bits a) { return a.width - bits_leading_zeros(a) > 64 ? UINT64_MAX : bits_word(a, 0); }

int64_t bits_to_i64(Bits a) {
    bool extends = a.width < 64 && bits_is_negative(a);
    return (int64_t)(bits_word(a, 0) | (extends ? ~top_word_mask(a.width) : 0));
}

uint64_t bits_hash(Bits a) {
    return hash_combine(
        a.width, a.width <= 64 ? a.word : hash_bytes(a.words, bits_word_count(a.width) * sizeof(uint64_t)));
}

bool bits_is_zero(Bits a) { return a.width <= 64 ? !a.word : bits_trailing_zeros(a) == a.width; }
bool bits_is_all_ones(Bits a) {
    return a.width <= 64 ? a.word == top_word_mask(a.width) : bits_popcount(a) == a.width;
}

bool bits_equal(Bits a, Bits b) {
    if (a.width != b.width) return false;
    return a.width <= 64 ? a.word == b.word
                         : memcmp(a.words, b.words, bits_word_count(a.width) * sizeof(uint64_t)) == 0;
}

bool bits_ult(Bits a, Bits b) {
    assert(a.width == b.width);
    uint32_t i = bits_word_count(a.width) - 1;
    while (i && bits_word(a, i) == bits_word(b, i)) i--;
    return bits_word(a, i) < bits_word(b, i);
}

bool bits_slt(Bits a, Bits b) {
    return bits_is_negative(a) == bits_is_negative(b) ? bits_ult(a, b) : bits_is_negative(a);
}

uint32_t bits_popcount(Bits a) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < bits_word_count(a.width); i++)
        count += (uint32_t)__builtin_popcountll(bits_word(a, i));
    return count;
}

uint32_t bits_leading_zeros(Bits a) {
    for (uint32_t i = bits_word_count(a.width); i-- > 0;)
        if (bits_word(a, i)) return a.width - (64 * i + 64 - (uint32_t)__builtin_clzll(bits_word(a, i)));
    return a.width;
}

uint32_t bits_trailing_zeros(Bits a) {
    for (uint32_t i = 0; i < bits_word_count(a.width); i++)
        if (bits_word(a, i)) return 64 * i + (uint32_t)__builtin_ctzll(bits_word(a, i));
    return a.width;
}

#define DEFINE_BITWISE(name, symbol)                                                                     \
    Bits name(Arena *arena, Bits a, Bits b) {                                                            \
        assert(a.width == b.width);                                                                      \
        if (a.width <= 64) return narrow(a.width, a.word symbol b.word);                                 \
        uint64_t *words = new_words(arena, a.width);                                                     \
        for (uint32_t i = 0; i < bits_word_count(a.width); i++) words[i] = a.words[i] symbol b.words[i]; \
        return finish(a.width, words);                                                                   \
    }
DEFINE_BITWISE(bits_and, &)
DEFINE_BITWISE(bits_or, |)
DEFINE_BITWISE(bits_xor, ^)

Bits bits_not(Arena *arena, Bits a) { return bits_xor(arena, a, bits_from_i64(arena, a.width, -1)); }
Bits bits_neg(Arena *arena, Bits a) { return bits_sub(arena, bits_from_u64(arena, a.width, 0), a); }

/* `sum` may be `a`. */
static void add_words(uint64_t *sum, const uint64_t *a, const uint64_t *b, uint32_t count, bool subtracts) {
    DoubleWord carry = subtracts;
    for (uint32_t i = 0; i < count; i++, carry >>= 64)
        sum[i] = (uint64_t)(carry += (DoubleWord)a[i] + (subtracts ? ~b[i] : b[i]));
}

static Bits add_or_subtract(Arena *arena, Bits a, Bits b, bool subtracts) {
    assert(a.width == b.width);
    if (a.width <= 64) return narrow(a.width, subtracts ? a.word - b.word : a.word + b.word);
    uint64_t *words = new_words(arena, a.width);
    add_words(words, a.words, b.words, bits_word_count(a.width), subtracts);
    return finish(a.width, words);
}

Bits bits_add(Arena *arena, Bits a, Bits b) { return add_or_subtract(arena, a, b, false); }
Bits bits_sub(Arena *arena, Bits a, Bits b) { return add_or_subtract(arena, a, b, true); }

Bits bits_mul(Arena *arena, Bits a, Bits b) {
    assert(a.width == b.width);
    if (a.width <= 64) return narrow(a.width, a.word * b.word);
    uint32_t count = bits_word_count(a.width);
    uint64_t *words = new_words(arena, a.width);
    for (uint32_t i = 0; i < count; i++) {
        DoubleWord carry = 0;
        for (uint32_t j = 0; a.words[i] && i + j < count; j++, carry >>= 64)
            words[i + j] = (uint64_t)(carry += (DoubleWord)a.words[i] * b.words[j] + words[i + j]);
    }
    return finish(a.width, words);
}

typedef struct {
    Bits quotient, remainder;
} Division;

/* One bit at a time. The remainder has a spare word for the bit that a doubling pushes out. */
static Division long_division(Arena *arena, Bits a, Bits b) {
    Bits divisor = bits_zext(arena, b, b.width + 64);
    uint32_t count = bits_word_count(divisor.width);
    uint64_t *quotient = new_words(arena, a.width), *rest = new_words(arena, divisor.width);
    for (uint32_t bit = a.width - bits_leading_zeros(a); bit-- > 0;) {
        add_words(rest, rest, rest, count, false);
        rest[0] |= bits_test(a, bit);
        if (bits_ult((Bits){.width = divisor.width, .words = rest}, divisor)) continue;
        add_words(rest, rest, divisor.words, count, true);
        quotient[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    return (Division){finish(a.width, quotient), finish(a.width, rest)};
}

static Division divide(Arena *arena, Bits a, Bits b) {
    assert(a.width == b.width);
    uint64_t divisor = bits_clamped(b);
    if (!divisor) return (Division){bits_from_i64(arena, a.width, -1), a};
    if (a.width <= 64)
        return (Division){narrow(a.width, a.word / divisor), narrow(a.width, a.word % divisor)};
    if (divisor == UINT64_MAX) return long_division(arena, a, b);
    uint64_t *words = arena_copy(arena, a.words, bits_word_count(a.width), sizeof *words);
    uint64_t rest = divide_by_word(words, bits_word_count(a.width), divisor);
    return (Division){finish(a.width, words), bits_from_u64(arena, a.width, rest)};
}

static Bits negated_if(Arena *arena, bool negates, Bits a) { return negates ? bits_neg(arena, a) : a; }
static Bits magnitude(Arena *arena, Bits a) { return negated_if(arena, bits_is_negative(a), a); }

Bits bits_udiv(Arena *arena, Bits a, Bits b) { return divide(arena, a, b).quotient; }
Bits bits_urem(Arena *arena, Bits a, Bits b) { return divide(arena, a, b).remainder; }

Bits bits_sdiv(Arena *arena, Bits a, Bits b) {
    Bits quotient = bits_udiv(arena, magnitude(arena, a), magnitude(arena, b));
    return negated_if(arena, bits_is_negative(a) != bits_is_negative(b), quotient);
}

Bits bits_srem(Arena *arena, Bits a, Bits b) {
    return negated_if(arena, bits_is_negative(a), bits_urem(arena, magnitude(arena, a), magnitude(arena, b)));
}

/* The 64 bits from bit `low` up, with zeros past the width. */
static uint64_t window(Bits a, uint32_t low) {
    uint64_t above = low % 64 ? bits_word(a, low / 64 + 1) << (64 - low % 64) : 0;
    return bits_word(a, low / 64) >> low % 64 | above;
}

Bits bits_extract(Arena *arena, Bits a, uint32_t low, uint32_t width) {
    assert(width > 0);
    if (width <= 64) return narrow(width, window(a, low));
    uint64_t *words = new_words(arena, width);
    for (uint32_t i = 0; i < bits_word_count(width); i++) words[i] = window(a, low + 64 * i);
    return finish(width, words);
}

Bits bits_shl(Arena *arena, Bits a, uint64_t amount) {
    if (amount >= a.width) return bits_from_u64(arena, a.width, 0);
    if (a.width <= 64) return narrow(a.width, a.word << amount);
    uint64_t *words = new_words(arena, a.width);
    uint32_t first = (uint32_t)amount / 64;
    words[first] = a.words[0] << amount % 64;
    for (uint32_t i = first + 1; i < bits_word_count(a.width); i++)
        words[i] = window(a, 64 * i - (uint32_t)amount);
    return finish(a.width, words);
}

Bits bits_lshr(Arena *arena, Bits a, uint64_t amount) {
    return bits_extract(arena, a, amount < a.width ? (uint32_t)amount : a.width, a.width);
}

Bits bits_ashr(Arena *arena, Bits a, uint64_t amount) {
    if (!bits_is_negative(a)) return bits_lshr(arena, a, amount);
    return bits_not(arena, bits_lshr(arena, bits_not(arena, a), amount));
}

Bits bits_zext(Arena *arena, Bits a, uint32_t width) { return bits_extract(arena, a, 0, width); }

Bits bits_sext(Arena *arena, Bits a, uint32_t width) {
    if (width <= 64) return narrow(width, (uint64_t)bits_to_i64(a));
    if (width <= a.width || !bits_is_negative(a)) return bits_zext(arena, a, width);
    uint64_t *words = new_words(arena, width);
    uint32_t top = bits_word_count(a.width) - 1;
    for (uint32_t i = 0; i < bits_word_count(width); i++) words[i] = i <= top ? bits_word(a, i) : UINT64_MAX;
    words[top] |= ~top_word_mask(a.width);
    return finish(width, words);
}

Bits bits_concat(Arena *arena, Bits high, Bits low) {
    uint32_t width = high.width + low.width;
    return bits_or(arena, bits_shl(arena, bits_zext(arena, high, width), low.width),
                   bits_zext(arena, low, width));
}
