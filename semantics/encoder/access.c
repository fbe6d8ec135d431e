/* semantics/encoder/access.c: loads and stores, split into the scalars of their types. */
#include "ir/build.h"
#include "semantics/encoder/contract.h"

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
        for (uint32_t i = 0; i < part_count(e, type); i++) {
            uint64_t start = type->kind == TYPE_STRUCT  ? layout_field_offset(e->layout, type, i)
                             : type->kind == TYPE_ARRAY ? i * layout_alloc_size(e->layout, type->element)
                                                        : i * element_width / 8;
            split_type(e, split, type_part(type, i), offset + start);
        }
        return;
    }
    pad_to(e, split, offset);
    Piece piece = {type, offset, (uint32_t)stored_size(e, type), split->lane_count,
                   scalars_of(e, type).count};
    VEC_PUSH(e->arena, &split->pieces, piece);
    split->lane_count += piece.lane_count;
    split->end = offset + piece.size;
}

static Split split_of(Encoder *e, const Type *type) {
    Split split = {0};
    scalars_of(e, type);
    uint64_t size = stored_size(e, type);
    if (size > MAX_ACCESS_BYTES) refuse(e, "an access of more than %d bytes", MAX_ACCESS_BYTES);
    split_type(e, &split, type, 0);
    pad_to(e, &split, size);
    return split;
}

/* An alloca may lie at any address that has its own alignment, so a larger claim can always fail. */
Term is_overclaimed(Encoder *e, Term object, uint64_t align) {
    Terms *t = e->terms;
    Term fails = term_bool(t, false);
    bool may_know_addresses = e->behaviour->looks_at_addresses || e->has_stored_pointer ||
                              e->behaviour->calls.count || e->laps.count;
    if (term_is_false(t, object_is_on_stack(t, object))) return fails;
    FOR_EACH (local, &e->world->locals) {
        Term is_unknown =
            may_know_addresses ? object_is_sealed(t, local->id) : object_is_on_stack(t, local->id);
        if (local->makers[e->side] && local->align[e->side] < align && term_is_true(t, is_unknown))
            fails = term_or(t, fails, objects_are_same(t, object, local->id));
    }
    return fails;
}

void keep_off_the_stack(Encoder *e, const Instruction *inst, Term object, Term condition) {
    if (has_tail_marker(e, inst) && current_function(e) == e->function)
        undefined_if(e, term_and(e->terms, condition, object_is_on_stack(e->terms, object)));
}

Span checked_access(Encoder *e, AccessRequest request) {
    Terms *t = e->terms;
    SymLane pointer = request.pointer;
    Term happens = term_not(t, term_is_zero(t, request.size));
    if (!request.needs_no_object) {
        Term fits =
            e->side == SIDE_TARGET ? source_shows_room(e, pointer, request.size) : term_bool(t, false);
        if (!term_is_false(t, term_and(t, e->reached, term_not(t, fits))))
            undefined_if(e, term_and(t, happens,
                                     term_not(t, term_or(t, fits, is_in_bounds(e, pointer, request.size)))));
        Term is_usable =
            request.writes ? is_live(e, e->state.status, pointer.object) : may_be_read(e, pointer.object);
        undefined_if(e, term_and(t, happens, term_not(t, is_usable)));
    }
    undefined_if(e, term_and(t, happens, term_not(t, is_aligned(e, pointer.bits, request.align))));
    undefined_if(e, term_and(t, happens, is_overclaimed(e, pointer.object, request.align)));
    if (request.writes) {
        Term hits = request.needs_no_object ? is_in_bounds(e, pointer, request.size) : happens;
        undefined_if(e, term_and(t, hits, world_extent(e->world, e->side, pointer.object).is_read_only));
    }
    keep_contract(e, pointer.object, request.writes ? MAY_WRITE : MAY_READ, happens);
    if (request.inst) keep_off_the_stack(e, request.inst, pointer.object, happens);

    Footprint footprint = {.inst = request.inst,
                           .reached = e->reached,
                           .pointer = pointer,
                           .writes = request.writes,
                           .may_be_outside = request.needs_no_object,
                           .calls_before = e->behaviour->calls.count};
    footprint.size = term_zext(t, request.size, e->world->pointer_width);
    footprint.alias = request.inst ? alias_class(e, request.inst) : NULL;
    VEC_PUSH(e->arena, &e->footprints, footprint);
    Bits size = {.word = 1};
    term_is_constant(t, footprint.size, &size);
    if (request.writes && size.word && !term_is_true(t, object_is_sealed(t, pointer.object)))
        VEC_PUSH(e->arena, &e->encoding->writes,
                 (Write){place_of(pointer),
                         size.word < MAX_ACCESS_BYTES ? (uint32_t)size.word : MAX_ACCESS_BYTES});
    uint32_t align = request.align < MAX_ACCESS_BYTES ? (uint32_t)request.align : MAX_ACCESS_BYTES;
    return (Span){.place = place_of(pointer), .align = align, .alias = footprint.alias};
}

static Footprint footprint_of(Encoder *e, Span span) {
    return (Footprint){.reached = e->reached,
                       .pointer = {.bits = span.place.address, .object = span.place.object},
                       .size = flat_number(e, span.size)};
}

/* To load a pointer's bytes as a number is a ptrtoint. */
static void give_away_kept_pointers(Encoder *e, Span span) {
    Footprint load = footprint_of(e, span);
    FOR_EACH (kept, &e->kept_pointers) {
        Term is_read = footprints_overlap(e, &kept->store, &load);
        if (!term_is_false(e->terms, is_read)) give_away(e, kept->object, is_read);
    }
}

