/* smt/wide.h: the 128-bit numbers in which facts are kept. */
#pragma once

#include "base/bits.h"

/* Nothing is known of wider terms. */
enum { WIDEST_FACTS = 128 };
__extension__ typedef unsigned __int128 Wide __attribute__((aligned(8)));

static inline Wide wide_mask(uint32_t width) { return width ? ~(Wide)0 >> (WIDEST_FACTS - width) : 0; }
static inline Wide wide_sign(uint32_t width) { return wide_mask(width) ^ wide_mask(width) >> 1; }
static inline Wide wide_of(Bits value) { return (Wide)bits_word(value, 1) << 64 | bits_word(value, 0); }
static inline Wide smaller(Wide a, Wide b) { return a < b ? a : b; }
static inline Wide larger(Wide a, Wide b) { return a < b ? b : a; }

static inline uint32_t bit_length(Wide a) {
    uint64_t high = (uint64_t)(a >> 64), low = (uint64_t)a;
    return high ? 128 - (uint32_t)__builtin_clzll(high) : low ? 64 - (uint32_t)__builtin_clzll(low) : 0;
}

static inline uint32_t trailing_ones(Wide a) { return bit_length(a & ~(a + 1)); }

/* WIDEST_FACTS for zero. */
static inline uint32_t wide_trailing_zeros(Wide value) { return trailing_ones(~value); }

static inline Bits wide_to_bits(Arena *arena, uint32_t width, Wide value) {
    return bits_from_words(arena, width, (uint64_t[]){(uint64_t)value, (uint64_t)(value >> 64)}, 2);
}
