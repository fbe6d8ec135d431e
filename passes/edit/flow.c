#include "passes/edit/flow.h"

#include "passes/edit/debug.h"

void add_incoming(Editor *ed, Instruction *phi, Value *value, Block *from) {
    add_operand(ed, phi, value);
    add_operand(ed, phi, &from->value);
}

bool list_holds(const BlockList *list, const Block *block) {
    FOR_EACH (listed, list)
        if (*listed == block) return true;
    return false;
}

void forget_edge(Editor *ed, const Block *from, const Block *to) {
    FOR_EACH_LIVE (phi, phis_of(ed, to)) {
        uint32_t at = 0;
        while (block_operand(phi, at + 1) != from) at += 2;
        remove_operands(ed, phi, at, 2);
    }
}

void copy_edge(Editor *ed, Block *from, const Block *model, const Block *to) {
    FOR_EACH_LIVE (phi, phis_of(ed, to)) add_incoming(ed, phi, incoming(phi, model), from);
}

static void rename_edges(Editor *ed, const Block *from, Block *new_from, const Block *to) {
    FOR_EACH_LIVE (phi, phis_of(ed, to)) replace_operands(ed, phi, &from->value, &new_from->value);
}

void swap_arms(Editor *ed, Instruction *inst) {
    Value *yes = operand(inst, 1);
    inst->operands.items[1] = operand(inst, 2);
    inst->operands.items[2] = yes;
    note_change(ed, inst);
    const Metadata *weights = attachments_find(&inst->metadata, STR("prof"));
    if (!weights || weights->fields.count < 3) return;
    uint32_t count = weights->fields.count;
    Metadata **swapped = NEW_ARRAY(ed->arena, Metadata *, count);
    for (uint32_t i = 0; i < count; i++)
        swapped[i] = weights->fields.items[i < count - 2 ? i : 2 * count - 3 - i].node;
    attach(ed, inst, STR("prof"), new_tuple(ed, swapped, count));
}

void jump_instead(Editor *ed, Block *block, Block *to) {
    Instruction *old = block->last;
    bool is_kept = false;
    FOR_EACH_BLOCK (next, successors_of(ed, block)) {
        if (next != to || is_kept) forget_edge(ed, block, next);
        is_kept |= next == to;
    }
    make(ed, old, OP_BR, NULL, (Value *[]){&to->value}, 1);
    erase(ed, old);
}

void cut_off(Editor *ed, Instruction *first) {
    Block *block = first->block;
    FOR_EACH_BLOCK (next, successors_of(ed, block)) forget_edge(ed, block, next);
    Instruction *end = make(ed, first, OP_UNREACHABLE, NULL, NULL, 0);
    while (block->last != end) erase(ed, block->last);
}

Block *successor_for(const Instruction *last, const Value *chooser) {
    if (last->opcode == OP_BR) return block_operand(last, is_null(chooser) ? 2 : 1);
    for (uint32_t i = 2; i < last->operands.count; i += 2)
        if (are_equal(operand(last, i), chooser)) return block_operand(last, i + 1);
    return block_operand(last, 1);
}

static Block *known_successor(Editor *ed, const Instruction *last) {
    if (operand(last, 0)->kind == VALUE_INTEGER) return successor_for(last, operand(last, 0));
    BlockList successors = successors_of(ed, last->block);
    FOR_EACH (next, &successors)
        if (*next != successors.items[0]) return NULL;
    return successors.count ? successors.items[0] : NULL;
}

bool fold_terminator(Editor *ed, Block *block) {
    Instruction *last = block->last;
    if (!is_branch(last) && last->opcode != OP_SWITCH) return false;
    Block *next = known_successor(ed, last);
    if (next)
        jump_instead(ed, block, next);
    else if (is_undef_or_poison(operand(last, 0)))
        cut_off(ed, last);
    return !last->block;
}

bool merge_into_predecessor(Editor *ed, Block *block) {
    Block *before = only_predecessor(ed, block);
    if (!before || before == block || !is_jump(before->last) || is_addressed(ed, block)) return false;
    FOR_EACH_LIVE (phi, phis_of(ed, block)) replace(ed, phi, operand(phi, 0));
    Instruction *jump = before->last;
    FOR_EACH_BLOCK (next, successors_of(ed, block)) rename_edges(ed, block, before, next);
    move_rest(ed, block->first, before);
    erase(ed, jump);
    erase_block(ed, block);
    return true;
}

