/* semantics/encoder/bytes.c: runs of bytes as one lane, cut and joined in the order of the layout. */
#include "semantics/encoder/memory.h"

Term blank_object(Encoder *e) { return term_i64(e->terms, OBJECT_WIDTH, -1); }

SymLane undef_bytes(Encoder *e, Span span) {
    Terms *t = e->terms;
    uint32_t width = 8 * span.size;
    SymLane bytes = {.poison = term_bool(t, false)};
    bytes.bits = span.wants & WANTS_BLANKS ? term_u64(t, width, 0) : new_undef(e, width, 0);
    bytes.object = span.wants & WANTS_BLANKS ? blank_object(e) : no_object(e);
    return bytes_within(e, bytes, 0, span);
}

SymLane bytes_of_value(Encoder *e, SymValue value) {
    Terms *t = e->terms;
    SymLane bytes = {pack_lanes(e, value, false), value.lanes[0].poison,
                     value.lanes[0].object.id ? value.lanes[0].object : no_object(e)};
    uint32_t width = term_width(t, bytes.bits), spare = -width % 8;
    if (spare) bytes.bits = term_concat(t, new_undef(e, spare, 0), bytes.bits);
    if (value.count == 1) return bytes;
    bytes.poison = term_zext(t, pack_lanes(e, value, true), width + spare);
    e->world->has_partly_poison_bytes = true;
    return bytes;
}

SymLane bytes_within(Encoder *e, SymLane bytes, uint32_t offset, Span span) {
    Terms *t = e->terms;
    uint32_t width = 8 * span.size, whole = term_width(t, bytes.bits);
    uint32_t low = e->layout->is_big_endian ? whole - 8 * offset - width : 8 * offset;
    bool has_mask = term_width(t, bytes.poison) > 1;
    Term poison = has_mask ? term_extract(t, bytes.poison, low, width) : bytes.poison;
    if (span.wants & WANTS_POISON_MASK)
        poison = term_sext(t, poison, width);
    else if (has_mask)
        poison = term_not(t, term_is_zero(t, poison));
    return (SymLane){term_extract(t, bytes.bits, low, width), poison,
                     span.wants & WANTS_OBJECT ? bytes.object : NO_TERM};
}

SymLane bytes_joined(Encoder *e, SymLane first, SymLane second, Span span) {
    Terms *t = e->terms;
    SymLane high = e->layout->is_big_endian ? first : second, low = e->layout->is_big_endian ? second : first;
    SymLane joined = {term_concat(t, high.bits, low.bits), NO_TERM, NO_TERM};
    joined.poison = (span.wants & WANTS_POISON_MASK ? term_concat : term_or)(t, high.poison, low.poison);
    if (span.wants & WANTS_OBJECT) {
        Term agree = term_eq(t, first.object, second.object);
        joined.object = term_ite(t, agree, first.object, no_object(e));
    }
    return joined;
}
