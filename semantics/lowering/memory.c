#include "semantics/lowering/memory.h"

#include "smt/cases.h"

enum { MOST_TOUCHES = 1200 };

static const Touch **list_of(Walk *w, Toucher side) {
    return side == BY_SOURCE ? &w->path->source.touches : &w->path->touches;
}

Touch *touch_prepended(Walk *w, Touch touch, const Touch *older) {
    touch.depth = older ? older->depth + 1 : 1;
    if (touch.depth > MOST_TOUCHES) not_modelled(w, "so many accesses with no meeting of the two sides");
    touch.older = older;
    return arena_copy(w->arena, &touch, 1, sizeof touch);
}

/* From `newest` down to `oldest`, which is left out. */
Touches stores_over(Walk *w, const Touch *newest, const Touch *oldest, Span span) {
    Touches stores = {0};
    for (const Touch *touch = newest; touch != oldest; touch = touch->older)
        if (touch->is_store && !spans_are_apart(w, span, touch->span)) VEC_PUSH(w->arena, &stores, touch);
    return stores;
}

bool proves_each(Walk *w, Term goal) {
    if (term_is_constant(w->terms, goal, NULL)) return term_is_true(w->terms, goal);
    TermList parts = goal_conjuncts(w->arena, w->terms, goal);
    FOR_EACH (part, &parts)
        if (!proves(w->logic, w->path->facts, *part, TRY_FIRMLY)) return false;
    return true;
}

/* One load, as its bytes are found. */
typedef struct {
    Walk *walk;
    Toucher side;
    Span span;
    Term bytes[MOST_SPAN_BYTES], poison;
    uint32_t open;
} Reading;

static bool wants(const Reading *r, Span part) {
    for (int64_t at = part.offset; at < span_end(part); at++)
        if (!r->bytes[at - r->span.offset].id) return true;
    return false;
}

static void take_from(Reading *r, const Touch *touch) {
    Span part = spans_meet(r->span, touch->span);
    if (!wants(r, part)) return;
    if (touch->is_store) r->poison = term_or(r->walk->terms, r->poison, touch->poison);
    for (int64_t at = part.offset; at < span_end(part); at++) {
        Term *byte = &r->bytes[at - r->span.offset];
        if (byte->id) continue;
        *byte = touch_bytes(r->walk, touch, (Span){part.base, at, 1});
        r->open--;
    }
}

static void read_constant(Reading *r) {
    const GpuLaunch *launch = r->walk->gpu_world.launch;
    Touch fixed = {.span = r->span,
                   .value = launch ? gpu_launch_bytes(launch, span_start(r->walk, r->span), r->span.size)
                                   : NO_TERM};
    if (fixed.value.id) take_from(r, &fixed);
    const Global *global = global_at(r->walk, r->span.base);
    if (!global || !global->is_constant || !global_has_final_initializer(global) || r->span.offset < 0)
        return;
    for (uint32_t i = 0; i < r->span.size; i++) {
        Term byte;
        if (!flat_initial_byte(&r->walk->flat, global, (uint64_t)r->span.offset + i, &byte)) continue;
        r->bytes[i] = byte;
        r->open--;
    }
}

/* Back to the first store that may be in the way. */
static void read_own(Reading *r) {
    for (const Touch *touch = (*list_of(r->walk, r->side))->older; touch && r->open; touch = touch->older) {
        if (touch->is_volatile && spans_meet(touch->span, r->span).size && !touch->is_store) continue;
        if (term_same(touch->span.base, r->span.base))
            take_from(r, touch);
        else if (touch->is_store && !spans_are_apart(r->walk, r->span, touch->span))
            return;
    }
}

/* The source's load then has bytes of its own, which the machine's memory need not hold. */
static bool was_given_excused_bytes(const Walk *w, const Touches *stores, Span span) {
    FOR_EACH (store, stores) {
        if (!term_same((*store)->span.base, span.base)) return false;
        if (!term_is_false(w->terms, (*store)->excuse)) return true;
    }
    return false;
}

/* A load of the other side gives the same bytes if it came after the same stores. */
static void read_other(Reading *r) {
    Walk *w = r->walk;
    for (const Touch *load = *list_of(w, !r->side); load && r->open; load = load->older) {
        Span part = spans_meet(r->span, load->span), unmatched;
        if (load->is_store || load->is_volatile || !wants(r, part)) continue;
        Touches own = stores_over(w, *list_of(w, r->side), NULL, part),
                theirs = stores_over(w, load, NULL, part);
        if (r->side == BY_MACHINE && was_given_excused_bytes(w, &theirs, part)) continue;
        if (proves_each(w, r->side == BY_SOURCE ? effects_agree(w, &own, &theirs, &unmatched)
                                                : effects_agree(w, &theirs, &own, &unmatched)))
            take_from(r, load);
    }
}

Term memory_initial_byte(Walk *w, uint32_t memory, Term address) {
    return term_apply(w->terms, term_shared_symbol(w->terms, "memory", memory, 8), &address, 1);
}

