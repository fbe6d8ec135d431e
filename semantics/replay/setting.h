/* semantics/replay/setting.h: the claim that is being replayed, what a run shows at its end, and how far that
 * is from what was claimed. */
#pragma once

#include "semantics/replay/replay.h"

/* A difference in how a run ends outweighs any in what it returns. */
#define ENDING_WEIGHT (UINT64_C(1) << 40)

/* The claim, and its scenario with a place for each global that a run has touched. */
typedef struct {
    const Claim *claim;
    Scenario scenario;
    Consensus consensus;
    VEC(PlacedByte) initial;  /* the scenario's bytes, by object and offset */
    const Value *unpaired[2]; /* the makers of two objects that met in one place, and lack a common id */
} Setting;

Setting setting_of(Arena *arena, const Claim *claim);
static inline uint32_t look_count(const Setting *setting) { return setting->claim->looks == 2 ? 2 : 1; }
static inline bool run_has_ended(const Run *run) {
    return run->ending != END_OUT_OF_STEPS && run->ending != END_UNSUPPORTED;
}
static inline bool run_is_seen(const Run *run) {
    return run->ending == END_RETURN || run->ending == END_UNWIND;
}

typedef struct {
    PlacedByte placed;
    Note note;
    const PoisonOrigin *origin;
} FinalByte;

const Observation *look_of(const Run *run, uint32_t look);
/* Each gives NULL for none. */
const PlacedByte *find_byte(const PlacedByte *sorted, uint32_t count, const PlacedByte *place);
const Bequest *find_allocation(const Observation *seen, ObjectId id);
bool was_freed(const Observation *seen, ObjectId id);
/* What a run leaves at that place, written or not. */
FinalByte final_byte(const Setting *setting, const Observation *seen, const PlacedByte *place);
bool lanes_are_same(Lane a, Lane b);
bool bytes_are_same(Byte a, Byte b);

/* Each is 0 exactly if the run shows what was claimed: of one event's arguments; of its ending; of all. */
uint64_t distance_from_claimed_event(const Setting *setting, const Happening *event);
uint64_t distance_from_claimed_ending(const Setting *setting, const Run *target);
uint64_t distance_from_claim(const Setting *setting, const Run *target);
