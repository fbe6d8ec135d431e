#include "passes/edit/variable.h"
#include "passes/transform/simplifycfg.h"

enum { MAX_SPECULATED = 2, MAX_SELECTS = 3, MAX_THREADED = 4 };

static void keep_equal_metadata(Editor *ed, Instruction *kept, const Instruction *gone) {
    for (uint32_t i = kept->metadata.count; i-- > 0;) {
        Attachment attachment = kept->metadata.items[i];
        if (attachments_find(&gone->metadata, attachment.kind) != attachment.node &&
            !str_equal(attachment.kind, STR("dbg")))
            detach(ed, kept, attachment.kind);
    }
}

bool hoist_common_code(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *branch = block->last;
    if (!is_branch(branch)) return false;
    const Block *yes = block_operand(branch, 1), *no = block_operand(branch, 2);
    if (yes == block || no == block || !only_predecessor(ed, yes) || !only_predecessor(ed, no)) return false;
    Instruction *kept = yes->first, *gone = no->first;
    if (is_terminator(kept) || kept->opcode == OP_PHI || !is_duplicable(kept) || !do_the_same(kept, gone) ||
        kept->flags & FLAG_MUSTTAIL || (kept->call && call_attr(kept, ATTR_NOMERGE)))
        return false;
    keep_equal_metadata(ed, kept, gone);
    keep_common_promises(ed, kept, gone);
    move_before(ed, kept, branch);
    replace(ed, gone, &kept->value);
    return true;
}

static bool is_cheap_to_speculate(Editor *ed, const Block *block) {
    uint32_t count = 0;
    for (const Instruction *inst = block->first; inst != block->last; inst = inst->next) {
        bool is_slow = is_division(inst->opcode) || inst->opcode == OP_FDIV || inst->opcode == OP_FREM ||
                       intrinsic_is_of_floats(inst_intrinsic(inst));
        if (++count > MAX_SPECULATED || is_slow || !is_speculatable(ed, inst)) return false;
    }
    return !is_addressed(ed, block);
}

static void speculate(Editor *ed, const Block *block, Instruction *position) {
    while (block->first != block->last) {
        drop_promises(ed, block->first);
        move_before(ed, block->first, position);
    }
}

/* Where the arm leads, past a side block that could as well run before the branch. */
static Block *end_of_arm(Editor *ed, const Block *head, Block *arm) {
    bool is_side =
        arm != head && only_predecessor(ed, arm) && is_jump(arm->last) && is_cheap_to_speculate(ed, arm);
    return is_side ? block_operand(arm->last, 0) : arm;
}

bool branch_to_selects(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *branch = block->last;
    if (!is_branch(branch) || operand(branch, 1) == operand(branch, 2)) return false;
    Block *arms[] = {block_operand(branch, 1), block_operand(branch, 2)},
          *join = end_of_arm(ed, block, arms[0]);
    if (join != end_of_arm(ed, block, arms[1]) || set_has(&reshaping->headers, join)) return false;
    const Block *froms[] = {arms[0] == join ? block : arms[0], arms[1] == join ? block : arms[1]};
    uint32_t selects = 0;
    FOR_EACH_LIVE (phi, phis_of(ed, join))
        selects += !are_equal(incoming(phi, froms[0]), incoming(phi, froms[1]));
    if (selects > MAX_SELECTS) return false;
    for (uint32_t i = 0; i < 2; i++)
        if (arms[i] != join) speculate(ed, arms[i], branch);
    Instructions phis = phis_of(ed, join);
    Values chosen = {0};
    FOR_EACH (phi, &phis)
        VEC_PUSH(
            ed->arena, &chosen,
            make_select(ed, branch, operand(branch, 0), incoming(*phi, froms[0]), incoming(*phi, froms[1])));
    for (uint32_t i = 0; i < 2; i++) forget_edge(ed, froms[i], join);
    for (uint32_t i = 0; i < chosen.count; i++) add_incoming(ed, phis.items[i], chosen.items[i], block);
    make(ed, branch, OP_BR, NULL, (Value *[]){&join->value}, 1);
    erase_with_operands(ed, branch);
    for (uint32_t i = 0; i < 2; i++)
        if (arms[i] != join) erase_block(ed, arms[i]);
    return true;
}

/* Two branches in a row that share a destination become one, on a select, which keeps the second's poison in
 * check. */
