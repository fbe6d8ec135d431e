/* semantics/x86_64/step.h: what the rows' functions work with: operands, registers, lanes and flags. */
#pragma once

#include "semantics/x86_64/row.h"
#include "smt/quotient.h"

struct X86Step {
    const X86World *world;
    Terms *terms;
    X86State *state;
    const X86Decoded *decoded;
    const X86Row *row;
    uint32_t width;
    /* The operands, from the last one back. With only one, it is the source too. */
    const X86Operand *destination, *source, *first;
    Term address; /* of the memory operand, from the registers as they were before the instruction */
    Term outcome; /* what x86_step gives */
};

Term x86_read(const X86Step *step, const X86Operand *operand);
/* Writing 32 bits of a general register clears the rest. Any other part leaves the rest as it is. */
void x86_write(const X86Step *step, const X86Operand *operand, Term value);
/* The low bits of a register. */
Term x86_get(const X86Step *step, X86Register reg, uint32_t width);
void x86_set(const X86Step *step, X86Register reg, Term value);
/* The low bits of an operand's address, or of an immediate. */
Term x86_address(const X86Step *step, const X86Operand *operand, uint32_t width);
/* The first operand, which is an unsigned byte. */
static inline uint32_t x86_selector(const X86Step *step) { return (uint32_t)step->first->value.number; }

static inline Term x86_arbitrary(const X86Step *step, uint32_t width) {
    return step->world->arbitrary(step->world->context, width);
}
static inline void x86_require(const X86Step *step, Term condition) {
    if (!term_is_true(step->terms, condition)) step->world->require(step->world->context, condition);
}

enum { X86_MOST_LANES = 32 };

/* The lowest comes first. */
typedef struct {
    uint32_t count;
    Term items[X86_MOST_LANES];
} X86Lanes;

X86Lanes x86_split(Terms *terms, Term value, uint32_t lane);
Term x86_join(Terms *terms, const X86Lanes *lanes);
/* The row's `operation` or `in_lane`, with any division by a constant that it completes. */
Term x86_combine(const X86Step *step, Term a, Term b);

/* These four are rows' functions. */
/* The destination becomes the source, zero-extended. */
void x86_move(X86Step *step);
/* Each lane of the destination is combined with that of the source. */
void x86_lanewise(X86Step *step);
/* Neighbouring lanes are combined: those of the destination, then those of the source. */
void x86_pairwise(X86Step *step);
/* Each lane of the source is converted to `variant` bits, and zeros fill the rest of the destination. With no
 * `lane` the operands are one lane each. */
void x86_convert(X86Step *step);
