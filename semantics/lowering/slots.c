/* The bytes of a frame that only the machine has. */
#include "semantics/lowering/frame.h"

static int64_t end_of(const Terms *terms, const Slot *slot) {
    return slot->offset + term_width(terms, slot->value) / 8;
}

static Slot part_of(Terms *terms, const Slot *slot, int64_t start, int64_t end) {
    return (Slot){start, term_extract(terms, slot->value, 8 * (uint32_t)(start - slot->offset),
                                      8 * (uint32_t)(end - start))};
}

static Slots replaced(Arena *arena, Terms *terms, Slots slots, int64_t start, int64_t end, Term value) {
    Slot *items = NEW_ARRAY(arena, Slot, slots.count + 2);
    uint32_t count = 0;
    FOR_EACH (slot, &slots) {
        int64_t last = end_of(terms, slot);
        if (slot->offset < start)
            items[count++] = last <= start ? *slot : part_of(terms, slot, slot->offset, start);
    }
    if (value.id) items[count++] = (Slot){start, value};
    FOR_EACH (slot, &slots) {
        int64_t last = end_of(terms, slot);
        if (last > end) items[count++] = slot->offset >= end ? *slot : part_of(terms, slot, end, last);
    }
    return (Slots){items, count};
}

Slots slots_with(Arena *arena, Terms *terms, Slots slots, int64_t offset, Term value) {
    return replaced(arena, terms, slots, offset, offset + term_width(terms, value) / 8, value);
}

Slots slots_without(Arena *arena, Terms *terms, Slots slots, int64_t start, int64_t end) {
    FOR_EACH (slot, &slots)
        if (slot->offset < end && end_of(terms, slot) > start)
            return replaced(arena, terms, slots, start, end, NO_TERM);
    return slots;
}

Term slots_read(Terms *terms, Slots slots, int64_t offset, uint32_t size) {
    FOR_EACH (slot, &slots) {
        if (slot->offset > offset) break;
        int64_t last = end_of(terms, slot);
        if (last > offset)
            return part_of(terms, slot, offset, last < offset + size ? last : offset + size).value;
    }
    return NO_TERM;
}
