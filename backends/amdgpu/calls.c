/* The calls that inlining leaves, which must be of intrinsics. */
#include "backends/amdgpu/selector.h"

static const struct {
    const char *name;
    GcnInput input;
} input_intrinsics[] = {
    {"workitem.id.x", INPUT_ITEM_X},    {"workitem.id.y", INPUT_ITEM_Y},
    {"workitem.id.z", INPUT_ITEM_Z},    {"workgroup.id.x", INPUT_GROUP_X},
    {"workgroup.id.y", INPUT_GROUP_Y},  {"workgroup.id.z", INPUT_GROUP_Z},
    {"dispatch.ptr", INPUT_DISPATCH},   {"queue.ptr", INPUT_QUEUE},
    {"dispatch.id", INPUT_DISPATCH_ID}, {"kernarg.segment.ptr", INPUT_ARGUMENTS},
};

static Numbers refuse_call(GcnSelector *s, const Instruction *call) {
    const Value *callee = call_callee(call);
    if (as_global(callee))
        gcn_refuse(s, "a call of @%.*s", STR_ARG(callee->name));
    else
        gcn_refuse(s, callee->kind == VALUE_INLINE_ASM ? "inline assembly" : "an indirect call");
    return (Numbers){0};
}

/* A width of 0 if the name is unknown. */
static Number target_value(GcnSelector *s, const Instruction *call, Str name) {
    for (size_t i = 0; i < COUNT_OF(input_intrinsics); i++)
        if (str_equal(name, str_of(input_intrinsics[i].name)))
            return number_in(s->inputs[input_intrinsics[i].input]);
    if (str_equal(name, STR("implicitarg.ptr"))) {
        s->uses_hidden_arguments = true;
        return gcn_with_constant(&s->code, OP_ADD, number_in(s->inputs[INPUT_ARGUMENTS]),
                                 gcn_hidden_offset(s));
    }
    if (str_equal(name, STR("wavefrontsize"))) return number_constant(32, 64);
    bool asks_shared = str_equal(name, STR("is.shared"));
    if ((!asks_shared && !str_equal(name, STR("is.private"))) || call->call->argument_count != 1)
        return (Number){0};
    Number aperture = number_in(gcn_aperture(s, asks_shared ? SPACE_GROUP : SPACE_PRIVATE));
    return gcn_compare(&s->code, PREDICATE_EQ, number_in(gcn_operand(s, call, 0).high), aperture);
}

static Numbers lower_target_intrinsic(GcnSelector *s, const Instruction *call) {
    Str name = gcn_target_intrinsic(call);
    Leaves leaves = gcn_leaves(s, call->value.type);
    if (leaves.count) {
        Number number = target_value(s, call, name);
        return leaves.count == 1 && number.width == leaves.items->width ? gcn_single(s, number)
                                                                        : refuse_call(s, call);
    }
    bool is_barrier = str_equal(name, STR("s.barrier"));
    if (is_barrier || str_equal(name, STR("s.waitcnt")))
        gcn_drain(&s->code);
    else if (!str_equal(name, STR("wave.barrier")) && !str_equal(name, STR("sched.barrier")))
        return refuse_call(s, call);
    if (is_barrier) gcn_control(&s->code, UNIT_SCALAR, "s_barrier", 0);
    return (Numbers){0};
}

/* The handler of kaveri finds the queue in s[0:1]. The wave does not come back, so nothing need be saved. */
static void lower_trap(GcnSelector *s) {
    gcn_drain(&s->code);
    if (s->code.chip == CHIP_KAVERI)
        GCN_EMIT(&s->code, UNIT_SCALAR, "s_mov_b64", 1, word_named("s[0:1]"), s->inputs[INPUT_QUEUE]);
    GCN_EMIT(&s->code, UNIT_SCALAR, "s_trap", 0, word_constant(2));
}

static Numbers lower_checked(GcnSelector *s, const Instruction *call) {
    Numbers a = gcn_value(s, inst_operand(call, 0)), b = gcn_value(s, inst_operand(call, 1));
    Numbers result = gcn_zeros(s, call->value.type);
    for (uint32_t i = 0; i < a.count && !s->has_failed; i++)
        result.items[a.count + i] =
            gcn_overflow(&s->code, inst_intrinsic(call), a.items[i], b.items[i], &result.items[i]);
    return result;
}

static Numbers lower_reduction(GcnSelector *s, const Instruction *call) {
    static const struct {
        Opcode opcode;
        Intrinsic intrinsic;
    } steps[] = {[INTRINSIC_REDUCE_ADD] = {.opcode = OP_ADD},
                 [INTRINSIC_REDUCE_MUL] = {.opcode = OP_MUL},
                 [INTRINSIC_REDUCE_AND] = {.opcode = OP_AND},
                 [INTRINSIC_REDUCE_OR] = {.opcode = OP_OR},
                 [INTRINSIC_REDUCE_XOR] = {.opcode = OP_XOR},
                 [INTRINSIC_REDUCE_SMAX] = {.intrinsic = INTRINSIC_SMAX},
                 [INTRINSIC_REDUCE_SMIN] = {.intrinsic = INTRINSIC_SMIN},
                 [INTRINSIC_REDUCE_UMAX] = {.intrinsic = INTRINSIC_UMAX},
                 [INTRINSIC_REDUCE_UMIN] = {.intrinsic = INTRINSIC_UMIN}};
    Intrinsic reduction = inst_intrinsic(call);
    Numbers vector = gcn_value(s, inst_operand(call, 0));
    if (!vector.count) return vector;
    Number total = vector.items[0];
    for (uint32_t i = 1; i < vector.count; i++)
        total = steps[reduction].intrinsic
                    ? gcn_integer_intrinsic(&s->code, steps[reduction].intrinsic,
                                            (Number[]){total, vector.items[i]}, total.width)
                    : gcn_binary(&s->code, steps[reduction].opcode, total, vector.items[i]);
    return gcn_single(s, total);
}

Numbers gcn_lower_call(GcnSelector *s, const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (intrinsic >= INTRINSIC_SADD_OVERFLOW && intrinsic <= INTRINSIC_UMUL_OVERFLOW)
        return lower_checked(s, call);
    if (intrinsic >= INTRINSIC_REDUCE_ADD && intrinsic <= INTRINSIC_REDUCE_UMIN)
        return lower_reduction(s, call);
    if (intrinsic >= INTRINSIC_DBG_DECLARE) return (Numbers){0};
    switch (intrinsic) {
    case INTRINSIC_NONE: return refuse_call(s, call);
    case INTRINSIC_OTHER: return lower_target_intrinsic(s, call);
    case INTRINSIC_TRAP:
    case INTRINSIC_UBSANTRAP: lower_trap(s); break;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE: gcn_lower_bulk(s, call); break;
    case INTRINSIC_ASSUME:
    case INTRINSIC_DONOTHING:
    case INTRINSIC_SIDEEFFECT:
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END:
    case INTRINSIC_INVARIANT_START:
    case INTRINSIC_INVARIANT_END:
    case INTRINSIC_NOALIAS_SCOPE_DECL:
    case INTRINSIC_PREFETCH: break;
    default:
        if (call->value.type->kind == TYPE_VOID || !call->call->argument_count) return refuse_call(s, call);
        return gcn_lower_lanes(s, call);
    }
    return gcn_zeros(s, call->value.type);
}
