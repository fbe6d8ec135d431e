/* semantics/structure/spelling.h: LLVM reads several spellings as one constant, and prints the shortest. */
#pragma once

#include "ir/ir.h"

/* Of two values of one type and different kinds: whether they are such spellings. */
bool spell_one_constant(const Value *a, const Value *b);
