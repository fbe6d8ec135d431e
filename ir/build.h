/* ir/build.h: makes and edits a module's values, in the module's own arena. Types come from
 * ir/type_table.h. Nothing here checks what it is given: module_verify does. */
#pragma once

#include "ir/details.h"

/* Empty, with the default layout. Its type table is yet to be settled. */
Module *module_new(Arena *arena, const Source *source);
/* Lists a global under its name, which must be free. */
void module_add(Module *module, Global *global);
/* Adds a function with numbered arguments and no body. */
Function *module_declare(Module *module, Str name, const Type *function_type);
/* Gives a function the type and a fresh, numbered argument for each parameter. */
void function_set_type(Function *function, const Type *function_type);

static inline Name value_name(const Value *value) {
    return value->is_numbered ? name_of_text(value->name) : (Name){.text = value->name};
}
static inline void value_set_name(Value *value, Name name) {
    value->name = name.text;
    value->is_numbered = name.is_numbered;
}

/* Of any kind from VALUE_INTEGER to VALUE_PTRAUTH; the caller fills in what that kind holds. */
Constant *constant_new(Module *module, ValueKind kind, const Type *type);
/* An integer or a float. */
Constant *constant_of_bits(Module *module, const Type *type, Bits bits);
Constant *constant_zero(Module *module, const Type *type);

/* In no block yet. The operands are copied. */
Instruction *inst_new(Module *module, Opcode opcode, const Type *type, Value *const *operands,
                      uint32_t count);
/* The result type that the opcode and operands dictate: NULL if they fit none, and the instruction's own
 * type where that is a free choice, as in a cast or a load. */
const Type *inst_result_type(const Module *module, const Instruction *inst);
/* What an instruction with an alignment allocates, reads or writes. NULL for any other. */
const Type *inst_accessed_type(const Instruction *inst);
/* The member that the indices of an extractvalue or insertvalue name. NULL if there is none. */
const Type *inst_indexed_member(const Instruction *inst);
/* The field that a getelementptr's index names, the same in all lanes. UINT64_MAX if it is no such constant.
 */
uint64_t constant_field_index(const Value *index);

/* In no function yet. */
Block *block_new(Module *module);
void function_append(Function *function, Block *block);
/* Before `position`, or at the end if that is NULL. */
void block_insert(Block *block, Instruction *position, Instruction *inst);

/* After edits: sets each `index` and `value_count`, and numbers in order the values that have no name. */
void function_renumber(Function *function);
