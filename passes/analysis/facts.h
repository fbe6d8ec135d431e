/* passes/analysis/facts.h: what holds of a value unless it is poison, in every lane and for every choice of
 * undef. */
#pragma once

#include "passes/edit/match.h"

typedef struct {
    uint64_t zeros, ones;
} KnownBits;

/* Nothing for more than 64 bits, or for what is no integer. */
KnownBits known_bits(const Value *value);
bool is_nonnegative(const Value *value);
/* Of an integer or a pointer. */
bool is_nonzero(const Editor *ed, const Value *value);
/* Those of nuw and nsw that the operands of an add, sub, mul or shl ensure. */
Flags ensured_flags(const Instruction *inst);

/* Neither poison nor undef. */
bool is_well_defined(const Value *value);
/* Whether it can give poison or undef from well defined operands, even without flags. */
bool can_make_poison(const Instruction *inst);
/* Whether a run in which it gives poison is undefined before it leaves the block. */
bool must_not_be_poison(Editor *ed, const Instruction *inst);
