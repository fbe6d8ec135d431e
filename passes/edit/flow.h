/* passes/edit/flow.h: changes to the control flow that keep the phis right. */
#pragma once

#include "passes/edit/make.h"

static inline bool is_jump(const Instruction *inst) {
    return inst->opcode == OP_BR && inst->operands.count == 1;
}
static inline bool is_branch(const Instruction *inst) {
    return inst->opcode == OP_BR && inst->operands.count == 3;
}
static inline Value *incoming(const Instruction *phi, const Block *from) {
    return (Value *)phi_value_from(phi, from);
}
void add_incoming(Editor *ed, Instruction *phi, Value *value, Block *from);
bool list_holds(const BlockList *list, const Block *block);

/* Each tells the phis of `to`, and leaves the terminator to the caller. */
void forget_edge(Editor *ed, const Block *from, const Block *to);
/* The new edge brings what the one from `model` does. */
void copy_edge(Editor *ed, Block *from, const Block *model, const Block *to);

/* Where a branch or a switch goes for an integer constant. */
Block *successor_for(const Instruction *last, const Value *chooser);
/* Of a branch or a select, with their weights. The condition is left to the caller. */
void swap_arms(Editor *ed, Instruction *inst);
/* The terminator becomes a jump to one of its successors. */
void jump_instead(Editor *ed, Block *block, Block *to);
/* `unreachable` takes the place of the instruction and of all that follows it. */
void cut_off(Editor *ed, Instruction *first);
/* These two give whether they did anything. */
bool fold_terminator(Editor *ed, Block *block);
bool merge_into_predecessor(Editor *ed, Block *block);
bool remove_unreachable_blocks(Editor *ed);

/* Moves the instruction and all that follows it to a new block, to which the old one jumps. */
Block *split_before(Editor *ed, Instruction *first, const char *suffix);
/* Whether the edges from there can be led through a new block. */
bool can_split_edge(const Block *from, const Block *to);
/* Leads all edges from these blocks through a new one. */
Block *split_edges(Editor *ed, const BlockList *froms, Block *to, const char *suffix);

/* A copy at the end of `block`, whose operands are replaced as far as `map` says, and which is added to it.
 */
Instruction *append_copy(Editor *ed, IntMap *map, const Instruction *inst, Block *block,
                         Instruction *position, const char *suffix);
Value *mapped(const IntMap *map, const Value *value);
/* Copies the blocks, of any function, to after `neighbour`. Edges among them lead to the copies. */
BlockList copy_blocks(Editor *ed, IntMap *map, const BlockList *blocks, const Block *neighbour,
                      const char *suffix);
