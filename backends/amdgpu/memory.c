/* Loads, stores and fences, with the waits and cache controls of the memory model for GFX6 to GFX9.
 */
#include "backends/amdgpu/selector.h"
#include "passes/analysis/effects.h"

enum { MOST_BULK_BYTES = 1 << 14, MOST_MOVED_BYTES = 128, CHUNK_BYTES = 16 };

Word *gcn_scalar_load(GcnSelector *s, Number address, uint64_t offset, uint32_t count) {
    static const char *const names[] = {[1] = "s_load_dword", [2] = "s_load_dwordx2", [4] = "s_load_dwordx4"};
    GcnCode *code = &s->code;
    Word *words = NEW_ARRAY(code->arena, Word, count + 1);
    Word base = gcn_gather(code, WORD_SCALAR, (Word[]){address.low, address.high}, 2);
    for (uint32_t done = 0, size = 4; done < count; done += size) {
        while (size > count - done) size /= 2;
        Word tuple = gcn_register(code, WORD_SCALAR, size);
        uint32_t distance = ((uint32_t)offset + 4 * done) / (code->chip == CHIP_KAVERI ? 4 : 1);
        GCN_EMIT(code, UNIT_SCALAR_MEMORY, names[size], 1, tuple, base,
                 word_named(arena_printf(code->arena, "0x%x", distance)));
        if (s->is_plain) gcn_drain(code);
        for (uint32_t i = 0; i < size; i++) words[done + i] = word_part(tuple, i);
    }
    return words;
}

static AccessPlace place_of(GcnSelector *s, const Instruction *inst, uint32_t position, uint64_t align,
                            bool is_volatile) {
    uint32_t space = inst_operand(inst, position)->type->address_space;
    AccessPlace place = {gcn_operand(s, inst, position), space, align, is_volatile, is_volatile};
    if (space == SPACE_REGION || space > SPACE_CONSTANT_32)
        gcn_refuse(s, "an access in address space %u", space);
    if (space == SPACE_CONSTANT_32) place.address = gcn_cast_space(s, place.address, space, SPACE_CONSTANT);
    return place;
}

static AccessPlace moved_by(GcnSelector *s, AccessPlace place, uint64_t offset) {
    place.address = gcn_with_constant(&s->code, OP_ADD, place.address, offset);
    while (offset % place.align) place.align /= 2;
    return place;
}

void gcn_emit_access(GcnSelector *s, AccessPlace place, uint32_t offset, const char *stem, Word result,
                     Words data) {
    GcnCode *code = &s->code;
    bool is_lds = place.space == SPACE_GROUP, is_scratch = place.space == SPACE_PRIVATE;
    bool is_flat = !is_lds && !is_scratch && (place.space == SPACE_FLAT || code->chip == CHIP_KAVERI);
    if (is_flat || offset > 4095) {
        place = moved_by(s, place, offset);
        offset = 0;
    }
    Word address = gcn_gather(code, WORD_VECTOR, (Word[]){place.address.low, place.address.high},
                              is_lds || is_scratch ? 1 : 2);
    Words operands = {{result}};
    uint32_t written = result.kind != WORD_ABSENT, count = written;
    if (!is_scratch) operands.items[count++] = address;
    for (const Word *word = data.items; word->kind; word++) operands.items[count++] = *word;
    if (is_scratch)
        operands = (Words){{operands.items[0], address, s->inputs[INPUT_SCRATCH], word_constant(0)}};
    else if (!is_lds && !is_flat)
        operands.items[count] = word_named("off");
    const char *prefix = is_lds ? "ds" : is_scratch ? "buffer" : is_flat ? "flat" : "global";
    GcnInst *inst = gcn_emit(code,
                             is_lds    ? UNIT_LDS
                             : is_flat ? UNIT_FLAT
                                       : UNIT_VECTOR_MEMORY,
                             arena_printf(code->arena, "%s_%s", prefix, stem), written, operands);
    inst->has_effect = true;
    inst->modifiers = arena_printf(code->arena, "%s%s%s", is_scratch ? " offen" : "",
                                   offset ? arena_printf(code->arena, " offset:%u", offset) : "",
                                   written && place.bypasses_cache && !is_lds ? " glc" : "");
    if (s->is_plain || (place.is_volatile && !is_lds)) gcn_drain(code);
    s->uses_flat |= place.space == SPACE_FLAT;
    s->uses_lds |= is_lds;
    s->uses_scratch |= is_scratch;
}

