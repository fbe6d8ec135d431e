/* tests/kernels/launching.h: compiles kernels, and runs their assembly over a grid. */
#pragma once

#include "backends/amdgpu/generate.h"
#include "semantics/amdgpu/grid.h"
#include "tests/backends/generating.h"

typedef enum { BY_GENERATOR, BY_PLAIN_LOWERING, BY_LLC, COMPILER_COUNT } Compiler;

typedef struct {
    Arena *arena;
    AmdgpuChip chip;
    const char *text;
    const Module *module;
    const Assembly *assembly;
} Program;

/* Global memory is `bytes`, at HEAP. A kernel's arguments are pointers into it, and then words. */
typedef struct {
    const char *kernel;
    void *bytes;
    size_t size;
    uint32_t pointer_count, offsets[3], words[3];
    uint32_t groups[2], group_size[2]; /* 0 stands for 1 */
} Launch;

#define HEAP UINT64_C(0x12fffff000)

const char *chip_name(AmdgpuChip chip);
/* The text is NULL after an error. */
Program try_to_compile(Arena *arena, const char *ir, AmdgpuChip chip, Compiler compiler, BackendFaults faults,
                       Diag *diag);
Program must_compile(Arena *arena, const char *ir, AmdgpuChip chip, Compiler compiler);
GpuOutcome try_to_launch(const Program *program, const Launch *launch);
/* It must finish, and the checks of its waits, hazards and descriptor must find nothing. */
void must_launch(const Program *program, const Launch *launch);
void must_assemble_and_link(const Program *program);
