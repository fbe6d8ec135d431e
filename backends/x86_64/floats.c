/* Floats: float and double by SSE2, half through float, and fp128 by the compiler's runtime. */
#include "backends/x86_64/selector.h"

static uint8_t size_of(Scalar x) { return (uint8_t)(x.width / 8); }

static MirOperand pooled(Selector *s, Scalar x) {
    Routine *routine = s->routine;
    PooledFloat wanted = {(uint64_t)x.words[0].number & low_mask(x.width), size_of(x)};
    uint32_t i = 0;
    while (i < routine->pool.count &&
           (routine->pool.items[i].bits != wanted.bits || routine->pool.items[i].size != wanted.size))
        i++;
    if (i == routine->pool.count) VEC_PUSH(s->arena, &routine->pool, wanted);
    return (MirOperand){.kind = MIR_MEMORY, .size = wanted.size, .symbol = routine_label(routine, "CPI", i)};
}

void float_move(Selector *s, Scalar x, Reg to) {
    if (x.words[0].kind == WORD_REGISTER)
        put_copy(s, x.words[0].reg, to, size_of(x));
    else if ((uint64_t)x.words[0].number & low_mask(x.width))
        put2(s, I_MOVS, pooled(s, x), in_register(to, size_of(x)));
    else
        put1(s, I_CLEAR_VECTOR, in_register(to, size_of(x)));
}

static MirOperand float_copy(Selector *s, Scalar x) {
    Reg copy = new_vector(s);
    float_move(s, x, copy);
    return in_register(copy, size_of(x));
}

MirOperand float_in_register(Selector *s, Scalar x) {
    return x.words[0].kind == WORD_REGISTER ? in_register(x.words[0].reg, size_of(x)) : float_copy(s, x);
}

static Scalar held_in(Selector *s, Scalar shape, MirOperand place) {
    return scalar_of_word(s, shape.kind, shape.width, register_word(place.reg, 0));
}

Scalar reinterpret(Selector *s, Scalar x, TypeKind kind) {
    Scalar result = {kind, x.width, x.words};
    if (is_in_vector_bank(x) == is_in_vector_bank(result) || is_number(x)) return result;
    MirOperand from = word_in_register(s, x.words[0], size_of(x));
    MirOperand to = in_register(is_in_vector_bank(x) ? new_general(s) : new_vector(s), from.size);
    put2(s, from.size == 4 ? I_MOVD : I_MOVQ, from, to);
    return held_in(s, result, to);
}

Scalar float_number(Selector *s, TypeKind kind, double number) {
    union {
        double wide;
        float narrow;
        int64_t bits;
    } both = {.bits = 0};
    if (kind == TYPE_FLOAT)
        both.narrow = (float)number;
    else
        both.wide = number;
    return scalar_of_word(s, kind, kind == TYPE_FLOAT ? 32 : 64, number_word(both.bits));
}

/* How the runtime's functions name a type. */
static const char *mode_of(Scalar x) {
    static const char *const modes[] = {[TYPE_HALF] = "hf",
                                        [TYPE_BFLOAT] = "bf",
                                        [TYPE_FLOAT] = "sf",
                                        [TYPE_DOUBLE] = "df",
                                        [TYPE_FP128] = "tf"};
    return x.kind != TYPE_INTEGER ? modes[x.kind] : x.width > WORD_BITS ? "ti" : "di";
}

static bool is_short_float(Scalar x) { return x.kind == TYPE_HALF || x.kind == TYPE_BFLOAT; }

static Scalar change_format(Selector *s, Scalar from, Scalar to) {
    if (from.kind == to.kind) return from;
    if (is_in_vector_bank(from) && is_in_vector_bank(to)) {
        MirOperand result = in_register(new_vector(s), size_of(to));
        put2(s, to.kind == TYPE_DOUBLE ? I_CVTSS2SD : I_CVTSD2SS, float_in_register(s, from), result);
        return held_in(s, to, result);
    }
    if (from.kind == TYPE_BFLOAT) {
        Scalar bits = int_with(s, OP_SHL, int_resize(s, reinterpret(s, from, TYPE_INTEGER), 32, false), 16);
        return change_format(s, reinterpret(s, bits, TYPE_FLOAT), to);
    }
    if (from.kind == TYPE_HALF && to.kind != TYPE_FLOAT)
        return change_format(s, change_format(s, from, scalar_zero(s, TYPE_FLOAT, 32)), to);
    const char *name = arena_printf(s->arena, "__%s%s%s2", to.width > from.width ? "extend" : "trunc",
                                    mode_of(from), mode_of(to));
    return call_library(s, name, to, &from, 1);
}

