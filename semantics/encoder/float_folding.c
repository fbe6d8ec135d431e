/* semantics/encoder/float_folding.c: the results of the math library that a compiler takes for known. No
 * standard promises them, so a proof that uses one says so. */
#include "semantics/encoder/float_step.h"
#include "semantics/encoder/library.h"

#include <dlfcn.h>
#include <errno.h>

#define AGREES_WITH_HOST "on constants, the math library gives what this machine's does"
#define ROUNDS_CORRECTLY "pow and exp2 round correctly where they stand for a simpler operation"

static const FloatFormat host_format = {11, 53};

typedef union {
    uint64_t word;
    double number;
} HostDouble;

typedef union {
    void *address;
    double (*unary)(double);
    double (*binary)(double, double);
} HostFunction;

/* A narrow float is computed as a double, and rounded again. False if that reports an error. */
static bool ask_host(Terms *t, const char *name, const Float *in, uint32_t count, Float *result) {
    HostDouble x[2] = {0}, y;
    for (uint32_t i = 0; i < count; i++) {
        Bits bits;
        if (format_width(in[i].format) > 64 || !term_is_constant(t, in[i].bits, NULL) ||
            !term_is_false(t, fp_is_nan(t, in[i])) ||
            !term_is_constant(t, fp_convert(t, in[i], host_format).bits, &bits))
            return false;
        x[i].word = bits.word;
    }
    void *library = dlopen("libm.so.6", RTLD_LAZY | RTLD_NODELETE);
    if (!library) return false;
    HostFunction function = {dlsym(library, name)};
    dlclose(library);
    if (!function.address) return false;
    errno = 0;
    y.number = count == 1 ? function.unary(x[0].number) : function.binary(x[0].number, x[1].number);
    if (errno) return false;
    *result = fp_convert(t, (Float){host_format, term_u64(t, 64, y.word)}, in->format);
    return true;
}

bool fold_on_host(Encoder *e, const char *name, const Float *in, uint32_t count, Float *result) {
    if (!name || !ask_host(e->terms, name, in, count, result)) return false;
    rest_on(e, AGREES_WITH_HOST);
    return true;
}

/* The integer that an operand was converted from, signed and of 32 bits or more; or NO_TERM. */
static Term integer_behind(FloatStep *step, uint32_t index, Float converted) {
    enum { USUAL_WIDTH = 32, EXACT_BITS = 16 };
    Encoder *e = step->e;
    const Instruction *cast =
        index == NOT_AN_OPERAND ? NULL : as_instruction(inst_operand(step->inst, index));
    /* A narrow format could round an exponent that is still in range, or make it infinite. */
    if (!cast || (cast->opcode != OP_SITOFP && cast->opcode != OP_UITOFP) ||
        cast->block != step->inst->block || converted.format.precision < EXACT_BITS)
        return NO_TERM;
    Term integer = use_operand(e, cast, 0).lanes[step->lane].bits;
    uint32_t width = term_width(e->terms, integer);
    if (width > USUAL_WIDTH) return NO_TERM;
    return cast->opcode == OP_SITOFP
               ? term_sext(e->terms, integer, USUAL_WIDTH)
               : term_zext(e->terms, integer, width < USUAL_WIDTH ? USUAL_WIDTH : width + 1);
}

static bool is_number(Terms *t, Float x, int64_t integer) {
    return term_same(x.bits, fp_of_integer(t, term_i64(t, 64, integer), true, x.format).bits);
}

/* Unlike sqrt, pow gives +0 for -0 and +inf for -inf. */
static Float power_of_a_half(Terms *t, Float x) {
    Float root = fp_with_sign(t, fp_sqrt(t, x), term_bool(t, false));
    return fp_select(t, fp_is_infinite(t, x), fp_infinity(t, x.format), root);
}

static bool simpler_power(FloatStep *step, const Float *in, Float *result) {
    Terms *t = step->e->terms;
    Float x = in[0], y = in[1];
    if (is_number(t, y, 1))
        *result = x;
    else if (is_number(t, y, 2))
        *result = fp_mul(t, x, x);
    else if (is_number(t, y, -1))
        *result = fp_div(t, fp_power_of_two(t, x.format, 0), x);
    else if (term_same(y.bits, fp_power_of_two(t, x.format, -1).bits))
        *result = power_of_a_half(t, x);
    else if (is_number(t, x, 2) || is_number(t, x, 10))
        *result = exponential_of(step, is_number(t, x, 2) ? INTRINSIC_EXP2 : INTRINSIC_EXP10, y, 1);
    else
        return false;
    return true;
}

