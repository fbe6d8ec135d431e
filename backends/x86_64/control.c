/* Terminators and phis. Each phi has registers of its own for its predecessors to write, so all the phis of a
 * block take their values at once. Coalescing removes the copies that this does not need. */
#include "backends/x86_64/selector.h"

void set_phis(Selector *s, const Block *to) {
    for (const Instruction *phi = to->first; phi->opcode == OP_PHI; phi = phi->next)
        lanes_move(s, lanes_of(s, phi_value_from(phi, s->current->block)),
                   selected(s, &phi->value)->incoming);
}

void end_with_jump(Selector *s, MirBlock *to) {
    s->block->ending = MIR_JUMP;
    mir_add_edge(s->mir, s->block, to, 1);
}

void end_with_branch(Selector *s, FlagTest test, MirEdge then, MirEdge otherwise) {
    s->block->ending = MIR_BRANCH;
    s->block->condition = (uint8_t)test;
    s->block->is_weighed = stated_weight(s->current, 0) > 0;
    mir_add_edge(s->mir, s->block, then.to, then.weight);
    mir_add_edge(s->mir, s->block, otherwise.to, otherwise.weight);
}

static void go_to(Selector *s, const Block *to) {
    set_phis(s, to);
    end_with_jump(s, s->entries[to->value.index]);
}

MirBlock *edge_to(Selector *s, const Block *to) {
    MirBlock *from = s->block, *edge = s->block = mir_add_block(s->mir);
    go_to(s, to);
    s->block = from;
    return edge;
}

double stated_weight(const Instruction *terminator, uint32_t successor) {
    const Metadata *profile = attachments_find(&terminator->metadata, STR("prof"));
    const Metadata *kind = metadata_field(profile, 0), *origin = metadata_field(profile, 1);
    if (!kind || !str_equal(kind->text, STR("branch_weights"))) return 0;
    const Metadata *weight =
        metadata_field(profile, successor + (origin && origin->kind == METADATA_STRING ? 2 : 1));
    if (!weight || weight->kind != METADATA_VALUE || weight->value->kind != VALUE_INTEGER) return 0;
    return (double)bits_clamped(as_constant(weight->value)->bits) + 1;
}

/* An IR block, or if that is NULL a machine block. */
typedef struct {
    const Block *block;
    MirEdge edge;
} Destination;

static MirEdge edge_for(Selector *s, Destination destination) {
    return destination.block ? (MirEdge){edge_to(s, destination.block), destination.edge.weight}
                             : destination.edge;
}

static bool is_local_comparison(const Selector *s, const Value *value) {
    const Instruction *inst = as_instruction(value);
    return inst && op_info[inst->opcode].form == FORM_COMPARE && inst->block == s->current->block &&
           selected(s, value)->use_count == 1;
}

/* The second of two comparisons whose `and` or `or` the condition is, or NULL. */
static const Value *second_comparison(const Selector *s, const Instruction *logic, bool *is_and) {
    if (s->is_plain || !logic || logic->block != s->current->block ||
        selected(s, &logic->value)->use_count > 1)
        return NULL;
    const Value *second = NULL;
    if (logic->opcode == OP_AND || logic->opcode == OP_OR) {
        *is_and = logic->opcode == OP_AND;
        second = inst_operand(logic, 1);
    } else if (logic->opcode == OP_SELECT) {
        *is_and = inst_operand(logic, 2)->kind == VALUE_INTEGER;
        const Value *fixed = inst_operand(logic, *is_and ? 2 : 1);
        if (fixed->kind == VALUE_INTEGER && bits_is_zero(as_constant(fixed)->bits) == *is_and)
            second = inst_operand(logic, *is_and ? 1 : 2);
    }
    return second && is_local_comparison(s, second) && is_local_comparison(s, inst_operand(logic, 0)) ? second
                                                                                                      : NULL;
}

