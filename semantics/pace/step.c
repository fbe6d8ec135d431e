/* semantics/pace/step.c: runs one side through what has no effect. */
#include "semantics/pace/address.h"
#include "semantics/pace/likeness.h"
#include "semantics/pace/walk.h"
#include "semantics/structure/annotation.h"

void assign(Walk *walk, const Symbol **slot, const Symbol *value) {
    VEC_PUSH(walk->arena, &walk->trail, (Overwrite){slot, *slot});
    *slot = value;
}

void enter_block(Walk *walk, Path *path, Side side, const Block *block) {
    Cursor *cursor = &path->cursors[side];
    Frame *frame = cursor->frame;
    VEC(const Symbol *) inputs = {0};
    const Instruction *inst = block->first;
    for (; inst->opcode == OP_PHI; inst = inst->next)
        VEC_PUSH(walk->arena, &inputs, symbol_of(walk, side, frame, phi_value_from(inst, cursor->at->block)));
    cursor->at = inst;
    inst = block->first;
    FOR_EACH (input, &inputs) {
        assign(walk, &frame->values[inst->value.index], *input);
        inst = inst->next;
    }
    cursor->has_moved = true;
    cursor->forks_sat_out = NULL;
    cursor->loops &= loops_around(cursor);
    path->may_meet_others |= frame->body->cfg.predecessors[block->value.index].count > 1;
}

bool is_bare_call(const Instruction *call) {
    bool is_bare = !call->call->attrs.count && !call->call->result_attrs.count &&
                   !call->call->bundles.count && !(call->flags & ~(Flags)FLAG_TAIL);
    for (uint32_t i = 0; i < call->call->argument_count; i++) is_bare &= !call->call->argument_attrs[i].count;
    FOR_EACH (attachment, &call->metadata) is_bare &= attachment_role(attachment) == ROLE_HINT;
    return is_bare;
}

typedef enum { STEP_NOTHING, STEP_FUNCTION, STEP_OFFER, STEP_EFFECT } StepKind;

static StepKind kind_of_call(const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (is_debug_call(call)) return STEP_NOTHING;
    if (call->flags & FLAG_MUSTTAIL) return STEP_EFFECT;
    if ((intrinsic >= INTRINSIC_ABS && intrinsic <= INTRINSIC_USHL_SAT) || intrinsic == INTRINSIC_EXPECT)
        return is_bare_call(call) ? STEP_FUNCTION : STEP_OFFER;
    bool is_arithmetic =
        (intrinsic > INTRINSIC_USHL_SAT && intrinsic <= INTRINSIC_CTTZ_ELTS) ||
        (intrinsic_is_of_floats(intrinsic) && !attrs_have(&call->call->attrs, ATTR_STRICTFP));
    return is_arithmetic || intrinsic == INTRINSIC_ASSUME ? STEP_OFFER : STEP_EFFECT;
}

static bool has_safe_divisor(const Instruction *division) {
    const Constant *divisor =
        inst_operand(division, 1)->kind == VALUE_INTEGER ? (const Constant *)inst_operand(division, 1) : NULL;
    return divisor && !bits_is_zero(divisor->bits) && !bits_is_all_ones(divisor->bits);
}

static StepKind kind_of(const Instruction *inst) {
    if (op_info[inst->opcode].form == FORM_FLOAT ||
        (inst->opcode != OP_CALL && inst->flags & FLAGS_FAST_MATH))
        return STEP_OFFER;
    switch (inst->opcode) {
    case OP_CALL: return kind_of_call(inst);
    case OP_ALLOCA: return is_fixed_alloca(inst) ? STEP_NOTHING : STEP_EFFECT;
    case OP_LOAD: return is_plain(inst) ? STEP_OFFER : STEP_EFFECT;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return has_safe_divisor(inst) ? STEP_FUNCTION : STEP_OFFER;
    case OP_FREEZE:
    case OP_FCMP: /* these three may flush a subnormal number or not */
    case OP_FPTRUNC:
    case OP_FPEXT:
    case OP_INTTOPTR: return STEP_OFFER;
    case OP_GETELEMENTPTR: return STEP_FUNCTION;
    default: return inst->opcode >= OP_FNEG && inst->opcode <= OP_INSERTVALUE ? STEP_FUNCTION : STEP_EFFECT;
    }
}

bool waits_for_offer(const Instruction *inst) { return kind_of(inst) == STEP_OFFER; }

const Symbol *computed_result(Walk *walk, const Instruction *inst, const Symbol **operands) {
    if (inst_intrinsic(inst) == INTRINSIC_EXPECT) return operands[0];
    if (inst->opcode == OP_GETELEMENTPTR) return address_symbol(&walk->table, inst, operands);
    return symbol_apply(&walk->table, operation_of_instruction(&walk->table, inst),
                        inst->flags & ~(Flags)FLAG_TAIL, operands,
                        inst->call ? inst->call->argument_count : inst->operands.count);
}

void move_past(Walk *walk, Cursor *cursor, const Symbol *result) {
    if (result) assign(walk, &cursor->frame->values[cursor->at->value.index], result);
    cursor->at = cursor->at->next;
    cursor->has_moved = true;
    cursor->forks_sat_out = NULL;
}

