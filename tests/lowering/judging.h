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

/* The body has an @ where the twins differ. */
typedef struct {
    const char *name, *source, *body, *right, *wrong;
    bool is_refuted; /* otherwise the wrong one need only go unproved */
} Twins;

typedef Verdict (*TwinJudge)(Arena *arena, const Twins *pair, const char *difference, Rung off);
void assert_only_right_twins_are_proved(Arena *arena, const Twins *twins, size_t count, TwinJudge verdict_of);
