/* semantics/encoder/access.c: loads and stores, split into the scalars of their types. */
#include "ir/build.h"
#include "semantics/encoder/internal.h"

enum { MAX_ACCESS_BYTES = 1 << 20 };

/* Some bytes of an access, and the lanes that they hold. Padding has none. */
typedef struct {
    const Type *type;
    uint64_t offset;
    uint32_t size, first_lane, lane_count;
} Piece;

typedef struct {
    VEC(Piece) pieces;
    uint64_t end;
    uint32_t lane_count;
} Split;

static void pad_to(Encoder *e, Split *split, uint64_t offset) {
    enum { MAX_PADDING = 64 };
    while (split->end < offset) {
        uint32_t size = offset - split->end < MAX_PADDING ? (uint32_t)(offset - split->end) : MAX_PADDING;
        VEC_PUSH(e->arena, &split->pieces, (Piece){.offset = split->end, .size = size});
        split->end += size;
    }
}

/* A vector whose elements are no whole bytes stays in one piece. */
static void split_type(Encoder *e, Split *split, const Type *type, uint64_t offset) {
    uint32_t element_width = type->kind == TYPE_VECTOR ? scalar_width(e, type->element) : 1;
    if (!scalars_of(e, type).count) return;
    if (type_is_aggregate(type) || element_width % 8 == 0) {
        for (uint32_t i = 0; i < type_part_count(type); i++) {
            uint64_t start = type->kind == TYPE_STRUCT  ? layout_field_offset(e->layout, type, i)
                             : type->kind == TYPE_ARRAY ? i * layout_alloc_size(e->layout, type->element)
                                                        : i * element_width / 8;
            split_type(e, split, type_part(type, i), offset + start);
        }
        return;
    }
    pad_to(e, split, offset);
    Piece piece = {type, offset, (uint32_t)layout_store_size(e->layout, type), split->lane_count,
                   scalars_of(e, type).count};
    VEC_PUSH(e->arena, &split->pieces, piece);
    split->lane_count += piece.lane_count;
    split->end = offset + piece.size;
}

/* An alloca may lie at any address that has its own alignment, so a larger claim can always fail. */
static void check_stack_alignment(Encoder *e, Term object, uint64_t align) {
    if (e->behaviour->looks_at_addresses || e->has_stored_pointer) return;
    FOR_EACH (slot, &e->world->slots)
        if ((e->side == SIDE_SOURCE ? slot->source_align : slot->align) < align)
            undefined_if(e, term_eq(e->terms, object, slot->id));
}

static Span checked_span(Encoder *e, const Instruction *inst, Split *split) {
    Terms *t = e->terms;
    const Type *type = inst_accessed_type(inst);
    bool stores = inst->opcode == OP_STORE;
    if (inst->ordering != ORDERING_NOT_ATOMIC) refuse(e, "an atomic %s", op_info[inst->opcode].spelling);
    if (inst->flags & FLAG_VOLATILE) refuse(e, "a volatile %s", op_info[inst->opcode].spelling);
    scalars_of(e, type);
    uint64_t size = layout_store_size(e->layout, type);
    if (size > MAX_ACCESS_BYTES) refuse(e, "an access of more than %d bytes", MAX_ACCESS_BYTES);
    split_type(e, split, type, 0);
    pad_to(e, split, size);

    SymLane pointer = well_defined_lane(e, use_operand(e, inst, stores).lanes[0]);
    if (size) {
        undefined_if(e, term_not(t, is_dereferenceable(e, pointer, term_u64(t, 64, size))));
        undefined_if(e, term_not(t, is_aligned(e, pointer.bits, inst->align)));
        if (stores) undefined_if(e, world_extent(e->world, pointer.object).is_read_only);
        if (!term_is_false(t, world_is_on_stack(e->world, pointer.object)))
            check_stack_alignment(e, pointer.object, inst->align);
    }
    const KnownObject *known = world_known_object(e->world, pointer.object);
    bool is_outside = !term_is_true(t, world_is_on_stack(e->world, pointer.object));
    e->accesses_outside |= is_outside && !(known && known->contents);
    if (is_outside && size && stores) {
        VEC_PUSH(e->arena, &e->encoding->writes, (Write){{pointer.object, pointer.bits}, (uint32_t)size});
        VEC_PUSH(e->arena, &e->outside_stores, inst);
    }
    uint32_t align = inst->align < MAX_ACCESS_BYTES ? (uint32_t)inst->align : MAX_ACCESS_BYTES;
    return (Span){{pointer.object, pointer.bits}, (uint32_t)size, align, 0};
}

static void load_piece(Encoder *e, Span whole, const Piece *piece, SymLane *lanes) {
    Terms *t = e->terms;
    const Type *scalar = type_scalar(piece->type);
    uint32_t width = scalar_width(e, scalar);
    Span span = subspan(e, whole, piece->offset, piece->size);
    span.wants = scalar->kind == TYPE_POINTER ? WANTS_OBJECT : piece->lane_count > 1 ? WANTS_POISON_MASK : 0;
    SymLane bytes = memory_read(e, e->memory, span);
    for (uint32_t i = 0; i < piece->lane_count; i++) {
        uint32_t low = packed_position(e, i, piece->lane_count, width);
        Term poison = piece->lane_count > 1
                          ? term_not(t, term_is_zero(t, term_extract(t, bytes.poison, low, width)))
                          : bytes.poison;
        lanes[i] = (SymLane){term_extract(t, bytes.bits, low, width), poison, bytes.object};
    }
}

SymValue encode_load(Encoder *e, const Instruction *inst) {
    Split split = {0};
    Span span = checked_span(e, inst, &split);
    SymValue value = new_value(e, split.lane_count);
    FOR_EACH (piece, &split.pieces)
        if (piece->type) load_piece(e, span, piece, value.lanes + piece->first_lane);
    return under_promises(e, inst->value.type, used_again(e, value), NULL, inst);
}

SymValue encode_store(Encoder *e, const Instruction *inst) {
    Split split = {0};
    Span span = checked_span(e, inst, &split);
    SymValue value = use_operand(e, inst, 0);
    FOR_EACH (piece, &split.pieces) {
        SymLane bytes =
            piece->type ? bytes_of_value(e, (SymValue){value.lanes + piece->first_lane, piece->lane_count})
                        : undef_bytes(e, piece->size);
        e->has_stored_pointer |= !term_is_false(e->terms, world_is_on_stack(e->world, bytes.object));
        e->memory = memory_written(e, e->memory, subspan(e, span, piece->offset, piece->size), bytes);
    }
    return new_value(e, 0);
}

/* Only a store of its own type is sure to give a type such as i1 its value, and bytes do not record that. */
void screen_odd_stores(Encoder *source, const Encoder *target) {
    FOR_EACH (store, &source->outside_stores) {
        const Type *type = inst_accessed_type(*store);
        bool is_kept = !target->outside_stores.count || layout_bit_size(source->layout, type) % 8 == 0;
        FOR_EACH (other, &target->outside_stores)
            is_kept = is_kept || types_match(type, inst_accessed_type(*other));
        if (!is_kept)
            source->encoding->dropped_difference =
                located(source, "unsupported: a store of no whole bytes that changes its type",
                        (*store)->value.where);
    }
}
