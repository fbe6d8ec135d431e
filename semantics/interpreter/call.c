#include "semantics/interpreter/call.h"

#include "semantics/interpreter/control.h"
#include "semantics/interpreter/float.h"
#include "semantics/interpreter/frame.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/model.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/outside.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/sharing.h"
#include "semantics/interpreter/space.h"
#include "semantics/structure/annotation.h"

bool check_may_return(Machine *m, const Contract *contract) {
    return !contract_has(contract, AT_FUNCTION, ATTR_NORETURN) ||
           undefined(m, NULL, "return from the noreturn %s", contract_name(&m->heap, contract));
}

bool receive_result(Machine *m, const Contract *contract, Content *result) {
    const Instruction *call = contract->call;
    Promises promises = {.holder = &call->value, .metadata = &call->metadata};
    uint32_t align = call->value.type->kind == TYPE_POINTER
                         ? contract_argument_with(contract, ATTR_ALLOCALIGN)
                         : AT_FUNCTION;
    if (align != AT_FUNCTION) {
        AttrSet implied = alignment_by_allocalign(m->results, call, align);
        if (!keep_promises(m, &(Promises){.holder = &call->value, .attrs = {&implied}}, call->value.type,
                           result))
            return false;
    }
    contract_sets(contract, AT_RESULT, promises.attrs);
    return (intrinsic_is_of_floats(inst_intrinsic(call)) || keep_fast_math(m, call, result)) &&
           keep_promises(m, &promises, call->value.type, result);
}

bool take_defined(Machine *m, const Call *call, uint32_t index, Lane *lane) {
    Content content = call->arguments[index];
    if (content.lanes[0].state != LANE_DEFINED &&
        !content_require_defined(m, &content,
                                 arena_printf(&m->heap, "argument %u of %s is", index + 1,
                                              contract_name(&m->heap, &call->contract))))
        return false;
    *lane = content.lanes[0];
    rely_on(m, lane->doubt);
    return true;
}

bool take_size(Machine *m, const Call *call, uint32_t index, uint64_t *size) {
    Lane lane;
    if (!take_defined(m, call, index, &lane)) return false;
    *size = bits_clamped(lane.bits);
    return true;
}

Content number_result(Machine *m, const Call *call, int64_t number) {
    return content_of_lane(m,
                           lane_of(bits_from_i64(&m->heap, call->contract.call->value.type->width, number)));
}

static Content *pass_arguments(Machine *m, const Contract *contract, bool has_body) {
    static const AttrKind typed[] = {ATTR_SRET, ATTR_BYREF};
    const Instruction *call = contract->call;
    Content *arguments = evaluate_operands(m, call, call->call->argument_count);
    for (uint32_t i = 0; arguments && i < call->call->argument_count; i++) {
        Promises promises = {.holder = &call->value, .subject = inst_operand(call, i)};
        contract_sets(contract, i, promises.attrs);
        /* A body's own attributes apply within its frame, and here only to meet the site's. A parameter's
         * speak of a byval copy. */
        if (contract_has(contract, i, ATTR_BYVAL) || (has_body && !promises.attrs[0]->count))
            promises.attrs[1] = NULL;
        if (!keep_promises(m, &promises, promises.subject->type, &arguments[i])) return NULL;
        for (size_t k = 0;
             m->heeds_promises && promises.subject->type->kind == TYPE_POINTER && k < COUNT_OF(typed); k++) {
            const Attr *attr = contract_find(contract, i, typed[k]);
            if (attr && !keep_pointee_promise(m, attr, promises.subject, &arguments[i])) return NULL;
        }
    }
    return arguments;
}

static bool is_among_callees(const Metadata *callees, const Function *callee) {
    FOR_EACH (field, &callees->fields)
        if (callee && field->node && field->node->value == &callee->global.value) return true;
    return false;
}

/* Gives the function, if the module has the one at that address. */
static bool follow_pointer(Machine *m, const Instruction *inst, Outsider *outsider) {
    if (!evaluate_defined(m, call_callee(inst), "call through", &outsider->address)) return false;
    if (pointer_is_null(m, outsider->address) && !null_is_valid(m))
        return undefined(m, NULL, "call through a null pointer");
    address_is_seen(m, outsider->address.object);
    ObjectId id = object_holding(m, flat_address(m, outsider->address));
    const Allocation *object = id ? object_at(m, id) : NULL;
    if (object && object->object.address == flat_address(m, outsider->address)) {
        outsider->name = object->object.global;
        outsider->contract.callee = object->origin ? as_function(object->origin) : NULL;
    }
    const Metadata *callees = attachments_find(&inst->metadata, STR("callees"));
    return !callees || is_among_callees(callees, outsider->contract.callee) ||
           undefined(m, NULL, "call of a function that its !callees does not list");
}

