/* passes/transform/simplifycfg.h: the moves of simplifycfg. Each gives whether it changed anything, and none
 * makes or merges a loop. */
#pragma once

#include "passes/analysis/effects.h"
#include "passes/analysis/simplify.h"
#include "passes/edit/debug.h"
#include "passes/edit/flow.h"

typedef struct {
    Editor *ed;
    IntMap headers; /* the blocks to which an edge went back when the round began */
} Reshaping;

/* simplifycfg_branch.c */
bool hoist_common_code(Reshaping *reshaping, Block *block);
bool branch_to_selects(Reshaping *reshaping, Block *block);
bool join_conditions(Reshaping *reshaping, Block *block);
bool thread_known_edges(Reshaping *reshaping, Block *block);

/* simplifycfg_switch.c */
bool prune_cases(Reshaping *reshaping, Block *block);
bool switch_to_branch(Reshaping *reshaping, Block *block);
bool extend_switch(Reshaping *reshaping, Block *block);

/* Whether each phi of `to` takes the same from both. */
bool phis_agree(Editor *ed, const Block *to, const Block *a, const Block *b);
static inline bool is_dead_end(const Block *block) {
    return first_past_phis(block)->opcode == OP_UNREACHABLE;
}
