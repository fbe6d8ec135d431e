/* semantics/replay/source_search.h: looks for a run of the source that allows the target's. */
#pragma once

#include "semantics/replay/trial.h"

typedef struct {
    uint64_t place, bits;
} SteadyBits;

/* Where the source's choices were only sampled: the bits that differed in every sample. */
typedef struct {
    bool is_sampled;
    uint32_t samples;
    VEC(SteadyBits) differences;
} Steadiness;

/* Confirmed if none allows the target's kept run. The source's trials then keep the closest run, and the
 * counterexample holds only its `source_choices`. */
Replay search_source(Trials *source, Trials *target, Steadiness *steady);
/* The solver's word that no choice of the source helps is worth less when the claim is approximate. This
 * casts doubt on the differences that it may not cover, and gives a reason if that is all of them. */
const char *doubt_chance(const Setting *setting, const Steadiness *steady, const Run *target,
                         Comparison *comparison);
