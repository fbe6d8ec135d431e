/* semantics/encoder/initial.c: what memory holds before any store: undef in locals, initializers in
 * constants, and anything elsewhere. */
#include "semantics/encoder/memory.h"

enum { MAX_TABLE_ENTRIES = 1 << 13, MAX_TIED_BYTES = 256, MAX_TIED_READS = 256, MAX_SELECT_DEPTH = 4 };

static SymLane data_byte(Encoder *e, uint8_t data, bool is_poison) {
    return (SymLane){term_u64(e->terms, 8, data), term_bool(e->terms, is_poison), no_object(e)};
}

/* Finds the member that holds the byte at `offset`, and makes that relative to it. False in padding. */
static bool enter_member(Encoder *e, const Type *type, uint64_t *offset, uint64_t *index) {
    if (type->kind == TYPE_ARRAY) {
        uint64_t stride = layout_alloc_size(e->layout, type->element);
        if (!stride) return false;
        *index = *offset / stride;
        *offset %= stride;
    } else {
        *index = type->members.count;
        while (*index && layout_field_offset(e->layout, type, (uint32_t)*index - 1) > *offset) --*index;
        if (!(*index)--) return false;
        *offset -= layout_field_offset(e->layout, type, (uint32_t)*index);
    }
    return *index < type_part_count(type);
}

/* `span` is of one byte. Padding in an initializer is undef, but for that of a zeroinitializer. */
static SymLane constant_byte(Encoder *e, const Value *value, uint64_t offset, Span span) {
    const Constant *constant = as_constant(value);
    const Type *type = value->type;
    uint64_t index;
    if (offset >= layout_store_size(e->layout, type) || value->kind == VALUE_UNDEF)
        return undef_bytes(e, span);
    if (value->kind == VALUE_ZERO || value->kind == VALUE_POISON)
        return bytes_within(e, data_byte(e, 0, value->kind == VALUE_POISON), 0, span);
    if (value->kind == VALUE_STRING)
        return bytes_within(e, data_byte(e, (uint8_t)constant->text.data[offset], false), 0, span);
    if (type_is_aggregate(type)) {
        if (value->kind != VALUE_AGGREGATE) refuse(e, "an initializer that is an expression");
        if (!enter_member(e, type, &offset, &index)) return undef_bytes(e, span);
        return constant_byte(e, constant->parts.items[index], offset, span);
    }
    SymValue lanes = encode_constant(e, value);
    uint32_t width = term_width(e->terms, lanes.lanes[0].bits);
    if (width % 8) return bytes_within(e, bytes_of_value(e, lanes), (uint32_t)offset, span);
    return bytes_within(e, bytes_of_value(e, (SymValue){&lanes.lanes[offset / (width / 8)], 1}),
                        (uint32_t)offset % (width / 8), span);
}

static Span one_byte(Span span) {
    span.size = 1;
    return span;
}

static SymLane constant_bytes(Encoder *e, const Value *contents, uint64_t offset, Span span) {
    SymLane bytes = constant_byte(e, contents, offset, one_byte(span));
    for (uint32_t i = 1; i < span.size; i++)
        bytes = bytes_joined(e, bytes, constant_byte(e, contents, offset + i, one_byte(span)), span);
    return bytes;
}

/* A tree of selects over the offsets from `start` up to `last`, on the bits of `offset` below `bit`. */
static SymLane table_lookup(Encoder *e, const Value *contents, Term offset, Span span, uint64_t start,
                            uint64_t last, uint32_t bit) {
    if (!bit || (uint64_t)1 << (bit - 1) < span.align) return constant_bytes(e, contents, start, span);
    uint64_t upper = start | (uint64_t)1 << (bit - 1);
    SymLane low = table_lookup(e, contents, offset, span, start, last, bit - 1);
    if (upper > last) return low;
    SymLane high = table_lookup(e, contents, offset, span, upper, last, bit - 1);
    return select_lane(e, term_extract(e->terms, offset, bit - 1, 1), high, low);
}

/* `object` is a copy, since reading an initializer may add globals. */
static SymLane constant_read(Encoder *e, KnownObject object, Span span) {
    Term offset = term_sub(e->terms, span.place.address, object.address);
    uint64_t size = layout_alloc_size(e->layout, object.contents->type);
    Bits known;
    if (size < span.size) return constant_bytes(e, object.contents, 0, span);
    if (term_is_constant(e->terms, offset, &known))
        return constant_bytes(e, object.contents, known.word < size ? known.word : 0, span);
    if (span.align > object.align[SIDE_SOURCE]) span.align = (uint32_t)object.align[SIDE_SOURCE];
    if (size > (uint64_t)span.align * MAX_TABLE_ENTRIES)
        refuse(e, "a lookup in a table of more than %d entries", MAX_TABLE_ENTRIES);
    return table_lookup(e, object.contents, offset, span, 0, size - span.size,
                        64 - (uint32_t)__builtin_clzll(size));
}

Term foreign_object(Encoder *e, const SymCall *call, Term foreign) {
    Terms *t = e->terms;
    Term object = term_zext(t, object_number(t, foreign), OBJECT_WIDTH);
    world_extent(e->world, e->side, object);
    for (uint32_t i = 0; call && i < call->escapees.count; i++) {
        Term selector = term_extract(t, foreign, INPUT_OBJECT_WIDTH, SELECTOR_WIDTH);
        Term is_picked = term_eq(t, selector, term_u64(t, SELECTOR_WIDTH, i + 1));
        object = term_ite(t, term_and(t, is_picked, call->escapees.items[i].after),
                          call->escapees.items[i].object, object);
    }
    return object;
}

