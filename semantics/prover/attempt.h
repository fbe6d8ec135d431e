/* semantics/prover/attempt.h: one try at an induction, under one schedule and one kind of guess. */
#pragma once

#include "semantics/prover/round.h"

typedef enum {
    ATTEMPT_FAILED,
    ATTEMPT_OPEN, /* more effort may finish it */
    ATTEMPT_UNSUPPORTED,
    ATTEMPT_PROVED,
} AttemptEnd;

/* Encodes the pair again and again, until the plan learns nothing more. Unless that gives a proof, the plan
 * says what it lacked. Arguments may be undef if `with_undef`, but for those in the set `never_undef`. */
AttemptEnd attempt_induction(Check *check, LoopPlan *plan, Effort effort, bool with_undef,
                             uint64_t never_undef, Verdict *verdict);
/* The set of the arguments that may be undef, and that a few iterations settle when they are. */
uint64_t arguments_settled_by_unrolling(Check *check);
