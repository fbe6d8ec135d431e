/* semantics/encoder/memory.c: memory as a history of changes and merges, and reads that look back through it.
 * Values stay whole until two accesses overlap in part. */
#include "semantics/encoder/call.h"

enum { MAX_READ_DEPTH = 3000 };

typedef enum { CHANGE_WRITE, CHANGE_FILL, CHANGE_COPY, CHANGE_CALL, CHANGE_LAPS, CHANGE_MERGE } Change;

struct Memory {
    Change change;
    const Memory *before;
    Span span;
    Term length;
    SymLane bytes; /* of a write; the one byte of a fill */
    Span from;
    const SymCall *call;
    struct Havoc *havoc;
    Term condition; /* of a merge, which is `before` when it holds */
    const Memory *otherwise;
};

static void append(Encoder *e, Memory change) {
    change.before = e->state.memory;
    e->state.memory = arena_copy(e->arena, &change, 1, sizeof change);
}

void write_bytes(Encoder *e, Span span, SymLane bytes) {
    append(e, (Memory){
                  .change = CHANGE_WRITE, .span = span, .length = flat_number(e, span.size), .bytes = bytes});
}

void fill_bytes(Encoder *e, Span span, Term length, SymLane byte) {
    append(e, (Memory){.change = CHANGE_FILL, .span = span, .length = length, .bytes = byte});
}

void copy_bytes(Encoder *e, Span to, Span from, Term length) {
    append(e, (Memory){.change = CHANGE_COPY, .span = to, .length = length, .from = from});
}

void let_call_write(Encoder *e, const SymCall *call) {
    append(e, (Memory){.change = CHANGE_CALL, .call = call});
}

void let_laps_write(Encoder *e, struct Havoc *havoc, Span span, Term length) {
    append(e, (Memory){.change = CHANGE_LAPS, .havoc = havoc, .span = span, .length = length});
}

const Memory *memory_merged(Encoder *e, Term condition, const Memory *a, const Memory *b) {
    if (a == b || term_is_true(e->terms, condition)) return a;
    if (term_is_false(e->terms, condition)) return b;
    Memory merge = {.change = CHANGE_MERGE, .before = a, .otherwise = b, .condition = condition};
    return arena_copy(e->arena, &merge, 1, sizeof merge);
}

Span subspan(Encoder *e, Span span, uint64_t offset, uint32_t size) {
    span.place.address = term_add(e->terms, span.place.address, flat_number(e, offset));
    span.size = size;
    while (offset % span.align) span.align /= 2;
    return span;
}

SymLane read_in_two(Encoder *e, const Memory *memory, Span span, uint32_t first_size) {
    SymLane first = memory_read(e, memory, subspan(e, span, 0, first_size));
    return bytes_joined(e, first,
                        memory_read(e, memory, subspan(e, span, first_size, span.size - first_size)), span);
}

/* How far the read starts after the change. */
static Term distance_to(Encoder *e, const Memory *change, Span span) {
    return term_sub(e->terms, span.place.address, change->span.place.address);
}

static bool is_known(const Encoder *e, Term term, int64_t *number) {
    Bits bits;
    if (!term.id || !term_is_constant(e->terms, term, &bits)) return false;
    *number = bits_to_i64(bits);
    return true;
}

static Term same_object(Encoder *e, const Memory *change, Span span) {
    if (change->change == CHANGE_LAPS && !change->length.id)
        return havoc_covers(e, change->havoc, span.place.object);
    return objects_are_same(e->terms, span.place.object, change->span.place.object);
}

static bool cannot_overlap(Encoder *e, const Memory *change, Span span) {
    if (change->change == CHANGE_MERGE) return false;
    if (change->change == CHANGE_CALL)
        return term_is_true(e->terms, object_is_sealed(e->terms, span.place.object));
    if (term_is_false(e->terms, same_object(e, change, span))) return true;
    int64_t distance, length;
    if (!change->length.id) return false;
    if (span.wants & WANTS_NO_RANGES) return true;
    if (!is_known(e, distance_to(e, change, span), &distance))
        return promise_to_be_apart(change->span.alias, span.alias);
    return distance <= -(int64_t)span.size || (is_known(e, change->length, &length) && distance >= length);
}