/* A power of a constant is exp2 of a product, which is exact if the logarithm is a power of two. */
static bool as_power_of_two(FloatStep *step, const Float *in, bool may_round, Float *result) {
    Terms *t = step->e->terms;
    Float factor;
    if (!ask_host(t, "log2", in, 1, &factor) || !term_is_false(t, fp_is_infinite(t, factor))) return false;
    if (!may_round &&
        !term_is_true(t, term_is_zero(t, term_or(t, fp_fraction(t, factor), fp_fraction(t, in[0])))))
        return false;
    *result = exponential_of(step, INTRINSIC_EXP2, fp_mul(t, in[1], factor), NOT_AN_OPERAND);
    return true;
}

/* What `afn` lets the source compute for a constant exponent. */
static bool approximate_power(FloatStep *step, const Float *in, Float *result) {
    enum { EXPONENT_WIDTH = 32 };
    Terms *t = step->e->terms;
    Float x = in[0], y = in[1], half = fp_power_of_two(t, y.format, -1);
    if (!term_is_constant(t, y.bits, NULL)) return false;
    if (term_same(y.bits, fp_negated(t, half).bits)) {
        *result = fp_div(t, fp_power_of_two(t, x.format, 0), power_of_a_half(t, x));
        return true;
    }
    Float whole = fp_toward(t, y, fp_sign(t, y));
    bool is_whole = term_same(whole.bits, y.bits);
    if (!term_is_true(t, fp_fits_integer(t, whole, EXPONENT_WIDTH, true)) ||
        !(is_whole || term_same(fp_add(t, whole, half).bits, y.bits)))
        return false;
    *result = integer_power(step, x, fp_to_integer(t, whole, EXPONENT_WIDTH, true));
    if (!is_whole) *result = fp_mul(t, *result, power_of_a_half(t, x));
    return true;
}

bool fold_power(FloatStep *step, const Float *in, Float *result) {
    Encoder *e = step->e;
    bool may_round = e->side == SIDE_SOURCE && step->inst->flags & FLAG_AFN && models_whole_library(e);
    if (!simpler_power(step, in, result) && !as_power_of_two(step, in, false, result))
        return may_round && (as_power_of_two(step, in, true, result) || approximate_power(step, in, result));
    rest_on(step->e, ROUNDS_CORRECTLY);
    return true;
}

bool fold_power_of_two(FloatStep *step, Float exponent, uint32_t operand, Float *result) {
    Terms *t = step->e->terms;
    Term integer = library_calls_differ(step->e) ? integer_behind(step, operand, exponent) : NO_TERM;
    if (!integer.id) return false;
    *result = fp_scale(t, fp_power_of_two(t, exponent.format, 0), integer);
    rest_on(step->e, ROUNDS_CORRECTLY);
    return true;
}

/* Those that have no intrinsic, and take and give one type. */
static const char *const other_functions[] = {"acosh", "asinh", "atanh", "cbrt", "erf",       "expm1", "fdim",
                                              "fmod",  "hypot", "log1p", "logb", "remainder", "tgamma"};

/* The name without the letter of its type. */
static const char *other_function(const Call *call) {
    Str name = call->callee->global.value.name;
    if (call->inst->value.type->kind != TYPE_DOUBLE) name.size--;
    for (size_t i = 0; i < COUNT_OF(other_functions); i++)
        if (str_equal(name, str_of(other_functions[i]))) return other_functions[i];
    return NULL;
}

bool encode_other_math(Encoder *e, const Call *call, SymValue *result) {
    const Type *type = call->inst->value.type;
    if (call->library.function != LIBRARY_OTHER || !type_is_float(type) || type->kind == TYPE_PPC_FP128 ||
        promised(e, &call->whole, ATTR_STRICTFP))
        return false;
    const char *name = other_function(call);
    if (!name) return false;
    bool is_constant = true;
    for (uint32_t i = 0; i < call->inst->call->argument_count; i++)
        is_constant &= term_is_constant(e->terms, call->values[i].lanes[0].bits, NULL);
    if (!is_constant && !library_calls_differ(e)) return false;
    FloatStep step = step_new(e, call->inst, 0);
    uint32_t count = call->inst->call->argument_count;
    Float in[2] = {0}, folded;
    for (uint32_t i = 0; i < count; i++) in[i] = take_float(&step, type, call->values[i].lanes[0]);
    if (strcmp(name, "fmod") == 0)
        folded = fp_rem(e->terms, in[0], in[1]);
    else if (!fold_on_host(e, name, in, count, &folded))
        return false;
    screen_rewriting_flags(e, call->inst);
    e->encoding->is_approximate = true; /* the interpreter knows none of them */
    *result = single_lane(e, give_float(&step, type, folded));
    bool is_exact = strcmp(name, "fmod") == 0 || strcmp(name, "remainder") == 0 ||
                    strcmp(name, "logb") == 0 || strcmp(name, "fdim") == 0;
    report_math_error(e, call, result->lanes[0], !is_exact);
    return true;
}
