#include "semantics/replay/compare.h"

#include <stdlib.h>

/* A difference in how a run ends outweighs any in what it returns, and poison outweighs a wrong value. */
static const uint64_t ending_weight = (uint64_t)1 << 48;
enum { POISON_WEIGHT = 2 };

static int compare_places(const void *left, const void *right) {
    const PlacedByte *a = left, *b = right;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static const PlacedByte *find_byte(const PlacedByte *sorted, uint32_t count, const PlacedByte *place) {
    return count ? bsearch(place, sorted, count, sizeof *sorted, compare_places) : NULL;
}

Setting setting_of(Arena *arena, const Claim *claim) {
    Setting setting = {.claim = claim, .scenario = claim->scenario};
    /* So that adding an object copies the claim's array first. */
    setting.scenario.objects.capacity = setting.scenario.objects.count;
    FOR_EACH (byte, &claim->scenario.memory) VEC_PUSH(arena, &setting.initial, *byte);
    if (setting.initial.count)
        qsort(setting.initial.items, setting.initial.count, sizeof(PlacedByte), compare_places);
    return setting;
}

static PlacedByte final_byte(const Setting *setting, const Observation *seen, const PlacedByte *place) {
    const PlacedByte *found = find_byte(seen->written.items, seen->written.count, place);
    if (!found) found = find_byte(setting->initial.items, setting->initial.count, place);
    return found ? *found : (PlacedByte){.object = place->object, .offset = place->offset};
}

static const Observation *look_of(const Run *run, uint32_t look) {
    return look ? &run->seen_again : &run->seen;
}

static bool lane_allows(Lane source, Lane target) {
    if (source.state == LANE_POISON) return true;
    return target.state != LANE_POISON && bits_equal(source.bits, target.bits) &&
           (source.object == NO_OBJECT || source.object == target.object);
}

static bool byte_allows(Byte source, Byte target) {
    if (((source.data ^ target.data) | target.poison) & ~source.poison) return false;
    return source.poison || source.object == NO_OBJECT || source.object == target.object;
}

uint64_t distance_from_claim(const Setting *setting, const Run *target) {
    const Claim *claim = setting->claim;
    if (target->ending != claim->ending) return ending_weight;
    uint64_t distance = 0;
    for (uint32_t look = 0; target->ending == END_RETURN && look < look_count(setting); look++) {
        const Observation *claimed = &claim->seen[look], *seen = look_of(target, look);
        if (claimed->result.count != seen->result.count) return ending_weight;
        for (uint32_t i = 0; i < seen->result.count; i++) {
            Lane a = claimed->result.lanes[i], b = seen->result.lanes[i];
            distance += !lane_allows(a, b) || !lane_allows(b, a);
        }
        FOR_EACH (byte, &claimed->written) {
            Byte actual = final_byte(setting, seen, byte).byte;
            distance += !byte_allows(byte->byte, actual) || !byte_allows(actual, byte->byte);
        }
    }
    return distance;
}

/* The bytes that either side wrote and that the source does not allow, in order. */
typedef struct {
    uint64_t count;
    PlacedByte first;
} ByteDifferences;

static bool byte_differs(const Setting *setting, const Observation *source, const Observation *target,
                         const PlacedByte *place) {
    return !byte_allows(final_byte(setting, source, place).byte, final_byte(setting, target, place).byte);
}

static ByteDifferences differing_bytes(const Setting *setting, const Observation *source,
                                       const Observation *target) {
    ByteDifferences differences = {0};
    const Observation *const sides[] = {source, target};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        FOR_EACH (place, &sides[side]->written) {
            if (side && find_byte(source->written.items, source->written.count, place)) continue;
            if (!byte_differs(setting, source, target, place)) continue;
            if (!differences.count++ || compare_places(place, &differences.first) < 0)
                differences.first = *place;
        }
    }
    return differences;
}

static uint64_t look_distance(const Setting *setting, const Observation *source, const Observation *target) {
    if (source->result.count != target->result.count) return ending_weight;
    uint64_t distance = differing_bytes(setting, source, target).count;
    for (uint32_t i = 0; i < target->result.count; i++)
        if (!lane_allows(source->result.lanes[i], target->result.lanes[i]))
            distance += target->result.lanes[i].state == LANE_POISON ? POISON_WEIGHT : 1;
    return distance;
}

