/* The types that each instruction takes and gives. */
#include "ir/verifier.h"

bool is_made_of_floats(const Type *type) {
    if (type->kind == TYPE_STRUCT && !type->name.size && type->members.count) {
        FOR_EACH (member, &type->members)
            if (*member != type->members.items[0]) return false;
        return has_floats(type->members.items[0]);
    }
    while (type->kind == TYPE_ARRAY) type = type->element;
    return has_floats(type);
}

static void require_operand(Verifier *v, const Instruction *inst, uint32_t index, bool fits,
                            const char *what) {
    REQUIRE(v, fits, "'%s' needs %s here, not %s", op_info[inst->opcode].spelling, what,
            type_text(v, operand_type(inst, index)));
}

static void require_kind(Verifier *v, const Instruction *inst, uint32_t index, TypeKind kind) {
    require_operand(v, inst, index, operand_type(inst, index)->kind == kind,
                    kind == TYPE_POINTER ? "a pointer" : "an integer");
}

static bool may_bitcast(const Layout *layout, const Type *from, const Type *to) {
    if (!from->is_sized || !to->is_sized || type_is_aggregate(from) || type_is_aggregate(to)) return false;
    if (from->kind == TYPE_TARGET || to->kind == TYPE_TARGET) return from == to;
    if ((has_pointers(from) || has_pointers(to)) && type_scalar(from) != type_scalar(to)) return false;
    return from->is_scalable == to->is_scalable &&
           layout_bit_size(layout, from) == layout_bit_size(layout, to);
}

static bool may_cast(const Layout *layout, Opcode opcode, const Type *from, const Type *to) {
    if (opcode == OP_BITCAST) return may_bitcast(layout, from, to);
    if (!types_have_same_lanes(from, to)) return false;
    from = type_scalar(from);
    to = type_scalar(to);
    switch (opcode) {
    case OP_TRUNC: return has_integers(from) && has_integers(to) && from->width > to->width;
    case OP_ZEXT:
    case OP_SEXT: return has_integers(from) && has_integers(to) && from->width < to->width;
    case OP_FPTRUNC: return has_floats(from) && has_floats(to) && from->width > to->width;
    case OP_FPEXT: return has_floats(from) && has_floats(to) && from->width < to->width;
    case OP_FPTOUI:
    case OP_FPTOSI: return has_floats(from) && has_integers(to);
    case OP_UITOFP:
    case OP_SITOFP: return has_integers(from) && has_floats(to);
    case OP_PTRTOINT: return has_pointers(from) && has_integers(to);
    case OP_PTRTOADDR:
        return has_pointers(from) &&
               type_is_integer_of(to, layout_pointer(layout, from->address_space).index_width);
    case OP_INTTOPTR: return has_integers(from) && has_pointers(to);
    default: return has_pointers(from) && has_pointers(to) && from != to;
    }
}

static void verify_arithmetic(Verifier *v, const Instruction *inst) {
    const Type *type = operand_type(inst, 0);
    if (inst->opcode == OP_ICMP)
        require_operand(v, inst, 0, has_integers(type) || has_pointers(type), "integers or pointers");
    else if (op_info[inst->opcode].form == FORM_BINARY)
        require_operand(v, inst, 0, has_integers(type), "integers");
    else
        require_operand(v, inst, 0, has_floats(type), "floats");
    if (inst->operands.count > 1) require_same_type(v, "the second operand", operand_type(inst, 1), type);
}

static void verify_switch(Verifier *v, const Instruction *inst) {
    require_kind(v, inst, 0, TYPE_INTEGER);
    StrMap seen = {0};
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        Value *value = inst->operands.items[i];
        v->where = value->kind == VALUE_INTEGER ? value->where : inst->value.where;
        REQUIRE(v, value->kind == VALUE_INTEGER, "a case must be an integer constant");
        require_same_type(v, "this case", value->type, operand_type(inst, 0));
        const Bits *bits = &as_constant(value)->bits;
        Str key = {(const char *)(bits->width > 64 ? bits->words : &bits->word),
                   bits_word_count(bits->width) * sizeof(uint64_t)};
        REQUIRE(v, !strmap_get(&seen, key), "this switch has two cases for %s", value_text(v, value));
        strmap_put(&v->transient, &seen, key, value);
    }
    v->where = inst->value.where;
}

