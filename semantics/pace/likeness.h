/* semantics/pace/likeness.h: refinement between two trees that differ in more than flags and order. It costs
 * far more than symbol_refines, so the walk asks only where it would otherwise be stuck. */
#pragma once

#include "semantics/pace/fact.h"

bool symbol_refines_by_algebra(const Reasoner *reasoner, const Symbol *source, const Symbol *target);
/* As known_number, for a test that the target branches on. */
const Symbol *truth_by_algebra(const Reasoner *reasoner, const Symbol *test);
