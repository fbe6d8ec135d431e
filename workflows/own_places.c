#include "workflows/own_places.h"

#include "workflows/data.h"

static const Lane *pointer_argument(const Run *run, const Happening *happening, uint32_t index) {
    const Datum *datum = index < happening->arguments.count ? &happening->arguments.items[index] : NULL;
    bool points = datum && datum->count == 1 && datum->lanes->state == LANE_DEFINED &&
                  run_object(run, datum->lanes->object);
    return points ? datum->lanes : NULL;
}

static void move_write(const Counterexample *example, const Happening *happening, PlacedByte *write) {
    for (uint32_t i = 0; i < happening->arguments.count; i++) {
        const Lane *from = pointer_argument(&example->source, happening->partner, i);
        const Lane *to = pointer_argument(&example->target, happening, i);
        if (!from || !to || from->object != write->object) continue;
        write->offset += offset_in_object(run_object(&example->target, to->object), *to) -
                         offset_in_object(run_object(&example->source, from->object), *from);
        write->object = to->object;
        return;
    }
}

const Counterexample *with_own_places(Arena *arena, const Counterexample *example) {
    Counterexample *copy = arena_copy(arena, example, 1, sizeof *example);
    const Run *target = &example->target;
    if (!target->happenings.count) return copy;
    Happening *happenings =
        arena_copy(arena, target->happenings.items, target->happenings.count, sizeof *happenings);
    copy->target.happenings.items = happenings;
    if (example->target_happening)
        copy->target_happening = happenings + (example->target_happening - target->happenings.items);
    FOR_EACH (happening, &copy->target.happenings) {
        Deed *deed = &happening->deed;
        if (!deed->writes.count || !happening->partner ||
            deed->writes.items != happening->partner->deed.writes.items)
            continue;
        deed->writes.items = arena_copy(arena, deed->writes.items, deed->writes.count, sizeof(PlacedByte));
        FOR_EACH (write, &deed->writes) move_write(example, happening, write);
    }
    return copy;
}
