/* semantics/interpreter/progress.h: what the running functions and loops promise about coming to an end. */
#pragma once

#include "semantics/interpreter/machine.h"

typedef enum {
    PROGRESS_NOT_PROMISED,
    PROGRESS_DISPUTED, /* the LangRef and LLVM's passes do not settle whether the promise covers the cycle */
    PROGRESS_OF_LOOP,
    PROGRESS_OF_FUNCTION,
} Progress;

/* Of a run that stays for ever in the top frame's blocks that `is_in_cycle` marks, by their indices. */
Progress progress_promised(Machine *m, const bool *is_in_cycle);
