/* backends/x86_64/data.h: a module's symbols, sections and data, as ELF assembly for GNU as and llvm-mc. */
#pragma once

#include "backends/x86_64/generate.h"

/* Mangled as llc does, and quoted if need be, so that it may stand anywhere in an operand. */
const char *x86_symbol(Arena *arena, const Global *global);
/* The label by which data names a block. The block's function has to define it. */
const char *x86_block_address_label(Arena *arena, const Block *block);
/* Whether it can be reached with no GOT or PLT. */
bool x86_is_local(const Global *global, RelocationModel relocation);

/* From the section to the label. */
void x86_begin_function(Text *out, const Function *function);
/* Gives the symbol its size, so the function's own section must be the current one. */
void x86_end_function(Text *out, const Function *function);
/* All of the file but its functions. False after an error, which points at what cannot be emitted; that
 * includes a function's name, comdat and prefix. Scratch memory comes from the text's arena. */
bool x86_emit_data(const Module *module, RelocationModel relocation, Text *out, Diag *diag);
