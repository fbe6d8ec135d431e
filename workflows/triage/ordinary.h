/* workflows/triage/ordinary.h: further counterexamples of a pair that has one. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/reproduce/pair_copy.h"

/* The options of a further check, which may take a small part of what the first one was allowed. */
CheckOptions options_for_recheck(const CheckOptions *options, const Verdict *first);
/* Enough for a replay of a scenario like the counterexample's. */
uint64_t steps_for_replay(const Counterexample *example);
/* The scenario's counterexample for the functions of `example`, or NULL if it is none. */
const Counterexample *replayed_on(Arena *arena, const Counterexample *example, const Scenario *scenario,
                                  const CheckOptions *options);
/* A counterexample with ordinary values in the place of this one's poison and undef inputs, or NULL. */
const Counterexample *with_ordinary_values(Arena *arena, const Counterexample *example,
                                           const CheckOptions *options);
/* The same by any means. `*is_proved` if there is none. */
const Counterexample *on_ordinary_values(Arena *arena, const Counterexample *example,
                                         const CheckOptions *options, bool *is_proved);
