/* To read or write a vector's lane by a variable index, x86-64 code puts the vector in its slots. */
#include "semantics/lowering/memory.h"

#include "smt/facts.h"

enum { MOST_LANE_OFFSETS = 64 };

/* The offsets that an access may have, if it picks a lane of a vector that the machine has put in its slots.
 */
static uint32_t lane_offsets(Walk *w, X86Access access, int64_t *offsets) {
    if (!(term_marks(w->terms, access.address) & MARK_FRAME)) return 0;
    Span span = span_at(w, access.address, access.size);
    Wide possible = possible_bits(w->terms, term_sub(w->terms, span.base, w->frame_base));
    if (!possible || possible >= MOST_LANE_OFFSETS) return 0;
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older)
        if (term_marks(w->terms, touch->span.base) & MARK_UNPLACED) return 0;
    uint32_t count = 0;
    for (uint32_t index = 0; index <= possible; index++) {
        if (index & ~possible) continue;
        for (uint32_t i = 0; i < access.size; i++)
            if (frame_is_shared(w->frame, span.offset + index + i)) return 0;
        offsets[count++] = span.offset + index;
    }
    return count;
}

static X86Access access_at(Walk *w, X86Access access, int64_t offset) {
    access.address = term_add(w->terms, w->frame_base, number(w, offset));
    return access;
}

bool lane_pick_load(Walk *w, X86Access access, Term *value) {
    int64_t offsets[MOST_LANE_OFFSETS];
    uint32_t count = lane_offsets(w, access, offsets);
    for (uint32_t i = 0; i < count; i++) {
        X86Access one = access_at(w, access, offsets[i]);
        Term lane = code_load(w, one, (Touch){0});
        *value = i ? term_ite(w->terms, term_eq(w->terms, access.address, one.address), lane, *value) : lane;
    }
    return count;
}

bool lane_pick_store(Walk *w, X86Access access, Term value) {
    int64_t offsets[MOST_LANE_OFFSETS];
    uint32_t count = lane_offsets(w, access, offsets);
    for (uint32_t i = 0; i < count; i++) {
        X86Access one = access_at(w, access, offsets[i]);
        Term old = code_load(w, one, (Touch){0});
        code_store(
            w, one,
            (Touch){.value = term_ite(w->terms, term_eq(w->terms, access.address, one.address), value, old)});
    }
    return count;
}
