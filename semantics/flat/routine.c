/* semantics/flat/routine.c: the library routines that stand for an instruction or an intrinsic. */
#include "semantics/flat/internal.h"

typedef struct {
    Routine routine;
    Opcode opcode;
    Intrinsic intrinsic;
} RoutineRow;

/* clang-format off */
#define LIBM_OF(name, count, opcode, intrinsic) \
    {{name, true, true, count, 64, 64}, opcode, intrinsic}, {{name "f", true, true, count, 32, 32}, opcode, intrinsic}
#define LIBM(name, count, intrinsic) LIBM_OF(name, count, OP_CALL, INTRINSIC_##intrinsic)
#define LIBM_TO_LONG(name, intrinsic) \
    {{name, true, false, 1, 64, 64}, OP_CALL, INTRINSIC_##intrinsic}, \
    {{name "f", true, false, 1, 32, 64}, OP_CALL, INTRINSIC_##intrinsic}
#define WIDE(name, is_float, opcode) {{name, is_float, is_float, 2, 128, 128}, OP_##opcode, INTRINSIC_NONE}
#define RESIZE(name, from, to) {{name, true, true, 1, from, to}, (from) < (to) ? OP_FPEXT : OP_FPTRUNC, INTRINSIC_NONE}
#define CONVERSIONS(floating, float_width, integer, integer_width) \
    {{"__fix" floating integer, true, false, 1, float_width, integer_width}, OP_FPTOSI, INTRINSIC_NONE}, \
    {{"__fixuns" floating integer, true, false, 1, float_width, integer_width}, OP_FPTOUI, INTRINSIC_NONE}, \
    {{"__float" integer floating, false, true, 1, integer_width, float_width}, OP_SITOFP, INTRINSIC_NONE}, \
    {{"__floatun" integer floating, false, true, 1, integer_width, float_width}, OP_UITOFP, INTRINSIC_NONE}

static const RoutineRow rows[] = {
    LIBM_OF("fmod", 2, OP_FREM, INTRINSIC_NONE), LIBM("sqrt", 1, SQRT), LIBM("fma", 3, FMA),
    LIBM("fmin", 2, MINNUM), LIBM("fmax", 2, MAXNUM),
    LIBM("floor", 1, FLOOR), LIBM("ceil", 1, CEIL), LIBM("trunc", 1, FTRUNC), LIBM("rint", 1, RINT),
    LIBM("nearbyint", 1, NEARBYINT), LIBM("round", 1, ROUND), LIBM("roundeven", 1, ROUNDEVEN),
    LIBM_TO_LONG("llround", LLROUND), LIBM_TO_LONG("llrint", LLRINT),
    LIBM_TO_LONG("lround", LROUND), LIBM_TO_LONG("lrint", LRINT),
    LIBM("pow", 2, POW), LIBM("sin", 1, SIN), LIBM("cos", 1, COS), LIBM("tan", 1, TAN), LIBM("asin", 1, ASIN),
    LIBM("acos", 1, ACOS), LIBM("atan", 1, ATAN), LIBM("atan2", 2, ATAN2), LIBM("sinh", 1, SINH),
    LIBM("cosh", 1, COSH), LIBM("tanh", 1, TANH), LIBM("exp", 1, EXP), LIBM("exp2", 1, EXP2),
    LIBM("exp10", 1, EXP10), LIBM("log", 1, LOG), LIBM("log2", 1, LOG2), LIBM("log10", 1, LOG10),
    WIDE("__udivti3", false, UDIV), WIDE("__divti3", false, SDIV),
    WIDE("__umodti3", false, UREM), WIDE("__modti3", false, SREM),
    WIDE("__addtf3", true, FADD), WIDE("__subtf3", true, FSUB),
    WIDE("__multf3", true, FMUL), WIDE("__divtf3", true, FDIV),
    RESIZE("__extendhfsf2", 16, 32), RESIZE("__extendsftf2", 32, 128), RESIZE("__extenddftf2", 64, 128),
    RESIZE("__truncsfhf2", 32, 16), RESIZE("__truncdfhf2", 64, 16), RESIZE("__trunctfhf2", 128, 16),
    RESIZE("__trunctfsf2", 128, 32), RESIZE("__trunctfdf2", 128, 64),
    CONVERSIONS("hf", 16, "ti", 128),
    CONVERSIONS("sf", 32, "ti", 128), CONVERSIONS("df", 64, "ti", 128), CONVERSIONS("tf", 128, "ti", 128),
    CONVERSIONS("tf", 128, "di", 64), CONVERSIONS("tf", 128, "si", 32),
};
/* clang-format on */

const Routine *routine_named(Str name) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (str_equal(name, str_of(rows[i].routine.name))) return &rows[i].routine;
    return NULL;
}

bool routine_stands_for(const Routine *routine, const Instruction *inst) {
    const RoutineRow *row = (const RoutineRow *)routine;
    return inst->opcode == row->opcode && inst_intrinsic(inst) == row->intrinsic;
}

static FloatFormat format_of_width(uint32_t width) {
    TypeKind kind = width == 16   ? TYPE_HALF
                    : width == 32 ? TYPE_FLOAT
                    : width == 64 ? TYPE_DOUBLE
                                  : TYPE_FP128;
    return format_of(&(Type){.kind = kind});
}

Term routine_result(Terms *terms, const Routine *routine, const Term *arguments, Term *is_defined) {
    const RoutineRow *row = (const RoutineRow *)routine;
    if (op_info[row->opcode].form == FORM_BINARY) {
        *is_defined = division_is_defined(terms, row->opcode, arguments[0], arguments[1]);
        return divided(terms, row->opcode, arguments[0], arguments[1]);
    }
    *is_defined = term_bool(terms, true);
    Term operands[MAX_OPERANDS] = {0};
    memcpy(operands, arguments, routine->argument_count * sizeof *operands);
    NumberOperation operation = {row->opcode, row->intrinsic, format_of_width(routine->argument_width),
                                 format_of_width(routine->result_width), routine->result_width};
    return number_computed(terms, operation, operands);
}
