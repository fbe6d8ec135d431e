/* What LLVM's reader does to a module beyond its text: it declares the intrinsics that are only called, and
 * brings older forms up to date. */
#include "ir/parser.h"

#include <inttypes.h>

static void remove_string(Arena *arena, AttrSet *attrs, const Attr *removed) {
    AttrSet kept = {0};
    FOR_EACH (attr, attrs)
        if (attr != removed) VEC_PUSH(arena, &kept, *attr);
    *attrs = kept;
}

void upgrade_string_attrs(Arena *arena, AttrSet *attrs) {
    const Attr *old = attrs_find_string(attrs, STR("null-pointer-is-valid"));
    if (!old) return;
    remove_string(arena, attrs, old);
    if (str_equal(old->value, STR("true")))
        attrs_put(arena, attrs, (Attr){.kind = ATTR_NULL_POINTER_IS_VALID, .where = old->where});
}

static void add_type_suffix(Text *name, const Type *type) {
    if (type->kind == TYPE_VECTOR)
        text_printf(name, "%sv%" PRIu64, type->is_scalable ? "nx" : "", type->length);
    type = type_scalar(type);
    if (type->kind == TYPE_POINTER)
        text_printf(name, "p%u", type->address_space);
    else
        text_printf(name, "%s%u",
                    type->kind == TYPE_BFLOAT ? "bf"
                    : type_is_float(type)     ? "f"
                                              : "i",
                    type->width);
}

/* Suffixes only keep declarations apart: LLVM works the right ones out again from the types. */
static Str free_name(Parser *p, Str written, const Type *type) {
    if (!module_find(p->module, written)) return written;
    Text name = {.arena = p->arena};
    text_printf(&name, "%.*s.", STR_ARG(written));
    add_type_suffix(&name, type->members.count ? type->members.items[0] : type->element);
    while (module_find(p->module, text_str(&name))) text_printf(&name, ".%u", p->module->globals.count);
    return text_str(&name);
}

/* Has the call go to a declaration of its own type. `made` has one IntMap, from types, for each name. */
static void redirect(Parser *p, StrMap *made, Instruction *call) {
    Value **callee = &call->operands.items[call->call->argument_count];
    const Type *type = call->call->function_type;
    IntMap *by_type = strmap_get(made, (*callee)->name);
    if (!by_type) strmap_put(&p->scratch, made, (*callee)->name, by_type = NEW(&p->scratch, IntMap));
    Function *function = intmap_get_pointer(by_type, type->id);
    if (!function) {
        function = module_declare(p->module, free_name(p, (*callee)->name, type), type);
        function->intrinsic = intrinsic_named((*callee)->name);
        function->global.value.where = call->value.where;
        intmap_put_pointer(&p->scratch, by_type, type->id, function);
    }
    *callee = &function->global.value;
}

typedef enum { FORM_IS_CURRENT, FORM_LACKS_FLAG, FORM_HAS_ALIGNMENT, FORM_HAS_OFFSET } OlderForm;

enum { ALIGNMENT_POSITION = 3, OFFSET_POSITION = 1 };

static OlderForm older_form(Intrinsic intrinsic, const Type *type) {
    uint32_t count = type->members.count;
    switch (intrinsic) {
    case INTRINSIC_CTLZ:
    case INTRINSIC_CTTZ: return count == 1 ? FORM_LACKS_FLAG : FORM_IS_CURRENT;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET: return count == 5 ? FORM_HAS_ALIGNMENT : FORM_IS_CURRENT;
    case INTRINSIC_DBG_VALUE: return count == 4 ? FORM_HAS_OFFSET : FORM_IS_CURRENT;
    default: return FORM_IS_CURRENT;
    }
}

static uint32_t dropped_position(OlderForm form) {
    return form == FORM_HAS_ALIGNMENT ? ALIGNMENT_POSITION
           : form == FORM_HAS_OFFSET  ? OFFSET_POSITION
                                      : UINT32_MAX;
}

static const Type *upgraded_type(Parser *p, const Type *type, OlderForm form) {
    Type model = {.kind = TYPE_FUNCTION, .element = type->element, .is_variadic = type->is_variadic};
    for (uint32_t i = 0; i < type->members.count; i++)
        if (i != dropped_position(form)) VEC_PUSH(&p->scratch, &model.members, type->members.items[i]);
    if (form == FORM_LACKS_FLAG) VEC_PUSH(&p->scratch, &model.members, type_integer(p->types, 1));
    return type_like(p->types, &model);
}

static void move_alignment_to_attrs(Parser *p, Instruction *call) {
    const Value *operand = inst_operand(call, ALIGNMENT_POSITION);
    if (operand->kind != VALUE_INTEGER)
        parse_error(p, call->value.where, "the alignment must be an integer constant");
    Attr align = {
        .kind = ATTR_ALIGN, .where = operand->where, .number = bits_clamped(as_constant(operand)->bits)};
    if (__builtin_popcountll(align.number) > 1 || align.number > MAX_ALIGNMENT)
        parse_error(p, operand->where, "an alignment must be a power of two");
    for (uint32_t i = 0; align.number && i < ALIGNMENT_POSITION; i++)
        if (inst_operand(call, i)->type->kind == TYPE_POINTER)
            attrs_put(p->arena, &call->call->argument_attrs[i], align);
}

static void upgrade_call(Parser *p, Instruction *inst, OlderForm form) {
    CallSite *call = inst->call;
    if (form == FORM_HAS_ALIGNMENT) move_alignment_to_attrs(p, inst);
    AttrSet *attrs = NEW_ARRAY(p->arena, AttrSet, call->argument_count + 1);
    uint32_t base = p->stack.count;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (i == dropped_position(form)) continue;
        attrs[p->stack.count - base] = call->argument_attrs[i];
        push(p, inst->operands.items[i]);
    }
    if (form == FORM_LACKS_FLAG) push(p, &constant_zero(p->module, type_integer(p->types, 1))->value);
    uint32_t count = p->stack.count - base;
    for (uint32_t i = call->argument_count; i < inst->operands.count; i++) push(p, inst->operands.items[i]);
    FOR_EACH (bundle, &call->bundles) bundle->first += count - call->argument_count;
    inst->operands = pop_values(p, base);
    call->argument_count = count;
    call->argument_attrs = attrs;
    call->function_type = upgraded_type(p, call->function_type, form);
}

/* An intrinsic has the attributes that LLVM gives it, whatever its declaration says. */
static void upgrade_declaration(Parser *p, Function *function) {
    if (function->intrinsic <= INTRINSIC_OTHER || function_is_defined(function)) return;
    OlderForm form = older_form(function->intrinsic, function->global.value_type);
    if (form) function_set_type(function, upgraded_type(p, function->global.value_type, form));
    function->global.attrs = function->result_attrs = (AttrSet){0};
    FOR_EACH (argument, &function->arguments) (*argument)->attrs = (AttrSet){0};
}

void upgrade_intrinsics(Parser *p) {
    StrMap made = {0};
    FOR_EACH (item, &p->intrinsic_calls) {
        Instruction *call = *item;
        if (!as_global(call_callee(call))->module) redirect(p, &made, call);
        const Type *type = call->call->function_type;
        OlderForm form = older_form(inst_intrinsic(call), type);
        if (form && call->call->argument_count == type->members.count) upgrade_call(p, call, form);
    }
    FOR_EACH (function, &p->module->functions) upgrade_declaration(p, *function);
}
