/* Instructions on values. A flag or a divisor usually gets operands that suit it, and sometimes any. */
#include "tests/interpreter/random_builder.h"

static const char *wrap_flags(Builder *b) {
    static const char *const flags[] = {" nuw", " nsw", " nuw nsw"};
    return one_in(b, 3) ? PICK(b, flags) : "";
}

static Operand *mostly_tamed(Builder *b, const char *opcode, Operand *operand, int64_t value) {
    return one_in(b, 6) ? operand : tamed(b, opcode, operand, value);
}

static Operand *mostly_small(Builder *b, Operand *operand) {
    return mostly_tamed(b, "lshr", operand, operand->sort->width / 2);
}

static void emit_binary(Builder *b, const char *opcode, const char *flags, Operand *left, Operand *right) {
    emit(b, left->sort, "%s%s %s, %s", opcode, flags, typed(left), bare(right));
}

static void add_wrapping(Builder *b) {
    static const char *const opcodes[] = {"add", "sub", "mul"};
    const char *flags = wrap_flags(b);
    Operand *left = any_integers(b), *right = operand_of(b, left->sort);
    if (*flags && one_in(b, 2)) {
        left = mostly_small(b, left);
        right = mostly_small(b, right);
    }
    emit_binary(b, PICK(b, opcodes), flags, left, right);
}

static void add_bitwise(Builder *b) {
    static const char *const opcodes[] = {"and", "or", "xor"};
    Operand *left = any_integers(b), *right = operand_of(b, left->sort);
    if (!one_in(b, 5)) {
        emit_binary(b, PICK(b, opcodes), "", left, right);
        return;
    }
    int64_t mask = (int64_t)random_next(b->random);
    left = tamed(b, "and", left, mask);
    emit_binary(b, "or", " disjoint", left, mostly_tamed(b, "and", right, ~mask));
}

static void add_division(Builder *b) {
    static const char *const opcodes[] = {"udiv", "sdiv", "urem", "srem"};
    const char *opcode = PICK(b, opcodes), *flags = opcode[1] == 'd' ? sometimes(b, 5, " exact") : "";
    Operand *left = any_integers(b), *right = operand_of(b, left->sort);
    emit_binary(b, opcode, flags, left, mostly_tamed(b, "or", right, 1 << below(b, 2) % left->sort->width));
}

static void add_shift(Builder *b) {
    static const char *const opcodes[] = {"shl", "lshr", "ashr"};
    const char *opcode = PICK(b, opcodes),
               *flags = opcode[0] == 's' ? wrap_flags(b) : sometimes(b, 4, " exact");
    Operand *left = any_integers(b), *amount = operand_of(b, left->sort);
    emit_binary(b, opcode, flags, left, mostly_tamed(b, "urem", amount, left->sort->width));
}

static void add_cast(Builder *b) {
    Operand *from = any_integers(b);
    uint32_t width = any_width(b, from->sort->lanes);
    const Sort *to = integer_sort(b, width + (width == from->sort->width), from->sort->lanes);
    if (to->width < from->sort->width)
        emit(b, to, "trunc%s %s to %s", wrap_flags(b), typed(from), to->text);
    else
        emit(b, to, "%s %s to %s",
             one_in(b, 2)   ? "sext"
             : one_in(b, 3) ? "zext nneg"
                            : "zext",
             typed(from), to->text);
}

static void add_comparison(Builder *b) {
    const char *predicate = predicate_spelling(PREDICATE_EQ + below(b, PREDICATE_COUNT - PREDICATE_EQ));
    Operand *left = any_integers(b), *right = operand_of(b, left->sort);
    emit(b, integer_sort(b, 1, left->sort->lanes), "icmp%s %s %s, %s", sometimes(b, 5, " samesign"),
         predicate, typed(left), bare(right));
}

static void add_select(Builder *b) {
    Operand *first = any_value(b), *second = operand_of(b, first->sort);
    uint32_t lanes = one_in(b, 3) ? 0 : first->sort->lanes;
    Operand *condition = lanes ? operand_of(b, integer_sort(b, 1, lanes)) : any_condition(b);
    const char *flags = first->sort->kind == SORT_FLOAT ? fast_math_flags(b) : "";
    emit(b, first->sort, "select%s %s, %s, %s", flags, typed(condition), typed(first), typed(second))->reach =
        common_reach(first->reach, second->reach);
}

