/* Calls of intrinsics: those that work on whole values, and the way to those that work lane by lane. */
#include "backends/x86_64/selector.h"

enum { VA_LIST_BYTES = 24, LANE_ARGUMENT_LIMIT = 3 };

static bool compute_lane(Selector *s, Intrinsic intrinsic, const Scalar *arguments, Scalar *result) {
    return (intrinsic_is_of_floats(intrinsic) ? float_intrinsic : integer_intrinsic)(s, intrinsic, arguments,
                                                                                     result);
}

static void refuse(Selector *s, const Instruction *call) {
    cannot_lower(s, "@%.*s", STR_ARG(call_callee(call)->name));
}

static Lanes lane_by_lane(Selector *s, const Instruction *call, Intrinsic intrinsic) {
    Lanes result = lanes_of_type(s, call->value.type), operands[LANE_ARGUMENT_LIMIT];
    uint32_t count = call->call->argument_count;
    bool has_flag = intrinsic >= INTRINSIC_SADD_OVERFLOW && intrinsic <= INTRINSIC_UMUL_OVERFLOW;
    bool is_known = count && count <= LANE_ARGUMENT_LIMIT && result.count;
    for (uint32_t i = 0; is_known && i < count; i++) operands[i] = lanes_of(s, inst_operand(call, i));
    uint32_t lanes = result.count / (has_flag ? 2 : 1);
    for (uint32_t lane = 0; is_known && lane < lanes; lane++) {
        Scalar arguments[LANE_ARGUMENT_LIMIT] = {0};
        for (uint32_t i = 0; i < count; i++)
            arguments[i] = operands[i].items[lane < operands[i].count ? lane : 0];
        if (has_flag)
            result.items[lane] =
                int_with_overflow(s, intrinsic, arguments[0], arguments[1], &result.items[lanes + lane]);
        else
            is_known = compute_lane(s, intrinsic, arguments, &result.items[lane]);
    }
    if (!is_known) refuse(s, call);
    return result;
}

/* clang-format off */
static const struct {
    Opcode opcode;
    Intrinsic intrinsic;
} reductions[INTRINSIC_COUNT] = {
    [INTRINSIC_REDUCE_ADD] = {.opcode = OP_ADD}, [INTRINSIC_REDUCE_MUL] = {.opcode = OP_MUL},
    [INTRINSIC_REDUCE_AND] = {.opcode = OP_AND}, [INTRINSIC_REDUCE_OR] = {.opcode = OP_OR},
    [INTRINSIC_REDUCE_XOR] = {.opcode = OP_XOR},
    [INTRINSIC_REDUCE_FADD] = {.opcode = OP_FADD}, [INTRINSIC_REDUCE_FMUL] = {.opcode = OP_FMUL},
    [INTRINSIC_REDUCE_SMAX] = {.intrinsic = INTRINSIC_SMAX}, [INTRINSIC_REDUCE_SMIN] = {.intrinsic = INTRINSIC_SMIN},
    [INTRINSIC_REDUCE_UMAX] = {.intrinsic = INTRINSIC_UMAX}, [INTRINSIC_REDUCE_UMIN] = {.intrinsic = INTRINSIC_UMIN},
    [INTRINSIC_REDUCE_FMAX] = {.intrinsic = INTRINSIC_MAXNUM}, [INTRINSIC_REDUCE_FMIN] = {.intrinsic = INTRINSIC_MINNUM},
    [INTRINSIC_REDUCE_FMAXIMUM] = {.intrinsic = INTRINSIC_MAXIMUM},
    [INTRINSIC_REDUCE_FMINIMUM] = {.intrinsic = INTRINSIC_MINIMUM},
};
/* clang-format on */

/* The lanes of all the arguments, or of the first few. */
static Lanes joined_arguments(Selector *s, const Instruction *call, uint32_t count) {
    Lanes all = {0};
    for (uint32_t i = 0; i < count; i++) {
        Lanes lanes = lanes_of(s, inst_operand(call, i));
        FOR_EACH (lane, &lanes) VEC_PUSH(s->arena, &all, *lane);
    }
    return all;
}

static Lanes reduce(Selector *s, const Instruction *call, Intrinsic intrinsic) {
    Lanes all = joined_arguments(s, call, call->call->argument_count),
          result = lanes_of_type(s, call->value.type);
    Opcode opcode = reductions[intrinsic].opcode;
    Scalar *total = result.items;
    FOR_EACH (lane, &all) {
        if (lane == all.items)
            *total = *lane;
        else if (opcode)
            *total = (lane->kind == TYPE_INTEGER ? int_binary : float_arithmetic)(s, opcode, *total, *lane);
        else
            compute_lane(s, reductions[intrinsic].intrinsic, (Scalar[]){*total, *lane}, total);
    }
    return result;
}

