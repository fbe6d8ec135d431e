/* semantics/encoder/control.c: walks the blocks of a function, unrolling its loops. */
#include "semantics/encoder/control.h"

#include "semantics/encoder/contract.h"
#include "semantics/encoder/float.h"
#include "semantics/structure/annotation.h"

enum { MAX_CONSTANT_VISITS = 4096 };

SymValue encode_phi(Encoder *e, const Instruction *phi) {
    const Edges *edges = &e->visit->edges;
    SymValue merged = {0};
    for (uint32_t i = edges->count; i-- > 0;) {
        const Edge *edge = &edges->items[i];
        SymValue value = passed_from(e, edge->from, phi_value_from(phi, edge->block));
        merged = i + 1 < edges->count ? select_value(e, edge->guard.lax, value, merged) : value;
    }
    return under_fast_math(e, phi, merged);
}

static SymLane branch_operand(Encoder *e, const Instruction *inst) {
    return well_defined_lane(e, use_operand(e, inst, 0).lanes[0]);
}

static SymValue encode_br(Encoder *e, const Instruction *inst) {
    if (inst->operands.count == 1) {
        jump_if(e, term_bool(e->terms, true), inst_operand(inst, 0));
        return (SymValue){0};
    }
    Term condition = branch_operand(e, inst).bits;
    jump_if(e, condition, inst_operand(inst, 1));
    jump_if(e, term_not(e->terms, condition), inst_operand(inst, 2));
    return (SymValue){0};
}

static SymValue encode_switch(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    Term value = branch_operand(e, inst).bits, matched = term_bool(t, false);
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        Term matches = term_eq(t, value, use_operand(e, inst, i).lanes[0].bits);
        jump_if(e, matches, inst_operand(inst, i + 1));
        matched = term_or(t, matched, matches);
    }
    jump_if(e, term_not(t, matched), inst_operand(inst, 1));
    return (SymValue){0};
}

static SymValue encode_indirectbr(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    SymLane address = branch_operand(e, inst);
    Term matched = term_bool(t, false);
    for (uint32_t i = 1; i < inst->operands.count; i++) {
        SymLane label = label_pointer(e, (const Block *)inst_operand(inst, i));
        Term is_same = objects_are_same(t, address.object, label.object);
        Term matches = term_and(t, is_same, term_eq(t, address.bits, label.bits));
        jump_if(e, matches, inst_operand(inst, i));
        matched = term_or(t, matched, matches);
    }
    undefined_if(e, term_not(t, matched));
    return (SymValue){0};
}

static SymValue encode_ret(Encoder *e, const Instruction *inst) {
    SymValue value = inst->operands.count ? use_operand(e, inst, 0) : new_value(e, 0);
    push_edge(e, &e->frame->returns, term_bool(e->terms, true));
    VEC_PUSH(e->arena, &e->frame->returned, value);
    return (SymValue){0};
}

static SymValue encode_unreachable(Encoder *e, const Instruction *inst) {
    (void)inst;
    undefined_if(e, term_bool(e->terms, true));
    return (SymValue){0};
}

static SymValue encode_invoke(Encoder *e, const Instruction *inst) {
    SymValue result = encode_call(e, inst);
    jump_if(e, term_bool(e->terms, true), inst_operand(inst, call_first_block(inst)));
    return result;
}

static SymValue (*const encoders[OP_COUNT])(Encoder *, const Instruction *) = {
    [OP_BR] = encode_br,
    [OP_SWITCH] = encode_switch,
    [OP_INDIRECTBR] = encode_indirectbr,
    [OP_RET] = encode_ret,
    [OP_UNREACHABLE] = encode_unreachable,
    [OP_PHI] = encode_phi,
    [OP_INVOKE] = encode_invoke,
    [OP_LANDINGPAD] = encode_landingpad,
    [OP_CATCHPAD] = encode_funclet_pad,
    [OP_CLEANUPPAD] = encode_funclet_pad,
    [OP_RESUME] = encode_unwinding_terminator,
    [OP_CATCHSWITCH] = encode_unwinding_terminator,
    [OP_CATCHRET] = encode_unwinding_terminator,
    [OP_CLEANUPRET] = encode_unwinding_terminator,
};

static void note_result(Encoder *e, const Instruction *inst, SymLane value) {
    LapResult result = {.inst = inst, .value = value};
    for (size_t i = 0; inst->opcode == OP_ICMP && i < COUNT_OF(result.operands); i++)
        result.operands[i] = e->last_uses[i].lanes[0];
    VEC_PUSH(e->arena, &e->results, result);
}

static void encode_step(Encoder *e, const Instruction *inst) {
    e->at = &inst->value;
    e->occasion = ++e->occasion_count;
    screen_metadata(e, &inst->metadata);
    SymValue value = (encoders[inst->opcode] ? encoders[inst->opcode] : encode_instruction)(e, inst);
    if (inst->value.type->kind != TYPE_VOID) define(e, inst, swept(e, inst, value));
    if (e->lap && inst->value.type->kind != TYPE_VOID && value.count == 1)
        note_result(e, inst, value.lanes[0]);
    if (terms_count(e->terms) > e->options->max_terms) check_limits(e);
}

