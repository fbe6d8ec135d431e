#include "semantics/interpreter/call.h"

#include "semantics/interpreter/float.h"
#include "semantics/interpreter/intrinsic.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/observe.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/operation.h"
#include "semantics/interpreter/promise.h"

enum { MAX_CALL_DEPTH = 100000 };

static bool push_frame(Machine *m, const Function *function, const Instruction *call) {
    if (m->frames.count == MAX_CALL_DEPTH) return stop(m, END_OUT_OF_STEPS, "calls are nested too deeply");
    Frame frame = {.function = function,
                   .next = function->blocks.items[0]->first,
                   .call = call,
                   .registers = NEW_ARRAY(&m->heap, Content, function->value_count),
                   .objects_before = m->objects.all.count,
                   .stack_before = m->objects.next_stack};
    VEC_PUSH(&m->fixed, &m->frames, frame);
    return true;
}

static bool bind_argument(Machine *m, const Argument *argument, Content content) {
    Promises promises = {.holder = &argument->value, .attrs = &argument->attrs};
    if (!keep_promises(m, &promises, argument->value.type, &content)) return false;
    top_frame(m)->registers[argument->value.index] = content;
    return true;
}

static bool input_content(Machine *m, const Value *argument, Datum given, Content *content) {
    const Shape *shape = shape_of(m, argument->type);
    if (!shape) return false;
    if (given.count != shape->count) return unsupported(m, "an input of another type than its argument");
    Lane *lanes = NEW_ARRAY(&m->heap, Lane, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        Lane lane = given.lanes[i];
        if (lane.state != LANE_DEFINED)
            lane = (Lane){.state = lane.state, .bits = bits_from_u64(&m->heap, shape->lanes[i].width, 0)};
        if (is_poison(lane)) lane.origin = plain_poison_origin(m, argument, "the caller passes poison");
        if (!shape->lanes[i].is_pointer) lane.object = NO_OBJECT;
        if (lane.bits.width != shape->lanes[i].width || lane.object > m->scenario->objects.count)
            return unsupported(m, "an input of another type than its argument, or to a missing object");
        lanes[i] = lane;
    }
    *content = content_with_undef(m, shape, lanes, argument);
    return true;
}

bool enter_first_function(Machine *m, const Function *function) {
    if (!function_is_defined(function)) return unsupported(m, "a function without a body");
    if (m->scenario->arguments.count != function->arguments.count)
        return unsupported(m, "%u inputs for %u arguments", m->scenario->arguments.count,
                           function->arguments.count);
    push_frame(m, function, NULL);
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        const Argument *argument = function->arguments.items[i];
        Content content = {0};
        m->current = &argument->value;
        if (!input_content(m, m->current, m->scenario->arguments.items[i], &content) ||
            !bind_argument(m, argument, content))
            return false;
    }
    return true;
}

/* `call` is NULL for the first function. */
static bool call_has(const Instruction *call, const Function *callee, AttrKind kind) {
    return attrs_have(&callee->global.attrs, kind) || (call && attrs_have(&call->call->attrs, kind));
}

static bool check_may_return(Machine *m, const Instruction *call, const Function *callee) {
    return !call_has(call, callee, ATTR_NORETURN) ||
           undefined(m, NULL, "return from the noreturn %s", name_of(m, &callee->global.value));
}

static bool trap(Machine *m, const Instruction *call, const Function *callee, const Content *arguments) {
    const Function *promiser = call_has(call, callee, ATTR_WILLRETURN) ? callee : NULL;
    FOR_EACH (frame, &m->frames)
        if (call_has(frame->call, frame->function, ATTR_WILLRETURN)) promiser = frame->function;
    if (promiser) return undefined(m, NULL, "trap in the willreturn %s", name_of(m, &promiser->global.value));
    if (callee->intrinsic == INTRINSIC_UBSANTRAP) m->run.trap = 1 + (uint32_t)arguments[0].lanes[0].bits.word;
    return stop(m, END_TRAP, NULL);
}

static bool assume(Machine *m, const Instruction *call, Content condition) {
    if (!content_require_defined(m, &condition, "assumption of")) return false;
    if (!condition.lanes[0].bits.word) return undefined(m, NULL, "the assumption is false");
    FOR_EACH (bundle, &call->call->bundles)
        if (!keep_assumption(m, call, bundle)) return false;
    return !m->has_stopped;
}

typedef enum {
    CALL_UNKNOWN,
    CALL_BODY,
    CALL_PURE,
    CALL_ASSUME,
    CALL_TRAP,
    CALL_NO_EFFECT,
    CALL_DEBUG
} CallKind;

