/* workflows/literal.h: numbers as a user types them. */
#pragma once

#include "base/bits.h"
#include "ir/type.h"

/* An integer is decimal, with or without a sign, 0x and hexadecimal digits, or for i1 true or false. A float
 * or a double is decimal, inf or nan; a float of any kind may be given as 0x and its bits.
 * False if the word is none of these, or does not fit the type. */
bool literal_parse(Arena *arena, const Type *scalar, Str word, Bits *bits);
