#include "semantics/interpreter/frame.h"

#include "semantics/interpreter/call.h"
#include "semantics/interpreter/control.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/observe.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/touch.h"
#include "semantics/structure/annotation.h"

enum { MAX_CALL_DEPTH = 100000, MAX_DEPTH_IN_A_HURRY = 2000 };

static bool check_entry(Machine *m, const Contract *contract) {
    static const AttrKind unchecked[] = {ATTR_NAKED, ATTR_NOCREATEUNDEFORPOISON, ATTR_PRESPLITCOROUTINE};
    for (size_t i = 0; is_source(m) && i < COUNT_OF(unchecked); i++)
        if (contract_has(contract, AT_FUNCTION, unchecked[i])) doubt_source(m, attr_spelling(unchecked[i]));
    if (m->frames.count == (m->options->deadline > 0 ? MAX_DEPTH_IN_A_HURRY : MAX_CALL_DEPTH))
        return stop(m, END_OUT_OF_STEPS, "calls are nested too deeply");
    if (!m->heeds_promises || !contract_has(contract, AT_FUNCTION, ATTR_NORECURSE)) return true;
    FOR_EACH (frame, &m->frames)
        if (frame->contract.callee == contract->callee)
            return undefined(m, NULL, "recursion of the norecurse %s", contract_name(&m->heap, contract));
    return true;
}

static bool push_frame(Machine *m, const Contract *contract, uint32_t further_arguments) {
    if (!check_entry(m, contract)) return false;
    uint32_t register_count = contract->callee->value_count + further_arguments;
    Frame frame = {.contract = *contract,
                   .next = contract->callee->blocks.items[0]->first,
                   .registers = NEW_ARRAY(&m->heap, Content, register_count),
                   .register_count = register_count,
                   .objects_before = m->objects.stack.count,
                   .bases_before = m->bases.count,
                   .stack_before = m->objects.next_stack,
                   .entered_at = m->run.steps};
    bool restricts = contract_has(contract, AT_FUNCTION, ATTR_MEMORY) ||
                     (contract->call && contract->call->flags & (FLAG_TAIL | FLAG_MUSTTAIL));
    frame.restricting = restricts ? m->frames.count + 1 : m->frames.count ? top_frame(m)->restricting : 0;
    VEC_PUSH(&m->fixed, &m->frames, frame);
    return true;
}

/* The bytes that `writable` writes at entry. */
static uint64_t writable_size(const Machine *m, const Contract *contract, uint32_t index) {
    if (!contract_has(contract, index, ATTR_WRITABLE)) return 0;
    const Attr *bytes = contract_find(contract, index, ATTR_DEREFERENCEABLE);
    const Attr *result = contract_find(contract, index, ATTR_SRET);
    return bytes ? bytes->number : result ? layout_store_size(m->layout, result->type) : 0;
}

static bool write_at_entry(Machine *m, const Argument *argument, Lane pointer, uint64_t size) {
    if (object_at(m, pointer.object)->object.is_read_only)
        return undefined(m, NULL, "the writable %s is read-only", name_of(m, &argument->value));
    return make_touch(m, touch_of(m, pointer, size, TOUCH_WRITE));
}

static bool bind_argument(Machine *m, uint32_t index, Content content) {
    const Contract *contract = &top_frame(m)->contract;
    const Argument *argument = contract->callee->arguments.items[index];
    const Attr *by_value = attrs_find(&argument->attrs, ATTR_BYVAL);
    if (attrs_have(&argument->attrs, ATTR_INALLOCA) || attrs_have(&argument->attrs, ATTR_PREALLOCATED) ||
        (contract->call &&
         attrs_have(&contract->call->call->argument_attrs[index], ATTR_BYVAL) != (by_value != NULL)))
        return unsupported(m, "the way in which %s is passed", name_of(m, &argument->value));
    if (by_value && !memory_pass_by_value(m, argument, by_value->type, &content)) return false;
    if (content.count && content.lanes[0].object &&
        object_at(m, content.lanes[0].object)->storage == STORAGE_UNMADE)
        return unsupported(m, "an input that points to an object which the run makes");
    AttrSet implied =
        contract->call ? (AttrSet){0} : alignment_by_sret(m->results, m->layout, &argument->attrs);
    Promises promises = {.holder = &argument->value, .attrs = {&argument->attrs, &implied}};
    if (!keep_promises(m, &promises, argument->value.type, &content)) return false;
    if (m->heeds_promises) {
        const Attr *typed = attrs_find(&argument->attrs, ATTR_SRET);
        if (!typed) typed = attrs_find(&argument->attrs, ATTR_BYREF);
        if (typed && !keep_pointee_promise(m, typed, &argument->value, &content)) return false;
        if (typed && content.lanes[0].object) object_at(m, content.lanes[0].object)->is_promised = true;
        basis_start(m, index, &content);
    }
    top_frame(m)->registers[argument->value.index] = content;
    return true;
}