/* Which of the arguments' lanes becomes this one, of `count`. */
static uint64_t origin_of_lane(const Instruction *call, uint64_t lane, uint64_t count) {
    const Value *last = inst_operand(call, call->call->argument_count - 1);
    uint64_t offset = last->kind == VALUE_INTEGER ? (uint64_t)bits_to_i64(as_constant(last)->bits) : 0;
    switch (inst_intrinsic(call)) {
    case INTRINSIC_VECTOR_INSERT:
        return lane - offset < inst_operand(call, 1)->type->length ? count + lane - offset : lane;
    case INTRINSIC_VECTOR_REVERSE: return count - 1 - lane;
    case INTRINSIC_VECTOR_SPLICE: return lane + offset + ((int64_t)offset < 0 ? count : 0);
    case INTRINSIC_VECTOR_SPLICE_RIGHT: return lane + count - offset;
    case INTRINSIC_VECTOR_INTERLEAVE2: return lane / 2 + lane % 2 * (count / 2);
    case INTRINSIC_VECTOR_DEINTERLEAVE2: return 2 * lane < count ? 2 * lane : 2 * lane - count + 1;
    default: return lane + offset;
    }
}

static Lanes permute(Selector *s, const Instruction *call) {
    Lanes all = joined_arguments(s, call, call->call->argument_count),
          result = lanes_of_type(s, call->value.type);
    for (uint32_t i = 0; i < result.count; i++) {
        uint64_t origin = origin_of_lane(call, i, result.count);
        if (origin < all.count && all.items[origin].width == result.items[i].width)
            result.items[i] = all.items[origin];
    }
    return result;
}

static Lanes mask_active_lanes(Selector *s, const Instruction *call) {
    Lanes result = lanes_of_type(s, call->value.type);
    uint32_t wide = inst_operand(call, 0)->type->width + 32;
    Scalar base = int_resize(s, operand_scalar(s, call, 0), wide, false);
    Scalar end = int_resize(s, operand_scalar(s, call, 1), wide, false);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = bit_of_test(s, int_compare(s, PREDICATE_ULT, int_with(s, OP_ADD, base, i), end));
    return result;
}

static Lanes count_zero_lanes(Selector *s, const Instruction *call) {
    Lanes lanes = lanes_of(s, inst_operand(call, 0));
    Scalar count = int_number(s, call->value.type->width, lanes.count);
    for (uint32_t i = lanes.count; i--;) {
        FlagTest is_set =
            int_compare(s, PREDICATE_NE, lanes.items[i], int_number(s, lanes.items[i].width, 0));
        count = choose_if(s, is_set, int_number(s, count.width, i), count);
    }
    return one_lane(s, count);
}

static Lanes split_exponents(Selector *s, const Instruction *call) {
    Lanes result = lanes_of_type(s, call->value.type), numbers = lanes_of(s, inst_operand(call, 0));
    MirOperand exponent = at_slot(mir_add_slot(s->mir, sizeof(int32_t), sizeof(int32_t)), 0);
    for (uint32_t i = 0; i < numbers.count && result.count == 2 * numbers.count; i++) {
        Scalar arguments[] = {numbers.items[i], int_of_word(s, WORD_BITS, word_of_address(s, exponent))};
        Scalar *second = &result.items[numbers.count + i];
        result.items[i] = float_library(s, "frexp", arguments[0], arguments, 2);
        *second = int_resize(s, load_scalar(s, int_number(s, 32, 0), exponent), second->width, true);
    }
    return result;
}

/* Those that the table of intrinsics lacks. */
static Lanes select_by_name(Selector *s, const Instruction *call) {
    static const char *const idle[] = {"llvm.var.annotation", "llvm.pseudoprobe", "llvm.fake.use",
                                       "llvm.codeview.annotation"};
    Str name = call_callee(call)->name;
    Lanes result = lanes_of_type(s, call->value.type),
          all = joined_arguments(s, call, call->call->argument_count);
    bool gives_pointer = call->value.type->kind == TYPE_POINTER;
    bool is_own_frame = all.count == 1 && is_number(all.items[0]) && !all.items[0].words[0].number;
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        if (str_starts_with(name, str_of(idle[i]))) return result;
    if (str_starts_with(name, STR("llvm.stacksave")) && gives_pointer) {
        MirOperand top = in_register(new_general(s), 8);
        put2(s, I_MOV, in_register(RSP, 8), top)->is_ordered = true;
        result.items[0].words[0] = word_written(top);
    } else if (str_starts_with(name, STR("llvm.stackrestore")) && all.count == 1) {
        put2(s, I_MOV, word_in_register(s, all.items[0].words[0], 8), in_register(RSP, 8))->is_ordered = true;
    } else if (str_starts_with(name, STR("llvm.frameaddress")) && gives_pointer && is_own_frame) {
        result.items[0].words[0] = word_of_physical(s, RBP, 8);
    } else if (str_starts_with(name, STR("llvm.returnaddress")) && gives_pointer && is_own_frame) {
        uint32_t slot = mir_add_slot(s->mir, 0, 1);
        s->mir->slots.items[slot].is_placed = true;
        result.items[0] = load_scalar(s, result.items[0], at_slot(slot, 0));
    } else if (str_starts_with(name, STR("llvm.load.relative")) && gives_pointer && all.count == 2) {
        Scalar entry = int_binary(s, OP_ADD, all.items[0], int_resize(s, all.items[1], WORD_BITS, true));
        Scalar distance = load_scalar(s, int_number(s, 32, 0), word_as_address(s, entry.words[0]));
        result.items[0] = int_binary(s, OP_ADD, all.items[0], int_resize(s, distance, WORD_BITS, true));
    } else if (str_equal(name, STR("llvm.debugtrap"))) {
        put0(s, I_INT3);
    } else if (str_equal(name, STR("llvm.x86.sse2.pause"))) {
        put0(s, I_PAUSE);
    } else {
        refuse(s, call);
    }
    return result;
}

