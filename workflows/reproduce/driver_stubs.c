/* driver.ll: both functions in one module, whose calls go to stubs. */
#include "ir/print.h"
#include "passes/edit/make.h"
#include "semantics/structure/library.h"
#include "workflows/reproduce/driver_plan.h"
#include "workflows/reproduce/extract.h"

typedef struct {
    DriverPlan *plan;
    StrMap happened; /* the labels of the calls that the outside world answered */
    StrMap ran;      /* of those that a run made */
    StrMap by_key;   /* from a label and a type to the stub's name */
    StrMap by_name;  /* from that to its Stub */
} Stubs;

const char *stub_label(Arena *arena, const Instruction *call) {
    const Value *callee = call_callee(call);
    if (callee->kind == VALUE_INLINE_ASM)
        return arena_printf(arena, "asm \"%.*s\"", STR_ARG(((const InlineAsm *)callee)->code));
    return as_global(callee) ? value_to_string(arena, callee) : "";
}

bool stub_takes(const Value *argument) { return argument->type->kind > TYPE_TOKEN; }

static void note_calls(Stubs *stubs, const Run *run) {
    Arena *arena = stubs->plan->arena;
    FOR_EACH (happening, &run->happenings)
        if (happening->inst->call)
            strmap_put(arena, &stubs->happened, str_of(stub_label(arena, happening->inst)), stubs);
    FOR_EACH (step, &run->trace)
        if (step->inst->call) strmap_put(arena, &stubs->ran, str_of(stub_label(arena, step->inst)), stubs);
}

/* False if the callee can run as it is. */
static bool needs_stub(const Stubs *stubs, const Instruction *call, Stub *stub) {
    const Value *callee = call_callee(call);
    const Function *function = as_function(callee);
    *stub = (Stub){stub_label(stubs->plan->arena, call),
                   .is_indirect = !as_global(callee) && callee->kind != VALUE_INLINE_ASM};
    if (attrs_have(&call->call->attrs, ATTR_NORETURN) ||
        (function && attrs_have(&function->global.attrs, ATTR_NORETURN)))
        stub->kind = STUB_NEVER_RETURNS;
    if (strmap_get(&stubs->happened, str_of(stub->label))) return true;
    bool has_run = strmap_get(&stubs->ran, str_of(stub->label)) != NULL;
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

static void redirect_call(Stubs *stubs, Editor *ed, Instruction *call, Stub stub) {
    Arena *arena = stubs->plan->arena;
    Value *callee = operand(call, call->call->argument_count);
    Type model = {.kind = TYPE_FUNCTION, .element = call->value.type};
    Values operands = {0};
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (stub_takes(operand(call, i))) VEC_PUSH(arena, &operands, operand(call, i));
    if (stub.is_indirect) VEC_PUSH(arena, &operands, callee);
    FOR_EACH (argument, &operands) VEC_PUSH(arena, &model.members, (*argument)->type);
    const Type *type = type_like(ed->types, &model);
    Str key = str_of(arena_printf(arena, "%s %s", stub.label, type_to_string(arena, type)));
    const char *name = strmap_get(&stubs->by_key, key);
    if (!name) {
        Str base = as_global(callee) ? callee->name : stub.is_indirect ? STR("indirect") : STR("asm");
        name = arena_printf(arena, "stub.%.*s", STR_ARG(base));
        if (strmap_get(&stubs->by_name, str_of(name)))
            name = arena_printf(arena, "%s.%u", name, stubs->by_key.count);
        strmap_put(arena, &stubs->by_key, key, (void *)name);
        strmap_put(arena, &stubs->by_name, str_of(name), arena_copy(arena, &stub, 1, sizeof stub));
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

static void edit_side(Stubs *stubs, Side side) {
    DriverPlan *plan = stubs->plan;
    Module *module = plan->copy.functions[side]->global.module;
    for (uint32_t i = 0, count = module->functions.count; i < count; i++) {
        Function *function = module->functions.items[i];
        if (!function_is_defined(function)) continue;
        Editor ed = plain_editor(plan->arena, function);
        Stub stub;
        FOR_EACH_LIVE (inst, instructions_in_order(&ed)) {
            if (inst->call && needs_stub(stubs, inst, &stub)) redirect_call(stubs, &ed, inst, stub);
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

Str driver_module(DriverPlan *plan) {
    Arena *arena = plan->arena;
    Stubs stubs = {.plan = plan};
    Function *const *functions = plan->copy.functions;
    for (Side side = 0; side < SIDE_COUNT; side++) note_calls(&stubs, plan->runs[side]);
    for (Side side = 0; side < SIDE_COUNT; side++) edit_side(&stubs, side);
    for (Side side = 0; side < SIDE_COUNT; side++) rename_side(plan, side);
    Module *module =
        module_reread(arena, pair_merged(arena, functions[SIDE_SOURCE], functions[SIDE_TARGET], SIDE_SOURCE));
    if (!module) return STR("");
    Str text = driver_with_glue(plan, module, &stubs.by_name);
    return module_reread(arena, text) ? text : STR("");
}
