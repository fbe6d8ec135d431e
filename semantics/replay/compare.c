#include "semantics/replay/compare.h"

#include "semantics/interpreter/likeness.h"

/* An early call outweighs a later one, that how a run ends, and that all which it returns. Poison outweighs a
 * wrong value. */
static const uint64_t call_weight = (uint64_t)1 << 62;
enum { POISON_WEIGHT = 2 };

typedef struct {
    Arena *arena;
    const Setting *setting;
    const Run *source, *target;
    Comparison comparison;
} Comparer;

/* `weight` is what it adds to the distance. */
static void add(Comparer *comparer, Difference difference, uint64_t weight) {
    if (!difference.gap.bits) return;
    difference.place = hash_combine(difference.place, pair_key(difference.site, difference.look));
    VEC_PUSH(comparer->arena, &comparer->comparison.differences, difference);
    comparer->comparison.distance += weight;
}

/* Among runs that are as close, one that agrees at first shows best that the target then varies. */
static uint64_t look_weight(uint32_t look) { return 3 - look; }

static void compare_byte(Comparer *comparer, uint32_t look, const PlacedByte *place) {
    const Observation *source = look_of(comparer->source, look), *target = look_of(comparer->target, look);
    FinalByte a = final_byte(comparer->setting, source, place),
              b = final_byte(comparer->setting, target, place);
    add(comparer,
        (Difference){.site = AT_BYTE,
                     .gap = byte_gap(a.placed.byte, &a.note, b.placed.byte, &b.note),
                     .place = hash_combine(place->object, place->offset),
                     .look = look,
                     .source_byte = a.placed,
                     .target_byte = b.placed,
                     .poison = b.placed.byte.poison & ~a.placed.byte.poison ? b.origin : NULL},
        look_weight(look));
}

/* Whether the caller can read that byte on both sides. */
static bool is_compared(const Comparer *comparer, const PlacedByte *place) {
    const Scenario *scenario = &comparer->setting->scenario;
    const Observation *source = &comparer->source->seen, *target = &comparer->target->seen;
    if (place->object > scenario->objects.count) return false;
    const Object *object = &scenario->objects.items[place->object - 1];
    if (!object->makers[0] && !object->makers[1])
        return !was_freed(source, place->object) && !was_freed(target, place->object);
    const Bequest *a = find_allocation(source, place->object), *b = find_allocation(target, place->object);
    return a && b && a->is_reachable && place->offset < a->size && place->offset < b->size;
}

static void compare_memory(Comparer *comparer, uint32_t look) {
    const Observation *source = look_of(comparer->source, look), *target = look_of(comparer->target, look);
    FOR_EACH (place, &source->written)
        if (is_compared(comparer, place)) compare_byte(comparer, look, place);
    FOR_EACH (place, &target->written)
        if (is_compared(comparer, place) && !find_byte(source->written.items, source->written.count, place))
            compare_byte(comparer, look, place);
}

static void compare_result(Comparer *comparer, uint32_t look) {
    const Observation *source = look_of(comparer->source, look), *target = look_of(comparer->target, look);
    for (uint32_t i = 0; i < target->result.count; i++) {
        Lane lane = target->result.lanes[i];
        Note note = target->lane_notes[i];
        note.undef = look && !lanes_are_same(lane, comparer->target->seen.result.lanes[i]);
        bool is_poison = lane.state == LANE_POISON;
        add(comparer,
            (Difference){.site = AT_LANE,
                         .gap = lane_gap(source->result.lanes[i], &source->lane_notes[i], lane, &note),
                         .place = i,
                         .look = look,
                         .lane = i,
                         .poison = is_poison ? lane.origin : NULL},
            look_weight(look) * (is_poison ? POISON_WEIGHT : 1));
    }
}

static void add_object(Comparer *comparer, Site site, ObjectId id, uint64_t offset, Gap gap) {
    PlacedByte place = {.object = id, .offset = offset};
    Difference difference = {
        .site = site, .gap = gap, .place = id, .target_byte = {id, offset, {.poison = UINT8_MAX}}};
    difference.source_byte = final_byte(comparer->setting, &comparer->source->seen, &place).placed;
    add(comparer, difference, 1);
}

