/* semantics/structure/object_size.h: what llvm.objectsize may answer. */
#pragma once

#include "ir/ir.h"

/* Whether the text shows the pointer's one object and its size. The answer is then that size or "unknown";
 * otherwise any bound on the safe side is right. */
bool object_size_is_evident(const Value *pointer);
