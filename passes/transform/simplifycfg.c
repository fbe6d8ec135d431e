/* passes/transform/simplifycfg.c: removes the blocks and edges that decide nothing. */
#include "passes/transform/simplifycfg.h"

#include "passes/analysis/loops.h"
#include "passes/transform/passes.h"

enum { MAX_ROUNDS = 32, MAX_GUARDS = 8 };

bool phis_agree(Editor *ed, const Block *to, const Block *a, const Block *b) {
    FOR_EACH_LIVE (phi, phis_of(ed, to))
        if (!are_equal(incoming(phi, a), incoming(phi, b))) return false;
    return true;
}

static bool remove_orphan(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    if (block == ed->function->blocks.items[0] || is_addressed(ed, block) || is_pad(first_past_phis(block)) ||
        predecessors_of(ed, block).count)
        return false;
    cut_off(ed, block->last);
    erase_block(ed, block);
    return true;
}

static bool simplify_phis(Reshaping *reshaping, Block *block) {
    bool has_shrunk = false;
    FOR_EACH_LIVE (phi, phis_of(reshaping->ed, block)) has_shrunk |= simplify(reshaping->ed, phi);
    return has_shrunk;
}

static bool is_undefined(const Editor *ed, const Instruction *inst) {
    if (inst_intrinsic(inst) == INTRINSIC_ASSUME) return inst->opcode == OP_CALL && is_null(operand(inst, 0));
    const Value *pointer = inst->opcode == OP_STORE && is_plain_access(inst) ? operand(inst, 1) : NULL;
    return pointer && (pointer->kind == VALUE_POISON || (is_null(pointer) && !pointer->type->address_space &&
                                                         !function_has(ed, ATTR_NULL_POINTER_IS_VALID)));
}

static bool cut_dead_tail(Reshaping *reshaping, Block *block) {
    for (Instruction *inst = block->first; inst->next; inst = inst->next) {
        bool never_returns = inst->opcode == OP_CALL && !(inst->flags & FLAG_MUSTTAIL) &&
                             call_attr(inst, ATTR_NORETURN) && inst->next->opcode != OP_UNREACHABLE;
        if (!never_returns && !is_undefined(reshaping->ed, inst)) continue;
        cut_off(reshaping->ed, never_returns ? inst->next : inst);
        return true;
    }
    return false;
}

/* Under SEH, a callee that is nounwind may still fault into a funclet. */
static bool invoke_to_call(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *invoke = block->last;
    if (invoke->opcode != OP_INVOKE || !call_attr(invoke, ATTR_NOUNWIND)) return false;
    uint32_t first = call_first_block(invoke);
    Block *normal = block_operand(invoke, first), *handler = block_operand(invoke, first + 1);
    if (first_past_phis(handler)->opcode != OP_LANDINGPAD) return false;
    forget_edge(ed, block, handler);
    remove_operands(ed, invoke, first, 2);
    invoke->opcode = OP_CALL;
    detach(ed, invoke, STR("prof"));
    make_jump(ed, block, normal);
    return true;
}

static bool decide_branch(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *last = block->last;
    if (!is_branch(last) && last->opcode != OP_SWITCH) return false;
    Value *chooser = operand(last, 0),
          *known = as_inst(chooser) ? simplified(ed, (Instruction *)chooser) : NULL;
    const Block *above = is_branch(last) ? block : NULL;
    for (uint32_t i = 0; !known && above && i < MAX_GUARDS; i++, above = only_predecessor(ed, above)) {
        Guard guard = guard_of(ed, above);
        if (guard.condition)
            known = truth_constant(ed, chooser->type, truth_assuming(chooser, guard.condition, guard.holds));
    }
    if (known) set_operand(ed, last, 0, known);
    bool has_folded = fold_terminator(ed, block);
    if (has_folded || known) erase_if_dead(ed, chooser);
    return has_folded || known;
}

static bool avoid_dead_end(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *last = block->last;
    if (last->opcode == OP_UNREACHABLE) {
        Instruction *idle = last->previous;
        if (!idle || idle->opcode == OP_PHI || !is_removable(idle)) return false;
        erase(ed, idle);
        return true;
    }
    if (is_jump(last) && is_dead_end(block_operand(last, 0))) cut_off(ed, last);
    for (uint32_t arm = 1; last->block && is_branch(last) && arm <= 2; arm++)
        if (is_dead_end(block_operand(last, arm))) {
            jump_instead(ed, block, block_operand(last, 3 - arm));
            erase_if_dead(ed, operand(last, 0));
        }
    return !last->block;
}

