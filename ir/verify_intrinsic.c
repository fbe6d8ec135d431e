/* Calls of intrinsics. Those that ir/intrinsic.h knows are held to their signatures. */
#include "ir/verifier.h"

/* The letters are those of intrinsic_signature. */
static bool fits_letter(char letter, const Type *type, const Type *first) {
    switch (letter) {
    case 'v': return type->kind == TYPE_VOID;
    case 'b': return type_is_integer_of(type, 1);
    case 'c': return type_is_integer_of(type, 8);
    case 'w': return type_is_integer_of(type, 32);
    case 'l': return type_is_integer_of(type, 64);
    case 'd': return type->kind == TYPE_DOUBLE;
    case 'm': return type->kind == TYPE_METADATA;
    case 'I': return has_integers(type);
    case 'F': return type_is_float(type_scalar(type));
    case 'G': return type->kind == TYPE_VECTOR && type_is_float(type->element);
    case 'N': return type->kind == TYPE_INTEGER;
    case 'P': return type->kind == TYPE_POINTER;
    case 'V': return type->kind == TYPE_VECTOR;
    case 'W': return type->kind == TYPE_VECTOR && has_integers(type);
    case '=': return type == first;
    case 'e': return type == first->element;
    case 'o':
        return type->kind == TYPE_STRUCT && !type->is_packed && type->members.count == 2 &&
               type->members.items[0] == first &&
               type_is_integer_of(type_scalar(type->members.items[1]), 1) &&
               types_have_same_lanes(type->members.items[1], first);
    default: return true;
    }
}

static void require_immediate(Verifier *v, const Instruction *inst, uint32_t index) {
    ValueKind kind = inst_operand(inst, index)->kind;
    REQUIRE(v, kind == VALUE_INTEGER || kind == VALUE_FLOAT, "argument %u of %s must be a literal number",
            index + 1, value_text(v, call_callee(inst)));
}

static bool fits_signature(Verifier *v, const Instruction *inst, const char *signature) {
    const Type *type = inst->call->function_type,
               *first = type->members.count ? type->members.items[0] : type->element;
    uint32_t index = 0;
    const char *letter = signature + 2;
    for (; *letter && *letter != '.'; letter++, index++) {
        bool is_immediate = *letter == '!';
        letter += is_immediate;
        if (index == type->members.count || !fits_letter(*letter, type->members.items[index], first))
            return false;
        if (is_immediate) require_immediate(v, inst, index);
    }
    return index == type->members.count && type->is_variadic == (*letter == '.') &&
           fits_letter(signature[0], type->element, first);
}

static Bits immediate(const Instruction *inst, uint32_t index) {
    return as_constant(inst_operand(inst, index))->bits;
}

static bool is_subvector(const Type *part, const Type *whole, uint64_t at) {
    if (part->element != whole->element || at % part->length) return false;
    if (part->is_scalable != whole->is_scalable) return whole->is_scalable;
    return at < whole->length && at + part->length <= whole->length;
}

static bool is_half_of(const Type *half, const Type *whole) {
    return half->kind == TYPE_VECTOR && half->element == whole->element &&
           half->is_scalable == whole->is_scalable && 2 * half->length == whole->length;
}

/* What a signature's letters cannot say. NULL if all is well. */
static const char *vector_problem(const Instruction *inst, Intrinsic intrinsic, const Type *first) {
    const Type *result = inst->value.type;
    int64_t lanes = first->is_scalable ? INT64_MAX : (int64_t)first->length;
    switch (intrinsic) {
    case INTRINSIC_VECTOR_INSERT:
    case INTRINSIC_VECTOR_EXTRACT: {
        bool inserts = intrinsic == INTRINSIC_VECTOR_INSERT;
        return is_subvector(inserts ? operand_type(inst, 1) : result, first,
                            immediate(inst, 1 + inserts).word)
                   ? NULL
                   : "a subvector that fits, at a multiple of its length";
    }
    case INTRINSIC_VECTOR_SPLICE:
    case INTRINSIC_VECTOR_SPLICE_LEFT:
    case INTRINSIC_VECTOR_SPLICE_RIGHT: {
        int64_t offset = bits_to_i64(immediate(inst, 2));
        bool fits = offset >= (intrinsic == INTRINSIC_VECTOR_SPLICE ? -lanes : 0) &&
                    offset - (intrinsic == INTRINSIC_VECTOR_SPLICE_RIGHT) < lanes;
        return fits ? NULL : "an offset within the vector";
    }
    case INTRINSIC_VECTOR_INTERLEAVE2:
        return is_half_of(first, result) ? NULL : "a result of twice the length";
    case INTRINSIC_VECTOR_DEINTERLEAVE2:
        return result->kind == TYPE_STRUCT && result->members.count == 2 &&
                       result->members.items[0] == result->members.items[1] &&
                       is_half_of(result->members.items[0], first)
                   ? NULL
                   : "a result of two halves";
    case INTRINSIC_STEPVECTOR: return result->element->width >= 8 ? NULL : "lanes of at least 8 bits";
    case INTRINSIC_ACTIVE_LANE_MASK: return result->element->width == 1 ? NULL : "a result of i1 lanes";
    default: return NULL;
    }
}

static bool is_fraction_and_exponent(const Type *pair, const Type *fraction) {
    return pair->kind == TYPE_STRUCT && pair->members.count == 2 && pair->members.items[0] == fraction &&
           has_integers(pair->members.items[1]) && types_have_same_lanes(pair->members.items[1], fraction);
}

