/* passes/transform/passes.h: the passes. Each has the file of its name, and a row in
 * passes/manager/registry.c. */
#pragma once

#include "passes/edit/flow.h"

void run_codegenprepare(Editor *ed);
void run_dce(Editor *ed);
void run_dse(Editor *ed);
void run_gvn(Editor *ed);
void run_indvars(Editor *ed);
void run_infer_address_spaces(Editor *ed);
void run_instsimplify(Editor *ed);
void run_lcssa(Editor *ed);
void run_licm(Editor *ed);
void run_loop_deletion(Editor *ed);
void run_loop_rotate(Editor *ed);
void run_loop_simplify(Editor *ed);
void run_lower_expect(Editor *ed);
void run_mem2reg(Editor *ed);
void run_memcpyopt(Editor *ed);
void run_sccp(Editor *ed);
void run_simplifycfg(Editor *ed);
void run_sroa(Editor *ed);
void run_win_eh_prepare(Editor *ed);

/* A pass over the module gets this for each of its steps. */
typedef struct ModuleStep {
    Arena *arena;
    Module *module;
    const IntMap *addressed;
    PassFaults faults;
    uint32_t number; /* of the pass's steps before it */
    StrMap *closed;  /* the names of the functions that it must leave alone */
    StrMap changed;  /* those that it has changed */
} ModuleStep;

bool may_change(const ModuleStep *step, const Function *function);
/* Finishes the editor, and notes whether it changed its function. */
void finish_function(ModuleStep *step, Editor *ed);

/* Each gives whether it changed anything, and is then run again. */
bool step_globaldce(ModuleStep *step);
bool step_inline(ModuleStep *step);
bool step_inline_all(ModuleStep *step);
