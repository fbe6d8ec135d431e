/* backends/x86_64/convention.h: where values travel in a call under System V, as llc places LLVM's types. */
#pragma once

#include "backends/x86_64/selector.h"

enum { GENERAL_ARGUMENTS = 6, VECTOR_ARGUMENTS = 8 };
extern const Reg general_argument_registers[GENERAL_ARGUMENTS];

typedef struct {
    const Type *type;
    AttrSet attrs;
    Lanes lanes;
} Passed;

typedef VEC(Passed) PassedList;

typedef enum {
    PART_WORD,   /* one word of an integer */
    PART_FLOAT,  /* a float or double */
    PART_PACKED, /* lanes side by side in a vector register */
    PART_COPY,   /* of byval: the bytes that the lane points to */
} PartKind;

/* What takes one register or stack slot. */
typedef struct {
    PartKind kind;
    uint32_t value, lane; /* which of those passed, and its first lane */
    uint32_t word, count, stride;
    uint64_t size; /* in bytes */
    Reg reg;       /* or NO_REG, if it is on the stack */
    uint64_t offset;
} Part;

typedef VEC(Part) Parts;

typedef struct {
    Parts parts;
    uint32_t general, vector; /* how many registers they take */
    uint64_t stack_bytes;
} Placement;

/* These report what has no place. */
void check_convention(Selector *s, Str convention);
Placement place_arguments(Selector *s, const PassedList *arguments);
/* False if it takes too many registers, and so goes through a hidden first argument. */
bool place_result(Selector *s, const Passed *result, Placement *placement);

/* Puts the parts in their registers, or on the stack from rsp up. Gives the registers. */
RegSet give_parts(Selector *s, const Placement *placement, const Passed *values);
/* Fills in the values' lanes, from the registers and from the stack slot `incoming`. The second half
 * computes, so it may be left for another block. */
Word *take_parts(Selector *s, const Placement *placement, uint32_t incoming);
void join_parts(Selector *s, const Placement *placement, const Word *taken, Passed *values);
