#include "semantics/interpreter/intrinsic.h"

#include "semantics/interpreter/arithmetic.h"
#include "semantics/interpreter/cells.h"
#include "semantics/interpreter/float.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pointer.h"
#include "semantics/interpreter/rearrange.h"
#include "semantics/interpreter/space.h"

typedef struct {
    Rule rule;
    Kernel kernel;
    Opcode opcode; /* the operation that it is built on */
    bool is_signed;
    bool variant; /* the greater of two, the left funnel shift, the leading zeros, or saturation */
} IntrinsicRow;

static const IntrinsicRow *row_of(const Use *use);

static uint32_t result_width(const Use *use) { return use->recipe->shape->lanes[use->lane].width; }
static Lane small_result(Use *use, int64_t value) {
    return lane_of(bits_from_i64(&use->m->heap, result_width(use), value));
}

static Lane saturated(Use *use, bool is_negative) {
    Arena *heap = &use->m->heap;
    if (!row_of(use)->is_signed) return small_result(use, is_negative ? 0 : -1);
    return lane_of((is_negative ? bits_signed_min : bits_signed_max)(heap, result_width(use)));
}

static Lane kernel_abs(Use *use, const Lane *in) {
    if (in[1].bits.word && is_least_signed(in[0].bits))
        return use_poison(use, NO_FLAG, "%s is %s, which has no positive counterpart",
                          use_operand_name(use, 0), number_of(use->m, in[0].bits, true));
    return bits_is_negative(in[0].bits) ? lane_of(bits_neg(&use->m->heap, in[0].bits)) : in[0];
}

static Lane kernel_extreme(Use *use, const Lane *in) {
    const IntrinsicRow *row = row_of(use);
    return in[is_less(in[0].bits, in[1].bits, row->is_signed) == row->variant];
}

static Lane kernel_three_way(Use *use, const Lane *in) {
    bool is_signed = row_of(use)->is_signed;
    return small_result(use, is_less(in[1].bits, in[0].bits, is_signed) -
                                 is_less(in[0].bits, in[1].bits, is_signed));
}

static Lane reverse_groups(Use *use, Bits a, uint32_t size) {
    uint64_t *words = NEW_ARRAY(&use->m->heap, uint64_t, bits_word_count(a.width));
    for (uint32_t at = 0; at + size <= a.width; at += size)
        put_bits(words, a.width - size - at, bits_extract(NULL, a, at, size).word);
    return lane_of(bits_from_words(&use->m->heap, a.width, words, bits_word_count(a.width)));
}

static Lane kernel_bswap(Use *use, const Lane *in) { return reverse_groups(use, in[0].bits, 8); }
static Lane kernel_bitreverse(Use *use, const Lane *in) { return reverse_groups(use, in[0].bits, 1); }
static Lane kernel_ctpop(Use *use, const Lane *in) { return small_result(use, bits_popcount(in[0].bits)); }

static Lane kernel_count_zeros(Use *use, const Lane *in) {
    if (in[1].bits.word && bits_is_zero(in[0].bits))
        return use_poison(use, NO_FLAG, "%s is zero", use_operand_name(use, 0));
    return small_result(use, (row_of(use)->variant ? bits_leading_zeros : bits_trailing_zeros)(in[0].bits));
}

static Lane kernel_funnel_shift(Use *use, const Lane *in) {
    Arena *heap = &use->m->heap;
    uint32_t width = in[0].bits.width;
    uint32_t amount = (uint32_t)bits_clamped(bits_urem(heap, in[2].bits, bits_from_u64(heap, width, width)));
    Bits both = bits_concat(heap, in[0].bits, in[1].bits);
    return lane_of(bits_extract(heap, both, row_of(use)->variant ? width - amount : amount, width));
}

static Lane kernel_clmul(Use *use, const Lane *in) {
    Bits a = in[0].bits, b = in[1].bits;
    if (!spend_on_product(use->m, 8 * a.width)) return in[0];
    uint32_t count = bits_word_count(a.width);
    uint64_t *words = NEW_ARRAY(&use->m->heap, uint64_t, count + 1);
    for (uint32_t bit = 0; bit < b.width; bit++) {
        for (uint32_t from = 0, to = bit / 64; bits_test(b, bit) && to < count; from++, to++) {
            words[to] ^= bits_word(a, from) << bit % 64;
            if (bit % 64) words[to + 1] ^= bits_word(a, from) >> (64 - bit % 64);
        }
    }
    return lane_of(bits_from_words(&use->m->heap, a.width, words, count));
}

