/* semantics/encoder/integer_intrinsic.c: the intrinsics that work on each lane alone. */
#include "semantics/encoder/internal.h"

/* One lane of a call. `poison` starts as that of the operands. */
typedef struct {
    Encoder *e; /* NULL where there is no choice to make */
    Arena *arena;
    Terms *t;
    const IntrinsicCall *call;
    uint32_t index, width;
    Term a, b, c, poison;
} LaneCall;

static Term signed_limit(const LaneCall *c, Term is_negative) {
    Term least = term_constant(c->t, bits_signed_min(c->arena, c->width));
    return term_ite(c->t, is_negative, least, term_not(c->t, least));
}

static Term all_ones(const LaneCall *c) { return term_i64(c->t, c->width, -1); }

static void poison_if(LaneCall *c, Term condition) { c->poison = term_or(c->t, c->poison, condition); }

Term min_or_max(Terms *t, Intrinsic which, Term a, Term b) {
    /* In the order of their ids, so that swapped operands give the same term. */
    Term first = a.id < b.id ? a : b, second = a.id < b.id ? b : a;
    Term is_less =
        (which == INTRINSIC_SMAX || which == INTRINSIC_SMIN ? term_slt : term_ult)(t, first, second);
    return which == INTRINSIC_SMIN || which == INTRINSIC_UMIN ? term_ite(t, is_less, first, second)
                                                              : term_ite(t, is_less, second, first);
}

static Term extreme(LaneCall *c) { return min_or_max(c->t, c->call->intrinsic, c->a, c->b); }

static Term absolute(LaneCall *c) {
    poison_if(c, term_and(c->t, c->b, term_eq(c->t, c->a, signed_limit(c, term_bool(c->t, true)))));
    Term is_negative = term_is_negative(c->t, c->a);
    return term_ite(c->t, is_negative, term_neg(c->t, c->a), c->a);
}

static Term three_way(LaneCall *c) {
    Terms *t = c->t;
    Binary less = c->call->intrinsic == INTRINSIC_SCMP ? term_slt : term_ult;
    uint32_t width = type_scalar(c->call->inst->value.type)->width;
    Term unless_less = term_zext(t, less(t, c->b, c->a), width), minus_one = term_i64(t, width, -1);
    return term_ite(t, less(t, c->a, c->b), minus_one, unless_less);
}

static Term reversed(LaneCall *c) {
    uint32_t unit = c->call->intrinsic == INTRINSIC_BSWAP ? 8 : 1;
    Term result = term_extract(c->t, c->a, 0, unit);
    for (uint32_t low = unit; low < c->width; low += unit)
        result = term_concat(c->t, result, term_extract(c->t, c->a, low, unit));
    return result;
}

static Term population(LaneCall *c) { return term_popcount(c->t, c->a); }

static Term zero_run(LaneCall *c) {
    poison_if(c, term_and(c->t, c->b, term_is_zero(c->t, c->a)));
    return (c->call->intrinsic == INTRINSIC_CTLZ ? term_leading_zeros : term_trailing_zeros)(c->t, c->a);
}

/* A shift by the whole width gives zero here, which is what an amount of zero needs. */
static Term funnel_shift(LaneCall *c) {
    Terms *t = c->t;
    Term width = term_u64(t, c->width, c->width), amount = term_urem(t, c->c, width),
         rest = term_sub(t, width, amount);
    bool is_left = c->call->intrinsic == INTRINSIC_FSHL;
    Term high = term_shl(t, c->a, is_left ? amount : rest);
    return term_or(t, high, term_lshr(t, c->b, is_left ? rest : amount));
}

static Term carryless_product(LaneCall *c) {
    Terms *t = c->t;
    Term zero = term_u64(t, c->width, 0), product = zero;
    for (uint32_t bit = 0; bit < c->width; bit++) {
        Term shifted = term_shl(t, c->a, term_u64(t, c->width, bit));
        product = term_xor(t, product, term_ite(t, term_extract(t, c->b, bit, 1), shifted, zero));
    }
    return product;
}

