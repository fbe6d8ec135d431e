/* The module as a whole: its globals and their constants. */
#include "ir/verify.h"

#include "ir/print.h"
#include "ir/verifier.h"

void reject(Verifier *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(v->diag, v->module->source, v->where, format, arguments);
    va_end(arguments);
    longjmp(v->on_error, 1);
}

const char *type_text(Verifier *v, const Type *type) { return type_to_string(&v->scratch, type); }
const char *value_text(Verifier *v, const Value *value) { return value_to_string(&v->scratch, value); }

void require_same_type(Verifier *v, const char *what, const Type *actual, const Type *wanted) {
    REQUIRE(v, actual == wanted, "%s has type %s, but %s is expected", what, type_text(v, actual),
            type_text(v, wanted));
}

static void verify_signed_pointer(Verifier *v, const Constant *constant) {
    const Values *parts = &constant->parts;
    REQUIRE(v, parts->count >= 2 && parts->count <= 5, "ptrauth takes from two to five operands");
    require_same_type(v, "the signed pointer", parts->items[0]->type, constant->value.type);
    for (uint32_t i = 1; i < parts->count; i++) {
        const Value *part = parts->items[i];
        REQUIRE(v,
                i > 2 ? part->type->kind == TYPE_POINTER
                      : part->kind == VALUE_INTEGER && part->type->width == 32 * i,
                "ptrauth takes a pointer, an i32 key, an i64 discriminator and then pointers");
    }
}

void verify_constant(Verifier *v, const Value *value) {
    if (value->kind == VALUE_METADATA) verify_metadata(v, ((const MetadataValue *)value)->node);
    const Constant *constant = as_constant(value);
    if (!constant || (!constant->parts.count && !constant->expression)) return;
    Location outer = v->where;
    v->where = value->where;
    FOR_EACH (part, constant->expression ? &constant->expression->operands : &constant->parts)
        verify_constant(v, *part);
    if (constant->expression) verify_instruction(v, constant->expression);
    if (value->kind == VALUE_PTRAUTH) verify_signed_pointer(v, constant);
    if (value->kind == VALUE_BLOCK_ADDRESS)
        REQUIRE(v, constant->parts.items[1]->index, "the entry block has no address");
    if (value->kind == VALUE_DSO_LOCAL_EQUIVALENT)
        REQUIRE(v, as_global(constant->parts.items[0])->value_type->kind == TYPE_FUNCTION,
                "dso_local_equivalent takes a function");
    v->where = outer;
}

static bool is_declaration(const Global *global) {
    const Function *function = as_function(&global->value);
    return function ? !function_is_defined(function) : !global->initializer;
}

static void verify_linking(Verifier *v, const Global *global) {
    const LinkDetails *details = global->link_details;
    Linkage linkage = global->linkage;
    bool is_elsewhere = is_declaration(global) || linkage == LINKAGE_AVAILABLE_EXTERNALLY;
    if (is_declaration(global))
        REQUIRE(v, linkage == LINKAGE_EXTERNAL || linkage == LINKAGE_EXTERN_WEAK,
                "a declaration must be external or extern_weak");
    else
        REQUIRE(v, linkage != LINKAGE_EXTERN_WEAK, "a definition cannot be extern_weak");
    if (global->value.kind != VALUE_VARIABLE)
        REQUIRE(v, linkage != LINKAGE_COMMON && linkage != LINKAGE_APPENDING,
                "only a variable can be common or appending");
    REQUIRE(v, !global_is_local(global) || (!details->visibility && !details->dll_storage),
            "a private or internal global can have no visibility or DLL storage");
    REQUIRE(v, !details->comdat || !is_elsewhere, "a declaration cannot be in a comdat");
    REQUIRE(v, details->dll_storage != DLL_IMPORT || (is_elsewhere && !details->is_dso_local),
            "a dllimport global must be a declaration, and not dso_local");
}

bool is_all_zero(const Value *value) {
    const Constant *constant = as_constant(value);
    if (value->kind == VALUE_INTEGER || value->kind == VALUE_FLOAT) return bits_is_zero(constant->bits);
    if (value->kind != VALUE_ZERO && value->kind != VALUE_AGGREGATE && value->kind != VALUE_SPLAT &&
        value->kind != VALUE_STRING)
        return false;
    for (size_t i = 0; i < constant->text.size; i++)
        if (constant->text.data[i]) return false;
    FOR_EACH (part, &constant->parts)
        if (!is_all_zero(*part)) return false;
    return true;
}

static void verify_variable(Verifier *v, const Global *variable) {
    verify_variable_attrs(v, variable);
    const Type *type = variable->value_type;
    bool is_storable = type->kind > TYPE_TOKEN && type->kind != TYPE_FUNCTION && type->kind != TYPE_X86_AMX;
    REQUIRE(v, is_storable && !type_holds_scalable(type) && (type->is_sized || !variable->initializer),
            "a variable cannot have type %s", type_text(v, type));
    REQUIRE(v, variable->linkage != LINKAGE_APPENDING || type->kind == TYPE_ARRAY,
            "an appending variable must be an array");
    if (variable->linkage == LINKAGE_COMMON)
        REQUIRE(v,
                is_all_zero(variable->initializer) && !variable->is_constant &&
                    !variable->link_details->comdat,
                "a common variable must start as zero, and be neither constant nor in a comdat");
}

