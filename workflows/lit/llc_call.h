/* workflows/lit/llc_call.h: one llc command of a RUN line. It is read, kept and checked afterwards as an opt
 * command is. */
#pragma once

#include "workflows/lit/opt_call.h"

/* Whether no -mtriple, -march or -mcpu among the words names a machine that lockstep does not know. */
bool llc_target_is_known(Arena *arena, const Words *words);
/* Whether the command may write assembly that can be checked. */
bool llc_call_is_checked(Arena *arena, const OptCall *call);
/* In the command's process: lockstep's own generator. */
Status llc_call_run_own(Arena *arena, const LitContext *context, const OptCall *call, Diag *diag);
/* Runs the command again on `input`, and gives the checker the lowering of the functions in `pairing`. */
Status llc_call_check(const LitContext *context, const OptCall *call, const char *input,
                      const Pairing *pairing, Checker *checker, Diag *diag);
