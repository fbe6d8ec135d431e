/* semantics/interpreter/promise.h: the attributes, metadata and assumptions that say something of a value.
 * Those that are not named in docs/semantics.md are ignored. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/contract.h"

/* Any but the holder may be NULL. */
typedef struct {
    const Value *holder;  /* the argument, instruction or function that broken promises are put down to */
    const Value *subject; /* the operand that they speak of, if it is not the holder's own value */
    const AttrSet *attrs[ATTR_SOURCES];
    const Attachments *metadata;
} Promises;

/* Lanes that break range, nonnull or align become poison; then noundef and dereferenceable are checked. */
bool keep_promises(Machine *m, const Promises *promises, const Type *type, Content *content);
/* Undefined behaviour unless the pointer, which a parameter's `attr` gives a type, has room for it. */
bool keep_pointee_promise(Machine *m, const Attr *attr, const Value *subject, Content *pointer);
/* Casts doubt on a run of the source if the instruction has a promise that nothing here checks. */
void doubt_unchecked_metadata(Machine *m, const Instruction *inst);
/* One operand bundle of llvm.assume. */
bool keep_assumption(Machine *m, const Instruction *assume, const Bundle *bundle);
