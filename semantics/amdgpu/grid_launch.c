/* What the runtime and the hardware set up for a run. */
#include "semantics/amdgpu/wave.h"

static uint64_t fact_value(const GpuKernel *kernel, const GpuGrid *grid, GpuFact fact) {
    uint32_t axis = fact % 3;
    if (fact < FACT_GROUP_SIZE) return grid->groups[axis];
    if (fact < FACT_GRID_SIZE) return grid->group_size[axis];
    if (fact < FACT_REMAINDER) return (uint64_t)grid->groups[axis] * grid->group_size[axis];
    switch (fact) {
    case FACT_DIMENSIONS:
        for (axis = 2; axis && grid->groups[axis] == 1 && grid->group_size[axis] == 1;) axis--;
        return axis + 1;
    case FACT_DYNAMIC_GROUP_BYTES: return grid->dynamic_group_bytes;
    case FACT_GROUP_BYTES: return (uint64_t)kernel->group_bytes + grid->dynamic_group_bytes;
    case FACT_PRIVATE_BYTES: return kernel->private_bytes;
    case FACT_GROUP_APERTURE: return GRID_GROUP_APERTURE >> 32;
    case FACT_PRIVATE_APERTURE: return GRID_PRIVATE_APERTURE >> 32;
    case FACT_QUEUE: return GRID_QUEUE;
    case FACT_ARGUMENTS: return GRID_ARGUMENTS;
    default: return 0;
    }
}

bool gpu_grid_bytes(const GpuKernel *kernel, const GpuGrid *grid, uint64_t address, uint32_t size,
                    uint8_t *bytes) {
    static const uint64_t bases[PACKET_COUNT] = {GRID_ARGUMENTS, GRID_DISPATCH_PACKET, GRID_QUEUE};
    uint32_t filled = gpu_filled_bytes(kernel, grid->argument_bytes);
    const uint64_t sizes[PACKET_COUNT] = {gpu_readable_bytes(filled), DISPATCH_BYTES, QUEUE_BYTES};
    GpuPacket packet = 0;
    while (packet < PACKET_COUNT && address - bases[packet] >= sizes[packet]) packet++;
    if (packet == PACKET_COUNT || size > sizes[packet] - (address - bases[packet])) return false;
    uint64_t start = address - bases[packet];
    for (uint32_t i = 0; i < size; i++) {
        bool is_given = packet == PACKET_HIDDEN && start + i < grid->argument_bytes;
        bytes[i] = is_given ? grid->arguments[start + i]
                            : (uint8_t)random_next(&(Random){grid->seed ^ (address + i)});
    }
    GpuPacketFields fields = gpu_packet_fields(kernel);
    for (const GpuPacketField *field = fields.items; field < fields.items + fields.count; field++) {
        uint64_t offset =
            field->offset + (packet == PACKET_HIDDEN ? gpu_hidden_offset(grid->argument_bytes) : 0);
        if (field->packet != packet || (packet == PACKET_HIDDEN && offset + field->size > filled)) continue;
        for (uint32_t i = 0; i < field->size; i++)
            if (offset + i - start < size)
                bytes[offset + i - start] = (uint8_t)(fact_value(kernel, grid, field->fact) >> 8 * i);
    }
    return true;
}

void run_fill_with_garbage(Run *run, void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t garbage = random_next(&run->random);
        memcpy((char *)bytes + at, &garbage, size - at < sizeof garbage ? size - at : sizeof garbage);
    }
}

/* kaveri has the offset of the queue's scratch, and then the size of a frame. */
uint64_t run_flat_scratch_init(const Run *run) {
    enum { QUEUE_OFFSET = 0x40000 };
    return run->kernel->chip == GPU_GFX900 ? GRID_SCRATCH
                                           : pair_key(run->kernel->private_bytes, QUEUE_OFFSET);
}

static void preload(Run *run, Wave *wave, uint32_t wave_count) {
    const GpuDescriptor *descriptor = run->kernel->descriptor;
    const uint64_t values[PRELOAD_COUNT] = {
        [SET_SCRATCH_BUFFER] = GRID_SCRATCH | SCRATCH_SWIZZLES,
        [SET_DISPATCH_POINTER] = GRID_DISPATCH_PACKET,
        [SET_QUEUE_POINTER] = GRID_QUEUE,
        [SET_ARGUMENT_POINTER] = GRID_ARGUMENTS,
        [SET_DISPATCH_ID] = 0,
        [SET_FLAT_SCRATCH_INIT] = run_flat_scratch_init(run),
        [SET_PRIVATE_SIZE] = run->kernel->private_bytes,
        [SET_GROUP_X] = run->group[0],
        [SET_GROUP_Y] = run->group[1],
        [SET_GROUP_Z] = run->group[2],
        [SET_GROUP_INFO] = (uint32_t)!wave->number << 31 | wave_count,
        [SET_WAVE_OFFSET] = wave->scratch_offset,
    };
    for (GpuSetting i = 0; i < PRELOAD_COUNT; i++)
        for (uint32_t j = 0; j < descriptor->preloads[i].count; j++)
            wave->scalars[descriptor->preloads[i].first + j] =
                (uint32_t)((j < 2 ? values[i] : SCRATCH_FORMAT) >> 32 * (j % 2));
}

void run_start_wave(Run *run, Wave *wave) {
    enum { SCRATCH_GRAIN = 1024 };
    const GpuKernel *kernel = run->kernel;
    const uint32_t *size = run->grid->group_size;
    uint32_t items = size[0] * size[1] * size[2], first = wave->number * WAVE_LANES,
             vgprs = kernel->code->vgpr_count;
    uint32_t frames = kernel->private_bytes * WAVE_LANES;
    *wave = (Wave){
        .number = wave->number, .vectors = wave->vectors, .frames = wave->frames, .arrivals = wave->arrivals};
    wave->scratch_offset = (wave->number + 1) * (frames / SCRATCH_GRAIN + 1) * SCRATCH_GRAIN;
    memset(wave->arrivals, 0, vgprs * sizeof *wave->arrivals);
    run_fill_with_garbage(run, wave->scalars, sizeof wave->scalars);
    run_fill_with_garbage(run, wave->vectors, vgprs * sizeof *wave->vectors);
    run_fill_with_garbage(run, wave->frames, frames);
    /* Most numbers would pass for a limit on LDS. */
    if (!random_one_in(&run->random, 4)) wave->scalars[REG_M0] = 0;
    wave->scalars[REG_SCC] %= 2;
    preload(run, wave, (items + WAVE_LANES - 1) / WAVE_LANES);
    wave->scalars[REG_EXEC] = wave->scalars[REG_EXEC + 1] = 0;
    for (uint32_t lane = 0; lane < WAVE_LANES && first + lane < items; lane++) {
        wave->scalars[REG_EXEC + lane / 32] |= 1U << lane % 32;
        for (uint32_t axis = 0, rest = first + lane;
             axis <= gpu_setting(kernel, SET_ITEM_IDS) && axis < vgprs; rest /= size[axis++])
            wave->vectors[axis][lane] = rest % size[axis];
    }
}
