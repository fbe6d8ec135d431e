/* semantics/replay/target_search.h: finds the choices under which the target behaves as claimed. */
#pragma once

#include "semantics/replay/trial.h"

/* If confirmed, the trials keep such a run. Failing that they may keep one that is undefined, which is as
 * good: by the claim, no run of the source is. */
Replay search_target(Trials *trials);
