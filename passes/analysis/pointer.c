#include "passes/analysis/pointer.h"

#include "passes/analysis/effects.h"
#include "passes/edit/make.h"

/* Code that cannot be reached may define a value by itself. */
enum { MAX_STEPS = 32 };

static const Instruction *operation_of(const Value *value) {
    return value->kind == VALUE_EXPRESSION ? ((const Constant *)value)->expression : as_inst(value);
}

const Instruction *as_gep(const Value *value) {
    const Instruction *inst = operation_of(value);
    return inst && inst->opcode == OP_GETELEMENTPTR && value->type->kind == TYPE_POINTER && !inst->in_range
               ? inst
               : NULL;
}

static void add_bytes(Address *address, int64_t count, uint64_t scale, uint32_t width) {
    address->offset = as_signed((uint64_t)address->offset + (uint64_t)count * scale, width);
}

static bool add_index(Address *address, Value *index, uint64_t scale, uint32_t width) {
    int64_t number;
    if (is_int_constant(index, &number)) {
        add_bytes(address, number, scale, width);
        return true;
    }
    if (source_of(index, OP_SEXT)) index = source_of(index, OP_SEXT);
    Value *varying = with_number(index, OP_ADD, &number);
    if (varying && (width_of(index) >= width || ((const Instruction *)index)->flags & FLAG_NSW)) {
        add_bytes(address, number, scale, width);
        index = varying;
    }
    if (address->stride_count == MAX_STRIDES) return false;
    address->strides[address->stride_count++] = (Stride){index, as_signed(scale, width)};
    return true;
}

static bool add_step(Editor *ed, const Instruction *gep, Address *address) {
    uint32_t width = index_type(ed, operand(gep, 0))->width;
    const Type *type = gep->element_type;
    if (width > 64 || type->holds_scalable) return false;
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        if (i > 1 && type->kind == TYPE_VECTOR) return false;
        if (i > 1 && type->kind == TYPE_STRUCT) {
            uint32_t field = (uint32_t)constant_field_index(operand(gep, i));
            add_bytes(address, 1, layout_field_offset(ed->layout, type, field), width);
            type = type_part(type, field);
            continue;
        }
        if (i > 1) type = type->element;
        if (!add_index(address, operand(gep, i), layout_alloc_size(ed->layout, type), width)) return false;
    }
    address->base = operand(gep, 0);
    return true;
}

bool step_of(Editor *ed, const Instruction *gep, Address *step) {
    *step = (Address){0};
    return add_step(ed, gep, step);
}

static Address stripped(Editor *ed, Value *pointer, uint32_t most_strides) {
    Address address = {.base = pointer};
    for (uint32_t i = 0; i < MAX_STEPS; i++) {
        const Instruction *gep = as_gep(address.base);
        Address further = address;
        if (!gep || !add_step(ed, gep, &further) || further.stride_count > most_strides) break;
        address = further;
    }
    return address;
}

Address address_of(Editor *ed, Value *pointer) { return stripped(ed, pointer, MAX_STRIDES); }

Value *constant_base(Editor *ed, Value *pointer, int64_t *offset) {
    Address address = stripped(ed, pointer, 0);
    *offset = address.offset;
    return address.base;
}

bool have_same_strides(const Address *a, const Address *b) {
    for (uint32_t i = 0; a->stride_count == b->stride_count && i < a->stride_count; i++)
        if (a->strides[i].index != b->strides[i].index || a->strides[i].scale != b->strides[i].scale)
            return false;
    return a->stride_count == b->stride_count;
}

bool is_made_from(const Address *address, const Value *value) {
    for (uint32_t i = 0; i < address->stride_count; i++)
        if (address->strides[i].index == value) return true;
    return address->base == value;
}

bool distance_between(Editor *ed, Value *a, Value *b, int64_t *distance) {
    Address first = address_of(ed, a), second = address_of(ed, b);
    *distance = as_signed((uint64_t)second.offset - (uint64_t)first.offset, index_type(ed, a)->width);
    return are_equal(first.base, second.base) && have_same_strides(&first, &second);
}

Value *object_of(Value *pointer) {
    for (uint32_t i = 0; i < MAX_STEPS; i++) {
        const Instruction *inst = operation_of(pointer);
        if (!inst || (inst->opcode != OP_GETELEMENTPTR && inst->opcode != OP_ADDRSPACECAST &&
                      inst->opcode != OP_BITCAST))
            break;
        pointer = operand(inst, 0);
    }
    return pointer;
}

uint32_t objects_of(Value *pointer, Value *objects[MAX_OBJECTS]) {
    Value *met[MAX_OBJECTS] = {object_of(pointer)};
    uint32_t met_count = 1, count = 0;
    for (uint32_t i = 0; i < met_count; i++) {
        const Instruction *join = as_inst(met[i]);
        if (!join || (join->opcode != OP_PHI && join->opcode != OP_SELECT)) {
            objects[count++] = met[i];
            continue;
        }
        FOR_EACH (used, &join->operands) {
            if ((*used)->type != join->value.type) continue;
            Value *object = object_of(*used);
            uint32_t at = 0;
            while (at < met_count && met[at] != object) at++;
            if (at == MAX_OBJECTS) return 0;
            if (at == met_count) met[met_count++] = object;
        }
    }
    return count;
}

