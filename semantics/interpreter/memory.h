/* semantics/interpreter/memory.h: accesses with all their checks, and the instructions that make plain ones.
 */
#pragma once

#include "semantics/interpreter/pages.h"
#include "semantics/interpreter/touch.h"

Lane moved_by(Lane pointer, uint64_t bytes);
/* Undefined behaviour unless the bytes lie in the pointer's live object. `verb` is for the message. */
bool check_bounds(Machine *m, const char *verb, Lane pointer, uint64_t size);
bool check_alignment(Machine *m, const char *verb, Lane pointer, uint64_t align);
/* What the running functions let be done through the pointer by the current instruction, which may be a call.
 */
Access access_allowed_here(Machine *m, Lane pointer);
/* Whether a callee that has the pointer sees what the object holds at that offset, and breaks no promise. */
bool can_read(Machine *m, Lane pointer, uint64_t offset);
/* False, with the machine stopped, if so many bytes are more than a run can hold. */
bool afford_bytes(Machine *m, uint64_t size);
/* Both check the bounds and the promises, and do nothing for no bytes. The cells are in the heap. */
Cell *load_cells(Machine *m, const char *verb, Lane pointer, uint64_t size, Writer reader);
bool store_cells(Machine *m, const char *verb, Lane pointer, const Cell *cells, uint64_t size, Writer writer);
/* Stores one cell to each of the bytes. */
bool fill_cells(Machine *m, const char *verb, Lane pointer, Cell cell, uint64_t size, Writer writer);

bool execute_alloca(Machine *m, const Instruction *inst, Content *result);
bool execute_load(Machine *m, const Instruction *inst, Content *result);
bool execute_store(Machine *m, const Instruction *inst, Content *result);
/* Replaces the pointer with one to a copy, on the stack, of what it points to. */
bool memory_pass_by_value(Machine *m, const Argument *parameter, const Type *type, Content *pointer);
