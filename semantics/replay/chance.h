/* semantics/replay/chance.h: tells a difference that is real from one that only wants another choice in the
 * source. When those choices are too many to enumerate, the solver vouches that none helps. If its claim is
 * approximate, it may have meant another difference than the one that the runs show. */
#pragma once

#include "semantics/replay/trial.h"

/* Casts doubt on each difference of the counterexample's runs but those that the claim names, and that have a
 * bit which no single choice of the source changes. Gives a reason if none is left. */
const char *doubt_chance(Trials *source, Trials *target, const Counterexample *example,
                         Comparison *comparison);
