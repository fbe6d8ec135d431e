/* The end of an epoch: whether both sides have left memory the same, and what is still known of it. */
#include "semantics/lowering/memory.h"

enum { MOST_KNOWN_LOADS = 24 };

static Touches stores_of(Walk *w, const Touch *touches, bool without_frame) {
    Touches stores = {0};
    for (; touches; touches = touches->older) {
        Span span = touches->span;
        bool is_in_frame = term_same(span.base, w->frame_base) && span_end(span) <= w->frame->arguments_end;
        if (touches->is_store && !(without_frame && is_in_frame)) VEC_PUSH(w->arena, &stores, touches);
    }
    return stores;
}

bool memory_agrees(Walk *w, const Touch *touches) {
    Touches source = stores_of(w, touches, false), machine = stores_of(w, w->path->touches, false);
    Span unmatched;
    Term agree = effects_agree(w, &source, &machine, &unmatched);
    if (term_is_false(w->terms, agree) || count_volatile(touches) != count_volatile(w->path->touches))
        return false;
    for (const Touch *touch = w->path->touches; touch; touch = touch->older)
        if (!touch_is_safe(w, touch, w->path->source.touches)) return false;
    return proves_each(w, agree);
}

static Term agreement_by_bytes(Walk *w, const Touches *stores) {
    Terms *t = w->terms;
    Term agree = term_bool(t, true);
    FOR_EACH (store, stores)
        for (int64_t at = (*store)->span.offset; at < span_end((*store)->span); at++) {
            Span byte = {(*store)->span.base, at, 1};
            Term same = term_eq(t, memory_exact_byte(w, w->path->source.touches, byte),
                                memory_exact_byte(w, w->path->touches, byte));
            agree = term_and(t, agree, same);
        }
    return agree;
}

void memory_demand_agreement(Walk *w, bool is_leaving) {
    Path *path = w->path;
    placing_survey(w, path);
    if (w->starts_over) return;
    Touches source = stores_of(w, path->source.touches, is_leaving),
            machine = stores_of(w, path->touches, is_leaving);
    Span unmatched = {0};
    Term agree = effects_agree(w, &source, &machine, &unmatched);
    if (unmatched.size && !proves_each(w, agree)) placing_doubt(w, unmatched);
    if (w->is_exact && term_is_false(w->terms, agree))
        agree = term_and(w->terms, agreement_by_bytes(w, &source), agreement_by_bytes(w, &machine));
    uint32_t statement = path->statement;
    for (const Touch *touch = path->touches; touch; touch = touch->older) {
        path->statement = touch->statement;
        demand(w, touch_safety(w, touch), "that the access is allowed");
    }
    path->statement = statement;
    demand(w, agree, "that memory is the same");
    if (count_volatile(path->source.touches) != count_volatile(path->touches))
        mismatch(w, "that the volatile accesses are the same");
}

static bool is_same_load(const Touch *a, const Touch *b) {
    return term_same(a->value, b->value) && span_holds(a->span, b->span);
}

static void clear_epoch(Path *path) {
    path->touches = path->slot_stores = NULL;
    path->divisions = NULL;
    path->selects = NULL;
    path->source_forks = path->missed_meetings = 0;
}

void memory_carry_over(Walk *w, const Touch *touches) {
    Path *path = w->path;
    Touches known = {0};
    const Touch *lists[] = {touches, path->touches}, *carried = NULL;
    bool has_stored = false;
    for (uint32_t side = 0; side < COUNT_OF(lists); side++)
        for (const Touch *touch = lists[side]; touch; touch = touch->older) {
            has_stored |= touch->is_store || touch->is_volatile;
            if (!touch->is_store && !touch->is_volatile && known.count < (side + 1) * MOST_KNOWN_LOADS &&
                !stores_over(w, lists[side], side == BY_SOURCE ? NULL : touch, touch->span).count)
                VEC_PUSH(w->arena, &known, touch);
        }
    for (uint32_t i = known.count; i-- > 0;) {
        Touch load = *known.items[i];
        bool is_repeated = false;
        for (uint32_t j = 0; j < i; j++) is_repeated |= is_same_load(known.items[j], &load);
        load.inst = NULL;
        if (!is_repeated) carried = touch_prepended(w, load, carried);
    }
    if (has_stored) path->memory = ++w->memory_count;
    path->source.touches = carried;
    clear_epoch(path);
}

void memory_forget(Walk *w, Path *path) {
    path->memory = ++w->memory_count;
    path->source.touches = NULL;
    clear_epoch(path);
}

const Touch *memory_known_to_both(Walk *w, const Touch *a, const Touch *b) {
    if (!a) return NULL;
    const Touch *older = memory_known_to_both(w, a->older, b);
    while (b && !(is_same_load(a, b) && a->reach == b->reach && a->is_scalar == b->is_scalar)) b = b->older;
    if (!b) return older;
    if (older == a->older && a->tag.type == b->tag.type && a->tag.offset == b->tag.offset &&
        a->root == b->root && a->align <= b->align)
        return a;
    Touch load = *a;
    if (a->tag.type != b->tag.type || a->tag.offset != b->tag.offset) load.tag = (TypeTag){0};
    if (a->root != b->root) load.root = ROOT_NONE;
    if (b->align < a->align) load.align = b->align;
    return touch_prepended(w, load, older);
}