SymLane foreign_read(Encoder *e, const SymCall *call, Span span) {
    Terms *t = e->terms;
    ForeignByte foreign = {.call = call,
                           .side = e->side,
                           .key = call ? call->key : term_u64(t, KEY_WIDTH, 0),
                           .is_pointer = span.wants & WANTS_OBJECT};
    Span data = span;
    data.wants &= ~(uint32_t)WANTS_OBJECT;
    SymLane bytes = {0};
    Term object = NO_TERM, agree = term_bool(t, true);
    for (uint32_t i = 0; i < span.size; i++) {
        foreign.place = subspan(e, span, i, 1).place;
        SymLane byte = world_foreign_byte(e->world, foreign, span.wants & WANTS_POISON_MASK);
        if (i && foreign.is_pointer) agree = term_and(t, agree, term_eq(t, object, byte.object));
        object = i ? object : byte.object;
        bytes = i ? bytes_joined(e, bytes, byte, data) : byte;
    }
    if (!foreign.is_pointer) return bytes;
    object = term_ite(t, agree, object, term_u64(t, FOREIGN_WIDTH, 0));
    if (8 * span.size == e->world->pointer_width && !e->world->null_is_valid &&
        !(call && call->keeps_objects_at_null))
        world_add_fact(e->world, term_implies(t, term_is_zero(t, bytes.bits), term_is_zero(t, object)));
    bytes.object = foreign_object(e, call, object);
    return bytes;
}

static SymLane local_read(Encoder *e, Span span) {
    const KnownObject *known = world_known_object(e->world, span.place.object);
    if (known) return known->filler ? foreign_read(e, known->filler, span) : undef_bytes(e, span);
    SymLane bytes = undef_bytes(e, span);
    for (uint32_t i = 0; i < e->world->locals.count; i++) {
        KnownObject local = e->world->locals.items[i];
        Term is_it = objects_are_same(e->terms, span.place.object, local.id);
        if (local.filler && !term_is_false(e->terms, is_it))
            bytes = select_lane(e, is_it, foreign_read(e, local.filler, span), bytes);
    }
    return bytes;
}

static SymLane read_within(Encoder *e, Span span, uint32_t depth) {
    Terms *t = e->terms;
    Term object = span.place.object, is_local = object_is_local(t, object);
    const KnownObject *known = world_known_object(e->world, object);
    if (known && known->contents && !(span.wants & WANTS_NO_CONSTANTS)) return constant_read(e, *known, span);
    if (term_is_true(t, is_local)) return local_read(e, span);
    TermNode node = term_node(t, object);
    if (node.kind == TERM_ITE && depth < MAX_SELECT_DEPTH) {
        SymLane arms[2];
        for (uint32_t i = 0; i < COUNT_OF(arms); i++) {
            span.place.object = node.operands[1 + i];
            arms[i] = read_within(e, span, depth + 1);
        }
        return select_lane(e, node.operands[0], arms[0], arms[1]);
    }
    SymLane input = foreign_read(e, NULL, span);
    return term_is_false(t, is_local) ? input : select_lane(e, is_local, local_read(e, span), input);
}

SymLane initial_read(Encoder *e, Span span) { return read_within(e, span, 0); }

static Term reads_initializer(Encoder *e, KnownObject global, Place place) {
    Terms *t = e->terms;
    Span span = {.place = place, .size = 1, .align = 1, .wants = WANTS_OBJECT};
    SymLane input = foreign_read(e, NULL, span), held = constant_read(e, global, span);
    if ((term_marks(t, held.bits) & MARK_OPEN) || !term_is_false(t, held.poison)) return NO_TERM;
    Term agrees = term_and(t, term_eq(t, input.bits, held.bits), term_eq(t, input.object, held.object));
    return term_and(t, agrees, term_not(t, input.poison));
}

/* Where the tie is too costly or cannot be stated, the input stays arbitrary, which is sound for a proof. */
void tie_constants_to_inputs(Encoder *e) {
    Terms *t = e->terms;
    World *world = e->world;
    for (uint32_t i = 0, read_count = world->foreign_bytes.count; i < world->globals.count; i++) {
        KnownObject global = world->globals.items[i];
        if (global.origin->kind == VALUE_BLOCK)
            FOR_EACH (object, &world->input_objects)
                world->replayable =
                    term_and(t, world->replayable, term_ne(t, *object, object_number(t, global.id)));
        if (!global.contents) continue;
        bool is_small = layout_alloc_size(e->layout, global.contents->type) <= MAX_TIED_BYTES &&
                        read_count <= MAX_TIED_READS;
        for (uint32_t j = 0; j < read_count; j++) {
            if (world->foreign_bytes.items[j].call) continue;
            Place place = world->foreign_bytes.items[j].place;
            Term is_inside = term_eq(t, object_base(t, place.object), object_base(t, global.id));
            is_inside =
                term_and(t, is_inside,
                         term_ult(t, term_sub(t, place.address, global.address), global.size[SIDE_SOURCE]));
            if (term_is_false(t, is_inside)) continue;
            Term tie = is_small ? reads_initializer(e, global, place) : NO_TERM;
            if (tie.id)
                world->layout = term_and(t, world->layout, term_implies(t, is_inside, tie));
            else
                world->replayable = term_and(t, world->replayable, term_not(t, is_inside));
        }
    }
}
