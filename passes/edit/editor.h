/* passes/edit/editor.h: changes one function, and keeps track of who uses each of its values. New values live
 * in the module's arena, and all else in the editor's. */
#pragma once

#include "ir/build.h"
#include "ir/cfg.h"
#include "passes/edit/fault.h"

typedef VEC(Instruction *) Instructions;
typedef VEC(Block *) BlockList;

typedef struct Editor {
    Arena *arena;
    Module *module;
    Function *function;
    const Layout *layout;
    TypeTable *types;
    const IntMap *addressed; /* the blocks that a blockaddress names, which must stay */
    PassFaults faults;
    bool has_changed;
    Instructions *watcher; /* if not NULL, it gets each instruction whose operands or users change */
    IntMap users, heirs, captures;
    StrMap names;
    /* NULL until they are asked for, and after each change to the control flow. */
    Cfg *cfg;
    struct LoopNest *loops;
    Arena flow_arena; /* holds those two, so neither may be kept across such a change */
} Editor;

Editor editor_start(Arena *arena, Function *function, const IntMap *addressed, PassFaults faults);
/* Leaves the function fit to print, and frees what the editor holds outside its arena. */
void editor_finish(Editor *ed);

static inline Instruction *as_inst(const Value *value) { return (Instruction *)as_instruction(value); }
/* NULL unless it is an instruction with that opcode. */
static inline Instruction *as_op(const Value *value, Opcode opcode) {
    return as_inst(value) && as_inst(value)->opcode == opcode ? as_inst(value) : NULL;
}
static inline Value *operand(const Instruction *inst, uint32_t index) { return inst->operands.items[index]; }
static inline Block *block_operand(const Instruction *inst, uint32_t index) {
    return (Block *)operand(inst, index);
}
/* The graph hands its blocks out as constants. */
static inline Block *editable(const Block *block) { return (Block *)block; }
static inline bool is_terminator(const Instruction *inst) {
    return op_info[inst->opcode].form == FORM_TERMINATOR;
}
static inline bool is_pad(const Instruction *inst) {
    return inst->opcode == OP_CATCHSWITCH || (inst->opcode >= OP_LANDINGPAD && inst->opcode <= OP_CLEANUPPAD);
}
static inline bool repeats(const Editor *ed, PassFault fault) { return ed->faults >> fault & 1; }
static inline bool function_has(const Editor *ed, AttrKind kind) {
    return attrs_have(&ed->function->global.attrs, kind);
}
/* Where what becomes part of the module lives. */
static inline Arena *lasting_arena(const Editor *ed) { return ed->module->details->arena; }
static inline bool is_addressed(const Editor *ed, const Block *block) {
    return intmap_get(ed->addressed, (uintptr_t)block) != 0;
}

/* Each walks a list that is made once, and passes over what has been erased since. `break` acts as
 * `continue`. */
#define FOR_EACH_LIVE(inst, list)                                                                        \
    for (Instructions inst##_rest = (list); inst##_rest.count; inst##_rest.items++, inst##_rest.count--) \
        for (Instruction * (inst) = *inst##_rest.items; (inst) && (inst)->block; (inst) = NULL)
#define FOR_EACH_BLOCK(block, list)                                                                       \
    for (BlockList block##_rest = (list); block##_rest.count; block##_rest.items++, block##_rest.count--) \
        for (Block * (block) = *block##_rest.items; (block) && (block)->function; (block) = NULL)

/* Sets of values, by identity. The second gives whether the value is new. */
static inline bool set_has(const IntMap *set, const void *item) { return intmap_get(set, (uintptr_t)item); }
bool set_add(Arena *arena, IntMap *set, const void *item);

/* These lists are copies. */
BlockList all_blocks(Editor *ed);
/* Those that can be reached, in reverse postorder. */
BlockList blocks_in_order(Editor *ed);
Instructions instructions_in_order(Editor *ed);
Instructions instructions_of(Editor *ed, const Block *block);
Instructions phis_of(Editor *ed, const Block *block);
/* One item for each use, or edge. Constants and globals have no users. */
Instructions users_of(Editor *ed, const Value *value);
BlockList predecessors_of(Editor *ed, const Block *block);
BlockList successors_of(Editor *ed, const Block *block);

uint32_t use_count(const Editor *ed, const Value *value);
/* NULL unless there is just one use, or edge. */
Instruction *only_user(const Editor *ed, const Value *value);
Block *only_predecessor(const Editor *ed, const Block *block);
/* Where an instruction may be put first in the block. NULL in the block of a catchswitch. */
Instruction *first_place(const Block *block);
const Cfg *cfg_of(Editor *ed);
static inline bool block_dominates(Editor *ed, const Block *a, const Block *b) {
    return cfg_dominates(cfg_of(ed), a, b);
}
/* Whether the value may be used just before `position`. */
bool is_available(Editor *ed, const Value *value, const Instruction *position);
/* The value, or if it has been erased, what took its place. */
Value *current(Editor *ed, Value *value);

void set_operand(Editor *ed, Instruction *inst, uint32_t index, Value *value);
void add_operand(Editor *ed, Instruction *inst, Value *value);
void remove_operands(Editor *ed, Instruction *inst, uint32_t first, uint32_t count);
void replace_operands(Editor *ed, Instruction *inst, const Value *old, Value *value);
void replace_uses(Editor *ed, Value *old, Value *value);
/* After a change to its opcode, flags, predicate or metadata. */
void note_change(Editor *ed, Instruction *inst);

/* Before `position`, or at the end if that is NULL. */
Instruction *insert(Editor *ed, Block *block, Instruction *position, Instruction *inst);
void move_before(Editor *ed, Instruction *inst, Instruction *position);
/* Moves it, and all that follows it in its block, to the end of another. */
void move_rest(Editor *ed, Instruction *first, Block *block);
/* Any use that is left becomes poison. */
void erase(Editor *ed, Instruction *inst);
void replace(Editor *ed, Instruction *inst, Value *value);

/* Empty, and listed after `neighbour`. */
Block *add_block(Editor *ed, const Block *neighbour);
/* With its instructions. No phi or terminator outside it may still name it when the editor finishes. */
void erase_block(Editor *ed, Block *block);

/* Names it after `model`, unless that has only a number. */
void name_after(Editor *ed, Value *value, const Value *model, const char *suffix);
