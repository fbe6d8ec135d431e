/* Functions and modules. */
#include "tests/interpreter/random_builder.h"

enum { MAX_RESULTS = 8, CALLEE_SIZE = 3 };

static const char *value_attributes(Builder *b, const Sort *sort) {
    static const char *const of_pointers[] = {"nonnull ", "align 16 ", "dereferenceable(32) ",
                                              "dereferenceable_or_null(8) "};
    const char *promise = "";
    if (sort->kind == SORT_POINTER && one_in(b, 3)) promise = PICK(b, of_pointers);
    if (sort->kind == SORT_INTEGER && one_in(b, 12))
        promise = arena_printf(b->arena, "range(i%u%s) ", sort->width, wide_range(b, sort->width, ""));
    if (sort->kind == SORT_FLOAT && one_in(b, 6))
        promise = arena_printf(b->arena, "nofpclass(%u) ", 1U << below(b, 10));
    return arena_printf(b->arena, "%s%s", sometimes(b, 8, "noundef "), promise);
}

static const char *aliasing_attributes(Builder *b, Operand *pointer) {
    static const char *const promises[] = {
        "noalias ", "noalias ",        "noalias ",        "captures(none) ",      "readonly ", "writeonly ",
        "nofree ",  "dead_on_unwind ", "dead_on_return ", "initializes((0, 4)) ", "writable "};
    if (pointer->sort->kind != SORT_POINTER || !has(b, RANDOM_ALIASING) || one_in(b, 2)) return "";
    /* The last does not go with every attribute of a function. */
    const char *promise = promises[below(b, COUNT_OF(promises) - has(b, RANDOM_CALLS))];
    pointer->reach.is_read_only = strcmp(promise, "readonly ") == 0;
    return promise;
}

static const char *add_parameters(Builder *b, Callee *function) {
    Text list = {.arena = b->arena};
    uint32_t values = 1 + below(b, 3), pointers = has(b, RANDOM_MEMORY) ? below(b, 3) : 0;
    for (uint32_t i = 0; i < values + pointers; i++) {
        bool is_aggregate = has(b, RANDOM_AGGREGATES) && i && one_in(b, 5);
        const Sort *sort = i >= values                              ? pointer_sort(b)
                           : is_aggregate                           ? new_aggregate_sort(b)
                           : has(b, RANDOM_FLOATS) && !one_in(b, 3) ? new_float_sort(b)
                                                                    : new_integer_sort(b);
        Operand *argument = new_operand(b, sort, new_name(b, "a"));
        argument->reach = (Reach){.room = RANDOM_ROOM, .align = RANDOM_ALIGN};
        VEC_PUSH(b->arena, &b->scope, argument);
        function->parameters[function->count++] = sort;
        const char *aliasing = aliasing_attributes(b, argument);
        text_printf(&list, "%s%s %s%s%s", i ? ", " : "", sort->text, value_attributes(b, sort), aliasing,
                    argument->text);
    }
    return list.data;
}

static void add_globals(Builder *b) {
    for (uint32_t i = has(b, RANDOM_MEMORY) ? below(b, 3) : 0; i > 0; i--) {
        Operand *global = new_operand(b, pointer_sort(b), new_global_name(b, "g"));
        global->reach = (Reach){RANDOM_ROOM, RANDOM_ALIGN, .is_read_only = one_in(b, 3)};
        global->is_used = true;
        const Sort *content = struct_sort(b, integer_sort(b, 32, 4), integer_sort(b, 64, 2));
        text_printf(&b->module.declarations, "%s = %s %s, align %u\n", global->text,
                    global->reach.is_read_only ? "constant" : "global", typed(any_constant(b, content)),
                    RANDOM_ALIGN);
        VEC_PUSH(b->arena, &b->scope, global);
    }
}

