/* workflows/stock_opt.h: runs an LLVM opt, and checks every change between its input and its output. */
#pragma once

#include "workflows/checker.h"
#include "workflows/pairs.h"

typedef struct {
    const char *program;
    Words flags;
    const char *input_path;
    const char *steps_folder; /* where the module after each step is written, or NULL */
    const Pairing *pairing;
} StockOpt;

typedef struct {
    Str output;          /* the module that opt wrote, as text */
    uint32_t step_count; /* the passes that changed it */
} StockOptResult;

/* STATUS_OK if opt ran to its end and every step got its verdicts, whatever they are; otherwise there is an
 * error in `diag`, and the steps before it have been checked. The output lives in `arena`. */
Status stock_opt_run(Arena *arena, const StockOpt *opt, Checker *checker, StockOptResult *result, Diag *diag);
