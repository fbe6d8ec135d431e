/* semantics/structure/opening.h: which callees' bodies a check looks into. */
#pragma once

#include "ir/ir.h"

typedef enum {
    OPEN_NONE,
    OPEN_INLINED, /* those that the source calls more often than the target does, as after inlining */
    OPEN_CHANGED, /* and then those that the two, so opened, call unequally often */
    OPEN_ALL,
    OPENING_COUNT
} Opening;

/* Whether it has a body that the linker cannot replace. */
bool body_is_final(const Function *function);
/* Whether calls by name lead from the function back to it. */
bool calls_itself(const Function *function, bool counts_direct_calls);
/* Whether the body is what runs, and can stand in the call's place. */
bool call_can_be_opened(const Instruction *call, const Function *callee);
/* A set of names. Each opening holds those before it. */
StrMap callees_to_open(Arena *arena, const Function *source, const Function *target, Opening opening);
