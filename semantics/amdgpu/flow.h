/* semantics/amdgpu/flow.h: forward data flow over a kernel's instructions. For this folder only. */
#pragma once

#include "semantics/amdgpu/code.h"

typedef struct {
    size_t size; /* of a state; the entry's is zeroed */
    void *context;
    void (*step)(void *context, void *state, const GpuInstruction *instruction);
    /* Whether `into` changed. */
    bool (*merge)(void *into, const void *from);
} GpuFlow;

/* Steps through all paths until no state changes. */
void gpu_flow(const GpuKernel *kernel, const GpuFlow *flow);
