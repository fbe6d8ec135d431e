/* Floating-point instructions and intrinsics. Floats come from integers, and go back to them. */
#include "ir/float_format.h"
#include "semantics/interpreter/float_number.h"
#include "tests/interpreter/random_builder.h"

Bits random_float(Arena *arena, Random *random, TypeKind kind) {
    const FloatFormat *format = float_format(kind);
    uint32_t shape = random_below(random, 24), precision = format->precision;
    Real x = real_of_integer(arena, bits_random_edgy(arena, shape < 8 ? 5 : precision, random), false);
    x.is_negative = random_one_in(random, 2);
    int64_t most = INT64_C(1) << (format->exponent_bits - 1), scale = random_below(random, precision + 4);
    x.exponent = shape < 8 ? -(scale % 3) : -scale;
    if (shape == 19 || shape == 20) x.exponent += 2 - most;
    if (shape == 21) x.exponent += most - 2;
    if (shape == 22) x.kind = REAL_INFINITE;
    if (shape != 23) return real_round(arena, format, x);
    Bits fraction = bits_random_edgy(arena, precision - 1, random);
    return float_nan(arena, format, x.is_negative,
                     bits_is_zero(fraction) ? bits_not(arena, fraction) : fraction);
}

const char *float_literal(Builder *b, TypeKind kind) {
    Bits bits = random_float(b->arena, b->random, kind);
    unsigned long long low = bits_word(bits, 0), high = bits_word(bits, 1);
    if (kind == TYPE_X86_FP80) return arena_printf(b->arena, "0xK%04llX%016llX", high, low);
    if (kind == TYPE_FP128) return arena_printf(b->arena, "0xL%016llX%016llX", low, high);
    if (bits.width == 16) return arena_printf(b->arena, "0x%c%04llX", kind == TYPE_HALF ? 'H' : 'R', low);
    return arena_printf(b->arena, "0x%016llX", (unsigned long long)float_to_double(kind, low));
}

const Sort *float_sort(Builder *b, TypeKind kind, uint32_t lanes) {
    static const char *const names[][2] = {
        [TYPE_HALF] = {"half", "f16"},         [TYPE_BFLOAT] = {"bfloat", "bf16"},
        [TYPE_FLOAT] = {"float", "f32"},       [TYPE_DOUBLE] = {"double", "f64"},
        [TYPE_X86_FP80] = {"x86_fp80", "f80"}, [TYPE_FP128] = {"fp128", "f128"}};
    Sort *sort = NEW(b->arena, Sort);
    *sort = *integer_sort(b, float_format(kind)->width, lanes);
    sort->kind = SORT_FLOAT;
    sort->float_kind = kind;
    sort->text = lanes ? arena_printf(b->arena, "<%u x %s>", lanes, names[kind][0]) : names[kind][0];
    sort->suffix = lanes ? arena_printf(b->arena, "v%u%s", lanes, names[kind][1]) : names[kind][1];
    return sort;
}

static TypeKind any_float_kind(Builder *b, uint32_t lanes) {
    static const TypeKind usual[] = {TYPE_HALF, TYPE_FLOAT, TYPE_FLOAT, TYPE_DOUBLE};
    if (!lanes && has(b, RANDOM_WIDE) && one_in(b, 4)) return one_in(b, 2) ? TYPE_X86_FP80 : TYPE_FP128;
    return has(b, RANDOM_BFLOAT) && one_in(b, 5) ? TYPE_BFLOAT : PICK(b, usual);
}

const Sort *new_float_sort(Builder *b) {
    uint32_t lanes = has(b, RANDOM_VECTORS) && one_in(b, 5) ? any_lanes(b) : 0;
    return float_sort(b, any_float_kind(b, lanes), lanes);
}

const char *fast_math_flags(Builder *b) {
    static const char *const flags[] = {" nnan", " ninf", " nnan ninf", " nsz", " nsz ninf"};
    return one_in(b, 4) ? flags[below(b, has(b, RANDOM_CHOICES) ? COUNT_OF(flags) : 3)] : "";
}

static Operand *from_integers(Builder *b) {
    static const char *const opcodes[] = {"sitofp", "uitofp", "uitofp nneg"};
    Operand *from = any_integers(b);
    const Sort *to = float_sort(b, any_float_kind(b, from->sort->lanes), from->sort->lanes);
    /* LLVM 22 converts a very wide integer that overflows to zero. */
    if (from->sort->width > 128 && has(b, RANDOM_COMPILABLE)) to = float_sort(b, TYPE_DOUBLE, 0);
    if (to->width != from->sort->width || to->float_kind == TYPE_X86_FP80 || one_in(b, 2))
        return emit(b, to, "%s %s to %s", PICK(b, opcodes), typed(from), to->text);
    return emit(b, to, "bitcast %s to %s", typed(from), to->text);
}

static Operand *any_floats(Builder *b) {
    Operand *found = one_in(b, 6) ? NULL : find_value(b, SORT_FLOAT);
    return found ? found : from_integers(b);
}

static void add_arithmetic(Builder *b) {
    static const char *const opcodes[] = {"fadd", "fadd", "fsub", "fmul", "fmul", "fdiv", "frem"};
    const char *flags = fast_math_flags(b);
    Operand *left = any_floats(b);
    if (one_in(b, 8)) {
        emit(b, left->sort, "fneg%s %s", flags, typed(left));
        return;
    }
    Operand *right = operand_of(b, left->sort);
    emit(b, left->sort, "%s%s %s, %s", PICK(b, opcodes), flags, typed(left), bare(right));
}

