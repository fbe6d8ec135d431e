/* workflows/reproduce/reduce_moves.h: the edits that are worth a try. An edit of one side alone easily makes
 * a mismatch of its own, so each does the same to partners, or touches only what neither run needs for the
 * fault. */
#pragma once

#include "passes/edit/flow.h"
#include "workflows/reproduce/reduce_parts.h"

typedef struct {
    Arena *arena;
    const Matching *matching;
    bool is_free; /* opt makes the target, so any edit of the source keeps the miscompile a real one */
    bool has_fix; /* dropping one promise proves the pair, so an edit that adds another fault is found out */
    Edits edits;
} Moves;

typedef void MoveLister(Moves *moves);
/* From the boldest on. Ends with NULL. */
extern MoveLister *const move_listers[];

MoveLister list_common_branches, list_unentered_blocks, list_lone_branches;
MoveLister list_flags, list_notes, list_argument_notes, list_bodies, list_trimmings;

#define FOR_EACH_OF_SIDE(inst, moves, side)                              \
    FOR_EACH (inst##_block, &(moves)->matching->functions[side]->blocks) \
        FOR_EACH_INSTRUCTION (inst, *inst##_block)

static inline Side side_count(const Moves *moves) { return moves->is_free ? 1 : SIDE_COUNT; }

static inline Edit *add_edit(Moves *moves, EditKind kind, const Instruction *first,
                             const Instruction *second) {
    VEC_PUSH(moves->arena, &moves->edits, (Edit){.kind = kind});
    Edit *edit = &moves->edits.items[moves->edits.count - 1];
    if (first) VEC_PUSH(moves->arena, &edit->insts, first);
    if (second) VEC_PUSH(moves->arena, &edit->insts, second);
    return edit;
}

static inline const Conduct *conduct(const Moves *moves, Side side, const Instruction *inst) {
    return conduct_of(moves->matching, side, inst);
}

static inline bool is_choice(const Instruction *inst) { return is_branch(inst) || inst->opcode == OP_SWITCH; }
