/* semantics/interpreter/sight.h: whether the target shows a callee what the source did. */
#pragma once

#include "semantics/interpreter/scene.h"

/* Compares the arguments, which have the same shapes, and then the source's view with the running target's
 * memory. A fault that is sure comes before one that is in doubt. */
Fault compare_sights(Machine *m, const Happening *source, const Happening *target);
