/* smt/enumerate.h: decides a goal of few bits by trying every input. For products and divisions that is far
 * cheaper than a decision diagram. */
#pragma once

#include "smt/answer.h"

/* Takes its cost from `work`, in a diagram's steps. Unknown, at no cost, if that is too little or the goal
 * applies a function. A model lives in `arena`. */
Answer enumerate(Arena *arena, Terms *terms, Term goal, uint64_t *work);