/* The global that a constant address points into, or NULL. */
static const Global *base_of(const Value *value) {
    while (value->kind == VALUE_EXPRESSION) value = inst_operand(as_constant(value)->expression, 0);
    return as_global(value);
}

static void verify_indirect_symbol(Verifier *v, const Global *global) {
    const Global *base = base_of(global->initializer);
    REQUIRE(v, base || global->initializer->kind == VALUE_EXPRESSION, "expected the address of a global");
    REQUIRE(v, !base || !is_declaration(base), "%s must be defined in this module",
            value_text(v, &base->value));
    REQUIRE(v, !base || base->linkage != LINKAGE_AVAILABLE_EXTERNALLY || global->linkage == base->linkage,
            "%s is defined for good only in another module", value_text(v, &base->value));
    if (global->value.kind == VALUE_IFUNC) {
        const Function *resolver = base ? as_function(&base->value) : NULL;
        REQUIRE(v,
                resolver ? function_result_type(resolver)->kind == TYPE_POINTER
                         : base && base->value.kind == VALUE_ALIAS,
                "an ifunc's resolver must be a function that returns a pointer");
    } else if (base && base->value.kind == VALUE_ALIAS) {
        REQUIRE(v, base->linkage != LINKAGE_WEAK && base->linkage != LINKAGE_LINKONCE,
                "an alias cannot point to one that may be replaced");
    }
}

static void verify_alias_chains(Verifier *v) {
    const Global **reached_from = NEW_ARRAY(&v->scratch, const Global *, v->module->globals.count);
    FOR_EACH (start, &v->module->globals) {
        const Global *alias = *start;
        v->where = alias->value.where;
        for (; alias && alias->value.kind == VALUE_ALIAS && !reached_from[alias->value.index];
             alias = base_of(alias->initializer))
            reached_from[alias->value.index] = *start;
        REQUIRE(v, !alias || reached_from[alias->value.index] != *start, "these aliases form a cycle");
    }
}

static void verify_function(Verifier *v, const Function *function) {
    const Type *type = function->global.value_type;
    REQUIRE(v, !function->intrinsic || !function_is_defined(function), "an intrinsic cannot be defined");
    for (uint32_t i = 0; !function->intrinsic && i <= type->members.count; i++) {
        const Type *part = i ? type->members.items[i - 1] : type->element;
        REQUIRE(v, part->kind != TYPE_METADATA && part->kind != TYPE_TOKEN && part->kind != TYPE_X86_AMX,
                "only an intrinsic can take or return %s", type_text(v, part));
    }
    if (str_equal(function->convention, STR("amdgpu_kernel")) ||
        str_equal(function->convention, STR("spir_kernel")))
        REQUIRE(v, type->element->kind == TYPE_VOID && !type->is_variadic,
                "a kernel must return void, and cannot be variadic");
    if (str_equal(function->convention, STR("fastcc")) || str_equal(function->convention, STR("coldcc")))
        REQUIRE(v, !type->is_variadic, "a function of this calling convention cannot be variadic");
    REQUIRE(v, !function->personality || function_is_defined(function),
            "a declaration cannot have a personality");
    const Value *constants[] = {function->personality, function->prefix, function->prologue};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (constants[i]) verify_constant(v, constants[i]);
    verify_attrs(v, function, NULL);
    if (function_is_defined(function)) verify_body(v, function);
}

static void verify_global(Verifier *v, const Global *global) {
    v->where = global->value.where;
    verify_linking(v, global);
    if (global->initializer) verify_constant(v, global->initializer);
    FOR_EACH (attachment, &global->metadata) verify_metadata(v, attachment->node);
    if (global->value.kind == VALUE_FUNCTION)
        verify_function(v, (const Function *)global);
    else if (global->value.kind == VALUE_VARIABLE)
        verify_variable(v, global);
    else
        verify_indirect_symbol(v, global);
}

static bool verify_all(Verifier *v) {
    if (setjmp(v->on_error)) return false;
    FOR_EACH (global, &v->module->globals) verify_global(v, *global);
    verify_alias_chains(v);
    FOR_EACH (node, &v->module->details->numbered_metadata)
        FOR_EACH (field, &(*node)->fields) verify_metadata(v, field->node);
    return true;
}

bool module_verify(const Module *module, Diag *diag) {
    Verifier verifier = {.module = module, .diag = diag};
    bool is_well_formed = verify_all(&verifier);
    arena_free(&verifier.scratch);
    arena_free(&verifier.transient);
    return is_well_formed;
}
