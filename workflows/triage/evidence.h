/* workflows/triage/evidence.h: what the two traces of a counterexample show. */
#pragma once

#include "semantics/replay/replay.h"
#include "workflows/triage/triage.h"

/* What the scenario holds, whether or not a run looks at it. Undef goes before poison. */
InputNeed scenario_need(const Scenario *scenario);
/* The target's step at which the mismatch shows, or NO_STEP. */
uint32_t step_at_fault(Arena *arena, const Counterexample *example);
/* The instruction that is most to blame, of either function; or NULL. */
const Instruction *instruction_at_fault(Arena *arena, const Counterexample *example);
/* Of that instruction; or else of the nearest in a trace that has one, or of the function. */
DebugLine mismatch_debug_line(Arena *arena, const Counterexample *example);

/* Whether the target shows poison, or is undefined through it, where the source is neither. */
bool mismatch_is_poison(const Counterexample *example);
/* Whether the byte that differs is one that the source leaves undef. */
bool source_leaves_undef(const Counterexample *example);
/* Whether the source was given poison, or met some on its way. */
bool source_meets_poison(const Counterexample *example);
/* Whether an address has provenance in the source and another, `*object`, in the target. */
bool mismatch_is_provenance(Arena *arena, const Counterexample *example, ObjectId *object);
bool datum_holds(Datum datum, LaneState state);