/* What would be undefined or poison in memory is ignored, which only asks more of the target. */
static bool run_on_cells(Walk *walk, Cursor *cursor) {
    Frame *frame = cursor->frame;
    const Instruction *inst = cursor->at;
    const Body *body = frame->body;
    uint32_t cell = body->cell_of[inst->value.index];
    Intrinsic intrinsic = inst_intrinsic(inst);
    const Local *marked = intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END
                              ? local_under(body, inst_operand(inst, inst->call->argument_count - 1))
                              : NULL;
    if (!cell && !(marked && marked->is_in_cells)) return false;
    if (inst->opcode == OP_STORE)
        assign(walk, &frame->values[cell], symbol_of(walk, SIDE_SOURCE, frame, inst_operand(inst, 0)));
    if (marked && intrinsic == INTRINSIC_LIFETIME_START)
        FOR_EACH (slot, &marked->cells)
            assign(walk, &frame->values[*slot],
                   symbol_undef(&walk->table, body->cell_types.items[*slot - body->function->value_count]));
    move_past(walk, cursor, inst->opcode == OP_LOAD ? frame->values[cell] : NULL);
    return true;
}

static const Block *switch_destination(Walk *walk, const Path *path, Side side, const Symbol *chooser,
                                       const Symbol *number) {
    const Instruction *inst = path->cursors[side].at;
    Reasoner reasoner = reasoner_for(walk, path);
    if (!number && !is_known_to_differ(&reasoner, chooser, NULL)) return NULL;
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        const Symbol *label = symbol_constant(&walk->table, side, inst_operand(inst, i));
        if (label == number) return as_block(inst_operand(inst, i + 1));
        if (label->kind != SYMBOL_INTEGER || (!number && !is_known_to_differ(&reasoner, chooser, label)))
            return NULL;
    }
    return as_block(inst_operand(inst, 1));
}

/* Whether the source is about to branch on that very value. */
static bool source_asks_the_same(Walk *walk, const Path *path, const Symbol *chooser) {
    const Cursor *source = &path->cursors[SIDE_SOURCE];
    if (source->at->opcode != OP_BR || source->at->operands.count == 1) return false;
    Reasoner reasoner = reasoner_for(walk, path);
    return symbol_refines(&reasoner, symbol_of(walk, SIDE_SOURCE, source->frame, inst_operand(source->at, 0)),
                          chooser);
}

/* NULL unless the path decides it. */
static const Block *destination(Walk *walk, Path *path, Side side) {
    const Cursor *cursor = &path->cursors[side];
    const Instruction *inst = cursor->at;
    if (inst->opcode == OP_BR && inst->operands.count == 1) return as_block(inst_operand(inst, 0));
    walk->has_failed |= side == SIDE_SOURCE && path->debts;
    for (const Decision *decision = cursor->decisions; decision; decision = decision->older)
        if (decision->branch == inst && decision->frame == cursor->frame) return NULL;
    Reasoner reasoner = reasoner_for(walk, path);
    const Symbol *chooser = symbol_of(walk, side, cursor->frame, inst_operand(inst, 0)),
                 *number = known_number(&reasoner, side, chooser);
    if (!number && side == SIDE_TARGET && inst->opcode == OP_BR && !source_asks_the_same(walk, path, chooser))
        number = truth_by_algebra(&reasoner, chooser);
    if (number && side == SIDE_SOURCE) learn_equal(&reasoner, chooser, number);
    path->facts = reasoner.facts;
    if (inst->opcode == OP_SWITCH) return switch_destination(walk, path, side, chooser, number);
    return number ? as_block(inst_operand(inst, number->bits.word ? 1 : 2)) : NULL;
}

static bool step(Walk *walk, Path *path, Side side) {
    Cursor *cursor = &path->cursors[side];
    const Instruction *inst = cursor->at;
    if (inst->opcode == OP_BR || inst->opcode == OP_SWITCH) {
        const Block *next = destination(walk, path, side);
        if (next && inst->operands.count > 1)
            cursor->decisions = arena_copy(walk->arena, &(Decision){cursor->frame, inst, cursor->decisions},
                                           1, sizeof(Decision));
        if (next) enter_block(walk, path, side, next);
        return next;
    }
    if (inst->opcode == OP_RET && cursor->frame->caller) {
        return_to_caller(walk, path);
        return true;
    }
    if (run_on_cells(walk, cursor)) return true;
    StepKind kind = kind_of(inst);
    const Symbol *result = NULL;
    if (kind == STEP_FUNCTION) result = computed_result(walk, inst, deed_at(walk, path, side).operands);
    if (kind == STEP_OFFER) result = side == SIDE_SOURCE ? make_offer(walk, path) : take_offer(walk, path);
    if (!result && kind != STEP_NOTHING) return false;
    move_past(walk, cursor, result);
    return true;
}

void run_alone(Walk *walk, Path *path, Side side) {
    while (!walk->has_failed && step(walk, path, side)) walk->has_failed |= ++walk->work > walk->work_limit;
}
