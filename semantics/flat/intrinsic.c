/* semantics/flat/intrinsic.c: the intrinsics that only compute or only hint. */
#include "semantics/flat/internal.h"

typedef void (*Meaning)(const Computation *);

static uint64_t immediate_of(const Computation *c, uint32_t operand) {
    return bits_clamped(((const Constant *)inst_operand(c->inst, operand))->bits);
}

static void give_number(const Computation *c, int64_t number) {
    c->result[0] = (FlatLane){.bits = term_i64(c->t, c->inst->value.type->width, number),
                              .poison = term_bool(c->t, false)};
}

static void of_integers(const Computation *c) {
    for (uint32_t i = 0, count = c->operands[0].count; i < count; i++) {
        Term operands[MAX_OPERANDS] = {0};
        for (uint32_t j = 0; j < c->operand_count; j++) operands[j] = operand_lane(c, j, i).bits;
        LaneResult made = integer_intrinsic_lane(c->flat->arena, c->t, c->inst, operands);
        spell_integer_intrinsic(c, operands, made.fields);
        for (uint32_t field = 0; field < COUNT_OF(made.fields) && made.fields[field].id; field++)
            c->result[field * count + i] =
                lane_poisoned_if(c->t, computed_lane(c, i, made.fields[field]), made.poison);
    }
}

static void of_floats(const Computation *c) {
    for (uint32_t i = 0; i < c->count && !c->flat->unsupported; i++) c->result[i] = flat_float_lane(c, i);
}

static void reduce_floats(const Computation *c) { c->result[0] = flat_float_reduction(c); }

static void reduce_integers(const Computation *c) {
    FlatLane total = computed_lane(c, 0, c->operands[0].lanes[0].bits);
    for (uint32_t i = 1; i < c->operands[0].count; i++) {
        FlatLane next = c->operands[0].lanes[i];
        total.bits = reduction_step(c->t, c->intrinsic, total.bits, next.bits);
        total = lane_poisoned_if(c->t, total, next.poison);
    }
    total.bits = spelled_reduction(c, total.bits);
    c->result[0] = total;
}

/* Which of the lanes of both operands, in a row, a lane of the result is. */
static uint64_t lane_moved_to(const Computation *c, uint32_t lane) {
    uint32_t count = c->operands[0].count;
    switch (c->intrinsic) {
    case INTRINSIC_VECTOR_REVERSE: return count - 1 - lane;
    case INTRINSIC_VECTOR_EXTRACT: return immediate_of(c, 1) + lane;
    case INTRINSIC_VECTOR_INSERT: {
        uint64_t inside = lane - immediate_of(c, 2);
        return inside < c->operands[1].count ? count + inside : lane;
    }
    case INTRINSIC_VECTOR_INTERLEAVE2: return lane % 2 * count + lane / 2;
    default: return lane < count / 2 ? 2 * lane : 2 * (lane - count / 2) + 1;
    }
}

static void rearrange(const Computation *c) {
    bool takes_two = c->intrinsic == INTRINSIC_VECTOR_INSERT || c->intrinsic == INTRINSIC_VECTOR_INTERLEAVE2;
    for (uint32_t i = 0, count = c->operands[0].count; i < c->count; i++) {
        uint64_t from = lane_moved_to(c, i);
        if (from < count)
            c->result[i] = c->operands[0].lanes[from];
        else if (takes_two)
            c->result[i] = c->operands[1].lanes[from - count];
        else
            flat_refuse(c->flat, "a vector index out of range");
    }
}

static void copy_first(const Computation *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        c->result[i] = c->operands[0].lanes[i];
        c->result[i].is_undef = false;
    }
}

static void mask_pointers(const Computation *c) {
    if (operand_scalar(c, 1)->width != flat_width(operand_scalar(c, 0))) {
        flat_refuse(c->flat, "a pointer mask of another width than the index");
        return;
    }
    for (uint32_t i = 0; i < c->count; i++) {
        c->result[i] =
            computed_lane(c, i, term_and(c->t, operand_lane(c, 0, i).bits, operand_lane(c, 1, i).bits));
        c->result[i].root = operand_lane(c, 0, i).root;
    }
}

static void assume(const Computation *c) {
    FlatLane condition = c->operands[0].lanes[0];
    c->flat->require(c->flat->context, term_and(c->t, condition.bits, term_not(c->t, condition.poison)));
}

static void is_constant(const Computation *c) {
    ValueKind kind = inst_operand(c->inst, 0)->kind;
    give_number(c, kind == VALUE_INTEGER || kind == VALUE_FLOAT || kind == VALUE_ZERO);
}

static void unknown_size(const Computation *c) { give_number(c, immediate_of(c, 1) ? 0 : -1); }

static Meaning meaning_of(Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_SSA_COPY:
    case INTRINSIC_LAUNDER_INVARIANT_GROUP:
    case INTRINSIC_STRIP_INVARIANT_GROUP:
    case INTRINSIC_THREADLOCAL_ADDRESS: return copy_first;
    case INTRINSIC_VECTOR_REVERSE:
    case INTRINSIC_VECTOR_EXTRACT:
    case INTRINSIC_VECTOR_INSERT:
    case INTRINSIC_VECTOR_INTERLEAVE2:
    case INTRINSIC_VECTOR_DEINTERLEAVE2: return rearrange;
    case INTRINSIC_PTRMASK: return mask_pointers;
    case INTRINSIC_ASSUME: return assume;
    case INTRINSIC_IS_CONSTANT: return is_constant;
    case INTRINSIC_OBJECTSIZE: return unknown_size;
    case INTRINSIC_FREXP: return NULL;
    default: break;
    }
    if (intrinsic >= INTRINSIC_REDUCE_ADD && intrinsic <= INTRINSIC_REDUCE_UMIN) return reduce_integers;
    if (intrinsic_is_of_floats(intrinsic))
        return intrinsic >= INTRINSIC_REDUCE_FADD ? reduce_floats : of_floats;
    return is_lanewise_intrinsic(intrinsic) ? of_integers : NULL;
}

bool intrinsic_only_hints(Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_DONOTHING:
    case INTRINSIC_SIDEEFFECT:
    case INTRINSIC_PREFETCH:
    case INTRINSIC_INVARIANT_START:
    case INTRINSIC_INVARIANT_END:
    case INTRINSIC_NOALIAS_SCOPE_DECL: return true;
    default: return intrinsic >= INTRINSIC_DBG_DECLARE && intrinsic <= INTRINSIC_DBG_ADDR;
    }
}

bool intrinsic_only_computes(Intrinsic intrinsic) { return meaning_of(intrinsic) != NULL; }

void flat_intrinsic(const Computation *c) { meaning_of(c->intrinsic)(c); }
