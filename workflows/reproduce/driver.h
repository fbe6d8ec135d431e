/* workflows/reproduce/driver.h: a program that runs both functions on a counterexample, on a real machine. */
#pragma once

#include "semantics/prover/check.h"

typedef struct {
    const char *obstacle; /* why there is no driver, or NULL */
    const char *doubt;    /* why a run may show no difference, or NULL */
    Str program, module;  /* the texts of driver.c and driver.ll */
} Driver;

/* The input may be another than the example's, if a machine would not show that one. The search for it gets
 * `options`. The driver lives in `arena`, which must not move. */
Driver driver_make(Arena *arena, const Counterexample *example, const CheckOptions *options);
