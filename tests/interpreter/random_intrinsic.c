/* Calls of the integer and vector intrinsics. */
#include "tests/interpreter/random_builder.h"

static Operand *immediate(Builder *b, uint32_t width, int64_t value) {
    return numeral(b, integer_sort(b, width, 0), value);
}

static void add_lanewise(Builder *b) {
    /* Of the operands after the first: v a value, s a shift amount, f a flag. */
    static const struct {
        const char *name, *operands;
    } rows[] = {
        {"abs", "f"},      {"ctlz", "f"},     {"cttz", "f"},     {"ctpop", ""},     {"bitreverse", ""},
        {"smax", "v"},     {"smin", "v"},     {"umax", "v"},     {"umin", "v"},     {"clmul", "v"},
        {"sadd.sat", "v"}, {"uadd.sat", "v"}, {"ssub.sat", "v"}, {"usub.sat", "v"}, {"sshl.sat", "s"},
        {"ushl.sat", "s"}, {"fshl", "vv"},    {"fshr", "vv"},    {"expect", "v"},
    };
    uint32_t row = below(b, COUNT_OF(rows));
    Operand *arguments[4] = {strcmp(rows[row].name, "expect") ? any_integers(b) : any_scalar(b)};
    const Sort *sort = arguments[0]->sort;
    for (uint32_t i = 0; rows[row].operands[i]; i++) {
        char kind = rows[row].operands[i];
        Operand *operand = kind == 'f' ? immediate(b, 1, one_in(b, 3)) : operand_of(b, sort);
        /* LLVM 22 cannot compile a funnel shift of more than 128 bits by a variable amount. */
        if (i == 1 && sort->width > 128) operand = numeral(b, sort, below(b, 2 * sort->width));
        arguments[i + 1] = kind == 's' && !one_in(b, 6) ? tamed(b, "urem", operand, sort->width) : operand;
    }
    emit_overloaded(b, sort, rows[row].name, sort, NULL, arguments);
}

static void add_byte_swap(Builder *b) {
    const Sort *sort = new_integer_sort(b);
    sort = integer_sort(b, (sort->width + 15) / 16 * 16, sort->lanes);
    emit_overloaded(b, sort, "bswap", sort, NULL, ARGUMENTS(operand_of(b, sort)));
}

static void add_three_way(Builder *b) {
    Operand *left = any_integers(b), *right = operand_of(b, left->sort);
    const Sort *result = integer_sort(b, 2U << below(b, 5), left->sort->lanes);
    emit_overloaded(b, result, one_in(b, 2) ? "scmp" : "ucmp", result, left->sort, ARGUMENTS(left, right));
}

static void add_with_overflow(Builder *b) {
    static const char *const stems[] = {"sadd", "uadd", "ssub", "usub", "smul", "umul"};
    Operand *left = any_integers(b), *right = operand_of(b, left->sort);
    const Sort *result = struct_sort(b, left->sort, integer_sort(b, 1, left->sort->lanes));
    const char *name = arena_printf(b->arena, "%s.with.overflow", PICK(b, stems));
    Operand *pair = emit_overloaded(b, result, name, left->sort, NULL, ARGUMENTS(left, right));
    for (uint32_t i = 0; i < 2; i++) emit(b, result->parts[i], "extractvalue %s, %u", typed(pair), i);
}

static void add_fixed_point(Builder *b) {
    static const char *const stems[] = {"smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat"};
    const Sort *sort = integer_sort(b, 8U << below(b, 4), 0);
    Operand *left = operand_of(b, sort), *right = operand_of(b, sort);
    Operand *scale = immediate(b, 32, has(b, RANDOM_CHOICES) ? below(b, sort->width) : 0);
    emit_overloaded(b, sort, PICK(b, stems), sort, NULL, ARGUMENTS(left, right, scale));
}

static void add_either_answer(Builder *b) {
    const Sort *answer = integer_sort(b, 1, 0);
    if (one_in(b, 3)) {
        emit_intrinsic(b, answer, "allow.ubsan.check", ARGUMENTS(immediate(b, 8, 1)), "");
        return;
    }
    Operand *operand = any_scalar(b);
    emit_overloaded(b, answer, "is.constant", operand->sort, NULL, ARGUMENTS(operand));
}