/* The results come first, and then as many overflow bits. */
static Lane rule_with_overflow(Use *use, uint32_t lane) {
    const IntrinsicRow *row = row_of(use);
    uint32_t count = use->recipe->operands[0].count;
    Lane in[2];
    if (!use_operands(use, lane % count, 2, in)) return in[0];
    if (lane < count) return lane_of(wrapped(use->m, row->opcode, in[0].bits, in[1].bits));
    return lane_of_bool(wraps(use->m, row->opcode, row->is_signed, in[0].bits, in[1].bits));
}

static Lane kernel_saturating(Use *use, const Lane *in) {
    const IntrinsicRow *row = row_of(use);
    if (!wraps(use->m, row->opcode, row->is_signed, in[0].bits, in[1].bits))
        return lane_of(wrapped(use->m, row->opcode, in[0].bits, in[1].bits));
    return saturated(use, row->is_signed ? bits_is_negative(in[0].bits) : row->opcode == OP_SUB);
}

static Lane kernel_saturating_shift(Use *use, const Lane *in) {
    bool is_signed = row_of(use)->is_signed;
    uint64_t amount = bits_clamped(in[1].bits);
    if (amount >= in[0].bits.width) return shift_too_far(use, in[1].bits);
    if (shift_fits(use->m, in[0].bits, amount, is_signed))
        return lane_of(bits_shl(&use->m->heap, in[0].bits, amount));
    return saturated(use, is_signed && bits_is_negative(in[0].bits));
}

static Lane kernel_fixed_point(Use *use, const Lane *in) {
    Machine *m = use->m;
    const IntrinsicRow *row = row_of(use);
    uint32_t width = in[0].bits.width, exact_width = 2 * width + 1;
    uint64_t scale = bits_clamped(in[2].bits);
    Bits (*extend)(Arena *, Bits, uint32_t) = row->is_signed ? bits_sext : bits_zext;
    Bits product = wrapped(m, OP_MUL, extend(&m->heap, in[0].bits, exact_width),
                           extend(&m->heap, in[1].bits, exact_width));
    Bits result = bits_ashr(&m->heap, product, scale);
    if (bits_trailing_zeros(product) < scale) {
        Bits up = bits_add(&m->heap, result, bits_from_u64(&m->heap, exact_width, 1));
        bool down_fits = fits_in(m, result, width, row->is_signed),
             up_fits = fits_in(m, up, width, row->is_signed);
        bool matters = row->variant ? down_fits && up_fits : down_fits || up_fits;
        if (matters && use_settle(use)) result = up;
    }
    if (fits_in(m, result, width, row->is_signed)) return lane_of(bits_zext(&m->heap, result, width));
    if (row->variant) return saturated(use, bits_is_negative(result));
    return use_poison(use, NO_FLAG, "the product of %s and %s does not fit",
                      number_of(m, in[0].bits, row->is_signed), number_of(m, in[1].bits, row->is_signed));
}

static Lane kernel_combine(Use *use, const Lane *in) {
    Arena *heap = &use->m->heap;
    switch (row_of(use)->opcode) {
    case OP_AND: return lane_of(bits_and(heap, in[0].bits, in[1].bits));
    case OP_OR: return lane_of(bits_or(heap, in[0].bits, in[1].bits));
    case OP_XOR: return lane_of(bits_xor(heap, in[0].bits, in[1].bits));
    default: return lane_of(wrapped(use->m, row_of(use)->opcode, in[0].bits, in[1].bits));
    }
}

static Lane rule_reduce(Use *use, uint32_t lane) {
    Lane pair[2] = {use_operand(use, 0, lane)};
    for (uint32_t i = 1; i < use->recipe->operands[0].count && !is_poison(pair[0]); i++) {
        pair[1] = use_operand(use, 0, i);
        pair[0] = is_poison(pair[1]) ? pair[1] : use->recipe->kernel(use, pair);
    }
    return pair[0];
}

static Lane rule_step_vector(Use *use, uint32_t lane) { return small_result(use, lane); }

static Lane kernel_lane_mask(Use *use, const Lane *in) {
    Bits base = in[0].bits, end = in[1].bits;
    return lane_of_bool(bits_ult(base, end) && use->lane < bits_clamped(bits_sub(&use->m->heap, end, base)));
}