/* The first byte that neither side wrote. */
static uint64_t first_unwritten(const Comparer *comparer, ObjectId id) {
    const Observation *source = &comparer->source->seen, *target = &comparer->target->seen;
    PlacedByte place = {.object = id};
    while (find_byte(source->written.items, source->written.count, &place) ||
           find_byte(target->written.items, target->written.count, &place))
        place.offset++;
    return place.offset;
}

static void compare_objects(Comparer *comparer) {
    const Observation *source = &comparer->source->seen, *target = &comparer->target->seen;
    FOR_EACH (id, &source->freed)
        if (!was_freed(target, *id)) add_object(comparer, AT_FREEING, *id, 0, (Gap){.bits = 1});
    FOR_EACH (id, &target->freed)
        if (!was_freed(source, *id)) add_object(comparer, AT_FREEING, *id, 0, (Gap){.bits = 1});
    FOR_EACH (allocation, &source->allocations) {
        ObjectId id = allocation->object;
        if (!allocation->is_reachable || id > comparer->setting->scenario.objects.count) continue;
        const Bequest *twin = find_allocation(target, id);
        PlacedByte unwritten = {.object = id, .offset = first_unwritten(comparer, id)};
        if (!twin && comparer->target->objects.items[id - 1].is_freed)
            add_object(comparer, AT_FREEING, id, 0, (Gap){.bits = 1});
        else if (twin && twin->size < allocation->size)
            add_object(comparer, AT_BYTE, id, twin->size, (Gap){.bits = UINT8_MAX});
        else if (is_compared(comparer, &unwritten))
            compare_byte(comparer, 0, &unwritten);
    }
}

static void compare_endings(Comparer *comparer) {
    const Run *source = comparer->source, *target = comparer->target;
    if (source->ending != target->ending || source->trap != target->trap ||
        source->exception != target->exception || source->seen.result.count != target->seen.result.count) {
        add(comparer, (Difference){.site = AT_ENDING, .gap.bits = 1, .poison = target->poison},
            ENDING_WEIGHT);
        return;
    }
    for (uint32_t look = 0; run_is_seen(target) && look < look_count(comparer->setting); look++) {
        compare_result(comparer, look);
        compare_memory(comparer, look);
    }
    compare_objects(comparer);
}

static const char *doubt_at(const Run *run, const Happening *happening) {
    return happening && happening - run->happenings.items < run->sure_happenings ? NULL : run->doubt;
}

static void add_call(Comparer *comparer, const Happening *source, const Happening *target, Fault fault) {
    uint32_t event = (target ? target : source)->deed.event;
    const Happening *next = source;
    FOR_EACH (happening, &comparer->source->happenings)
        if (!next && !happening->is_closed && happening->deed.event >= event) next = happening;
    /* A closed call may have its twin anywhere in the source's run. */
    if (target && target->is_closed) next = NULL;
    if (!fault.gap.doubt && target && target->is_closed && comparer->source->cycle_has_events)
        fault.gap.doubt = "unsupported: a call that an endless source may make later";
    if (!fault.gap.doubt) fault.gap.doubt = doubt_at(comparer->source, next);
    if (!fault.gap.doubt) fault.gap.doubt = doubt_at(comparer->target, target);
    if (!fault.gap.doubt && source && comparer->source->event_count != comparer->target->event_count)
        fault.gap.doubt = source->doubt;
    uint64_t place = hash_combine(
        hash_combine(pair_key(event, fault.kind), pair_key(fault.argument, fault.lane)),
        hash_combine(pair_key(fault.source_byte.object, (uint32_t)fault.source_byte.offset), fault.rivals));
    add(comparer,
        (Difference){.site = AT_CALL,
                     .gap = fault.gap,
                     .place = place,
                     .source_happening = source,
                     .target_happening = target,
                     .call_fault = fault.kind,
                     .poison = fault.poison},
        call_weight - ENDING_WEIGHT * event - fault.argument);
}

static void compare_calls(Comparer *comparer) {
    const Run *source = comparer->source, *target = comparer->target;
    FOR_EACH (happening, &target->happenings) {
        if (!happening->fault.gap.bits) continue;
        add_call(comparer, happening->partner, happening, happening->fault);
        return;
    }
    /* A target that is undefined, or that a closed call ends, differs in its ending before all else. */
    const Happening *last =
        target->happenings.count ? &target->happenings.items[target->happenings.count - 1] : NULL;
    if (target->ending == END_UNDEFINED ||
        (target->ending == END_NEVER && last && last->is_closed && source->ending != END_NEVER))
        return;
    FOR_EACH (event, &source->happenings) {
        if (event->is_closed || event->deed.event != target->event_count) continue;
        Fault fault = {.gap = {.bits = 1, .doubt = event->doubt}, .kind = CALL_MISSING};
        const Global *callee = module_find(source->function->global.module, event->callee);
        if (!fault.gap.doubt && callee)
            fault.gap.doubt = redeclaration_doubt(comparer->arena, as_function(&callee->value),
                                                  target->function->global.module);
        add_call(comparer, event, NULL, fault);
    }
}

