/* workflows/lowering/blame.h: moves an error of the generator from the optimized module to the user's file.
 */
#pragma once

#include "workflows/lowering/compile.h"

/* `message` points into `optimized`. Sets an error at the best place that is known: a debug location, the
 * like instruction of the input, or its function. */
void blame_input(const Compile *compile, const Module *input, const Module *optimized, const char *message,
                 Diag *diag);