void encode_steps(Encoder *e, const Instruction *first) {
    for (const Instruction *inst = first; inst && !term_is_false(e->terms, e->reached); inst = inst->next)
        encode_step(e, inst);
}

Edges take_pending(Encoder *e, const Block *block) {
    Edges edges = e->frame->pending[block->value.index];
    for (uint32_t i = 1; e->options->plan && i < edges.count; i++)
        for (Edge *at = &edges.items[i], moved = *at; at > edges.items && moved.order < at[-1].order; at--) {
            at[0] = at[-1];
            at[-1] = moved;
        }
    e->frame->pending[block->value.index] = (Edges){0};
    return edges;
}

static bool only_passes_on(const Block *block) {
    const Instruction *inst = first_past_phis(block);
    while (is_debug_call(inst)) inst = inst->next;
    return inst->opcode == OP_BR && inst->operands.count == 1;
}

/* Passes add and remove such blocks freely. If edges meet only where something is done, the terms stay alike.
 */
static void pass_each_on(Encoder *e, const Block *block, const Edges *edges) {
    Edges *onward = &e->frame->pending[inst_operand(block->last, 0)->index];
    FOR_EACH (edge, edges) {
        uint32_t count = onward->count;
        start_visit(e, (Edges){edge, 1, 1});
        encode_steps(e, block->first);
        if (onward->count > count) onward->items[count].order = edge->order;
    }
}

static void encode_block(Encoder *e, const Block *block) {
    Edges edges = take_pending(e, block);
    if (!edges.count && block->value.index) return;
    check_limits(e);
    e->frame->block = block;
    if (e->options->plan && edges.count && only_passes_on(block)) {
        pass_each_on(e, block, &edges);
        return;
    }
    if (edges.count) start_visit(e, edges);
    encode_steps(e, block->first);
}

Term any_edge_taken(Encoder *e, const Edges *edges) {
    Term taken = term_bool(e->terms, false);
    FOR_EACH (edge, edges)
        taken = term_or(e->terms, taken, term_and(e->terms, edge->from->reached, edge->guard.strict));
    return taken;
}

void encode_region(Encoder *e, const Region *region) {
    if (!region->parts.count) {
        encode_block(e, region->block);
        return;
    }
    if (e->options->plan && region->block->value.index) {
        encode_loop(e, region);
        return;
    }
    const Edges *into_head = &e->frame->pending[region->block->value.index];
    Term entered = any_edge_taken(e, into_head);
    for (uint32_t counted = 0;;) {
        FOR_EACH (part, &region->parts) encode_region(e, part);
        if (!into_head->count) return;
        Term repeats = any_edge_taken(e, into_head);
        bool is_free = e->options->follows_constant_loops && e->visit_count < MAX_CONSTANT_VISITS &&
                       term_same(repeats, entered);
        entered = repeats;
        if (is_free || counted++ < e->options->unroll[e->side]) continue;
        e->behaviour->is_cut = term_or(e->terms, e->behaviour->is_cut, repeats);
        take_pending(e, region->block);
        return;
    }
}

Frame *encode_frame(Encoder *e, const Function *function, SymValue *arguments, bool is_tail_called) {
    Frame *frame = NEW(e->arena, Frame), *caller = e->frame;
    *frame = (Frame){
        .function = function, .caller = caller, .number = e->frame_count++, .is_tail_called = is_tail_called};
    frame->path = hash_combine(caller ? caller->path : 0, (uintptr_t)e->at);
    frame->arguments = NEW_ARRAY(e->arena, Definition, function->arguments.count);
    for (uint32_t i = 0; i < function->arguments.count; i++) frame->arguments[i].value = arguments[i];
    frame->pending = NEW_ARRAY(e->arena, Edges, function->blocks.count);
    frame->executions = NEW_ARRAY(e->arena, struct Execution *, function->value_count);
    frame->cfg = cfg_build(e->arena, function);
    const IntMap *heads = e->options->plan ? &e->options->plan->schedule.heads[e->side] : NULL;
    Region whole;
    if (!regions_find(e->arena, &frame->cfg, heads, &whole)) refuse(e, "loops that nest too deeply");
    const Value *at = e->at;
    e->frame = frame;
    encode_region(e, &whole);
    e->frame = caller;
    e->at = at;
    return frame;
}

SymValue join_returns(Encoder *e, const Frame *frame) {
    Shape shape = scalars_of(e, function_result_type(frame->function));
    SymValue result = new_value(e, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) result.lanes[i] = poison_lane(e, shape.scalars[i]);
    start_visit(e, frame->returns);
    for (uint32_t i = frame->returns.count; i-- > 0;) {
        SymValue value = frame->returned.items[i];
        Term comes_this_way = frame->returns.items[i].guard.lax;
        result = i + 1 < frame->returns.count ? select_value(e, comes_this_way, value, result) : value;
    }
    return result;
}

const Function *current_function(const Encoder *e) { return e->frame ? e->frame->function : e->function; }
