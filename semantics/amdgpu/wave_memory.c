/* The accesses of a wave, on numbers. */
#include "semantics/amdgpu/wave.h"

#include <inttypes.h>

enum { LARGEST_ACCESS = 64 };

static uint64_t number_of_bytes(const uint8_t *bytes, uint32_t size) {
    uint64_t number = 0;
    while (size--) number = number << 8 | bytes[size];
    return number;
}

static void bytes_of_number(uint64_t number, uint32_t size, uint8_t *bytes) {
    for (uint32_t i = 0; i < size; i++) bytes[i] = (uint8_t)(number >> 8 * i);
}

static bool is_lent(const Run *run) { return run_frame_bytes(run) > run->kernel->private_bytes; }

static bool has_flat_scratch(const Run *run) {
    uint64_t start = run_flat_scratch_init(run), own = start + run->wave->scratch_offset;
    if (run->kernel->chip == GPU_KAVERI) own = pair_key((uint32_t)own >> 8, (uint32_t)(start >> 32));
    return wave_pair(run->wave, REG_FLAT_SCRATCH) == own;
}

/* A wave's frames are interleaved by dwords, so a step of its base is a 64th of that in each. */
static bool locate_scratch(Run *run, GpuGridAccess *access) {
    const GpuOperand *operands = run->d->operands;
    uint32_t lane = access->place.lane, first = operands[IN_BASE].first;
    uint64_t shift = wave_pair(run->wave, first) + run_read(run, &operands[IN_OFFSET], 0) -
                     ((GRID_SCRATCH | SCRATCH_SWIZZLES) + run->wave->scratch_offset);
    if (is_lent(run)) {
        access->reach = REACH_PRIVATE;
        access->address = (uint32_t)access->address;
        return true;
    }
    if (wave_pair(run->wave, first + 2) != SCRATCH_FORMAT && !run->kernel->private_bytes)
        return run_end(run, GRID_UNSUPPORTED, lane, "a buffer other than scratch");
    if (wave_pair(run->wave, first + 2) != SCRATCH_FORMAT || shift % (UINT64_C(4) * WAVE_LANES) ||
        shift / WAVE_LANES >= run->kernel->private_bytes)
        return run_end(run, GRID_BAD_ACCESS, lane,
                       "the buffer descriptor is not that of this wave's scratch");
    if (access->size > 4 || access->is_atomic)
        return run_end(run, GRID_UNSUPPORTED, lane, "a wide or atomic access to scratch");
    access->reach = REACH_PRIVATE;
    access->address = (uint32_t)(access->address + shift / WAVE_LANES);
    return true;
}

static bool locate(Run *run, uint32_t part, GpuGridAccess *access) {
    const GpuDecoded *d = run->d;
    uint32_t lane = access->place.lane;
    uint64_t offset = run_read(run, &d->operands[IN_OFFSET], 0),
             base = run_read(run, &d->operands[IN_BASE], 0);
    access->address = run_read(run, &d->operands[IN_A], lane) + (uint64_t)d->transfer.offsets[part];
    if (d->unit == UNIT_BUFFER && !d->transfer.is_address_64) return locate_scratch(run, access);
    if (d->unit == UNIT_BUFFER &&
        (base >> 48 || run->wave->scalars[d->operands[IN_BASE].first + 3] != PLAIN_BUFFER_FORMAT))
        return run_end(run, GRID_UNSUPPORTED, lane, "a buffer that is not plain global memory");
    if (d->unit == UNIT_LDS) {
        access->reach = REACH_GROUP;
        access->address = (uint32_t)access->address;
        return !is_present(&d->operands[IN_OFFSET]) || access->address + access->size <= offset ||
               run_end(run, GRID_BAD_ACCESS, lane, "m0 is %" PRIu64 ", which keeps the access from LDS",
                       offset);
    }
    access->address += base + offset;
    if (access->is_scalar) access->address &= ~UINT64_C(3);
    uint64_t aperture = d->unit == UNIT_FLAT ? access->address >> 32 << 32 : 0;
    access->reach = aperture == GRID_GROUP_APERTURE     ? REACH_GROUP
                    : aperture == GRID_PRIVATE_APERTURE ? REACH_PRIVATE
                                                        : REACH_GLOBAL;
    if (access->reach != REACH_GLOBAL) access->address -= aperture;
    return access->reach != REACH_PRIVATE || is_lent(run) || has_flat_scratch(run) ||
           run_end(run, GRID_BAD_ACCESS, lane, "flat_scratch is not set up for this wave");
}

static bool read_fixed(const Run *run, const GpuGridAccess *access, uint8_t *bytes) {
    const GpuHost *host = run->host;
    const Assembly *assembly = run->kernel->assembly;
    uint64_t entry = access->address - GRID_CODE, address;
    if (gpu_grid_bytes(run->kernel, run->grid, access->address, access->size, bytes)) return true;
    if (access->size != 8 || entry % 8 || entry / 8 >= assembly->symbols.count || !host->address ||
        !host->address(host->context, assembly->symbols.items[entry / 8], &address))
        return false;
    bytes_of_number(address, 8, bytes);
    return true;
}

