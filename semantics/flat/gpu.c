/* semantics/flat/gpu.c: what AMDGPU adds: casts between address spaces, and denormals that are flushed. */
#include "semantics/flat/internal.h"

#include <stdlib.h>

enum { HALF = FLAT_POINTER_WIDTH / 2 };

/* In group and private memory, zero is an address like any other, and null is -1. */
static bool has_aperture(uint32_t space) { return space == SPACE_GROUP || space == SPACE_PRIVATE; }

FlatLane flat_space_cast(const Computation *c, uint32_t lane) {
    Terms *t = c->t;
    uint32_t from = operand_scalar(c, 0)->address_space, to = type_scalar(c->inst->value.type)->address_space;
    FlatLane result = operand_lane(c, 0, lane);
    Term bits = result.bits, zero = term_u64(t, HALF, 0), null = term_i64(t, HALF, -1);
    result.is_undef = false;
    if ((has_aperture(from) && to != SPACE_FLAT) || (has_aperture(to) && from != SPACE_FLAT)) {
        flat_refuse(c->flat, "a cast from address space %u to %u", from, to);
    } else if (has_aperture(from)) {
        Term is_null = term_eq(t, bits, null);
        result.bits = term_concat(t, term_ite(t, is_null, zero, c->flat->gpu->high_halves[from]),
                                  term_ite(t, is_null, zero, bits));
    } else if (has_aperture(to)) {
        result.bits = term_ite(t, term_is_zero(t, bits), null, term_extract(t, bits, 0, HALF));
    } else if (from == SPACE_CONSTANT32) {
        result.bits = term_concat(t, c->flat->gpu->high_halves[from], bits);
    } else if (to == SPACE_CONSTANT32) {
        result.bits = term_extract(t, bits, 0, HALF);
    }
    return result;
}

static bool only_moves_bits(const Computation *c) {
    return c->inst->opcode == OP_FNEG || c->intrinsic == INTRINSIC_FABS ||
           c->intrinsic == INTRINSIC_COPYSIGN || c->intrinsic == INTRINSIC_IS_FPCLASS ||
           c->intrinsic == INTRINSIC_ARITHMETIC_FENCE;
}

Term flat_flushed(const Computation *c, const Type *scalar, Term bits) {
    Terms *t = c->t;
    const FlatGpu *gpu = c->flat->gpu;
    if (!gpu || !type_is_float(scalar) || only_moves_bits(c) ||
        !(scalar->kind == TYPE_FLOAT ? gpu->flushes_floats : gpu->flushes_others))
        return bits;
    Float number = {format_of(scalar), bits};
    return fp_select(t, fp_is_subnormal(t, number),
                     fp_with_sign(t, fp_zero(t, number.format), fp_sign(t, number)), number)
        .bits;
}

static bool flushes(const Attr *mode) {
    return mode && (str_equal(mode->value, STR("preserve-sign")) ||
                    str_equal(mode->value, STR("preserve-sign,preserve-sign")));
}

const char *flat_gpu_obstacle(Arena *arena, Terms *terms, const Function *kernel, FlatGpu *gpu) {
    const AttrSet *attrs = &kernel->global.attrs;
    const Attr *high = attrs_find_string(attrs, STR("amdgpu-32bit-address-high-bits")),
               *others = attrs_find_string(attrs, STR("denormal-fp-math")),
               *floats = attrs_find_string(attrs, STR("denormal-fp-math-f32"));
    if (!floats) floats = others;
    gpu->high_halves[SPACE_CONSTANT32] =
        term_u64(terms, HALF, high ? strtoull(str_copy(arena, high->value).data, NULL, 0) : 0);
    gpu->flushes_floats = flushes(floats);
    gpu->flushes_others = flushes(others);
    if (!(gpu->flushes_floats || keeps_denormals(floats)) ||
        !(gpu->flushes_others || keeps_denormals(others)))
        return "a denormal mode other than ieee and preserve-sign";
    for (uint32_t space = 0; space < SPACE_COUNT; space++) {
        PointerLayout pointer = layout_pointer(&kernel->global.module->layout, space);
        uint32_t width = flat_width(&(Type){.kind = TYPE_POINTER, .address_space = space});
        if (space != SPACE_REGION && (pointer.width != width || pointer.index_width != width))
            return "a data layout that is not AMDGPU's";
    }
    return flat_setting_obstacle(arena, kernel);
}
