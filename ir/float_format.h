/* ir/float_format.h: IR spells half, bfloat and float constants as doubles. These convert the bits exactly,
 * NaN payloads included, which the hardware's conversions would not. */
#pragma once

#include "ir/type.h"

/* `kind` is half, bfloat, float or double. False if it cannot hold the value. */
bool float_from_double(TypeKind kind, uint64_t double_bits, uint64_t *bits);
uint64_t float_to_double(TypeKind kind, uint64_t bits);