static SymLane filled(Encoder *e, SymLane byte, Span span, bool is_padding) {
    if (!byte.bits.id) {
        SymLane bytes = undef_bytes(e, span);
        if (span.wants & WANTS_BLANKS && is_padding) bytes.bits = term_not(e->terms, bytes.bits);
        return bytes;
    }
    Span one = span;
    one.size = 1;
    SymLane part = bytes_within(e, byte, 0, one), bytes = part;
    for (uint32_t i = 1; i < span.size; i++) bytes = bytes_joined(e, bytes, part, span);
    return bytes;
}

/* What a change put in a span that lies wholly within it. The distance from a write is a constant. */
static SymLane put_there(Encoder *e, const Memory *change, Span span, Term distance) {
    int64_t offset = 0;
    bool is_fixed = is_known(e, distance, &offset);
    if (change->change == CHANGE_WRITE) return bytes_within(e, change->bytes, (uint32_t)offset, span);
    if (change->change == CHANGE_FILL) return filled(e, change->bytes, span, change->length.id);
    if (change->change == CHANGE_LAPS) return havoc_read(e, change->havoc, span);
    Span from = subspan(e, change->from, (uint64_t)offset, span.size);
    from.wants = span.wants & ~(uint32_t)WANTS_NO_CONSTANTS;
    if (!is_fixed) {
        from.place.address = term_add(e->terms, from.place.address, distance);
        while (from.align > span.align || from.align > change->span.align) from.align /= 2;
    }
    return memory_read(e, change->before, from);
}

static SymLane read_if_hit(Encoder *e, const Memory *change, Span span, Term distance, Term hits) {
    if (term_is_false(e->terms, hits)) return memory_read(e, change->before, span);
    SymLane written = put_there(e, change, span, distance);
    return term_is_true(e->terms, hits) ? written
                                        : select_lane(e, hits, written, memory_read(e, change->before, span));
}

/* When both are aligned to the read's size, the read is one whole slot of the change, or misses it. */
static SymLane read_anywhere(Encoder *e, const Memory *change, Span span, Term distance) {
    Terms *t = e->terms;
    uint32_t size = span.size, power = 1U << (31 - __builtin_clz(size));
    if (size != power) return read_in_two(e, change, span, power);
    if (span.align < size || change->span.align < size ||
        !term_is_true(t, is_aligned(e, change->length, size)))
        return read_in_two(e, change, span, size / 2);
    Term is_same = same_object(e, change, span);
    if (change->change != CHANGE_WRITE)
        return read_if_hit(e, change, span, distance,
                           term_and(t, is_same, term_ult(t, distance, change->length)));
    SymLane result = memory_read(e, change->before, span);
    for (uint32_t offset = 0; offset < change->span.size; offset += size) {
        Term hits = term_and(t, is_same, term_eq(t, distance, flat_number(e, offset)));
        result = select_lane(e, hits, bytes_within(e, change->bytes, offset, span), result);
    }
    return result;
}

static SymLane read_afresh(Encoder *e, const Memory *memory, Span span) {
    if (!memory) return initial_read(e, span);
    if (memory->change == CHANGE_MERGE) {
        SymLane first = memory_read(e, memory->before, span);
        return select_lane(e, memory->condition, first, memory_read(e, memory->otherwise, span));
    }
    if (memory->change == CHANGE_CALL) return read_after_call(e, memory->call, memory->before, memory, span);
    Term distance = memory->span.place.address.id ? distance_to(e, memory, span) : NO_TERM;
    int64_t offset, length;
    if (memory->length.id) {
        if (!is_known(e, distance, &offset) || !is_known(e, memory->length, &length))
            return read_anywhere(e, memory, span, distance);
        if (offset < 0) return read_in_two(e, memory, span, (uint32_t)-offset);
        if (offset + span.size > length) return read_in_two(e, memory, span, (uint32_t)(length - offset));
    }
    return read_if_hit(e, memory, span, distance, same_object(e, memory, span));
}

