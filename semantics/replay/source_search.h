/* semantics/replay/source_search.h: looks for a run of the source that allows the target's. */
#pragma once

#include "semantics/replay/trial.h"

/* Confirmed if none allows the target's kept run. The source's trials then keep the closest run, and the
 * counterexample holds only its `source_choices`. */
Replay search_source(Trials *source, Trials *target);
