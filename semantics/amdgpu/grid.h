/* semantics/amdgpu/grid.h: runs a kernel on numbers, over a whole grid. Groups run one after another, and the
 * waves of a group take turns. Whatever the launch does not set holds garbage that depends on the seed. */
#pragma once

#include "semantics/amdgpu/lane.h"

typedef enum {
    ORDER_FORWARD,  /* each wave runs up to its next barrier, the first wave and the first group first */
    ORDER_BACKWARD, /* likewise, the last first */
    ORDER_SHUFFLED, /* waves change after a few instructions, by the seed */
} GpuOrder;

/* Where the runtime puts things. The caller's global memory keeps clear of the 2^32 bytes from each. */
#define GRID_GROUP_APERTURE UINT64_C(0x0001000000000000)
#define GRID_PRIVATE_APERTURE UINT64_C(0x0002000000000000)
#define GRID_ARGUMENTS UINT64_C(0x00007e0100001000)
#define GRID_DISPATCH_PACKET UINT64_C(0x00007e0200002040)
#define GRID_QUEUE UINT64_C(0x00007e0300003000)
#define GRID_SCRATCH UINT64_C(0x00007e0400000000)
#define GRID_CODE UINT64_C(0x00007e0500000000)

typedef struct {
    uint32_t groups[3], group_size[3]; /* each at least 1; a group has at most 1024 work-items */
    const uint8_t *arguments;          /* the explicit ones, laid out as by gpu_argument_offset */
    uint32_t argument_bytes;           /* the hidden ones follow at the next multiple of 8 */
    uint32_t dynamic_group_bytes;      /* LDS beyond the descriptor's */
    /* For a kernel without a frame: private memory that each lane reaches with no set-up. No hardware has it.
     */
    uint32_t lent_private_bytes;
    GpuOrder order;
    uint64_t seed;
    uint64_t step_limit; /* instructions of all waves together */
} GpuGrid;

/* A work-item. For what a wave does as one, its first, with `lane` NO_LANE. */
typedef struct {
    uint32_t group[3], item[3];
    uint32_t wave, lane; /* the wave's number in its group */
    uint32_t statement;
} GpuPlace;

enum { NO_LANE = WAVE_LANES };

typedef struct {
    GpuPlace place;
    GpuReach reach;   /* where it landed: never REACH_FLAT */
    uint64_t address; /* global, or else the offset in the group's or the work-item's memory */
    uint32_t size;
    const uint8_t *bytes; /* read or written */
    bool is_store, is_scalar, is_coherent;
    bool is_atomic; /* comes as a load and then a store */
} GpuGridAccess;

typedef struct {
    void *context;
    /* Global memory. False if the bytes are not there, or may not be written. */
    bool (*read)(void *context, uint64_t address, uint32_t size, uint8_t *bytes);
    bool (*write)(void *context, uint64_t address, uint32_t size, const uint8_t *bytes);
    /* Of a data symbol; of an LDS variable that the linker places, its offset. False if it has none. */
    bool (*address)(void *context, const AsmSymbol *symbol, uint64_t *address);
    /* Each of these may be NULL, and stops the run by giving false. Reads of the arguments, the packets and
     * the table of addresses are not shown. */
    bool (*on_access)(void *context, const GpuGridAccess *access);
    bool (*on_barrier)(void *context, const GpuPlace *place);             /* as a wave arrives */
    bool (*on_step)(void *context, const GpuPlace *place, uint64_t exec); /* before the instruction */
    /* Or NULL. Is told what each register operand holds in `shown_lane`: before the instruction, or after it
     * if it is a result. The name lives in the run's arena. */
    void (*on_register)(void *context, const GpuPlace *place, const char *name, uint32_t value,
                        bool is_result);
    uint32_t shown_lane;
} GpuHost;

typedef enum {
    GRID_FINISHED,
    GRID_STOPPED, /* by an observer */
    GRID_OUT_OF_STEPS,
    GRID_UNSUPPORTED,
    GRID_TRAPPED,
    GRID_UNWAITED,   /* a register was read while its load was pending */
    GRID_BAD_ACCESS, /* outside memory, misaligned, or through a descriptor that is not set up */
    GRID_RAN_OFF,    /* past the last instruction */
} GpuEnding;

typedef struct {
    GpuEnding ending;
    const char *why; /* unless it finished: "v1 is read before its load has been waited for" */
    GpuPlace place;
    uint64_t steps;
    /* An instruction ran whose result the manual only bounds, such as v_rcp_f32, or that made a NaN. The
     * hardware's bits may then differ from these. */
    bool is_approximate;
} GpuOutcome;

/* `why` lives in `arena`. */
GpuOutcome gpu_grid_run(Arena *arena, const GpuKernel *kernel, const GpuGrid *grid, const GpuHost *host);
/* What the run finds in the arguments, hidden ones included, the dispatch packet and the queue. False if the
 * bytes lie elsewhere. */
bool gpu_grid_bytes(const GpuKernel *kernel, const GpuGrid *grid, uint64_t address, uint32_t size,
                    uint8_t *bytes);
/* Where an argument lies among the others. With `index` their count, where the last one ends. */
uint32_t gpu_argument_offset(const Function *function, uint32_t index);
