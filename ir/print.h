/* ir/print.h: IR as text, in LLVM 22's syntax. Values keep their names and numbers. */
#pragma once

#include "ir/ir.h"

void print_module(Text *out, const Module *module);
void print_function(Text *out, const Function *function);
/* On one line, with no indent, metadata or newline. */
void print_instruction(Text *out, const Instruction *inst);
/* As an operand, without its type: %x, @g, 7. */
void print_value(Text *out, const Value *value);
void print_type(Text *out, const Type *type);
void print_attr(Text *out, const Attr *attr);

/* For messages. */
const char *type_to_string(Arena *arena, const Type *type);
const char *value_to_string(Arena *arena, const Value *value);
