/* passes/analysis/simplify.h: finds a constant, or a value that is already there, to stand for an
 * instruction. */
#pragma once

#include "passes/analysis/truth.h"

/* NULL if there is none. Nothing is changed. */
Value *simplified(Editor *ed, const Instruction *inst);
/* Replaces the instruction by that value, or erases it if it is dead. Gives whether it is gone. */
bool simplify(Editor *ed, Instruction *inst);
