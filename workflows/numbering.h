/* workflows/numbering.h: globals without names. LLVM numbers them afresh whenever it prints a module, so @1
 * of one module may be @0 of the next. */
#pragma once

#include "ir/ir.h"

/* The module's text with @"7" for each @7, which is a name that lasts. Lines stay where they were. Empty if
 * no global is numbered, or if such a name is taken. */
Str numbering_pinned(Arena *arena, const Module *module);
/* The text of `output`, in which the globals that are numbered in `input` have no names again. */
Str numbering_released(Arena *arena, const Module *input, const Module *output);

/* Whether pairing globals by number may pair the wrong ones, among those that either function can come to. */
bool numbering_is_in_doubt(const Function *source, const Function *target);