static void branch_on(Selector *s, const Value *condition, Destination then, Destination otherwise) {
    bool is_and = false;
    const Value *second = second_comparison(s, as_instruction(condition), &is_and);
    if (second) {
        Destination decided = is_and ? otherwise : then;
        decided.edge.weight /= 2;
        Destination rest = {
            NULL, {mir_add_block(s->mir), then.edge.weight + otherwise.edge.weight - decided.edge.weight}};
        branch_on(s, inst_operand(as_instruction(condition), 0), is_and ? rest : decided,
                  is_and ? decided : rest);
        s->block = rest.edge.to;
        branch_on(s, second, is_and ? then : decided, is_and ? decided : otherwise);
        return;
    }
    MirEdge taken = edge_for(s, then), not_taken = edge_for(s, otherwise);
    end_with_branch(s, test_value(s, condition), taken, not_taken);
}

/* Pointers seldom are equal, and integers seldom zero or negative. */
static double guessed_odds(const Value *condition) {
    const double unlikely = 0.6;
    const Instruction *compare = as_operation(condition, OP_ICMP);
    if (!compare) return 1;
    const Value *other = inst_operand(compare, 1);
    bool is_zero = other->kind == VALUE_INTEGER && bits_is_zero(as_constant(other)->bits);
    if (!is_zero && other->type->kind != TYPE_POINTER) return 1;
    if (compare->predicate == PREDICATE_EQ || compare->predicate == PREDICATE_SLT) return unlikely;
    return compare->predicate == PREDICATE_NE || compare->predicate == PREDICATE_SGT ? 1 / unlikely : 1;
}

static void select_branch(Selector *s, const Instruction *branch) {
    if (branch->operands.count == 1) {
        go_to(s, as_block(inst_operand(branch, 0)));
        return;
    }
    const Value *condition = inst_operand(branch, 0);
    bool is_weighed = stated_weight(branch, 0) > 0 && stated_weight(branch, 1) > 0;
    Destination then = {as_block(inst_operand(branch, 1)),
                        {NULL, is_weighed ? stated_weight(branch, 0) : guessed_odds(condition)}};
    Destination otherwise = {as_block(inst_operand(branch, 2)),
                             {NULL, is_weighed ? stated_weight(branch, 1) : 1}};
    branch_on(s, condition, then, otherwise);
}

static void select_computed_jump(Selector *s, const Instruction *jump) {
    IntMap seen = {0};
    for (uint32_t i = 1; i < jump->operands.count; i++) {
        const Block *to = as_block(inst_operand(jump, i));
        if (intmap_get(&seen, to->value.index)) continue;
        intmap_put(s->arena, &seen, to->value.index, true);
        set_phis(s, to);
        s->entries[to->value.index]->is_pinned = true;
        mir_add_edge(s->mir, s->block, s->entries[to->value.index], 1);
    }
    put1(s, I_JMP, word_in_register(s, word_of(s, inst_operand(jump, 0)), 8));
    s->block->ending = MIR_COMPUTED;
}

void select_terminator(Selector *s, const Instruction *terminator) {
    switch (terminator->opcode) {
    case OP_RET: select_return(s, terminator); break;
    case OP_BR: select_branch(s, terminator); break;
    case OP_SWITCH: select_switch(s, terminator); break;
    case OP_INDIRECTBR: select_computed_jump(s, terminator); break;
    case OP_INVOKE: go_to(s, as_block(inst_operand(terminator, call_first_block(terminator)))); break;
    case OP_RESUME: {
        Lanes exception = lanes_of(s, inst_operand(terminator, 0));
        call_library(s, "_Unwind_Resume", (Scalar){0}, exception.items, exception.count > 0);
        put0(s, I_UD2);
        break;
    }
    case OP_UNREACHABLE: put0(s, I_UD2); break;
    default: cannot_lower(s, "%s", op_info[terminator->opcode].spelling);
    }
}
