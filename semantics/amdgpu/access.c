/* Decodes the instructions that reach memory. */
#include "semantics/amdgpu/decode.h"

static bool is_gfx900(const Decoder *r) { return r->kernel->chip == GPU_GFX900; }

static Term exchanged(Terms *t, Term old, Term data) {
    (void)t, (void)old;
    return data;
}

static Term incremented(Terms *t, Term old, Term limit) {
    uint32_t width = term_width(t, old);
    return term_ite(t, term_ult(t, old, limit), term_add(t, old, term_u64(t, width, 1)),
                    term_u64(t, width, 0));
}

static Term decremented(Terms *t, Term old, Term limit) {
    Term wraps = term_or(t, term_is_zero(t, old), term_ult(t, limit, old));
    return term_ite(t, wraps, limit, term_sub(t, old, term_u64(t, term_width(t, old), 1)));
}

static const struct {
    const char *name, *lds_name, *lds_type;
    Term (*update)(Terms *, Term, Term);
    bool compares;
} atomics[] = {
    {"swap", "wrxchg", "b", exchanged, false},   {"cmpswap", "cmpst", "b", exchanged, true},
    {"add", "add", "u", term_add, false},        {"sub", "sub", "u", term_sub, false},
    {"smin", "min", "i", gpu_signed_min, false}, {"umin", "min", "u", gpu_unsigned_min, false},
    {"smax", "max", "i", gpu_signed_max, false}, {"umax", "max", "u", gpu_unsigned_max, false},
    {"and", "and", "b", term_and, false},        {"or", "or", "b", term_or, false},
    {"xor", "xor", "b", term_xor, false},        {"inc", "inc", "u", incremented, false},
    {"dec", "dec", "u", decremented, false},
};

/* By the names of a load and a store, in vector memory and then in LDS. */
static const struct {
    const char *names[4];
    uint32_t size;
    bool is_signed;
} sizes[] = {
    {{"ubyte", "byte", "u8", "b8"}, 1, false},         {{"sbyte", NULL, "i8", NULL}, 1, true},
    {{"ushort", "short", "u16", "b16"}, 2, false},     {{"sshort", NULL, "i16", NULL}, 2, true},
    {{"dword", "dword", "b32", "b32"}, 4, false},      {{"dwordx2", "dwordx2", "b64", "b64"}, 8, false},
    {{"dwordx3", "dwordx3", "b96", "b96"}, 12, false}, {{"dwordx4", "dwordx4", "b128", "b128"}, 16, false},
};

static uint32_t dwords(uint32_t size) { return (size + 3) / 4; }

/* Finds the size of a load or a store, and the half of a register that a d16 form uses. */
static bool find_size(Decoder *r, Str name, GpuField *field) {
    GpuTransfer *transfer = &r->d->transfer;
    bool is_lds = r->d->unit == UNIT_LDS;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *stem = sizes[i].names[2 * is_lds + transfer->stores];
        Str rest = name;
        if (!is_lds && sizes[i].size == 2 && !sizes[i].is_signed && str_starts_with(name, STR("short_")))
            stem = "short";
        else if (!is_lds && sizes[i].size == 2 && name.size > strlen("ushort"))
            continue;
        if (!stem || !gpu_skip(&rest, stem)) continue;
        bool is_high = str_equal(rest, STR("_d16_hi")),
             is_low = transfer->loads && str_equal(rest, STR("_d16"));
        bool has_halves = is_gfx900(r) && sizes[i].size + sizes[i].is_signed <= 2;
        if (rest.size && !(has_halves && (is_high || is_low))) continue;
        if (rest.size) *field = (GpuField){is_high ? 16 : 0, 16};
        transfer->size = sizes[i].size;
        transfer->is_signed = sizes[i].is_signed;
        return true;
    }
    return false;
}

static bool take_vgprs(Decoder *r, GpuRole role, uint32_t count) {
    GpuOperand *operand = &r->d->operands[role];
    return gpu_take_registers(r, operand) && is_vgpr(operand) && operand->count == count;
}

static bool take_data(Decoder *r, GpuRole role, uint32_t count, GpuField field) {
    if (!take_vgprs(r, role, count)) return false;
    r->d->operands[role].field = field;
    r->d->operands[role].keeps_rest = role == OUT_RESULT && field.width;
    return true;
}

