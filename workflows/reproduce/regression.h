/* workflows/reproduce/regression.h: a lit test that fails for as long as a pass makes the target. */
#pragma once

#include "workflows/job.h"

/* `before` is the text of the source's module. */
Str regression_test(Arena *arena, const Job *job, const Function *source, const Function *target, Str before);
