#include "semantics/prover/caveat.h"

#include "semantics/structure/annotation.h"
#include "semantics/structure/identical.h"
#include "semantics/structure/library.h"
#include "semantics/structure/mention.h"
#include "semantics/structure/opening.h"

static const char *change_of(Arena *arena, const Attr *attr) {
    if (!attr) return NULL;
    Str name = attr_name(attr);
    return arena_printf(arena, "unsupported: a change of the attribute %.*s", STR_ARG(name));
}

static const char *setting_change(Arena *arena, const AttrSet *source, const AttrSet *target) {
    return change_of(arena, changed_setting(source, target, ROLE_SETTING));
}

const char *processor_change(Arena *arena, const Function *source, const Function *target) {
    return change_of(arena, changed_setting(&source->global.attrs, &target->global.attrs, ROLE_PROCESSOR));
}

static bool requires_same_group(const Function *source, const Function *target) {
    const Metadata *before = attachments_find(&source->global.metadata, STR("reqd_work_group_size")),
                   *after = attachments_find(&target->global.metadata, STR("reqd_work_group_size"));
    if (!before || !after || before->fields.count != after->fields.count) return before == after;
    for (uint32_t i = 0; i < before->fields.count; i++) {
        const Metadata *a = before->fields.items[i].node, *b = after->fields.items[i].node;
        if (!a || !b || !a->value || !b->value || a->value->kind != VALUE_INTEGER ||
            b->value->kind != VALUE_INTEGER ||
            !bits_equal(as_constant(a->value)->bits, as_constant(b->value)->bits))
            return false;
    }
    return true;
}

const char *interface_change(Arena *arena, const Function *source, const Function *target) {
    if (!types_match(source->global.value_type, target->global.value_type))
        return "the two functions have different types";
    if (!str_equal(source->convention, target->convention) && !keeps_its_convention_to_itself(target))
        return "the two functions have different calling conventions";
    if (!requires_same_group(source, target)) return "unsupported: a change of !reqd_work_group_size";
    const char *change = setting_change(arena, &source->global.attrs, &target->global.attrs);
    if (!change) change = setting_change(arena, &source->result_attrs, &target->result_attrs);
    for (uint32_t i = 0; !change && i < source->arguments.count; i++)
        change =
            setting_change(arena, &source->arguments.items[i]->attrs, &target->arguments.items[i]->attrs);
    return change;
}

const char *circular_promise(Arena *arena, const Function *source, const Function *target) {
    /* Induction on the depth of calls proves the other promises, but not these. */
    static const AttrKind kinds[] = {ATTR_WILLRETURN, ATTR_MUSTPROGRESS, ATTR_NORECURSE};
    const AttrSet *before = &source->global.attrs;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool is_implied = kinds[i] == ATTR_MUSTPROGRESS && attrs_have(before, ATTR_WILLRETURN);
        if (is_implied || attrs_have(before, kinds[i]) || !attrs_have(&target->global.attrs, kinds[i]))
            continue;
        if (!calls_itself(source, false) && !calls_itself(target, true)) return NULL;
        return arena_printf(arena, "unsupported: %s, which the target adds to a recursive function",
                            attr_spelling(kinds[i]));
    }
    return NULL;
}

static const Attr *added_promise(const AttrSet *source, const AttrSet *target) {
    FOR_EACH (attr, target)
        if (role_is_promise(attr_role(attr)) && !has_alike(source, attr)) return attr;
    return NULL;
}

const char *promise_of_one_copy(Arena *arena, const Function *source, const Function *target) {
    if (target->global.linkage == LINKAGE_EXTERNAL || global_is_local(&target->global)) return NULL;
    const Attr *attr = added_promise(&source->global.attrs, &target->global.attrs);
    if (!attr) attr = added_promise(&source->result_attrs, &target->result_attrs);
    for (uint32_t i = 0; !attr && i < source->arguments.count; i++)
        attr = added_promise(&source->arguments.items[i]->attrs, &target->arguments.items[i]->attrs);
    return attr ? arena_printf(
                      arena,
                      "unsupported: %s, which the target adds to a function that the linker may replace",
                      attr_spelling(attr->kind))
                : NULL;
}

static bool shows_addresses(const Encoding *encoding) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Behaviour *behaviour = &encoding->sides[side];
        if (behaviour->looks_at_addresses || encoding->writes.count) return true;
        for (uint32_t i = 0; i < behaviour->result.count; i++)
            if (behaviour->result.lanes[i].object.id) return true;
    }
    return false;
}

const char *encoding_caveat(Arena *arena, const Encoding *encoding) {
    if (encoding->dropped_promise)
        return arena_printf(arena, "the functions differ unless this rules it out: %s",
                            encoding->dropped_promise);
    if (encoding->world.has_labels && shows_addresses(encoding))
        return "the functions may differ only in the addresses of blocks";
    return NULL;
}

const char *doubt_under(const Encoding *encoding, Model *model) {
    FOR_EACH (doubt, &encoding->doubts)
        if (model_holds(model, doubt->arises)) return doubt->reason;
    return NULL;
}

const char *body_caveat(Arena *arena, const Encoding *encoding, Model *model) {
    FOR_EACH (call, &encoding->sides[SIDE_SOURCE].calls) {
        const Function *callee = (*call)->inst->call ? as_function(call_callee((*call)->inst)) : NULL;
        if (callee && body_is_final(callee) && model_holds(model, (*call)->reached))
            return arena_printf(arena, "the functions differ unless the body of @%.*s rules it out",
                                STR_ARG(callee->global.value.name));
    }
    return NULL;
}

