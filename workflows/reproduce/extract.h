/* workflows/reproduce/extract.h: one function as a module of its own. */
#pragma once

#include "ir/ir.h"
#include "semantics/structure/side.h"

/* The text of a module with the function and all that it can come to: callees with their bodies, globals with
 * their initializers, types and metadata. Debug information is left out, and metadata is numbered afresh, so
 * the text does not depend on the rest of the module. Nor does it say who calls the function. */
Str function_extracted(Arena *arena, const Function *function);

typedef struct {
    Str texts[SIDE_COUNT];
} ExtractedPair;

/* The same for both functions. A check also reads, in each module, the namesakes of the globals that only the
 * other function comes to, so these are there too: a verdict depends on this, and not on the above alone. */
ExtractedPair pair_extracted(Arena *arena, const Function *source, const Function *target);
/* Both in one module, and last in it. Where both modules have a name, the global of `preferred` is taken. */
Str pair_merged(Arena *arena, const Function *source, const Function *target, Side preferred);
