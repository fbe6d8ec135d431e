/* Correctly rounded quotients and square roots, refined from the hardware's estimates in the steps that llc
 * takes. `flushes` says that the kernel runs with denormal floats flushed. */
#include "backends/amdgpu/numbers.h"

enum { ZERO_OR_PLUS_INFINITY = 0x260 };

/* c + a * b and c - a * b, rounded once. */
static Number plus_product(GcnCode *code, Number c, Number a, Number b) {
    return GCN_FLOAT(code, "fma", a, b, c);
}
static Number minus_product(GcnCode *code, Number c, Number a, Number b) {
    return plus_product(code, c, gcn_negated(code, a), b);
}

static Number scale_for_division(GcnCode *code, Word scaled, Word denominator, Word numerator, Word flag) {
    Word result = gcn_register(code, WORD_VECTOR, scaled.count);
    GCN_EMIT(code, UNIT_VECTOR, scaled.count == 1 ? "v_div_scale_f32" : "v_div_scale_f64", 2, result, flag,
             scaled, denominator, numerator);
    return number_in(result);
}

static void set_float_denormals(GcnCode *code, uint32_t mode) {
    GCN_EMIT(code, UNIT_SCALAR, "s_setreg_imm32_b32", 0, word_named("hwreg(HW_REG_MODE, 4, 2)"),
             word_constant(mode));
}

Number gcn_float_divide(GcnCode *code, Number a, Number b, bool flushes) {
    bool is_float = a.width == 32;
    Word top = gcn_in_vector(code, gcn_whole(code, a)), bottom = gcn_in_vector(code, gcn_whole(code, b));
    Number one = number_in(gcn_in_vector(code, gcn_whole(code, gcn_float_constant(a.width, 1))));
    Number d = scale_for_division(code, bottom, bottom, top, gcn_register(code, WORD_SCALAR, 2));
    Number n = scale_for_division(code, top, bottom, top, word_named("vcc"));
    Number inverse = GCN_FLOAT(code, "rcp", d);
    uint32_t start = code->list.count;
    if (flushes && is_float) set_float_denormals(code, 3);
    for (uint32_t i = 0; i < a.width / 32; i++) {
        Number error = minus_product(code, one, d, inverse);
        inverse = is_float ? plus_product(code, inverse, error, inverse)
                           : plus_product(code, inverse, inverse, error);
    }
    Number q = GCN_FLOAT(code, "mul", n, inverse);
    if (is_float) q = plus_product(code, q, minus_product(code, n, d, q), inverse);
    Number rest = minus_product(code, n, d, q);
    if (flushes && is_float) set_float_denormals(code, 0);
    q = GCN_FLOAT(code, "div_fmas", rest, inverse, q);
    code->list.items[code->list.count - 1]->reads_vcc = true;
    gcn_bind(code, start);
    return GCN_FLOAT(code, "div_fixup", q, number_in(bottom), number_in(top));
}

/* The estimate is within one place, so the root is it or a neighbour. */
static Number root_among_neighbours(GcnCode *code, Number x) {
    Number root = GCN_FLOAT(code, "sqrt", x), zero = number_constant(32, 0);
    Number below = gcn_with_constant(code, OP_ADD, root, UINT32_MAX),
           above = gcn_with_constant(code, OP_ADD, root, 1);
    Number is_high = GCN_FLOAT(code, "cmp_ge", zero, minus_product(code, x, below, root));
    Number is_low = GCN_FLOAT(code, "cmp_lt", zero, minus_product(code, x, above, root));
    return gcn_select(code, is_low, above, gcn_select(code, is_high, below, root));
}

/* Goldschmidt's iteration. */
static Number root_by_iteration(GcnCode *code, Number x) {
    Number half = gcn_float_constant(x.width, 0.5), inverse = GCN_FLOAT(code, "rsq", x);
    Number root = GCN_FLOAT(code, "mul", x, inverse), half_inverse = GCN_FLOAT(code, "mul", inverse, half);
    Number error = minus_product(code, half, half_inverse, root);
    root = plus_product(code, root, root, error);
    half_inverse = plus_product(code, half_inverse, half_inverse, error);
    for (uint32_t i = 0; i < x.width / 32; i++)
        root = plus_product(code, root, minus_product(code, x, root, root), half_inverse);
    return root;
}

static Number scaled_if(GcnCode *code, Number condition, Number a, int32_t exponent) {
    if (a.width == 32)
        return gcn_select(code, condition,
                          GCN_FLOAT(code, "mul", number_constant(32, (uint64_t)(127 + exponent) << 23), a),
                          a);
    return GCN_FLOAT(
        code, "ldexp", a,
        gcn_select(code, condition, number_constant(32, (uint64_t)exponent), number_constant(32, 0)));
}

Number gcn_square_root(GcnCode *code, Number a, bool flushes) {
    bool is_float = a.width == 32;
    int32_t exponent = is_float ? 32 : 256;
    Number is_tiny = GCN_FLOAT(code, "cmp_gt", gcn_float_constant(a.width, is_float ? 0x1p-96 : 0x1p-767), a);
    Number x = scaled_if(code, is_tiny, a, exponent);
    Number root =
        scaled_if(code, is_tiny, (is_float && !flushes ? root_among_neighbours : root_by_iteration)(code, x),
                  -exponent / 2);
    return gcn_select(code, GCN_FLOAT(code, "cmp_class", x, number_constant(32, ZERO_OR_PLUS_INFINITY)), x,
                      root);
}
