/* passes/edit/variable.h: something that is given values in several blocks, and the phis that join them. */
#pragma once

#include "passes/edit/flow.h"

/* Start with `{ed, model, type}`. All definitions come before the first question. */
typedef struct {
    Editor *ed;
    const Value *model; /* after which the phis are named */
    const Type *type;
    Value *initial; /* where no definition reaches; poison if NULL */
    IntMap at_ends, at_starts;
    Instructions phis; /* those that it has made */
} Variable;

/* What it holds at the end of the block. */
void variable_define(Variable *variable, const Block *block, Value *value);
Value *variable_at_start(Variable *variable, Block *block);
Value *variable_at_end(Variable *variable, Block *block);
/* Makes each use of the instruction outside its own block read the variable instead. */
void variable_take_uses(Variable *variable, Instruction *inst);