uint64_t distance_from_source(const Setting *setting, const Run *source, const Run *target) {
    if (source->ending == END_UNDEFINED) return 0;
    if (source->ending != target->ending || source->trap != target->trap) return ending_weight;
    uint64_t distance = 0;
    /* Among runs that are as close, one that agrees at first shows best that the target then varies. */
    for (uint32_t look = 0; target->ending == END_RETURN && look < look_count(setting); look++)
        distance += (3 - look) * look_distance(setting, look_of(source, look), look_of(target, look));
    return distance;
}

/* How well a lane shows the fault. One that varies in the source may differ only for want of the right draw.
 */
typedef enum { LANE_AGREES, LANE_MAY_BE_CHANCE, LANE_DIFFERS, LANE_IS_POISON } LaneEvidence;

static LaneEvidence lane_evidence(const Observation *source, const Observation *target, uint32_t lane) {
    if (lane_allows(source->result.lanes[lane], target->result.lanes[lane])) return LANE_AGREES;
    if (target->result.lanes[lane].state == LANE_POISON) return LANE_IS_POISON;
    return source->lane_varies[lane] ? LANE_MAY_BE_CHANCE : LANE_DIFFERS;
}

static void describe_byte(const Setting *setting, uint32_t look, const PlacedByte *place,
                          Counterexample *example) {
    const Observation *target = look_of(&example->target, look);
    example->kind = KIND_MEMORY;
    example->source_byte = final_byte(setting, look_of(&example->source, look), place);
    example->target_byte = final_byte(setting, target, place);
    const PlacedByte *written = find_byte(target->written.items, target->written.count, place);
    if (written && written->byte.poison & ~example->source_byte.byte.poison)
        example->poison = target->byte_origins[written - target->written.items];
}

/* False if nothing differs in this look. */
static bool describe_look(const Setting *setting, uint32_t look, Counterexample *example) {
    const Observation *source = look_of(&example->source, look), *target = look_of(&example->target, look);
    LaneEvidence best = LANE_AGREES;
    for (uint32_t i = 0; i < target->result.count && i < source->result.count; i++) {
        LaneEvidence evidence = lane_evidence(source, target, i);
        if (evidence > best) example->lane = i;
        if (evidence > best) best = evidence;
    }
    /* Where the source's choices were only sampled, the byte that the solver refuted is the surer one. */
    const Observation *claimed = &setting->claim->seen[look];
    if (best <= LANE_MAY_BE_CHANCE && example->source_choices == SOURCE_CHOICES_REFUTED_BY_SOLVER &&
        claimed->written.count && byte_differs(setting, source, target, claimed->written.items)) {
        describe_byte(setting, look, claimed->written.items, example);
    } else if (best == LANE_IS_POISON) {
        example->kind = KIND_POISON;
        example->poison = target->result.lanes[example->lane].origin;
    } else if (best != LANE_AGREES) {
        example->kind = target->lane_varies[example->lane] ? KIND_UNDEF : KIND_VALUE;
    } else {
        ByteDifferences bytes = differing_bytes(setting, source, target);
        if (!bytes.count) return false;
        describe_byte(setting, look, &bytes.first, example);
    }
    return true;
}

/* A claim also takes two looks to name two bytes, and then nothing need vary. */
static bool looks_differ(const Setting *setting, const Run *run) {
    return look_count(setting) == 2 && (look_distance(setting, &run->seen, &run->seen_again) ||
                                        look_distance(setting, &run->seen_again, &run->seen));
}

void describe_mismatch(const Setting *setting, Counterexample *counterexample) {
    const Run *source = &counterexample->source, *target = &counterexample->target;
    if (target->ending == END_UNDEFINED) {
        counterexample->kind = KIND_UB;
        counterexample->poison = target->poison;
    } else if (source->ending != END_RETURN || target->ending != END_RETURN) {
        counterexample->kind = KIND_TERMINATION;
    } else {
        counterexample->kind = KIND_VALUE;
        if (!describe_look(setting, 0, counterexample) && look_count(setting) == 2)
            describe_look(setting, 1, counterexample);
        if (counterexample->kind != KIND_POISON && looks_differ(setting, target))
            counterexample->kind = KIND_UNDEF;
    }
}
