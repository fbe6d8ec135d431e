/* semantics/interpreter/atomic.h: volatile and atomic accesses, and fences. */
#pragma once

#include "semantics/interpreter/content.h"

static inline bool is_event_access(const Instruction *inst) {
    return inst->flags & FLAG_VOLATILE || inst->ordering > ORDERING_UNORDERED;
}
bool execute_event_access(Machine *m, const Instruction *inst, Content *result);
/* Casts doubt on a run of the source if a running function's attributes may forbid a volatile access. */
void doubt_volatile(Machine *m);
