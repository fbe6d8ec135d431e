/* passes/transform/sccp.c: propagates constants along the edges that can be taken, assuming the best until it
 * is shown wrong. Undef counts as varying. */
#include "passes/analysis/dependence.h"
#include "passes/transform/passes.h"

typedef struct {
    Editor *ed;
    IntMap
        states; /* from an instruction to its constant, or to itself if it varies; absent until it has run */
    IntMap blocks, edges;
    Instructions pending;
} Propagation;

static Value *state_of(const Propagation *propagation, Value *value) {
    return as_inst(value) ? intmap_get_pointer(&propagation->states, (uintptr_t)value) : value;
}

static bool is_fixed(const Value *state) {
    return is_constant(state) && state->kind != VALUE_UNDEF && state->kind != VALUE_AGGREGATE &&
           state->kind != VALUE_SPLAT;
}

static uint64_t edge_key(const Block *from, const Block *to) {
    return pair_key(from->value.index, to->value.index);
}

static void take_edge(Propagation *propagation, const Block *from, const Block *to) {
    Editor *ed = propagation->ed;
    if (from && intmap_get(&propagation->edges, edge_key(from, to))) return;
    if (from) intmap_put(ed->arena, &propagation->edges, edge_key(from, to), true);
    FOR_EACH_LIVE (inst,
                   set_add(ed->arena, &propagation->blocks, to) ? instructions_of(ed, to) : phis_of(ed, to))
        VEC_PUSH(ed->arena, &propagation->pending, inst);
}

static void visit_terminator(Propagation *propagation, const Instruction *last) {
    bool chooses = is_branch(last) || last->opcode == OP_SWITCH;
    const Value *chooser = chooses ? state_of(propagation, operand(last, 0)) : NULL;
    if (chooses && !chooser) return;
    if (chooser && chooser->kind == VALUE_INTEGER) {
        take_edge(propagation, last->block, successor_for(last, chooser));
        return;
    }
    FOR_EACH_BLOCK (next, successors_of(propagation->ed, last->block))
        take_edge(propagation, last->block, next);
}

static Value *joined(const Propagation *propagation, Instruction *phi) {
    Value *only = NULL;
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        Value *state = intmap_get(&propagation->edges, edge_key(block_operand(phi, i + 1), phi->block))
                           ? state_of(propagation, operand(phi, i))
                           : NULL;
        if (state && (!is_fixed(state) || (only && !are_equal(only, state)))) return &phi->value;
        if (state) only = state;
    }
    return only;
}

static Value *evaluated(const Propagation *propagation, Instruction *inst) {
    Editor *ed = propagation->ed;
    if (inst->opcode == OP_PHI) return joined(propagation, inst);
    if (inst->opcode == OP_LOAD && is_plain_access(inst) && loaded_constant(ed, inst))
        return loaded_constant(ed, inst);
    if (!is_pure(inst)) return &inst->value;
    Value **states = NEW_ARRAY(ed->arena, Value *, inst->operands.count);
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        states[i] = state_of(propagation, operand(inst, i));
        if (!states[i]) return NULL;
    }
    if (inst->opcode == OP_SELECT && states[0]->kind == VALUE_INTEGER) return states[1 + is_null(states[0])];
    Value *result = fold(ed, inst, states);
    return result ? result : &inst->value;
}

static void visit(Propagation *propagation, Instruction *inst) {
    Editor *ed = propagation->ed;
    if (!set_has(&propagation->blocks, inst->block)) return;
    if (is_terminator(inst)) visit_terminator(propagation, inst);
    const Value *old = state_of(propagation, &inst->value);
    Value *state = old == &inst->value ? NULL : evaluated(propagation, inst);
    if (!state || (old && are_equal(old, state))) return;
    intmap_put_pointer(ed->arena, &propagation->states, (uintptr_t)inst,
                       old || !is_fixed(state) ? &inst->value : state);
    FOR_EACH_LIVE (user, users_of(ed, &inst->value)) VEC_PUSH(ed->arena, &propagation->pending, user);
}

void run_sccp(Editor *ed) {
    Propagation propagation = {.ed = ed};
    Instructions all = instructions_in_order(ed);
    take_edge(&propagation, NULL, ed->function->blocks.items[0]);
    for (uint32_t i = 0; i < propagation.pending.count; i++)
        visit(&propagation, propagation.pending.items[i]);
    FOR_EACH_LIVE (inst, all) {
        Value *state = state_of(&propagation, &inst->value);
        if (state && is_fixed(state)) replace(ed, inst, state);
    }
    bool has_folded = false;
    FOR_EACH_BLOCK (block, all_blocks(ed)) has_folded |= fold_terminator(ed, block);
    if (has_folded) remove_unreachable_blocks(ed);
}