static Lane rule_count_zero_lanes(Use *use, uint32_t lane) {
    uint32_t count = use->recipe->operands[0].count, zeros = count;
    if (!fits_in(use->m, bits_from_u64(NULL, 32, count), result_width(use), false))
        unsupported(use->m, "a count of lanes in a type too narrow for it");
    for (uint32_t i = count; i-- > 0;) {
        Lane element = use_operand(use, 0, i);
        if (is_poison(element)) return element;
        if (!bits_is_zero(element.bits)) zeros = i;
    }
    if (zeros == count && use_operand(use, 1, lane).bits.word)
        return use_poison(use, NO_FLAG, "every lane is zero");
    return small_result(use, zeros);
}

static Lane rule_either_answer(Use *use, uint32_t lane) {
    (void)lane;
    return lane_of_bool(use_settle(use));
}

static Lane rule_is_constant(Use *use, uint32_t lane) {
    ValueKind kind = inst_operand(use->recipe->inst, 0)->kind;
    bool is_literal = kind == VALUE_INTEGER || kind == VALUE_FLOAT || kind == VALUE_ZERO;
    return is_literal ? lane_of_bool(true) : rule_either_answer(use, lane);
}

static const IntrinsicRow intrinsic_rows[INTRINSIC_COUNT] = {
    [INTRINSIC_ABS] = {rule_lanewise, .kernel = kernel_abs},
    [INTRINSIC_SMAX] = {rule_lanewise, kernel_extreme, .is_signed = true, .variant = true},
    [INTRINSIC_SMIN] = {rule_lanewise, kernel_extreme, .is_signed = true},
    [INTRINSIC_UMAX] = {rule_lanewise, kernel_extreme, .variant = true},
    [INTRINSIC_UMIN] = {rule_lanewise, .kernel = kernel_extreme},
    [INTRINSIC_SCMP] = {rule_lanewise, kernel_three_way, .is_signed = true},
    [INTRINSIC_UCMP] = {rule_lanewise, .kernel = kernel_three_way},
    [INTRINSIC_BSWAP] = {rule_lanewise, .kernel = kernel_bswap},
    [INTRINSIC_BITREVERSE] = {rule_lanewise, .kernel = kernel_bitreverse},
    [INTRINSIC_CTPOP] = {rule_lanewise, .kernel = kernel_ctpop},
    [INTRINSIC_CTLZ] = {rule_lanewise, kernel_count_zeros, .variant = true},
    [INTRINSIC_CTTZ] = {rule_lanewise, .kernel = kernel_count_zeros},
    [INTRINSIC_FSHL] = {rule_lanewise, kernel_funnel_shift, .variant = true},
    [INTRINSIC_FSHR] = {rule_lanewise, .kernel = kernel_funnel_shift},
    [INTRINSIC_CLMUL] = {rule_lanewise, .kernel = kernel_clmul},
    [INTRINSIC_SADD_OVERFLOW] = {rule_with_overflow, .opcode = OP_ADD, .is_signed = true},
    [INTRINSIC_UADD_OVERFLOW] = {rule_with_overflow, .opcode = OP_ADD},
    [INTRINSIC_SSUB_OVERFLOW] = {rule_with_overflow, .opcode = OP_SUB, .is_signed = true},
    [INTRINSIC_USUB_OVERFLOW] = {rule_with_overflow, .opcode = OP_SUB},
    [INTRINSIC_SMUL_OVERFLOW] = {rule_with_overflow, .opcode = OP_MUL, .is_signed = true},
    [INTRINSIC_UMUL_OVERFLOW] = {rule_with_overflow, .opcode = OP_MUL},
    [INTRINSIC_SADD_SAT] = {rule_lanewise, kernel_saturating, .opcode = OP_ADD, .is_signed = true},
    [INTRINSIC_UADD_SAT] = {rule_lanewise, kernel_saturating, .opcode = OP_ADD},
    [INTRINSIC_SSUB_SAT] = {rule_lanewise, kernel_saturating, .opcode = OP_SUB, .is_signed = true},
    [INTRINSIC_USUB_SAT] = {rule_lanewise, kernel_saturating, .opcode = OP_SUB},
    [INTRINSIC_SSHL_SAT] = {rule_lanewise, kernel_saturating_shift, .is_signed = true},
    [INTRINSIC_USHL_SAT] = {rule_lanewise, .kernel = kernel_saturating_shift},
    [INTRINSIC_SMUL_FIX] = {rule_lanewise, kernel_fixed_point, .is_signed = true},
    [INTRINSIC_UMUL_FIX] = {rule_lanewise, .kernel = kernel_fixed_point},
    [INTRINSIC_SMUL_FIX_SAT] = {rule_lanewise, kernel_fixed_point, .is_signed = true, .variant = true},
    [INTRINSIC_UMUL_FIX_SAT] = {rule_lanewise, kernel_fixed_point, .variant = true},
    [INTRINSIC_REDUCE_ADD] = {rule_reduce, kernel_combine, .opcode = OP_ADD},
    [INTRINSIC_REDUCE_MUL] = {rule_reduce, kernel_combine, .opcode = OP_MUL},
    [INTRINSIC_REDUCE_AND] = {rule_reduce, kernel_combine, .opcode = OP_AND},
    [INTRINSIC_REDUCE_OR] = {rule_reduce, kernel_combine, .opcode = OP_OR},
    [INTRINSIC_REDUCE_XOR] = {rule_reduce, kernel_combine, .opcode = OP_XOR},
    [INTRINSIC_REDUCE_SMAX] = {rule_reduce, kernel_extreme, .is_signed = true, .variant = true},
    [INTRINSIC_REDUCE_SMIN] = {rule_reduce, kernel_extreme, .is_signed = true},
    [INTRINSIC_REDUCE_UMAX] = {rule_reduce, kernel_extreme, .variant = true},
    [INTRINSIC_REDUCE_UMIN] = {rule_reduce, .kernel = kernel_extreme},
    [INTRINSIC_VECTOR_INSERT] = {.rule = rule_vector_insert},
    [INTRINSIC_VECTOR_EXTRACT] = {.rule = rule_vector_extract},
    [INTRINSIC_VECTOR_REVERSE] = {.rule = rule_vector_reverse},
    [INTRINSIC_VECTOR_SPLICE] = {.rule = rule_vector_splice},
    [INTRINSIC_VECTOR_SPLICE_LEFT] = {.rule = rule_vector_splice},
    [INTRINSIC_VECTOR_SPLICE_RIGHT] = {.rule = rule_vector_splice},
    [INTRINSIC_VECTOR_INTERLEAVE2] = {.rule = rule_interleave},
    [INTRINSIC_VECTOR_DEINTERLEAVE2] = {.rule = rule_deinterleave},
    [INTRINSIC_STEPVECTOR] = {.rule = rule_step_vector},
    [INTRINSIC_VSCALE] = {.rule = rule_vscale},
    [INTRINSIC_ACTIVE_LANE_MASK] = {rule_lanewise, .kernel = kernel_lane_mask},
    [INTRINSIC_CTTZ_ELTS] = {.rule = rule_count_zero_lanes},
    [INTRINSIC_EXPECT] = {.rule = rule_first_operand},
    [INTRINSIC_EXPECT_WITH_PROBABILITY] = {.rule = rule_first_operand},
    [INTRINSIC_SSA_COPY] = {.rule = rule_first_operand},
    [INTRINSIC_IS_CONSTANT] = {.rule = rule_is_constant},
    [INTRINSIC_ALLOW_UBSAN_CHECK] = {.rule = rule_either_answer},
    [INTRINSIC_ALLOW_RUNTIME_CHECK] = {.rule = rule_either_answer},
    [INTRINSIC_PTRMASK] = {rule_lanewise, .kernel = kernel_ptrmask},
};

static const IntrinsicRow *row_of(const Use *use) {
    return &intrinsic_rows[inst_intrinsic(use->recipe->inst)];
}

bool intrinsic_is_pure(Intrinsic intrinsic) {
    return intrinsic_rows[intrinsic].rule || intrinsic_is_of_floats(intrinsic);
}

Content compute_intrinsic(Machine *m, const Instruction *call, Content *arguments) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (intrinsic_is_of_floats(intrinsic)) return compute_float_call(m, call, intrinsic, arguments, false);
    const IntrinsicRow *row = &intrinsic_rows[intrinsic];
    Recipe recipe = {.rule = row->rule,
                     .kernel = row->kernel,
                     .inst = call,
                     .origin = &call->value,
                     .shape = shape_of(m, call->value.type),
                     .operands = arguments,
                     .operand_count = call->call->argument_count};
    return content_compute(m, &recipe);
}