static bool move_bytes(Run *run, GpuGridAccess access, bool is_store, uint8_t *bytes) {
    static const char *const memories[] = {
        [REACH_GLOBAL] = "global memory", [REACH_GROUP] = "LDS", [REACH_PRIVATE] = "scratch"};
    const GpuHost *host = run->host;
    uint32_t lane = access.place.lane,
             limit = access.reach == REACH_GROUP ? run->lds_bytes : run_frame_bytes(run);
    bool is_aligned = access.address % gpu_needed_alignment(run->kernel, run->d, access.reach) == 0,
         is_there = false;
    if (is_aligned && access.reach == REACH_GLOBAL) {
        if (!is_store && read_fixed(run, &access, bytes)) return true;
        is_there = is_store ? host->write(host->context, access.address, access.size, bytes)
                            : host->read(host->context, access.address, access.size, bytes);
    } else if (is_aligned && access.address + access.size <= limit) {
        uint8_t *memory =
            (access.reach == REACH_GROUP ? run->lds : run->wave->frames + (size_t)lane * limit) +
            access.address;
        memcpy(is_store ? memory : bytes, is_store ? bytes : memory, access.size);
        is_there = true;
    }
    if (!is_there)
        return run_end(run, GRID_BAD_ACCESS, lane, "a %s of %u bytes at 0x%" PRIx64 " is %s %s",
                       is_store ? "store" : "load", access.size, access.address,
                       is_aligned ? "outside" : "misaligned in", memories[access.reach]);
    access.is_store = is_store;
    access.bytes = bytes;
    return !host->on_access || host->on_access(host->context, &access) ||
           run_end(run, GRID_STOPPED, lane, "the run was stopped");
}

static void bytes_of_data(Run *run, GpuRole role, uint32_t lane, uint8_t *bytes) {
    const GpuOperand *data = &run->d->operands[role];
    for (uint32_t i = 0; i < data->count; i++)
        bytes_of_number(*wave_register(run->wave, data->first + i, lane) >> data->field.low, 4,
                        bytes + (size_t)4 * i);
}

static void update(Run *run, uint32_t lane, const uint8_t *loaded, uint8_t *stored) {
    const GpuDecoded *d = run->d;
    uint32_t size = d->transfer.size;
    uint64_t old = number_of_bytes(loaded, size);
    Term data = term_u64(run->terms, 8 * size, number_of_bytes(stored, size));
    Term updated = d->transfer.update(run->terms, term_u64(run->terms, 8 * size, old), data);
    bool fails = is_present(&d->operands[IN_C]) && run_read(run, &d->operands[IN_C], lane) != old;
    bytes_of_number(fails ? old : number_of_term(run->terms, updated), size, stored);
}

static void write_loaded(Run *run, uint32_t lane, const uint8_t *bytes) {
    const GpuOperand *target = &run->d->operands[OUT_RESULT];
    uint32_t size = run->d->transfer.size < 4 ? run->d->transfer.size : 4,
             sign = run->d->transfer.is_signed ? 1U << (8 * size - 1) : 0;
    uint32_t written = target->field.width ? 0xffffU << target->field.low : UINT32_MAX;
    for (uint32_t i = 0; i < target->count; i++) {
        uint32_t *reg = wave_register(run->wave, target->first + i, lane);
        uint32_t value = ((uint32_t)number_of_bytes(bytes + (size_t)4 * i, size) ^ sign) - sign;
        *reg = (*reg & ~written) | (value << target->field.low & written);
    }
}

static bool access_in_lane(Run *run, uint32_t lane, bool *reaches_lds) {
    const GpuTransfer *transfer = &run->d->transfer;
    uint8_t loaded[LARGEST_ACCESS] = {0}, stored[LARGEST_ACCESS] = {0};
    GpuGridAccess access = {run_place(run, lane), .size = transfer->size, .is_scalar = lane == NO_LANE,
                            .is_coherent = transfer->is_coherent, .is_atomic = transfer->update != NULL};
    for (uint32_t part = 0; part < transfer->part_count; part++) {
        if (!locate(run, part, &access)) return false;
        *reaches_lds |= access.reach == REACH_GROUP;
        if (transfer->loads && !move_bytes(run, access, false, loaded + (size_t)part * transfer->size))
            return false;
        if (!transfer->stores) continue;
        bytes_of_data(run, part ? IN_C : IN_B, lane, stored);
        if (transfer->update) update(run, lane, loaded, stored);
        if (!move_bytes(run, access, true, stored)) return false;
    }
    write_loaded(run, lane, loaded);
    return true;
}

bool run_access(Run *run) {
    Wave *wave = run->wave;
    const GpuOperand *target = &run->d->operands[OUT_RESULT];
    bool reaches_lds = run->d->unit == UNIT_LDS;
    if (run->d->unit == UNIT_SCALAR_MEMORY) {
        for (uint32_t i = 0; i < target->count; i++) wave->is_in_scalar_load[target->first + i] = true;
        return access_in_lane(run, NO_LANE, &reaches_lds);
    }
    uint64_t exec = wave_pair(wave, REG_EXEC);
    for (uint64_t rest = exec; rest; rest &= rest - 1)
        if (!access_in_lane(run, (uint32_t)__builtin_ctzll(rest), &reaches_lds)) return false;
    GpuCounter counter = reaches_lds ? COUNTER_LGKM : COUNTER_VM;
    wave->issued[counter]++;
    for (uint32_t i = 0; exec && i < target->count; i++)
        wave->arrivals[target->first - REG_V0 + i] = (Arrival){exec, wave->issued[counter], counter};
    return true;
}
