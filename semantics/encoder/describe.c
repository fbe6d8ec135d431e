/* semantics/encoder/describe.c: turns a call and its attributes into what the outside world is asked. */
#include "semantics/encoder/call.h"
#include "semantics/encoder/control.h"

static const AttrKind abi_attrs[] = {ATTR_SIGNEXT, ATTR_ZEROEXT, ATTR_INREG,     ATTR_SRET,
                                     ATTR_NEST,    ATTR_BYREF,   ATTR_SWIFTSELF, ATTR_SWIFTASYNC};
static const AttrKind other_promises[] = {ATTR_NOALIAS, ATTR_WRITABLE, ATTR_DEAD_ON_UNWIND,
                                          ATTR_DEAD_ON_RETURN};

SymCall *new_sym_call(Encoder *e, const Instruction *inst, const char *signature, const Type *result_type) {
    SymCall *call = NEW(e->arena, SymCall);
    *call = (SymCall){
        .inst = inst, .signature = str_of(signature), .result_type = result_type, .may_return = true};
    return call;
}

CallArgument *add_argument(Encoder *e, SymCall *call, const Value *operand, SymValue value,
                           Licences licences) {
    CallArgument argument = {.type = operand->type, .operand = operand, .value = value};
    Shape shape = value.count ? scalars_of(e, operand->type) : (Shape){0};
    for (uint32_t i = 0; i < shape.count; i++) {
        if (!value.lanes[i].object.id) continue;
        if (!argument.pointers) argument.pointers = NEW_ARRAY(e->arena, SymLane, shape.count);
        argument.pointers[i] = flat_pointer(e, usually(e, value.lanes[i]), shape.scalars[i]);
        argument.licences = licences;
    }
    VEC_PUSH(e->arena, &call->arguments, argument);
    return &call->arguments.items[call->arguments.count - 1];
}

void sign_type(Encoder *e, Text *signature, const Type *type) {
    text_printf(signature, " %d(", type->kind);
    Shape shape = scalars_of(e, type);
    for (uint32_t i = 0; i < shape.count; i++)
        text_printf(signature, "%d.%u.%u,", shape.scalars[i]->kind, shape.scalars[i]->width,
                    shape.scalars[i]->address_space);
}

static void sign_attrs(Encoder *e, Text *signature, const Promised *promises) {
    for (size_t i = 0; promises->count && i < COUNT_OF(abi_attrs); i++)
        if (promised(e, promises, abi_attrs[i])) text_printf(signature, " %s", attr_spelling(abi_attrs[i]));
}

static void sign_text(Text *signature, Str text) {
    text_printf(signature, " %zu:", text.size);
    text_add(signature, text);
}

static void sign_callee(Encoder *e, Text *signature, const Call *call) {
    const Value *callee = call_callee(call->inst);
    const Type *type = call->inst->call->function_type;
    if (callee->kind == VALUE_INLINE_ASM) {
        const InlineAsm *assembly = (const InlineAsm *)callee;
        text_printf(signature, "asm %d%d%d", assembly->has_side_effects, assembly->aligns_stack,
                    assembly->is_intel_dialect);
        sign_text(signature, assembly->code);
        sign_text(signature, assembly->constraints);
    } else if (!call->pointer.bits.id) {
        sign_text(signature, callee->name);
    }
    /* A body means the same under any convention, and the call has been held to its callee's. */
    bool has_body =
        call->callee && function_is_defined(call->callee) && global_is_local(&call->callee->global);
    sign_text(signature, has_body ? STR("") : call->inst->call->convention);
    if (type->is_variadic) text_printf(signature, " after %u", type->members.count);
    sign_type(e, signature, type->element);
    sign_attrs(e, signature, &call->result);
}

static void describe_argument(Encoder *e, SymCall *described, Text *signature, const Call *call,
                              uint32_t index) {
    const Value *operand = inst_operand(call->inst, index);
    const Promised *promises = &call->arguments[index];
    if (operand->kind == VALUE_METADATA) {
        const Metadata *node = ((const MetadataValue *)operand)->node;
        if (!node || node->kind != METADATA_STRING) refuse(e, "metadata as an argument");
        sign_text(signature, node->text);
        add_argument(e, described, operand, (SymValue){0}, 0);
        return;
    }
    if (operand->type->kind == TYPE_TOKEN) refuse(e, "a token as an argument");
    sign_type(e, signature, operand->type);
    sign_attrs(e, signature, promises);
    const Attr *byval = promised(e, promises, ATTR_BYVAL);
    SymValue value = byval ? well_defined(e, call->values[index]) : call->values[index];
    CallArgument *argument =
        add_argument(e, described, operand, value, byval ? 0 : licences_through(e, &call->whole, promises));
    argument->captures = promised_captures(e, promises);
    argument->initializes = byval ? NULL : promised(e, promises, ATTR_INITIALIZES);
    for (size_t i = 0; i < COUNT_OF(other_promises); i++)
        if (promised(e, promises, other_promises[i])) argument->other_promises |= 1U << i;
    if (promised(e, promises, ATTR_RETURNED) && types_match(operand->type, described->result_type))
        described->returned = index + 1;
    if (!byval) return;
    argument->is_copied = true;
    argument->copied_size = allocated_size(e, byval->type);
    text_printf(signature, " byval %llu", (unsigned long long)argument->copied_size);
    const Attr *align = find_promise(e, &call->inst->call->argument_attrs[index], ATTR_ALIGN);
    checked_access(e, (AccessRequest){.pointer = argument->pointers[0],
                                      .size = flat_number(e, argument->copied_size),
                                      .align = align ? align->number : 1});
}