static bool hides_all_before(Encoder *e, const Memory *change, Place place) {
    if (change->change == CHANGE_LAPS && !change->length.id)
        return term_is_true(e->terms, havoc_covers(e, change->havoc, place.object));
    if (change->change != CHANGE_CALL) return false;
    FOR_EACH (match, &change->call->matches)
        if (match->moves.count || !term_is_true(e->terms, call_writes(e, match->call, place))) return false;
    return true;
}

void gather_ranges(Encoder *e, const Memory *memory, Place place, ChangedRanges *ranges) {
    Arena scratch = {0};
    IntMap seen = {0};
    VEC(const Memory *) pending = {0};
    VEC_PUSH(&scratch, &pending, memory);
    while (pending.count) {
        const Memory *change = pending.items[--pending.count];
        if (!change || intmap_get(&seen, (uintptr_t)change) || hides_all_before(e, change, place)) continue;
        intmap_put(&scratch, &seen, (uintptr_t)change, true);
        VEC_PUSH(&scratch, &pending, change->before);
        VEC_PUSH(&scratch, &pending, change->otherwise);
        if (change->length.id &&
            !term_is_false(e->terms, objects_are_same(e->terms, place.object, change->span.place.object)))
            VEC_PUSH(e->arena, ranges, (ChangedRange){change->span.place, change->length});
    }
    arena_free(&scratch);
}

static bool may_change(Encoder *e, const Memory *change, Term object) {
    if (change->change == CHANGE_MERGE) return false;
    if (change->change != CHANGE_CALL)
        return !term_is_false(e->terms, same_object(e, change, (Span){.place.object = object}));
    FOR_EACH (match, &change->call->matches) {
        if (!term_is_false(e->terms, call_reaches(e, match->call, object, MAY_WRITE))) return true;
        FOR_EACH (move, &match->moves)
            if (!term_is_false(e->terms, objects_are_same(e->terms, object, move->target_object)))
                return true;
    }
    return false;
}

bool is_changed_since(Encoder *e, const Memory *earlier, const Memory *memory, Term object) {
    Arena scratch = {0};
    IntMap seen = {0};
    VEC(const Memory *) pending = {0};
    bool is_changed = false;
    VEC_PUSH(&scratch, &pending, memory);
    while (pending.count && !is_changed) {
        const Memory *change = pending.items[--pending.count];
        if (!change || change == earlier || intmap_get(&seen, (uintptr_t)change)) continue;
        intmap_put(&scratch, &seen, (uintptr_t)change, true);
        VEC_PUSH(&scratch, &pending, change->before);
        VEC_PUSH(&scratch, &pending, change->otherwise);
        is_changed = may_change(e, change, object);
    }
    arena_free(&scratch);
    return is_changed;
}

SymLane memory_read(Encoder *e, const Memory *memory, Span span) {
    const KnownObject *known = world_known_object(e->world, span.place.object);
    if (known && term_is_true(e->terms, known->is_read_only)) memory = NULL;
    while (memory && cannot_overlap(e, memory, span)) memory = memory->before;
    const uint64_t key[] = {(uintptr_t)memory, pair_key(span.place.object.id, span.place.address.id),
                            pair_key(span.size, span.align), span.wants, (uintptr_t)span.alias};
    const SymLane *cached = strmap_get(&e->reads, (Str){(const char *)key, sizeof key});
    if (cached) return *cached;
    if (++e->read_depth > MAX_READ_DEPTH) too_large(e, "too many stores that may alias");
    check_limits(e);
    Term condition;
    SymLane cases[2], bytes;
    /* A read through a choice of pointers is a choice of reads, each of which can skip more. */
    if (pointer_has_cases(e, (SymLane){.bits = span.place.address, .object = span.place.object}, &condition,
                          cases)) {
        span.place = place_of(cases[0]);
        bytes = memory_read(e, memory, span);
        span.place = place_of(cases[1]);
        bytes = select_lane(e, condition, bytes, memory_read(e, memory, span));
    } else {
        bytes = read_afresh(e, memory, span);
    }
    e->read_depth--;
    strmap_put(e->arena, &e->reads, (Str){arena_copy(e->arena, key, 1, sizeof key), sizeof key},
               single_lane(e, bytes).lanes);
    return bytes;
}
