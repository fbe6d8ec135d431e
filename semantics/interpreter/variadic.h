/* semantics/interpreter/variadic.h: a va_list as a position among a function's further arguments. */
#pragma once

#include "semantics/interpreter/call.h"

/* llvm.va_start, llvm.va_copy and llvm.va_end. */
bool perform_va_list(Machine *m, const Call *call, Content *result);
bool execute_va_arg(Machine *m, const Instruction *inst, Content *result);
