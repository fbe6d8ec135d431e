/* semantics/interpreter/shown.c: what a finished run of the source was sure to show the outside world. */
#include "semantics/interpreter/scene.h"
#include "semantics/interpreter/touch.h"

static Shown shown_if_sure(Byte byte, const Note *note, uint8_t mask, uint8_t *data) {
    *data = byte.data & mask;
    bool is_sure =
        !byte.poison && !(note->undef & mask) && !note->varies && !note->doubt && !note->is_dangling;
    return is_sure ? SHOWN_WRITTEN : SHOWN_NOTHING;
}

static const SeenObject *view_of(const Happening *happening, ObjectId object) {
    FOR_EACH (seen, &happening->scene->view)
        if (seen->object == object) return seen;
    return NULL;
}

bool callee_may_read(const Happening *happening, ObjectId object) {
    return view_of(happening, object) != NULL;
}

Shown shown_to_callee(const Run *run, const Happening *happening, ObjectId object, uint64_t offset,
                      uint8_t mask, uint8_t *data) {
    const SeenObject *seen = view_of(happening, object);
    if (!seen || stretches_hold(&seen->hidden, object, offset) ||
        (seen->is_shielded && stretches_hold(&run->noalias_stretches, object, offset)))
        return SHOWN_NOTHING;
    FOR_EACH (written, &seen->written)
        if (written->offset == offset) return shown_if_sure(written->byte, &written->note, mask, data);
    return seen->hides_unwritten || seen->fill != FILL_SCENARIO ? SHOWN_NOTHING : SHOWN_INITIAL;
}

Shown shown_by_value(const Happening *happening, uint32_t argument, uint64_t offset, uint8_t mask,
                     uint8_t *data) {
    const SeenBytes *copy = &happening->scene->passed[argument].copy;
    if (offset >= copy->count) return SHOWN_NOTHING;
    return shown_if_sure(copy->items[offset].byte, &copy->items[offset].note, mask, data);
}

Shown shown_to_caller(const Run *run, ObjectId object, uint64_t offset, uint8_t mask, uint8_t *data) {
    FOR_EACH (allocation, &run->seen.allocations)
        if (allocation->object == object && !allocation->is_reachable) return SHOWN_NOTHING;
    FOR_EACH (written, &run->seen.written)
        if (written->object == object && written->offset == offset)
            return shown_if_sure(written->byte, &run->seen.byte_notes[written - run->seen.written.items],
                                 mask, data);
    return SHOWN_INITIAL;
}

bool argument_is_sure(const Happening *happening, uint32_t argument, uint32_t lane) {
    const Note *note = &happening->scene->passed[argument].notes[lane];
    return happening->arguments.items[argument].lanes[lane].state == LANE_DEFINED && !note->varies &&
           !note->doubt;
}
