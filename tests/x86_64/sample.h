/* tests/x86_64/sample.h: instructions in every form that the tables have, as text. */
#pragma once

#include "semantics/x86_64/row.h"

/* An operand in memory lies in the symbol `buffer`. A label is `landing`. */
typedef struct {
    const X86Row *row;
    const char *prelude; /* instructions that define every flag first */
    const char *text;
    uint32_t width;
    bool has_memory, is_indirect, is_locked;
    /* With no base, the address is buffer + displacement. */
    X86Register base, index;
    uint32_t scale;
    int32_t displacement;
    X86Register first, last; /* the operands' registers, or X86_NO_REGISTER */
    uint32_t vectors;        /* a bit for each that it names */
} Sample;

enum { BUFFER_SIZE = 256, BUFFER_MIDDLE = BUFFER_SIZE / 2 };

typedef struct {
    VEC(Sample) list;
    uint32_t mnemonics, forms;
} Samples;

Samples samples_of_all_rows(Arena *arena);