static CallKind classify(const Function *callee) {
    switch (callee->intrinsic) {
    case INTRINSIC_NONE: return function_is_defined(callee) ? CALL_BODY : CALL_UNKNOWN;
    case INTRINSIC_ASSUME: return CALL_ASSUME;
    case INTRINSIC_TRAP:
    case INTRINSIC_UBSANTRAP: return CALL_TRAP;
    case INTRINSIC_DONOTHING:
    case INTRINSIC_SIDEEFFECT: return CALL_NO_EFFECT;
    case INTRINSIC_DBG_DECLARE:
    case INTRINSIC_DBG_VALUE:
    case INTRINSIC_DBG_ASSIGN:
    case INTRINSIC_DBG_LABEL:
    case INTRINSIC_DBG_ADDR: return CALL_DEBUG;
    default: return intrinsic_is_pure(callee->intrinsic) ? CALL_PURE : CALL_UNKNOWN;
    }
}

/* Applies the call site's attributes. A definition's apply within its frame, and an intrinsic has none. */
static Content *pass_arguments(Machine *m, const Instruction *call) {
    const CallSite *site = call->call;
    Content *arguments = evaluate_operands(m, call, site->argument_count);
    for (uint32_t i = 0; arguments && i < site->argument_count; i++) {
        Promises promises = {
            .holder = &call->value, .subject = inst_operand(call, i), .attrs = &site->argument_attrs[i]};
        if (!keep_promises(m, &promises, promises.subject->type, &arguments[i])) return NULL;
    }
    return arguments;
}

static bool receive_result(Machine *m, const Instruction *call, Content *result) {
    Promises promises = {
        .holder = &call->value, .attrs = &call->call->result_attrs, .metadata = &call->metadata};
    return (intrinsic_is_of_floats(inst_intrinsic(call)) || keep_fast_math(m, call, result)) &&
           keep_promises(m, &promises, call->value.type, result);
}

static bool enter_body(Machine *m, const Instruction *call, const Function *callee,
                       const Content *arguments) {
    if (!push_frame(m, callee, call)) return false;
    for (uint32_t i = 0; i < callee->arguments.count; i++) {
        const Argument *argument = callee->arguments.items[i];
        const Attr *by_value = attrs_find(&argument->attrs, ATTR_BYVAL);
        Content content = arguments[i];
        if (attrs_have(&argument->attrs, ATTR_INALLOCA) || attrs_have(&argument->attrs, ATTR_PREALLOCATED) ||
            attrs_have(&call->call->argument_attrs[i], ATTR_BYVAL) != (by_value != NULL))
            return unsupported(m, "the way in which %s is passed", name_of(m, &argument->value));
        if (by_value && !memory_pass_by_value(m, argument, by_value->type, &content)) return false;
        if (!bind_argument(m, argument, content)) return false;
    }
    return true;
}

bool execute_call(Machine *m, const Instruction *call, Content *result) {
    const CallSite *site = call->call;
    const Function *callee = as_function(call_callee(call));
    if (!callee)
        return unsupported(m, call_callee(call)->kind == VALUE_INLINE_ASM ? "inline assembly"
                                                                          : "an indirect call");
    CallKind kind = classify(callee);
    if (kind == CALL_DEBUG) return true;
    if (kind == CALL_UNKNOWN) return unsupported(m, "a call of %s", name_of(m, &callee->global.value));
    if (site->function_type != callee->global.value_type || !str_equal(site->convention, callee->convention))
        return unsupported(m, "a call of %s by another signature", name_of(m, &callee->global.value));
    if (site->bundles.count && kind != CALL_ASSUME)
        return unsupported(m, "the operand bundle \"%.*s\"", STR_ARG(site->bundles.items[0].tag));
    if (!shape_of(m, call->value.type)) return false;
    Content *arguments = pass_arguments(m, call);
    if (!arguments) return false;
    if (kind == CALL_BODY) return enter_body(m, call, callee, arguments);
    if (kind == CALL_TRAP) return trap(m, call, callee, arguments);
    if (kind == CALL_ASSUME && !assume(m, call, arguments[0])) return false;
    if (kind == CALL_PURE) *result = compute_intrinsic(m, call, arguments);
    return check_may_return(m, call, callee) && receive_result(m, call, result);
}

static bool return_to_caller(Machine *m, Content result) {
    Frame callee = m->frames.items[--m->frames.count];
    if (result.recipe) object_keep(m, m->objects.all.count);
    for (uint32_t i = 0; i < result.count; i++) object_keep(m, result.lanes[i].object);
    objects_release(m, callee.objects_before);
    m->objects.next_stack = callee.stack_before;
    trace_step(m);
    start_step(m, callee.call);
    bool goes_on = receive_result(m, callee.call, &result);
    m->step.result = datum_of(result);
    top_frame(m)->registers[callee.call->value.index] = result;
    return goes_on;
}

bool execute_return(Machine *m, const Instruction *ret) {
    const Frame *frame = top_frame(m);
    const Function *function = frame->function;
    Content result = {0};
    if (ret->operands.count && !evaluate(m, inst_operand(ret, 0), &result)) return false;
    Promises promises = {.holder = &function->global.value, .attrs = &function->result_attrs};
    bool may_return = check_may_return(m, frame->call, function) &&
                      keep_promises(m, &promises, function_result_type(function), &result);
    m->step.result = datum_of(result);
    if (!may_return) return false;
    if (frame->call) return return_to_caller(m, result);
    observe_return(m, result);
    return stop(m, END_RETURN, NULL);
}
