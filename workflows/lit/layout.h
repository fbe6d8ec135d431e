/* workflows/lit/layout.h: a module that lockstep printed, with its lines broken where LLVM breaks them, since
 * CHECK-NEXT lines depend on that. */
#pragma once

#include "base/text.h"

Str lit_layout_as_llvm(Arena *arena, Str module);
