/* semantics/amdgpu/arguments.h: what the runtime hands to a kernel, and where. For this folder only. */
#pragma once

#include "semantics/amdgpu/code.h"
#include "semantics/amdgpu/grid.h"

typedef enum { PACKET_HIDDEN, PACKET_DISPATCH, PACKET_QUEUE, PACKET_COUNT } GpuPacket;

enum { DISPATCH_BYTES = 64, QUEUE_BYTES = 256, HIDDEN_BYTES = 256, MOST_GROUP_ITEMS = 1024 };

/* The first five come for x, y and z. */
typedef enum {
    FACT_GROUP_COUNT,
    FACT_GROUP_SIZE = FACT_GROUP_COUNT + 3,
    FACT_GRID_SIZE = FACT_GROUP_SIZE + 3,
    FACT_REMAINDER = FACT_GRID_SIZE + 3,
    FACT_GLOBAL_OFFSET = FACT_REMAINDER + 3,
    FACT_DIMENSIONS = FACT_GLOBAL_OFFSET + 3,
    FACT_DYNAMIC_GROUP_BYTES,
    FACT_GROUP_BYTES,
    FACT_PRIVATE_BYTES,
    FACT_GROUP_APERTURE,
    FACT_PRIVATE_APERTURE,
    FACT_QUEUE,
    FACT_ARGUMENTS,
    FACT_RESERVED, /* zero, as LLVM takes it to be when it loads the last side of the group as a word */
    FACT_COUNT,
} GpuFact;

typedef struct {
    GpuPacket packet;
    uint32_t offset, size;
    GpuFact fact;
    const char *kind; /* of a hidden argument, as the metadata names it */
} GpuPacketField;

enum { MOST_PACKET_FIELDS = 32 };

typedef struct {
    GpuPacketField items[MOST_PACKET_FIELDS];
    uint32_t count;
} GpuPacketFields;

/* The fields that this kernel may count on. */
GpuPacketFields gpu_packet_fields(const GpuKernel *kernel);
/* How many bytes of the arguments the runtime fills in, and how many may be read. */
uint32_t gpu_filled_bytes(const GpuKernel *kernel, uint32_t argument_bytes);
static inline uint32_t gpu_readable_bytes(uint32_t filled) { return (filled + 63) / 64 * 64; }
static inline uint32_t gpu_hidden_offset(uint32_t argument_bytes) { return (argument_bytes + 7) / 8 * 8; }
uint32_t gpu_argument_size(const Function *function, uint32_t index);
/* The largest group that the function may be launched with, in all and along each axis. */
uint32_t gpu_most_items(const Function *function);
/* 0 unless the function asks for one size. */
uint32_t gpu_required_size(const Function *function, uint32_t axis);
