/* backends/shared/divisor.h: division by a constant as a multiplication, after Granlund and Montgomery. The
 * width is at most 64 bits, and the divisor's magnitude is no power of two and less than 2^(width - 1). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With q the high half of (x >> pre_shift) * factor, the quotient is q >> shift; or, if the factor has lost
 * its top bit, (((x - q) >> 1) + q) >> (shift - 1). */
typedef struct {
    uint64_t factor;
    uint32_t pre_shift, shift;
    bool has_lost_top_bit;
} Reciprocal;

Reciprocal unsigned_reciprocal(uint64_t divisor, uint32_t width);
/* The product is signed. If the factor's sign is not the divisor's, x is added to q, or for a negative
 * divisor taken from it. After the shift, a negative quotient is one too low. */
Reciprocal signed_reciprocal(int64_t divisor, uint32_t width);
