/* semantics/interpreter/heap.h: how objects begin and end: allocation, freeing, and the lifetime markers. */
#pragma once

#include "semantics/interpreter/call.h"

/* What an allocator gives at least, as C's max_align_t asks. */
enum { HEAP_ALIGN = 16 };

/* Whether the call is of malloc or its kin, or has an allockind that says enough to model it. */
bool is_heap_call(const Call *call);
bool perform_heap(Machine *m, const Call *call, Content *result);
/* Undefined behaviour unless the pointer is the start of a live heap object that may be freed. */
bool free_object(Machine *m, Lane pointer, bool is_by_callee);
/* Whether llvm.lifetime.start names the alloca. */
bool starts_dead(Machine *m, const Instruction *alloca);
bool perform_lifetime(Machine *m, const Call *call, Content *result);
/* llvm.objectsize. */
bool perform_object_size(Machine *m, const Call *call, Content *result);
