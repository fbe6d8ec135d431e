/* semantics/encoder/string_access.c: how the models of string functions get at their arguments. */
#include "semantics/encoder/library.h"

enum { LONGEST_TEXT = 1024, DEEPEST_CASE = 4 };

Span reach_bytes(Encoder *e, const Call *call, Stretch stretch) {
    Terms *t = e->terms;
    Term happens = term_not(t, term_is_zero(t, stretch.length)), reached = e->reached;
    e->reached = term_and(t, reached, happens);
    SymLane pointer = defined_argument(e, call, stretch.argument);
    e->reached = reached;
    need_licence(e, call, stretch.argument, stretch.writes ? MAY_WRITE : MAY_READ, happens);
    if (stretch.offset.id) pointer = pointer_plus(e, pointer, stretch.offset);
    return checked_access(e, (AccessRequest){.inst = call->inst,
                                             .pointer = pointer,
                                             .size = stretch.length,
                                             .align = 1,
                                             .writes = stretch.writes});
}

void forbid_overlap(Encoder *e, Span a, Term a_length, Span b, Term b_length) {
    Terms *t = e->terms;
    Term meet = term_or(t, term_ult(t, term_sub(t, b.place.address, a.place.address), a_length),
                        term_ult(t, term_sub(t, a.place.address, b.place.address), b_length));
    Term is_empty = term_or(t, term_is_zero(t, a_length), term_is_zero(t, b_length));
    meet = term_and(t, meet, term_not(t, is_empty));
    undefined_if(e, term_and(t, meet, objects_are_same(t, a.place.object, b.place.object)));
}

Term size_argument(Encoder *e, const Call *call, uint32_t index) {
    Term size = defined_argument(e, call, index).bits;
    if (term_width(e->terms, size) > e->world->pointer_width)
        refuse(e, "a size that is wider than a pointer");
    return term_zext(e->terms, size, e->world->pointer_width);
}

bool constant_argument(Encoder *e, const Call *call, uint32_t index, uint64_t *value) {
    SymLane lane = call->values[index].lanes[0];
    Bits bits;
    if (!term_is_false(e->terms, lane.poison) || !term_is_constant(e->terms, lane.bits, &bits)) return false;
    *value = bits_clamped(bits);
    return true;
}

static uint64_t room_in_cases(Encoder *e, SymLane pointer, uint32_t depth) {
    const KnownObject *known = world_known_object(e->world, pointer.object);
    Bits size, offset;
    if (known && known->contents && term_is_constant(e->terms, known->size[e->side], &size)) {
        if (!term_is_constant(e->terms, term_sub(e->terms, pointer.bits, known->address), &offset))
            return size.word;
        return offset.word < size.word ? size.word - offset.word : 0;
    }
    Term condition;
    SymLane cases[2];
    if (!depth || !pointer_has_cases(e, pointer, &condition, cases)) return UINT64_MAX;
    uint64_t first = room_in_cases(e, cases[0], depth - 1), second = room_in_cases(e, cases[1], depth - 1);
    return first > second ? first : second;
}

uint64_t constant_room(Encoder *e, SymLane pointer) { return room_in_cases(e, pointer, DEEPEST_CASE); }

bool constant_text(Encoder *e, const Call *call, uint32_t index, uint64_t size, Str *text) {
    SymLane pointer = usually(e, call->values[index].lanes[0]);
    uint64_t room = constant_room(e, pointer);
    if (room == UINT64_MAX) return false;
    Text bytes = {.arena = e->arena};
    while (bytes.size < size) {
        if (bytes.size == room || bytes.size == LONGEST_TEXT) return false;
        Span span = {
            .place = place_of(pointer_plus(e, pointer, flat_number(e, bytes.size))), .size = 1, .align = 1};
        SymLane byte = memory_read(e, e->state.memory, span);
        Bits bits;
        if (!term_is_false(e->terms, byte.poison) || !term_is_constant(e->terms, byte.bits, &bits))
            return false;
        if (size == UP_TO_ZERO && !bits.word) break;
        text_add_char(&bytes, (char)bits.word);
    }
    reach_bytes(e, call,
                (Stretch){.argument = index, .length = flat_number(e, bytes.size + (size == UP_TO_ZERO))});
    *text = text_str(&bytes);
    return true;
}

Term string_length(Encoder *e, const Call *call, uint32_t index, Term limit) {
    Terms *t = e->terms;
    ScanRequest request = {
        .function = limit.id ? LIBRARY_STRNLEN : LIBRARY_STRLEN, .first = index, .limit = limit};
    Term length = scan_memory(e, call, request).index, read = term_add(t, length, flat_number(e, 1));
    /* The closed call that ends a long scan may answer anything, but no string outgrows its object. */
    undefined_if(e, term_is_negative(t, length));
    if (limit.id) {
        undefined_if(e, term_ult(t, limit, length));
        read = term_ite(t, term_eq(t, length, limit), limit, read);
    }
    Place start = reach_bytes(e, call, (Stretch){.argument = index, .length = read}).place;
    if (limit.id || e->side == SIDE_TARGET || term_is_constant(t, length, NULL)) return length;
    /* That access implies this, which is the form that a getelementptr to the end asks for. */
    Extent extent = world_extent(e->world, e->side, start.object);
    undefined_if(e, term_ult(t, extent.size, term_sub(t, start.address, extent.address)));
    undefined_if(e,
                 term_ult(t, extent.size, term_sub(t, term_add(t, start.address, length), extent.address)));
    return length;
}

SymLane data_lane(Encoder *e, Term byte) { return (SymLane){byte, term_bool(e->terms, false), no_object(e)}; }

SymValue integer_result(Encoder *e, const Call *call, Term number) {
    const Type *type = call->inst->value.type;
    return single_lane(e, plain_lane(e, type, term_zext(e->terms, number, type->width)));
}

SymValue advanced_argument(Encoder *e, const Call *call, uint32_t index, Term offset) {
    return single_lane(e, pointer_plus(e, used_again(e, call->values[index]).lanes[0], offset));
}