static bool is_quiet(const Run *run) {
    FOR_EACH (happening, &run->happenings)
        if (!happening->is_quiet) return false;
    return true;
}

/* The target may have dropped a closed call for what its module says of the callee. */
static const char *doubt_of_closed_calls(const Comparer *comparer) {
    FOR_EACH (happening, &comparer->source->happenings) {
        const Global *callee = module_find(comparer->source->function->global.module, happening->callee);
        const char *doubt = callee && happening->is_closed
                                ? redeclaration_doubt(comparer->arena, as_function(&callee->value),
                                                      comparer->target->function->global.module)
                                : NULL;
        if (doubt) return doubt;
    }
    return NULL;
}

static uint32_t count_calls(const Function *function, Str callee) {
    uint32_t count = 0;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) count += inst->call && str_equal(call_callee(inst)->name, callee);
    return count;
}

/* The target may be undefined where it does the work of a library function, which was undefined there too. */
static const char *doubt_of_replaced_calls(const Comparer *comparer) {
    if (comparer->target->ending != END_UNDEFINED) return NULL;
    FOR_EACH (happening, &comparer->source->happenings)
        if (happening->doubt && count_calls(comparer->target->function, happening->callee) <
                                    count_calls(comparer->source->function, happening->callee))
            return happening->doubt;
    return NULL;
}

static void settle_doubts(Comparer *comparer) {
    Comparison *comparison = &comparer->comparison;
    const char *general = comparer->source->doubt ? comparer->source->doubt : comparer->target->doubt;
    if (!general) general = doubt_of_closed_calls(comparer);
    if (!general) general = doubt_of_replaced_calls(comparer);
    FOR_EACH (difference, &comparison->differences)
        if (!general && difference->gap.is_of_pairing) general = difference->gap.doubt;
    bool has_sure = false;
    FOR_EACH (difference, &comparison->differences) {
        if (!difference->gap.doubt && difference->site != AT_CALL) difference->gap.doubt = general;
        has_sure |= !difference->gap.doubt;
    }
    if (!has_sure)
        comparison->doubt =
            comparison->differences.count ? comparison->differences.items[0].gap.doubt : general;
}

Comparison compare_runs(Arena *arena, const Setting *setting, const Run *source, const Run *target) {
    Comparer comparer = {.arena = arena, .setting = setting, .source = source, .target = target};
    if (source->ending == END_UNDEFINED) return comparer.comparison;
    compare_calls(&comparer);
    Comparison calls = comparer.comparison;
    /* However its atomic events were merged, a thread that runs alone must end alike. */
    if (calls.distance && calls.differences.items[0].gap.doubt && is_quiet(source) && is_quiet(target) &&
        run_has_ended(target))
        comparer.comparison = (Comparison){0};
    if (!comparer.comparison.distance) compare_endings(&comparer);
    if (!comparer.comparison.distance) comparer.comparison = calls;
    settle_doubts(&comparer);
    return comparer.comparison;
}

uint64_t call_progress(const Comparison *comparison) {
    bool parts_at_call = comparison->differences.count && comparison->differences.items[0].site == AT_CALL;
    return parts_at_call ? 1 + call_weight - comparison->distance : UINT64_MAX;
}

bool run_varies(Arena *arena, const Setting *setting, const Run *run) {
    if (look_count(setting) < 2) return false;
    Run swapped = *run;
    swapped.seen = run->seen_again;
    swapped.seen_again = run->seen;
    Comparer comparer = {.arena = arena, .setting = setting, .source = run, .target = &swapped};
    compare_endings(&comparer);
    FOR_EACH (place, &run->seen.written)
        comparer.comparison.distance +=
            !bytes_are_same(place->byte, final_byte(setting, &run->seen_again, place).placed.byte);
    return comparer.comparison.distance;
}
