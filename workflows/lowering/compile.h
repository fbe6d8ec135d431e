/* workflows/lowering/compile.h: from a file to assembly, with each pass and the lowering checked. */
#pragma once

#include "workflows/lowering/tools.h"
#include "workflows/own_opt.h"

typedef struct {
    const Target *target;
    const char *input;  /* "-" for standard input */
    const Clang *clang; /* NULL if the input is IR */
    OwnOpt opt;
    uint32_t pass_work; /* if not 0, the budget of work for a pass's step, in place of the checker's own */
    GenerateOptions generate;
    bool keeps_first_lowering; /* even where it is not proved */
} Compile;

typedef struct {
    Str assembly;        /* none if a miscompile stopped the passes */
    uint32_t step_count; /* with the lowering */
    Records unproved;    /* the lowering's verdicts that are bounded or unknown */
} Compiled;

/* The verdicts go to the checker, and decide whether the assembly may be used. The status says only whether
 * the work could be done. The result lives in `arena`. */
Status compile_run(Arena *arena, const Compile *compile, Checker *checker, Compiled *compiled, Diag *diag);
