/* ir/limits.h: the largest input that is read. docs/input.md lists the same figures. */
#pragma once

#include <stdint.h>

enum {
    MAX_SOURCE_BYTES = 1 << 30,
    MAX_NESTING = 256, /* of types, constants and inline metadata */
    MAX_INTEGER_WIDTH = 1 << 23,
    MAX_LITERAL_DIGITS = 20000, /* conversion from decimal is quadratic */
    MAX_VECTOR_LENGTH = 1 << 24,
    MAX_ADDRESS_SPACE = (1 << 24) - 1,
    MAX_ATTRIBUTES = 1024, /* in one set */
    MAX_ATTRIBUTE_KEY_BYTES = 4096,
    MAX_LAYOUT_PARTS = 1024,
    MAX_ALIASED_TYPE_PARTS = 1024, /* a name for what is no struct is written out at each use */
    /* A few bytes can ask for much memory, as `i8388608 0` does. A module may take this much. */
    MEMORY_ALLOWANCE = 256 << 20,
    MEMORY_PER_SOURCE_BYTE = 128,
};

#define MAX_ALIGNMENT (UINT64_C(1) << 32)
