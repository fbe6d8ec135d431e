/* Control flow, functions and modules. */
#include "tests/interpreter/random_builder.h"

enum { MAX_DEPTH = 2, MAX_ARMS = 4, MAX_RESULTS = 8 };

static void add_statements(Builder *b, uint32_t count);

static void start_block(Builder *b, const char *name) {
    text_printf(&b->body, "%s:\n", name + 1);
    b->block = name;
}

static Operand *add_region(Builder *b, uint32_t count) {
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
        text_printf(&cases, " %s, label %s", typed(number(b, value->sort, i)), arms[i]);
    }
    emit_line(b, "switch %s, label %s [%s %s, label %s ]", typed(value), arms[0], cases.data,
              typed(number(b, value->sort, -1)), arms[count - 1]);
    add_arms(b, arms, count);
}

static void add_early_end(Builder *b) {
    Operand *value = any_scalar(b), *rare = any_constant(b, value->sort);
    Operand *ends = emit(b, integer_sort(b, 1, 0), "icmp eq %s, %s", typed(value), bare(rare));
    const char *end = new_name(b, "end"), *onward = new_name(b, "onward");
    emit_line(b, "br %s, label %s, label %s", typed(ends), end, onward);
    start_block(b, end);
    uint32_t kind = below(b, 3);
    Operand *const arguments[] = {kind == 2 ? number(b, integer_sort(b, 8, 0), below(b, 4)) : NULL, NULL};
    if (kind) emit_intrinsic(b, NULL, kind == 2 ? "ubsantrap" : "trap", arguments, "");
    emit_line(b, "unreachable");
    start_block(b, onward);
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
    emit_line(b, "%s = %s %s, %s", next, one_in(b, 2) ? "add" : "xor", typed(older),
              bare(operand_of(b, sort)));
    emit_line(b, "br label %s", latch);
    start_block(b, latch);
    emit_line(b, "%s = add nuw %s, 1", next_count, typed(count));
    Operand *repeats = emit(b, integer_sort(b, 1, 0), "icmp ult %s, %s", typed(count), bare(last));
    emit_line(b, "br %s, label %s, label %s", typed(repeats), head, after);
    start_block(b, after);
    VEC_PUSH(b->arena, &b->scope, new_operand(b, sort, next));
}

static const Statement control_statements[] = {
    {add_diamond, 8, RANDOM_BRANCHES},
    {add_switch, 3, RANDOM_BRANCHES},
    {add_early_end, 2, RANDOM_BRANCHES},
    {add_loop, 6, RANDOM_LOOPS},
    {0},
};

static void add_statements(Builder *b, uint32_t count) {
    const Statement *const tables[] = {operation_statements, intrinsic_statements, memory_statements,
                                       b->depth < MAX_DEPTH ? control_statements : NULL};
    while (count--) {
        const Statement *drawn = NULL;
        uint32_t total = 0;
        for (size_t i = 0; i < COUNT_OF(tables) && tables[i]; i++) {
            for (const Statement *row = tables[i]; row->add; row++) {
                if (!has(b, row->features)) continue;
                total += row->weight;
                if (below(b, total) < row->weight) drawn = row;
            }
        }
        if (drawn) drawn->add(b);
    }
}

static const char *value_attributes(Builder *b, const Sort *sort) {
    static const char *const of_pointers[] = {"nonnull ", "align 16 ", "dereferenceable(32) ",
                                              "dereferenceable_or_null(8) "};
    const char *promise = "";
    if (sort->kind == SORT_POINTER && one_in(b, 3)) promise = PICK(b, of_pointers);
    if (sort->kind == SORT_INTEGER && one_in(b, 12))
        promise = arena_printf(b->arena, "range(i%u%s) ", sort->width, wide_range(b, sort->width, ""));
    return arena_printf(b->arena, "%s%s", sometimes(b, 8, "noundef "), promise);
}

