/* workflows/filecheck/number.h: FileCheck's numbers, and the forms in which they are written. A number is a
 * signed Bits of whatever width it needs. */
#pragma once

#include "base/bits.h"

enum { MAX_NUMBER_BITS = 1 << 14, MAX_NUMBER_PRECISION = 255 };

typedef struct {
    char conversion;    /* u, d, x or X; NUL if nothing has settled it */
    uint32_t precision; /* the least number of digits */
    bool has_prefix;    /* 0x */
} NumberFormat;

typedef enum { NUMBER_ADD, NUMBER_SUB, NUMBER_MUL, NUMBER_DIV, NUMBER_MIN, NUMBER_MAX } NumberOperation;

bool number_formats_equal(NumberFormat a, NumberFormat b);
/* "%.8x". */
const char *number_format_name(Arena *arena, NumberFormat format);
/* A regular expression for every number in the format. */
Str number_wildcard(Arena *arena, NumberFormat format);

/* Each is false if the result would exceed MAX_NUMBER_BITS. The digits are those of a base up to 16. */
bool number_from_digits(Arena *arena, Str digits, uint32_t base, bool is_negative, Bits *number);
/* `text` has matched the format. */
bool number_read(Arena *arena, NumberFormat format, Str text, Bits *number);
/* Also false for a division by zero. */
bool number_apply(Arena *arena, NumberOperation operation, Bits a, Bits b, Bits *result);
/* False if the number is negative, and the format has no sign. */
bool number_write(Text *out, NumberFormat format, Bits number);
