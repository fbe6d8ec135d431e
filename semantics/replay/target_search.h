/* semantics/replay/target_search.h: finds the choices under which the target behaves as claimed. */
#pragma once

#include "semantics/replay/trial.h"

/* If confirmed, the trials keep such a run. Failing that they may keep one that is undefined, which is as
 * good: by the claim, no run of the source is. */
Replay search_target(Trials *trials);
/* One run under the hints or near them. The first attempts are the likeliest. */
const Run *guess_target(Trials *trials, uint32_t attempt);
