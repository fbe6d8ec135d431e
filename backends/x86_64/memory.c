/* Loads, stores, allocas, copies and fills. */
#include "backends/x86_64/selector.h"

enum { VECTOR_BYTES = 16 };

/* The largest move that is no longer than what is left. */
static uint8_t chunk_size(uint64_t left, uint8_t largest) {
    while (largest > left) largest /= 2;
    return largest;
}

static Word load_word(Selector *s, MirOperand address, uint8_t size) {
    MirOperand result = in_register(new_general(s), size < 4 ? 4 : size);
    put2(s, size == 1 ? I_MOVZB : size == 2 ? I_MOVZW : I_MOV, sized(address, size), result);
    return register_word(result.reg, WORD_BITS - size * 8u);
}

Scalar load_scalar(Selector *s, Scalar shape, MirOperand address) {
    Scalar result = scalar_zero(s, shape.kind, shape.width);
    uint32_t bytes = (shape.width + 7) / 8;
    if (is_in_vector_bank(shape)) {
        result.words[0] = register_word(new_vector(s), 0);
        put2(s, I_MOVS, sized(address, (uint8_t)bytes), float_in_register(s, result));
        return result;
    }
    for (uint32_t at = 0, size; at < bytes; at += size) {
        size = chunk_size(bytes - at, WORD_BYTES);
        Word *word = &result.words[at / WORD_BYTES],
             chunk = load_word(s, displaced(s, address, at), (uint8_t)size);
        *word = word_binary(s, OP_OR, 8, *word,
                            word_binary(s, OP_SHL, 8, chunk, number_word(at % WORD_BYTES * 8)));
    }
    return result;
}

void store_scalar(Selector *s, Scalar x, MirOperand address) {
    uint32_t bytes = (x.width + 7) / 8;
    if (is_in_vector_bank(x) && !is_number(x)) {
        put2(s, I_MOVS, float_in_register(s, x), sized(address, (uint8_t)bytes));
        return;
    }
    x = int_resize(s, x, bytes * 8, false);
    for (uint32_t at = 0, size; at < bytes; at += size) {
        size = chunk_size(bytes - at, WORD_BYTES);
        MirOperand source = word_as_source(s, int_extract(s, x, at * 8, size * 8).words[0], (uint8_t)size);
        put2(s, I_MOV, source, sized(displaced(s, address, at), (uint8_t)size));
    }
}

/* Gives the first lane past those of the type. */
static Scalar *access_lanes(Selector *s, bool stores, const Type *type, Scalar *lanes, MirOperand address) {
    uint32_t count = lane_count(type);
    if (!count) return lanes;
    if (!type_has_parts(type)) {
        if (stores) store_scalar(s, *lanes, address);
        if (!stores) *lanes = load_scalar(s, *lanes, address);
        return lanes + 1;
    }
    uint32_t width = lanes->width;
    if (type->kind == TYPE_VECTOR && width % 8) {
        if (stores) store_scalar(s, lanes_pack(s, lanes, count, width), address);
        if (!stores)
            lanes_unpack(s, load_scalar(s, int_number(s, count * width, 0), address), lanes, count, width);
        return lanes + count;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        uint64_t offset = type->kind == TYPE_STRUCT  ? layout_field_offset(s->layout, type, i)
                          : type->kind == TYPE_ARRAY ? i * layout_alloc_size(s->layout, type->element)
                                                     : i * (uint64_t)width / 8;
        lanes = access_lanes(s, stores, type_part(type, i), lanes, displaced(s, address, (int64_t)offset));
    }
    return lanes;
}

Lanes load_lanes(Selector *s, const Type *type, MirOperand address) {
    Lanes lanes = lanes_of_type(s, type);
    access_lanes(s, false, type, lanes.items, address);
    return lanes;
}

void store_lanes(Selector *s, const Type *type, Lanes lanes, MirOperand address) {
    access_lanes(s, true, type, lanes.items, address);
}

static bool is_ordered(const Instruction *access) {
    return access->flags & FLAG_VOLATILE || access->ordering;
}

static void keep_in_order(Selector *s, uint32_t first) {
    for (uint32_t i = first; i < s->block->code.count; i++)
        s->block->code.items[i]->is_ordered = mir_has_memory_operand(s->block->code.items[i]);
}

static bool can_be_atomic(Selector *s, const Instruction *access, const Type *type) {
    uint64_t size = layout_store_size(s->layout, type);
    bool is_one_move = size <= WORD_BYTES && access->align >= size && !type_has_parts(type);
    if (access->ordering && !is_one_move)
        cannot_lower(s, "an atomic access that is wide, misaligned or of a vector");
    return is_one_move;
}

