/* tests/passes/attempt.h: runs passes with the checker beside them, in this process. An ill-formed result
 * fails the test. */
#pragma once

#include "passes/manager/manager.h"
#include "tests/semantics/harness.h"

typedef struct {
    const char *function, *pass;
    Outcome outcome;
    const char *detail; /* the reason, or for a miscompile both modules */
} Judgement;

typedef struct {
    const Module *output;
    VEC(Judgement) judgements;
} Attempt;

Attempt try_passes(Harness *harness, const Module *input, const char *passes, PassFaults faults);
/* The worst verdict that the function got, or NULL if nothing changed it. */
const Judgement *worst_for(const Attempt *attempt, Str function);
