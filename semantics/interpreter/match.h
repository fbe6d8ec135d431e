/* semantics/interpreter/match.h: holds a happening of the target against those of the source's run. */
#pragma once

#include "semantics/interpreter/scene.h"

/* Fills in the partner and the fault. A call whose attributes differ from the source's takes its kind. */
void find_partner(Machine *m, Happening *happening);
