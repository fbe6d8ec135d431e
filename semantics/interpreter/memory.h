/* semantics/interpreter/memory.h: the contents of objects, and the instructions that reach them. Only the
 * pages that a run touches exist, so an object's size costs nothing. */
#pragma once

#include "semantics/interpreter/cells.h"

enum { PAGE_CELLS = 8 };

typedef struct Page {
    uint64_t number;
    Cell cells[PAGE_CELLS];
} Page;

/* Fills in the scenario's bytes. */
bool memory_start(Machine *m);
bool execute_alloca(Machine *m, const Instruction *inst, Content *result);
bool execute_load(Machine *m, const Instruction *inst, Content *result);
bool execute_store(Machine *m, const Instruction *inst);
/* Replaces the pointer with one to a copy, on the stack, of what it points to. */
bool memory_pass_by_value(Machine *m, const Argument *parameter, const Type *type, Content *pointer);
