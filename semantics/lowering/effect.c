/* Compares two lists of stores by the bytes that they leave, so that merged, split, dead and reordered stores
 * need no solver. */
#include "semantics/lowering/memory.h"

#include <stdlib.h>

typedef struct {
    Term base;
    int64_t offset;
    uint32_t age; /* 0 for the newest store */
    const Touch *store;
} LastByte;

typedef VEC(LastByte) LastBytes;

/* Bytes that one store of each side is the last to write. */
typedef struct {
    Span span;
    LastByte source, machine;
} SharedBytes;

Term touch_bytes(Walk *w, const Touch *touch, Span part) {
    return term_extract(w->terms, touch->value, 8 * (uint32_t)(part.offset - touch->span.offset),
                        8 * part.size);
}

static int compare_places(const LastByte *a, const LastByte *b) {
    if (a->base.id != b->base.id) return a->base.id < b->base.id ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static int compare_bytes(const void *first, const void *second) {
    const LastByte *a = first, *b = second;
    int order = compare_places(a, b);
    return order ? order : (a->age > b->age) - (a->age < b->age);
}

static LastBytes last_bytes(Arena *arena, const Touches *stores) {
    LastBytes all = {0};
    for (uint32_t age = 0; age < stores->count; age++) {
        const Touch *store = stores->items[age];
        for (uint32_t i = 0; i < store->span.size; i++)
            if (!(store->idle_bytes >> i & 1))
                VEC_PUSH(arena, &all, (LastByte){store->span.base, store->span.offset + i, age, store});
    }
    if (all.count) qsort(all.items, all.count, sizeof *all.items, compare_bytes);
    uint32_t kept = 0;
    FOR_EACH (byte, &all)
        if (!kept || compare_places(byte, &all.items[kept - 1])) all.items[kept++] = *byte;
    all.count = kept;
    return all;
}

static bool order_matters(Walk *w, const SharedBytes *newer, const SharedBytes *older) {
    return newer->source.age < older->source.age && newer->machine.age > older->machine.age &&
           !term_is_true(w->terms, newer->source.store->excuse) &&
           !spans_are_apart(w, newer->span, older->span);
}

static Term compare(Walk *w, Arena *arena, const LastBytes *source, const LastBytes *machine,
                    Span *unmatched) {
    Terms *t = w->terms;
    VEC(SharedBytes) runs = {0};
    Term agree = term_bool(t, true);
    uint32_t next = 0;
    FOR_EACH (byte, source) {
        int order = next < machine->count ? compare_places(byte, &machine->items[next]) : -1;
        if (order < 0) {
            agree = term_and(t, agree, byte->store->excuse);
            if (!term_is_false(t, agree)) continue;
            *unmatched = (Span){byte->base, byte->offset, 1};
            return agree;
        }
        if (order > 0) continue;
        SharedBytes *last = runs.count ? &runs.items[runs.count - 1] : NULL;
        const LastByte *twin = &machine->items[next++];
        if (last && last->source.store == byte->store && last->machine.store == twin->store &&
            span_end(last->span) == byte->offset)
            last->span.size++;
        else
            VEC_PUSH(arena, &runs, (SharedBytes){{byte->base, byte->offset, 1}, *byte, *twin});
    }
    if (next < machine->count) return term_bool(t, false);
    FOR_EACH (run, &runs) {
        FOR_EACH (other, &runs)
            if (order_matters(w, run, other)) return term_bool(t, false);
        Term same = term_eq(t, touch_bytes(w, run->source.store, run->span),
                            touch_bytes(w, run->machine.store, run->span));
        if (!term_is_true(t, same)) *unmatched = run->span;
        agree = term_and(t, agree, term_or(t, run->source.store->excuse, same));
    }
    return agree;
}

Term effects_agree(Walk *w, const Touches *source, const Touches *machine, Span *unmatched) {
    if (!source->count && !machine->count) return term_bool(w->terms, true);
    Arena scratch = {0};
    LastBytes of_source = last_bytes(&scratch, source), of_machine = last_bytes(&scratch, machine);
    Term agree = compare(w, &scratch, &of_source, &of_machine, unmatched);
    arena_free(&scratch);
    return agree;
}
