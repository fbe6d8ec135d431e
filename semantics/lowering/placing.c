/* Finds out where the code generator put each alloca, from what the two sides do with it. */
#include "semantics/lowering/memory.h"

#include "smt/walk.h"

enum { MOST_MOVES_EACH = 6 };

static FrameObject *unplaced_in(Walk *w, Term term) {
    if (!(term_marks(w->terms, term) & MARK_UNPLACED)) return NULL;
    TermList cone = term_cone(w->arena, w->terms, &term, 1, MARK_UNPLACED);
    FOR_EACH (object, &w->frame->objects)
        if (!object->is_placed && cone_find(&cone, address_of_object(w, object)) != NOT_IN_CONE)
            return object;
    return NULL;
}

static bool move(Walk *w, FrameObject *object, int64_t offset, bool is_firm) {
    if (w->moves > MOST_MOVES_EACH * w->frame->objects.count ||
        !frame_place(w->frame, object, offset, is_firm))
        return false;
    w->moves++;
    if (!is_firm && !w->first_guess) w->first_guess = object;
    return w->starts_over = true;
}

/* So that the source's term is the machine's. */
static bool place_to_match(Walk *w, FrameObject *object, Term source, Term machine, bool is_firm) {
    Terms *t = w->terms;
    Term address = address_of_object(w, object);
    uint32_t width = term_width(t, address);
    if (term_width(t, machine) < width || term_width(t, source) < width) return false;
    Term place = term_add(
        t, term_sub(t, term_extract(t, machine, 0, width), term_extract(t, source, 0, width)), address);
    int64_t offset;
    Bits bits;
    if (w->subject->kernel)
        return term_is_constant(t, place, &bits) && move(w, object, (int64_t)bits.word, is_firm);
    return frame_offset(w, place, &offset) && move(w, object, offset, is_firm);
}

static FrameObject *guessed_at(Walk *w, int64_t offset) {
    FOR_EACH (object, &w->frame->objects)
        if (object->is_placed && !object->is_firm && !object->is_of_group && offset >= object->offset &&
            offset < object->offset + (int64_t)object->size)
            return object;
    return NULL;
}

void placing_compare(Walk *w, FlatLane source, Term machine) {
    if (w->starts_over || term_same(source.bits, machine) ||
        !(w->subject->kernel || term_marks(w->terms, machine) & MARK_FRAME))
        return;
    FrameObject *object = unplaced_in(w, source.bits);
    if (!object && source.root % ROOT_KIND_COUNT == ROOT_FRAME)
        object = &w->frame->objects.items[source.root / ROOT_KIND_COUNT];
    if (object && !object->is_firm) place_to_match(w, object, source.bits, machine, !w->subject->kernel);
}

void placing_doubt(Walk *w, Span unmatched) {
    FrameObject *object = term_same(unmatched.base, w->frame_base) ? guessed_at(w, unmatched.offset) : NULL;
    if (!object || w->starts_over || ++w->moves > MOST_MOVES_EACH * w->frame->objects.count) return;
    frame_unplace(w->frame, object);
    w->starts_over = true;
}

static bool place_by_address(Walk *w, const Path *path, FrameObject *object, const Touch *touch) {
    for (const Touch *other = path->touches; other; other = other->older)
        if (other->is_store == touch->is_store &&
            (other->span.size == touch->span.size || w->subject->kernel) &&
            (!other->reach || !touch->reach || other->reach == touch->reach) &&
            !term_same(other->span.base, w->frame_base) &&
            place_to_match(w, object, span_start(w, touch->span), span_start(w, other->span), false))
            return true;
    return false;
}

/* The oldest store of the same bytes is the likeliest. A store of just those bytes is likelier still. */
static bool place_by_value(Walk *w, const Touch *stores, FrameObject *object, const Touch *touch,
                           bool is_whole) {
    if (!stores) return false;
    if (place_by_value(w, stores->older, object, touch, is_whole)) return true;
    if (is_whole && stores->span.size != touch->span.size) return false;
    uint32_t size = touch->span.size < stores->span.size ? touch->span.size : stores->span.size;
    Term bytes = touch_bytes(w, touch, (Span){touch->span.base, touch->span.offset, size});
    Fingerprint wanted = fingerprint_of(w->logic, bytes);
    for (int64_t at = stores->span.offset; at + size <= span_end(stores->span); at += size) {
        Span part = {stores->span.base, at, size};
        Fingerprint print = fingerprint_of(w->logic, touch_bytes(w, stores, part));
        if ((is_whole ? memcmp(&print, &wanted, sizeof print) == 0
                      : term_same(bytes, touch_bytes(w, stores, part))) &&
            place_to_match(w, object, span_start(w, touch->span), span_start(w, part), false))
            return true;
    }
    return false;
}