static void load_piece(Encoder *e, Span whole, const Piece *piece, SymLane *lanes) {
    Terms *t = e->terms;
    const Type *scalar = type_scalar(piece->type);
    uint32_t width = scalar_width(e, scalar);
    Span span = subspan(e, whole, piece->offset, piece->size);
    span.wants = scalar->kind == TYPE_POINTER ? WANTS_OBJECT : piece->lane_count > 1 ? WANTS_POISON_MASK : 0;
    SymLane bytes = memory_read(e, e->state.memory, span);
    if (scalar->kind != TYPE_POINTER) give_away_kept_pointers(e, span);
    for (uint32_t i = 0; i < piece->lane_count; i++) {
        uint32_t low = packed_position(e, i, piece->lane_count, width);
        Term poison = piece->lane_count > 1
                          ? term_not(t, term_is_zero(t, term_extract(t, bytes.poison, low, width)))
                          : bytes.poison;
        lanes[i] = (SymLane){term_extract(t, bytes.bits, low, width), poison, bytes.object};
    }
    bool may_reach_null = scalar->kind == TYPE_POINTER && (e->world->null_is_valid || scalar->address_space);
    if (may_reach_null)
        lanes->object =
            term_ite(t, term_is_zero(t, lanes->bits), null_pointer(e, scalar).object, lanes->object);
}

SymValue load_value(Encoder *e, Span span, const Type *type) {
    Split split = split_of(e, type);
    SymValue value = new_value(e, split.lane_count);
    FOR_EACH (piece, &split.pieces)
        if (piece->type) load_piece(e, span, piece, value.lanes + piece->first_lane);
    return used_again(e, value);
}

void store_value(Encoder *e, Span span, const Type *type, SymValue value) {
    Terms *t = e->terms;
    Split split = split_of(e, type);
    FOR_EACH (piece, &split.pieces) {
        Span part = subspan(e, span, piece->offset, piece->size);
        if (!piece->type) {
            fill_bytes(e, part, flat_number(e, piece->size), (SymLane){0});
            continue;
        }
        SymLane bytes = bytes_of_value(e, (SymValue){value.lanes + piece->first_lane, piece->lane_count});
        write_bytes(e, part, bytes);
        if (!value.lanes[piece->first_lane].object.id) continue;
        e->has_stored_pointer |= !term_is_false(t, object_is_on_stack(t, bytes.object));
        Term object = usually(e, bytes).object;
        Term is_given = may_give_away(e, span.place.object);
        if (e->options->plan) note_stored_pointer(e, span.place.object, bytes);
        give_away(e, object, is_given);
        if (!term_is_true(t, is_given))
            VEC_PUSH(e->arena, &e->kept_pointers, (KeptPointer){footprint_of(e, part), object});
        if (term_is_true(
                t, term_or(t, object_is_local(t, part.place.object), term_is_zero(t, object_tag(t, object)))))
            continue;
        VEC_PUSH(e->arena, &e->pointer_stores, footprint_of(e, part));
    }
}

static Span accessed_span(Encoder *e, const Instruction *inst) {
    bool stores = inst->opcode == OP_STORE;
    uint64_t size = stored_size(e, inst_accessed_type(inst));
    AccessRequest request = {
        .inst = inst, .pointer = pointer_operand(e, inst, stores), .align = inst->align, .writes = stores};
    request.size = term_u64(e->terms, 64, size);
    Span span = checked_access(e, request);
    span.size = (uint32_t)size;
    keep_to_space(e, inst_operand(inst, stores)->type, span, stores);
    return span;
}

static bool is_event(const Instruction *inst) {
    return inst->ordering > ORDERING_UNORDERED || inst->flags & FLAG_VOLATILE;
}

SymValue encode_load(Encoder *e, const Instruction *inst) {
    if (is_event(inst)) return encode_ordered_access(e, inst);
    Span span = accessed_span(e, inst);
    SymValue value = load_value(e, span, inst->value.type);
    assume_invariants(e, inst, span);
    return under_promises(e, value, inst->value.type, promised_by(NULL), inst);
}

SymValue encode_store(Encoder *e, const Instruction *inst) {
    if (is_event(inst)) return encode_ordered_access(e, inst);
    Span span = accessed_span(e, inst);
    store_value(e, span, inst_accessed_type(inst), use_operand(e, inst, 0));
    assume_invariants(e, inst, span);
    return new_value(e, 0);
}

/* NULL unless it is a store that others may see. */
static const Type *outside_store_type(Encoder *e, const Footprint *footprint) {
    bool is_store = footprint->inst && footprint->inst->opcode == OP_STORE;
    if (!is_store || term_is_true(e->terms, object_is_sealed(e->terms, footprint->pointer.object)))
        return NULL;
    return inst_accessed_type(footprint->inst);
}

/* Only a store of its own type is sure to give a type such as i1 its value, and bytes do not record that. */
void screen_odd_stores(Encoder *target) {
    FOR_EACH (store, &target->source->footprints) {
        const Type *type = outside_store_type(target, store);
        if (!type || layout_bit_size(target->layout, type) % 8 == 0) continue;
        bool stores = false, is_kept = false;
        FOR_EACH (other, &target->footprints) {
            const Type *other_type = outside_store_type(target, other);
            stores |= other_type != NULL;
            is_kept = is_kept || (other_type && types_match(type, other_type));
        }
        if (!stores || is_kept) continue;
        const char *what = located(target->source, "a store of no whole bytes that changes its type",
                                   store->inst->value.where);
        target->encoding->dropped_difference = arena_printf(target->arena, "unsupported: %s", what);
        /* Nor is it settled at which end of the bytes such a value lies. */
        if (target->layout->is_big_endian && type->kind == TYPE_INTEGER)
            target->encoding->dropped_promise = what;
    }
}