Lanes select_load(Selector *s, const Instruction *load) {
    can_be_atomic(s, load, load->value.type);
    MirOperand address = mode_of_pointer(s, inst_operand(load, 0));
    uint32_t first = s->block->code.count;
    Lanes lanes = load_lanes(s, load->value.type, address);
    if (is_ordered(load)) keep_in_order(s, first);
    return lanes;
}

/* Whether the value is loaded from where the store writes, is used once, and nothing writes in between. */
static bool is_old_contents(const Selector *s, const Value *value, const Instruction *store) {
    const Instruction *load = as_operation(value, OP_LOAD), *between = store->previous;
    if (!load || is_ordered(load) || inst_operand(load, 0) != inst_operand(store, 1) ||
        selected(s, value)->use_count > 1)
        return false;
    while (between && between != load &&
           (between->opcode < OP_ALLOCA || between->opcode == OP_GETELEMENTPTR ||
            (between->opcode == OP_LOAD && !is_ordered(between))))
        between = between->previous;
    return between == load;
}

static bool modify_in_place(Selector *s, const Instruction *store, MirOperand address) {
    static const Mnemonic mnemonics[OP_COUNT] = {
        [OP_ADD] = I_ADD, [OP_SUB] = I_SUB, [OP_AND] = I_AND, [OP_OR] = I_OR, [OP_XOR] = I_XOR};
    const Instruction *change = as_instruction(inst_operand(store, 0));
    if (s->is_plain || is_ordered(store) || !change || !mnemonics[change->opcode] ||
        !is_access_width(change->value.type->width) || selected(s, &change->value)->use_count > 1)
        return false;
    for (uint32_t old = 0; old < (change->opcode == OP_SUB ? 1 : 2); old++) {
        if (!is_old_contents(s, inst_operand(change, old), store)) continue;
        uint8_t size = (uint8_t)(change->value.type->width / 8);
        put2(s, mnemonics[change->opcode], word_as_source(s, word_of(s, inst_operand(change, 1 - old)), size),
             sized(address, size));
        return true;
    }
    return false;
}

void select_store(Selector *s, const Instruction *store) {
    const Value *value = inst_operand(store, 0);
    MirOperand address = mode_of_pointer(s, inst_operand(store, 1));
    if (modify_in_place(s, store, address)) return;
    Lanes lanes = lanes_of(s, value);
    uint32_t first = s->block->code.count;
    if (can_be_atomic(s, store, value->type) && store->ordering == ORDERING_SEQ_CST) {
        Scalar bits = reinterpret(s, lanes.items[0], TYPE_INTEGER);
        uint8_t size = (uint8_t)(bits.width / 8);
        put2(s, I_XCHG, word_copy(s, bits.words[0], size), sized(address, size));
    } else {
        store_lanes(s, value->type, lanes, address);
    }
    if (is_ordered(store)) keep_in_order(s, first);
}

Lanes select_alloca(Selector *s, const Instruction *alloca) {
    if (type_holds_scalable(alloca->element_type)) cannot_lower(s, "a scalable vector");
    Scalar count = alloca->operands.count ? operand_scalar(s, alloca, 0) : int_number(s, WORD_BITS, 1);
    Scalar size = int_with(s, OP_MUL, int_resize(s, count, WORD_BITS, false),
                           (int64_t)layout_alloc_size(s->layout, alloca->element_type));
    size = int_with(s, OP_AND, int_with(s, OP_ADD, size, STACK_ALIGN - 1), -STACK_ALIGN);
    MirOperand top = in_register(word_of_physical(s, RSP, 8).reg, 8);
    put2(s, I_SUB, word_as_source(s, size.words[0], 8), top);
    if (alloca->align > STACK_ALIGN)
        put2(s, I_AND, word_as_source(s, number_word(-(int64_t)alloca->align), 8), top);
    put2(s, I_MOV, top, in_register(RSP, 8))->is_ordered = true;
    return one_lane(s, int_of_word(s, WORD_BITS, word_written(top)));
}

static MirOperand load_chunk(Selector *s, MirOperand address, uint8_t size) {
    if (size < VECTOR_BYTES) return in_register(load_word(s, address, size).reg, size);
    MirOperand chunk = in_register(new_vector(s), size);
    put2(s, I_MOVUPS, sized(address, size), chunk);
    return chunk;
}

static void store_chunk(Selector *s, MirOperand chunk, MirOperand address, uint8_t size) {
    put2(s, size == VECTOR_BYTES ? I_MOVUPS : I_MOV, chunk, sized(address, size));
}

