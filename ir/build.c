#include "ir/build.h"

Module *module_new(Arena *arena, const Source *source) {
    Module *module = NEW(arena, Module);
    module->source = source;
    module->details = NEW(arena, ModuleDetails);
    module->details->arena = module->details->types.arena = arena;
    Str fault;
    layout_parse(arena, STR(""), &module->layout, &fault);
    return module;
}

void module_add(Module *module, Global *global) {
    Arena *arena = module->details->arena;
    global->module = module;
    global->value.index = module->globals.count;
    if (!global->link_details) global->link_details = NEW(arena, LinkDetails);
    VEC_PUSH(arena, &module->globals, global);
    symbols_put(arena, &module->details->globals, value_name(&global->value), global);
    if (global->value.kind != VALUE_FUNCTION) return;
    Function *function = (Function *)global;
    function->intrinsic = intrinsic_named(global->value.name);
    VEC_PUSH(arena, &module->functions, function);
}

void function_set_type(Function *function, const Type *function_type) {
    Arena *arena = function->global.module->details->arena;
    function->global.value_type = function_type;
    function->arguments.count = 0;
    FOR_EACH (type, &function_type->members) {
        Argument *argument = NEW(arena, Argument);
        argument->value =
            (Value){.kind = VALUE_ARGUMENT, .where = function->global.value.where, .type = *type};
        VEC_PUSH(arena, &function->arguments, argument);
    }
    function_renumber(function);
}

Function *module_declare(Module *module, Str name, const Type *function_type) {
    Function *function = NEW(module->details->arena, Function);
    const Type *pointer = type_pointer(module_types(module), module->layout.program_address_space);
    function->global.value = (Value){.kind = VALUE_FUNCTION, .type = pointer, .name = name};
    module_add(module, &function->global);
    function_set_type(function, function_type);
    return function;
}

Constant *constant_new(Module *module, ValueKind kind, const Type *type) {
    Constant *constant = NEW(module->details->arena, Constant);
    constant->value.kind = kind;
    constant->value.type = type;
    return constant;
}

Constant *constant_of_bits(Module *module, const Type *type, Bits bits) {
    Constant *constant = constant_new(module, type->kind == TYPE_INTEGER ? VALUE_INTEGER : VALUE_FLOAT, type);
    constant->bits = bits;
    return constant;
}

Constant *constant_zero(Module *module, const Type *type) {
    if (type->kind != TYPE_INTEGER && !type_is_float(type)) return constant_new(module, VALUE_ZERO, type);
    return constant_of_bits(module, type, bits_from_u64(module->details->arena, type->width, 0));
}

Instruction *inst_new(Module *module, Opcode opcode, const Type *type, Value *const *operands,
                      uint32_t count) {
    Instruction *inst = NEW(module->details->arena, Instruction);
    inst->value = (Value){.kind = VALUE_INSTRUCTION, .type = type};
    inst->opcode = opcode;
    inst->operands =
        (Values){arena_copy(module->details->arena, operands, count, sizeof *operands), count, count};
    return inst;
}

uint64_t constant_field_index(const Value *index) {
    const Constant *constant = as_constant(index);
    if (!constant || !type_is_integer_of(type_scalar(index->type), 32) || index->type->is_scalable)
        return UINT64_MAX;
    if (index->kind == VALUE_INTEGER) return constant->bits.word;
    if (index->kind == VALUE_ZERO) return 0;
    if (index->kind != VALUE_AGGREGATE && index->kind != VALUE_SPLAT) return UINT64_MAX;
    uint64_t field = constant_field_index(constant->parts.items[0]);
    FOR_EACH (lane, &constant->parts)
        if (constant_field_index(*lane) != field) return UINT64_MAX;
    return field;
}

const Type *inst_indexed_member(const Instruction *inst) {
    const Type *type = inst_operand(inst, 0)->type;
    FOR_EACH (index, &inst->indices) {
        if (!type_is_aggregate(type) || *index >= type_part_count(type)) return NULL;
        type = type_part(type, *index);
    }
    return inst->indices.count ? type : NULL;
}

