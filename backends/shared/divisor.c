#include "backends/shared/divisor.h"

__extension__ typedef unsigned __int128 DoubleWord;

/* The one with the least shift that is exact for dividends up to `largest`. */
static Reciprocal find_reciprocal(uint64_t divisor, uint32_t width, uint64_t largest) {
    if (!divisor) return (Reciprocal){0};
    DoubleWord hardest = largest - ((DoubleWord)largest + 1) % divisor;
    for (uint32_t shift = 0;; shift++) {
        DoubleWord power = (DoubleWord)1 << (width + shift), factor = power / divisor + 1;
        if (hardest * (divisor - power % divisor) < power)
            return (Reciprocal){.factor = (uint64_t)factor & UINT64_MAX >> (64 - width),
                                .shift = shift,
                                .has_lost_top_bit = factor >> width != 0};
    }
}

Reciprocal unsigned_reciprocal(uint64_t divisor, uint32_t width) {
    uint64_t largest = UINT64_MAX >> (64 - width);
    Reciprocal reciprocal = find_reciprocal(divisor, width, largest);
    uint32_t twos = (uint32_t)__builtin_ctzll(divisor);
    if (!reciprocal.has_lost_top_bit || !twos) return reciprocal;
    reciprocal = find_reciprocal(divisor >> twos, width, largest >> twos);
    reciprocal.pre_shift = twos;
    return reciprocal;
}

Reciprocal signed_reciprocal(int64_t divisor, uint32_t width) {
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    Reciprocal reciprocal = find_reciprocal(magnitude, width, ((uint64_t)1 << (width - 1)) - (divisor > 0));
    if (divisor < 0) reciprocal.factor = -reciprocal.factor & UINT64_MAX >> (64 - width);
    return reciprocal;
}