void copy_inline(Selector *s, MirOperand to, MirOperand from, uint64_t size, bool may_overlap) {
    VEC(MirOperand) chunks = {0};
    for (uint64_t at = 0; at < size;) {
        MirOperand chunk =
            load_chunk(s, displaced(s, from, (int64_t)at), chunk_size(size - at, VECTOR_BYTES));
        if (may_overlap) VEC_PUSH(s->arena, &chunks, chunk);
        if (!may_overlap) store_chunk(s, chunk, displaced(s, to, (int64_t)at), chunk.size);
        at += chunk.size;
    }
    FOR_EACH (chunk, &chunks) {
        store_chunk(s, *chunk, to, chunk->size);
        to = displaced(s, to, chunk->size);
    }
}

static void fill_inline(Selector *s, MirOperand to, Scalar byte, uint64_t size) {
    Word pattern = int_with(s, OP_MUL, int_resize(s, byte, WORD_BITS, false), 0x0101010101010101).words[0];
    bool is_zero = pattern.kind == WORD_NUMBER && !pattern.number;
    MirOperand zeros = in_register(new_vector(s), VECTOR_BYTES);
    put1(s, I_CLEAR_VECTOR, zeros);
    for (uint64_t at = 0; at < size;) {
        uint8_t chunk = chunk_size(size - at, is_zero ? VECTOR_BYTES : WORD_BYTES);
        MirOperand source = chunk == VECTOR_BYTES ? zeros : word_as_source(s, pattern, chunk);
        if (source.kind == MIR_REGISTER && !is_zero) pattern = register_word(source.reg, 0);
        store_chunk(s, source, displaced(s, to, (int64_t)at), chunk);
        at += chunk;
    }
}

void select_bulk(Selector *s, const Instruction *call) {
    enum { FORCED_INLINE_LIMIT = 1 << 16 };
    Intrinsic intrinsic = inst_intrinsic(call);
    bool fills = intrinsic >= INTRINSIC_MEMSET, moves = intrinsic == INTRINSIC_MEMMOVE;
    bool is_forced = intrinsic == INTRINSIC_MEMCPY_INLINE || intrinsic == INTRINSIC_MEMSET_INLINE;
    Scalar size = int_resize(s, operand_scalar(s, call, 2), WORD_BITS, false);
    uint64_t bytes = is_number(size) ? (uint64_t)size.words[0].number : UINT64_MAX;
    if (bytes > (is_forced ? FORCED_INLINE_LIMIT : INLINE_COPY_LIMIT)) {
        if (is_forced) cannot_lower(s, "an inline copy or fill of a large or unknown size");
        Scalar arguments[] = {operand_scalar(s, call, 0), operand_scalar(s, call, 1), size};
        if (fills) arguments[1] = int_resize(s, arguments[1], 32, false);
        call_library(s, fills ? "memset" : moves ? "memmove" : "memcpy", (Scalar){0}, arguments, 3);
        return;
    }
    MirOperand to = mode_of_pointer(s, inst_operand(call, 0));
    if (fills)
        fill_inline(s, to, operand_scalar(s, call, 1), bytes);
    else
        copy_inline(s, to, mode_of_pointer(s, inst_operand(call, 1)), bytes, moves);
}

/* A lane that is masked off goes to a scratch slot instead, which takes no branch. */
Lanes select_masked(Selector *s, const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    bool stores = call->value.type->kind == TYPE_VOID, is_dense = intrinsic >= INTRINSIC_MASKED_EXPANDLOAD;
    uint32_t last = call->call->argument_count - 1;
    Lanes data = lanes_of(s, inst_operand(call, stores ? 0 : last)),
          result = lanes_of_type(s, call->value.type);
    Lanes pointers = lanes_of(s, inst_operand(call, stores)),
          mask = lanes_of(s, inst_operand(call, last - !stores));
    uint32_t bytes = (data.items[0].width + 7) / 8;
    if (data.items[0].width % 8) cannot_lower(s, "a masked access to lanes that are not whole bytes");
    Scalar scratch =
        int_of_word(s, WORD_BITS, word_of_address(s, at_slot(mir_add_slot(s->mir, bytes, 1), 0)));
    Scalar next = pointers.items[0], step = int_number(s, WORD_BITS, bytes),
           zero = int_number(s, WORD_BITS, 0);
    for (uint32_t i = 0; i < data.count; i++) {
        Scalar pointer =
            choose_if(s, test_bit(s, mask.items[i]), pointers.count > 1 ? pointers.items[i] : next, scratch);
        MirOperand address = word_as_address(s, pointer.words[0]);
        if (stores) {
            store_scalar(s, data.items[i], address);
        } else {
            Scalar loaded = load_scalar(s, data.items[i], address);
            result.items[i] = choose_if(s, test_bit(s, mask.items[i]), loaded, data.items[i]);
        }
        next = int_binary(s, OP_ADD, next,
                          is_dense ? choose_if(s, test_bit(s, mask.items[i]), step, zero) : step);
    }
    return result;
}
