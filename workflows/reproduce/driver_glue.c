/* The bodies of the stubs, and an entry for each side. They only take values apart and put them together;
 * what the values are is for driver.c to say. */
#include "ir/printer.h"
#include "workflows/reproduce/driver_plan.h"

typedef struct {
    const DriverPlan *plan;
    const StrMap *stubs;
    Text out;
    uint32_t next; /* the number of the next value in the function that is being written */
} Glue;

/* Writes an instruction that has a result, and gives its name. */
PRINTF_LIKE(2, 3) static const char *emit(Glue *g, const char *format, ...) {
    const char *name = arena_printf(g->out.arena, "%%v%u", g->next++);
    text_printf(&g->out, "  %s = ", name);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&g->out, format, arguments);
    va_end(arguments);
    put(&g->out, "\n");
    return name;
}

static const char *convert(Glue *g, const char *opcode, const char *from, const char *value, const char *to) {
    return strcmp(from, to) == 0 ? value : emit(g, "%s %s %s to %s", opcode, from, value, to);
}

static const char *integer_type(Glue *g, uint32_t width) { return arena_printf(g->out.arena, "i%u", width); }

static void emit_show(Glue *g, const Type *type, const char *value) {
    const char *spelling = type_to_string(g->out.arena, type);
    if (type_has_parts(type)) {
        for (uint64_t i = 0; i < type_part_count(type); i++)
            emit_show(g, type_part(type, i),
                      type->kind == TYPE_VECTOR
                          ? emit(g, "extractelement %s %s, i64 %" PRIu64, spelling, value, i)
                          : emit(g, "extractvalue %s %s, %" PRIu64, spelling, value, i));
    } else if (type->kind == TYPE_POINTER) {
        text_printf(&g->out, "  call void @lockstep_show_pointer(i64 %s)\n",
                    convert(g, "ptrtoint", spelling, value, "i64"));
    } else {
        uint32_t words = bits_word_count(type->width);
        const char *narrow = integer_type(g, type->width), *wide = integer_type(g, 64 * words);
        value = convert(g, "zext", narrow, convert(g, "bitcast", spelling, value, narrow), wide);
        for (uint32_t i = words; i--;) {
            const char *word =
                convert(g, "trunc", wide, i ? emit(g, "lshr %s %s, %u", wide, value, 64 * i) : value, "i64");
            text_printf(&g->out, "  call void @lockstep_show_word(i64 %s, i32 %u, i32 %u, i32 %d)\n", word, i,
                        type->width, type_is_float(type));
        }
    }
}

static const char *emit_take(Glue *g, const Type *type) {
    const char *spelling = type_to_string(g->out.arena, type), *value = "zeroinitializer";
    for (uint64_t i = 0; type_has_parts(type) && i < type_part_count(type); i++) {
        const char *part = emit_take(g, type_part(type, i)),
                   *part_type = type_to_string(g->out.arena, type_part(type, i));
        value = type->kind == TYPE_VECTOR
                    ? emit(g, "insertelement %s %s, %s %s, i64 %" PRIu64, spelling, value, part_type, part, i)
                    : emit(g, "insertvalue %s %s, %s %s, %" PRIu64, spelling, value, part_type, part, i);
    }
    if (type_has_parts(type)) return value;
    value = emit(g, "call i64 @lockstep_next_word()");
    if (type->kind == TYPE_POINTER) return convert(g, "inttoptr", "i64", value, spelling);
    uint32_t words = bits_word_count(type->width);
    const char *narrow = integer_type(g, type->width), *wide = integer_type(g, 64 * words);
    value = convert(g, "zext", "i64", value, wide);
    for (uint32_t i = 1; i < words; i++) {
        const char *word = convert(g, "zext", "i64", emit(g, "call i64 @lockstep_next_word()"), wide);
        value = emit(g, "or %s %s, %s", wide, value, emit(g, "shl %s %s, %u", wide, word, 64 * i));
    }
    return convert(g, "bitcast", narrow, convert(g, "trunc", wide, value, narrow), spelling);
}

static void emit_head(Glue *g, const Function *function) {
    Arena *arena = g->out.arena;
    text_printf(&g->out, "\ndefine internal %s %s(", type_to_string(arena, function_result_type(function)),
                value_to_string(arena, &function->global.value));
    for (uint32_t i = 0; i < function->arguments.count; i++)
        text_printf(&g->out, "%s%s %%a%u", i ? ", " : "",
                    type_to_string(arena, function->arguments.items[i]->value.type), i);
    put(&g->out, ") {\n");
    g->next = 0;
}

