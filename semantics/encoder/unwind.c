/* semantics/encoder/unwind.c: where an exception goes: landing pads, funclets, and out of the function. */
#include "semantics/encoder/call.h"
#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"

enum { SELECTOR_OF_NULL = 1, FIRST_SELECTOR = 2, SELECTOR_BITS = 32, MSVC_CATCH_ALL = 64 };

static void screen_personality(Encoder *e) {
    static const char *const asynchronous[] = {"__C_specific_handler", "_except_handler3",
                                               "_except_handler4"};
    const Value *personality = e->frame->function->personality, *earlier = e->shared->personality;
    if (!personality || personality->kind == VALUE_EXPRESSION) refuse(e, "a personality that is no function");
    for (size_t i = 0; i < COUNT_OF(asynchronous); i++)
        if (str_equal(personality->name, str_of(asynchronous[i]))) refuse(e, "asynchronous exceptions");
    if (earlier && !str_equal(earlier->name, personality->name)) refuse(e, "a change of personality");
    e->shared->personality = personality;
}

void unwind_if(Encoder *e, const Instruction *inst, Term condition) {
    bool has_pad =
        inst->opcode == OP_INVOKE ||
        ((inst->opcode == OP_CATCHSWITCH || inst->opcode == OP_CLEANUPRET) && !inst->unwinds_to_caller);
    if (has_pad)
        jump_if(e, condition, inst_operand(inst, inst->operands.count - 1));
    else
        push_edge(e, &e->frame->unwinds, condition);
}

Term type_selector(Encoder *e, SymLane type) {
    Terms *t = e->terms;
    if (term_is_true(t, term_is_zero(t, type.bits))) return term_u64(t, SELECTOR_BITS, SELECTOR_OF_NULL);
    const KnownObject *known = world_known_object(e->world, type.object);
    const Global *global = known && as_global(known->origin)
                               ? module_find(e->source->function->global.module, known->origin->name)
                               : NULL;
    if (!global || !term_same(known->bits, type.bits))
        refuse(e, "a type of exception that is no global of the source");
    return term_u64(t, SELECTOR_BITS, FIRST_SELECTOR + global->value.index);
}

static Term takes(Encoder *e, const Value *catcher, Term type, Term manner) {
    Terms *t = e->terms;
    Term exception = e->state.exception;
    Term does =
        world_apply(e->world, GIVES_CATCHING, 1, exception, term_zext(t, type, 64), term_zext(t, manner, 64));
    VEC_PUSH(e->arena, &e->encoding->catchings, (Catching){catcher, exception, does});
    return does;
}

static Term type_takes(Encoder *e, const Value *catcher, SymLane type) {
    Term is_null = term_is_zero(e->terms, type.bits);
    return term_is_true(e->terms, is_null)
               ? is_null
               : takes(e, catcher, type_selector(e, type), term_bool(e->terms, false));
}

static Term filter_takes(Encoder *e, const Value *filter, SymValue types) {
    Term lets_pass = term_bool(e->terms, false);
    for (uint32_t i = 0; i < types.count; i++) {
        const Value *type = filter->kind == VALUE_AGGREGATE ? as_constant(filter)->parts.items[i] : filter;
        lets_pass = term_or(e->terms, lets_pass, type_takes(e, type, types.lanes[i]));
    }
    return term_not(e->terms, lets_pass);
}

SymValue encode_landingpad(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    screen_personality(e);
    Term lands = term_bool(t, inst->flags & FLAG_CLEANUP), selector = term_u64(t, SELECTOR_BITS, 0);
    for (uint32_t i = inst->operands.count; i-- > 0;) {
        const Value *clause = inst_operand(inst, i);
        SymValue types = use_operand(e, inst, i);
        bool is_filter = clause->type->kind == TYPE_ARRAY;
        Term is_taken = is_filter ? filter_takes(e, clause, types) : type_takes(e, clause, types.lanes[0]);
        selector =
            term_ite(t, is_taken,
                     is_filter ? term_i64(t, SELECTOR_BITS, -1) : type_selector(e, types.lanes[0]), selector);
        lands = term_or(t, lands, is_taken);
    }
    unwind_if(e, inst, term_not(t, lands));
    go_on_if(e, lands);
    Shape shape = scalars_of(e, inst->value.type);
    if (shape.count > 2 || inst->value.type->kind == TYPE_TOKEN) refuse(e, "a landingpad of this type");
    SymValue value = new_value(e, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        SymLane *lane = &value.lanes[i];
        *lane =
            plain_lane(e, shape.scalars[i],
                       term_sext(t, i ? selector : e->state.exception, scalar_width(e, shape.scalars[i])));
        if (lane->object.id) *lane = pointer_at(e, *lane, shape.scalars[i]);
    }
    return value;
}

