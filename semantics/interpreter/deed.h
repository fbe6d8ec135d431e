/* semantics/interpreter/deed.h: carries out what a callee does, as far as it legally can. */
#pragma once

#include "semantics/interpreter/scene.h"

/* Does all of `wish` that the happening's routes allow, and keeps that as its deed. `wish` may be NULL. The
 * fate is left to the caller. */
bool carry_out(Machine *m, Happening *happening, const Deed *wish);
/* Does in the target what the partner's callee did in the source. */
bool follow_partner(Machine *m, Happening *happening);
/* A set of Act. */
uint32_t acts_through(const Deed *deed, uint32_t argument);
