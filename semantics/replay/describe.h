/* semantics/replay/describe.h: picks the difference that shows a miscompile best. */
#pragma once

#include "semantics/replay/compare.h"

/* Fills in the kind, and what differs. The comparison is of the counterexample's two runs, and has a
 * difference without doubt. */
void describe_mismatch(Arena *arena, const Setting *setting, const Comparison *comparison,
                       Counterexample *example);