bool remove_unreachable_blocks(Editor *ed) {
    const Cfg *cfg = cfg_of(ed);
    BlockList lost = {0};
    FOR_EACH_BLOCK (block, all_blocks(ed))
        if (!cfg_is_reachable(cfg, block) &&
            !(is_addressed(ed, block) && block->first->opcode == OP_UNREACHABLE))
            VEC_PUSH(ed->arena, &lost, block);
    FOR_EACH_BLOCK (block, lost) cut_off(ed, block->last);
    FOR_EACH_BLOCK (block, lost) {
        while (block->first != block->last) erase(ed, block->first);
        if (!is_addressed(ed, block)) erase_block(ed, block);
    }
    return lost.count;
}

Block *split_before(Editor *ed, Instruction *first, const char *suffix) {
    Block *block = first->block, *rest = add_block(ed, block);
    name_after(ed, &rest->value, &block->value, suffix);
    FOR_EACH_BLOCK (next, successors_of(ed, block)) rename_edges(ed, block, rest, next);
    move_rest(ed, first, rest);
    copy_attachment(ed, make_jump(ed, block, rest), first, STR("dbg"));
    return rest;
}

bool can_split_edge(const Block *from, const Block *to) {
    return from->last->opcode != OP_INDIRECTBR && from->last->opcode != OP_CALLBR &&
           !is_pad(first_past_phis(to));
}

static void split_phi(Editor *ed, Instruction *phi, const BlockList *froms, Block *between) {
    Value *value = incoming(phi, froms->items[0]);
    bool varies = false;
    FOR_EACH (from, froms) varies |= !are_equal(incoming(phi, *from), value);
    Instruction *early = varies ? make_phi(ed, between, phi->value.type) : NULL;
    if (early) name_after(ed, value = &early->value, &phi->value, ".ph");
    for (uint32_t i = 0; i < phi->operands.count;) {
        if (!list_holds(froms, block_operand(phi, i + 1))) {
            i += 2;
            continue;
        }
        if (early) add_incoming(ed, early, operand(phi, i), block_operand(phi, i + 1));
        remove_operands(ed, phi, i, 2);
    }
    add_incoming(ed, phi, value, between);
}

Block *split_edges(Editor *ed, const BlockList *froms, Block *to, const char *suffix) {
    Block **listed = ed->function->blocks.items;
    while (listed[1] != to) listed++;
    Block *between = add_block(ed, *listed);
    name_after(ed, &between->value, &to->value, suffix);
    make_jump(ed, between, to);
    FOR_EACH_LIVE (phi, phis_of(ed, to)) split_phi(ed, phi, froms, between);
    FOR_EACH (from, froms) replace_operands(ed, (*from)->last, &to->value, &between->value);
    return between;
}

Value *mapped(const IntMap *map, const Value *value) {
    Value *image = intmap_get_pointer(map, (uintptr_t)value);
    return image ? image : (Value *)value;
}

static Instruction *listed_copy(Editor *ed, IntMap *map, const Instruction *inst, const char *suffix) {
    Instruction *copy = copy_of_instruction(ed, inst);
    name_after(ed, &copy->value, &inst->value, suffix);
    intmap_put_pointer(ed->arena, map, (uintptr_t)inst, copy);
    return copy;
}

Instruction *append_copy(Editor *ed, IntMap *map, const Instruction *inst, Block *block,
                         Instruction *position, const char *suffix) {
    Instruction *copy = listed_copy(ed, map, inst, suffix);
    FOR_EACH (used, &copy->operands) *used = mapped(map, *used);
    return insert(ed, block, position, copy);
}

BlockList copy_blocks(Editor *ed, IntMap *map, const BlockList *blocks, const Block *neighbour,
                      const char *suffix) {
    BlockList copies = {0};
    FOR_EACH (block, blocks) {
        Block *copy = add_block(ed, neighbour);
        neighbour = copy;
        name_after(ed, &copy->value, &(*block)->value, suffix);
        intmap_put_pointer(ed->arena, map, (uintptr_t)*block, copy);
        VEC_PUSH(ed->arena, &copies, copy);
        FOR_EACH_INSTRUCTION (inst, *block)
            if (!is_debug_intrinsic(inst)) listed_copy(ed, map, inst, suffix);
    }
    FOR_EACH (block, blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (is_debug_intrinsic(inst)) continue;
            Instruction *copy = as_inst(mapped(map, &inst->value));
            FOR_EACH (used, &copy->operands) *used = mapped(map, *used);
            insert(ed, (Block *)mapped(map, &(*block)->value), NULL, copy);
        }
    return copies;
}
