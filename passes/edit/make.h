/* passes/edit/make.h: new instructions. Each goes before `at`, and takes its place in the source. Those that
 * give a Value give a constant or an operand instead where they can. */
#pragma once

#include "passes/edit/constant.h"

/* The type may be NULL where the operands dictate it. */
Instruction *make(Editor *ed, Instruction *at, Opcode opcode, const Type *type, Value *const *operands,
                  uint32_t count);
Value *make_binary(Editor *ed, Instruction *at, Opcode opcode, Flags flags, Value *a, Value *b);
Value *make_not(Editor *ed, Instruction *at, Value *value);
Value *make_cast(Editor *ed, Instruction *at, Opcode opcode, Flags flags, Value *value, const Type *type);
/* With `extension` if the type is wider, and with trunc if it is narrower. */
Value *make_resize(Editor *ed, Instruction *at, Opcode extension, Value *value, const Type *type);
Value *make_compare(Editor *ed, Instruction *at, Predicate predicate, Value *a, Value *b);
Value *make_select(Editor *ed, Instruction *at, Value *condition, Value *yes, Value *no);
/* The integer type in which the pointer's offsets are computed. */
const Type *index_type(Editor *ed, const Value *pointer);
/* So many bytes on. */
Value *make_offset(Editor *ed, Instruction *at, Flags flags, Value *pointer, int64_t offset);
Instruction *make_load(Editor *ed, Instruction *at, const Type *type, Value *pointer, uint64_t align);
Instruction *make_store(Editor *ed, Instruction *at, Value *value, Value *pointer, uint64_t align);
/* At the top of the function, in the address space of its stack. */
Instruction *make_alloca(Editor *ed, const Type *type, uint64_t align);
/* Without operands, after the block's other phis. */
Instruction *make_phi(Editor *ed, Block *block, const Type *type);
/* At the end of the block. */
Instruction *make_jump(Editor *ed, Block *from, Block *to);

/* Declares llvm.NAME if need be, with a suffix for each of the first `overloads` arguments. */
Instruction *make_intrinsic(Editor *ed, Instruction *at, const char *name, const Type *result,
                            Value *const *arguments, uint32_t count, uint32_t overloads);
/* llvm.smax or one of its kin. */
Value *make_extreme(Editor *ed, Instruction *at, Intrinsic extreme, Value *a, Value *b);
/* "memcpy" or "memmove" from a pointer, or "memset" with a byte. An alignment of 0 says nothing. */
Instruction *make_transfer(Editor *ed, Instruction *at, const char *name, Value *const operands[3],
                           const uint64_t aligns[2]);
/* To leave the bytes as they are would not do, since they may be poison. */
void make_undef_fill(Editor *ed, Instruction *at, Value *pointer, uint64_t size, uint64_t align);
void make_lifetime_marker(Editor *ed, Instruction *at, Intrinsic which, Instruction *alloca);

/* In no block yet, and without a name or debug records. */
Instruction *copy_of_instruction(Editor *ed, const Instruction *inst);
/* The alignment of what lies so many bytes past something that has `align`. */
static inline uint64_t align_past(uint64_t align, uint64_t offset) {
    return (align | offset) & -(align | offset);
}