static bool absorb_successor(Reshaping *reshaping, Block *block) {
    Block *next = is_jump(block->last) ? block_operand(block->last, 0) : NULL;
    return next && merge_into_predecessor(reshaping->ed, next);
}

/* What a phi of the successor would take from a predecessor that passes the block by. */
static Value *passed_value(const Instruction *phi, const Block *block, const Block *from) {
    Value *value = incoming(phi, block);
    const Instruction *own = as_op(value, OP_PHI);
    return own && own->block == block ? incoming(own, from) : value;
}

static bool has_phi_input_from(const Block *block, const Block *from) {
    for (uint32_t i = 1; block->first->opcode == OP_PHI && i < block->first->operands.count; i += 2)
        if (block_operand(block->first, i) == from) return true;
    return false;
}

static bool can_pass_by(Editor *ed, const Block *block, const Block *next, const BlockList *froms) {
    FOR_EACH_LIVE (phi, phis_of(ed, block))
        FOR_EACH_LIVE (user, users_of(ed, &phi->value))
            for (uint32_t i = 0; i < user->operands.count; i++)
                if (operand(user, i) == &phi->value &&
                    (user->opcode != OP_PHI || user->block != next || block_operand(user, i + 1) != block))
                    return false;
    FOR_EACH (from, froms) {
        if (!can_split_edge(*from, block)) return false;
        FOR_EACH_LIVE (phi, has_phi_input_from(next, *from) ? phis_of(ed, next) : (Instructions){0})
            if (!are_equal(incoming(phi, *from), passed_value(phi, block, *from))) return false;
    }
    return true;
}

/* The hints of a latch go to its predecessor, which must not be the latch of another loop. */
static bool can_take_hints(const Reshaping *reshaping, const Block *from) {
    FOR_EACH_BLOCK (next, successors_of(reshaping->ed, from))
        if (set_has(&reshaping->headers, next)) return false;
    return !attachments_find(&from->last->metadata, STR("llvm.loop"));
}

static bool pass_empty_block_by(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    const Instruction *jump = first_past_phis(block);
    if (!is_jump(jump) || is_addressed(ed, block) || set_has(&reshaping->headers, block)) return false;
    Block *next = block_operand(jump, 0);
    BlockList froms = predecessors_of(ed, block);
    const Metadata *hints = attachments_find(&jump->metadata, STR("llvm.loop"));
    if (next == block || !froms.count || (set_has(&reshaping->headers, next) && froms.count > 1) ||
        !can_pass_by(ed, block, next, &froms))
        return false;
    if (hints && !can_take_hints(reshaping, froms.items[0])) return false;
    /* An inner loop's latch would become this loop's too, and lend it its promises. */
    if (set_has(&reshaping->headers, next) &&
        attachments_find(&froms.items[0]->last->metadata, STR("llvm.loop")))
        return false;
    FOR_EACH_LIVE (phi, phis_of(ed, next))
        FOR_EACH (from, &froms) add_incoming(ed, phi, passed_value(phi, block, *from), *from);
    FOR_EACH (from, &froms) replace_operands(ed, (*from)->last, &block->value, &next->value);
    if (hints) attach(ed, froms.items[0]->last, STR("llvm.loop"), hints);
    forget_edge(ed, block, next);
    erase_block(ed, block);
    return true;
}

static bool (*const moves[])(Reshaping *, Block *) = {
    remove_orphan,  simplify_phis,     cut_dead_tail,       invoke_to_call,  decide_branch,
    avoid_dead_end, absorb_successor,  pass_empty_block_by, prune_cases,     switch_to_branch,
    extend_switch,  hoist_common_code, branch_to_selects,   join_conditions, thread_known_edges};

static bool reshape(Reshaping *reshaping, Block *block) {
    bool has_changed = false;
    for (size_t i = 0; block->function && i < COUNT_OF(moves); i++) has_changed |= moves[i](reshaping, block);
    return has_changed;
}

void run_simplifycfg(Editor *ed) {
    bool has_changed = true;
    for (uint32_t round = 0; has_changed && round < MAX_ROUNDS; round++) {
        has_changed = remove_unreachable_blocks(ed);
        Reshaping reshaping = {.ed = ed};
        BlockList order = blocks_in_order(ed);
        FOR_EACH_BLOCK (block, order)
            FOR_EACH_BLOCK (next, successors_of(ed, block))
                if (is_retreating(ed, block, next)) set_add(ed->arena, &reshaping.headers, next);
        FOR_EACH_BLOCK (block, order)
            for (uint32_t i = 0; i < order.count && reshape(&reshaping, block); i++) has_changed = true;
    }
    if (has_changed) remove_unreachable_blocks(ed);
}