const Attr *parameter_attr(const Value *value, AttrKind kind) {
    const Argument *argument = as_argument(value);
    return argument ? attrs_find(&argument->attrs, kind) : NULL;
}

bool is_private_object(const Value *object) {
    const Instruction *inst = as_inst(object);
    if (inst) return inst->opcode == OP_ALLOCA || (inst->call && result_attr(inst, ATTR_NOALIAS));
    return parameter_attr(object, ATTR_NOALIAS) || parameter_attr(object, ATTR_BYVAL);
}

bool is_identified_object(const Value *object) {
    return is_private_object(object) || object->kind == VALUE_VARIABLE;
}

bool is_static_alloca(const Instruction *inst) {
    return inst->opcode == OP_ALLOCA && !inst->flags &&
           inst->block == inst->block->function->blocks.items[0] && !inst->element_type->holds_scalable &&
           (!inst->operands.count || operand(inst, 0)->kind == VALUE_INTEGER);
}

static uint64_t argument_bytes(Editor *ed, const Value *argument) {
    static const AttrKind typed[] = {ATTR_BYVAL, ATTR_SRET, ATTR_BYREF};
    const Attr *stated = parameter_attr(argument, ATTR_DEREFERENCEABLE);
    for (size_t i = 0; !stated && i < COUNT_OF(typed); i++) {
        const Attr *attr = parameter_attr(argument, typed[i]);
        if (attr && !attr->type->holds_scalable) return layout_store_size(ed->layout, attr->type);
    }
    return stated ? stated->number : 0;
}

uint64_t dereferenceable_bytes(Editor *ed, const Value *object) {
    const Instruction *alloca = as_op(object, OP_ALLOCA);
    if (alloca && is_static_alloca(alloca)) {
        uint64_t count =
                     alloca->operands.count ? bits_clamped(((const Constant *)operand(alloca, 0))->bits) : 1,
                 size;
        return __builtin_mul_overflow(count, layout_alloc_size(ed->layout, alloca->element_type), &size)
                   ? 0
                   : size;
    }
    if (object->kind != VALUE_VARIABLE) return argument_bytes(ed, object);
    const Global *global = (const Global *)object;
    return global->linkage != LINKAGE_EXTERN_WEAK && global->value_type->is_sized
               ? layout_store_size(ed->layout, global->value_type)
               : 0;
}

bool is_accessible(Editor *ed, Value *pointer, uint64_t size) {
    int64_t offset;
    uint64_t room = dereferenceable_bytes(ed, constant_base(ed, pointer, &offset));
    /* A step that leaves the object and comes back may have made the pointer poison. */
    for (const Instruction *gep; room && (gep = as_gep(pointer)); pointer = operand(gep, 0)) {
        Address step;
        if (!step_of(ed, gep, &step) || step.offset < 0) return false;
        for (uint32_t i = 1; i < gep->operands.count; i++) {
            int64_t index;
            if (!is_int_constant(operand(gep, i), &index) || index < 0 || (uint64_t)index > room)
                return false;
        }
    }
    return offset >= 0 && size <= room && (uint64_t)offset <= room - size;
}

uint64_t known_alignment(Editor *ed, Value *pointer) {
    int64_t offset;
    const Value *base = constant_base(ed, pointer, &offset);
    const Instruction *alloca = as_op(base, OP_ALLOCA);
    const Attr *stated = parameter_attr(base, ATTR_ALIGN);
    uint64_t align = alloca                         ? alloca->align
                     : stated                       ? stated->number
                     : base->kind == VALUE_VARIABLE ? ((const Global *)base)->align
                                                    : 1;
    return align_past(align ? align : 1, (uint64_t)offset);
}

static bool function_may_read(const Editor *ed, const Value *object) {
    const Attr *memory = attrs_find(&ed->function->global.attrs, ATTR_MEMORY);
    if (as_op(object, OP_ALLOCA)) return true;
    if (parameter_attr(object, ATTR_READNONE) || parameter_attr(object, ATTR_WRITEONLY)) return false;
    return !memory || attr_access(memory, object->kind == VALUE_ARGUMENT ? MEMORY_ARGUMENTS : MEMORY_OTHER) &
                          ACCESS_READ;
}

bool can_load_anywhere(Editor *ed, Value *pointer, const Type *type, uint64_t align) {
    bool is_watched = function_has(ed, ATTR_SANITIZE_ADDRESS) || function_has(ed, ATTR_SANITIZE_HWADDRESS) ||
                      function_has(ed, ATTR_SANITIZE_THREAD);
    return !is_watched && !type->holds_scalable && known_alignment(ed, pointer) >= align &&
           is_accessible(ed, pointer, layout_store_size(ed->layout, type)) &&
           function_may_read(ed, object_of(pointer));
}

const Value *constant_contents(const Value *object) {
    if (object->kind != VALUE_VARIABLE) return NULL;
    const Global *global = (const Global *)object;
    return global->is_constant && global_has_final_initializer(global) ? global->initializer : NULL;
}
