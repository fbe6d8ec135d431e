/* workflows/triage/triage.h: what a reader must know of a miscompile to tell how much it matters. */
#pragma once

#include "semantics/prover/check.h"

/* What it takes to show the miscompile: in the arguments, the initial memory, and what callees answer. */
typedef enum { NEEDS_ORDINARY_VALUES, NEEDS_POISON, NEEDS_UNDEF } InputNeed;

/* A place in the program that was compiled, from debug information. `file` is NULL if there is none. */
typedef struct {
    const char *file;
    uint32_t line, column;
} DebugLine;

/* A kind of miscompile that LLVM commits knowingly. */
typedef struct {
    const char *label; /* a short name that lasts, such as "memcpy-as-integer" */
    const char *description;
} KnownKind;

typedef struct {
    InputNeed need;
    bool need_is_proved;    /* unless ordinary: the pair is proved for ordinary values */
    const KnownKind *known; /* or NULL */
    DebugLine place;        /* of the instruction at fault, or else of the function */
} Triage;

/* `verdict` is invalid. Its counterexample gives way to one on ordinary values, or to one of no known kind,
 * if that is found. */
Triage triage_verdict(Arena *arena, const CheckOptions *options, Verdict *verdict);
/* "ordinary", "poison" or "undef". */
const char *input_need_name(InputNeed need);
/* `inst` may be NULL. */
DebugLine instruction_debug_line(Arena *arena, const Instruction *inst);
/* Where the function starts. */
DebugLine function_debug_line(Arena *arena, const Function *function);