static void verify_select(Verifier *v, const Instruction *inst) {
    const Type *condition = operand_type(inst, 0), *type = inst->value.type;
    require_operand(v, inst, 0,
                    type_is_integer_of(type_scalar(condition), 1) &&
                        (condition->kind != TYPE_VECTOR || types_have_same_lanes(condition, type)),
                    "i1, or one for each lane,");
    require_same_type(v, "the last operand", operand_type(inst, 2), type);
}

static bool picks_below(const Value *mask, uint64_t limit) {
    if (mask->kind == VALUE_UNDEF || mask->kind == VALUE_POISON || mask->kind == VALUE_ZERO) return true;
    if (mask->kind == VALUE_INTEGER) return as_constant(mask)->bits.word < limit;
    if (mask->kind != VALUE_AGGREGATE && mask->kind != VALUE_SPLAT) return false;
    FOR_EACH (lane, &as_constant(mask)->parts)
        if (!picks_below(*lane, limit)) return false;
    return true;
}

static void verify_shuffle(Verifier *v, const Instruction *inst) {
    const Type *type = operand_type(inst, 0), *mask = operand_type(inst, 2);
    require_same_type(v, "the second vector", operand_type(inst, 1), type);
    require_operand(v, inst, 2,
                    type_is_integer_of(mask->element, 32) && mask->is_scalable == type->is_scalable,
                    "a mask of i32");
    REQUIRE(v, picks_below(inst_operand(inst, 2), type->is_scalable ? 1 : 2 * type->length),
            "the mask must be a constant that names lanes of the two vectors");
}

static void verify_address(Verifier *v, const Instruction *gep) {
    const Type *type = gep->element_type;
    if (!gep->block && gep->operands.count == 1) return; /* a constant that is its base */
    REQUIRE(v, type->is_sized && (type->kind != TYPE_STRUCT || !type->holds_scalable),
            "getelementptr cannot step over %s", type_text(v, type));
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        const Type *index = operand_type(gep, i);
        require_operand(v, gep, i, has_integers(index), "integers");
        require_operand(v, gep, i,
                        index->kind != TYPE_VECTOR || types_have_same_lanes(index, gep->value.type),
                        "the same number of lanes");
        if (i == 1) continue;
        REQUIRE(v, type_has_parts(type), "getelementptr cannot index into %s", type_text(v, type));
        uint64_t field = type->kind == TYPE_STRUCT ? constant_field_index(inst_operand(gep, i)) : 0;
        REQUIRE(v, type->kind != TYPE_STRUCT || field < type->members.count,
                "an index into %s must be an i32 constant below %u", type_text(v, type), type->members.count);
        type = type_part(type, field);
    }
}

static bool may_be_atomic(const Instruction *inst, const Type *type) {
    bool is_scalar = type->kind != TYPE_VECTOR;
    if (type->is_scalable) return false;
    if (inst->opcode == OP_CMPXCHG) return is_scalar && (has_integers(type) || has_pointers(type));
    if (inst->opcode != OP_ATOMICRMW || inst->rmw_operation == RMW_XCHG)
        return (is_scalar || inst->opcode != OP_ATOMICRMW) &&
               (has_integers(type) || has_pointers(type) || has_floats(type));
    return inst->rmw_operation >= RMW_FADD ? has_floats(type) : type->kind == TYPE_INTEGER;
}

static bool may_have_ordering(Opcode opcode, Ordering ordering) {
    switch (opcode) {
    case OP_LOAD: return ordering != ORDERING_RELEASE && ordering != ORDERING_ACQ_REL;
    case OP_STORE: return ordering != ORDERING_ACQUIRE && ordering != ORDERING_ACQ_REL;
    case OP_FENCE: return ordering > ORDERING_MONOTONIC;
    default: return ordering != ORDERING_UNORDERED;
    }
}