static const struct {
    Binary result, overflows;
} checked_rows[INTRINSIC_COUNT] = {
    [INTRINSIC_SADD_OVERFLOW] = {term_add, term_sadd_overflows},
    [INTRINSIC_UADD_OVERFLOW] = {term_add, term_uadd_overflows},
    [INTRINSIC_SSUB_OVERFLOW] = {term_sub, term_ssub_overflows},
    [INTRINSIC_USUB_OVERFLOW] = {term_sub, term_usub_overflows},
    [INTRINSIC_SMUL_OVERFLOW] = {term_mul, term_smul_overflows},
    [INTRINSIC_UMUL_OVERFLOW] = {term_mul, term_umul_overflows},
    [INTRINSIC_SADD_SAT] = {term_add, term_sadd_overflows},
    [INTRINSIC_UADD_SAT] = {term_add, term_uadd_overflows},
    [INTRINSIC_SSUB_SAT] = {term_sub, term_ssub_overflows},
    [INTRINSIC_USUB_SAT] = {term_sub, term_usub_overflows},
};

static Term wrapped(LaneCall *c) { return checked_rows[c->call->intrinsic].result(c->t, c->a, c->b); }
static Term overflowed(LaneCall *c) { return checked_rows[c->call->intrinsic].overflows(c->t, c->a, c->b); }

/* A signed sum or difference overflows on the side of its first operand's sign. */
static Term saturated(LaneCall *c) {
    Intrinsic which = c->call->intrinsic;
    Term limit = which == INTRINSIC_UADD_SAT   ? all_ones(c)
                 : which == INTRINSIC_USUB_SAT ? term_u64(c->t, c->width, 0)
                                               : signed_limit(c, term_is_negative(c->t, c->a));
    Term overflows = overflowed(c);
    return term_ite(c->t, overflows, limit, wrapped(c));
}

static Term saturated_shift(LaneCall *c) {
    Terms *t = c->t;
    bool is_signed = c->call->intrinsic == INTRINSIC_SSHL_SAT;
    poison_if(c, term_ult(t, term_u64(t, c->width, c->width - 1), c->b));
    Term shifted = term_shl(t, c->a, c->b),
         fits = term_eq(t, (is_signed ? term_ashr : term_lshr)(t, shifted, c->b), c->a);
    return term_ite(t, fits, shifted, is_signed ? signed_limit(c, term_is_negative(t, c->a)) : all_ones(c));
}

static Term fixed_point_product(LaneCall *c) {
    Terms *t = c->t;
    Intrinsic which = c->call->intrinsic;
    bool is_signed = which == INTRINSIC_SMUL_FIX || which == INTRINSIC_SMUL_FIX_SAT;
    Term (*extend)(Terms *, Term, uint32_t) = is_signed ? term_sext : term_zext;
    uint32_t wide = 2 * c->width + 1;
    uint64_t scale = bits_clamped(immediate(c->call->inst, 2));
    if (scale > c->width) refuse(c->e, "a fixed-point scale above the width");
    Term a = extend(t, c->a, wide), product = term_mul(t, a, extend(t, c->b, wide));
    Term rounded = term_ashr(t, product, term_u64(t, wide, scale));
    if (scale) {
        Term is_inexact = term_not(t, term_is_zero(t, term_extract(t, product, 0, (uint32_t)scale)));
        Term rounds_up = term_and(t, is_inexact, new_fixed_choice(c->e, term_bool(t, false), c->index));
        rounded = term_add(t, rounded, term_zext(t, rounds_up, wide));
    }
    Term result = term_extract(t, rounded, 0, c->width),
         overflows = term_ne(t, extend(t, result, wide), rounded);
    if (which == INTRINSIC_SMUL_FIX || which == INTRINSIC_UMUL_FIX) {
        poison_if(c, overflows);
        return result;
    }
    return term_ite(t, overflows, is_signed ? signed_limit(c, term_is_negative(t, rounded)) : all_ones(c),
                    result);
}

static Term masked_address(LaneCall *c) {
    if (term_width(c->t, c->b) != c->width) refuse(c->e, "a pointer mask of another width than the index");
    c->e->behaviour->looks_at_addresses = true;
    return term_and(c->t, c->a, c->b);
}