static const Type *address_type(TypeTable *types, const Instruction *gep) {
    const Type *pointer = type_scalar(inst_operand(gep, 0)->type);
    if (pointer->kind != TYPE_POINTER) return NULL;
    FOR_EACH (operand, &gep->operands)
        if ((*operand)->type->kind == TYPE_VECTOR)
            return type_with_lanes_of(types, pointer, (*operand)->type);
    return pointer;
}

const Type *inst_result_type(const Module *module, const Instruction *inst) {
    TypeTable *types = module_types(module);
    if (inst->call) return inst->call->function_type->element;
    const Type *first = inst->operands.count ? inst_operand(inst, 0)->type : inst->value.type;
    switch (inst->opcode) {
    case OP_ICMP:
    case OP_FCMP: return type_with_lanes_of(types, type_integer(types, 1), first);
    case OP_SELECT: return inst_operand(inst, 1)->type;
    case OP_EXTRACTELEMENT: return first->kind == TYPE_VECTOR ? first->element : NULL;
    case OP_INSERTELEMENT: return first->kind == TYPE_VECTOR ? first : NULL;
    case OP_SHUFFLEVECTOR: {
        const Type *mask = inst_operand(inst, 2)->type;
        if (first->kind != TYPE_VECTOR || mask->kind != TYPE_VECTOR) return NULL;
        return type_with_lanes_of(types, first->element, mask);
    }
    case OP_EXTRACTVALUE: return inst_indexed_member(inst);
    case OP_INSERTVALUE: return inst_indexed_member(inst) ? first : NULL;
    case OP_CMPXCHG: return type_pair(types, inst_operand(inst, 1)->type, type_integer(types, 1));
    case OP_ATOMICRMW: return inst_operand(inst, 1)->type;
    case OP_GETELEMENTPTR: return address_type(types, inst);
    case OP_CATCHSWITCH:
    case OP_CATCHPAD:
    case OP_CLEANUPPAD: return type_plain(types, TYPE_TOKEN);
    case OP_STORE:
    case OP_FENCE: return type_plain(types, TYPE_VOID);
    default: break;
    }
    Form form = op_info[inst->opcode].form;
    if (form == FORM_TERMINATOR) return type_plain(types, TYPE_VOID);
    return form == FORM_CAST || form == FORM_OTHER ? inst->value.type : first;
}

Block *block_new(Module *module) {
    Block *block = NEW(module->details->arena, Block);
    block->value = (Value){.kind = VALUE_BLOCK, .type = type_plain(module_types(module), TYPE_LABEL)};
    return block;
}

void function_append(Function *function, Block *block) {
    block->function = function;
    block->value.index = function->blocks.count;
    VEC_PUSH(function->global.module->details->arena, &function->blocks, block);
}

void block_insert(Block *block, Instruction *position, Instruction *inst) {
    inst->block = block;
    inst->next = position;
    inst->previous = position ? position->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(position ? &position->previous : &block->last) = inst;
}

static void renumber(Arena *arena, Value *value, uint32_t index, uint32_t *next_number) {
    value->index = index;
    if (value->type->kind == TYPE_VOID || (value->name.size && !value->is_numbered)) return;
    value_set_name(value, name_of_number(arena, (*next_number)++, value->where));
}

void function_renumber(Function *function) {
    Arena *arena = function->global.module->details->arena;
    uint32_t next_number = 0;
    function->value_count = 0;
    FOR_EACH (argument, &function->arguments)
        renumber(arena, &(*argument)->value, function->value_count++, &next_number);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Block *block = function->blocks.items[i];
        renumber(arena, &block->value, i, &next_number);
        for (Instruction *inst = block->first; inst; inst = inst->next)
            renumber(arena, &inst->value, function->value_count++, &next_number);
    }
}

const Type *inst_accessed_type(const Instruction *inst) {
    switch (inst->opcode) {
    case OP_ALLOCA: return inst->element_type;
    case OP_LOAD: return inst->value.type;
    case OP_STORE: return inst_operand(inst, 0)->type;
    case OP_CMPXCHG:
    case OP_ATOMICRMW: return inst_operand(inst, 1)->type;
    default: return NULL;
    }
}