static Scalar promoted(Selector *s, Scalar x) {
    return is_short_float(x) ? change_format(s, x, scalar_zero(s, TYPE_FLOAT, 32)) : x;
}

Scalar float_library(Selector *s, const char *name, Scalar result, const Scalar *arguments, uint32_t count) {
    Scalar *passed = NEW_ARRAY(s->arena, Scalar, count);
    for (uint32_t i = 0; i < count; i++) passed[i] = promoted(s, arguments[i]);
    const char *suffix = passed[0].kind == TYPE_FLOAT ? "f" : passed[0].kind == TYPE_FP128 ? "f128" : "";
    name = arena_printf(s->arena, name[0] == '_' ? "%s%s2" : "%s%s", name,
                        name[0] == '_' ? mode_of(passed[0]) : suffix);
    if (result.kind == TYPE_INTEGER) return call_library(s, name, result, passed, count);
    return change_format(s, call_library(s, name, passed[0], passed, count), result);
}

Scalar float_instruction(Selector *s, Mnemonic mnemonic, Scalar a, Scalar b) {
    MirOperand source = float_in_register(s, b), result = float_copy(s, a);
    put2(s, mnemonic, source, result);
    return held_in(s, a, result);
}

Scalar float_arithmetic(Selector *s, Opcode opcode, Scalar a, Scalar b) {
    static const struct {
        Mnemonic mnemonic;
        const char *helper;
    } rows[OP_COUNT] = {[OP_FADD] = {I_ADDS, "__addtf3"},
                        [OP_FSUB] = {I_SUBS, "__subtf3"},
                        [OP_FMUL] = {I_MULS, "__multf3"},
                        [OP_FDIV] = {I_DIVS, "__divtf3"}};
    if (opcode == OP_FREM) return float_library(s, "fmod", a, (Scalar[]){a, b}, 2);
    if (a.kind == TYPE_FP128) return call_library(s, rows[opcode].helper, a, (Scalar[]){a, b}, 2);
    Scalar left = promoted(s, a), right = promoted(s, b);
    return change_format(s, float_instruction(s, rows[opcode].mnemonic, left, right), a);
}

Scalar float_negate(Selector *s, Scalar a) {
    Scalar sign = int_of_bits(s, bits_signed_min(s->arena, a.width));
    return reinterpret(s, int_binary(s, OP_XOR, reinterpret(s, a, TYPE_INTEGER), sign), a.kind);
}

/* The bits of a predicate stand for equal, greater, less and unordered. */
static FlagTest compare_quadruple(Selector *s, Predicate predicate, Scalar a, Scalar b) {
    Scalar zero = int_number(s, 32, 0);
    Scalar order = call_library(s, "__letf2", zero, (Scalar[]){a, b}, 2);
    Scalar unordered = call_library(s, "__unordtf2", zero, (Scalar[]){a, b}, 2);
    Scalar bit =
        choose_if(s, int_compare(s, PREDICATE_SLT, order, zero), int_number(s, 32, 4), int_number(s, 32, 2));
    bit = choose_if(s, int_compare(s, PREDICATE_EQ, order, zero), int_number(s, 32, 1), bit);
    bit = choose_if(s, int_compare(s, PREDICATE_NE, unordered, zero), int_number(s, 32, 8), bit);
    return int_compare(s, PREDICATE_NE, int_with(s, OP_AND, bit, predicate), zero);
}

FlagTest float_compare(Selector *s, Predicate predicate, Scalar a, Scalar b) {
    /* clang-format off */
    static const struct {
        FlagTest test;
        bool swaps;
    } rows[PREDICATE_TRUE] = {
        [PREDICATE_OEQ] = {IF_E_AND_NP, false}, [PREDICATE_FUNE] = {IF_NE_OR_P, false},
        [PREDICATE_OGT] = {IF_A, false},        [PREDICATE_FULE] = {IF_BE, false},
        [PREDICATE_OGE] = {IF_AE, false},       [PREDICATE_FULT] = {IF_B, false},
        [PREDICATE_OLT] = {IF_A, true},         [PREDICATE_FUGE] = {IF_BE, true},
        [PREDICATE_OLE] = {IF_AE, true},        [PREDICATE_FUGT] = {IF_B, true},
        [PREDICATE_ONE] = {IF_NE, false},       [PREDICATE_FUEQ] = {IF_E, false},
        [PREDICATE_ORD] = {IF_NP, false},       [PREDICATE_UNO] = {IF_P, false},
    };
    /* clang-format on */
    if (predicate == PREDICATE_FALSE || predicate == PREDICATE_TRUE)
        return test_bit(s, int_number(s, 1, predicate == PREDICATE_TRUE));
    if (a.kind == TYPE_FP128) return compare_quadruple(s, predicate, a, b);
    Scalar left = promoted(s, rows[predicate].swaps ? b : a),
           right = promoted(s, rows[predicate].swaps ? a : b);
    MirOperand source = float_in_register(s, right);
    put2(s, I_UCOMIS, source, float_in_register(s, left));
    return rows[predicate].test;
}