static Term pad_takes(Encoder *e, const Instruction *pad) {
    Terms *t = e->terms;
    Term parts[] = {term_bool(t, false), term_bool(t, false)};
    for (uint32_t i = 0; i < COUNT_OF(parts) && i + 1 < pad->operands.count; i++) {
        const Value *operand = inst_operand(pad, i + 1);
        if (operand->kind < VALUE_VARIABLE || scalars_of(e, operand->type).count != 1)
            refuse(e, "a catchpad whose type is no constant");
        SymLane lane = usually(e, encode_constant(e, operand).lanes[0]);
        parts[i] = lane.object.id ? type_selector(e, lane) : lane.bits;
    }
    bool has_no_type = pad->operands.count == 4 && inst_operand(pad, 1)->kind == VALUE_ZERO;
    if (has_no_type &&
        term_is_true(t, term_eq(t, term_zext(t, parts[1], 64), term_u64(t, 64, MSVC_CATCH_ALL))))
        return term_bool(t, true);
    return takes(e, &pad->value, parts[0], term_add(t, term_zext(t, parts[1], 64), term_u64(t, 64, 1)));
}

static void encode_catchswitch(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    Term is_left = term_bool(t, true);
    for (uint32_t i = 1; i + !inst->unwinds_to_caller < inst->operands.count; i++) {
        Term is_taken = pad_takes(e, first_past_phis(as_block(inst_operand(inst, i))));
        jump_if(e, term_and(t, is_left, is_taken), inst_operand(inst, i));
        is_left = term_and(t, is_left, term_not(t, is_taken));
    }
    unwind_if(e, inst, is_left);
}

/* The runtime may copy the exception's object, or destroy it, and so run any code. */
static void run_the_runtime(Encoder *e, const Instruction *inst) {
    Text signature = {.arena = e->arena};
    text_printf(&signature, "%s", op_info[inst->opcode].spelling);
    SymCall *event = new_sym_call(e, inst, "", NULL);
    event->licences = MAY_ALL_BY_ITSELF;
    event->memory = memory_everywhere(ACCESS_READ_WRITE);
    for (uint32_t i = 1; inst->opcode == OP_CATCHPAD && i < inst->operands.count; i++) {
        SymValue value = use_operand(e, inst, i);
        for (uint32_t j = 0; j < value.count; j++)
            text_printf(&signature, " %u.%u.%d", j, term_width(e->terms, value.lanes[j].bits),
                        value.lanes[j].object.id != 0);
        add_argument(e, event, inst_operand(inst, i), value, MAY_ALL_THROUGH_ARGUMENT);
    }
    event->signature = text_str(&signature);
    make_call(e, event);
}

static SymValue token_of_exception(Encoder *e, const Instruction *inst) {
    return single_lane(e, plain_lane(e, inst->value.type, e->state.exception));
}

SymValue encode_funclet_pad(Encoder *e, const Instruction *inst) {
    screen_personality(e);
    e->state.is_in_funclet = term_bool(e->terms, true);
    if (inst->opcode == OP_CATCHPAD) run_the_runtime(e, inst);
    return token_of_exception(e, inst);
}

static void encode_catchret(Encoder *e, const Instruction *inst) {
    const Instruction *dispatch = as_instruction(inst_operand(as_instruction(inst_operand(inst, 0)), 0));
    run_the_runtime(e, inst);
    e->state.is_in_funclet = term_bool(e->terms, as_instruction(inst_operand(dispatch, 0)));
    jump_if(e, term_bool(e->terms, true), inst_operand(inst, 1));
}

SymValue encode_unwinding_terminator(Encoder *e, const Instruction *inst) {
    screen_personality(e);
    if (inst->opcode == OP_CATCHSWITCH) {
        encode_catchswitch(e, inst);
        return token_of_exception(e, inst);
    }
    if (inst->opcode == OP_CATCHRET) {
        encode_catchret(e, inst);
        return (SymValue){0};
    }
    SymValue thrown = use_operand(e, inst, 0);
    if (thrown.count && term_width(e->terms, thrown.lanes[0].bits) == e->world->pointer_width)
        e->state.exception = well_defined_lane(e, thrown.lanes[0]).bits;
    else
        refuse(e, "a resume of this type");
    if (thrown.count > 1) note_resumed_selector(e, thrown.lanes[1]);
    unwind_if(e, inst, term_bool(e->terms, true));
    return (SymValue){0};
}