static bool decode_scalar_load(Decoder *r, Str name) {
    static const char *const endings[] = {"", "x2", "x4", "x8", "x16"};
    GpuDecoded *d = r->d;
    GpuOperand *operands = d->operands;
    for (uint32_t i = 0; i < COUNT_OF(endings); i++)
        if (str_equal(name, str_of(endings[i]))) d->transfer.size = 4U << i;
    d->transfer.loads = r->is_known = d->transfer.size;
    if (!r->is_known || !gpu_take_registers(r, &operands[OUT_RESULT]) ||
        !gpu_take_registers(r, &operands[IN_BASE]))
        return false;
    if (!is_sgpr(&operands[OUT_RESULT]) || operands[OUT_RESULT].first >= REG_EXEC ||
        4 * operands[OUT_RESULT].count != d->transfer.size)
        return false;
    if (!is_sgpr(&operands[IN_BASE]) || operands[IN_BASE].count != 2) return false;
    int64_t least = is_gfx900(r) ? -(1 << 20) : 0, most = is_gfx900(r) ? (1 << 20) - 1 : UINT32_MAX / 4;
    int64_t *offset = &d->transfer.offsets[0];
    Str before = r->rest;
    if (!gpu_take_registers(r, &operands[IN_OFFSET])) {
        r->rest = before;
        if (!gpu_at_end(r) && !(gpu_take_comma(r) && gpu_take_number(r, least, most, offset))) return false;
    } else if (!is_sgpr(&operands[IN_OFFSET]) || operands[IN_OFFSET].count != 1) {
        return false;
    } else if (is_gfx900(r)) {
        gpu_take_option(r, "offset", least, most, offset);
    }
    if (!is_gfx900(r)) *offset *= 4;
    d->transfer.is_coherent = is_gfx900(r) && gpu_take_word(r, "glc");
    return true;
}

/* "offset:" number "glc" "slc", each if it is there */
static void take_cache_options(Decoder *r) {
    GpuDecoded *d = r->d;
    int64_t most = d->unit == UNIT_FLAT && !is_gfx900(r) ? 0 : 4095;
    gpu_take_option(r, "offset", d->unit == UNIT_GLOBAL ? -4096 : 0, most, &d->transfer.offsets[0]);
    bool is_streaming = gpu_take_word(r, "slc");
    d->transfer.is_coherent = gpu_take_word(r, "glc");
    if (!is_streaming) gpu_take_word(r, "slc");
}

/* data "," (address | "off") "," descriptor "," offset ["offen" | "addr64"] */
static bool take_buffer_operands(Decoder *r, uint32_t count, GpuField field) {
    GpuDecoded *d = r->d;
    GpuOperand *operands = d->operands, *address = &operands[IN_A], *offset = &operands[IN_OFFSET];
    if (!take_data(r, d->transfer.stores ? IN_B : OUT_RESULT, count, field) ||
        !gpu_take_registers(r, address))
        return false;
    if (!gpu_take_registers(r, &operands[IN_BASE]) || !is_sgpr(&operands[IN_BASE]) ||
        operands[IN_BASE].count != 4)
        return false;
    if (!gpu_take_operand(r, 'i', offset) || is_vgpr(offset) || offset->is_literal ||
        offset->is_sign_extended)
        return false;
    d->transfer.is_address_64 = !is_gfx900(r) && gpu_take_word(r, "addr64");
    uint32_t needed = d->transfer.is_address_64 ? 2 : gpu_take_word(r, "offen");
    take_cache_options(r);
    if (d->transfer.update && d->transfer.is_coherent)
        operands[OUT_RESULT] = register_operand(operands[IN_B].first, dwords(d->transfer.size));
    return address->count == needed && !is_sgpr(address);
}

/* [result ","] address ["," data] ["," (base | "off")] */
static bool take_flat_operands(Decoder *r, uint32_t count, GpuField field) {
    GpuDecoded *d = r->d;
    GpuOperand *operands = d->operands, *base = &operands[IN_BASE];
    uint32_t commas = 0;
    for (size_t i = 0; i < r->rest.size; i++) commas += r->rest.data[i] == ',';
    bool returns = !d->transfer.stores || (d->transfer.update && commas == 2U + (d->unit == UNIT_GLOBAL));
    if (returns && !take_data(r, OUT_RESULT, dwords(d->transfer.size), field)) return false;
    if (!gpu_take_registers(r, &operands[IN_A]) || !is_vgpr(&operands[IN_A])) return false;
    if (d->transfer.stores && !take_data(r, IN_B, count, field)) return false;
    if (d->unit == UNIT_GLOBAL && (!gpu_take_registers(r, base) || is_vgpr(base))) return false;
    take_cache_options(r);
    if (d->transfer.update && returns != d->transfer.is_coherent) return false;
    return base->kind == ARG_NONE ? operands[IN_A].count == 2 : base->count == 2 && operands[IN_A].count == 1;
}

static bool decode_vector_access(Decoder *r, Str name) {
    GpuDecoded *d = r->d;
    GpuTransfer *transfer = &d->transfer;
    GpuField field = {0};
    bool compares = false;
    if (gpu_skip(&name, "atomic_")) {
        for (size_t i = 0; i < COUNT_OF(atomics); i++) {
            Str rest = name;
            if (!gpu_skip(&rest, atomics[i].name) || (rest.size && !str_equal(rest, STR("_x2")))) continue;
            *transfer = (GpuTransfer){true, true, .size = rest.size ? 8 : 4, .part_count = 1,
                                      .update = atomics[i].update};
            compares = atomics[i].compares;
        }
        r->is_known = transfer->update;
    } else {
        transfer->loads = gpu_skip(&name, "load_");
        transfer->stores = !transfer->loads && gpu_skip(&name, "store_");
        r->is_known = (transfer->loads || transfer->stores) && find_size(r, name, &field);
    }
    uint32_t count = dwords(transfer->size);
    if (!r->is_known || !(d->unit == UNIT_BUFFER ? take_buffer_operands : take_flat_operands)(
                            r, compares ? 2 * count : count, field))
        return false;
    if (compares) {
        d->operands[IN_B].count = count;
        d->operands[IN_C] = register_operand(d->operands[IN_B].first + count, count);
    }
    return true;
}