/* It comes after all the arguments are bound, since the write counts for the noalias of each. */
static bool write_writable_arguments(Machine *m) {
    const Frame *frame = top_frame(m);
    for (uint32_t i = 0; m->heeds_promises && i < frame->contract.callee->arguments.count; i++) {
        const Argument *argument = frame->contract.callee->arguments.items[i];
        uint64_t size = writable_size(m, &frame->contract, i);
        if (!frame->contract.call) m->current = &argument->value;
        if (size && frame->registers[i].lanes[0].object &&
            !write_at_entry(m, argument, frame->registers[i].lanes[0], size))
            return false;
    }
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
    push_frame(m, &(Contract){.callee = function}, 0);
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        Content content = {0};
        m->current = &function->arguments.items[i]->value;
        if (!input_content(m, m->current, m->scenario->arguments.items[i], &content) ||
            !bind_argument(m, i, content))
            return false;
    }
    return write_writable_arguments(m);
}

bool enter_body(Machine *m, const Contract *contract, const Content *arguments) {
    const Function *callee = contract->callee;
    uint32_t count = contract->call->call->argument_count;
    if (!push_frame(m, contract, count - callee->arguments.count)) return false;
    for (uint32_t i = callee->arguments.count; i < count; i++)
        top_frame(m)->registers[callee->value_count + i - callee->arguments.count] = arguments[i];
    for (uint32_t i = 0; i < callee->arguments.count; i++)
        if (!bind_argument(m, i, arguments[i])) return false;
    return write_writable_arguments(m);
}

static void poison_what_was_written(Machine *m, const Basis *basis, Lane pointer, uint64_t writable) {
    Cell dead = {.byte.poison = UINT8_MAX,
                 .origin =
                     plain_poison_origin(m, &basis->argument->value, "what was written through it is dead")};
    for (uint64_t i = 0; i < writable && afford_bytes(m, i ? 0 : writable); i++)
        write_cells(m, moved_by(pointer, i), &dead, 1, WRITER_EVENT);
    PlacedCells written = written_cells(m, basis->object);
    FOR_EACH (placed, &written)
        if (descends_from(m, placed->cell->writer, basis))
            write_cells(m, moved_by(pointer, placed->offset - basis->offset), &dead, 1, WRITER_EVENT);
}

static void fill_what_is_uninitialized(Machine *m, const Basis *basis, Lane pointer) {
    FOR_EACH (range, &basis->initializes->ranges) {
        Lane start = moved_by(pointer, (uint64_t)bits_to_i64(range->low));
        uint64_t size = (uint64_t)bits_to_i64(range->high) - (uint64_t)bits_to_i64(range->low);
        if (!pointer_is_dereferenceable(m, start, size) || object_at(m, start.object)->object.is_read_only) {
            doubt_source(m, "initializes on bytes that cannot be written");
            continue;
        }
        for (uint64_t i = 0; i < size && afford_bytes(m, i ? 0 : size); i++) {
            Cell cell = peek_cell(m, start.object, pointer_offset(m, start) + i);
            if (!cell.is_written || cell.written_at < basis->entered_at)
                write_cells(m, moved_by(start, i), &(Cell){.undef = UINT8_MAX}, 1, WRITER_EVENT);
        }
    }
}

/* Applies what the arguments' attributes say of memory once the function is left. */
static void release_arguments(Machine *m, bool unwinds) {
    const Frame *frame = top_frame(m);
    uint32_t count = frame->contract.callee->arguments.count;
    for (uint32_t at = frame->bases_before; at < m->bases.count && at < frame->bases_before + count; at++) {
        Basis *basis = &m->bases.items[at];
        if (!basis->is_active) continue;
        basis->is_active = false;
        uint32_t index = basis->argument->value.index;
        if (!basis->object || object_at(m, basis->object)->is_dead) continue;
        Lane pointer = frame->registers[index].lanes[0];
        if (basis->initializes && !unwinds) fill_what_is_uninitialized(m, basis, pointer);
        if (contract_has(&frame->contract, index, ATTR_DEAD_ON_RETURN) ||
            (unwinds && contract_has(&frame->contract, index, ATTR_DEAD_ON_UNWIND)))
            poison_what_was_written(m, basis, pointer, writable_size(m, &frame->contract, index));
    }
}