static bool find_callee(Machine *m, const Instruction *inst, Outsider *outsider) {
    const Value *value = resolve_alias(call_callee(inst));
    outsider->contract = (Contract){.call = inst, .callee = as_function(value)};
    if (!as_function(value) && value->kind != VALUE_INLINE_ASM && !follow_pointer(m, inst, outsider))
        return false;
    const Function *callee = outsider->contract.callee;
    if (!callee) return true;
    outsider->name = callee->global.value.name;
    const char *name = NULL;
    if (inst->call->function_type != callee->global.value_type) name = "type";
    if (!str_equal(inst->call->convention, callee->convention)) name = "convention";
    if (name && (!m->heeds_promises || callee->intrinsic))
        return unsupported(m, "a call of %s by another signature", name_of(m, &callee->global.value));
    return !name || undefined(m, NULL, "call of %s with another %s", name_of(m, &callee->global.value), name);
}

static bool check_funclet(Machine *m, const Contract *contract) {
    const Instruction *call = contract->call, *pad = top_frame(m)->pad;
    const Value *named = NULL;
    FOR_EACH (bundle, &call->call->bundles)
        if (bundle->count && str_equal(bundle->tag, STR("funclet")))
            named = inst_operand(call, bundle->first);
    bool is_exempt =
        call_callee(call)->kind == VALUE_INLINE_ASM || (contract->callee && contract->callee->intrinsic);
    return !pad || named == &pad->value || is_exempt ||
           undefined(m, NULL, "call in the funclet %s without its bundle", name_of(m, &pad->value));
}

static bool has_final_body(const Machine *m, const Function *callee) {
    if (!callee || !function_is_defined(callee)) return false;
    /* The rule for variables holds for any definition. */
    Global as_variable = callee->global;
    as_variable.initializer = &as_variable.value;
    return m->scenario->starts_program || global_has_final_initializer(&as_variable);
}

static const LibraryPromises *promises_of(Machine *m, const Instruction *call, const Function *callee) {
    /* An indirect call may reach another function each time. */
    uint64_t key = hash_combine((uintptr_t)call, (uintptr_t)callee);
    LibraryPromises *promises = intmap_get_pointer(&m->libraries, key);
    if (promises) return promises;
    promises = NEW(m->results, LibraryPromises);
    *promises = library_promises(m->results, call, callee);
    intmap_put_pointer(&m->fixed, &m->libraries, key, promises);
    return promises;
}

static const Bundle *meaningful_bundle(const Instruction *call) {
    FOR_EACH (bundle, &call->call->bundles)
        if (!str_equal(bundle->tag, STR("funclet"))) return bundle;
    return NULL;
}

static bool call_body(Machine *m, const Call *call) {
    const Instruction *inst = call->contract.call;
    if (meaningful_bundle(inst)) doubt_rest(m, "a bundle on a call of a body");
    if (attachments_find(&inst->metadata, STR("noalias")) ||
        attachments_find(&inst->metadata, STR("alias.scope")) ||
        attachments_find(&inst->metadata, STR("tbaa")))
        doubt_source(m, "alias metadata on a call of a body");
    return enter_body(m, &call->contract, call->arguments);
}

static bool call_model(Machine *m, Model model, const Call *call, Content *result) {
    const Bundle *bundle = meaningful_bundle(call->contract.call);
    if (bundle && call->intrinsic != INTRINSIC_ASSUME && call->intrinsic != INTRINSIC_GUARD)
        return unsupported(m, "the operand bundle \"%.*s\"", STR_ARG(bundle->tag));
    return model(m, call, result) && check_may_return(m, &call->contract) &&
           receive_result(m, &call->contract, result);
}

/* False if the step is still to be ended. */
static bool make_call(Machine *m, const Instruction *inst, Content *result) {
    Outsider outsider = {0};
    if (is_debug_call(inst) || !find_callee(m, inst, &outsider) || !check_funclet(m, &outsider.contract) ||
        !shape_of(m, inst->value.type))
        return false;
    Call call = {.contract = outsider.contract};
    const Function *callee = call.contract.callee;
    if (contract_has(&call.contract, AT_FUNCTION, ATTR_RETURNS_TWICE))
        return unsupported(m, "a call that returns twice");
    bool is_unknown = is_taken_as_unknown(m, inst), has_body = !is_unknown && has_final_body(m, callee);
    if (callee) call.intrinsic = callee->intrinsic;
    if (callee && !has_body && !call.intrinsic && !is_unknown)
        call.library = library_call(running_function(m), inst, callee).function;
    if (call.library) call.contract.library = promises_of(m, inst, callee);
    outsider.contract = call.contract;
    outsider.is_known = call.library || call.intrinsic;
    call.arguments = pass_arguments(m, &call.contract, has_body);
    Model model = has_body || is_unknown ? NULL : find_model(&call);
    if (m->options->company && !has_body && !(model && call.intrinsic)) model = ask_company;
    if (!call.arguments) {
        if (!has_body) doubt_redeclared(m, callee);
        if (outsider.is_known && !model && !library_has_deciding_size(inst, callee))
            doubt_what_it_needs(m, &outsider);
        return false;
    }
    if (has_body) return call_body(m, &call);
    if (!model) return call_outside(m, &outsider, call.arguments, result);
    if (!call_model(m, model, &call, result)) doubt_redeclared(m, callee);
    return false;
}

void execute_call(Machine *m, const Instruction *inst) {
    Content result = {0};
    if (!make_call(m, inst, &result)) finish_step(m, inst, result);
}
