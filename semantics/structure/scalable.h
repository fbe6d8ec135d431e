/* semantics/structure/scalable.h: when a proof for one vscale holds for all larger ones. */
#pragma once

#include "ir/ir.h"

enum { TELLING_VSCALE = 4 };

/* Cut each scalable vector into vscale chunks. In such a pair the first and the last chunk depend on no
 * other, and each other only on those two and on its mirror image; and no choice of the source binds two such
 * couples. So four chunks of a counterexample, of any length, are a counterexample by themselves. */
bool chunks_are_independent(const Function *source, const Function *target);
