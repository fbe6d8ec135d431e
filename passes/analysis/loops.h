/* passes/analysis/loops.h: natural loops. A Loop describes the function as it was when it was asked for, so a
 * pass that changes the control flow walks the headers, and asks again for each. */
#pragma once

#include "passes/edit/flow.h"

typedef struct {
    Block *header;
    BlockList blocks; /* those of inner loops too, in reverse postorder */
    BlockList latches;
    IntMap members;
} Loop;

/* Inner loops come first. */
BlockList loop_headers(Editor *ed);
/* NULL unless the block heads a loop. */
const Loop *loop_at(Editor *ed, const Block *header);
/* Whether the edge goes back in reverse postorder. Every cycle has such an edge, be it a natural loop or not.
 */
bool is_retreating(Editor *ed, const Block *from, const Block *to);

static inline bool loop_holds(const Loop *loop, const Block *block) { return set_has(&loop->members, block); }
bool is_invariant(const Loop *loop, const Value *value);
Instructions loop_instructions(Editor *ed, const Loop *loop);
/* Each block once: those outside that lead to the header, and those outside to which the loop leads. */
BlockList loop_entries(Editor *ed, const Loop *loop);
BlockList loop_exits(Editor *ed, const Loop *loop);
/* Whether a run that enters the loop is sure to come to the instruction in its first iteration. */
bool is_sure_to_run(Editor *ed, const Loop *loop, const Instruction *inst);

bool can_have_preheader(Editor *ed, const Loop *loop);
/* The one block that enters the loop, and does nothing else. It is made if need be. */
Block *preheader_of(Editor *ed, const Loop *loop);
bool can_dedicate_exit(Editor *ed, const Loop *loop, const Block *exit);
/* The exit if only the loop leads there, and otherwise a new block before it. */
Block *dedicated_exit(Editor *ed, const Loop *loop, Block *exit);
/* Leads all back edges through one block, if they can be. */
void merge_latches(Editor *ed, const Loop *loop);
