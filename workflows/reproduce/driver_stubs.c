/* driver.ll: both functions, a stub for each callee, and an entry for each side. The stubs and the entries
 * only take values apart and put them together; what they are is for driver.c to say. */
#include "ir/printer.h"
#include "passes/edit/make.h"
#include "semantics/structure/library.h"
#include "workflows/data.h"
#include "workflows/reproduce/driver_plan.h"
#include "workflows/reproduce/extract.h"

/* As the runtime numbers them. */
typedef enum { STUB_SCRIPTED, STUB_NEVER_RETURNS, STUB_ALLOCATES, STUB_FREES } StubKind;

typedef struct {
    const char *label;
    StubKind kind;
    bool is_indirect; /* its last parameter is the callee */
} Stub;

typedef struct {
    DriverPlan *plan;
    StrMap happened; /* the labels of the calls that the outside world answered */
    StrMap ran;      /* of those that a run made */
    StrMap by_key;   /* from a label and a type to the stub's name */
    StrMap by_name;  /* from that to its Stub */
    Text out;
    uint32_t next; /* the number of the next value in the function that is being written */
} Glue;

const char *stub_label(Arena *arena, const Instruction *call) {
    const Value *callee = call_callee(call);
    if (callee->kind == VALUE_INLINE_ASM)
        return arena_printf(arena, "asm \"%.*s\"", STR_ARG(((const InlineAsm *)callee)->code));
    return as_global(callee) ? value_to_string(arena, callee) : "";
}

bool stub_takes(const Value *argument) { return argument->type->kind > TYPE_TOKEN; }

static void note_calls(Glue *g, const Run *run) {
    Arena *arena = g->plan->arena;
    FOR_EACH (happening, &run->happenings)
        if (happening->inst->call)
            strmap_put(arena, &g->happened, str_of(stub_label(arena, happening->inst)), g);
    FOR_EACH (step, &run->trace)
        if (step->inst->call) strmap_put(arena, &g->ran, str_of(stub_label(arena, step->inst)), g);
}

/* False if the callee can run as it is. */
static bool needs_stub(const Glue *g, const Instruction *call, Stub *stub) {
    const Value *callee = call_callee(call);
    const Function *function = as_function(callee);
    *stub = (Stub){stub_label(g->plan->arena, call),
                   .is_indirect = !as_global(callee) && callee->kind != VALUE_INLINE_ASM};
    if (attrs_have(&call->call->attrs, ATTR_NORETURN) ||
        (function && attrs_have(&function->global.attrs, ATTR_NORETURN)))
        stub->kind = STUB_NEVER_RETURNS;
    if (strmap_get(&g->happened, str_of(stub->label))) return true;
    bool has_run = strmap_get(&g->ran, str_of(stub->label)) != NULL;
    if (!function) return !has_run;
    if (function_is_defined(function) || function->intrinsic > INTRINSIC_OTHER) return false;
    if (!has_run) return true;
    /* Its meaning is modelled. The C library has most such, but must not free the driver's objects. */
    LibraryFunction library = library_call(call->block->function, call, function).function;
    bool is_in_libc = library != LIBRARY_NONE && callee->name.data[0] != '_' && callee->name.data[0] != '?';
    if (function->intrinsic || (is_in_libc && library != LIBRARY_FREE && library != LIBRARY_REALLOC))
        return false;
    stub->kind = call->value.type->kind == TYPE_POINTER ? STUB_ALLOCATES : STUB_FREES;
    return true;
}

static void redirect_call(Glue *g, Editor *ed, Instruction *call, Stub stub) {
    Arena *arena = g->plan->arena;
    Value *callee = operand(call, call->call->argument_count);
    Type model = {.kind = TYPE_FUNCTION, .element = call->value.type};
    Values operands = {0};
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (stub_takes(operand(call, i))) VEC_PUSH(arena, &operands, operand(call, i));
    if (stub.is_indirect) VEC_PUSH(arena, &operands, callee);
    FOR_EACH (argument, &operands) VEC_PUSH(arena, &model.members, (*argument)->type);
    const Type *type = type_like(ed->types, &model);
    Str key = str_of(arena_printf(arena, "%s %s", stub.label, type_to_string(arena, type)));
    const char *name = strmap_get(&g->by_key, key);
    if (!name) {
        Str base = as_global(callee) ? callee->name : stub.is_indirect ? STR("indirect") : STR("asm");
        name = arena_printf(arena, "stub.%.*s", STR_ARG(base));
        if (strmap_get(&g->by_name, str_of(name))) name = arena_printf(arena, "%s.%u", name, g->by_key.count);
        strmap_put(arena, &g->by_key, key, (void *)name);
        strmap_put(arena, &g->by_name, str_of(name), arena_copy(arena, &stub, 1, sizeof stub));
    }
    const Global *declared = module_find(ed->module, str_of(name));
    if (!declared) declared = &module_declare(ed->module, str_of(name), type)->global;
    uint32_t count = operands.count;
    VEC_PUSH(arena, &operands, (Value *)&declared->value);
    for (uint32_t i = call_first_block(call); i < call->operands.count; i++)
        VEC_PUSH(arena, &operands, operand(call, i));
    remove_operands(ed, call, 0, call->operands.count);
    FOR_EACH (value, &operands) add_operand(ed, call, *value);
    *call->call =
        (CallSite){type, .argument_count = count, .argument_attrs = NEW_ARRAY(arena, AttrSet, count + 1)};
}

