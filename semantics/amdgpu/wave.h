/* semantics/amdgpu/wave.h: the state of a run over a grid. For this folder only. A function that gives a bool
 * gives false once the run has ended. */
#pragma once

#include "semantics/amdgpu/alu.h"
#include "semantics/amdgpu/arguments.h"

/* The last load into a VGPR. It is pending until as many accesses of its counter are done as `ticket` says.
 */
typedef struct {
    uint64_t lanes, ticket;
    GpuCounter counter;
} Arrival;

typedef struct {
    uint32_t (*vectors)[WAVE_LANES];
    uint8_t *frames; /* one for each lane, in a row */
    Arrival *arrivals;
    uint64_t issued[COUNTER_COUNT], done[COUNTER_COUNT];
    uint32_t number;
    uint32_t at; /* a place in the code */
    uint32_t scratch_offset;
    uint32_t scalars[REG_V0];
    bool has_ended, is_at_barrier;
    bool is_in_scalar_load[REG_V0];
} Wave;

typedef struct {
    Arena *results;
    const GpuKernel *kernel;
    const GpuGrid *grid;
    const GpuHost *host;
    GpuOutcome outcome;
    Arena terms_arena; /* is emptied now and then */
    Terms *terms;
    Random random;
    uint32_t group[3];
    uint8_t *lds;
    uint32_t lds_bytes;
    Wave *wave;
    const GpuDecoded *d;
} Run;

/* The words of the scratch descriptor that are not its address. */
#define SCRATCH_SWIZZLES (UINT64_C(1) << 63)
#define SCRATCH_FORMAT UINT64_C(0x00ea4fac7fffffff)

static inline uint64_t wave_pair(const Wave *wave, uint32_t first) {
    return pair_key(wave->scalars[first + 1], wave->scalars[first]);
}
static inline uint32_t *wave_register(Wave *wave, uint32_t reg, uint32_t lane) {
    return reg < REG_V0 ? &wave->scalars[reg] : &wave->vectors[reg - REG_V0][lane];
}
static inline uint64_t number_of_term(const Terms *t, Term term) {
    Bits bits = {0};
    term_is_constant(t, term, &bits);
    return bits.word;
}

/* grid.c */
GpuPlace run_place(const Run *run, uint32_t lane);
bool run_end(Run *run, GpuEnding ending, uint32_t lane, const char *format, ...) PRINTF_LIKE(4, 5);

/* grid_launch.c */
uint64_t run_flat_scratch_init(const Run *run);
/* Sets the registers, and fills the rest of the wave with garbage. */
void run_start_wave(Run *run, Wave *wave);
void run_fill_with_garbage(Run *run, void *bytes, size_t size);

/* wave.c. An operand has at most 64 bits here. */
uint64_t run_read(Run *run, const GpuOperand *operand, uint32_t lane);
bool run_step(Run *run);

/* wave_memory.c */
bool run_access(Run *run);

static inline uint32_t run_frame_bytes(const Run *run) {
    return run->kernel->private_bytes ? run->kernel->private_bytes : run->grid->lent_private_bytes;
}
