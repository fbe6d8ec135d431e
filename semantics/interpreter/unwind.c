#include "semantics/interpreter/unwind.h"

#include "semantics/interpreter/control.h"
#include "semantics/interpreter/frame.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/observe.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/outside.h"
#include "semantics/interpreter/space.h"

enum { DEFAULT_EXCEPTION = 0x7f00, MSVC_CATCH_ALL = 64 };
enum { SELECTOR_CLEANUP = 0, SELECTOR_NULL = 1, SELECTOR_FILTER = -1, FIRST_SELECTOR = 2 };

static const Value *last_operand(const Instruction *inst) {
    return inst_operand(inst, inst->operands.count - 1);
}

static const Value *unwind_block(const Instruction *inst) {
    bool may_have_one = inst->opcode == OP_CATCHSWITCH || inst->opcode == OP_CLEANUPRET;
    return inst->opcode == OP_INVOKE || (may_have_one && !inst->unwinds_to_caller) ? last_operand(inst)
                                                                                   : NULL;
}

static void doubt_personality(Machine *m) {
    const Value *own = running_function(m)->personality;
    const Value *source = is_target(m) ? m->options->leader->function->personality : NULL;
    if (own && source && !str_equal(own->name, source->name)) doubt_rest(m, "a change of personality");
    if (own && (str_starts_with(own->name, STR("_except_handler")) ||
                str_equal(own->name, STR("__C_specific_handler"))))
        doubt_rest(m, "asynchronous exceptions");
}

void throw_from(Machine *m, const Instruction *inst, uint64_t exception) {
    m->exception = exception ? exception : DEFAULT_EXCEPTION;
    while (!unwind_block(inst)) {
        if (!unwind_frame(m, m->exception)) {
            trace_step(m);
            return;
        }
        inst = as_instruction(m->current);
    }
    doubt_personality(m);
    jump_to(m, inst, unwind_block(inst));
}

static bool same_clause(const Value *a, const Value *b);

static bool same_clauses(const Values *a, const Values *b, uint32_t first) {
    bool is_same = a->count == b->count;
    for (uint32_t i = first; is_same && i < a->count; i++) is_same = same_clause(a->items[i], b->items[i]);
    return is_same;
}

/* Of any modules. Where a catchpad puts the exception does not count. */
static bool same_clause(const Value *a, const Value *b) {
    if (a == b) return true;
    if (as_global(a) || as_global(b)) return as_global(a) && as_global(b) && str_equal(a->name, b->name);
    const Instruction *first = as_instruction(a), *second = as_instruction(b);
    if (first && second && first->opcode == OP_CATCHPAD && second->opcode == OP_CATCHPAD)
        return same_clauses(&first->operands, &second->operands, 1);
    bool is_slot = (first && first->opcode != OP_CATCHPAD) || (second && second->opcode != OP_CATCHPAD);
    if (!as_constant(a) || !as_constant(b)) return is_slot;
    if (a->kind != b->kind || !types_match(a->type, b->type)) return false;
    if (a->kind == VALUE_INTEGER) return bits_equal(as_constant(a)->bits, as_constant(b)->bits);
    if (a->kind == VALUE_EXPRESSION)
        return same_clauses(&as_constant(a)->expression->operands, &as_constant(b)->expression->operands, 0);
    return same_clauses(&as_constant(a)->parts, &as_constant(b)->parts, 0);
}

static bool is_caught_by(const Machine *m, const Value *clause) {
    FOR_EACH (deed, &m->scenario->deeds)
        if ((deed->exception ? deed->exception : DEFAULT_EXCEPTION) == m->exception)
            FOR_EACH (catcher, &deed->catchers)
                if (same_clause(*catcher, clause)) return true;
    return false;
}

static int64_t selector_of(const Machine *m, const Value *type) {
    if (!as_global(type)) return SELECTOR_NULL;
    const Module *source = is_target(m) ? m->options->leader->function->global.module : m->module;
    const Global *twin = module_find(source, type->name);
    return FIRST_SELECTOR + (int64_t)(twin ? twin->value.index : source->globals.count + type->index);
}

bool perform_type_id(Machine *m, const Call *call, Content *result) {
    *result = number_result(m, call, selector_of(m, inst_operand(call->contract.call, 0)));
    return true;
}

/* False if the pad lets the exception pass. */
static bool find_selector(const Machine *m, const Instruction *pad, int64_t *selector) {
    FOR_EACH (clause, &pad->operands) {
        bool is_filter = (*clause)->type->kind == TYPE_ARRAY;
        bool takes_all = is_filter ? !(*clause)->type->length : (*clause)->kind == VALUE_ZERO;
        *selector = is_filter ? SELECTOR_FILTER : selector_of(m, *clause);
        if (takes_all || is_caught_by(m, *clause)) return true;
    }
    *selector = SELECTOR_CLEANUP;
    return pad->flags & FLAG_CLEANUP;
}

