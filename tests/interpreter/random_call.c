/* Calls of declared and defined functions, and what happens when they unwind. */
#include "tests/interpreter/random_builder.h"

static const char *callee_attributes(Builder *b) {
    static const char *const memories[] = {"",
                                           "",
                                           "",
                                           " memory(none)",
                                           " memory(read)",
                                           " memory(argmem: read)",
                                           " memory(argmem: readwrite)",
                                           " memory(argmem: write)",
                                           " memory(inaccessiblemem: readwrite)",
                                           " memory(write)",
                                           " memory(read, argmem: readwrite)"};
    static const char *const promises[] = {" nounwind", " willreturn", " nofree", " nosync", " nocallback"};
    Text text = {.arena = b->arena};
    text_printf(&text, "%s", PICK(b, memories));
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        text_printf(&text, "%s", sometimes(b, 2 + (i > 1), promises[i]));
    return text_str(&text).data;
}

static const char *parameter_attributes(Builder *b, const Sort *sort) {
    static const char *const of_pointers[] = {" captures(none)",
                                              " readonly",
                                              " writeonly",
                                              " captures(none) readonly",
                                              " captures(none) writeonly",
                                              " readnone",
                                              " captures(address)",
                                              " nofree",
                                              " nonnull",
                                              " dereferenceable(8)",
                                              " byval(i32)"};
    if (sort->kind == SORT_POINTER && !one_in(b, 3)) return PICK(b, of_pointers);
    return sometimes(b, 6, " noundef");
}

static const Sort *any_passed_sort(Builder *b) {
    if (has(b, RANDOM_MEMORY) && one_in(b, 2)) return pointer_sort(b);
    return has(b, RANDOM_FLOATS) && one_in(b, 4) ? new_float_sort(b) : new_integer_sort(b);
}

static const char *result_text(const Callee *callee) {
    return callee->result ? callee->result->text : "void";
}

/* Takes the sorts of `callee`, and gives it a name and attributes. */
static Callee declare(Builder *b, Callee callee) {
    callee.name = new_global_name(b, "c");
    bool is_new_object = callee.result && callee.result->kind == SORT_POINTER && one_in(b, 4);
    text_printf(&b->module.declarations, "declare %s%s %s(", is_new_object ? "noalias " : "",
                result_text(&callee), callee.name);
    for (uint32_t i = 0; i < callee.count; i++) {
        const char *attributes = parameter_attributes(b, callee.parameters[i]);
        callee.copies[i] = strstr(attributes, "byval");
        text_printf(&b->module.declarations, "%s%s%s", i ? ", " : "", callee.parameters[i]->text, attributes);
    }
    text_printf(&b->module.declarations, ")%s\n", callee_attributes(b));
    return callee;
}

static Callee any_callee(Builder *b) {
    if (b->module.callees.count && one_in(b, 2))
        return b->module.callees.items[below(b, b->module.callees.count)];
    Callee callee = {0};
    if (!b->is_in_callee && one_in(b, 6)) {
        callee = define_callee(b);
    } else {
        callee.result = one_in(b, 3) ? NULL : any_passed_sort(b);
        callee.count = below(b, 3);
        for (uint32_t i = 0; i < callee.count; i++) callee.parameters[i] = any_passed_sort(b);
        callee = declare(b, callee);
    }
    VEC_PUSH(b->arena, &b->module.callees, callee);
    return callee;
}

/* The callee itself, a choice of it and a twin, or an unknown pointer. */
static const char *way_to(Builder *b, const Callee *callee) {
    if (!has(b, RANDOM_MEMORY) || !one_in(b, 6)) return callee->name;
    Operand *pointer = find_value(b, SORT_POINTER);
    if (pointer && pointer->text[1] == 'a' && one_in(b, 2)) return bare(pointer);
    Callee twin = declare(b, *callee);
    if (memcmp(twin.copies, callee->copies, sizeof twin.copies) != 0) return callee->name;
    const char *condition = typed(any_condition(b)), *name = new_name(b, "callee");
    emit_line(b, "%s = select %s, ptr %s, ptr %s", name, condition, callee->name, twin.name);
    return name;
}

/* `blocks` is empty for a plain call. */
static void emit_call(Builder *b, const char *opcode, const char *blocks) {
    Callee callee = any_callee(b);
    Text arguments = {.arena = b->arena};
    for (uint32_t i = 0; i < callee.count; i++) {
        const Sort *sort = callee.parameters[i];
        Operand *argument = sort->kind == SORT_POINTER ? any_pointer(b, true) : operand_of(b, sort);
        text_printf(&arguments, "%s%s %s%s", i ? ", " : "", sort->text, callee.copies[i] ? "byval(i32) " : "",
                    bare(argument));
    }
    const char *way = way_to(b, &callee), *attributes = one_in(b, 8) ? callee_attributes(b) : "";
    const char *text = arena_printf(b->arena, "%s %s %s(%s)%s%s%s", opcode, result_text(&callee), way,
                                    text_str(&arguments).data, attributes, b->bundle, blocks);
    if (callee.result)
        emit(b, callee.result, "%s", text);
    else
        emit_line(b, "%s", text);
}

