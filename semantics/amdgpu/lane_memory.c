/* A lane's accesses, and what each requires of the registers that the hardware finds its memory by. */
#include "semantics/amdgpu/lane_state.h"

static void require(const Lane *l, Term condition, const char *what) {
    if (!term_is_true(l->t, condition)) l->world->require(l->world->context, condition, what);
}

static Term operand_or_zero(const Lane *l, GpuRole role, uint32_t width) {
    Term value = lane_read(l, &l->d->operands[role]);
    return value.id ? term_zext(l->t, value, width) : term_u64(l->t, width, 0);
}

static Term pair_at(const Lane *l, uint32_t first) {
    GpuOperand pair = register_operand(first, 2);
    return lane_read(l, &pair);
}

static Term is_in(const Lane *l, Term address, GpuReach reach) {
    return term_eq(l->t, term_extract(l->t, address, 32, 32), gpu_aperture(l->launch, reach));
}

/* Within the frame, and clear of the spills that have cells. */
static Term is_in_frame(const Lane *l, Term offset) {
    Terms *t = l->t;
    uint32_t size = l->d->transfer.size, frame = l->kernel->private_bytes;
    if (size > frame) return term_bool(t, false);
    Term fits = term_ule(t, offset, term_u64(t, 32, frame - size));
    if (lane_spill_of(l->layout, l->d)) return fits;
    FOR_EACH (spill, &l->layout->spills) {
        Term is_below =
            term_ule(t, term_add(t, offset, term_u64(t, 32, size)), term_u64(t, 32, spill->offset));
        fits =
            term_and(t, fits, term_or(t, is_below, term_ule(t, term_u64(t, 32, spill->offset + 4), offset)));
    }
    return fits;
}

/* A kernel without a frame has no scratch to set up, though it may name private memory all the same. */
static void require_of_scratch(const Lane *l, Term condition, const char *what) {
    if (l->kernel->private_bytes) require(l, condition, what);
}

static Term has_flat_scratch(const Lane *l) {
    Terms *t = l->t;
    Term start = l->launch->preloads[SET_FLAT_SCRATCH_INIT], wave = l->launch->preloads[SET_WAVE_OFFSET];
    if (!l->layout->data[REG_FLAT_SCRATCH] || !l->layout->data[REG_FLAT_SCRATCH + 1])
        return term_bool(t, false);
    if (l->kernel->chip == GPU_GFX900)
        return term_eq(t, pair_at(l, REG_FLAT_SCRATCH), term_add(t, start, term_zext(t, wave, 64)));
    Term high = term_lshr(t, term_add(t, term_extract(t, start, 0, 32), wave), term_u64(t, 32, 8));
    return term_eq(t, pair_at(l, REG_FLAT_SCRATCH), term_concat(t, high, term_extract(t, start, 32, 32)));
}

static void check_flat(const Lane *l, Term address) {
    Terms *t = l->t;
    Term is_private = is_in(l, address, REACH_PRIVATE), is_group = is_in(l, address, REACH_GROUP);
    require_of_scratch(l, term_implies(t, is_private, has_flat_scratch(l)), "flat_scratch is set up");
    require_of_scratch(l, term_implies(t, is_private, is_in_frame(l, term_extract(t, address, 0, 32))),
                       "a private access stays in the frame");
    if (l->d->must_avoid_lds)
        require(l, term_not(t, is_group), "a flat access that lgkmcnt does not cover is outside LDS");
    uint32_t align = gpu_needed_alignment(l->kernel, l->d, REACH_PRIVATE);
    Term is_aligned = term_is_zero(t, term_and(t, address, term_u64(t, 64, align - 1)));
    require(l, term_implies(t, term_or(t, is_private, is_group), is_aligned),
            "a flat access outside global memory is aligned");
}