Term memory_exact_byte(Walk *w, const Touch *touches, Span byte) {
    Terms *t = w->terms;
    Term address = span_start(w, byte), value = memory_initial_byte(w, w->path->memory, address);
    Touches stores = stores_over(w, touches, NULL, byte);
    for (uint32_t i = stores.count; i-- > 0;) {
        const Touch *store = stores.items[i];
        for (int64_t at = store->span.offset; at < span_end(store->span); at++) {
            Span written = {store->span.base, at, 1};
            value = term_ite(t, term_eq(t, address, span_start(w, written)), touch_bytes(w, store, written),
                             value);
        }
    }
    return value;
}

static Term assembled(Reading *r) {
    Walk *w = r->walk;
    Term value = NO_TERM;
    for (uint32_t i = 0, size; i < r->span.size; i += size) {
        Term part = r->bytes[i];
        size = 1;
        if (!part.id && w->is_exact) {
            part = memory_exact_byte(w, *list_of(w, r->side), (Span){r->span.base, r->span.offset + i, 1});
        } else if (!part.id) {
            while (i + size < r->span.size && !r->bytes[i + size].id) size++;
            part = fresh(w, 8 * size);
        }
        value = value.id ? term_concat(w->terms, part, value) : part;
    }
    return value;
}

uint32_t count_volatile(const Touch *touches) {
    uint32_t count = 0;
    for (; touches; touches = touches->older) count += touches->is_volatile;
    return count;
}

static bool is_like(const Touch *a, const Touch *b) {
    return a->is_store == b->is_store && spans_meet(a->span, b->span).size;
}

/* The source's volatile access that the machine's stands for, or NULL. Plain ones before it go first. */
static const Touch *volatile_twin(const Walk *w, const Touch *touch) {
    uint32_t count = count_volatile(w->path->source.touches),
             done = count ? count_volatile(w->path->touches) : 0;
    if (done >= count) return NULL;
    const Touch *twin = w->path->source.touches;
    while (!twin->is_volatile || --count > done) twin = twin->older;
    if (!is_like(twin, touch) || twin->span.size != touch->span.size ||
        twin->span.offset != touch->span.offset)
        return NULL;
    bool is_owed = false;
    for (const Touch *other = twin->older; other; other = other->older)
        is_owed |= other->inst && !other->is_volatile && is_like(other, touch);
    for (const Touch *own = w->path->touches; own; own = own->older)
        is_owed &= own->is_volatile || !is_like(own, touch);
    return is_owed ? NULL : twin;
}

static void settle_span(Walk *w, Toucher side, Touch *touch) {
    touch->span = span_aligned_with(w, *list_of(w, side), *list_of(w, !side), touch->span);
    if (!touch->poison.id) touch->poison = term_bool(w->terms, false);
    if (!touch->excuse.id) touch->excuse = touch->poison;
}

/* The source's load is listed before it is read, as its own tag tells it from the stores. */
Touch memory_load(Walk *w, Toucher side, Touch touch) {
    settle_span(w, side, &touch);
    const Touch *twin = side == BY_MACHINE ? volatile_twin(w, &touch) : NULL;
    Reading r = {
        .walk = w, .side = side, .span = touch.span, .poison = touch.poison, .open = touch.span.size};
    const Touch **list = list_of(w, side);
    Touch *listed = touch_prepended(w, touch, *list);
    *list = listed;

    if (twin || touch.is_volatile) {
        listed->value = twin ? twin->value : fresh(w, 8 * touch.span.size);
        listed->is_volatile = true;
        return *listed;
    }
    read_constant(&r);
    read_own(&r);
    if (!w->is_exact) read_other(&r);
    listed->value = assembled(&r);
    listed->poison = r.poison;
    return *listed;
}

void memory_know(Walk *w, Touch load) {
    load.poison = load.excuse = term_bool(w->terms, false);
    w->path->source.touches = touch_prepended(w, load, w->path->source.touches);
}

static uint64_t idle_bytes_of(Walk *w, const Touch *touches, const Touch *store) {
    uint64_t idle = 0;
    for (const Touch *load = touches; load; load = load->older) {
        Span part = spans_meet(load->span, store->span);
        if (load->is_store || load->is_volatile || !part.size) continue;
        Touches before = stores_over(w, load, NULL, part);
        if (was_given_excused_bytes(w, &before, part)) break;
        for (int64_t at = part.offset; at < span_end(part); at++) {
            Span byte = {part.base, at, 1};
            if (term_same(touch_bytes(w, load, byte), touch_bytes(w, store, byte)) &&
                !stores_over(w, touches, load, byte).count)
                idle |= UINT64_C(1) << (at - store->span.offset);
        }
        break;
    }
    return idle;
}

void memory_store(Walk *w, Toucher side, Touch touch) {
    settle_span(w, side, &touch);
    touch.is_store = true;
    const Touch **list = list_of(w, side);
    const Touch *twin = side == BY_MACHINE ? volatile_twin(w, &touch) : NULL;
    if (twin)
        demand(w, term_or(w->terms, twin->excuse, term_eq(w->terms, twin->value, touch.value)),
               "that the same value is stored");
    touch.is_volatile |= twin != NULL;
    if (!term_is_true(w->terms, touch.excuse) && !touch.is_volatile)
        touch.idle_bytes = idle_bytes_of(w, *list, &touch);
    *list = touch_prepended(w, touch, *list);
}
