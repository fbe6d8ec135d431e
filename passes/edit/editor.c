#include "passes/edit/editor.h"

#include "passes/edit/constant.h"
#include "passes/edit/debug.h"

static bool is_local(const Value *value) { return value->kind <= VALUE_BLOCK; }

static Instructions *user_list(const Editor *ed, const Value *value) {
    return intmap_get_pointer(&ed->users, (uintptr_t)value);
}

static void watch(Editor *ed, const Value *value) {
    if (ed->watcher && as_inst(value)) VEC_PUSH(ed->arena, ed->watcher, as_inst(value));
}

void note_change(Editor *ed, Instruction *inst) {
    ed->has_changed = true;
    watch(ed, &inst->value);
}

static void forget_flow(Editor *ed) {
    ed->cfg = NULL;
    ed->loops = NULL;
}

static void add_use(Editor *ed, Instruction *user, const Value *value) {
    if (!is_local(value) || !user->block) return;
    Instructions *users = user_list(ed, value);
    if (!users)
        intmap_put_pointer(ed->arena, &ed->users, (uintptr_t)value, users = NEW(ed->arena, Instructions));
    VEC_PUSH(ed->arena, users, user);
    if (value->kind == VALUE_BLOCK && is_terminator(user)) forget_flow(ed);
}

static void drop_use(Editor *ed, const Instruction *user, const Value *value) {
    if (!is_local(value) || !user->block) return;
    Instructions *users = user_list(ed, value);
    uint32_t at = users->count - 1;
    while (users->items[at] != user) at--;
    users->items[at] = users->items[--users->count];
    watch(ed, value);
    if (value->kind == VALUE_BLOCK && is_terminator(user)) forget_flow(ed);
}

Editor editor_start(Arena *arena, Function *function, const IntMap *addressed, PassFaults faults) {
    Module *module = function->global.module;
    Editor ed = {arena, module, function, &module->layout, module_types(module), addressed, .faults = faults};
    FOR_EACH (block, &function->blocks)
        for (Instruction *inst = (*block)->first; inst; inst = inst->next)
            FOR_EACH (used, &inst->operands) add_use(&ed, inst, *used);
    return ed;
}

static void drop_erased_blocks(Function *function) {
    uint32_t kept = 0;
    FOR_EACH (block, &function->blocks) {
        if (!(*block)->function) continue;
        (*block)->value.index = kept;
        function->blocks.items[kept++] = *block;
    }
    function->blocks.count = kept;
}

void editor_finish(Editor *ed) {
    arena_free(&ed->flow_arena);
    if (!ed->has_changed) return;
    drop_erased_blocks(ed->function);
    mend_debug_records(ed);
    function_renumber(ed->function);
}

const Cfg *cfg_of(Editor *ed) {
    if (ed->cfg) return ed->cfg;
    drop_erased_blocks(ed->function);
    arena_reset(&ed->flow_arena);
    ed->cfg = NEW(&ed->flow_arena, Cfg);
    *ed->cfg = cfg_build(&ed->flow_arena, ed->function);
    return ed->cfg;
}

bool is_available(Editor *ed, const Value *value, const Instruction *position) {
    const Instruction *inst = as_inst(value);
    if (!inst) return true;
    if (inst->block == position->block) {
        while (position && position != inst) position = position->next;
        return !position;
    }
    if (!is_terminator(inst)) return block_dominates(ed, inst->block, position->block);
    const Block *normal = block_operand(inst, inst->call ? call_first_block(inst) : 1);
    return only_predecessor(ed, normal) && block_dominates(ed, normal, position->block);
}

Value *current(Editor *ed, Value *value) {
    while (value->kind == VALUE_INSTRUCTION && !((Instruction *)value)->block) {
        Value *heir = intmap_get_pointer(&ed->heirs, (uintptr_t)value);
        value = heir ? heir : poison_of(ed, value->type);
    }
    return value;
}

bool set_add(Arena *arena, IntMap *set, const void *item) {
    if (set_has(set, item)) return false;
    intmap_put(arena, set, (uintptr_t)item, true);
    return true;
}

