/* What surrounds a row: fields, modifiers, denormals, clamping and packed halves. */
#include "semantics/amdgpu/alu.h"

#include "semantics/encoder/operation.h"
#include "smt/quotient.h"

Float gpu_float(const Terms *t, Term bits) {
    uint32_t width = term_width(t, bits), exponent = width == 16 ? 5 : width == 32 ? 8 : 11;
    return (Float){{exponent, width - exponent}, bits};
}

Term gpu_flushed(const GpuAlu *alu, Term bits, uint32_t side) {
    Terms *t = alu->t;
    uint32_t traits = alu->d->row->traits;
    uint32_t mode =
        gpu_setting(alu->kernel, term_width(t, bits) == 32 ? SET_DENORMALS_32 : SET_DENORMALS_16_64);
    if (traits & NEVER_FLUSHES || (mode & side && !(traits & FLUSHES))) return bits;
    Float x = gpu_float(t, bits), zero = fp_with_sign(t, fp_zero(t, x.format), fp_sign(t, x));
    return fp_select(t, fp_is_subnormal(t, x), zero, x).bits;
}

static Term prepared(const GpuAlu *alu, const GpuOperand *source, Term bits, uint32_t half) {
    Terms *t = alu->t;
    if (source->kind == ARG_NONE) return NO_TERM;
    if (source->type == 'i' && !source->field.width) return bits;
    if (source->field.width) {
        bits = term_extract(t, bits, source->field.low, source->field.width);
        bits = (source->is_sign_extended ? term_sext : term_zext)(t, bits, 32);
    }
    bits = type_is_among(source->type, "pq") ? term_extract(t, bits, source->takes_high[half] ? 16 : 0, 16)
                                             : term_extract(t, bits, 0, operand_width(source->type));
    if (source->is_absolute) bits = fp_with_sign(t, gpu_float(t, bits), term_bool(t, false)).bits;
    if (source->is_negated[half]) bits = fp_negated(t, gpu_float(t, bits)).bits;
    return type_is_among(source->type, "efdqK") ? gpu_flushed(alu, bits, KEEPS_DENORMAL_INPUTS) : bits;
}

/* Into [0, 1], where a NaN becomes 0. */
static Term clamped(Terms *t, Term bits) {
    Float x = gpu_float(t, bits), zero = fp_zero(t, x.format), one = fp_power_of_two(t, x.format, 0);
    Float low = fp_select(t, floats_compared(t, PREDICATE_OGE, x, zero), x, zero);
    return fp_select(t, floats_compared(t, PREDICATE_OGT, x, one), one, low).bits;
}

static Term saturated(const GpuAlu *alu, Term result) {
    Terms *t = alu->t;
    uint32_t traits = alu->d->row->traits, width = term_width(t, result);
    if (!(traits & SIGNED)) {
        Term overflows = (traits & ADDS ? term_uadd_overflows : term_usub_overflows)(t, alu->a, alu->b);
        return term_ite(t, overflows, term_i64(t, width, traits & ADDS ? -1 : 0), result);
    }
    Term least = term_u64(t, width, UINT64_C(1) << (width - 1));
    Term limit = term_ite(t, term_is_negative(t, alu->a), least, term_not(t, least));
    return term_ite(t, (traits & ADDS ? term_sadd_overflows : term_ssub_overflows)(t, alu->a, alu->b), limit,
                    result);
}

Term gpu_row_result(GpuAlu *alu) {
    const GpuRow *row = alu->d->row;
    return row->binary ? row->binary(alu->t, alu->a, alu->b) : row->compute(alu);
}

static Term half_result(GpuAlu *alu, const Term *sources, uint32_t half) {
    const GpuDecoded *d = alu->d;
    alu->a = prepared(alu, &d->operands[IN_A], sources[0], half);
    alu->b = prepared(alu, &d->operands[IN_B], sources[1], half);
    alu->c = prepared(alu, &d->operands[IN_C], sources[2], half);
    Term result = gpu_row_result(alu);
    if (!result.id) return result;
    if (type_is_among(d->operands[OUT_RESULT].type, "efdq")) {
        result = gpu_flushed(alu, result, KEEPS_DENORMAL_RESULTS);
        return d->clamps ? clamped(alu->t, result) : result;
    }
    if (d->clamps) return saturated(alu, result);
    return d->row->traits & MAY_DIVIDE && !alu->is_concrete ? quotient_recognized(alu->t, result) : result;
}

Term gpu_placed(Terms *t, const GpuOperand *result, Term value, Term old) {
    uint32_t low = result->field.low, width = result->field.width;
    if (!width) return term_zext(t, value, 32 * result->count);
    value = term_zext(t, value, width);
    if (low)
        value =
            term_concat(t, value, result->keeps_rest ? term_extract(t, old, 0, low) : term_u64(t, low, 0));
    if (result->keeps_rest && low + width < 32)
        return term_concat(t, term_extract(t, old, low + width, 32 - low - width), value);
    return (result->is_sign_extended ? term_sext : term_zext)(t, value, 32);
}

Term gpu_compute(GpuAlu *alu) {
    const Term sources[] = {alu->a, alu->b, alu->c};
    Term result = half_result(alu, sources, 0);
    if (!result.id) return result;
    if (alu->d->row->encoding == VOP3P) return term_concat(alu->t, half_result(alu, sources, 1), result);
    if (alu->d->row->traits & TESTS_RESULT) alu->flag_out = term_not(alu->t, term_is_zero(alu->t, result));
    return gpu_placed(alu->t, &alu->d->operands[OUT_RESULT], result, alu->old);
}
