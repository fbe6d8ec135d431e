/* semantics/encoder/float_algebra.c: under `reassoc` the source may compute any expression that is
 * algebraically equal to its own, the target's among them. So for a proof, all equal expressions are one
 * unknown value. Two rational functions are taken as equal if they agree at a pseudo-random point modulo a
 * prime of 64 bits. Different ones of degree d do so with a chance of about d / 2^64. */
#include "semantics/encoder/float_notes.h"
#include "smt/wide.h"

#define PRIME UINT64_C(0xffffffffffffffc5)

/* What stands for the expressions of one residue, or of its negation. */
typedef struct {
    uint64_t residue;
    Term bits;
    bool is_variable;  /* it is no unknown, but a value that the expressions are built from */
    bool is_in_source; /* as the result of an operation with `reassoc` */
} Representative;

static uint64_t sum(uint64_t a, uint64_t b) { return (uint64_t)(((Wide)a + b) % PRIME); }
static uint64_t product(uint64_t a, uint64_t b) { return (uint64_t)((Wide)a * b % PRIME); }
static uint64_t negation(uint64_t a) { return a ? PRIME - a : 0; }

static uint64_t power(uint64_t base, int64_t exponent) {
    uint64_t result = 1;
    for (uint64_t rest = exponent < 0 ? PRIME - 1 + (uint64_t)exponent : (uint64_t)exponent; rest;
         rest /= 2) {
        if (rest % 2) result = product(result, base);
        base = product(base, base);
    }
    return result;
}

static Float number_of(Encoder *e, const Type *scalar, SymLane lane) {
    return fp_without_nan(e->terms, float_of_bits(e, scalar, lane.bits));
}

static uint64_t key_of_float(Encoder *e, Float number) {
    return hash_combine(value_key(e, number.bits, 0), number.format.precision);
}

/* A constant that is a small fraction, rounded, stands for that fraction: it is what folding 1 / 3 gives. */
static bool residue_of_fraction(Wide significand, int64_t exponent, uint64_t *residue) {
    enum { SHORTEST_ROUNDED = 16, LARGEST_TERM = 1000, MOST_PLACES = 100 };
    uint32_t length = bit_length(significand);
    if (exponent >= 0 || exponent < -MOST_PLACES || length > 64 ||
        length < wide_trailing_zeros(significand) + SHORTEST_ROUNDED)
        return false;
    Wide unit = (Wide)1 << -exponent;
    for (uint64_t denominator = 3; denominator <= LARGEST_TERM; denominator++) {
        Wide scaled = significand * denominator, numerator = (scaled + unit / 2) >> -exponent;
        if (numerator > LARGEST_TERM) break;
        if (2 * (larger(scaled, numerator * unit) - smaller(scaled, numerator * unit)) >= denominator)
            continue;
        *residue = product((uint64_t)numerator, power(denominator, -1));
        return true;
    }
    return false;
}

static bool residue_of_constant(Terms *t, Float a, uint64_t *residue) {
    Bits bits;
    if (!term_is_constant(t, a.bits, &bits)) return false;
    uint32_t places = a.format.precision - 1;
    int64_t biased = (int64_t)(wide_of(bits) >> places & wide_mask(a.format.exponent_width));
    Wide significand = (wide_of(bits) & wide_mask(places)) | (Wide)(biased != 0) << places;
    int64_t exponent = (biased ? biased : 1) - format_bias(a.format) - places;
    if (!residue_of_fraction(significand, exponent, residue))
        *residue = product((uint64_t)(significand % PRIME), power(2, exponent));
    if (bits_is_negative(bits)) *residue = negation(*residue);
    return biased <= 2 * (int64_t)format_bias(a.format);
}

static Representative *representative(Encoder *e, const Type *scalar, uint64_t residue) {
    IntMap *all = &float_notes(e)->by_residue;
    uint64_t key = hash_combine((uint64_t)smaller(residue, negation(residue)), scalar->kind);
    Representative *found = intmap_get_pointer(all, key);
    if (!found) intmap_put_pointer(e->arena, all, key, found = NEW(e->arena, Representative));
    return found;
}

/* A value that no operation with `reassoc` gave is a variable. */
static uint64_t residue_of_operand(Encoder *e, const Type *scalar, SymLane lane) {
    Float number = number_of(e, scalar, lane);
    uint64_t residue, key = key_of_float(e, number);
    if (residue_of_constant(e->terms, number, &residue)) return residue;
    residue = intmap_get(&float_notes(e)->residues, key);
    if (residue) return residue - 1;
    residue = scrambled(key) % PRIME;
    Representative *own = representative(e, scalar, residue);
    own->residue = residue;
    own->bits = lane.bits;
    own->is_variable = true;
    return residue;
}

/* A function for which f(-x) = 1 / f(x). */
static uint64_t exponential(Intrinsic which, uint64_t base, uint64_t exponent) {
    bool is_inverse = negation(exponent) < exponent;
    uint64_t value =
        scrambled(hash_combine(hash_combine(which, base), is_inverse ? negation(exponent) : exponent)) %
        PRIME;
    return is_inverse ? power(value, -1) : value;
}

static bool small_integer(uint64_t residue, int64_t *integer) {
    enum { LARGEST_POWER = 1 << 10 };
    *integer = residue <= LARGEST_POWER ? (int64_t)residue : -(int64_t)(negation(residue) & INT64_MAX);
    return residue <= LARGEST_POWER || negation(residue) <= LARGEST_POWER;
}