/* The most bytes that one instruction can move from there. Scratch is interleaved among the lanes by words,
 * and the flat instructions of kaveri do not allow for that. */
static uint32_t piece_size(const GcnSelector *s, AccessPlace place, uint32_t offset, uint32_t left) {
    uint64_t align = place.align;
    while (offset % align) align /= 2;
    if (align < 4 || left < 4) return align > 1 && left > 1 ? 2 : 1;
    if (place.space == SPACE_PRIVATE ||
        (place.space == SPACE_FLAT && s->code.chip == CHIP_KAVERI && s->has_private_objects))
        return 4;
    if (place.space != SPACE_GROUP) return left < CHUNK_BYTES ? left / 4 * 4 : CHUNK_BYTES;
    uint32_t size = CHUNK_BYTES;
    while (size > left || size > align) size /= 2;
    return size;
}

static const struct {
    const char *load, *store, *read, *write;
} stems[CHUNK_BYTES + 1] = {
    [1] = {"load_ubyte", "store_byte", "read_u8", "write_b8"},
    [2] = {"load_ushort", "store_short", "read_u16", "write_b16"},
    [4] = {"load_dword", "store_dword", "read_b32", "write_b32"},
    [8] = {"load_dwordx2", "store_dwordx2", "read_b64", "write_b64"},
    [12] = {"load_dwordx3", "store_dwordx3", NULL, NULL},
    [16] = {"load_dwordx4", "store_dwordx4", "read_b128", "write_b128"},
};

Word *gcn_load_bytes(GcnSelector *s, AccessPlace place, uint32_t bytes) {
    GcnCode *code = &s->code;
    Word *words = NEW_ARRAY(code->arena, Word, bytes / 4 + 1);
    for (uint32_t done = 0, size; done < bytes; done += size) {
        size = piece_size(s, place, done, bytes - done);
        Word piece = gcn_register(code, WORD_VECTOR, (size + 3) / 4), *word = &words[done / 4];
        gcn_emit_access(s, place, done, place.space == SPACE_GROUP ? stems[size].read : stems[size].load,
                        piece, (Words){0});
        if (size < 4) code->words.items[piece.number].bits = 8 * size;
        if (done % 4)
            *word = gcn_word_operation(code, OP_OR, *word,
                                       gcn_word_operation(code, OP_SHL, piece, word_constant(done % 4 * 8)));
        else
            for (uint32_t i = 0; i < piece.count; i++) word[i] = word_part(piece, i);
    }
    return words;
}

void gcn_store_bytes(GcnSelector *s, AccessPlace place, const Word *words, uint32_t bytes) {
    for (uint32_t done = 0, size; done < bytes; done += size) {
        size = piece_size(s, place, done, bytes - done);
        Word piece = size < 4 ? gcn_in_vector(&s->code, gcn_word_operation(&s->code, OP_LSHR, words[done / 4],
                                                                           word_constant(done % 4 * 8)))
                              : gcn_gather(&s->code, WORD_VECTOR, &words[done / 4], size / 4);
        gcn_emit_access(s, place, done, place.space == SPACE_GROUP ? stems[size].write : stems[size].store,
                        (Word){0}, (Words){{piece}});
    }
}

static Numbers lower_load(GcnSelector *s, const Instruction *load, AccessPlace place, uint32_t bytes) {
    if (s->plan.is_divergent[load->value.index])
        return gcn_unpack(s, load->value.type, gcn_load_bytes(s, place, bytes), 0);
    uint64_t offset;
    uint32_t skipped = gcn_is_in_launch_data(s->layout, accessed_pointer(load), &offset) ? offset % 4 : 0;
    Number start = gcn_with_constant(&s->code, OP_SUB, place.address, skipped);
    return gcn_unpack(s, load->value.type, gcn_scalar_load(s, start, 0, (skipped + bytes + 3) / 4), skipped);
}

