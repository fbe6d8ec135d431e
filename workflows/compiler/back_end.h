/* workflows/compiler/back_end.h: the modules between the back end's passes on IR.
 *
 * The back end takes one function through all its passes before the next, and prints slowly. So the compiler
 * is run again for each pass that changes anything, and stopped after it. */
#pragma once

#include "workflows/compiler/rerun.h"

/* One pass, with those that prepare for it or cannot be told from it. */
typedef struct {
    const char *name;
    Contents modules; /* one for each of the compiler's units, as text */
} Stage;

typedef VEC(Stage) Stages;

/* There are none if the compilation ends before the back end. False after an error. */
bool back_end_stages(Arena *arena, const Rerun *rerun, Stages *stages, Diag *diag);
