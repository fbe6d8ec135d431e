/* passes/analysis/effects.h: what an instruction may do beside giving its result. */
#pragma once

#include "passes/edit/match.h"

/* NULL unless the call names a function of its own type. */
const Function *direct_callee(const Instruction *call);
/* Each looks at the call site, and then at the callee. NULL if absent. */
const Attr *call_attr(const Instruction *call, AttrKind kind);
const Attr *result_attr(const Instruction *call, AttrKind kind);
const Attr *argument_attr(const Instruction *call, uint32_t index, AttrKind kind);

/* A load or a store that is neither volatile nor atomic. */
bool is_plain_access(const Instruction *inst);
/* A memcpy or memmove, and a memset, that is not volatile. The operands are destination, source or byte, and
 * size. */
bool is_copy(const Instruction *inst);
bool is_fill(const Instruction *inst);
bool is_lifetime_marker(const Instruction *inst);
static inline Value *marked_pointer(const Instruction *marker) {
    return operand(marker, marker->call->argument_count - 1);
}
/* Of a load, a store, an atomicrmw or a cmpxchg. */
static inline uint32_t pointer_position(const Instruction *access) { return access->opcode == OP_STORE; }
static inline Value *accessed_pointer(const Instruction *access) {
    return operand(access, pointer_position(access));
}

/* A mask, as in the memory attribute. */
uint64_t call_memory(const Instruction *call);
/* What a call may do through one argument. */
Access access_through_argument(const Instruction *call, uint32_t index);
bool may_capture(const Instruction *call, uint32_t index);
/* To any memory. What is volatile or ordered counts as both. */
Access memory_access(const Instruction *inst);
/* Out of the function. */
bool may_unwind(const Instruction *inst);
/* Whether the run goes on after each instruction from `first` up to `end`, or to the end of the block if that
 * is NULL. */
bool all_continue(const Instruction *first, const Instruction *end);

/* Whether it may go if nothing uses it. */
bool is_removable(const Instruction *inst);
/* Removable, and its result depends on its operands alone. */
bool is_pure(const Instruction *inst);
/* Whether it may run where it did not, once drop_promises has seen it. */
bool is_speculatable(Editor *ed, const Instruction *inst);
/* Whether it may have a copy on another path. */
bool is_duplicable(const Instruction *inst);
/* Erases it if it is unused and removable, and then its operands likewise. */
void erase_if_dead(Editor *ed, Value *value);
/* Erases it in any case, and then the operands that are dead. */
void erase_with_operands(Editor *ed, Instruction *inst);
