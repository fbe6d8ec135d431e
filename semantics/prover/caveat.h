/* semantics/prover/caveat.h: what keeps a mismatch that was found from being called a miscompile. */
#pragma once

#include "semantics/encoder/encoder.h"
#include "semantics/prover/check.h"

/* Each gives the reason, in `arena`, or NULL if there is none. */

/* Why the two functions cannot be compared at all. */
const char *interface_change(Arena *arena, const Function *source, const Function *target);
/* The same for a change that rules out a proof only. */
const char *processor_change(Arena *arena, const Function *source, const Function *target);
/* Why a proof may have assumed of a callee the very promise that it is to earn. */
const char *circular_promise(Arena *arena, const Function *source, const Function *target);
/* Why a promise that this body keeps may not hold of the copy that is linked. */
const char *promise_of_one_copy(Arena *arena, const Function *source, const Function *target);
/* Why the source may be allowed what the encoding says that it is not. */
const char *encoding_caveat(Arena *arena, const Encoding *encoding);
/* Why a mismatch under the model could not be replayed. */
const char *doubt_under(const Encoding *encoding, Model *model);
/* Why the rest of the module, or what the encoding leaves out, may rule out the counterexample's input. */
const char *example_caveat(Arena *arena, const CheckOptions *options, const Encoding *encoding,
                           const Counterexample *counterexample);
/* A replay runs the bodies of callees that the encoding took as unknown. */
const char *body_caveat(Arena *arena, const Encoding *encoding, Model *model);