static Lanes constant_result(Selector *s, const Instruction *call, int64_t number, int64_t step) {
    Lanes result = lanes_of_type(s, call->value.type);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = int_number(s, result.items[i].width, number + i * step);
    return result;
}

Lanes select_intrinsic(Selector *s, const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (reductions[intrinsic].opcode || reductions[intrinsic].intrinsic) return reduce(s, call, intrinsic);
    if (intrinsic >= INTRINSIC_VECTOR_INSERT && intrinsic <= INTRINSIC_VECTOR_DEINTERLEAVE2)
        return permute(s, call);
    if (intrinsic >= INTRINSIC_MASKED_LOAD && intrinsic <= INTRINSIC_MASKED_COMPRESSSTORE)
        return select_masked(s, call);
    if (intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE) {
        select_bulk(s, call);
        return (Lanes){0};
    }
    switch (intrinsic >= INTRINSIC_DBG_DECLARE ? INTRINSIC_DONOTHING : intrinsic) {
    case INTRINSIC_OTHER: return select_by_name(s, call);
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_SSA_COPY:
    case INTRINSIC_LAUNDER_INVARIANT_GROUP:
    case INTRINSIC_STRIP_INVARIANT_GROUP:
    case INTRINSIC_THREADLOCAL_ADDRESS:
    case INTRINSIC_ARITHMETIC_FENCE: return lanes_of(s, inst_operand(call, 0));
    case INTRINSIC_ALLOW_UBSAN_CHECK:
    case INTRINSIC_ALLOW_RUNTIME_CHECK:
    case INTRINSIC_WIDENABLE_CONDITION: return constant_result(s, call, 1, 0);
    case INTRINSIC_ACTIVE_LANE_MASK: return mask_active_lanes(s, call);
    case INTRINSIC_CTTZ_ELTS: return count_zero_lanes(s, call);
    case INTRINSIC_FREXP: return split_exponents(s, call);
    case INTRINSIC_STEPVECTOR: return constant_result(s, call, 0, 1);
    case INTRINSIC_OBJECTSIZE:
        return constant_result(s, call, word_of(s, inst_operand(call, 1)).number ? 0 : -1, 0);
    case INTRINSIC_EH_TYPEID_FOR:
        if (!is_type_info(inst_operand(call, 0))) cannot_lower(s, "the type id of what is no global");
        return constant_result(s, call, routine_type_id(s->routine, inst_operand(call, 0)), 0);
    case INTRINSIC_TRAP:
    case INTRINSIC_UBSANTRAP: put0(s, I_UD2); break;
    case INTRINSIC_VA_START: select_va_start(s, mode_of_pointer(s, inst_operand(call, 0))); break;
    case INTRINSIC_VA_COPY: {
        MirOperand to = mode_of_pointer(s, inst_operand(call, 0));
        copy_inline(s, to, mode_of_pointer(s, inst_operand(call, 1)), VA_LIST_BYTES, false);
        break;
    }
    case INTRINSIC_IS_CONSTANT:
    case INTRINSIC_ASSUME:
    case INTRINSIC_DONOTHING:
    case INTRINSIC_SIDEEFFECT:
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END:
    case INTRINSIC_INVARIANT_START:
    case INTRINSIC_INVARIANT_END:
    case INTRINSIC_NOALIAS_SCOPE_DECL:
    case INTRINSIC_VA_END:
    case INTRINSIC_PREFETCH: break;
    default: return lane_by_lane(s, call, intrinsic);
    }
    return lanes_of_type(s, call->value.type);
}
