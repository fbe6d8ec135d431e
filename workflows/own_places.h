/* workflows/own_places.h: a call of the target's repeats its partner's deed, in the source's objects. */
#pragma once

#include "semantics/replay/replay.h"

/* A copy for display, in which what the target's callees write through an argument lies where that points. */
const Counterexample *with_own_places(Arena *arena, const Counterexample *example);
