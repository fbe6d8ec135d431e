/* semantics/encoder/intrinsic.c: the intrinsics that compute little or nothing: assumptions, hints and traps.
 */
#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"
#include "semantics/structure/object_size.h"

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

static void assume_of_pointer(Encoder *e, Str tag, const Type *type, const SymLane *operands,
                              uint32_t count) {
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
        undefined_if(
            e, term_not(t, is_dereferenceable(e, flat_pointer(e, operands[0], type), operands[1].bits)));
    } else {
        refuse(e, "the assume bundle \"%.*s\"", STR_ARG(tag));
    }
}

static void assume_bundle(Encoder *e, const Instruction *inst, const Bundle *bundle) {
    if (str_equal(bundle->tag, STR("ignore")) || str_equal(bundle->tag, STR("cold")) ||
        str_equal(bundle->tag, STR("funclet")))
        return;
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
    assume_of_pointer(e, bundle->tag, inst_operand(inst, bundle->first)->type, operands, bundle->count);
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

static void end_by_trap(Encoder *e, const Call *call, uint64_t code) {
    Terms *t = e->terms;
    bool must_return = promised(e, &call->whole, ATTR_WILLRETURN) ||
                       find_promise(e, &e->function->global.attrs, ATTR_WILLRETURN);
    if (must_return) undefined_if(e, term_bool(t, true));
    if (!(e->contract.by_itself & MAY_WRITE_INACCESSIBLE) &&
        e->source->contract.by_itself & MAY_WRITE_INACCESSIBLE)
        doubt_if(e, term_bool(t, true), "a trap in a function that may not write inaccessible memory");
    e->behaviour->trap = term_ite(t, e->reached, term_u64(t, TRAP_WIDTH, code), e->behaviour->trap);
    survive_if(e, term_bool(t, false));
}

static void encode_guard(Encoder *e, const Call *call) {
    Term fails = term_not(e->terms, defined_argument(e, call, 0).bits);
    SymCall *event = describe_call(e, call);
    event->may_return = event->may_unwind = false;
    make_call_if(e, event, fails);
}

static SymValue encode_objectsize(Encoder *e, const Call *call) {
    Terms *t = e->terms;
    const Instruction *inst = call->inst;
    SymLane pointer = flat_pointer(e, usually(e, call->values[0].lanes[0]), inst_operand(inst, 0)->type);
    Extent extent = world_extent(e->world, e->side, pointer.object);
    uint32_t width = inst->value.type->width, wide = width + e->world->pointer_width;
    Term offset = term_sub(t, pointer.bits, extent.address), room = term_sub(t, extent.size, offset);
    room = term_zext(t, term_ite(t, term_ult(t, extent.size, offset), flat_number(e, 0), room), wide);
    bool wants_least = !bits_is_zero(immediate(inst, 1));
    Term unknown = term_i64(t, width, wants_least ? 0 : -1), any = new_fixed_choice(e, unknown, 0);
    Term is_safe =
        wants_least ? term_ule(t, term_zext(t, any, wide), room) : term_ule(t, room, term_zext(t, any, wide));
    if (object_size_is_evident(inst_operand(inst, 0))) is_safe = term_eq(t, term_zext(t, any, wide), room);
    drop_promise(e, "the freedom of llvm.objectsize");
    return single_lane(e, (SymLane){term_ite(t, is_safe, any, unknown), pointer.poison, NO_TERM});
}

static SymValue integer_result(Encoder *e, const Instruction *inst, Term bits) {
    return single_lane(e,
                       plain_lane(e, inst->value.type, term_zext(e->terms, bits, inst->value.type->width)));
}

static SymValue encode_vscale(Encoder *e, const Instruction *inst) {
    uint32_t vscale = e->options->vscale, width = inst->value.type->width;
    e->encoding->uses_vscale = true;
    if (width < 32 && vscale >> width) return single_lane(e, poison_lane(e, inst->value.type));
    return integer_result(e, inst, term_u64(e->terms, 32, vscale));
}

static void encode_sideeffect(Encoder *e, const Call *call) {
    if (!(licences_by_itself(e, &call->whole) & MAY_WRITE_INACCESSIBLE)) return;
    SymCall *event = new_sym_call(e, call->inst, "llvm.sideeffect", NULL);
    event->licences = MAY_READ_INACCESSIBLE | MAY_WRITE_INACCESSIBLE;
    make_call(e, event);
}

bool encode_plain_intrinsic(Encoder *e, const Call *call, SymValue *result) {
    const Instruction *inst = call->inst;
    switch (inst_intrinsic(inst)) {
    case INTRINSIC_ASSUME:
        undefined_if(e, term_not(e->terms, defined_argument(e, call, 0).bits));
        FOR_EACH (bundle, &inst->call->bundles) assume_bundle(e, inst, bundle);
        break;
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_LAUNDER_INVARIANT_GROUP:
    case INTRINSIC_STRIP_INVARIANT_GROUP:
    case INTRINSIC_THREADLOCAL_ADDRESS:
    case INTRINSIC_SSA_COPY: *result = call->values[0]; break;
    case INTRINSIC_IS_CONSTANT: *result = encode_is_constant(e, inst); break;
    case INTRINSIC_WIDENABLE_CONDITION:
    case INTRINSIC_ALLOW_UBSAN_CHECK:
    case INTRINSIC_ALLOW_RUNTIME_CHECK: *result = either_answer(e, inst); break;
    case INTRINSIC_PREFETCH:
    case INTRINSIC_DONOTHING: break;
    case INTRINSIC_TRAP: end_by_trap(e, call, TRAP_PLAIN); break;
    case INTRINSIC_UBSANTRAP: end_by_trap(e, call, TRAP_SANITIZER | immediate(inst, 0).word); break;
    case INTRINSIC_SIDEEFFECT: encode_sideeffect(e, call); break;
    case INTRINSIC_GUARD: encode_guard(e, call); break;
    case INTRINSIC_OBJECTSIZE: *result = encode_objectsize(e, call); break;
    case INTRINSIC_VSCALE: *result = encode_vscale(e, inst); break;
    case INTRINSIC_EH_TYPEID_FOR:
        *result = integer_result(e, inst, type_selector(e, call->values[0].lanes[0]));
        break;
    case INTRINSIC_NOALIAS_SCOPE_DECL: declare_scopes(e, inst); break;
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END:
        encode_lifetime(e, &(IntrinsicCall){inst, inst_intrinsic(inst), call->values});
        break;
    case INTRINSIC_INVARIANT_START:
    case INTRINSIC_INVARIANT_END: *result = encode_invariant_marker(e, call); break;
    default: return false;
    }
    return true;
}