/* The first field's meaning, and for a result of two fields, the second's. */
static Term (*const lane_rows[INTRINSIC_COUNT][2])(LaneCall *) = {
    [INTRINSIC_ABS] = {absolute},
    [INTRINSIC_SMAX] = {extreme},
    [INTRINSIC_SMIN] = {extreme},
    [INTRINSIC_UMAX] = {extreme},
    [INTRINSIC_UMIN] = {extreme},
    [INTRINSIC_SCMP] = {three_way},
    [INTRINSIC_UCMP] = {three_way},
    [INTRINSIC_BSWAP] = {reversed},
    [INTRINSIC_BITREVERSE] = {reversed},
    [INTRINSIC_CTPOP] = {population},
    [INTRINSIC_CTLZ] = {zero_run},
    [INTRINSIC_CTTZ] = {zero_run},
    [INTRINSIC_FSHL] = {funnel_shift},
    [INTRINSIC_FSHR] = {funnel_shift},
    [INTRINSIC_CLMUL] = {carryless_product},
    [INTRINSIC_SADD_OVERFLOW] = {wrapped, overflowed},
    [INTRINSIC_UADD_OVERFLOW] = {wrapped, overflowed},
    [INTRINSIC_SSUB_OVERFLOW] = {wrapped, overflowed},
    [INTRINSIC_USUB_OVERFLOW] = {wrapped, overflowed},
    [INTRINSIC_SMUL_OVERFLOW] = {wrapped, overflowed},
    [INTRINSIC_UMUL_OVERFLOW] = {wrapped, overflowed},
    [INTRINSIC_SADD_SAT] = {saturated},
    [INTRINSIC_UADD_SAT] = {saturated},
    [INTRINSIC_SSUB_SAT] = {saturated},
    [INTRINSIC_USUB_SAT] = {saturated},
    [INTRINSIC_SSHL_SAT] = {saturated_shift},
    [INTRINSIC_USHL_SAT] = {saturated_shift},
    [INTRINSIC_SMUL_FIX] = {fixed_point_product},
    [INTRINSIC_UMUL_FIX] = {fixed_point_product},
    [INTRINSIC_SMUL_FIX_SAT] = {fixed_point_product},
    [INTRINSIC_UMUL_FIX_SAT] = {fixed_point_product},
    [INTRINSIC_PTRMASK] = {masked_address},
};

bool is_lanewise_intrinsic(Intrinsic intrinsic) {
    return lane_rows[intrinsic][0] && lane_rows[intrinsic][0] != fixed_point_product;
}

LaneResult integer_intrinsic_lane(Arena *arena, Terms *t, const Instruction *call,
                                  const Term operands[MAX_OPERANDS]) {
    IntrinsicCall whole = {.inst = call, .intrinsic = inst_intrinsic(call)};
    LaneCall c = {.arena = arena,
                  .t = t,
                  .call = &whole,
                  .width = term_width(t, operands[0]),
                  .a = operands[0],
                  .b = operands[1],
                  .c = operands[2],
                  .poison = term_bool(t, false)};
    Term (*const *fields)(LaneCall *) = lane_rows[whole.intrinsic];
    Term first = fields[0](&c), second = fields[1] ? fields[1](&c) : NO_TERM;
    return (LaneResult){{first, second}, c.poison};
}

static LaneCall lane_call(Encoder *e, const IntrinsicCall *call, uint32_t index) {
    LaneCall c = {.e = e,
                  .arena = e->arena,
                  .t = e->terms,
                  .call = call,
                  .index = index,
                  .poison = term_bool(e->terms, false)};
    Term *const operands[] = {&c.a, &c.b, &c.c};
    for (uint32_t i = 0; i < call->inst->call->argument_count && i < COUNT_OF(operands); i++) {
        SymLane lane = lane_or_scalar(call->arguments[i], index);
        *operands[i] = lane.bits;
        poison_if(&c, lane.poison);
    }
    c.width = term_width(e->terms, c.a);
    return c;
}

bool encode_integer_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result) {
    Term (*const *fields)(LaneCall *) = lane_rows[call->intrinsic];
    if (!fields[0]) return false;
    SymValue first = call->arguments[0];
    *result = new_value(e, scalars_of(e, call->inst->value.type).count);
    for (uint32_t i = 0; i < first.count; i++) {
        LaneCall c = lane_call(e, call, i);
        Term bits = fields[0](&c);
        result->lanes[i] = (SymLane){bits, c.poison, first.lanes[i].object};
        if (fields[1]) result->lanes[first.count + i] = (SymLane){fields[1](&c), c.poison, NO_TERM};
    }
    return true;
}