static void edit_side(Glue *g, Side side) {
    DriverPlan *plan = g->plan;
    Module *module = plan->copy.functions[side]->global.module;
    for (uint32_t i = 0, count = module->functions.count; i < count; i++) {
        Function *function = module->functions.items[i];
        if (!function_is_defined(function)) continue;
        Editor ed = plain_editor(plan->arena, function);
        Stub stub;
        FOR_EACH_LIVE (inst, instructions_in_order(&ed)) {
            if (inst->call && needs_stub(g, inst, &stub)) redirect_call(g, &ed, inst, stub);
            /* As with -trap-unreachable. The run would otherwise go on in whatever code follows. */
            if (inst->opcode == OP_UNREACHABLE)
                make_intrinsic(&ed, inst, "trap", type_plain(ed.types, TYPE_VOID), NULL, 0, 0);
        }
        editor_finish(&ed);
        driver_lower_unwinding(plan, side, function);
    }
    driver_prepare_module(plan, side);
}

static void rename_side(DriverPlan *plan, Side side) {
    Function *subject = plan->copy.functions[side];
    FOR_EACH (global, &subject->global.module->globals) {
        const Function *function = as_function(&(*global)->value);
        Str name = (*global)->value.name;
        if (function == subject)
            global_rename(*global, side == SIDE_SOURCE ? "lockstep.source" : "lockstep.target");
        else if (side == SIDE_TARGET && function && function_is_defined(function))
            global_rename(*global, arena_printf(plan->arena, "%.*s.target", STR_ARG(name)));
        else if ((*global)->value.is_numbered)
            global_rename(*global, arena_printf(plan->arena, "unnamed.%.*s", STR_ARG(name)));
    }
}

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
        const Stub *stub = strmap_get(&g->by_name, (*global)->value.name);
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

Str driver_module(DriverPlan *plan) {
    Arena *arena = plan->arena;
    Glue g = {plan, .out.arena = arena};
    Function *const *functions = plan->copy.functions;
    for (Side side = 0; side < SIDE_COUNT; side++) note_calls(&g, plan->runs[side]);
    for (Side side = 0; side < SIDE_COUNT; side++) edit_side(&g, side);
    for (Side side = 0; side < SIDE_COUNT; side++) rename_side(plan, side);
    Module *module =
        module_reread(arena, pair_merged(arena, functions[SIDE_SOURCE], functions[SIDE_TARGET], SIDE_SOURCE));
    if (!module) return STR("");
    emit_bodies(&g, module);
    emit_entry(&g, "source", editable_function(module, functions[SIDE_SOURCE]->global.value.name));
    emit_entry(&g, "target", editable_function(module, functions[SIDE_TARGET]->global.value.name));
    emit_places(&g, module);
    Text text = {.arena = arena};
    put(&text, "; Both functions, and stubs for their callees. Compile it with driver.c.\n");
    print_module(&text, module);
    text_add(&text, text_str(&g.out));
    put(&text,
        "\ndeclare void @lockstep_enter(ptr, i64, i32)\ndeclare void @lockstep_act()\n"
        "declare void @lockstep_start()\ndeclare void @lockstep_leave()\n"
        "declare void @lockstep_show_word(i64, i32, i32, i32)\ndeclare void @lockstep_show_pointer(i64)\n"
        "declare i64 @lockstep_next_word()\ndeclare void @lockstep_place(i32, i64)\n");
    return module_reread(arena, text_str(&text)) ? text_str(&text) : STR("");
}
