/* Control flow, and the drawing of statements. */
#include "tests/interpreter/random_builder.h"

enum { MAX_DEPTH = 2, MAX_ARMS = 4 };

Operand *add_region(Builder *b, uint32_t count) {
    b->depth++;
    add_statements(b, count);
    b->depth--;
    return any_value(b);
}

/* Fills the arms, and joins them with a phi. */
static void add_arms(Builder *b, const char *const *arms, uint32_t count) {
    const char *join = new_name(b, "join");
    uint32_t outer = b->scope.count;
    Text incoming = {.arena = b->arena};
    Operand merged = {0};
    uint32_t i = 0;
    do {
        start_block(b, arms[i]);
        Operand *value = add_region(b, below(b, 3));
        if (i) value = operand_of(b, merged.sort);
        merged = (Operand){.sort = value->sort,
                           .reach = i ? common_reach(merged.reach, value->reach) : value->reach};
        text_printf(&incoming, "%s [ %s, %s ]", i ? "," : "", bare(value), b->block);
        emit_line(b, "br label %s", join);
        b->scope.count = outer;
    } while (++i < count);
    start_block(b, join);
    emit(b, merged.sort, "phi %s%s", merged.sort->text, incoming.data)->reach = merged.reach;
}

static void add_diamond(Builder *b) {
    const char *arms[2];
    for (uint32_t i = 0; i < 2; i++) arms[i] = new_name(b, i ? "else" : "then");
    emit_line(b, "br %s, label %s, label %s", typed(any_condition(b)), arms[0], arms[1]);
    add_arms(b, arms, 2);
}

static void add_switch(Builder *b) {
    Operand *value = operand_of(b, integer_sort(b, 2 + any_width(b, 0), 0));
    if (!one_in(b, 4)) value = tamed(b, "and", value, 3);
    const char *arms[MAX_ARMS] = {new_name(b, "default")};
    uint32_t count = 2 + below(b, MAX_ARMS - 1);
    Text cases = {.arena = b->arena};
    for (uint32_t i = 1; i < count; i++) {
        arms[i] = new_name(b, "case");
        text_printf(&cases, " %s, label %s", typed(numeral(b, value->sort, i)), arms[i]);
    }
    emit_line(b, "switch %s, label %s [%s %s, label %s ]", typed(value), arms[0], cases.data,
              typed(numeral(b, value->sort, -1)), arms[count - 1]);
    add_arms(b, arms, count);
}

void end_if(Builder *b, Operand *condition, EndKind kind) {
    const char *end = new_name(b, "end"), *onward = new_name(b, "onward");
    emit_line(b, "br %s, label %s, label %s", typed(condition), end, onward);
    start_block(b, end);
    Operand *const arguments[] = {
        kind == ENDS_IN_UBSANTRAP ? numeral(b, integer_sort(b, 8, 0), below(b, 4)) : NULL, NULL};
    if (kind != ENDS_UNREACHABLE)
        emit_intrinsic(b, NULL, kind == ENDS_IN_UBSANTRAP ? "ubsantrap" : "trap", arguments, "");
    emit_line(b, "unreachable");
    start_block(b, onward);
}

static void add_early_end(Builder *b) {
    Operand *value = any_scalar(b), *rare = any_constant(b, value->sort);
    Operand *ends = emit(b, integer_sort(b, 1, 0), "icmp eq %s, %s", typed(value), bare(rare));
    end_if(b, ends, below(b, END_KIND_COUNT));
}

/* Two values go round the loop, and one takes the other's old value: phis must read before they write. */
static void add_loop(Builder *b) {
    const Sort *count_sort = integer_sort(b, 8U << below(b, 3), 0);
    Operand *last = tamed(b, "and", operand_of(b, count_sort), RANDOM_BACK_EDGES);
    Operand *first = any_integers(b), *second = operand_of(b, first->sort);
    const Sort *sort = first->sort;
    const char *before = b->block, *head = new_name(b, "loop"), *latch = new_name(b, "latch");
    const char *next_count = new_name(b, "count"), *next = new_name(b, "next"), *after = new_name(b, "after");
    emit_line(b, "br label %s", head);
    start_block(b, head);
    Operand *count =
        emit(b, count_sort, "phi %s [ 0, %s ], [ %s, %s ]", count_sort->text, before, next_count, latch);
    Operand *carried =
        emit(b, sort, "phi %s [ %s, %s ], [ %s, %s ]", sort->text, bare(first), before, next, latch);
    Operand *older = emit(b, sort, "phi %s [ %s, %s ], [ %s, %s ]", sort->text, bare(second), before,
                          carried->text, latch);
    add_region(b, 1 + below(b, 3));
    Operand *step = operand_of(b, sort);
    emit_line(b, "%s = %s %s, %s", next, one_in(b, 2) ? "add" : "xor", typed(older), bare(step));
    emit_line(b, "br label %s", latch);
    start_block(b, latch);
    emit_line(b, "%s = add nuw %s, 1", next_count, typed(count));
    Operand *repeats = emit(b, integer_sort(b, 1, 0), "icmp ult %s, %s", typed(count), bare(last));
    emit_line(b, "br %s, label %s, label %s", typed(repeats), head, after);
    start_block(b, after);
    VEC_PUSH(b->arena, &b->scope, new_operand(b, sort, next));
}

static const Statement control_statements[] = {
    {add_diamond, 8, RANDOM_BRANCHES, .nests = true},
    {add_switch, 3, RANDOM_BRANCHES, .nests = true},
    {add_early_end, 2, RANDOM_BRANCHES, .nests = true},
    {add_loop, 6, RANDOM_LOOPS, .nests = true},
    {0},
};

void add_statements(Builder *b, uint32_t count) {
    const Statement *const tables[] = {operation_statements, intrinsic_statements, memory_statements,
                                       control_statements,   float_statements,     object_statements,
                                       call_statements};
    while (count--) {
        const Statement *drawn = NULL;
        uint32_t total = 0;
        for (size_t i = 0; i < COUNT_OF(tables); i++) {
            for (const Statement *row = tables[i]; row->add; row++) {
                if (!has(b, row->features) || (row->nests && b->depth >= MAX_DEPTH)) continue;
                total += row->weight;
                if (below(b, total) < row->weight) drawn = row;
            }
        }
        if (drawn) drawn->add(b);
    }
}