static const char *add_parameters(Builder *b) {
    Text list = {.arena = b->arena};
    uint32_t values = 1 + below(b, 3), pointers = has(b, RANDOM_MEMORY) ? below(b, 3) : 0;
    for (uint32_t i = 0; i < values + pointers; i++) {
        bool is_aggregate = has(b, RANDOM_AGGREGATES) && i && one_in(b, 5);
        const Sort *sort = i >= values    ? pointer_sort(b)
                           : is_aggregate ? new_aggregate_sort(b)
                                          : new_integer_sort(b);
        Operand *argument = new_operand(b, sort, new_name(b, "a"));
        argument->reach = (Reach){.room = RANDOM_ROOM, .align = RANDOM_ALIGN};
        VEC_PUSH(b->arena, &b->scope, argument);
        text_printf(&list, "%s%s %s%s", i ? ", " : "", sort->text, value_attributes(b, sort), argument->text);
    }
    return list.data;
}

static void add_globals(Builder *b, uint32_t function) {
    for (uint32_t i = has(b, RANDOM_MEMORY) ? below(b, 3) : 0; i > 0; i--) {
        Operand *global = new_operand(b, pointer_sort(b), arena_printf(b->arena, "@f%u.g%u", function, i));
        global->reach = (Reach){RANDOM_ROOM, RANDOM_ALIGN, .is_read_only = one_in(b, 3)};
        global->is_used = true;
        const Sort *content = struct_sort(b, integer_sort(b, 32, 4), integer_sort(b, 64, 2));
        text_printf(&b->declarations, "%s = %s %s, align %u\n", global->text,
                    global->reach.is_read_only ? "constant" : "global", typed(any_constant(b, content)),
                    RANDOM_ALIGN);
        VEC_PUSH(b->arena, &b->scope, global);
    }
}

/* Returns the values that nothing used, so that few instructions are dead. Gives the result's type. */
static const char *add_return(Builder *b) {
    VEC(Operand *) results = {0};
    for (uint32_t i = b->scope.count; i-- > 0 && results.count < MAX_RESULTS;) {
        Operand *value = b->scope.items[i];
        if (!value->is_used && !value->reach.is_on_stack) VEC_PUSH(b->arena, &results, value);
    }
    if (results.count < 2 || !has(b, RANDOM_AGGREGATES)) {
        Operand *result = results.count ? results.items[0] : any_integers(b);
        for (uint32_t i = 1; i < results.count && result->sort->kind == SORT_INTEGER; i++)
            result = emit(b, result->sort, "xor %s, %s", typed(result), bare(operand_of(b, result->sort)));
        emit_line(b, "ret %s", typed(result));
        return arena_printf(b->arena, "%s%s", value_attributes(b, result->sort), result->sort->text);
    }
    Text type = {.arena = b->arena};
    FOR_EACH (result, &results) text_printf(&type, "%s %s", type.size ? "," : "{", (*result)->sort->text);
    text_printf(&type, " }");
    Sort sort = {.kind = SORT_AGGREGATE, .text = type.data};
    Operand *all = new_operand(b, &sort, "zeroinitializer");
    for (uint32_t i = 0; i < results.count; i++)
        all = emit(b, &sort, "insertvalue %s, %s, %u", typed(all), typed(results.items[i]), i);
    emit_line(b, "ret %s", typed(all));
    return type.data;
}

Str random_module(Arena *arena, Random *random, const RandomOptions *options, uint32_t function_count) {
    Builder b = {.arena = arena, .random = random, .options = options, .declarations.arena = arena};
    Text module = {.arena = arena};
    text_printf(&module, "target datalayout = \"%c%s-i64:64-i128:128\"\n",
                has(&b, RANDOM_BIG_ENDIAN) ? 'E' : 'e', has(&b, RANDOM_NARROW_POINTERS) ? "-p:32:32" : "");
    for (uint32_t i = 0; i < function_count; i++) {
        b.body = (Text){.arena = arena};
        b.scope.count = b.name_count = 0;
        start_block(&b, "%entry");
        const char *parameters = add_parameters(&b);
        add_globals(&b, i);
        add_statements(&b, options->size);
        const char *result = add_return(&b);
        text_printf(&module, "\ndefine %s @f%u(%s) {\n%s}\n", result, i, parameters, b.body.data);
    }
    text_printf(&module, "\n%s", text_str(&b.declarations).data);
    return text_str(&module);
}