static void land(Machine *m, const Instruction *pad) {
    int64_t selector;
    if (!find_selector(m, pad, &selector)) {
        throw_from(m, pad, m->exception);
        return;
    }
    const Shape *shape = shape_of(m, pad->value.type);
    Content result = {shape ? NEW_ARRAY(&m->heap, Lane, shape->count) : NULL, shape ? shape->count : 0, NULL};
    for (uint32_t i = 0; i < result.count; i++) {
        const LaneShape *lane = &shape->lanes[i];
        ObjectId id = lane->is_pointer ? object_holding(m, m->exception) : NO_OBJECT;
        if (id && object_at(m, id)->storage != STORAGE_CALLER) id = NO_OBJECT;
        result.lanes[i] = lane->is_pointer ? pointer_in_space(m, lane->space, m->exception, id)
                                           : lane_of(bits_from_i64(&m->heap, lane->width, selector));
    }
    finish_step(m, pad, result);
}

static void resume(Machine *m, const Instruction *inst) {
    const Shape *shape = shape_of(m, inst_operand(inst, 0)->type);
    Content value;
    uint64_t exception = m->exception;
    if (shape && evaluate(m, inst_operand(inst, 0), &value) && shape->count && shape->lanes[0].is_pointer) {
        Use use = {.m = m};
        Lane lane = use_pull(&use, &value, 0);
        m->step.result = datum_of(value);
        rely_on(m, lane.doubt);
        if (value.lanes[0].state != LANE_DEFINED || bits_is_zero(lane.bits))
            undefined(m, lane.origin, "resume of what is no exception");
        exception = lane.bits.word;
    }
    if (m->has_stopped)
        trace_step(m);
    else
        throw_from(m, inst, exception);
}

static bool catches_all(const Instruction *pad) {
    if (pad->operands.count == 2) return inst_operand(pad, 1)->kind == VALUE_ZERO;
    return pad->operands.count == 4 && inst_operand(pad, 1)->kind == VALUE_ZERO &&
           inst_operand(pad, 2)->kind == VALUE_INTEGER &&
           bits_clamped(as_constant(inst_operand(pad, 2))->bits) == MSVC_CATCH_ALL;
}

static void dispatch(Machine *m, const Instruction *inst) {
    for (uint32_t i = 1; i < inst->operands.count - !inst->unwinds_to_caller; i++) {
        const Instruction *pad = first_past_phis(as_block(inst_operand(inst, i)));
        if (!catches_all(pad) && !is_caught_by(m, &pad->value)) continue;
        jump_to(m, inst, inst_operand(inst, i));
        return;
    }
    throw_from(m, inst, m->exception);
}

/* Entering a catch copies the exception, and leaving it destroys that, so either may run any code. */
static bool cross_catch(Machine *m, const Instruction *inst) {
    Content *operands = NEW_ARRAY(&m->heap, Content, inst->operands.count), nothing;
    Event event = {
        .operands = operands, .other = ACCESS_READ_WRITE, .reads_memory = true, .must_return = true};
    for (uint32_t i = 1; inst->opcode == OP_CATCHPAD && i < inst->operands.count; i++)
        if (!evaluate(m, inst_operand(inst, i), &operands[event.operand_count++])) return false;
    return make_event(m, &event, &nothing);
}

/* A pad's register holds the exception that it is handling. */
static void enter_funclet(Machine *m, const Instruction *pad) {
    top_frame(m)->pad = pad;
    top_frame(m)->registers[pad->value.index] =
        content_of_lane(m, lane_of(bits_from_u64(NULL, 64, m->exception)));
    if (pad->opcode == OP_CATCHPAD) cross_catch(m, pad);
    trace_step(m);
}

static void leave_catch(Machine *m, const Instruction *inst) {
    const Instruction *dispatcher = as_instruction(inst_operand(as_instruction(inst_operand(inst, 0)), 0));
    top_frame(m)->pad = as_instruction(inst_operand(dispatcher, 0));
    if (cross_catch(m, inst))
        jump_to(m, inst, inst_operand(inst, 1));
    else
        trace_step(m);
}

void execute_unwinding(Machine *m, const Instruction *inst) {
    switch (inst->opcode) {
    case OP_LANDINGPAD: land(m, inst); break;
    case OP_RESUME: resume(m, inst); break;
    case OP_CATCHSWITCH: dispatch(m, inst); break;
    case OP_CATCHRET: leave_catch(m, inst); break;
    case OP_CLEANUPRET:
        throw_from(m, inst, top_frame(m)->registers[inst_operand(inst, 0)->index].lanes[0].bits.word);
        break;
    default: enter_funclet(m, inst); break;
    }
}
