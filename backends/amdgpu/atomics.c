/* Atomic updates: one instruction where there is one, and otherwise a loop around a compare-and-swap. */
#include "backends/amdgpu/selector.h"

/* Stands for cmpxchg among the operations of atomicrmw. */
#define RMW_COMPARE RMW_COUNT

static const struct {
    const char *stem, *lds_stem;
    char lds_type;
    Opcode opcode;       /* what computes it, */
    Intrinsic intrinsic; /* or this */
} updates[RMW_COUNT + 1] = {
    [RMW_XCHG] = {"swap", "wrxchg", .lds_type = 'b'},
    [RMW_ADD] = {"add", "add", 'u', .opcode = OP_ADD},
    [RMW_SUB] = {"sub", "sub", 'u', .opcode = OP_SUB},
    [RMW_AND] = {"and", "and", 'b', .opcode = OP_AND},
    [RMW_OR] = {"or", "or", 'b', .opcode = OP_OR},
    [RMW_XOR] = {"xor", "xor", 'b', .opcode = OP_XOR},
    [RMW_MAX] = {"smax", "max", 'i', .intrinsic = INTRINSIC_SMAX},
    [RMW_MIN] = {"smin", "min", 'i', .intrinsic = INTRINSIC_SMIN},
    [RMW_UMAX] = {"umax", "max", 'u', .intrinsic = INTRINSIC_UMAX},
    [RMW_UMIN] = {"umin", "min", 'u', .intrinsic = INTRINSIC_UMIN},
    [RMW_UINC_WRAP] = {"inc", "inc", .lds_type = 'u'},
    [RMW_UDEC_WRAP] = {"dec", "dec", .lds_type = 'u'},
    [RMW_USUB_SAT] = {.intrinsic = INTRINSIC_USUB_SAT},
    [RMW_FMAX] = {.intrinsic = INTRINSIC_MAXNUM},
    [RMW_FMIN] = {.intrinsic = INTRINSIC_MINNUM},
    [RMW_FMAXIMUM] = {.intrinsic = INTRINSIC_MAXIMUM},
    [RMW_FMINIMUM] = {.intrinsic = INTRINSIC_MINIMUM},
    [RMW_COMPARE] = {"cmpswap", "cmpst", .lds_type = 'b'},
};

typedef struct {
    RmwOperation operation;
    Number value, expected;
} Update;

static Number updated(GcnCode *code, Update update, Number old) {
    Number value = update.value, zero = number_constant(old.width, 0), both[] = {old, value};
    Intrinsic intrinsic = updates[update.operation].intrinsic;
    if (intrinsic_is_of_floats(intrinsic))
        return gcn_float_intrinsic(code, intrinsic, both, old.width, false);
    if (intrinsic) return gcn_integer_intrinsic(code, intrinsic, both, old.width);
    switch (update.operation) {
    case RMW_XCHG: return value;
    case RMW_NAND: return gcn_with_constant(code, OP_XOR, gcn_binary(code, OP_AND, old, value), UINT64_MAX);
    case RMW_FADD: return GCN_FLOAT(code, "add", old, value);
    case RMW_FSUB: return GCN_FLOAT(code, "add", old, gcn_negated(code, value));
    case RMW_UINC_WRAP: {
        Number wraps = gcn_compare(code, PREDICATE_UGE, old, value);
        return gcn_select(code, wraps, zero, gcn_with_constant(code, OP_ADD, old, 1));
    }
    case RMW_UDEC_WRAP: {
        Number less = gcn_with_constant(code, OP_SUB, old, 1);
        return gcn_select(code, gcn_compare(code, PREDICATE_UGE, less, value), value, less);
    }
    case RMW_USUB_COND: {
        Number fits = gcn_compare(code, PREDICATE_UGE, old, value);
        return gcn_select(code, fits, gcn_binary(code, OP_SUB, old, value), old);
    }
    default: break;
    }
    if (update.operation != RMW_COMPARE)
        return gcn_binary(code, updates[update.operation].opcode, old, value);
    return gcn_select(code, gcn_compare(code, PREDICATE_EQ, old, update.expected), value, old);
}

static Number number_from(const Word *words, uint32_t width) {
    return (Number){width, words[0], width > 32 ? words[1] : word_constant(0)};
}

