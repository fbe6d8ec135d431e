/* smt/operation.h: what each kind of term computes. */
#pragma once

#include "smt/term.h"

/* For any kind but a constant, a variable and an application. The result may be one of the operands. */
Bits operation_value(Arena *arena, const TermNode *node, const Bits *operands);
bool operation_commutes(TermKind kind);
