/* workflows/stock_opt.h: runs an LLVM opt, and checks every change between its input and its output. */
#pragma once

#include "workflows/steps.h"

typedef struct {
    const char *program;
    Words flags;
    const char *input_path;
    const char *steps_folder; /* where the module after each step is written, or NULL */
    const Pairing *pairing;
} StockOpt;

/* STATUS_OK if opt ran to its end and every step got its verdicts, whatever they are; otherwise there is an
 * error in `diag`, and the steps before it have been checked. The output lives in `arena`. */
Status stock_opt_run(Arena *arena, const StockOpt *opt, Checker *checker, OptResult *result, Diag *diag);