static Numbers lower_unordered(GcnSelector *s, const Instruction *inst, bool bypasses_cache) {
    const Value *value = inst->opcode == OP_LOAD ? &inst->value : inst_operand(inst, !pointer_position(inst));
    AccessPlace place = place_of(s, inst, pointer_position(inst), inst->align, inst->flags & FLAG_VOLATILE);
    place.bypasses_cache |= bypasses_cache;
    gcn_leaves(s, value->type);
    uint32_t bytes = s->has_failed ? 0 : (uint32_t)layout_store_size(s->layout, value->type);
    if (inst->ordering && (inst->align < bytes || bytes > 8))
        gcn_refuse(s, "an atomic access that is misaligned or wider than 64 bits");
    if (s->has_failed) return (Numbers){0};
    if (inst->ordering && place.space == SPACE_FLAT && bytes == 8 && piece_size(s, place, 0, bytes) < bytes &&
        inst->opcode <= OP_STORE)
        gcn_refuse(s, "a flat atomic access of 64 bits in a kernel with private memory");
    if (inst->opcode == OP_LOAD) return lower_load(s, inst, place, bytes);
    if (inst->opcode != OP_STORE) return gcn_lower_update(s, inst, place, bytes);
    gcn_store_bytes(s, place, gcn_pack(s, value->type, gcn_value(s, value)), bytes);
    return (Numbers){0};
}

static bool acquires(Ordering ordering) {
    return ordering == ORDERING_ACQUIRE || ordering >= ORDERING_ACQ_REL;
}

/* A wave sees its own accesses in order, and a work-group shares one L1 cache. */
Numbers gcn_lower_access(GcnSelector *s, const Instruction *inst) {
    Str scope = inst->sync_scope;
    bool leaves_wave =
        !str_starts_with(scope, STR("singlethread")) && !str_starts_with(scope, STR("wavefront"));
    bool leaves_group = leaves_wave && !str_starts_with(scope, STR("workgroup"));
    bool is_fence = inst->opcode == OP_FENCE;
    if (leaves_wave && (inst->ordering >= ORDERING_RELEASE || inst->failure_ordering == ORDERING_SEQ_CST))
        gcn_drain(&s->code);
    Numbers result = is_fence
                         ? (Numbers){0}
                         : lower_unordered(s, inst, leaves_group && inst->ordering >= ORDERING_MONOTONIC);
    if (!leaves_wave || inst->opcode == OP_STORE ||
        (!acquires(inst->ordering) && !acquires(inst->failure_ordering)))
        return result;
    gcn_drain(&s->code);
    if (leaves_group && (is_fence || accessed_pointer(inst)->type->address_space != SPACE_GROUP))
        gcn_control(&s->code, UNIT_SCALAR, "buffer_wbinvl1_vol", 0);
    return result;
}

static AccessPlace bulk_place(GcnSelector *s, const Instruction *call, uint32_t position) {
    const Attr *align = argument_attr(call, position, ATTR_ALIGN);
    return place_of(s, call, position, align ? align->number : 1, !word_is(gcn_operand(s, call, 3).low, 0));
}

void gcn_lower_bulk(GcnSelector *s, const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    bool fills = intrinsic >= INTRINSIC_MEMSET, may_overlap = intrinsic == INTRINSIC_MEMMOVE;
    Number size = gcn_operand(s, call, 2);
    uint32_t limit = may_overlap ? MOST_MOVED_BYTES : MOST_BULK_BYTES;
    if (!number_is_constant(size) || number_bits(size) > limit)
        gcn_refuse(s, "@%.*s with a size that is no constant of at most %u", STR_ARG(call_callee(call)->name),
                   limit);
    AccessPlace to = bulk_place(s, call, 0), from = fills ? to : bulk_place(s, call, 1);
    Word filler = {0};
    if (fills)
        filler = gcn_in_vector(&s->code, gcn_word_operation(&s->code, OP_MUL, gcn_operand(s, call, 1).low,
                                                            word_constant(0x01010101)));
    const Word fillers[] = {filler, filler, filler, filler};
    uint32_t bytes = size.low.number, step = may_overlap ? bytes : CHUNK_BYTES;
    for (uint32_t done = 0; done < bytes && !s->has_failed; done += step) {
        if (step > bytes - done) step = bytes - done;
        const Word *words = fills ? fillers : gcn_load_bytes(s, moved_by(s, from, done), step);
        gcn_store_bytes(s, moved_by(s, to, done), words, step);
    }
}