static void add_call(Builder *b) { emit_call(b, "call", ""); }

static const char *any_exception_type(Builder *b) {
    if (one_in(b, 3)) return "null";
    const char *name = one_in(b, 2) ? "@first_type" : "@second_type";
    declare_once(b, arena_printf(b->arena, "%s = external constant ptr", name));
    return name;
}

/* Like add_cleanup and add_catch, it says whether it ends in a block that goes on. */
static bool add_landing_pad(Builder *b) {
    bool catches = !one_in(b, 3), cleans = !catches || one_in(b, 2);
    const char *type = catches ? any_exception_type(b) : "", *pad = new_name(b, "pad");
    emit_line(b, "%s = landingpad { ptr, i32 }%s%s%s", pad, cleans ? " cleanup" : "",
              catches ? " catch ptr " : "", type);
    Operand *selector = emit(b, integer_sort(b, 32, 0), "extractvalue { ptr, i32 } %s, 1", pad);
    add_region(b, below(b, 3));
    const char *passed = new_name(b, "passed"), *caught = new_name(b, "caught");
    if (catches) {
        Operand *clause = new_operand(b, pointer_sort(b), type);
        Operand *id =
            emit_overloaded(b, selector->sort, "eh.typeid.for", clause->sort, NULL, ARGUMENTS(clause));
        Operand *matches = emit(b, integer_sort(b, 1, 0), "icmp eq %s, %s", typed(selector), bare(id));
        emit_line(b, "br %s, label %s, label %s", typed(matches), caught, passed);
        start_block(b, passed);
    }
    emit_line(b, "resume { ptr, i32 } %s", pad);
    if (catches) start_block(b, caught);
    return catches;
}

static void fill_funclet(Builder *b, const char *pad) {
    b->bundle = arena_printf(b->arena, " [ \"funclet\"(token %s) ]", pad);
    add_region(b, below(b, 3));
    b->bundle = "";
}

static bool add_cleanup(Builder *b) {
    const char *pad = new_name(b, "pad");
    emit_line(b, "%s = cleanuppad within none []", pad);
    fill_funclet(b, pad);
    emit_line(b, "cleanupret from %s unwind to caller", pad);
    return false;
}

static bool add_catch(Builder *b) {
    const char *dispatch = new_name(b, "switch"), *handler = new_name(b, "handler");
    const char *pad = new_name(b, "pad"), *caught = new_name(b, "caught"), *type = any_exception_type(b);
    emit_line(b, "%s = catchswitch within none [label %s] unwind to caller", dispatch, handler);
    start_block(b, handler);
    emit_line(b, "%s = catchpad within %s [ptr %s, i32 %u, ptr null]", pad, dispatch, type,
              type[0] == '@' ? 0 : 64);
    fill_funclet(b, pad);
    emit_line(b, "catchret from %s to label %s", pad, caught);
    start_block(b, caught);
    return true;
}

static void add_invoke(Builder *b) {
    if (*b->bundle) return;
    bool has_funclets = has(b, RANDOM_FUNCLETS);
    b->personality = has_funclets ? "@__CxxFrameHandler3" : "@__gxx_personality_v0";
    declare_once(b, arena_printf(b->arena, "declare i32 %s(...)", b->personality));
    const char *normal = new_name(b, "normal"), *unwound = new_name(b, "unwound"),
               *join = new_name(b, "join");
    uint32_t outer = b->scope.count;
    emit_call(b, "invoke", arena_printf(b->arena, " to label %s unwind label %s", normal, unwound));
    start_block(b, normal);
    Operand *returned = any_integers(b);
    emit_line(b, "br label %s", join);
    b->scope.count = outer;
    start_block(b, unwound);
    const char *incoming = "";
    if (!has_funclets ? add_landing_pad(b) : one_in(b, 2) ? add_cleanup(b) : add_catch(b)) {
        const char *value = bare(operand_of(b, returned->sort));
        incoming = arena_printf(b->arena, ", [ %s, %s ]", value, b->block);
        emit_line(b, "br label %s", join);
    }
    b->scope.count = outer;
    start_block(b, join);
    emit(b, returned->sort, "phi %s [ %s, %s ]%s", returned->sort->text, bare(returned), normal, incoming);
}

const Statement call_statements[] = {
    {add_call, 70, .features = RANDOM_CALLS},
    {add_invoke, 35, RANDOM_CALLS | RANDOM_UNWINDING, .nests = true},
    {0},
};