static void emit_stub(Glue *g, const Function *function, const Stub *stub) {
    Arena *arena = g->out.arena;
    uint32_t number = function->global.value.index, count = function->arguments.count - stub->is_indirect;
    text_printf(&g->out, "\n@lockstep.label.%u = private constant [%zu x i8] c", number,
                strlen(stub->label) + 1);
    print_string(&g->out, (Str){stub->label, strlen(stub->label) + 1});
    emit_head(g, function);
    const char *callee =
        stub->is_indirect
            ? convert(g, "ptrtoint", type_to_string(arena, function->arguments.items[count]->value.type),
                      arena_printf(arena, "%%a%u", count), "i64")
            : "0";
    text_printf(&g->out, "  call void @lockstep_enter(ptr @lockstep.label.%u, i64 %s, i32 %d)\n", number,
                callee, stub->kind);
    for (uint32_t i = 0; i < count; i++)
        emit_show(g, function->arguments.items[i]->value.type, arena_printf(arena, "%%a%u", i));
    put(&g->out, "  call void @lockstep_act()\n");
    const Type *type = function_result_type(function);
    const char *result = type->kind == TYPE_VOID ? "" : emit_take(g, type);
    text_printf(&g->out, "  ret %s%s%s\n}\n", type_to_string(arena, type), result[0] ? " " : "", result);
}

static void emit_entry(Glue *g, const char *name, const Function *function) {
    Text call = {.arena = g->out.arena};
    const Type *type = function_result_type(function);
    text_printf(&g->out, "\ndefine void @lockstep_run_%s() {\n", name);
    g->next = 0;
    put(&call, "call ");
    print_type(&call, function->global.value_type->is_variadic ? function->global.value_type : type);
    text_printf(&call, " %s(", value_to_string(call.arena, &function->global.value));
    FOR_EACH (argument, &function->arguments) {
        put_comma(&call, (*argument)->value.index);
        print_type(&call, (*argument)->value.type);
        print_attrs(&call, &(*argument)->attrs);
        text_printf(&call, " %s", emit_take(g, (*argument)->value.type));
    }
    put(&g->out, "  call void @lockstep_start()\n");
    const char *result = type->kind == TYPE_VOID ? NULL : emit(g, "%s)", call.data);
    if (!result) text_printf(&g->out, "  %s)\n", call.data);
    put(&g->out, "  call void @lockstep_leave()\n");
    if (result) emit_show(g, type, result);
    put(&g->out, "  ret void\n}\n");
}

static void emit_places(Glue *g, const Module *module) {
    put(&g->out, "\ndefine void @lockstep_place_globals() {\n");
    g->next = 0;
    for (uint32_t i = 0; i < g->plan->places.count; i++) {
        Str name = g->plan->places.items[i].global;
        const Global *global = name.size ? module_find(module, name) : NULL;
        if (name.size && !global)
            global = module_find(module, str_of(arena_printf(g->out.arena, "unnamed.%.*s", STR_ARG(name))));
        if (!global) continue;
        const char *address = convert(g, "ptrtoint", type_to_string(g->out.arena, global->value.type),
                                      value_to_string(g->out.arena, &global->value), "i64");
        text_printf(&g->out, "  call void @lockstep_place(i32 %u, i64 %s)\n", i + 1, address);
    }
    put(&g->out, "  ret void\n}\n");
}

static bool is_called(const Module *module, const Function *callee) {
    FOR_EACH (function, &module->functions)
        FOR_EACH (block, &(*function)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                if (inst->call && call_callee(inst) == &callee->global.value) return true;
    return false;
}

/* Writes the bodies of the declarations that no library will supply, and takes those off the module's list.
 */
static void emit_bodies(Glue *g, Module *module) {
    uint32_t kept = 0;
    FOR_EACH (global, &module->globals) {
        const Function *function = as_function(&(*global)->value);
        const Stub *stub = strmap_get(g->stubs, (*global)->value.name);
        if (stub) {
            emit_stub(g, function, stub);
        } else if (function && !function_is_defined(function) && !is_called(module, function)) {
            emit_head(g, function);
            put(&g->out, "  unreachable ; only its address is used\n}\n");
        } else {
            module->globals.items[kept++] = *global;
        }
    }
    module->globals.count = kept;
}

Str driver_with_glue(const DriverPlan *plan, Module *module, const StrMap *stubs) {
    Glue g = {plan, stubs, .out.arena = plan->arena};
    emit_bodies(&g, module);
    emit_entry(&g, "source", editable_function(module, plan->copy.functions[SIDE_SOURCE]->global.value.name));
    emit_entry(&g, "target", editable_function(module, plan->copy.functions[SIDE_TARGET]->global.value.name));
    emit_places(&g, module);
    Text text = {.arena = plan->arena};
    put(&text, "; Both functions, and stubs for their callees. Compile it with driver.c.\n");
    print_module(&text, module);
    text_add(&text, text_str(&g.out));
    put(&text,
        "\ndeclare void @lockstep_enter(ptr, i64, i32)\ndeclare void @lockstep_act()\n"
        "declare void @lockstep_start()\ndeclare void @lockstep_leave()\n"
        "declare void @lockstep_show_word(i64, i32, i32, i32)\ndeclare void @lockstep_show_pointer(i64)\n"
        "declare i64 @lockstep_next_word()\ndeclare void @lockstep_place(i32, i64)\n");
    return text_str(&text);
}
