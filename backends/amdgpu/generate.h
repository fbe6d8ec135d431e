/* backends/amdgpu/generate.h: from a module's kernels to assembly for amdhsa. Nothing here is trusted: the
 * checker reads the text back. */
#pragma once

#include "backends/shared/fault.h"
#include "ir/ir.h"

typedef enum { CHIP_KAVERI, CHIP_GFX900 } AmdgpuChip;

typedef struct {
    AmdgpuChip chip;
    BackendFaults faults;
    /* The names of the kernels that get the plainer lowering, which is slower and easier to prove; or NULL.
     */
    const StrMap *plain;
} AmdgpuOptions;

/* False after an error, which points at what cannot be lowered. Scratch memory comes from the text's arena.
 */
bool amdgpu_generate(const Module *module, const AmdgpuOptions *options, Text *out, Diag *diag);
