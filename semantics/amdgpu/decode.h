/* semantics/amdgpu/decode.h: from an instruction's text to its operands. For this folder only. Each function
 * that gives a bool gives false for what the assembler refuses, and for what is not modelled. */
#pragma once

#include "semantics/amdgpu/alu.h"

typedef struct {
    const GpuKernel *kernel;
    GpuDecoded *d;
    Str rest;
    bool has_operand; /* a comma comes before the next */
    bool is_known;    /* the mnemonic is, on this chip */
} Decoder;

/* operand.c. Each moves past what it takes, and past nothing if that is not there. */
bool gpu_skip(Str *text, const char *spelling);
/* The same, but it must end a word. */
bool gpu_take_word(Decoder *r, const char *word);
bool gpu_take_number(Decoder *r, int64_t least, int64_t most, int64_t *number);
/* name ":" number */
bool gpu_take_option(Decoder *r, const char *name, int64_t least, int64_t most, int64_t *number);
bool gpu_at_end(Decoder *r);
/* These take the comma too, and may leave the text anywhere when they fail. */
bool gpu_take_comma(Decoder *r);
bool gpu_take_operand(Decoder *r, char type, GpuOperand *operand);
/* Registers of either kind and of any count, or `off`. */
bool gpu_take_registers(Decoder *r, GpuOperand *operand);

bool gpu_decode_computation(Decoder *r, Str mnemonic);
bool gpu_decode_access(Decoder *r, Str mnemonic);
bool gpu_decode_index_on(Decoder *r);
/* Gives an index to the instruction, or to those that it turns indexing on for, where there is one. */
bool gpu_find_indexed(const GpuKernel *kernel, GpuDecoded *start);
/* The successors are left to the caller. */
GpuInstruction gpu_decode(Arena *arena, const GpuKernel *kernel, uint32_t statement);