static Contract pop_frame(Machine *m) {
    Frame callee = m->frames.items[--m->frames.count];
    objects_release(m, callee.objects_before);
    m->objects.next_stack = callee.stack_before;
    trace_step(m);
    start_step(m, callee.contract.call);
    return callee.contract;
}

static void keep_returned(Machine *m, Content *result) {
    const Frame *frame = top_frame(m);
    uint32_t index = contract_argument_with(&frame->contract, ATTR_RETURNED);
    if (!m->heeds_promises || index >= frame->contract.callee->arguments.count) return;
    Content argument = frame->registers[index];
    if (argument.count != result->count || argument.lanes == result->lanes) return;
    if (argument.recipe || result->recipe) {
        doubt_source(m, "a returned argument that depends on undef");
        return;
    }
    *result = content_copy_lanes(m, *result);
    for (uint32_t i = 0; i < result->count; i++) {
        Lane *lane = &result->lanes[i], given = argument.lanes[i];
        if (is_poison(*lane) || (!is_poison(given) && bits_equal(lane->bits, given.bits))) continue;
        *lane =
            (Lane){.state = LANE_POISON,
                   .bits = lane->bits,
                   .doubt = lane->doubt,
                   .origin = plain_poison_origin(m, &frame->contract.callee->arguments.items[index]->value,
                                                 "the result is not the returned argument")};
    }
}

static bool check_result(Machine *m, Content *result) {
    const Contract *contract = &top_frame(m)->contract;
    const Function *function = contract->callee;
    if (!check_may_return(m, contract) || !check_returned(m, *result)) return false;
    keep_returned(m, result);
    /* A dereferenceable result must outlive the frame. */
    const Frame *frame = top_frame(m);
    for (uint32_t i = frame->objects_before; i < m->objects.stack.count; i++)
        object_at(m, m->objects.stack.items[i])->is_dead = true;
    Promises promises = {.holder = &function->global.value, .attrs = {&function->result_attrs}};
    if (result->count == 1 && result->lanes[0].object && attrs_have(&function->result_attrs, ATTR_NOALIAS) &&
        object_at(m, result->lanes[0].object)->storage == STORAGE_CALLER)
        doubt_source(m, "a noalias result that the function did not allocate");
    return keep_promises(m, &promises, function_result_type(function), result);
}

void execute_return(Machine *m, const Instruction *ret) {
    Content result = {0};
    bool may_return =
        (!ret->operands.count || evaluate(m, inst_operand(ret, 0), &result)) && check_result(m, &result);
    m->step.result = datum_of(result);
    if (may_return) release_arguments(m, false);
    if (m->has_stopped || !top_frame(m)->contract.call) {
        if (!m->has_stopped) observe_return(m, result);
        stop(m, END_RETURN, NULL);
        trace_step(m);
        return;
    }
    if (result.recipe) object_keep(m, m->objects.all.count);
    for (uint32_t i = 0; i < result.count; i++) object_keep(m, result.lanes[i].object);
    Contract contract = pop_frame(m);
    receive_result(m, &contract, &result);
    finish_step(m, contract.call, result);
}

bool unwind_frame(Machine *m, uint64_t exception) {
    const Contract *contract = &top_frame(m)->contract;
    if (contract_has(contract, AT_FUNCTION, ATTR_NOUNWIND))
        return undefined(m, NULL, "unwinding out of the nounwind %s", contract_name(&m->heap, contract));
    release_arguments(m, true);
    if (contract->call) {
        pop_frame(m);
        return !m->has_stopped;
    }
    m->run.exception = exception;
    observe_return(m, (Content){0});
    return stop(m, END_UNWIND, "an exception leaves the function");
}

bool check_need_not_return(Machine *m, const Contract *contract, const char *what) {
    Contract promiser = *contract;
    const Function *outer = function_with(m, ATTR_WILLRETURN);
    if (outer) promiser.callee = outer;
    return (!outer && !contract_has(contract, AT_FUNCTION, ATTR_WILLRETURN)) ||
           undefined(m, NULL, "%s in the willreturn %s", what, contract_name(&m->heap, &promiser));
}
