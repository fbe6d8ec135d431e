/* cli/own_passes.h: what the command line says of lockstep's own passes. */
#pragma once

#include "cli/options.h"
#include "workflows/own_opt.h"

/* Answers --passes=list and --inject=list. False if neither was given. */
bool own_passes_list(Arena *arena, const Options *options);
/* False after an error. */
bool own_passes_chosen(Arena *arena, const Options *options, OwnOpt *opt, Diag *diag);