bool join_conditions(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Guard guard = guard_of(ed, block);
    Instruction *second = block->last;
    if (!guard.condition || !is_branch(second) || operand(second, 1) == operand(second, 2)) return false;
    Block *before = only_predecessor(ed, block), *shared = block_operand(before->last, guard.holds ? 2 : 1);
    bool shares_on_true = block_operand(second, 1) == shared;
    if ((!shares_on_true && block_operand(second, 2) != shared) || !is_cheap_to_speculate(ed, block) ||
        !phis_agree(ed, shared, before, block))
        return false;
    Instruction *test = as_op(guard.condition, OP_ICMP);
    if (guard.holds == shares_on_true && test && only_user(ed, guard.condition)) {
        test->predicate = inverse_predicate(test->predicate);
        guard.holds = !guard.holds;
    }
    speculate(ed, block, before->last);
    Value *late = operand(second, 0), *early = int_constant(ed, late->type, shares_on_true);
    set_operand(
        ed, second, 0,
        make_select(ed, second, guard.condition, guard.holds ? late : early, guard.holds ? early : late));
    detach(ed, second, STR("prof"));
    jump_instead(ed, before, block);
    return merge_into_predecessor(ed, block);
}

/* What the block's branch or switch chooses by, when it is entered from there; or NULL. */
static const Value *chooser_from(Editor *ed, const Block *block, const Block *from) {
    const Instruction *chooser = as_inst(operand(block->last, 0));
    bool is_test = chooser && chooser->opcode == OP_ICMP && chooser->block == block;
    const Instruction *phi = is_test ? as_inst(operand(chooser, 0)) : chooser;
    if (!phi || phi->opcode != OP_PHI || phi->block != block) return NULL;
    const Value *value = is_test ? fold(ed, chooser, (Value *[]){incoming(phi, from), operand(chooser, 1)})
                                 : incoming(phi, from);
    return value && value->kind == VALUE_INTEGER ? value : NULL;
}

static bool is_cheap_to_copy(const Block *block) {
    uint32_t count = 0;
    for (const Instruction *inst = first_past_phis(block); inst != block->last; inst = inst->next)
        if (++count > MAX_THREADED || !is_duplicable(inst) || is_debug_intrinsic(inst)) return false;
    return true;
}

static void thread(Editor *ed, Block *block, const BlockList *froms, Block *to) {
    Block *copy = split_edges(ed, froms, block, ".thread");
    IntMap map = {0};
    Instructions originals = instructions_of(ed, block);
    FOR_EACH_LIVE (inst, originals) {
        if (inst->opcode == OP_PHI)
            intmap_put_pointer(ed->arena, &map, (uintptr_t)inst, incoming(inst, copy));
        if (inst->opcode != OP_PHI && inst != block->last)
            append_copy(ed, &map, inst, copy, copy->last, ".thread");
    }
    FOR_EACH_LIVE (phi, phis_of(ed, to)) add_incoming(ed, phi, mapped(&map, incoming(phi, block)), copy);
    forget_edge(ed, copy, block);
    set_operand(ed, copy->last, 0, &to->value);
    FOR_EACH_LIVE (inst, originals) {
        if (!use_count(ed, &inst->value)) continue;
        Variable variable = {.ed = ed, .model = &inst->value, .type = inst->value.type};
        variable_define(&variable, block, &inst->value);
        variable_define(&variable, copy, mapped(&map, &inst->value));
        variable_take_uses(&variable, inst);
    }
    FOR_EACH_LIVE (inst, instructions_of(ed, copy)) erase_if_dead(ed, &inst->value);
}

/* The edges on which a phi decides the branch go straight to where that leads. */
bool thread_known_edges(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    if (block->first->opcode != OP_PHI || (!is_branch(block->last) && block->last->opcode != OP_SWITCH) ||
        set_has(&reshaping->headers, block) || !is_cheap_to_copy(block))
        return false;
    BlockList froms = {0};
    Block *to = NULL;
    FOR_EACH_BLOCK (from, predecessors_of(ed, block)) {
        const Value *chooser = can_split_edge(from, block) ? chooser_from(ed, block, from) : NULL;
        Block *next = chooser ? successor_for(block->last, chooser) : NULL;
        if (!next || (to && next != to) || next == block || set_has(&reshaping->headers, next) ||
            list_holds(&froms, from))
            continue;
        to = next;
        VEC_PUSH(ed->arena, &froms, from);
    }
    if (to) thread(ed, block, &froms, to);
    return to;
}