static bool is_named(const Module *module, const Function *function) {
    FOR_EACH (global, &module->globals)
        if ((*global)->initializer) return true;
    FOR_EACH (caller, &module->functions)
        FOR_EACH (block, &(*caller)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                FOR_EACH (operand, &inst->operands)
                    if (*operand == &function->global.value) return true;
    return false;
}

/* A pass that sees all the uses of a variable may know its contents, or that nothing reads it or points to
 * it. */
static bool is_known_to_the_module(const KnownObject *object) {
    const Global *global = as_global(object->origin);
    if (!global || global->value.kind == VALUE_FUNCTION) return false;
    return global_is_local(global) && !global->is_constant;
}

static bool is_of(const Scenario *scenario, ObjectId object, Str global) {
    return object && object <= scenario->objects.count &&
           str_equal(scenario->objects.items[object - 1].global, global);
}

static bool run_learns_of(const Scenario *scenario, const Run *run, Str global) {
    FOR_EACH (byte, &run->read)
        if (is_of(scenario, byte->object, global) || is_of(scenario, byte->byte.object, global)) return true;
    FOR_EACH (happening, &run->happenings) {
        FOR_EACH (byte, &happening->deed.writes)
            if (is_of(scenario, byte->object, global) || is_of(scenario, byte->byte.object, global))
                return true;
        for (uint32_t i = 0; i < happening->deed.result.count; i++)
            if (is_of(scenario, happening->deed.result.lanes[i].object, global)) return true;
    }
    return false;
}

/* Whether the counterexample rests on what the global holds, on a pointer to it from outside, or on its being
 * seen. */
static bool rests_on(const Counterexample *example, Str global) {
    const Scenario *scenario = &example->scenario;
    FOR_EACH (argument, &scenario->arguments)
        for (uint32_t i = 0; i < argument->count; i++)
            if (is_of(scenario, argument->lanes[i].object, global)) return true;
    return is_of(scenario, example->source_byte.object, global) ||
           is_of(scenario, example->target_byte.object, global) ||
           run_learns_of(scenario, &example->source, global) ||
           run_learns_of(scenario, &example->target, global);
}

/* The encoding gives all objects the room of the widest address space. */
static bool has_oversized_object(const Counterexample *example) {
    const Function *source = example->source.function;
    FOR_EACH (argument, &source->arguments) {
        const Type *type = type_scalar((*argument)->value.type);
        const Datum *datum = &example->scenario.arguments.items[(*argument)->value.index];
        uint32_t width = type->kind == TYPE_POINTER
                             ? layout_pointer(&source->global.module->layout, type->address_space).index_width
                             : 64;
        for (uint32_t i = 0; width < 64 && i < datum->count; i++) {
            ObjectId id = datum->lanes[i].object;
            if (id && id <= example->scenario.objects.count &&
                example->scenario.objects.items[id - 1].size >> (width - 1))
                return true;
        }
    }
    return false;
}

/* A copy or a fill weighs less than a load or a store, so that each way of splitting one adds weight. */
static uint32_t volatile_weight(const Function *function) {
    uint32_t weight = 0;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            weight += inst->flags & FLAG_VOLATILE ? 2 : is_volatile_bulk(inst);
    return weight;
}

/* The LangRef does not say which accesses a volatile copy or fill makes. */
static bool may_split_a_volatile_call(const Counterexample *example) {
    FOR_EACH (happening, &example->source.happenings)
        if (is_volatile_bulk(happening->inst))
            return volatile_weight(example->target.function) > volatile_weight(example->source.function);
    return false;
}

static const char *input_caveat(const Counterexample *example) {
    if (has_oversized_object(example))
        return "the functions differ on an object that is too large for its address space";
    if (may_split_a_volatile_call(example)) return "unsupported: a volatile copy or fill that is split";
    const Run *target = &example->target;
    const Instruction *last =
        target->ending == END_UNDEFINED && target->last ? as_instruction(target->last) : NULL;
    const Function *callee = last && last->call ? as_function(call_callee(last)) : NULL;
    return callee && library_call(target->function, last, callee).function &&
                   library_needs_depend_on_size(last, callee)
               ? "the functions differ unless the size that a library function is given rules it out"
               : NULL;
}

const char *example_caveat(Arena *arena, const CheckOptions *options, const Encoding *encoding,
                           const Counterexample *counterexample) {
    const char *caveat = input_caveat(counterexample);
    if (caveat || (!options->may_be_interprocedural && !options->may_know_globals)) return caveat;
    const Function *source = encoding->world.functions[SIDE_SOURCE];
    bool has_input =
        source->arguments.count || counterexample->source.read.count || counterexample->kind != KIND_UB;
    if (options->may_be_interprocedural && global_is_local(&source->global) && has_input &&
        is_named(source->global.module, source))
        return arena_printf(arena,
                            "the functions differ, but the change may rest on all the callers of @%.*s",
                            STR_ARG(source->global.value.name));
    FOR_EACH (object, &encoding->world.globals)
        if ((object->is_in_one_module && object->origin->kind == VALUE_VARIABLE) ||
            (is_known_to_the_module(object) && rests_on(counterexample, object->origin->name)))
            return arena_printf(arena,
                                "the functions differ, but the change may rest on all the uses of @%.*s",
                                STR_ARG(object->origin->name));
    return NULL;
}