/* Returns the values that nothing used, so that few instructions are dead. Gives the result's sort. */
static const Sort *add_return(Builder *b) {
    VEC(Operand *) results = {0};
    for (uint32_t i = b->scope.count; i-- > 0 && results.count < MAX_RESULTS;) {
        Operand *value = b->scope.items[i];
        if (value->is_used || value->reach.is_private) continue;
        /* A struct may be returned in x87 registers, which quiet a signalling NaN. */
        if (value->sort->kind == SORT_FLOAT && has(b, RANDOM_COMPILABLE)) {
            const Sort *bits = integer_sort(b, value->sort->width, value->sort->lanes);
            value = emit(b, bits, "bitcast %s to %s", typed(value), bits->text);
        }
        VEC_PUSH(b->arena, &results, value);
    }
    if (results.count < 2 || !has(b, RANDOM_AGGREGATES) || b->is_in_callee) {
        Operand *result = results.count ? results.items[0] : any_integers(b);
        for (uint32_t i = 1; i < results.count && result->sort->kind == SORT_INTEGER; i++) {
            const char *first = typed(result), *second = bare(operand_of(b, result->sort));
            result = emit(b, result->sort, "xor %s, %s", first, second);
        }
        emit_line(b, "ret %s", typed(result));
        return result->sort;
    }
    Text type = {.arena = b->arena};
    FOR_EACH (result, &results) text_printf(&type, "%s %s", type.size ? "," : "{", (*result)->sort->text);
    text_printf(&type, " }");
    Sort *sort = NEW(b->arena, Sort);
    *sort = (Sort){.kind = SORT_AGGREGATE, .text = type.data};
    Operand *all = new_operand(b, sort, "zeroinitializer");
    for (uint32_t i = 0; i < results.count; i++)
        all = emit(b, sort, "insertvalue %s, %s, %u", typed(all), typed(results.items[i]), i);
    emit_line(b, "ret %s", typed(all));
    return sort;
}

static const char *function_attributes(Builder *b) {
    static const char *const promises[] = {
        " nounwind", " willreturn", " nofree", " nosync", " memory(argmem: readwrite)", " memory(read)"};
    static const char *const modes[] = {"preserve-sign", "positive-zero", "ieee,preserve-sign",
                                        "positive-zero,ieee"};
    const char *promise = has(b, RANDOM_CALLS) && one_in(b, 6) ? PICK(b, promises) : "";
    if (!has(b, RANDOM_DENORMAL_MODES) || !one_in(b, 4)) return promise;
    return arena_printf(b->arena, "%s \"denormal-fp-math\"=\"%s\"", promise, PICK(b, modes));
}

static const char *define_function(Builder *b, Callee *function, uint32_t size) {
    b->body = (Text){.arena = b->arena};
    memset(&b->scope, 0, sizeof b->scope);
    b->name_count = 0;
    b->bundle = "";
    b->personality = NULL;
    start_block(b, "%entry");
    const char *parameters = add_parameters(b, function);
    if (!b->is_in_callee) add_globals(b);
    add_statements(b, size);
    function->result = add_return(b);
    const char *of_result = value_attributes(b, function->result), *of_function = function_attributes(b);
    return arena_printf(b->arena, "define %s%s %s(%s)%s%s%s {\n%s}\n", of_result, function->result->text,
                        function->name, parameters, of_function, b->personality ? " personality ptr " : "",
                        b->personality ? b->personality : "", b->body.data);
}

Callee define_callee(Builder *b) {
    Builder inner = *b;
    inner.is_in_callee = true;
    Callee callee = {.name = new_global_name(&inner, "d")};
    const char *text = define_function(&inner, &callee, CALLEE_SIZE);
    b->module = inner.module;
    text_printf(&b->module.declarations, "%s", text);
    return callee;
}

Str random_module(Arena *arena, Random *random, const RandomOptions *options, uint32_t function_count) {
    Builder b = {.arena = arena, .random = random, .options = options, .module.declarations.arena = arena};
    Text module = {.arena = arena};
    text_printf(&module, "target datalayout = \"%c%s-i64:64-i128:128\"\n",
                has(&b, RANDOM_BIG_ENDIAN) ? 'E' : 'e', has(&b, RANDOM_NARROW_POINTERS) ? "-p:32:32" : "");
    for (uint32_t i = 0; i < function_count; i++) {
        b.module.function_number = i;
        b.module.callees.count = b.module.global_count = 0;
        Callee function = {.name = arena_printf(arena, "@f%u", i)};
        text_printf(&module, "\n%s", define_function(&b, &function, options->size));
    }
    text_printf(&module, "\n%s", text_str(&b.module.declarations).data);
    return text_str(&module);
}
