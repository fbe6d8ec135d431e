/* semantics/encoder/call.c: sends each call to its model, into its callee's body, or to the outside world. */
#include "semantics/encoder/call.h"

#include "semantics/encoder/control.h"
#include "semantics/encoder/float.h"
#include "semantics/structure/annotation.h"
#include "semantics/structure/opening.h"

enum { MAX_OPEN_DEPTH = 16 };

static bool is_opened(const Encoder *e, const Call *call) {
    const Function *callee = call->callee;
    const StrMap *opened = e->options->opened_callees;
    if (!callee || !opened || !strmap_get(opened, callee->global.value.name) ||
        !call_can_be_opened(call->inst, callee))
        return false;
    uint32_t depth = 0;
    for (const Frame *frame = e->frame; frame->caller; frame = frame->caller)
        if (frame->function == callee || ++depth == MAX_OPEN_DEPTH) return false;
    return true;
}

static bool exposes_its_stack(const Encoder *e) {
    FOR_EACH (local, &e->world->locals)
        if (local->makers[e->side] && term_is_true(e->terms, object_is_on_stack(e->terms, local->id)) &&
            term_is_false(e->terms, object_is_sealed(e->terms, local->id)))
            return true;
    return false;
}

/* What `noalias` promises depends on all the pointers that the callee is given. */
static Term keeps_as_much_apart(Encoder *e, const Call *call, const SymCall *source, const SymCall *target) {
    Terms *t = e->terms;
    bool has_noalias = false;
    Term are_same = source->reached;
    for (uint32_t i = 0; i < call->inst->call->argument_count; i++) {
        const SymLane *before = source->arguments.items[i].pointers,
                      *after = target->arguments.items[i].pointers;
        has_noalias |= promised(e, &call->arguments[i], ATTR_NOALIAS) != NULL;
        if (!before || !before->object.id) continue;
        Term are_own = term_and(t, object_is_local(t, before->object), object_is_local(t, after->object));
        are_same = term_and(t, are_same, term_or(t, are_own, term_eq(t, before->bits, after->bits)));
    }
    return has_noalias ? are_same : term_bool(t, true);
}

/* The promises of a body that is looked into are left out of the source, so the target may have no others. */
static void note_opening(Encoder *e, const Call *call, SymCall *described) {
    described->reached = e->reached;
    VEC_PUSH(e->arena, &e->opened_calls, described);
    if (e->side == SIDE_SOURCE) return;
    Term alike, is_earned = term_bool(e->terms, false);
    FOR_EACH (source, &e->source->opened_calls)
        if (calls_may_be_alike(e, *source, described, &alike) && promises_no_more(*source, described) &&
            ((*source)->is_tail || !described->is_tail || !exposes_its_stack(e)) &&
            alias_class_implies(e, (*source)->alias, described->alias))
            is_earned = term_or(e->terms, is_earned, keeps_as_much_apart(e, call, *source, described));
    doubt_if(e, term_not(e->terms, is_earned), "the attributes of a call that only the target looks into");
}

static void leave_frame(Encoder *e, const Frame *frame, Term was_in_funclet) {
    FOR_EACH (alloca, &frame->allocas) end_life(e, *alloca);
    e->state.is_in_funclet = was_in_funclet;
}

static SymValue open_call(Encoder *e, const Call *call) {
    const Function *callee = call->callee;
    SymCall *described = describe_call(e, call);
    note_opening(e, call, described);
    e->encoding->is_approximate = true;
    FOR_EACH (argument, &callee->arguments) {
        SymValue *value = &call->values[(*argument)->value.index];
        if (attrs_have(&(*argument)->attrs, ATTR_BYVAL))
            *value = single_lane(e, copy_for_callee(e, callee, *argument, value->lanes[0]));
    }
    Term was_in_funclet = e->state.is_in_funclet;
    e->state.is_in_funclet = term_bool(e->terms, false);
    const Frame *frame = encode_frame(e, callee, call->values, described->is_tail);
    if (frame->unwinds.count) {
        start_visit(e, frame->unwinds);
        leave_frame(e, frame, was_in_funclet);
        if (described->may_unwind)
            unwind_if(e, call->inst, term_bool(e->terms, true));
        else
            undefined_if(e, term_bool(e->terms, true));
    }
    SymValue result = join_returns(e, frame);
    leave_frame(e, frame, was_in_funclet);
    if (!described->may_return) undefined_if(e, term_bool(e->terms, true));
    return result;
}

