/* semantics/encoder/float_algebra.c: under `reassoc` the source may compute any expression that is
 * algebraically equal to its own. So where the target has one, the source takes its value. Two rational
 * functions are taken as equal if they agree at a pseudo-random point modulo a prime of 64 bits. Different
 * ones of degree d do so with a chance of about d / 2^64. */
#include "semantics/encoder/float_notes.h"
#include "smt/operation.h"
#include "smt/wide.h"

#define PRIME UINT64_C(0xffffffffffffffc5)
enum { DEEPEST_KEY = 256, FLAGS_POISONING = FLAG_NNAN | FLAG_NINF };

typedef struct Formula {
    uint64_t residue;
    Flags on_all, on_any; /* of its operations */
    SymLane value;        /* with the poison that its own flags make */
    const Instruction *inst;
    const struct Formula *earlier; /* of the same residue */
} Formula;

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

static uint64_t scrambled(uint64_t key) { return random_next(&(Random){key}) % PRIME; }

/* Equal for the uses of one value, which differ in their choices for undef. */
static uint64_t key_of(Encoder *e, Term term, uint32_t depth) {
    IntMap *keys = &float_notes(e)->keys;
    TermNode node = term_node(e->terms, term);
    if (!(node.marks & MARK_OPEN) || depth == DEEPEST_KEY) return scrambled(term.id);
    uint64_t key = intmap_get(keys, term.id), operands = 0;
    if (key) return key;
    for (uint32_t i = 0; i < node.operand_count; i++)
        operands +=
            scrambled(key_of(e, node.operands[i], depth + 1) + (operation_commutes(node.kind) ? 0 : i));
    const SymChoice *choice = world_choice(e->world, term);
    key = hash_combine(hash_combine(pair_key(node.kind, node.width), choice ? choice->family : node.detail),
                       operands) |
          1;
    intmap_put(e->arena, keys, term.id, key);
    return key;
}

static Float number_of(Encoder *e, const Type *scalar, SymLane lane) {
    return fp_without_nan(e->terms, float_of_bits(e, scalar, lane.bits));
}

static uint64_t key_of_float(Encoder *e, Float number) {
    return hash_combine(key_of(e, number.bits, 0), number.format.precision);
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

static void offer(Encoder *e, IntMap *by_residue, const Type *scalar, Formula formula) {
    uint64_t key = hash_combine(formula.residue, scalar->kind);
    formula.earlier = intmap_get_pointer(by_residue, key);
    intmap_put_pointer(e->arena, by_residue, key, arena_copy(e->arena, &formula, 1, sizeof formula));
}

/* A value that no operation with `reassoc` gave is a variable. */
static Formula formula_of(Encoder *e, const Type *scalar, SymLane lane) {
    FloatNotes *notes = float_notes(e);
    Float number = number_of(e, scalar, lane);
    uint64_t key = key_of_float(e, number);
    Formula variable = {.on_all = FLAGS_FAST_MATH, .value = plain_lane(e, scalar, lane.bits)};
    if (residue_of_constant(e->terms, number, &variable.residue)) return variable;
    const Formula *known = intmap_get_pointer(&notes->formulas[e->side], key);
    if (known) return *known;
    variable.residue = scrambled(key);
    if (e->side == SIDE_SOURCE) offer(e, &notes->variables, scalar, variable);
    return variable;
}

/* A function for which f(-x) = 1 / f(x). */
static uint64_t exponential(Intrinsic which, uint64_t base, uint64_t exponent) {
    bool is_inverse = negation(exponent) < exponent;
    uint64_t value =
        scrambled(hash_combine(hash_combine(which, base), is_inverse ? negation(exponent) : exponent));
    return is_inverse ? power(value, -1) : value;
}

static bool small_integer(uint64_t residue, int64_t *integer) {
    enum { LARGEST_POWER = 1 << 10 };
    *integer = residue <= LARGEST_POWER ? (int64_t)residue : -(int64_t)(negation(residue) & INT64_MAX);
    return residue <= LARGEST_POWER || negation(residue) <= LARGEST_POWER;
}

/* False for an operation that is no rational function. */
static bool residue_of(const Algebra *a, const uint64_t *x, uint64_t *result) {
    int64_t exponent;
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
    case INTRINSIC_POWI:
        *result =
            small_integer(x[1], &exponent) ? power(x[0], exponent) : exponential(INTRINSIC_POW, x[0], x[1]);
        return x[0] != 0;
    default: return false;
    }
}

