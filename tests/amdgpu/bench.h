/* tests/amdgpu/bench.h: small kernels for the tests, and a memory to run them on. */
#pragma once

#include "semantics/amdgpu/grid.h"
#include "tests/ir/reading.h"

enum { BENCH_WORDS = 4096 };
#define BENCH_BASE UINT64_C(0x1ffffff00) /* so that addresses carry */

/* Its one argument is BENCH_BASE. */
typedef struct {
    uint32_t words[BENCH_WORDS];
} Bench;

/* `settings` are more lines of the descriptor. s[0:3] is the scratch descriptor, s[4:5] points to the
 * arguments, s[6:7] starts flat_scratch, s8 is the group and s9 the wave's offset. There are 1024 bytes of
 * LDS and 16 of scratch. */
const char *bench_text(Arena *arena, const char *body, const char *settings);
const GpuKernel *bench_read(Arena *arena, GpuChip chip, const char *text);
const GpuKernel *bench_kernel(Arena *arena, GpuChip chip, const char *body);
GpuOutcome bench_run(Arena *arena, const GpuKernel *kernel, Bench *bench, uint32_t groups, uint32_t items,
                     GpuOrder order);
/* The first function of a module for amdhsa. */
const Function *bench_function(Arena *arena, const char *text);
/* `found` may be NULL, and must be if `part` is. */
void assert_mentions(const char *found, const char *part, const char *context);
