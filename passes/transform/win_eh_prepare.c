/* passes/transform/win_eh_prepare.c: makes each funclet fit to be emitted as a function of its own. No block
 * belongs to two of them, and no pad has a phi. */
#include "passes/analysis/effects.h"
#include "passes/analysis/simplify.h"
#include "passes/edit/variable.h"
#include "passes/transform/passes.h"

static bool uses_funclets(const Function *function) {
    static const char *const personalities[] = {
        "__CxxFrameHandler3", "__CxxFrameHandler4",  "__C_specific_handler",     "_except_handler3",
        "_except_handler4",   "ProcessCLRException", "__gxx_wasm_personality_v0"};
    for (size_t i = 0; function->personality && i < COUNT_OF(personalities); i++)
        if (str_equal(function->personality->name, str_of(personalities[i]))) return true;
    return false;
}

static bool starts_funclet(const Editor *ed, const Block *block) {
    return block == ed->function->blocks.items[0] || is_pad(first_past_phis(block));
}

/* The funclet in which a block of `funclet` goes on. A catchret goes back to the one around its catchswitch.
 */
static const Block *funclet_after(const Editor *ed, const Block *block, const Block *funclet) {
    if (block->last->opcode != OP_CATCHRET) return funclet;
    const Instruction *pad = (const Instruction *)operand(block->last, 0),
                      *parent = as_inst(operand((const Instruction *)operand(pad, 0), 0));
    return parent ? parent->block : ed->function->blocks.items[0];
}

/* From each block to a BlockList of the funclets that it runs in, each known by its first block. */
static IntMap colour(Editor *ed) {
    IntMap colours = {0};
    BlockList pending = {0}; /* pairs of a block and a funclet */
    for (uint32_t i = 0; i < 2; i++) VEC_PUSH(ed->arena, &pending, ed->function->blocks.items[0]);
    while (pending.count) {
        Block *funclet = pending.items[--pending.count], *block = pending.items[--pending.count];
        if (starts_funclet(ed, block)) funclet = block;
        BlockList *own = intmap_get_pointer(&colours, (uintptr_t)block);
        if (!own) intmap_put_pointer(ed->arena, &colours, (uintptr_t)block, own = NEW(ed->arena, BlockList));
        if (list_holds(own, funclet)) continue;
        VEC_PUSH(ed->arena, own, funclet);
        FOR_EACH_BLOCK (next, successors_of(ed, block)) {
            VEC_PUSH(ed->arena, &pending, next);
            VEC_PUSH(ed->arena, &pending, editable(funclet_after(ed, block, funclet)));
        }
    }
    return colours;
}

static BlockList colours_of(const IntMap *colours, const Block *block) {
    const BlockList *own = intmap_get_pointer(colours, (uintptr_t)block);
    return own ? *own : (BlockList){0};
}

static void forget_lost_edges(Editor *ed, const Block *block) {
    BlockList froms = predecessors_of(ed, block);
    FOR_EACH_LIVE (phi, phis_of(ed, block))
        for (uint32_t i = phi->operands.count; i; i -= 2)
            if (!list_holds(&froms, block_operand(phi, i - 1))) remove_operands(ed, phi, i - 2, 2);
}

static void join_copies(Editor *ed, const IntMap *map, const BlockList *shared) {
    Instructions originals = {0};
    FOR_EACH (block, shared)
        FOR_EACH_LIVE (inst, instructions_of(ed, *block))
            if (inst->value.type->kind != TYPE_VOID && inst->value.type->kind != TYPE_TOKEN)
                VEC_PUSH(ed->arena, &originals, inst);
    FOR_EACH_LIVE (inst, originals) {
        Instruction *copy = (Instruction *)mapped(map, &inst->value);
        Variable variable = {.ed = ed, .model = &inst->value, .type = inst->value.type};
        variable_define(&variable, inst->block, &inst->value);
        variable_define(&variable, copy->block, &copy->value);
        variable_take_uses(&variable, inst);
        variable_take_uses(&variable, copy);
    }
}

/* The funclet gets its own copy of each block that it shares. */
static void unshare(Editor *ed, const Block *funclet) {
    IntMap colours = colour(ed), map = {0};
    BlockList shared = {0}, all = all_blocks(ed);
    FOR_EACH_BLOCK (block, all) {
        BlockList own = colours_of(&colours, block);
        if (own.count > 1 && list_holds(&own, funclet)) VEC_PUSH(ed->arena, &shared, block);
    }
    if (!shared.count) return;
    BlockList copies = copy_blocks(ed, &map, &shared, shared.items[shared.count - 1], ".for.funclet");
    FOR_EACH_BLOCK (block, shared) {
        Block *copy = (Block *)mapped(&map, &block->value);
        FOR_EACH_BLOCK (next, successors_of(ed, block))
            FOR_EACH_LIVE (phi, list_holds(&shared, next) ? (Instructions){0} : phis_of(ed, next))
                add_incoming(ed, phi, mapped(&map, incoming(phi, block)), copy);
        FOR_EACH_BLOCK (from, predecessors_of(ed, block)) {
            BlockList own = colours_of(&colours, from);
            if (own.count && !list_holds(&shared, from) && funclet_after(ed, from, own.items[0]) == funclet)
                replace_operands(ed, from->last, &block->value, &copy->value);
        }
    }
    FOR_EACH_BLOCK (block, shared) forget_lost_edges(ed, block);
    FOR_EACH_BLOCK (block, copies) forget_lost_edges(ed, block);
    join_copies(ed, &map, &shared);
}