static bool place_by_stored_address(Walk *w, const Path *path, FrameObject *object, const Touch *touch) {
    for (const Touch *other = path->touches; other; other = other->older)
        if (other->is_store && span_holds(other->span, touch->span) &&
            place_to_match(w, object, touch->value, touch_bytes(w, other, touch->span), true))
            return true;
    return false;
}

static bool place_by_touches(Walk *w, const Path *path, const Touch *touch) {
    if (!touch) return false;
    if (place_by_touches(w, path, touch->older)) return true;
    FrameObject *object = unplaced_in(w, touch->span.base),
                *named = touch->is_store ? unplaced_in(w, touch->value) : NULL;
    if (named && place_by_stored_address(w, path, named, touch)) return true;
    if (!object || place_by_address(w, path, object, touch)) return object;
    if (w->subject->kernel && path->touches && (object->is_of_group || !path->slot_stores)) {
        placing_guess_any(w, touch->span.base);
        return w->starts_over;
    }
    if (!touch->is_store) return false;
    if (named) {
        /* Neither is known, so any address of the frame that the machine has stored may be the one. */
        for (const Touch *store = path->slot_stores; store; store = store->older)
            if (term_marks(w->terms, store->value) & MARK_FRAME && store->span.size == touch->span.size &&
                place_to_match(w, object, span_start(w, touch->span), span_start(w, store->span), false))
                return true;
    }
    return place_by_value(w, path->slot_stores, object, touch, true) ||
           place_by_value(w, path->slot_stores, object, touch, false) ||
           place_by_value(w, w->argument_stores, object, touch, false);
}

void placing_survey(Walk *w, const Path *path) {
    if (!w->starts_over && !frame_is_all_placed(w->frame)) place_by_touches(w, path, path->source.touches);
}

void placing_guess(Walk *w, const Path *path, Term source) {
    FrameObject *object = w->starts_over ? NULL : unplaced_in(w, source);
    for (X86Register reg = 0; object && !path->lane && reg < X86_XMM0; reg++)
        if (reg != X86_RSP && place_to_match(w, object, source, path->cpu.registers[reg], false)) return;
}

void placing_watch(Walk *w) {
    for (X86Register reg = 0; reg < X86_XMM0 && !frame_is_all_placed(w->frame); reg++) {
        Term address = w->path->cpu.registers[reg];
        int64_t offset;
        bool is_new = reg != X86_RSP && frame_offset(w, address, &offset);
        FOR_EACH (known, &w->frame_addresses) is_new &= !term_same(*known, address);
        if (is_new) VEC_PUSH(w->arena, &w->frame_addresses, address);
    }
}

/* A kernel's objects are packed from 0 up. */
static void place_first_fit(Walk *w, FrameObject *object) {
    if (move(w, object, 0, false)) return;
    FOR_EACH (other, &w->frame->objects) {
        uint64_t end = (uint64_t)other->offset + other->size + object->align - 1;
        if (other->is_placed && move(w, object, (int64_t)(end - end % object->align), false)) return;
    }
    move(w, object, object->align > 4 ? (int64_t)object->align : 4, false);
}

void placing_guess_any(Walk *w, Term goal) {
    FrameObject *object = w->starts_over ? NULL : unplaced_in(w, goal);
    if (object && w->subject->kernel) place_first_fit(w, object);
    for (uint32_t i = w->frame_addresses.count; object && i-- > 0;)
        if (place_to_match(w, object, address_of_object(w, object), w->frame_addresses.items[i], false))
            return;
}

bool placing_retry(Walk *w) {
    FrameObject *first = w->first_guess;
    if (!first || !first->is_placed || first->is_firm ||
        ++w->moves > MOST_MOVES_EACH * w->frame->objects.count)
        return false;
    FOR_EACH (object, &w->frame->objects) {
        if (!object->is_placed || object->is_firm) continue;
        frame_unplace(w->frame, object);
        if (object != first) object->failed_offsets.count--;
    }
    w->first_guess = NULL;
    return true;
}