/* The offset in the lane's frame. A wave's frames are interleaved, so its offset counts 64 times over. */
static Term scratch_offset(const Lane *l) {
    Terms *t = l->t;
    const GpuOperand *operands = l->d->operands;
    Term given = l->launch->preloads[SET_SCRATCH_BUFFER], shift = operand_or_zero(l, IN_OFFSET, 64);
    Term offset = operand_or_zero(l, IN_A, 32);
    uint64_t fixed = (uint64_t)l->d->transfer.offsets[0];
    if (l->kernel->chip == GPU_KAVERI && fixed)
        require(l, term_not(t, term_is_negative(t, offset)),
                "a private address is not negative before its offset is added");
    Bits known;
    if (term_is_constant(t, shift, &known) && known.word % (UINT64_C(4) * WAVE_LANES) == 0) {
        fixed += known.word / WAVE_LANES;
        shift = term_u64(t, 64, 0);
    }
    Term base =
        term_add(t, term_extract(t, given, 0, 64), term_zext(t, l->launch->preloads[SET_WAVE_OFFSET], 64));
    Term is_own = term_eq(t, term_add(t, pair_at(l, operands[IN_BASE].first), shift), base);
    require_of_scratch(
        l,
        term_and(t, is_own,
                 term_eq(t, pair_at(l, operands[IN_BASE].first + 2), term_extract(t, given, 64, 64))),
        "the buffer descriptor is that of this wave's scratch");
    require(l, term_bool(t, l->d->transfer.size <= 4 && !l->d->transfer.update),
            "a scratch access is a load or a store of at most a dword");
    offset = term_add(t, offset, term_u64(t, 32, fixed));
    require_of_scratch(l, is_in_frame(l, offset), "a private access stays in the frame");
    return offset;
}

static Term lds_offset(const Lane *l, int64_t fixed) {
    Terms *t = l->t;
    Term offset = term_add(t, operand_or_zero(l, IN_A, 32), term_i64(t, 32, fixed)),
         limit = lane_read(l, &l->d->operands[IN_OFFSET]);
    if (limit.id) {
        Term end = term_add(t, term_zext(t, offset, 64), term_u64(t, 64, l->d->transfer.size));
        require(l,
                term_or(t, term_eq(t, limit, term_i64(t, 32, -1)), term_ule(t, end, term_zext(t, limit, 64))),
                "m0 lets the access reach LDS");
    }
    return offset;
}

static Term global_base(const Lane *l) {
    Terms *t = l->t;
    if (l->d->unit != UNIT_BUFFER) return operand_or_zero(l, IN_BASE, 64);
    uint32_t first = l->d->operands[IN_BASE].first;
    Term base = pair_at(l, first), format = term_extract(t, pair_at(l, first + 2), 32, 32);
    require(l,
            term_and(t, term_is_zero(t, term_extract(t, base, 48, 16)),
                     term_eq(t, format, term_u64(t, 32, PLAIN_BUFFER_FORMAT))),
            "the buffer descriptor is that of plain global memory");
    return base;
}

static GpuAccess access_of(const Lane *l, uint32_t part) {
    Terms *t = l->t;
    const GpuDecoded *d = l->d;
    GpuAccess access = {.size = d->transfer.size,
                        .is_scalar = d->unit == UNIT_SCALAR_MEMORY,
                        .is_coherent = d->transfer.is_coherent,
                        .is_atomic = d->transfer.update != NULL};
    if (d->unit == UNIT_LDS || (d->unit == UNIT_BUFFER && !d->transfer.is_address_64)) {
        access.reach = d->unit == UNIT_LDS ? REACH_GROUP : REACH_PRIVATE;
        Term offset = d->unit == UNIT_LDS ? lds_offset(l, d->transfer.offsets[part]) : scratch_offset(l);
        access.address = term_concat(t, gpu_aperture(l->launch, access.reach), offset);
    } else {
        access.reach = d->unit == UNIT_FLAT ? REACH_FLAT : REACH_GLOBAL;
        Term address = term_add(t, global_base(l), operand_or_zero(l, IN_A, 64));
        address = term_add(t, address, operand_or_zero(l, IN_OFFSET, 64));
        access.address = term_add(t, address, term_i64(t, 64, d->transfer.offsets[0]));
    }
    access.align = gpu_needed_alignment(l->kernel, d, access.reach);
    return access;
}

