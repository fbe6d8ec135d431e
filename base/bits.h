/* base/bits.h: two's complement integers of any width from 1 up. A Bits never changes. One of at most 64
 * bits takes no memory; a wider one lives in the arena that made it. Operands have equal widths.
 * Every operation is total, with SMT-LIB's results for division by zero and for long shifts. */
#pragma once

#include "base/random.h"
#include "base/text.h"

typedef struct {
    uint32_t width;
    union {
        uint64_t word;         /* width <= 64; the bits above the width are zero */
        const uint64_t *words; /* otherwise; least significant first */
    };
} Bits;

/* Both truncate to the width. */
Bits bits_from_u64(Arena *arena, uint32_t width, uint64_t value);
Bits bits_from_i64(Arena *arena, uint32_t width, int64_t value);
/* Missing words are zero. */
Bits bits_from_words(Arena *arena, uint32_t width, const uint64_t *words, size_t count);
Bits bits_one_hot(Arena *arena, uint32_t width, uint32_t bit);
Bits bits_signed_min(Arena *arena, uint32_t width);
Bits bits_signed_max(Arena *arena, uint32_t width);
Bits bits_copy(Arena *arena, Bits a);
Bits bits_random(Arena *arena, uint32_t width, Random *random);
/* Mostly the values at which arithmetic goes wrong: near zero, the extremes, and powers of two. */
Bits bits_random_edgy(Arena *arena, uint32_t width, Random *random);
/* Digits of base 10 or 16 with no sign, truncated to the width. False if there is anything else, or nothing.
 */
bool bits_parse(Arena *arena, uint32_t width, Str digits, uint32_t base, Bits *result);
/* In decimal. */
const char *bits_to_string(Arena *arena, Bits a, bool is_signed);

static inline uint32_t bits_word_count(uint32_t width) { return (width + 63) / 64; }
/* Zero past the last word. */
static inline uint64_t bits_word(Bits a, uint32_t index) {
    if (a.width <= 64) return index ? 0 : a.word;
    return index < bits_word_count(a.width) ? a.words[index] : 0;
}
static inline bool bits_test(Bits a, uint32_t bit) { return bits_word(a, bit / 64) >> bit % 64 & 1; }
static inline bool bits_is_negative(Bits a) { return bits_test(a, a.width - 1); }
/* The unsigned value, or UINT64_MAX if it is larger. */
uint64_t bits_clamped(Bits a);
/* The low 64 bits of the sign-extended value. */
int64_t bits_to_i64(Bits a);
uint64_t bits_hash(Bits a);

bool bits_is_zero(Bits a);
bool bits_is_all_ones(Bits a);
/* False if the widths differ. */
bool bits_equal(Bits a, Bits b);
bool bits_ult(Bits a, Bits b);
bool bits_slt(Bits a, Bits b);
uint32_t bits_popcount(Bits a);
/* Both give the width for zero. */
uint32_t bits_leading_zeros(Bits a);
uint32_t bits_trailing_zeros(Bits a);

Bits bits_not(Arena *arena, Bits a);
Bits bits_neg(Arena *arena, Bits a);
Bits bits_and(Arena *arena, Bits a, Bits b);
Bits bits_or(Arena *arena, Bits a, Bits b);
Bits bits_xor(Arena *arena, Bits a, Bits b);
Bits bits_add(Arena *arena, Bits a, Bits b);
Bits bits_sub(Arena *arena, Bits a, Bits b);
Bits bits_mul(Arena *arena, Bits a, Bits b);
Bits bits_udiv(Arena *arena, Bits a, Bits b);
Bits bits_urem(Arena *arena, Bits a, Bits b);
Bits bits_sdiv(Arena *arena, Bits a, Bits b);
Bits bits_srem(Arena *arena, Bits a, Bits b);
Bits bits_shl(Arena *arena, Bits a, uint64_t amount);
Bits bits_lshr(Arena *arena, Bits a, uint64_t amount);
Bits bits_ashr(Arena *arena, Bits a, uint64_t amount);

/* Both truncate when `width` is the narrower. */
Bits bits_zext(Arena *arena, Bits a, uint32_t width);
Bits bits_sext(Arena *arena, Bits a, uint32_t width);
/* The `width` bits from bit `low` up. */
Bits bits_extract(Arena *arena, Bits a, uint32_t low, uint32_t width);
Bits bits_concat(Arena *arena, Bits high, Bits low);
