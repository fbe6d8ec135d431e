/* semantics/replay/compare.h: how far a target's run is from a claim, and from a run of the source. */
#pragma once

#include "semantics/replay/replay.h"

/* The claim, and its scenario with a place for each global that a run has touched. */
typedef struct {
    const Claim *claim;
    Scenario scenario;
    VEC(PlacedByte) initial; /* the scenario's bytes, by object and offset */
} Setting;

Setting setting_of(Arena *arena, const Claim *claim);
static inline uint32_t look_count(const Setting *setting) { return setting->claim->looks == 2 ? 2 : 1; }

/* Each is 0 exactly if the run shows the claimed behaviour, or the source's run allows the target's. The runs
 * have ended by themselves, and not for want of steps or of support. */
uint64_t distance_from_claim(const Setting *setting, const Run *target);
uint64_t distance_from_source(const Setting *setting, const Run *source, const Run *target);

/* Fills in the kind, and what differs, from the counterexample's two runs. */
void describe_mismatch(const Setting *setting, Counterexample *counterexample);
