/* semantics/encoder/call.c: calls of intrinsics, with their attributes, and those that compute nothing. */
#include "semantics/encoder/float.h"
#include "semantics/structure/annotation.h"

enum { TRAP_PLAIN = 1, TRAP_SANITIZER = 0x100 };

Bits immediate(const Instruction *call, uint32_t index) {
    return ((const Constant *)inst_operand(call, index))->bits;
}

/* A power of two asks for zeros in the low bits, and anything else for a null pointer. */
static Term breaks_alignment(Encoder *e, Term address, Term align) {
    Terms *t = e->terms;
    Term mask = term_sub(t, align, term_u64(t, term_width(t, align), 1));
    Term is_power =
        term_and(t, term_not(t, term_is_zero(t, align)), term_is_zero(t, term_and(t, align, mask)));
    uint32_t width = term_width(t, address);
    Term zeros = term_ite(t, is_power, term_zext(t, mask, width), term_i64(t, width, -1));
    return term_not(t, term_is_zero(t, term_and(t, address, zeros)));
}

static void assume_of_pointer(Encoder *e, Str tag, const SymLane *operands, uint32_t count) {
    Terms *t = e->terms;
    Term address = operands[0].bits;
    if (str_equal(tag, STR("nonnull")) && count == 1) {
        undefined_if(e, term_is_zero(t, address));
    } else if (str_equal(tag, STR("align")) && count >= 2) {
        if (count == 3)
            address = term_sub(t, address, term_sext(t, operands[2].bits, term_width(t, address)));
        e->behaviour->looks_at_addresses = true;
        undefined_if(e, breaks_alignment(e, address, operands[1].bits));
    } else if (str_equal(tag, STR("dereferenceable")) && count == 2) {
        undefined_if(e, term_not(t, is_dereferenceable(e, operands[0], operands[1].bits)));
    } else {
        refuse(e, "the assume bundle \"%.*s\"", STR_ARG(tag));
    }
}

static void assume_bundle(Encoder *e, const Instruction *inst, const Bundle *bundle) {
    if (str_equal(bundle->tag, STR("ignore")) || str_equal(bundle->tag, STR("cold"))) return;
    if (str_equal(bundle->tag, STR("noundef")) && bundle->count == 1) {
        well_defined(e, use_operand(e, inst, bundle->first));
        return;
    }
    SymLane operands[3];
    bool fits = bundle->count >= 1 && bundle->count <= COUNT_OF(operands);
    for (uint32_t i = 0; fits && i < bundle->count; i++) {
        fits = inst_operand(inst, bundle->first + i)->type->kind == (i ? TYPE_INTEGER : TYPE_POINTER);
        if (fits) operands[i] = well_defined_lane(e, use_operand(e, inst, bundle->first + i).lanes[0]);
    }
    if (!fits) refuse(e, "the assume bundle \"%.*s\"", STR_ARG(bundle->tag));
    assume_of_pointer(e, bundle->tag, operands, bundle->count);
}

static SymValue either_answer(Encoder *e, const Instruction *inst) {
    return single_lane(e,
                       plain_lane(e, inst->value.type, new_fixed_choice(e, term_bool(e->terms, false), 0)));
}

static SymValue encode_is_constant(Encoder *e, const Instruction *inst) {
    ValueKind kind = inst_operand(inst, 0)->kind;
    if (kind != VALUE_INTEGER && kind != VALUE_FLOAT && kind != VALUE_ZERO) return either_answer(e, inst);
    return single_lane(e, plain_lane(e, inst->value.type, term_bool(e->terms, true)));
}

static SymValue encode_intrinsic(Encoder *e, const IntrinsicCall *call) {
    const Instruction *inst = call->inst;
    SymValue result = new_value(e, 0);
    switch (call->intrinsic) {
    case INTRINSIC_ASSUME:
        undefined_if(e, term_not(e->terms, well_defined_lane(e, call->arguments[0].lanes[0]).bits));
        FOR_EACH (bundle, &inst->call->bundles) assume_bundle(e, inst, bundle);
        return result;
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_SSA_COPY: return call->arguments[0];
    case INTRINSIC_IS_CONSTANT: return encode_is_constant(e, inst);
    case INTRINSIC_ALLOW_UBSAN_CHECK:
    case INTRINSIC_ALLOW_RUNTIME_CHECK: return either_answer(e, inst);
    case INTRINSIC_DONOTHING: return result;
    case INTRINSIC_TRAP: end_by_trap(e, term_u64(e->terms, TRAP_WIDTH, TRAP_PLAIN)); return result;
    case INTRINSIC_UBSANTRAP:
        end_by_trap(e, term_u64(e->terms, TRAP_WIDTH, TRAP_SANITIZER | immediate(inst, 0).word));
        return result;
    default:
        if (encode_integer_intrinsic(e, call, &result) || encode_vector_intrinsic(e, call, &result))
            return result;
        refuse(e, "a call of @%.*s", STR_ARG(call_callee(inst)->name));
    }
}

static void screen_call(Encoder *e, const Instruction *inst, Intrinsic intrinsic) {
    const CallSite *site = inst->call;
    const Value *callee = call_callee(inst);
    if (callee->kind == VALUE_INLINE_ASM) refuse(e, "inline assembly");
    if (!as_global(callee)) refuse(e, "an indirect call");
    if (intrinsic <= INTRINSIC_OTHER) refuse(e, "a call of @%.*s", STR_ARG(callee->name));
    if (site->convention.size) refuse(e, "an intrinsic with a calling convention");
    if (site->bundles.count && intrinsic != INTRINSIC_ASSUME)
        refuse(e, "the operand bundle \"%.*s\"", STR_ARG(site->bundles.items[0].tag));
    bool traps = intrinsic == INTRINSIC_TRAP || intrinsic == INTRINSIC_UBSANTRAP;
    if (attrs_have(&site->attrs, traps ? ATTR_WILLRETURN : ATTR_NORETURN))
        refuse(e, "an intrinsic that cannot keep its attributes");
    screen_call_attrs(e, &site->attrs);
    screen_call_attrs(e, &site->result_attrs);
    for (uint32_t i = 0; i < site->argument_count; i++) screen_call_attrs(e, &site->argument_attrs[i]);
}

SymValue encode_call(Encoder *e, const Instruction *inst) {
    if (is_debug_call(inst)) return new_value(e, 0);
    Intrinsic intrinsic = inst_intrinsic(inst);
    screen_call(e, inst, intrinsic);
    const CallSite *site = inst->call;
    SymValue *arguments = NEW_ARRAY(e->arena, SymValue, site->argument_count);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        if (inst_operand(inst, i)->kind == VALUE_METADATA) continue;
        arguments[i] = under_promises(e, inst_operand(inst, i)->type, use_operand(e, inst, i),
                                      &site->argument_attrs[i], NULL);
    }
    IntrinsicCall call = {inst, intrinsic, arguments};
    SymValue result;
    if (!encode_float_intrinsic(e, &call, &result))
        result = under_fast_math(e, inst, encode_intrinsic(e, &call));
    return under_promises(e, inst->value.type, result, &site->result_attrs, inst);
}