static void add_comparison(Builder *b) {
    const char *predicate = predicate_spelling(below(b, PREDICATE_EQ)), *flags = fast_math_flags(b);
    Operand *left = any_floats(b), *right = operand_of(b, left->sort);
    emit(b, integer_sort(b, 1, left->sort->lanes), "fcmp%s %s %s, %s", flags, predicate, typed(left),
         bare(right));
}

static void add_resizing(Builder *b) {
    Operand *from = any_floats(b);
    const Sort *to = float_sort(b, any_float_kind(b, from->sort->lanes), from->sort->lanes);
    if (to->width != from->sort->width)
        emit(b, to, "%s%s %s to %s", to->width < from->sort->width ? "fptrunc" : "fpext", fast_math_flags(b),
             typed(from), to->text);
}

static void add_to_integers(Builder *b) {
    static const char *const opcodes[] = {"fptosi", "fptoui"}, *const clamping[] = {"fptosi.sat",
                                                                                    "fptoui.sat"};
    static const char *const rounding[] = {"lround", "llround", "lrint", "llrint"};
    Operand *from = any_floats(b);
    uint32_t kind = below(b, from->sort->lanes ? 4 : 5), lanes = from->sort->lanes;
    const Sort *to = integer_sort(b, kind == 0 ? from->sort->width : kind == 4 ? 64 : any_width(b, 1), lanes);
    /* LLVM 22 lets a lane that does not fit spoil its neighbours. */
    if (kind && lanes && has(b, RANDOM_COMPILABLE)) kind = 3;
    if (kind < 3)
        emit(b, to, "%s %s to %s", kind ? PICK(b, opcodes) : "bitcast", typed(from), to->text);
    else
        emit_overloaded(b, to, kind == 3 ? PICK(b, clamping) : PICK(b, rounding), to, from->sort,
                        ARGUMENTS(from));
}

/* LLVM 22 does not order the zeros in minnum and maxnum, and cannot select the others. */
static bool is_compiled_well(const char *name, const Sort *sort) {
    if (strcmp(name, "minnum") == 0 || strcmp(name, "maxnum") == 0) return false;
    if (strstr(name, "imum")) return sort->width <= 64;
    return strcmp(name, "canonicalize") != 0 || (!sort->lanes && (sort->width == 32 || sort->width == 64));
}

static void add_lanewise(Builder *b) {
    static const struct {
        const char *name;
        uint32_t count;
    } rows[] = {{"fabs", 1},       {"canonicalize", 1}, {"sqrt", 1},      {"floor", 1},   {"ceil", 1},
                {"trunc", 1},      {"rint", 1},         {"nearbyint", 1}, {"round", 1},   {"roundeven", 1},
                {"copysign", 2},   {"minnum", 2},       {"maxnum", 2},    {"minimum", 2}, {"maximum", 2},
                {"minimumnum", 2}, {"maximumnum", 2},   {"fma", 3},       {"fmuladd", 3}};
    uint32_t row = below(b, COUNT_OF(rows) - !has(b, RANDOM_CHOICES));
    Operand *arguments[4] = {any_floats(b)};
    const Sort *sort = arguments[0]->sort;
    if (has(b, RANDOM_COMPILABLE) && !is_compiled_well(rows[row].name, sort)) return;
    for (uint32_t i = 1; i < rows[row].count; i++) arguments[i] = operand_of(b, sort);
    emit_overloaded(b, sort, rows[row].name, sort, NULL, arguments);
}

static void add_dissection(Builder *b) {
    Operand *x = any_floats(b);
    const Sort *exponent = integer_sort(b, 32, x->sort->lanes);
    uint32_t kind = below(b, x->sort->lanes && has(b, RANDOM_COMPILABLE) ? 1 : 3);
    if (kind == 0) {
        Operand *mask = numeral(b, integer_sort(b, 32, 0), below(b, 1024));
        emit_overloaded(b, integer_sort(b, 1, x->sort->lanes), "is.fpclass", x->sort, NULL,
                        ARGUMENTS(x, mask));
    } else if (kind == 1) {
        Operand *scale = tamed(b, "srem", operand_of(b, exponent), 200);
        emit_overloaded(b, x->sort, "ldexp", x->sort, exponent, ARGUMENTS(x, scale));
    } else {
        const Sort *both = struct_sort(b, x->sort, exponent);
        Operand *pair = emit_overloaded(b, both, "frexp", x->sort, exponent, ARGUMENTS(x));
        for (uint32_t i = 0; i < 2; i++) emit(b, both->parts[i], "extractvalue %s, %u", typed(pair), i);
    }
}

static void add_reduction(Builder *b) {
    static const char *const stems[] = {"fadd", "fmul", "fmax", "fmin", "fmaximum", "fminimum"};
    Operand *vector = any_floats(b);
    if (!vector->sort->lanes) return;
    uint32_t row = below(b, COUNT_OF(stems));
    if (has(b, RANDOM_COMPILABLE) && (row == 2 || row == 3)) row += 2;
    const Sort *scalar = float_sort(b, vector->sort->float_kind, 0);
    Operand *arguments[] = {row < 2 ? operand_of(b, scalar) : NULL, vector, NULL};
    emit_overloaded(b, scalar, arena_printf(b->arena, "vector.reduce.%s", stems[row]), vector->sort, NULL,
                    arguments + (row >= 2));
}

const Statement float_statements[] = {
    {add_arithmetic, 50, .features = RANDOM_FLOATS},
    {add_comparison, 12, .features = RANDOM_FLOATS},
    {add_resizing, 12, .features = RANDOM_FLOATS},
    {add_to_integers, 20, .features = RANDOM_FLOATS},
    {add_lanewise, 45, .features = RANDOM_FLOATS},
    {add_dissection, 10, .features = RANDOM_FLOATS},
    {add_reduction, 15, .features = RANDOM_FLOATS | RANDOM_VECTORS},
    {0},
};