static BlockList copy_of(Editor *ed, const void *blocks, uint32_t count) {
    return (BlockList){arena_copy(ed->arena, blocks, count, sizeof(Block *)), count, count};
}

BlockList all_blocks(Editor *ed) {
    return copy_of(ed, ed->function->blocks.items, ed->function->blocks.count);
}

BlockList blocks_in_order(Editor *ed) {
    const Blocks *order = &cfg_of(ed)->order;
    return copy_of(ed, order->items, order->count);
}

static void add_instructions(Editor *ed, Instructions *list, const Block *block, bool only_phis) {
    for (Instruction *inst = block->first; inst && (!only_phis || inst->opcode == OP_PHI); inst = inst->next)
        VEC_PUSH(ed->arena, list, inst);
}

Instructions instructions_in_order(Editor *ed) {
    Instructions list = {0};
    FOR_EACH_BLOCK (block, blocks_in_order(ed)) add_instructions(ed, &list, block, false);
    return list;
}

Instructions instructions_of(Editor *ed, const Block *block) {
    Instructions list = {0};
    add_instructions(ed, &list, block, false);
    return list;
}

Instructions phis_of(Editor *ed, const Block *block) {
    Instructions list = {0};
    add_instructions(ed, &list, block, true);
    return list;
}

uint32_t use_count(const Editor *ed, const Value *value) {
    const Instructions *users = user_list(ed, value);
    return users ? users->count : 0;
}

Instructions users_of(Editor *ed, const Value *value) {
    uint32_t count = use_count(ed, value);
    if (!count) return (Instructions){0};
    return (Instructions){arena_copy(ed->arena, user_list(ed, value)->items, count, sizeof(Instruction *)),
                          count, count};
}

Instruction *only_user(const Editor *ed, const Value *value) {
    return use_count(ed, value) == 1 ? user_list(ed, value)->items[0] : NULL;
}

BlockList predecessors_of(Editor *ed, const Block *block) {
    BlockList list = {0};
    const Instructions *users = user_list(ed, &block->value);
    for (uint32_t i = 0; users && i < users->count; i++)
        if (is_terminator(users->items[i])) VEC_PUSH(ed->arena, &list, users->items[i]->block);
    return list;
}

Block *only_predecessor(const Editor *ed, const Block *block) {
    Block *found = NULL;
    const Instructions *users = user_list(ed, &block->value);
    for (uint32_t i = 0; users && i < users->count; i++) {
        if (!is_terminator(users->items[i])) continue;
        if (found) return NULL;
        found = users->items[i]->block;
    }
    return found;
}

BlockList successors_of(Editor *ed, const Block *block) {
    BlockList list = {0};
    FOR_EACH (used, &block->last->operands)
        if (as_block(*used)) VEC_PUSH(ed->arena, &list, (Block *)*used);
    return list;
}

Instruction *first_place(const Block *block) {
    Instruction *inst = (Instruction *)first_past_phis(block);
    return is_pad(inst) ? inst->next : inst;
}

void set_operand(Editor *ed, Instruction *inst, uint32_t index, Value *value) {
    if (operand(inst, index) == value) return;
    drop_use(ed, inst, operand(inst, index));
    inst->operands.items[index] = value;
    add_use(ed, inst, value);
    note_change(ed, inst);
}

void add_operand(Editor *ed, Instruction *inst, Value *value) {
    VEC_PUSH(lasting_arena(ed), &inst->operands, value);
    add_use(ed, inst, value);
    note_change(ed, inst);
}

void remove_operands(Editor *ed, Instruction *inst, uint32_t first, uint32_t count) {
    Value **items = inst->operands.items + first;
    for (uint32_t i = 0; i < count; i++) drop_use(ed, inst, items[i]);
    inst->operands.count -= count;
    memmove(items, items + count, (inst->operands.count - first) * sizeof *items);
    note_change(ed, inst);
}

void replace_operands(Editor *ed, Instruction *inst, const Value *old, Value *value) {
    for (uint32_t i = 0; i < inst->operands.count; i++)
        if (operand(inst, i) == old) set_operand(ed, inst, i, value);
}