static bool decode_lds_atomic(Decoder *r, Str name) {
    GpuTransfer *transfer = &r->d->transfer;
    for (size_t i = 0; i < COUNT_OF(atomics); i++) {
        Str rest = name;
        if (!gpu_skip(&rest, atomics[i].lds_name) || !gpu_skip(&rest, "_")) continue;
        bool returns = gpu_skip(&rest, "rtn_");
        if (!gpu_skip(&rest, atomics[i].lds_type) || (!i && !returns)) continue;
        uint32_t count = str_equal(rest, STR("32")) ? 1 : str_equal(rest, STR("64")) ? 2 : 0;
        if (!count) continue;
        r->is_known = true;
        *transfer =
            (GpuTransfer){true, true, .size = 4 * count, .part_count = 1, .update = atomics[i].update};
        if ((returns && !take_vgprs(r, OUT_RESULT, count)) || !take_vgprs(r, IN_A, 1)) return false;
        if ((atomics[i].compares && !take_vgprs(r, IN_C, count)) || !take_vgprs(r, IN_B, count)) return false;
        gpu_take_option(r, "offset", 0, UINT16_MAX, &transfer->offsets[0]);
        return true;
    }
    return false;
}

static bool decode_lds(Decoder *r, Str name) {
    GpuTransfer *transfer = &r->d->transfer;
    if (!is_gfx900(r)) r->d->operands[IN_OFFSET] = register_operand(REG_M0, 1);
    transfer->loads = gpu_skip(&name, "read");
    transfer->stores = !transfer->loads && gpu_skip(&name, "write");
    if (!transfer->loads && !transfer->stores) return decode_lds_atomic(r, name);
    bool is_pair = gpu_skip(&name, "2");
    int64_t stride = is_pair && gpu_skip(&name, "st64") ? 64 : 1;
    GpuField field = {0};
    r->is_known = gpu_skip(&name, "_") && find_size(r, name, &field) &&
                  (!is_pair || transfer->size == 4 || transfer->size == 8);
    uint32_t count = dwords(transfer->size);
    transfer->part_count += is_pair;
    if (!r->is_known || (transfer->loads && !take_data(r, OUT_RESULT, count * transfer->part_count, field)))
        return false;
    if (!take_vgprs(r, IN_A, 1)) return false;
    if (transfer->stores && (!take_data(r, IN_B, count, field) || (is_pair && !take_vgprs(r, IN_C, count))))
        return false;
    if (!is_pair) gpu_take_option(r, "offset", 0, UINT16_MAX, &transfer->offsets[0]);
    for (int i = 0; is_pair && i < 2; i++) {
        gpu_take_option(r, i ? "offset1" : "offset0", 0, UINT8_MAX, &transfer->offsets[i]);
        transfer->offsets[i] *= stride * transfer->size;
    }
    return true;
}

bool gpu_decode_access(Decoder *r, Str mnemonic) {
    static const struct {
        const char *prefix;
        GpuUnit unit;
        bool (*decode)(Decoder *, Str);
    } families[] = {
        {"s_load_dword", UNIT_SCALAR_MEMORY, decode_scalar_load},
        {"flat_", UNIT_FLAT, decode_vector_access},
        {"global_", UNIT_GLOBAL, decode_vector_access},
        {"buffer_", UNIT_BUFFER, decode_vector_access},
        {"ds_", UNIT_LDS, decode_lds},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (!gpu_skip(&mnemonic, families[i].prefix)) continue;
        r->d->unit = families[i].unit;
        r->d->transfer.part_count = 1;
        return (is_gfx900(r) || r->d->unit != UNIT_GLOBAL) && families[i].decode(r, mnemonic);
    }
    return false;
}

/* amdhsa turns on what unaligned access each chip has. */
uint32_t gpu_needed_alignment(const GpuKernel *kernel, const GpuDecoded *d, GpuReach reach) {
    uint32_t size = d->transfer.size;
    if (d->unit == UNIT_SCALAR_MEMORY) return 4;
    if (d->transfer.update) return size;
    if (kernel->chip == GPU_GFX900 || reach == REACH_GLOBAL || reach == REACH_FLAT) return 1;
    if (d->unit != UNIT_LDS) return size < 4 ? size : 4;
    return size == 12 ? 16 : size;
}