static Scalar from_signed(Selector *s, Scalar from, Scalar to) {
    MirOperand source = word_in_register(s, from.words[0], size_of(from));
    /* Clearing it first keeps the instruction from waiting for the register's last value. */
    MirOperand result = float_copy(s, scalar_zero(s, to.kind, to.width));
    put2(s, to.kind == TYPE_FLOAT ? I_CVTSI2SS : I_CVTSI2SD, source, result);
    return held_in(s, to, result);
}

static Scalar from_integer(Selector *s, bool is_signed, Scalar from, Scalar to) {
    /* An integer that a double would round is too large for a half anyway. */
    if (is_short_float(to))
        return change_format(s, from_integer(s, is_signed, from, scalar_zero(s, TYPE_DOUBLE, 64)), to);
    if (from.width > WORD_BITS || to.kind == TYPE_FP128) {
        from = int_resize(s, from, word_count(from) * WORD_BITS, is_signed);
        const char *name =
            arena_printf(s->arena, "__float%s%s%s", is_signed ? "" : "un", mode_of(from), mode_of(to));
        return call_library(s, name, to, &from, 1);
    }
    if (is_signed || from.width < WORD_BITS)
        return from_signed(s, int_resize(s, from, operation_size(from.width + !is_signed) * 8u, is_signed),
                           to);
    /* Halving keeps the lost bit, so that the sum of the halves rounds as the whole would. */
    Scalar odd = int_with(s, OP_AND, from, 1), zero = int_number(s, WORD_BITS, 0);
    Scalar half = from_signed(s, int_binary(s, OP_OR, int_with(s, OP_LSHR, from, 1), odd), to);
    Scalar large = float_arithmetic(s, OP_FADD, half, half), small = from_signed(s, from, to);
    return choose_if(s, int_compare(s, PREDICATE_SLT, from, zero), large, small);
}

static Scalar to_signed(Selector *s, Scalar from, uint8_t size) {
    MirOperand result = in_register(new_general(s), size);
    put2(s, from.kind == TYPE_FLOAT ? I_CVTTSS2SI : I_CVTTSD2SI, float_in_register(s, from), result);
    return int_of_word(s, size * 8u, word_written(result));
}

static Scalar to_integer(Selector *s, bool is_signed, Scalar from, uint32_t width) {
    if (width > WORD_BITS || from.kind == TYPE_FP128) {
        Scalar to = scalar_zero(s, TYPE_INTEGER, bits_word_count(width) * WORD_BITS);
        const char *name =
            arena_printf(s->arena, "__fix%s%s%s", is_signed ? "" : "uns", mode_of(from), mode_of(to));
        return call_library(s, name, to, &from, 1);
    }
    if (is_signed || width < WORD_BITS) return to_signed(s, from, operation_size(width + !is_signed));
    /* What is too large converts to the sign bit alone. */
    Scalar small = to_signed(s, from, 8);
    Scalar excess = to_signed(s, float_arithmetic(s, OP_FSUB, from, float_number(s, from.kind, 0x1p63)), 8);
    return int_binary(s, OP_OR, int_binary(s, OP_AND, int_with(s, OP_ASHR, small, WORD_BITS - 1), excess),
                      small);
}

Scalar float_convert(Selector *s, Opcode opcode, Scalar from, Scalar to) {
    if (opcode == OP_FPEXT || opcode == OP_FPTRUNC) return change_format(s, from, to);
    if (from.width > 2 * WORD_BITS || to.width > 2 * WORD_BITS ||
        (to.kind == TYPE_BFLOAT && from.width > 32)) {
        cannot_lower(s, "a conversion between a float and so wide an integer");
        return to;
    }
    if (to.kind != TYPE_INTEGER) return from_integer(s, opcode == OP_SITOFP, from, to);
    return int_resize(s, to_integer(s, opcode == OP_FPTOSI, promoted(s, from), to.width), to.width, false);
}
