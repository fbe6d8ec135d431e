/* cli/own_passes.h: what the command line says of lockstep's own passes. */
#pragma once

#include "backends/shared/fault.h"
#include "cli/options.h"
#include "workflows/own_opt.h"

/* Answers --passes=list and --inject=list. False if neither was given. */
bool own_passes_list(Arena *arena, const Options *options, bool has_generator);
bool own_passes_are_named(const Options *options);
/* False after an error. */
bool own_passes_chosen(Arena *arena, const Options *options, OwnOpt *opt, Diag *diag);
/* The same where a generator follows, which has faults too. Unless passes are named, the level chooses them.
 */
bool own_passes_before_lowering(Arena *arena, const Options *options, uint32_t level, OwnOpt *opt,
                                BackendFaults *generator_faults, Diag *diag);