static bool is_dispatch(const Block *block) { return block->last->opcode == OP_CATCHSWITCH; }

/* A catchswitch has its block to itself, so the store goes further back. */
static void store_on_leaving(Editor *ed, Block *block, Value *value, Instruction *slot) {
    if (value->kind == VALUE_POISON) return;
    if (!is_dispatch(block)) {
        make_store(ed, block->last, value, &slot->value, slot->align);
        return;
    }
    const Instruction *phi = as_op(value, OP_PHI);
    FOR_EACH_BLOCK (from, predecessors_of(ed, block))
        store_on_leaving(ed, from, phi && phi->block == block ? incoming(phi, from) : value, slot);
}

/* The first place after the pad that comes before `user`: soon enough that no later edge has stored again. */
static Instruction *reload_point(Editor *ed, const Block *pad, Instruction *user) {
    const Cfg *cfg = cfg_of(ed);
    Instruction *point = user;
    for (const Block *block = user->block; block;
         block = block == pad ? NULL : cfg->immediate_dominator[block->value.index])
        if (!is_dispatch(block) && is_pad(first_past_phis(block))) point = first_place(block);
    return point;
}

static void reload(Editor *ed, Instruction *phi, Instruction *slot) {
    IntMap loads = {0};
    FOR_EACH_LIVE (user, users_of(ed, &phi->value))
        for (uint32_t i = 0; i < user->operands.count; i++) {
            Instruction *at = user->opcode == OP_PHI && operand(user, i) == &phi->value
                                  ? block_operand(user, i + 1)->last
                                  : user;
            if (operand(user, i) != &phi->value || is_pad(at)) continue;
            at = reload_point(ed, phi->block, at);
            Instruction *load =
                at == first_place(at->block) ? intmap_get_pointer(&loads, (uintptr_t)at->block) : NULL;
            if (!load) {
                load = make_load(ed, at, phi->value.type, &slot->value, slot->align);
                name_after(ed, &load->value, &phi->value, ".reload");
                if (load == first_place(at->block))
                    intmap_put_pointer(ed->arena, &loads, (uintptr_t)at->block, load);
            }
            set_operand(ed, user, i, &load->value);
        }
}

static bool is_argument_of_pad(Editor *ed, const Instruction *phi) {
    FOR_EACH_LIVE (user, users_of(ed, &phi->value))
        if (is_pad(user)) return true;
    return false;
}

static void demote_phis(Editor *ed) {
    Instructions phis = {0}, slots = {0};
    FOR_EACH_BLOCK (block, all_blocks(ed))
        FOR_EACH_LIVE (phi, is_pad(first_past_phis(block)) ? phis_of(ed, block) : (Instructions){0})
            if (!is_argument_of_pad(ed, phi)) VEC_PUSH(ed->arena, &phis, phi);
    FOR_EACH_LIVE (phi, phis) {
        Instruction *slot =
            make_alloca(ed, phi->value.type, layout_preferred_align(ed->layout, phi->value.type));
        name_after(ed, &slot->value, &phi->value, ".spill");
        VEC_PUSH(ed->arena, &slots, slot);
        for (uint32_t i = 0; i < phi->operands.count; i += 2)
            store_on_leaving(ed, block_operand(phi, i + 1), operand(phi, i), slot);
    }
    for (uint32_t i = 0; i < slots.count; i++) reload(ed, phis.items[i], slots.items[i]);
    FOR_EACH_LIVE (phi, phis) erase(ed, phi);
}

static bool is_implausible(const Instruction *inst, const Instruction *pad) {
    if (inst->opcode == OP_RET) return pad;
    if (inst->opcode == OP_CATCHRET || inst->opcode == OP_CLEANUPRET) return as_inst(operand(inst, 0)) != pad;
    if (!inst->call || call_callee(inst)->kind == VALUE_INLINE_ASM ||
        (inst_intrinsic(inst) && (inst_intrinsic(inst) != INTRINSIC_OTHER || call_attr(inst, ATTR_NOUNWIND))))
        return false;
    FOR_EACH (bundle, &inst->call->bundles)
        if (str_equal(bundle->tag, STR("funclet"))) return as_inst(operand(inst, bundle->first)) != pad;
    return pad;
}

/* A call, a return or an exit that is not of the funclet in which it stands is undefined. */
static void cut_implausible(Editor *ed) {
    IntMap colours = colour(ed);
    FOR_EACH_BLOCK (block, all_blocks(ed)) {
        BlockList own = colours_of(&colours, block);
        if (own.count != 1) continue;
        const Instruction *pad =
            own.items[0] == ed->function->blocks.items[0] ? NULL : first_past_phis(own.items[0]);
        FOR_EACH_LIVE (inst, instructions_of(ed, block))
            if (is_implausible(inst, pad)) cut_off(ed, inst);
    }
}

static void clean_up(Editor *ed) {
    remove_unreachable_blocks(ed);
    FOR_EACH_BLOCK (block, all_blocks(ed)) {
        FOR_EACH_LIVE (inst, instructions_of(ed, block)) simplify(ed, inst);
        fold_terminator(ed, block);
        merge_into_predecessor(ed, block);
    }
    remove_unreachable_blocks(ed);
}

void run_win_eh_prepare(Editor *ed) {
    if (!uses_funclets(ed->function)) return;
    remove_unreachable_blocks(ed);
    FOR_EACH_BLOCK (block, all_blocks(ed))
        if (is_pad(first_past_phis(block))) unshare(ed, block);
    cut_implausible(ed);
    remove_unreachable_blocks(ed);
    demote_phis(ed);
    clean_up(ed);
}