/* What never changes in a launch, or NO_TERM. */
static Term fixed_bytes(const Lane *l, GpuAccess access) {
    Terms *t = l->t;
    if (l->d->transfer.stores || access.reach > REACH_GLOBAL) return NO_TERM;
    Term bytes = gpu_launch_bytes(l->launch, access.address, access.size);
    Bits offset;
    for (GpuPacket i = 0; bytes.id && access.is_scalar && i < PACKET_COUNT; i++)
        if (term_is_constant(t, term_sub(t, access.address, l->launch->segments[i].base), &offset))
            require(l, term_bool(t, offset.word % access.align == 0), "a scalar load is aligned");
    if (bytes.id) return bytes;
    const Assembly *assembly = l->kernel->assembly;
    if (access.size != 8 || !term_is_constant(t, term_sub(t, access.address, l->launch->table), &offset) ||
        offset.word % 8 || offset.word / 8 >= assembly->symbols.count)
        return NO_TERM;
    return l->world->address(l->world->context, assembly->symbols.items[offset.word / 8]);
}

static Term data_of(const Lane *l, GpuRole role) {
    const GpuOperand *operand = &l->d->operands[role];
    return term_extract(l->t, lane_read(l, operand), operand->field.low, 8 * l->d->transfer.size);
}

/* Gives what was loaded, or NO_TERM. */
static Term transfer_part(const Lane *l, uint32_t part, Term *is_uniform) {
    Terms *t = l->t;
    const GpuTransfer *transfer = &l->d->transfer;
    GpuAccess access = access_of(l, part);
    Term loaded = fixed_bytes(l, access);
    if (loaded.id) return loaded;
    if (access.reach == REACH_FLAT) {
        check_flat(l, access.address);
        *is_uniform = term_and(t, *is_uniform, term_not(t, is_in(l, access.address, REACH_PRIVATE)));
    }
    if (access.reach == REACH_PRIVATE || access.is_atomic) *is_uniform = term_bool(t, false);
    if (transfer->loads) loaded = l->world->load(l->world->context, access);
    if (!transfer->stores) return loaded;
    Term stored = data_of(l, part ? IN_C : IN_B);
    if (transfer->update) stored = transfer->update(t, loaded, stored);
    if (transfer->update && is_present(&l->d->operands[IN_C]))
        stored = term_ite(t, term_eq(t, loaded, data_of(l, IN_C)), stored, loaded);
    l->world->store(l->world->context, access, stored);
    return loaded;
}

static void move_spill(const Lane *l, const FrameSpill *spill) {
    scratch_offset(l);
    bool stores = l->d->transfer.stores;
    const GpuOperand *vgpr = &l->d->operands[stores ? IN_B : OUT_RESULT];
    Term *saved = l->cells + spill->cell, *slots = l->cells + l->layout->slots[vgpr->first - REG_V0];
    if (stores)
        saved[0] = lane_read(l, vgpr);
    else
        l->cells[l->layout->data[vgpr->first]] = saved[0];
    uint32_t uniform = l->layout->uniform[vgpr->first - REG_V0];
    if (uniform && !stores) l->cells[uniform] = term_bool(l->t, false);
    memcpy(stores ? saved + 1 : slots, stores ? slots : saved + 1,
           sizeof(Term) * SLOT_CELLS * slot_count(l->layout));
}

void lane_access(const Lane *l) {
    Terms *t = l->t;
    const GpuDecoded *d = l->d;
    const GpuOperand *target = &d->operands[OUT_RESULT];
    const FrameSpill *spill = lane_spill_of(l->layout, d);
    Term is_uniform = lane_is_uniform(l, &d->operands[IN_A]), value = NO_TERM;
    if (spill) {
        move_spill(l, spill);
        return;
    }
    if (d->unit == UNIT_SCALAR_MEMORY) {
        lane_write_scalar(l, target, (Scalar){.data = transfer_part(l, 0, &is_uniform)});
        return;
    }
    require(l, term_not(t, l->cells[IDLE_LANE]), "only lanes that were launched reach memory");
    for (uint32_t part = 0; part < d->transfer.part_count && lane_is_active(l); part++) {
        Term loaded = transfer_part(l, part, &is_uniform);
        value = value.id ? term_concat(t, loaded, value) : loaded;
    }
    if (!is_present(target)) return;
    if (value.id && d->transfer.is_signed) value = term_sext(t, value, 32);
    if (value.id) value = gpu_placed(t, target, value, lane_read(l, target));
    lane_write_vector(l, target, value,
                      target->keeps_rest ? term_and(t, is_uniform, lane_is_uniform(l, target)) : is_uniform);
}