static void describe_bundle(Encoder *e, SymCall *described, Text *signature, const Bundle *bundle) {
    const Instruction *inst = described->inst;
    if (str_equal(bundle->tag, STR("funclet"))) return;
    bool only_reads = str_equal(bundle->tag, STR("deopt"));
    sign_text(signature, bundle->tag);
    for (uint32_t i = bundle->first; i < bundle->first + bundle->count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (operand->type->kind == TYPE_TOKEN || operand->kind == VALUE_METADATA)
            refuse(e, "the operand bundle \"%.*s\"", STR_ARG(bundle->tag));
        sign_type(e, signature, operand->type);
        add_argument(e, described, operand, use_operand(e, inst, i),
                     only_reads ? MAY_READ : MAY_ALL_THROUGH_ARGUMENT);
    }
    /* The call site's own attribute has the last word over a bundle. */
    if (find_promise(e, &inst->call->attrs, ATTR_MEMORY)) return;
    described->memory |= memory_everywhere(only_reads ? ACCESS_READ : ACCESS_READ_WRITE);
    described->licences |= only_reads ? MAY_READ | MAY_READ_INACCESSIBLE : MAY_ALL_BY_ITSELF;
    FOR_EACH (argument, &described->arguments)
        if (argument->pointers && !argument->is_copied)
            argument->licences |= only_reads ? MAY_READ : MAY_ACCESS;
}

static void describe_fates(Encoder *e, SymCall *described, const Call *call) {
    const Value *callee = call_callee(call->inst);
    const InlineAsm *assembly = callee->kind == VALUE_INLINE_ASM ? (const InlineAsm *)callee : NULL;
    if (assembly && assembly->has_side_effects)
        described->licences |= MAY_READ_INACCESSIBLE | MAY_WRITE_INACCESSIBLE;
    described->is_closed = !(described->licences & (MAY_WRITE | MAY_WRITE_INACCESSIBLE)) &&
                           !promised(e, &call->whole, ATTR_CONVERGENT);
    const AttrSet *own = &e->function->global.attrs;
    bool must_progress =
        promised(e, &call->whole, ATTR_MUSTPROGRESS) || find_promise(e, own, ATTR_MUSTPROGRESS);
    described->says_speculatable = promised(e, &call->whole, ATTR_SPECULATABLE);
    described->is_speculatable = described->is_closed && described->says_speculatable;
    described->may_return = !promised(e, &call->whole, ATTR_NORETURN);
    described->may_unwind = !promised(e, &call->whole, ATTR_NOUNWIND) && (!assembly || assembly->may_unwind);
    described->may_stay = !promised(e, &call->whole, ATTR_WILLRETURN) &&
                          !(described->is_closed && must_progress) && !described->is_speculatable;
    described->must_progress = promised(e, &call->whole, ATTR_MUSTPROGRESS);
    described->makes_no_poison = promised(e, &call->whole, ATTR_NOCREATEUNDEFORPOISON);
}

SymCall *describe_call(Encoder *e, const Call *call) {
    const Instruction *inst = call->inst;
    SymCall *described = new_sym_call(e, inst, "", inst->value.type);
    if (inst->value.type->kind == TYPE_TOKEN) refuse(e, "a call that gives a token");
    described->callee = call->pointer;
    described->function = call->callee;
    described->memory = promised_memory(e, &call->whole);
    described->licences = licences_by_itself(e, &call->whole);
    described->alias = alias_class(e, inst);
    described->is_tail = e->frame->is_tail_called && has_tail_marker(e, inst);
    Text signature = {.arena = e->arena};
    sign_callee(e, &signature, call);
    for (uint32_t i = 0; i < inst->call->argument_count; i++)
        describe_argument(e, described, &signature, call, i);
    FOR_EACH (bundle, &inst->call->bundles) describe_bundle(e, described, &signature, bundle);
    described->signature = text_str(&signature);
    describe_fates(e, described, call);
    described->returns_new_object = !described->is_closed && inst->value.type->kind == TYPE_POINTER &&
                                    promised(e, &call->result, ATTR_NOALIAS);
    /* With no way to pass a pointer on, it keeps none. */
    bool is_mute = !(described->memory & memory_everywhere(ACCESS_WRITE)) && !described->may_unwind &&
                   inst->value.type->kind == TYPE_VOID;
    FOR_EACH (argument, &described->arguments)
        if (is_mute) argument->licences &= ~(Licences)MAY_KEEP_PROVENANCE;
    return described;
}
