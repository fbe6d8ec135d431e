/* semantics/amdgpu/kernel.h: a kernel of an AMDGPU assembly file under amdhsa: its descriptor and its decoded
 * instructions. */
#pragma once

#include "ir/ir.h"
#include "semantics/assembly/assembly.h"

typedef enum { GPU_KAVERI, GPU_GFX900 } GpuChip;

enum { WAVE_LANES = 64 };

typedef enum {
    GPU_GOES_ON,
    GPU_JUMPS,
    GPU_BRANCHES,         /* jumps if the condition holds */
    GPU_WAITS_AT_BARRIER, /* and goes on */
    GPU_ENDS,
    GPU_TRAPS,
    GPU_UNSUPPORTED,
} GpuControl;

typedef struct {
    GpuControl control;
    const AsmSymbol *target; /* of a jump or a branch */
    const char *obstacle;    /* with GPU_UNSUPPORTED: "the instruction v_mad_f16" */
    struct GpuDecoded *decoded;
} GpuInstruction;

typedef struct {
    const Assembly *assembly;
    const AsmSymbol *symbol;
    GpuChip chip;
    const char *obstacle; /* or NULL: why nothing can be said of it, such as a missing descriptor */
    uint32_t group_bytes, private_bytes, kernarg_bytes;
    struct GpuDescriptor *descriptor;
    struct GpuCode *code;
} GpuKernel;

/* The result lives in `arena`. */
const GpuKernel *gpu_kernel_read(Arena *arena, const Assembly *assembly, const AsmSymbol *symbol,
                                 GpuChip chip);
const GpuInstruction *gpu_instruction(const GpuKernel *kernel, uint32_t statement);

typedef struct {
    const char *why; /* NULL if there is none: "v1 may be read before its load has been waited for" */
    uint32_t statement;
} GpuDoubt;

/* What the text alone shows of all the kernel's paths: that each loaded register is waited for, that the
 * stores before a barrier are, that hazards have their wait states, and that it stays within the registers
 * and the modes that its descriptor asks for. The proof of one lane takes these for granted. */
GpuDoubt gpu_kernel_doubt(Arena *arena, const GpuKernel *kernel);
/* Whether the descriptor and the metadata describe this function: its arguments, float modes and target. */
GpuDoubt gpu_interface_doubt(Arena *arena, const GpuKernel *kernel, const Function *function);
