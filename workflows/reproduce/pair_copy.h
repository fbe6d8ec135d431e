/* workflows/reproduce/pair_copy.h: a pair in two modules of its own, which may be edited. */
#pragma once

#include "passes/edit/editor.h"
#include "semantics/interpreter/scenario.h"
#include "semantics/structure/side.h"

typedef struct {
    Arena *arena;
    Function *functions[SIDE_COUNT];
    IntMap copies[SIDE_COUNT], originals; /* from one Value to another, as they were before any edit */
} PairCopy;

/* The copy lives in `arena`, which must not move. False if the extracted text cannot be read back. */
bool pair_copy(Arena *arena, const Function *source, const Function *target, PairCopy *copy);
/* Each names the other pair's calls, allocas and clauses, and shares the rest. */
Scenario scenario_for_copy(Arena *arena, const PairCopy *copy, const Scenario *scenario);
Scenario scenario_for_original(Arena *arena, const PairCopy *copy, const Scenario *scenario);

/* A module that lockstep itself has printed. NULL if it is not well formed. */
Module *module_reread(Arena *arena, Str text);
Str module_printed(Arena *arena, const Module *module);
/* NULL unless the module defines a function of that name. */
Function *editable_function(const Module *module, Str name);
/* For a function that is to keep the blocks whose addresses are taken. */
Editor plain_editor(Arena *arena, Function *function);
/* To `name`, or if that is taken, to one that starts with it. */
void global_rename(Global *global, const char *name);
