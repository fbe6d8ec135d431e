/* workflows/lowering/attempt.h: lowers a module and checks the text, and tries the plain lowering where that
 * is not proved. */
#pragma once

#include "workflows/lowering/compile.h"

typedef struct {
    const Compile *compile;
    const Module *input, *optimized;
    const char *assembly_name; /* what verdicts call the text */
    uint32_t step;
} LoweringTask;

typedef struct {
    Str assembly;
    Text verdicts;               /* on that text, for checker_absorb */
    double generating, checking; /* in seconds, of all the attempts */
    uint32_t function_count;
} LoweringResult;

/* The checker lends its settings, and hears nothing. */
Status lowering_attempt(Arena *arena, const LoweringTask *task, const Checker *checker,
                        LoweringResult *result, Diag *diag);