/* Of 32 or 64 bits. The old value is zero unless it is wanted. */
static Number emit_update(GcnSelector *s, AccessPlace place, Update update, bool is_wanted) {
    GcnCode *code = &s->code;
    bool compares = update.operation == RMW_COMPARE, is_lds = place.space == SPACE_GROUP;
    uint32_t width = update.value.width, count = width / 32;
    Word given[4] = {update.value.low, update.value.high};
    given[count] = update.expected.low;
    given[count + 1] = update.expected.high;
    Words data = {{gcn_gather(code, WORD_VECTOR, given, compares && !is_lds ? 2 * count : count)}};
    if (compares && is_lds)
        data = (Words){{gcn_gather(code, WORD_VECTOR, given + count, count), data.items[0]}};
    bool returns = is_wanted || (is_lds && update.operation == RMW_XCHG);
    Word old = returns ? gcn_register(code, WORD_VECTOR, count) : (Word){0};
    const char *stem = is_lds ? arena_printf(code->arena, "%s%s_%c%u", updates[update.operation].lds_stem,
                                             returns ? "_rtn" : "", updates[update.operation].lds_type, width)
                              : arena_printf(code->arena, "atomic_%s%s", updates[update.operation].stem,
                                             count == 2 ? "_x2" : "");
    place.bypasses_cache = true; /* the same bit asks for the old value */
    gcn_emit_access(s, place, 0, stem, old, data);
    return returns ? number_in(old) : number_constant(width, 0);
}

/* Each lane leaves the loop when its swap succeeds. A narrow value is updated within its word. */
static Number retry_update(GcnSelector *s, AccessPlace place, Update update) {
    GcnCode *code = &s->code;
    uint32_t width = update.value.width, full = width > 32 ? 64 : 32, label = code->label_count++;
    Number shift = number_constant(full, 0);
    if (width < 32 && place.align < 4) {
        shift = gcn_with_constant(code, OP_SHL,
                                  gcn_with_constant(code, OP_AND, number_in(place.address.low), 3), 3);
        place.address = gcn_with_constant(code, OP_AND, place.address, ~UINT64_C(3));
        place.align = 4;
    }
    Word exec = word_named("exec"), all = GCN_SCALAR(code, "s_mov_b64", 2, exec);
    Number seen = number_in(gcn_register(code, WORD_VECTOR, full / 32));
    gcn_copy_number(code, seen, number_from(gcn_load_bytes(s, place, full / 8), full));
    gcn_control(code, UNIT_LABEL, NULL, label)->bounds_retry = true;
    Number old = gcn_resize(code, gcn_binary(code, OP_LSHR, seen, shift), width, false),
           wanted = updated(code, update, old);
    if (width < full) {
        Number change = gcn_resize(code, gcn_binary(code, OP_XOR, old, wanted), full, false);
        wanted = gcn_binary(code, OP_XOR, seen, gcn_binary(code, OP_SHL, change, shift));
    }
    Number found = emit_update(s, place, (Update){RMW_COMPARE, wanted, seen}, true);
    Word has_lost = gcn_compare(code, PREDICATE_NE, found, seen).low;
    gcn_copy_number(code, seen, found);
    GCN_EMIT(code, UNIT_SCALAR, "s_and_b64", 1, exec, exec, has_lost);
    gcn_control(code, UNIT_BRANCH, "s_cbranch_execnz", label)->bounds_retry = true;
    GCN_EMIT(code, UNIT_SCALAR, "s_or_b64", 1, exec, exec, all);
    return old;
}

static Number as_bits(GcnSelector *s, const Value *value, uint32_t bytes) {
    return number_from(gcn_pack(s, value->type, gcn_value(s, value)), 8 * bytes);
}

Numbers gcn_lower_update(GcnSelector *s, const Instruction *inst, AccessPlace place, uint32_t bytes) {
    bool compares = inst->opcode == OP_CMPXCHG;
    const Type *type = inst_operand(inst, 1)->type;
    Update update = {compares ? RMW_COMPARE : inst->rmw_operation,
                     as_bits(s, inst_operand(inst, 1 + compares), bytes),
                     compares ? as_bits(s, inst_operand(inst, 1), bytes) : number_constant(8 * bytes, 0)};
    if (!compares && update.operation >= RMW_FADD && type->kind != TYPE_FLOAT && type->kind != TYPE_DOUBLE)
        gcn_refuse(s, "this atomic '%s'", rmw_spelling(update.operation));
    if (s->has_failed) return (Numbers){0};
    Number old;
    if (place.space == SPACE_PRIVATE) {
        old = number_from(gcn_load_bytes(s, place, bytes), 8 * bytes);
        Number next = updated(&s->code, update, old);
        gcn_store_bytes(s, place, (Word[]){next.low, next.high}, bytes);
    } else if (bytes >= 4 && updates[update.operation].stem) {
        old = emit_update(s, place, update, s->plan.is_used[inst->value.index]);
    } else {
        old = retry_update(s, place, update);
    }
    Numbers result = gcn_unpack(s, type, (Word[]){old.low, old.high}, 0);
    if (compares) VEC_PUSH(s->code.arena, &result, gcn_compare(&s->code, PREDICATE_EQ, old, update.expected));
    return result;
}
