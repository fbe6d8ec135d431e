/* Which cells a kernel's lane needs. */
#include "semantics/amdgpu/flow.h"
#include "semantics/amdgpu/lane_state.h"

typedef struct {
    uint64_t masks; /* the pairs that may hold one */
    bool is_whole_wave;
} Masks;

static uint64_t pairs_of(const GpuOperand *operand) {
    uint64_t pairs = 0;
    for (uint32_t reg = operand->first;
         is_sgpr(operand) && reg < operand->first + operand->count && reg < REG_M0; reg++)
        pairs |= UINT64_C(1) << reg / 2;
    return pairs;
}

static bool is_named(const GpuDecoded *d, const char *name) {
    return d->row && strcmp(d->row->name, name) == 0;
}
static bool is_bitwise(const GpuDecoded *d) {
    return d->unit == UNIT_SCALAR && (d->row->traits & BITWISE || is_named(d, "s_mov_b32"));
}

static void step(void *context, void *state, const GpuInstruction *instruction) {
    (void)context;
    Masks *m = state;
    GpuDecoded *d = instruction->decoded;
    const GpuOperand *operands = d->operands;
    m->masks |= UINT64_C(1) << REG_EXEC / 2;
    d->is_whole_wave = m->is_whole_wave;
    for (GpuRole role = IN_A; role <= IN_FLAG; role++)
        d->may_read_a_mask |= (pairs_of(&operands[role]) & m->masks) != 0;
    bool passes_mask = d->unit == UNIT_READ_LANE || (d->may_read_a_mask && is_bitwise(d));
    for (GpuRole role = 0; role < IN_A; role++) {
        uint64_t written = pairs_of(&operands[role]);
        m->masks = passes_mask || role != OUT_RESULT ? m->masks | written : m->masks & ~written;
        if (!operand_covers(&operands[role], REG_EXEC, 2)) continue;
        m->is_whole_wave = (is_named(d, "s_or_saveexec_b64") || is_named(d, "s_mov_b64")) &&
                           operands[IN_A].kind == ARG_NUMBER && operands[IN_A].number == UINT64_MAX;
    }
}

static bool merge(void *into, const void *from) {
    Masks *m = into, before = *m;
    const Masks *other = from;
    m->masks |= other->masks;
    m->is_whole_wave &= other->is_whole_wave;
    return m->masks != before.masks || m->is_whole_wave != before.is_whole_wave;
}

static bool is_frame_spill(const LaneLayout *layout, const GpuDecoded *d) {
    const GpuOperand *offset = &d->operands[IN_OFFSET];
    return layout->slot_lanes && d->is_whole_wave && d->unit == UNIT_BUFFER && d->transfer.size == 4 &&
           !d->transfer.update && d->transfer.offsets[0] % 4 == 0 && !is_present(&d->operands[IN_A]) &&
           offset->kind == ARG_NUMBER && !offset->number;
}

const FrameSpill *lane_spill_of(const LaneLayout *layout, const GpuDecoded *d) {
    if (!is_frame_spill(layout, d)) return NULL;
    FOR_EACH (spill, &layout->spills)
        if (spill->offset == d->transfer.offsets[0]) return spill;
    return NULL;
}

static void allot(LaneLayout *layout, uint32_t *cell, uint32_t count) {
    if (*cell || !count) return;
    *cell = layout->cell_count;
    layout->cell_count += count;
}

/* Only a choice of the whole wave gains by knowing what is uniform. */
static bool needs_uniformity(const GpuDecoded *d) {
    if (d->unit == UNIT_READ_FIRST_LANE) return true;
    bool chooses =
        d->unit == UNIT_CONTROL || (d->unit == UNIT_SCALAR && !(d->row->traits & (ADDS | SUBTRACTS)));
    return chooses && is_present(&d->operands[IN_FLAG]) && d->operands[IN_FLAG].first != REG_EXEC;
}

static void allot_for(Arena *arena, LaneLayout *layout, const GpuDecoded *d, bool tracks_uniformity) {
    bool moves_lanes = d->unit == UNIT_READ_LANE || d->unit == UNIT_WRITE_LANE;
    bool copies_wave = is_frame_spill(layout, d) || (d->is_whole_wave && is_named(d, "v_mov_b32"));
    bool moves_masks = moves_lanes || (is_bitwise(d) && (d->may_read_a_mask || d->row->traits & BITWISE));
    for (GpuRole role = 0; role < ROLE_COUNT; role++) {
        GpuOperand span = operand_span(d, role), *operand = &span;
        for (uint32_t reg = operand->first;
             operand->kind == ARG_REGISTER && reg < operand->first + operand->count; reg++) {
            allot(layout, &layout->data[reg], 1);
            if (reg >= REG_V0 && tracks_uniformity) allot(layout, &layout->uniform[reg - REG_V0], 1);
            if (reg >= REG_V0 && (moves_lanes || copies_wave))
                allot(layout, &layout->slots[reg - REG_V0], SLOT_CELLS * slot_count(layout));
            if (reg < REG_M0 && reg / 2 != REG_EXEC / 2 && (moves_masks || operand->type == 'm'))
                allot(layout, &layout->bits[reg / 2], VIEW_COUNT);
        }
    }
    if (!is_frame_spill(layout, d) || lane_spill_of(layout, d)) return;
    FrameSpill spill = {(uint32_t)d->transfer.offsets[0], 0};
    allot(layout, &spill.cell, 1 + SLOT_CELLS * slot_count(layout));
    VEC_PUSH(arena, &layout->spills, spill);
}

void gpu_lay_out_lane(Arena *arena, const GpuKernel *kernel) {
    LaneLayout *layout = kernel->code->layout = NEW(arena, LaneLayout);
    gpu_flow(kernel, &(GpuFlow){sizeof(Masks), NULL, step, merge});
    layout->cell_count = VIEW_COUNT;
    allot(layout, &layout->data[REG_EXEC], 1);
    allot(layout, &layout->data[REG_EXEC + 1], 1);
    bool tracks_uniformity = false;
    FOR_EACH (each, &kernel->code->instructions) {
        const GpuDecoded *d = each->decoded;
        tracks_uniformity |= needs_uniformity(d);
        if (d->unit != UNIT_WRITE_LANE || d->operands[IN_B].kind != ARG_NUMBER) continue;
        uint64_t lane = UINT64_C(1) << d->operands[IN_B].number % WAVE_LANES;
        layout->slot_lanes |= lane;
        if (d->operands[IN_A].first % 2) layout->high_slots |= lane;
    }
    FOR_EACH (each, &kernel->code->instructions) allot_for(arena, layout, each->decoded, tracks_uniformity);
}

uint32_t gpu_cell_count(const GpuKernel *kernel) { return kernel->code->layout->cell_count; }

uint32_t gpu_active_cell(const GpuKernel *kernel) {
    (void)kernel;
    return 0;
}
