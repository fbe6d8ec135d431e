/* semantics/x86_64/decode.h: what the parts of x86_decode share. */
#pragma once

#include "semantics/x86_64/row.h"

/* In lower case, with one space after each prefix. */
Str x86_mnemonic(Arena *arena, const AsmStatement *statement);
/* A thread-local symbol is named with a modifier of that kind, and no other symbol is. */
bool x86_suits_its_section(AsmValue value);

/* Reads the operands, but leaves the widths of memory and immediates open. False if they are not understood.
 */
bool x86_read_operands(const Assembly *assembly, Str text, X86Decoded *decoded);
/* Finds the row and the form for a mnemonic, and fills in the rest of `decoded`. `*is_known` says whether any
 * row has the mnemonic. */
bool x86_match_row(Str mnemonic, X86Decoded *decoded, bool *is_known);

/* If the statement, whose operands have been read, is part of a request for the address of a thread-local,
 * completes `result`. The call does the work of both instructions. */
bool x86_decode_request(Arena *arena, const Assembly *assembly, uint32_t statement, X86Instruction *result);
/* The row of that call, which has the operands of the lea before it. */
extern const X86Row x86_thread_local_request;
/* Sets the count of a row that REPEATS. False unless a constant is put in rcx just before. */
bool x86_find_repeats(Arena *arena, const Assembly *assembly, uint32_t statement, X86Decoded *decoded);