void replace_uses(Editor *ed, Value *old, Value *value) {
    if (old == value) value = poison_of(ed, old->type);
    for (const Instructions *users = user_list(ed, old); users && users->count;)
        replace_operands(ed, users->items[users->count - 1], old, value);
    intmap_put_pointer(ed->arena, &ed->heirs, (uintptr_t)old, value);
}

Instruction *insert(Editor *ed, Block *block, Instruction *position, Instruction *inst) {
    block_insert(block, position, inst);
    FOR_EACH (used, &inst->operands) add_use(ed, inst, *used);
    note_change(ed, inst);
    return inst;
}

static void unlink_from_block(Instruction *inst) {
    pass_on_debug_records(inst);
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
}

void move_before(Editor *ed, Instruction *inst, Instruction *position) {
    if (inst == position || inst->next == position) return;
    unlink_from_block(inst);
    block_insert(position->block, position, inst);
    note_change(ed, inst);
}

void move_rest(Editor *ed, Instruction *first, Block *block) {
    first->block->last = first->previous;
    *(first->previous ? &first->previous->next : &first->block->first) = NULL;
    for (Instruction *inst = first, *next; inst; inst = next) {
        next = inst->next;
        block_insert(block, NULL, inst);
    }
    forget_flow(ed);
    ed->has_changed = true;
}

void erase(Editor *ed, Instruction *inst) {
    if (use_count(ed, &inst->value)) replace_uses(ed, &inst->value, poison_of(ed, inst->value.type));
    FOR_EACH (used, &inst->operands) drop_use(ed, inst, *used);
    unlink_from_block(inst);
    inst->block = NULL;
    ed->has_changed = true;
}

void replace(Editor *ed, Instruction *inst, Value *value) {
    replace_uses(ed, &inst->value, value);
    Instruction *heir = as_inst(value);
    if (heir && !heir->value.name.size && !inst->value.is_numbered) heir->value.name = inst->value.name;
    erase(ed, inst);
}

Block *add_block(Editor *ed, const Block *neighbour) {
    Block *block = block_new(ed->module);
    function_append(ed->function, block);
    for (Block **at = &ed->function->blocks.items[ed->function->blocks.count - 1]; at[-1] != neighbour;
         at--) {
        at[0] = at[-1];
        at[-1] = block;
    }
    forget_flow(ed);
    ed->has_changed = true;
    return block;
}

void erase_block(Editor *ed, Block *block) {
    while (block->last) erase(ed, block->last);
    block->function = NULL;
    forget_flow(ed);
    ed->has_changed = true;
}

static void reserve_name(Editor *ed, const Value *value) {
    if (value->name.size && !value->is_numbered) strmap_put(ed->arena, &ed->names, value->name, ed);
}

static void list_names(Editor *ed) {
    strmap_put(ed->arena, &ed->names, STR(""), ed);
    FOR_EACH (argument, &ed->function->arguments) reserve_name(ed, &(*argument)->value);
    FOR_EACH (block, &ed->function->blocks) {
        reserve_name(ed, &(*block)->value);
        FOR_EACH_INSTRUCTION (inst, *block) reserve_name(ed, &inst->value);
    }
}

void name_after(Editor *ed, Value *value, const Value *model, const char *suffix) {
    enum { LONGEST_STEM = 60 };
    if (!model->name.size || model->is_numbered || value->type->kind == TYPE_VOID) return;
    if (!ed->names.count) list_names(ed);
    int stem = model->name.size < LONGEST_STEM ? (int)model->name.size : LONGEST_STEM;
    Arena *lasting = lasting_arena(ed);
    Str name = str_of(arena_printf(lasting, "%.*s%s", stem, model->name.data, suffix));
    for (uint32_t number = ed->names.count; strmap_get(&ed->names, name); number++)
        name = str_of(arena_printf(lasting, "%.*s%s%u", stem, model->name.data, suffix, number));
    value_set_name(value, (Name){.text = name});
    reserve_name(ed, value);
}