static void verify_access(Verifier *v, const Instruction *inst) {
    const char *opcode = op_info[inst->opcode].spelling;
    const Type *type = inst_accessed_type(inst);
    REQUIRE(v, may_have_ordering(inst->opcode, inst->ordering), "'%s' cannot be %s", opcode,
            ordering_spelling(inst->ordering));
    if (!type) return;
    REQUIRE(v, type->is_sized, "'%s' needs a type with a size, not %s", opcode, type_text(v, type));
    if (inst->operands.count)
        require_kind(v, inst, inst->opcode == OP_STORE,
                     inst->opcode == OP_ALLOCA ? TYPE_INTEGER : TYPE_POINTER);
    if (!inst->ordering) return;
    uint64_t bits = layout_bit_size(&v->module->layout, type);
    REQUIRE(v, may_be_atomic(inst, type) && bits >= 8 && !(bits & (bits - 1)),
            "this '%s' cannot be atomic on %s", opcode, type_text(v, type));
    if (inst->opcode != OP_CMPXCHG) return;
    require_same_type(v, "the new value", operand_type(inst, 2), type);
    REQUIRE(
        v, inst->failure_ordering != ORDERING_UNORDERED && may_have_ordering(OP_LOAD, inst->failure_ordering),
        "a failed 'cmpxchg' cannot be %s", ordering_spelling(inst->failure_ordering));
}

static void verify_by_opcode(Verifier *v, const Instruction *inst) {
    switch (inst->opcode) {
    case OP_RET:
        require_same_type(v, "the returned value",
                          inst->operands.count ? operand_type(inst, 0) : inst->value.type,
                          function_result_type(v->function));
        break;
    case OP_BR:
        require_operand(v, inst, 0, inst->operands.count == 1 || type_is_integer_of(operand_type(inst, 0), 1),
                        "i1");
        break;
    case OP_SWITCH: verify_switch(v, inst); break;
    case OP_INDIRECTBR: require_kind(v, inst, 0, TYPE_POINTER); break;
    case OP_RESUME:
    case OP_FREEZE:
    case OP_VA_ARG: require_operand(v, inst, 0, operand_type(inst, 0)->kind != TYPE_LABEL, "a value"); break;
    case OP_SELECT: verify_select(v, inst); break;
    case OP_EXTRACTELEMENT: require_kind(v, inst, 1, TYPE_INTEGER); break;
    case OP_INSERTELEMENT:
        require_same_type(v, "the element", operand_type(inst, 1), inst->value.type->element);
        require_kind(v, inst, 2, TYPE_INTEGER);
        break;
    case OP_SHUFFLEVECTOR: verify_shuffle(v, inst); break;
    case OP_INSERTVALUE:
        require_same_type(v, "the member", operand_type(inst, 1), inst_indexed_member(inst));
        break;
    case OP_GETELEMENTPTR: verify_address(v, inst); break;
    case OP_ALLOCA:
    case OP_LOAD:
    case OP_STORE:
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW: verify_access(v, inst); break;
    default:
        if (inst->call) verify_call(v, inst);
    }
}

void verify_instruction(Verifier *v, const Instruction *inst) {
    const OpInfo *info = &op_info[inst->opcode];
    const Type *type = inst->value.type;
    if (info->form == FORM_CAST)
        REQUIRE(v, may_cast(&v->module->layout, inst->opcode, operand_type(inst, 0), type),
                "'%s' cannot turn %s into %s", info->spelling, type_text(v, operand_type(inst, 0)),
                type_text(v, type));
    else if (info->form == FORM_TERMINATOR || info->form == FORM_OTHER || inst->opcode == OP_FREEZE)
        verify_by_opcode(v, inst);
    else
        verify_arithmetic(v, inst);
    if (inst->opcode == OP_PHI || inst->opcode == OP_SELECT)
        REQUIRE(v, type->kind != TYPE_TOKEN, "'%s' cannot give a token", info->spelling);
    if (inst->flags & FLAGS_FAST_MATH && inst->opcode != OP_FCMP)
        REQUIRE(v, is_made_of_floats(type), "fast-math flags need floats, not %s", type_text(v, type));
}