/* A power of ten or of a power of two is exp10 or exp2. A half power is left to be a root. */
static bool residue_of_power(const uint64_t *x, uint64_t *result) {
    enum { LARGEST_LOGARITHM = 32 };
    int64_t exponent;
    if (small_integer(x[1], &exponent)) {
        *result = power(x[0], exponent);
        return x[0] != 0;
    }
    *result = x[0] == 10 ? exponential(INTRINSIC_EXP10, 0, x[1]) : exponential(INTRINSIC_POW, x[0], x[1]);
    for (uint64_t n = 1; n <= LARGEST_LOGARITHM; n++) {
        uint64_t base = (uint64_t)1 << n;
        if (x[0] == base || product(x[0], base) == 1)
            *result = exponential(INTRINSIC_EXP2, 0, product(x[1], x[0] == base ? n : negation(n)));
    }
    uint64_t twice = sum(x[1], x[1]);
    return x[0] != 0 && twice != 1 && twice != negation(1);
}

/* False for an operation that is no rational function. */
static bool residue_of(const Algebra *a, const uint64_t *x, uint64_t *result) {
    switch (a->opcode) {
    case OP_FNEG: *result = negation(x[0]); return true;
    case OP_FADD: *result = sum(x[0], x[1]); return true;
    case OP_FSUB: *result = sum(x[0], negation(x[1])); return true;
    case OP_FMUL: *result = product(x[0], x[1]); return true;
    case OP_FDIV: *result = product(x[0], power(x[1], -1)); return x[1] != 0;
    default: break;
    }
    switch (a->intrinsic) {
    case INTRINSIC_FMA:
    case INTRINSIC_FMULADD: *result = sum(product(x[0], x[1]), x[2]); return true;
    case INTRINSIC_EXP:
    case INTRINSIC_EXP2:
    case INTRINSIC_EXP10: *result = exponential(a->intrinsic, 0, x[0]); return true;
    case INTRINSIC_POW:
    case INTRINSIC_POWI: return residue_of_power(x, result);
    default: return false;
    }
}

static uint64_t residue_of_integer(Encoder *e, Term integer) {
    Bits bits;
    if (term_width(e->terms, integer) > 64 || !term_is_constant(e->terms, integer, &bits))
        return scrambled(value_key(e, integer, 0)) % PRIME;
    return bits_is_negative(bits) ? negation(-(uint64_t)bits_to_i64(bits)) : bits.word;
}

static bool find_residue(Encoder *e, const Algebra *a, uint64_t *residue) {
    uint64_t operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < a->count; i++)
        operands[i] = i && a->intrinsic == INTRINSIC_POWI ? residue_of_integer(e, a->operands[i].bits)
                                                          : residue_of_operand(e, a->scalar, a->operands[i]);
    return residue_of(a, operands, residue);
}

/* NO_TERM if the operation must keep its exact result. Only the source may simplify to a variable or a
 * number, and the target where it is known to have done so. */
static Term representing(FloatStep *step, const Type *scalar, uint64_t residue) {
    Encoder *e = step->e;
    Terms *t = e->terms;
    Representative *own = representative(e, scalar, residue);
    int64_t integer;
    bool is_number = small_integer(residue, &integer);
    own->is_in_source |= e->side == SIDE_SOURCE;
    if ((is_number || own->is_variable) && !own->is_in_source) return NO_TERM;
    if (is_number)
        return bits_of_float(e, scalar, fp_of_integer(t, term_i64(t, 64, integer), true, format_of(scalar)));
    if (!own->bits.id) {
        own->residue = residue;
        own->bits = term_variable(t, "reassociated", scalar->width, 0);
    }
    Term bits = used_again(e, single_lane(e, plain_lane(e, scalar, own->bits))).lanes[0].bits;
    if (residue == own->residue) return bits;
    return term_concat(t, term_not(t, term_is_negative(t, bits)),
                       term_extract(t, bits, 0, scalar->width - 1));
}

/* The unknown stands for the target's result only if the source could give a zero the same signs. */
static bool keeps_exact_result(FloatStep *step) {
    Encoder *e = step->e;
    return step->inst->opcode == OP_FNEG ||
           (e->side == SIDE_TARGET && step->inst->flags & FLAG_NSZ & ~earned_flags(e, step->inst));
}

/* Flags that all the source's operations have make poison in any order in which it computes. */
static bool is_poison_as_in_source(FloatStep *step) {
    Flags flags = step->inst->flags;
    return step->e->side == SIDE_TARGET && flags & FLAG_REASSOC &&
           !(flags & (FLAG_NNAN | FLAG_NINF) & ~float_notes(step->e)->on_all_that_round);
}

SymLane under_algebra(FloatStep *step, const Algebra *a, SymLane result) {
    Encoder *e = step->e;
    if (!e->options->sweeps) return result;
    Flags flags = a->opcode == OP_FNEG ? float_notes(e)->on_any : step->inst->flags;
    bool is_of_literal_undef = step->is_open && !e->options->has_undef_inputs;
    uint64_t residue;
    if (!(flags & FLAG_REASSOC) || is_of_literal_undef || !find_residue(e, a, &residue)) return result;
    Term poison_of_operands = step->poison_of_operands;
    Term bits = keeps_exact_result(step) ? NO_TERM : representing(step, a->scalar, residue);
    if (bits.id) result = with_sign_changed(step, a->scalar, give_bits(step, bits), SIGN_KEPT, NO_TERM);
    if (is_poison_as_in_source(step)) result.poison = poison_of_operands;
    intmap_put(e->arena, &float_notes(e)->residues, key_of_float(e, number_of(e, a->scalar, result)),
               residue + 1);
    return result;
}
