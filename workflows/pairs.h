/* workflows/pairs.h: finds the functions to compare. The jobs live in `arena`, and refer to the modules. */
#pragma once

#include "workflows/job.h"
#include "workflows/process.h"

typedef struct {
    const char *source_name, *target_name; /* NULL for the defaults */
    Words only;                            /* if there are any, other functions are left out */
    bool is_intraprocedural, is_bidirectional;
    bool is_silent; /* on the functions that it is right to leave out */
} Pairing;

/* @src with @tgt, and each @srcX with @tgtX. False after an error, which finding nothing is. */
bool pairs_in_module(Arena *arena, const Module *module, const Pairing *pairing, Jobs *jobs, Diag *diag);
/* The functions of one name. Those that it is right to leave out are named on standard error. */
bool pairs_across(Arena *arena, const Module *before, const Module *after, const Pairing *pairing, Jobs *jobs,
                  Diag *diag);

/* NULL unless the module defines the function. */
const Function *module_definition(const Module *module, Str name);
/* The same for a name as the user typed it, with or without its @. NULL after an error. */
const Function *definition_named(const Module *module, const char *name, Diag *diag);
/* NULL, with an error, unless the module defines exactly one function. */
const Function *only_definition(const Module *module, Diag *diag);
bool pairing_selects(const Pairing *pairing, Str name);
/* Whether a pass that ran on `scope`, as in a PassRun, may have changed a function that is selected. */
bool pairing_meets_scope(const Pairing *pairing, Str scope);
/* False, with an error, if the module defines no function of one of the names in `only`. */
bool pairing_fits(const Pairing *pairing, const Module *module, Diag *diag);
/* Whether other modules may rely on finding the definition here. */
bool global_is_exported(const Global *global);
