/* semantics/interpreter/promise.h: the attributes, metadata and assumptions that say something of a value.
 * Those that are not named in docs/semantics.md are ignored. */
#pragma once

#include "semantics/interpreter/content.h"

/* Any but the holder may be NULL. */
typedef struct {
    const Value *holder;  /* the argument, instruction or function that broken promises are put down to */
    const Value *subject; /* the operand that they speak of, if it is not the holder's own value */
    const AttrSet *attrs;
    const Attachments *metadata;
} Promises;

/* Lanes that break range, nonnull or align become poison; then noundef and dereferenceable are checked. */
bool keep_promises(Machine *m, const Promises *promises, const Type *type, Content *content);
/* One operand bundle of llvm.assume. */
bool keep_assumption(Machine *m, const Instruction *assume, const Bundle *bundle);
