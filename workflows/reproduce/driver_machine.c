/* The driver's module names no target, so clang takes its own. That must lay memory out as the pair's did. */
#include "workflows/data.h"
#include "workflows/reproduce/driver_plan.h"

static const uint64_t max_variable_size = UINT64_C(1) << 28;
enum { VARIABLE_ALIGN = 64 };

/* What x86-64, AArch64 and RISC-V agree on. */
#define MACHINE_LAYOUT "e-i64:64-i128:128-f80:128"

typedef struct {
    const Layout *own;
    const Module *machine;
} Layouts;

/* The same type in the machine's module, or NULL if it lies otherwise there. */
static const Type *alike_on_machine(const Layouts *layouts, const Type *type) {
    TypeTable *types = module_types(layouts->machine);
    const Type *twin = NULL, *element = type->element ? alike_on_machine(layouts, type->element) : NULL;
    if (type->element && !element) return NULL;
    switch (type->kind) {
    case TYPE_INTEGER: twin = type_integer(types, type->width); break;
    case TYPE_POINTER: twin = type_pointer(types, type->address_space); break;
    case TYPE_VECTOR: twin = type_vector(types, element, type->length, false); break;
    case TYPE_ARRAY: twin = type_array(types, element, type->length); break;
    case TYPE_STRUCT: {
        Type model = {.kind = TYPE_STRUCT, .is_packed = type->is_packed};
        FOR_EACH (member, &type->members) {
            const Type *part = alike_on_machine(layouts, *member);
            if (!part) return NULL;
            VEC_PUSH(types->arena, &model.members, part);
        }
        twin = type_like(types, &model);
        for (uint32_t i = 0; i < type->members.count; i++)
            if (layout_field_offset(layouts->own, type, i) !=
                layout_field_offset(&layouts->machine->layout, twin, i))
                return NULL;
        break;
    }
    default: twin = type_is_float(type) ? type_plain(types, type->kind) : NULL;
    }
    return twin && layout_alloc_size(layouts->own, type) == layout_alloc_size(&layouts->machine->layout, twin)
               ? twin
               : NULL;
}

static const char *value_obstacle(const Layouts *layouts, const Type *type) {
    enum { FIRST_SPECIAL_SPACE = 256 };
    if (type->holds_scalable) return "the functions use scalable vectors";
    if (type_has_parts(type) && type_lane_count(type) > MAX_DRIVER_LANES)
        return "a value has too many parts to print";
    if (type_scalar(type)->kind != TYPE_POINTER) return NULL;
    PointerLayout pointer = layout_pointer(layouts->own, type_scalar(type)->address_space);
    return pointer.width == 64 && pointer.index_width == 64 && pointer.address_space < FIRST_SPECIAL_SPACE
               ? NULL
               : "the functions use pointers that a 64-bit machine does not have";
}

static const char *instruction_obstacle(const Layouts *layouts, const Instruction *inst) {
    if (inst->opcode == OP_ADDRSPACECAST)
        return "a cast between address spaces means something else on each target";
    const Type *stored = inst->element_type ? inst->element_type : inst_accessed_type(inst);
    bool sees_order = inst_accessed_type(inst) || inst->opcode == OP_BITCAST;
    if (sees_order && layouts->own->is_big_endian) return "the functions are for a big-endian machine";
    if (stored && stored->is_sized && !stored->holds_scalable && !alike_on_machine(layouts, stored))
        return "the functions' data lies otherwise in a 64-bit machine's memory";
    const char *obstacle = value_obstacle(layouts, inst->value.type);
    for (uint32_t i = 0; !obstacle && i < inst->operands.count; i++)
        if (!inst->call || i != inst->call->argument_count)
            obstacle = value_obstacle(layouts, operand(inst, i)->type);
    return obstacle;
}

const char *driver_machine_obstacle(Arena *arena, const Module *module) {
    Layouts layouts = {&module->layout,
                       module_reread(arena, STR("target datalayout = \"" MACHINE_LAYOUT "\""))};
    const char *obstacle = NULL;
    FOR_EACH (function, &module->functions) {
        const Attr *denormals = attrs_find_string(&(*function)->global.attrs, STR("denormal-fp-math"));
        if (denormals && !str_starts_with(denormals->value, STR("ieee")))
            return "the functions flush denormals";
        FOR_EACH (block, &(*function)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                if (!obstacle) obstacle = instruction_obstacle(&layouts, inst);
    }
    return obstacle;
}

static void keep_calling_attrs(Arena *arena, AttrSet *attrs) {
    AttrSet kept = {0};
    FOR_EACH (attr, attrs)
        if (attr->kind == ATTR_BYVAL || attr->kind == ATTR_ELEMENTTYPE || attr->kind == ATTR_SIGNEXT ||
            attr->kind == ATTR_ZEROEXT || attr->kind == ATTR_NULL_POINTER_IS_VALID ||
            attr->kind == ATTR_STRICTFP)
            VEC_PUSH(arena, &kept, *attr);
    *attrs = kept;
}

static void prepare_function(Arena *arena, Function *function) {
    function->convention = function->collector = STR("");
    function->prefix = function->prologue = NULL;
    keep_calling_attrs(arena, &function->result_attrs);
    FOR_EACH (argument, &function->arguments) keep_calling_attrs(arena, &(*argument)->attrs);
    FOR_EACH (block, &function->blocks)
        for (Instruction *inst = (*block)->first; inst; inst = inst->next) {
            inst->metadata.count = 0;
            inst->sync_scope = STR("");
            if (!inst->call) continue;
            inst->flags &= ~(Flags)FLAGS_TAIL;
            inst->call->convention = STR("");
            keep_calling_attrs(arena, &inst->call->attrs);
            keep_calling_attrs(arena, &inst->call->result_attrs);
            for (uint32_t i = 0; i < inst->call->argument_count; i++)
                keep_calling_attrs(arena, &inst->call->argument_attrs[i]);
        }
}

/* The counterexample says what it holds, and may take a declared one to be larger than its type. */
static void prepare_variable(const DriverPlan *plan, Global *variable) {
    if (variable->is_constant && global_has_final_initializer(variable)) return;
    Module *module = variable->module;
    TypeTable *types = module_types(module);
    uint64_t size =
        variable->value_type->is_sized ? layout_alloc_size(&module->layout, variable->value_type) : 0;
    FOR_EACH (place, &plan->places)
        if (str_equal(place->global, variable->value.name) && place->size > size) size = place->size;
    variable->value_type =
        type_array(types, type_integer(types, 8), size < max_variable_size ? size : max_variable_size);
    variable->initializer = &constant_zero(module, variable->value_type)->value;
    variable->is_constant = variable->is_externally_initialized = false;
    if (variable->align < VARIABLE_ALIGN) variable->align = VARIABLE_ALIGN;
}

void driver_prepare_module(DriverPlan *plan, Side side) {
    Module *module = plan->copy.functions[side]->global.module;
    FOR_EACH (item, &module->globals) {
        Global *global = *item;
        Function *function = (Function *)as_function(&global->value);
        if (function) prepare_function(plan->arena, function);
        if (global->value.kind == VALUE_VARIABLE) prepare_variable(plan, global);
        keep_calling_attrs(plan->arena, &global->attrs);
        global->linkage = function && !function_is_defined(function) ? LINKAGE_EXTERNAL : LINKAGE_INTERNAL;
        global->significance = ADDRESS_SIGNIFICANT;
        global->section = STR("");
        global->metadata.count = 0;
        *global->link_details = (LinkDetails){0};
    }
    module->triple = module->layout.text = STR("");
    module->details->named_metadata.count = 0;
}
