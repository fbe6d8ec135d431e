/* cli/own_passes.h: what the command line says of lockstep's own passes. */
#pragma once

#include "cli/options.h"
#include "workflows/lowering/compile.h"

/* Answers --passes=list and --inject=list. False if neither was given. */
bool own_passes_list(Arena *arena, const Options *options, bool has_generator);
bool own_passes_are_named(const Options *options);
/* False after an error. */
bool own_passes_chosen(Arena *arena, const Options *options, OwnOpt *opt, Diag *diag);
/* The same where a generator follows, which has faults too. Unless passes are named, the level and the target
 * choose them.
 */
bool own_passes_before_lowering(Arena *arena, const Options *options, uint32_t level, Compile *compile,
                                Diag *diag);
