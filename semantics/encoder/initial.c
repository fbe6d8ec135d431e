/* semantics/encoder/initial.c: what memory holds before any store: undef on the stack, initializers in
 * constants, and anything elsewhere. */
#include "semantics/encoder/internal.h"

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
        return bytes_within(e, undef_bytes(e, 1), 0, span);
    if (value->kind == VALUE_ZERO || value->kind == VALUE_POISON)
        return bytes_within(e, data_byte(e, 0, value->kind == VALUE_POISON), 0, span);
    if (value->kind == VALUE_STRING)
        return bytes_within(e, data_byte(e, (uint8_t)constant->text.data[offset], false), 0, span);
    if (type_is_aggregate(type)) {
        if (value->kind != VALUE_AGGREGATE) refuse(e, "an initializer that is an expression");
        if (!enter_member(e, type, &offset, &index)) return bytes_within(e, undef_bytes(e, 1), 0, span);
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
    if (span.align > object.align) span.align = (uint32_t)object.align;
    if (size > (uint64_t)span.align * MAX_TABLE_ENTRIES)
        refuse(e, "a lookup in a table of more than %d entries", MAX_TABLE_ENTRIES);
    return table_lookup(e, object.contents, offset, span, 0, size - span.size,
                        64 - (uint32_t)__builtin_clzll(size));
}

static SymLane input_read(Encoder *e, Span span) {
    Terms *t = e->terms;
    SymLane bytes = {0};
    for (uint32_t i = 0; i < span.size; i++) {
        Place place = subspan(e, span, i, 1).place;
        SymLane byte = world_initial_byte(e->world, place);
        if (span.wants & WANTS_POISON_MASK) byte.poison = world_initial_poison_mask(e->world, place);
        if (span.wants & WANTS_OBJECT) VEC_PUSH(e->arena, &e->world->pointer_reads, place);
        byte = bytes_within(e, byte, 0, one_byte(span));
        bytes = i ? bytes_joined(e, bytes, byte, span) : byte;
    }
    if (bytes.object.id && 8 * span.size == e->world->pointer_width) {
        world_add_fact(e->world, term_implies(t, term_is_zero(t, bytes.bits), term_is_zero(t, bytes.object)));
        world_extent(e->world, bytes.object);
    }
    return bytes;
}

static SymLane read_within(Encoder *e, Span span, uint32_t depth) {
    Terms *t = e->terms;
    Term object = span.place.object, is_on_stack = world_is_on_stack(e->world, object);
    const KnownObject *known = world_known_object(e->world, object);
    if (known && known->contents && !(span.wants & WANTS_NO_CONSTANTS)) return constant_read(e, *known, span);
    if (term_is_true(t, is_on_stack)) return bytes_within(e, undef_bytes(e, span.size), 0, span);
    TermNode node = term_node(t, object);
    if (node.kind == TERM_ITE && depth < MAX_SELECT_DEPTH) {
        SymLane arms[2];
        for (uint32_t i = 0; i < COUNT_OF(arms); i++) {
            span.place.object = node.operands[1 + i];
            arms[i] = read_within(e, span, depth + 1);
        }
        return select_lane(e, node.operands[0], arms[0], arms[1]);
    }
    SymLane input = input_read(e, span);
    if (term_is_false(t, is_on_stack)) return input;
    return select_lane(e, is_on_stack, bytes_within(e, undef_bytes(e, span.size), 0, span), input);
}

SymLane initial_read(Encoder *e, Span span) { return read_within(e, span, 0); }

static Term reads_initializer(Encoder *e, KnownObject global, Place place) {
    Terms *t = e->terms;
    SymLane input = world_initial_byte(e->world, place);
    SymLane held = constant_read(e, global, (Span){place, 1, 1, WANTS_OBJECT});
    if ((term_marks(t, held.bits) & MARK_OPEN) || !term_is_false(t, held.poison)) return NO_TERM;
    Term agrees = term_and(t, term_eq(t, input.bits, held.bits), term_eq(t, input.object, held.object));
    return term_and(t, agrees, term_not(t, input.poison));
}

/* Where the tie is too costly or cannot be stated, the input stays arbitrary, which is sound for a proof. */
void tie_constants_to_inputs(Encoder *e) {
    Terms *t = e->terms;
    World *world = e->world;
    for (uint32_t i = 0, read_count = world->initial_reads.count; i < world->globals.count; i++) {
        KnownObject global = world->globals.items[i];
        if (global.origin->kind == VALUE_BLOCK)
            FOR_EACH (object, &world->input_objects)
                world->replayable =
                    term_and(t, world->replayable, term_ne(t, *object, world_input_object(world, global.id)));
        if (!global.contents) continue;
        bool is_small = layout_alloc_size(e->layout, global.contents->type) <= MAX_TIED_BYTES &&
                        read_count <= MAX_TIED_READS;
        for (uint32_t j = 0; j < read_count; j++) {
            Place place = world->initial_reads.items[j];
            Term is_inside = term_and(t, term_eq(t, place.object, world_input_object(world, global.id)),
                                      term_ult(t, term_sub(t, place.address, global.address), global.size));
            if (term_is_false(t, is_inside)) continue;
            Term tie = is_small ? reads_initializer(e, global, place) : NO_TERM;
            if (tie.id)
                world->layout = term_and(t, world->layout, term_implies(t, is_inside, tie));
            else
                world->replayable = term_and(t, world->replayable, term_not(t, is_inside));
        }
    }
}
