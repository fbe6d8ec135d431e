#include "passes/analysis/alias.h"

#include "passes/analysis/tbaa.h"
#include "passes/edit/make.h"

Place accessed_place(Editor *ed, const Instruction *access) {
    const Type *type = inst_accessed_type(access);
    return (Place){accessed_pointer(access),
                   type->holds_scalable ? ANY_SIZE : layout_store_size(ed->layout, type),
                   attachments_find(&access->metadata, STR("tbaa"))};
}

static Place transferred_place(const Instruction *transfer, uint32_t position) {
    int64_t size;
    return (Place){operand(transfer, position),
                   is_int_constant(operand(transfer, 2), &size) && size >= 0 ? (uint64_t)size : ANY_SIZE,
                   NULL};
}

Place written_place(Editor *ed, const Instruction *inst) {
    if (inst->opcode == OP_STORE && is_plain_access(inst)) return accessed_place(ed, inst);
    return is_copy(inst) || is_fill(inst) ? transferred_place(inst, 0) : (Place){0};
}

Place copied_place(const Instruction *copy) { return transferred_place(copy, 1); }

/* What leads to a private object only if that has got away. */
static bool comes_from_outside(const Value *object) {
    const Instruction *inst = as_inst(object);
    return !inst || inst->opcode == OP_LOAD || inst->call;
}

static bool is_private_from(Editor *ed, const Value *object, const Value *other) {
    return is_private_object(object) &&
           (other->kind == VALUE_ARGUMENT || (comes_from_outside(other) && is_confined(ed, object)));
}

static bool objects_differ(Editor *ed, const Value *a, const Value *b) {
    return a != b && ((is_identified_object(a) && is_identified_object(b)) || is_private_from(ed, a, b) ||
                      is_private_from(ed, b, a));
}

static bool share_no_object(Editor *ed, Value *a, Value *b) {
    Value *firsts[MAX_OBJECTS], *seconds[MAX_OBJECTS];
    uint32_t first_count = objects_of(a, firsts), second_count = objects_of(b, seconds);
    for (uint32_t i = 0; i < first_count; i++)
        for (uint32_t j = 0; j < second_count; j++)
            if (!objects_differ(ed, firsts[i], seconds[j])) return false;
    return first_count && second_count;
}

/* Strides that differ leave the distance known only modulo the power of two that divides them all. */
static bool offsets_may_overlap(const Address *a, uint64_t a_size, const Address *b, uint64_t b_size,
                                uint32_t width) {
    uint64_t scales = 0;
    if (!have_same_strides(a, b)) {
        for (uint32_t i = 0; i < a->stride_count; i++) scales |= (uint64_t)a->strides[i].scale;
        for (uint32_t i = 0; i < b->stride_count; i++) scales |= (uint64_t)b->strides[i].scale;
    }
    uint64_t mask = ((scales & -scales) - 1) & low_mask(width),
             distance = (uint64_t)b->offset - (uint64_t)a->offset;
    return (distance & mask) < a_size || (-distance & mask) < b_size;
}

bool may_alias(Editor *ed, Place a, Place b) {
    Address first = address_of(ed, a.pointer), second = address_of(ed, b.pointer);
    if (!are_equal(first.base, second.base))
        return !share_no_object(ed, first.base, second.base) && !tags_are_disjoint(a.tag, b.tag);
    if (a.size == ANY_SIZE || b.size == ANY_SIZE) return true;
    return offsets_may_overlap(&first, a.size, &second, b.size, index_type(ed, a.pointer)->width) &&
           (have_same_strides(&first, &second) || !tags_are_disjoint(a.tag, b.tag));
}

bool covers(Editor *ed, Place outer, Place inner, uint64_t *offset) {
    int64_t distance;
    if (!outer.pointer || outer.size == ANY_SIZE || inner.size > outer.size ||
        !distance_between(ed, outer.pointer, inner.pointer, &distance))
        return false;
    *offset = (uint64_t)distance;
    return distance >= 0 && *offset <= outer.size - inner.size;
}

static bool is_out_of_reach(Editor *ed, Place place) {
    Value *objects[MAX_OBJECTS];
    uint32_t count = objects_of(place.pointer, objects);
    for (uint32_t i = 0; i < count; i++)
        if (!is_confined(ed, objects[i])) return false;
    return count;
}

static Access effect_of_call(Editor *ed, const Instruction *call, Place place) {
    /* These end the life of allocas, and come back to an earlier point, without any pointer. */
    if (inst_intrinsic(call) == INTRINSIC_OTHER && !call_attr(call, ATTR_MEMORY)) return ACCESS_READ_WRITE;
    if (call_attr(call, ATTR_RETURNS_TWICE)) return ACCESS_READ_WRITE;
    uint64_t memory = call_memory(call);
    Access access = (memory >> 2 * MEMORY_OTHER | memory >> 2 * MEMORY_ERRNO) & ACCESS_READ_WRITE;
    if (access && is_out_of_reach(ed, place)) access = ACCESS_NONE;
    bool is_transfer = is_copy(call) || is_fill(call);
    for (uint32_t i = 0; i < call->call->argument_count && access != ACCESS_READ_WRITE; i++) {
        Value *argument = operand(call, i);
        if (type_scalar(argument->type)->kind != TYPE_POINTER) continue;
        Place reached = is_transfer ? transferred_place(call, i) : (Place){argument, ANY_SIZE, NULL};
        if (argument->type->kind == TYPE_VECTOR || may_alias(ed, reached, place))
            access |= access_through_argument(call, i);
    }
    return access;
}

static Access effect_of(Editor *ed, const Instruction *inst, Place place) {
    if (inst->call) return effect_of_call(ed, inst, place);
    if (is_plain_access(inst))
        return may_alias(ed, accessed_place(ed, inst), place) ? memory_access(inst) : ACCESS_NONE;
    return is_out_of_reach(ed, place) ? ACCESS_NONE : ACCESS_READ_WRITE;
}

Access effect_on(Editor *ed, const Instruction *inst, Place place) {
    if (!memory_access(inst)) return ACCESS_NONE;
    Access access = effect_of(ed, inst, place);
    return access & ACCESS_WRITE && constant_contents(object_of(place.pointer)) ? access & ACCESS_READ
                                                                                : access;
}

Access effect_between(Editor *ed, const Instruction *first, const Instruction *end, Place place) {
    Access access = ACCESS_NONE;
    for (const Instruction *inst = first; inst != end; inst = inst->next)
        access |= effect_on(ed, inst, place);
    return access;
}
