#include "semantics/replay/setting.h"

#include <stdlib.h>

static int compare_places(const void *left, const void *right) {
    const PlacedByte *a = left, *b = right;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

const PlacedByte *find_byte(const PlacedByte *sorted, uint32_t count, const PlacedByte *place) {
    return count ? bsearch(place, sorted, count, sizeof *sorted, compare_places) : NULL;
}

Setting setting_of(Arena *arena, const Claim *claim) {
    Setting setting = {.claim = claim, .scenario = claim->scenario, .consensus.arena = arena};
    /* So that adding an object copies the claim's array first. */
    setting.scenario.objects.capacity = setting.scenario.objects.count;
    FOR_EACH (byte, &claim->scenario.memory) VEC_PUSH(arena, &setting.initial, *byte);
    if (setting.initial.count)
        qsort(setting.initial.items, setting.initial.count, sizeof(PlacedByte), compare_places);
    return setting;
}

const Observation *look_of(const Run *run, uint32_t look) { return look ? &run->seen_again : &run->seen; }

const Bequest *find_allocation(const Observation *seen, ObjectId id) {
    FOR_EACH (allocation, &seen->allocations)
        if (allocation->object == id) return allocation;
    return NULL;
}

bool was_freed(const Observation *seen, ObjectId id) {
    FOR_EACH (freed, &seen->freed)
        if (*freed == id) return true;
    return false;
}

FinalByte final_byte(const Setting *setting, const Observation *seen, const PlacedByte *place) {
    const PlacedByte *found = find_byte(seen->written.items, seen->written.count, place);
    if (found)
        return (FinalByte){*found, seen->byte_notes[found - seen->written.items],
                           seen->byte_origins[found - seen->written.items]};
    FinalByte unwritten = {.placed = {.object = place->object, .offset = place->offset},
                           .note.is_initial = true};
    const Bequest *allocation = find_allocation(seen, place->object);
    found = find_byte(setting->initial.items, setting->initial.count, place);
    if (allocation && allocation->is_undef)
        unwritten.note.undef = UINT8_MAX;
    else if (found && !(allocation && allocation->is_zeroed))
        unwritten.placed = *found;
    else if (place->object <= setting->scenario.objects.count)
        unwritten.placed.byte =
            pattern_byte(setting->scenario.objects.items[place->object - 1].pattern, place->offset);
    ObjectId pointee = unwritten.placed.byte.object;
    if (pointee) unwritten.note.pointee.address = setting->scenario.objects.items[pointee - 1].address;
    return unwritten;
}

bool lanes_are_same(Lane a, Lane b) {
    if (a.state == LANE_POISON || b.state == LANE_POISON) return a.state == b.state;
    return bits_equal(a.bits, b.bits) && a.object == b.object;
}

bool bytes_are_same(Byte a, Byte b) {
    return a.poison == b.poison && !((a.data ^ b.data) & ~a.poison) && (a.poison || a.object == b.object);
}

uint64_t distance_from_claimed_event(const Setting *setting, const Happening *event) {
    if (event->is_closed || event->deed.event >= setting->claim->event_arguments.count) return 0;
    Datum claimed = setting->claim->event_arguments.items[event->deed.event];
    uint64_t distance = 0;
    uint32_t at = 0;
    FOR_EACH (argument, &event->arguments)
        for (uint32_t i = 0; i < argument->count && at < claimed.count; i++)
            distance += !lanes_are_same(claimed.lanes[at++], argument->lanes[i]);
    return distance;
}

uint64_t distance_from_claimed_ending(const Setting *setting, const Run *target) {
    const Claim *claim = setting->claim;
    if (target->ending != claim->ending) return ENDING_WEIGHT;
    uint64_t distance = 0;
    for (uint32_t look = 0; run_is_seen(target) && look < look_count(setting); look++) {
        const Observation *claimed = &claim->seen[look], *seen = look_of(target, look);
        if (target->ending == END_RETURN && claimed->result.count != seen->result.count) return ENDING_WEIGHT;
        for (uint32_t i = 0; i < seen->result.count; i++)
            distance += !lanes_are_same(claimed->result.lanes[i], seen->result.lanes[i]);
        FOR_EACH (byte, &claimed->written)
            distance += !bytes_are_same(byte->byte, final_byte(setting, seen, byte).placed.byte);
    }
    return distance;
}

uint64_t distance_from_claim(const Setting *setting, const Run *target) {
    uint64_t distance = distance_from_claimed_ending(setting, target);
    FOR_EACH (happening, &target->happenings) distance += distance_from_claimed_event(setting, happening);
    return distance;
}
