/* workflows/reproduce/extract.h: one function as a module of its own. */
#pragma once

#include "ir/ir.h"

/* The text of a module with the function and all that it can come to: callees with their bodies, globals with
 * their initializers, types and metadata. Debug information is left out, and metadata is numbered afresh, so
 * the text does not depend on the rest of the module. */
Str function_extracted(Arena *arena, const Function *function);
