/* tests/lowering/judging.h: checks assembly against a module. */
#pragma once

#include "semantics/lowering/lowering.h"
#include "tests/ir/reading.h"

typedef struct {
    const Module *module;
    const Lowering *lowering;
} Lowered;

Lowered must_read_lowered(Arena *arena, MachineKind machine, const Module *module, const char *assembly);
/* Under a budget of work, and without Z3. `off` may be RUNG_NONE. */
Verdict judged(Arena *arena, Lowered lowered, const Function *function, Rung off);
/* Its reason or its headline, for a message. */
const char *said(const Verdict *verdict);
