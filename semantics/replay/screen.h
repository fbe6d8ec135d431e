/* semantics/replay/screen.h: a first look at a scenario, to tell whether it is worth a replay. */
#pragma once

#include "semantics/replay/replay.h"

typedef enum {
    SCREEN_SHOWS_NOTHING,
    SCREEN_WANTS_STEPS, /* a run was too long */
    SCREEN_DIFFERS,     /* which only a replay can confirm */
} ScreenResult;

typedef struct {
    ScreenResult result;
    uint64_t steps; /* of the source, by their toil; 0 if it is undefined */
    uint64_t work;  /* in steps */
    /* If it differs: the scenario with only the bytes and the deeds that the runs met, and no patterns. */
    Scenario scenario;
} Screening;

/* The result lives in `arena`, and shares the scenario's arguments and deeds. */
Screening screen_scenario(Arena *arena, const Function *source, const Function *target,
                          const Scenario *scenario, uint64_t max_steps, double deadline);