static const char *float_problem(const Instruction *inst, Intrinsic intrinsic, const Type *first) {
    enum { ALL_CLASSES = 1023 };
    const Type *result = inst->value.type;
    switch (intrinsic) {
    case INTRINSIC_FREXP:
        return is_fraction_and_exponent(result, first) ? NULL : "a result of fractions and exponents";
    case INTRINSIC_LDEXP:
        return types_have_same_lanes(operand_type(inst, 1), first) ? NULL : "an exponent for each lane";
    case INTRINSIC_REDUCE_FADD:
    case INTRINSIC_REDUCE_FMUL:
        return operand_type(inst, 1)->element == first ? NULL : "a start value of the lanes' type";
    case INTRINSIC_IS_FPCLASS:
        if (immediate(inst, 1).word > ALL_CLASSES) return "a mask of 10 bits";
        if (type_scalar(result)->width != 1) return "a result of i1";
        break;
    default: break;
    }
    return intrinsic > INTRINSIC_REDUCE_FMUL || types_have_same_lanes(result, first)
               ? NULL
               : "a result for each lane";
}

static const char *problem_with(const Layout *layout, const Instruction *inst, Intrinsic intrinsic) {
    const Type *result = inst->value.type,
               *first = inst->call->argument_count ? operand_type(inst, 0) : result;
    uint32_t width = type_scalar(result)->width;
    switch (intrinsic) {
    case INTRINSIC_BSWAP: return width % 16 == 0 ? NULL : "an even number of bytes";
    case INTRINSIC_SCMP:
    case INTRINSIC_UCMP:
        return width >= 2 && types_have_same_lanes(result, first)
                   ? NULL
                   : "a result of at least 2 bits for each lane";
    case INTRINSIC_SMUL_FIX:
    case INTRINSIC_SMUL_FIX_SAT: return immediate(inst, 2).word < width ? NULL : "a scale below the width";
    case INTRINSIC_UMUL_FIX:
    case INTRINSIC_UMUL_FIX_SAT:
        return immediate(inst, 2).word <= width ? NULL : "a scale of at most the width";
    case INTRINSIC_PTRMASK: {
        const Type *mask = operand_type(inst, 1);
        return has_pointers(first) && types_have_same_lanes(first, mask) &&
                       type_scalar(mask)->width ==
                           layout_pointer(layout, type_scalar(first)->address_space).index_width
                   ? NULL
                   : "pointers, and a mask of their index width for each";
    }
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END: {
        const Instruction *object = as_instruction(inst_operand(inst, 0));
        return inst->call->argument_count > 1 || (object && object->opcode == OP_ALLOCA) ||
                       inst_operand(inst, 0)->kind == VALUE_POISON
                   ? NULL
                   : "an alloca or poison";
    }
    default:
        return (intrinsic_is_of_floats(intrinsic) ? float_problem : vector_problem)(inst, intrinsic, first);
    }
}

static bool is_attribute_name(Str tag, AttrKind *kind) {
    for (*kind = 0; *kind < ATTR_STRING; ++*kind)
        if (str_equal(tag, str_of(attr_spelling(*kind)))) return true;
    return false;
}

static void verify_assumption(Verifier *v, const Instruction *inst, const Bundle *bundle) {
    if (str_equal(bundle->tag, STR("ignore"))) return;
    AttrKind kind = ATTR_STRING;
    bool is_storage = str_equal(bundle->tag, STR("separate_storage"));
    REQUIRE(v, is_storage || is_attribute_name(bundle->tag, &kind),
            "an assumption's tag must be an attribute's name");
    uint32_t count = bundle->count;
    bool fits;
    if (is_storage || kind == ATTR_ALIGN || kind == ATTR_DEREFERENCEABLE) {
        fits = count == 2 || (count == 3 && kind == ATTR_ALIGN);
        for (uint32_t i = 0; i < count; i++)
            fits &= operand_type(inst, bundle->first + i)->kind ==
                    (i && !is_storage ? TYPE_INTEGER : TYPE_POINTER);
    } else if (attr_syntax(kind) == SYNTAX_NUMBER) {
        fits = count == 2 && inst_operand(inst, bundle->first + 1)->kind == VALUE_INTEGER;
    } else {
        fits = attr_may_stand(kind, ON_PARAMETER) ? count == 1 : count == 0;
    }
    REQUIRE(v, fits, "these are not the operands of a \"%.*s\" assumption", STR_ARG(bundle->tag));
}

void verify_intrinsic_call(Verifier *v, const Instruction *inst, const Function *callee) {
    Intrinsic intrinsic = callee->intrinsic;
    const Type *type = inst->call->function_type;
    require_same_type(v, "this call", type, callee->global.value_type);
    for (uint32_t i = 0; i < callee->arguments.count; i++)
        if (attrs_have(&callee->arguments.items[i]->attrs, ATTR_IMMARG)) require_immediate(v, inst, i);
    if (intrinsic == INTRINSIC_OTHER) return;
    REQUIRE(v, inst->opcode == OP_CALL || (inst->opcode == OP_INVOKE && intrinsic == INTRINSIC_DONOTHING),
            "%s needs a plain call", value_text(v, &callee->global.value));
    REQUIRE(v, fits_signature(v, inst, intrinsic_signature(intrinsic, type->members.count)),
            "%s cannot have type %s", value_text(v, &callee->global.value), type_text(v, type));
    const char *problem = problem_with(&v->module->layout, inst, intrinsic);
    REQUIRE(v, !problem, "%s needs %s", value_text(v, &callee->global.value), problem);
    if (intrinsic != INTRINSIC_ASSUME) return;
    FOR_EACH (bundle, &inst->call->bundles) verify_assumption(v, inst, bundle);
}