static uint64_t residue_of_integer(Encoder *e, Term integer) {
    Bits bits;
    if (term_width(e->terms, integer) > 64 || !term_is_constant(e->terms, integer, &bits))
        return scrambled(key_of(e, integer, 0));
    return bits_is_negative(bits) ? negation(-(uint64_t)bits_to_i64(bits)) : bits.word;
}

static bool build_formula(FloatStep *step, const Algebra *a, Formula *formula) {
    Encoder *e = step->e;
    uint64_t residues[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < a->count; i++) {
        if (i && a->intrinsic == INTRINSIC_POWI) {
            residues[i] = residue_of_integer(e, a->operands[i].bits);
            continue;
        }
        Formula operand = formula_of(e, a->scalar, a->operands[i]);
        residues[i] = operand.residue;
        formula->on_all &= operand.on_all;
        formula->on_any |= operand.on_any;
        formula->value = poisoned_if(e, formula->value, operand.value.poison);
    }
    return residue_of(a, residues, &formula->residue);
}

/* The target's last that is equal, or its namesake. */
static const Formula *counterpart(Encoder *e, const Type *scalar, const Formula *own) {
    const Formula *best = NULL;
    uint64_t key = hash_combine(own->residue, scalar->kind);
    for (const Formula *other = intmap_get_pointer(&float_notes(e)->offers, key); other;
         other = other->earlier) {
        if (other->on_any & FLAG_NSZ & ~own->on_any) continue;
        if (str_equal(other->inst->value.name, own->inst->value.name)) return other;
        if (!best) best = other;
    }
    return best ? best : intmap_get_pointer(&float_notes(e)->variables, key);
}

static SymLane rewritten(Encoder *e, const Type *scalar, const Formula *own, SymLane result) {
    const Formula *other = counterpart(e, scalar, own);
    int64_t integer;
    if (other) {
        SymLane value = used_again(e, single_lane(e, other->value)).lanes[0];
        result.bits = value.bits;
        /* Without a NaN of its own, the target's value is one only as poison. */
        return other->on_any & FLAGS_POISONING & ~own->on_all ? (SymLane){0}
                                                              : poisoned_if(e, result, value.poison);
    }
    if (!small_integer(own->residue, &integer)) return (SymLane){0};
    result.bits = bits_of_float(
        e, scalar, fp_of_integer(e->terms, term_i64(e->terms, 64, integer), true, format_of(scalar)));
    return result;
}

SymLane under_algebra(FloatStep *step, const Algebra *a, SymLane result) {
    Encoder *e = step->e;
    if (!(float_notes(e)->on_any & FLAG_REASSOC)) return result;
    Flags flags = step->inst->flags & FLAGS_FAST_MATH;
    bool is_exact = a->opcode == OP_FNEG;
    Formula formula = {.on_all = is_exact ? FLAGS_FAST_MATH : flags,
                       .on_any = flags,
                       .value = {result.bits, step->poison_of_flags, NO_TERM},
                       .inst = step->inst};
    if (!build_formula(step, a, &formula)) return result;
    if (e->side == SIDE_TARGET) offer(e, &float_notes(e)->offers, a->scalar, formula);
    if (!is_exact && !(flags & FLAG_REASSOC)) return result;
    if (e->side == SIDE_SOURCE && (flags | formula.on_any) & FLAG_REASSOC) {
        SymLane other = rewritten(e, a->scalar, &formula, result);
        if (other.bits.id) result = other;
    }
    intmap_put_pointer(e->arena, &float_notes(e)->formulas[e->side],
                       key_of_float(e, number_of(e, a->scalar, result)),
                       arena_copy(e->arena, &formula, 1, sizeof formula));
    return result;
}