static void add_assumption(Builder *b) {
    Operand *left = any_scalar(b), *right = any_constant(b, left->sort);
    Operand *differs = emit(b, integer_sort(b, 1, 0), "icmp ne %s, %s", typed(left), bare(right));
    emit_intrinsic(b, NULL, "assume", ARGUMENTS(differs), "");
}

static void add_reduction(Builder *b) {
    static const char *const stems[] = {"add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"};
    Operand *vector = any_vector(b);
    const char *name = arena_printf(b->arena, "vector.reduce.%s", PICK(b, stems));
    emit_overloaded(b, integer_sort(b, vector->sort->width, 0), name, vector->sort, NULL, ARGUMENTS(vector));
}

static void add_rearrangement(Builder *b) {
    Operand *vector = any_vector(b);
    const Sort *sort = vector->sort, *twice = integer_sort(b, sort->width, 2 * sort->lanes);
    /* LLVM 22 moves the parts through memory as if each lane had whole bytes. */
    if (has(b, RANDOM_COMPILABLE) && (sort->width < 8 || sort->width & (sort->width - 1))) return;
    uint32_t kind = below(b, sort->lanes <= 4 ? 6 : 2);
    Operand *half = immediate(b, 64, below(b, 2) * sort->lanes);
    if (kind == 0) {
        emit_overloaded(b, sort, "vector.reverse", sort, NULL, ARGUMENTS(vector));
    } else if (kind == 1) {
        Operand *other = operand_of(b, sort), *amount = immediate(b, 32, below(b, sort->lanes));
        const char *name = one_in(b, 2) ? "vector.splice.left" : "vector.splice.right";
        emit_overloaded(b, sort, name, sort, NULL, ARGUMENTS(vector, other, amount));
    } else if (kind == 2) {
        emit_overloaded(b, twice, "vector.interleave2", twice, NULL, ARGUMENTS(vector, operand_of(b, sort)));
    } else if (kind == 3) {
        emit_overloaded(b, struct_sort(b, sort, sort), "vector.deinterleave2", twice, NULL,
                        ARGUMENTS(operand_of(b, twice)));
    } else if (kind == 4) {
        emit_overloaded(b, twice, "vector.insert", twice, sort,
                        ARGUMENTS(operand_of(b, twice), vector, half));
    } else {
        emit_overloaded(b, sort, "vector.extract", sort, twice, ARGUMENTS(operand_of(b, twice), half));
    }
}

static void add_lane_counting(Builder *b) {
    uint32_t kind = below(b, 3), lanes = 2U << below(b, 2), width = 8U << below(b, 4);
    const Sort *scalar = integer_sort(b, width, 0), *mask = integer_sort(b, 1, lanes);
    if (kind == 0) {
        const Sort *steps = integer_sort(b, width, lanes);
        emit_overloaded(b, steps, "stepvector", steps, NULL, ARGUMENTS(NULL));
    } else if (kind == 1) {
        Operand *base = operand_of(b, scalar), *end = tamed(b, "add", base, below(b, lanes + 2));
        emit_overloaded(b, mask, "get.active.lane.mask", mask, scalar, ARGUMENTS(base, end));
    } else {
        Operand *vector = operand_of(b, mask), *flag = immediate(b, 1, one_in(b, 3));
        emit_overloaded(b, scalar, "experimental.cttz.elts", scalar, mask, ARGUMENTS(vector, flag));
    }
}

const Statement intrinsic_statements[] = {
    {add_lanewise, 19, .features = 0},
    {add_byte_swap, 1, .features = 0},
    {add_three_way, 2, .features = 0},
    {add_with_overflow, 5, .features = 0},
    {add_fixed_point, 2, .features = 0},
    {add_assumption, 1, .features = 0},
    {add_either_answer, 1, .features = RANDOM_CHOICES},
    {add_reduction, 5, .features = RANDOM_VECTORS},
    {add_rearrangement, 4, .features = RANDOM_VECTORS | RANDOM_AGGREGATES},
    {add_lane_counting, 2, .features = RANDOM_VECTORS},
    {0},
};
