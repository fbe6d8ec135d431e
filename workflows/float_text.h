/* workflows/float_text.h: floats as people read them. */
#pragma once

#include "base/bits.h"
#include "ir/type.h"

/* With the fewest digits that read back the same. The bits follow where digits may not tell two values apart:
 * "nan (0x7fc00001)", and any number of a type wider than double. */
const char *show_float(Arena *arena, const Type *type, Bits bits);