static void check_funclet(Encoder *e, const Call *call) {
    FOR_EACH (bundle, &call->inst->call->bundles)
        if (str_equal(bundle->tag, STR("funclet"))) return;
    Intrinsic intrinsic = inst_intrinsic(call->inst);
    bool is_exempt = intrinsic > INTRINSIC_OTHER || (intrinsic && promised(e, &call->whole, ATTR_NOUNWIND));
    if (!is_exempt && call_callee(call->inst)->kind != VALUE_INLINE_ASM)
        undefined_if(e, e->state.is_in_funclet);
}

static bool has_plain_bundles(const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    FOR_EACH (bundle, &inst->call->bundles)
        if (!str_equal(bundle->tag, STR("funclet")))
            return intrinsic == INTRINSIC_ASSUME || intrinsic == INTRINSIC_GUARD;
    return true;
}

static bool encode_modelled(Encoder *e, const Call *call, SymValue *result) {
    static bool (*const models[])(Encoder *, const Call *, SymValue *) = {
        encode_plain_intrinsic, encode_memory_call,  encode_masked_access,
        encode_heap_call,       encode_string_call,  encode_arithmetic_call,
        encode_variadic_call,   encode_routine_call, encode_elementwise_call,
    };
    if (!has_plain_bundles(call->inst)) return false;
    IntrinsicCall intrinsic = {call->inst, inst_intrinsic(call->inst), call->values};
    *result = new_value(e, 0);
    if (encode_narrowed_call(e, call, result) || encode_float_intrinsic(e, &intrinsic, result)) return true;
    bool is_modelled =
        encode_integer_intrinsic(e, &intrinsic, result) || encode_vector_intrinsic(e, &intrinsic, result);
    for (size_t i = 0; !is_modelled && i < COUNT_OF(models); i++) is_modelled = models[i](e, call, result);
    if (is_modelled && call->library.function != LIBRARY_MATH)
        *result = under_fast_math(e, call->inst, *result);
    return is_modelled;
}

static void note_assumption(Encoder *e, const Function *callee) {
    const Function *const *pair = e->world->functions;
    bool is_itself = callee == pair[SIDE_SOURCE] || callee == pair[SIDE_TARGET];
    if (callee && !is_itself && function_is_defined(callee) &&
        pair[SIDE_SOURCE]->global.module != pair[SIDE_TARGET]->global.module)
        e->encoding->assumes_callees = true;
}

/* llvm.stackrestore ends the allocas that were made since its operand was saved. */
static void follow_stack_pointer(Encoder *e, const Call *call, SymValue result) {
    if (inst_intrinsic(call->inst) != INTRINSIC_OTHER) return;
    Str name = call->callee->global.value.name;
    const TermList *allocas = &e->frame->allocas;
    if (str_starts_with(name, STR("llvm.stacksave")) && result.count)
        intmap_put(e->arena, &e->saved_stacks, pair_key(e->frame->number, result.lanes[0].bits.id),
                   allocas->count + 1);
    if (!str_starts_with(name, STR("llvm.stackrestore")) || !call->inst->call->argument_count ||
        !call->values[0].count)
        return;
    uint64_t saved =
        intmap_get(&e->saved_stacks, pair_key(e->frame->number, call->values[0].lanes[0].bits.id));
    for (uint64_t i = saved; i && i <= allocas->count; i++) end_life(e, allocas->items[i - 1]);
}

SymValue encode_call(Encoder *e, const Instruction *inst) {
    if (is_debug_call(inst)) return new_value(e, 0);
    Call call = resolve_call(e, inst);
    check_funclet(e, &call);
    if (e->side == SIDE_SOURCE) weigh_promises(e, &call);
    SymValue result;
    if (is_opened(e, &call)) {
        result = under_fast_math(e, inst, open_call(e, &call));
    } else if (encode_modelled(e, &call, &result)) {
        if (e->side == SIDE_TARGET) weigh_promises(e, &call);
        if (promised(e, &call.whole, ATTR_NORETURN)) undefined_if(e, term_bool(e->terms, true));
    } else if (inst_intrinsic(inst) > INTRINSIC_OTHER) {
        refuse(e, "this call of @%.*s", STR_ARG(call.callee->global.value.name));
    } else {
        note_assumption(e, call.callee);
        result = under_fast_math(e, inst, make_call(e, describe_call(e, &call)));
        follow_stack_pointer(e, &call, result);
    }
    return under_result_promises(e, &call, result);
}
