/* semantics/encoder/memory.c: memory as a history of writes and merges, and reads that look back through it.
 * Values stay whole until two accesses overlap in part. */
#include "semantics/encoder/internal.h"

enum { MAX_READ_DEPTH = 3000 };

/* A write, or with a condition, a merge that is `before` when that holds. */
struct Memory {
    const Memory *before, *otherwise;
    Term condition;
    Span span;
    SymLane bytes;
};

const Memory *memory_written(Encoder *e, const Memory *before, Span span, SymLane bytes) {
    Memory write = {.before = before, .span = span, .bytes = bytes};
    return arena_copy(e->arena, &write, 1, sizeof write);
}

const Memory *memory_merged(Encoder *e, Term condition, const Memory *a, const Memory *b) {
    Memory merge = {.before = a, .otherwise = b, .condition = condition};
    return a == b ? a : arena_copy(e->arena, &merge, 1, sizeof merge);
}

Span subspan(Encoder *e, Span span, uint64_t offset, uint32_t size) {
    span.place.address =
        term_add(e->terms, span.place.address, term_u64(e->terms, e->world->pointer_width, offset));
    span.size = size;
    while (offset % span.align) span.align /= 2;
    return span;
}

SymLane undef_bytes(Encoder *e, uint32_t size) {
    return (SymLane){new_undef(e, 8 * size, 0), term_bool(e->terms, false), no_object(e)};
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

static SymLane read_in_two(Encoder *e, const Memory *memory, Span span, uint32_t first_size) {
    SymLane first = memory_read(e, memory, subspan(e, span, 0, first_size));
    return bytes_joined(e, first,
                        memory_read(e, memory, subspan(e, span, first_size, span.size - first_size)), span);
}

/* How far the read starts after the write, if that is a constant. */
static bool known_distance(Encoder *e, const Memory *write, Span span, int64_t *distance) {
    Bits bits;
    if (!term_is_constant(e->terms, term_sub(e->terms, span.place.address, write->span.place.address), &bits))
        return false;
    *distance = bits_to_i64(bits);
    return true;
}

static Term same_object(Encoder *e, const Memory *write, Span span) {
    return term_eq(e->terms, span.place.object, write->span.place.object);
}

static bool cannot_overlap(Encoder *e, const Memory *write, Span span) {
    int64_t distance;
    if (term_is_false(e->terms, same_object(e, write, span))) return true;
    return known_distance(e, write, span, &distance) &&
           (distance >= write->span.size || distance <= -(int64_t)span.size);
}

static SymLane read_at_distance(Encoder *e, const Memory *write, Span span, int64_t distance) {
    if (distance < 0) return read_in_two(e, write, span, (uint32_t)-distance);
    if (distance + span.size > write->span.size)
        return read_in_two(e, write, span, write->span.size - (uint32_t)distance);
    SymLane written = bytes_within(e, write->bytes, (uint32_t)distance, span);
    Term hits = same_object(e, write, span);
    return term_is_true(e->terms, hits) ? written
                                        : select_lane(e, hits, written, memory_read(e, write->before, span));
}

/* When both are aligned to the read's size, the read is one whole slot of the write, or misses it. */
static SymLane read_anywhere(Encoder *e, const Memory *write, Span span) {
    Terms *t = e->terms;
    uint32_t size = span.size, power = 1U << (31 - __builtin_clz(size));
    if (size != power) return read_in_two(e, write, span, power);
    if (span.align < size || write->span.align < size || write->span.size % size)
        return read_in_two(e, write, span, size / 2);
    Term distance = term_sub(t, span.place.address, write->span.place.address),
         is_same = same_object(e, write, span);
    SymLane result = memory_read(e, write->before, span);
    for (uint32_t offset = 0; offset < write->span.size; offset += size) {
        Term hits = term_and(t, is_same, term_eq(t, distance, term_u64(t, e->world->pointer_width, offset)));
        result = select_lane(e, hits, bytes_within(e, write->bytes, offset, span), result);
    }
    return result;
}

static SymLane read_afresh(Encoder *e, const Memory *memory, Span span) {
    if (!memory) return initial_read(e, span);
    if (memory->condition.id) {
        SymLane first = memory_read(e, memory->before, span);
        return select_lane(e, memory->condition, first, memory_read(e, memory->otherwise, span));
    }
    int64_t distance;
    return known_distance(e, memory, span, &distance) ? read_at_distance(e, memory, span, distance)
                                                      : read_anywhere(e, memory, span);
}

SymLane memory_read(Encoder *e, const Memory *memory, Span span) {
    while (memory && !memory->condition.id && cannot_overlap(e, memory, span)) memory = memory->before;
    const uint64_t key[] = {(uintptr_t)memory, pair_key(span.place.object.id, span.place.address.id),
                            pair_key(span.size, span.align), span.wants};
    const SymLane *known = strmap_get(&e->reads, (Str){(const char *)key, sizeof key});
    if (known) return *known;
    if (++e->read_depth > MAX_READ_DEPTH) too_large(e, "too many stores that may alias");
    check_limits(e);
    SymLane bytes = read_afresh(e, memory, span);
    e->read_depth--;
    strmap_put(e->arena, &e->reads, (Str){arena_copy(e->arena, key, 1, sizeof key), sizeof key},
               single_lane(e, bytes).lanes);
    return bytes;
}