static void add_freeze(Builder *b) {
    Operand *operand = any_value(b);
    emit(b, operand->sort, "freeze %s", typed(operand))->reach = operand->reach;
}

static void add_trip_through_float(Builder *b) {
    bool is_double = one_in(b, 2);
    const Sort *sort = integer_sort(b, is_double ? 64 : 32, 0);
    const char *name = new_name(b, "float"), *type = is_double ? "double" : "float";
    emit_line(b, "%s = bitcast %s to %s", name, typed(operand_of(b, sort)), type);
    emit(b, sort, "bitcast %s %s to %s", type, name, sort->text);
}

static void add_bitcast(Builder *b) {
    Operand *from = any_integers(b);
    uint32_t bits = from->sort->width * (from->sort->lanes ? from->sort->lanes : 1), lanes = below(b, 9);
    while (lanes && (bits % lanes || (lanes == 1 && has(b, RANDOM_COMPILABLE)))) lanes--;
    const Sort *to = integer_sort(b, lanes ? bits / lanes : bits, lanes);
    /* LLVM 22 folds a cast of constants wrongly unless one lane's width divides the other's. */
    if (has(b, RANDOM_COMPILABLE) && to->width % from->sort->width && from->sort->width % to->width) return;
    if (to->width <= 64 || (!lanes && has(b, RANDOM_WIDE)))
        emit(b, to, "bitcast %s to %s", typed(from), to->text);
}

static void add_element(Builder *b) {
    Operand *vector = any_vector(b);
    const Sort *lane = integer_sort(b, vector->sort->width, 0);
    Operand *index = operand_of(b, integer_sort(b, 8U << below(b, 4), 0));
    index = mostly_tamed(b, "urem", index, vector->sort->lanes);
    Operand *element = one_in(b, 2) ? operand_of(b, lane) : NULL;
    if (element)
        emit(b, vector->sort, "insertelement %s, %s, %s", typed(vector), typed(element), typed(index));
    else
        emit(b, lane, "extractelement %s, %s", typed(vector), typed(index));
}

static void add_shuffle(Builder *b) {
    Operand *first = any_vector(b), *second = operand_of(b, first->sort);
    uint32_t lanes = any_lanes(b);
    Text mask = {.arena = b->arena};
    for (uint32_t i = 0; i < lanes; i++) {
        const char *picked = arena_printf(b->arena, "%u", below(b, 2 * first->sort->lanes));
        text_printf(&mask, "%si32 %s", i ? ", " : "",
                    has(b, RANDOM_POISON) && one_in(b, 8) ? "poison" : picked);
    }
    emit(b, integer_sort(b, first->sort->width, lanes), "shufflevector %s, %s, <%u x i32> <%s>", typed(first),
         typed(second), lanes, text_str(&mask).data);
}

static void add_member(Builder *b) {
    Operand *aggregate = find_value(b, SORT_AGGREGATE);
    bool inserts = !aggregate || one_in(b, 3);
    if (!aggregate) aggregate = any_constant(b, new_aggregate_sort(b));
    const Sort *member = aggregate->sort;
    Text path = {.arena = b->arena};
    do {
        uint32_t index = below(b, member->part_count);
        text_printf(&path, ", %u", index);
        member = member->parts[index];
    } while (member->kind == SORT_AGGREGATE && !one_in(b, 3));
    Operand *inserted = inserts ? operand_of(b, member) : NULL;
    if (inserted)
        emit(b, aggregate->sort, "insertvalue %s, %s%s", typed(aggregate), typed(inserted), path.data);
    else
        emit(b, member, "extractvalue %s%s", typed(aggregate), path.data);
}

const Statement operation_statements[] = {
    {add_wrapping, 12, .features = 0},
    {add_bitwise, 8, .features = 0},
    {add_division, 5, .features = 0},
    {add_shift, 7, .features = 0},
    {add_cast, 6, .features = 0},
    {add_comparison, 5, .features = 0},
    {add_select, 5, .features = 0},
    {add_trip_through_float, 1, .features = 0},
    {add_freeze, 5, .features = RANDOM_CHOICES},
    {add_bitcast, 4, .features = RANDOM_VECTORS},
    {add_element, 4, .features = RANDOM_VECTORS},
    {add_shuffle, 3, .features = RANDOM_VECTORS},
    {add_member, 6, .features = RANDOM_AGGREGATES},
    {0},
};
