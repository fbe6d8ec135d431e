/* Finds an input on which a machine shows the difference. A machine knows no poison, so the search runs on a
 * target without its promises. That refines the target, so its counterexamples are the target's too. */
#include "passes/edit/constant.h"
#include "semantics/structure/annotation.h"
#include "workflows/data.h"
#include "workflows/own_places.h"
#include "workflows/reproduce/driver_plan.h"
#include "workflows/triage/evidence.h"
#include "workflows/triage/ordinary.h"

static const Flags integer_flags =
    FLAGS_WRAP | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG | FLAG_SAMESIGN | FLAG_INBOUNDS | FLAG_NUSW;

enum { UNMAPPED_BYTES = 4096, MAX_STACK_BYTES = 1 << 20 };

typedef struct {
    Instruction *inst;
    Flags flags;
} Dropped;

typedef VEC(Dropped) DroppedFlags;

/* What a callee may do to memory stays, since it tells a closed call from an event. */
static void drop_promising_attrs(Arena *arena, AttrSet *attrs, bool is_of_callee) {
    AttrSet kept = {0};
    FOR_EACH (attr, attrs) {
        bool is_about_effects = attr->kind == ATTR_MEMORY || attr->kind == ATTR_CAPTURES ||
                                attr->kind == ATTR_READONLY || attr->kind == ATTR_READNONE;
        if (!role_is_promise(attr_role(attr)) || (is_of_callee && is_about_effects))
            VEC_PUSH(arena, &kept, *attr);
    }
    *attrs = kept;
}

static void drop_promises_of_call(Editor *ed, Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    drop_promising_attrs(ed->arena, &inst->call->attrs, true);
    drop_promising_attrs(ed->arena, &inst->call->result_attrs, true);
    for (uint32_t i = 0; i < inst->call->argument_count; i++)
        drop_promising_attrs(ed->arena, &inst->call->argument_attrs[i], true);
    if (intrinsic == INTRINSIC_ABS || intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ)
        set_operand(ed, inst, 1, zero_of(ed, operand(inst, 1)->type));
    if (intrinsic == INTRINSIC_ASSUME || intrinsic == INTRINSIC_LIFETIME_START ||
        intrinsic == INTRINSIC_LIFETIME_END)
        erase(ed, inst);
}

static DroppedFlags drop_promises_of(Arena *arena, Function *function) {
    DroppedFlags dropped = {0};
    Editor ed = plain_editor(arena, function);
    drop_promising_attrs(arena, &function->global.attrs, false);
    drop_promising_attrs(arena, &function->result_attrs, false);
    FOR_EACH (argument, &function->arguments) drop_promising_attrs(arena, &(*argument)->attrs, false);
    FOR_EACH_LIVE (inst, instructions_in_order(&ed)) {
        VEC_PUSH(arena, &dropped, (Dropped){inst, inst->flags & integer_flags});
        inst->flags &= ~(integer_flags | FLAGS_FAST_MATH | FLAG_TAIL);
        inst->metadata.count = 0;
        if ((inst->opcode == OP_LOAD || inst->opcode == OP_STORE) && !inst->ordering) inst->align = 1;
        if (inst->call) drop_promises_of_call(&ed, inst);
    }
    editor_finish(&ed);
    return dropped;
}

/* Whether an allocation fails is a choice too, but a machine's does not. */
static bool has_choices(const Run *run) {
    FOR_EACH (choice, &run->choices) {
        const Instruction *inst = choice->origin ? as_instruction(choice->origin) : NULL;
        bool is_allocation = choice->kind == CHOICE_FIXED && inst && inst->call && !inst_intrinsic(inst) &&
                             inst->value.type->kind == TYPE_POINTER;
        if (choice->kind != CHOICE_STACK_ADDRESS && !is_allocation) return true;
    }
    return false;
}

static bool is_stubbed_event(const Happening *happening) {
    return happening->inst->call && !happening->is_closed;
}

static uint32_t event_number(const Run *run, const Happening *happening) {
    uint32_t number = 0;
    for (const Happening *other = run->happenings.items; other <= happening; other++)
        number += is_stubbed_event(other);
    return number;
}

static bool is_made(const Run *run, const Lane *lane) {
    return lane->object && object_maker(run, lane->object);
}

static const char *lane_obstacle(const Counterexample *example, Datum source, Datum target) {
    if (example->lane >= source.count || example->lane >= target.count)
        return "the values cannot be compared";
    if (is_made(&example->source, &source.lanes[example->lane]) &&
        is_made(&example->target, &target.lanes[example->lane]))
        return "the pointers that differ are into each function's own memory, whose addresses say nothing";
    return NULL;
}

static bool is_given(const Run *run, ObjectId object, const Happening *happening) {
    Datum result = run->seen.result;
    for (uint32_t i = 0; !happening && i < result.count; i++)
        if (result.lanes[i].object == object) return true;
    FOR_EACH (other, &run->happenings)
        FOR_EACH (argument, &other->arguments)
            if (other->inst->call && (!happening || other <= happening) && argument->count &&
                argument->lanes[0].object == object)
                return true;
    return false;
}

static const char *bytes_obstacle(const Counterexample *example) {
    const Run *runs[] = {&example->source, &example->target};
    const PlacedByte bytes[] = {example->source_byte, example->target_byte};
    const Happening *happenings[] = {example->source_happening, example->target_happening};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!run_object(runs[side], bytes[side].object) ||
            (object_maker(runs[side], bytes[side].object) &&
             !is_given(runs[side], bytes[side].object, happenings[side])))
            return "the memory that differs is the function's own, and the driver cannot tell where it lies";
        if (bytes[side].byte.object && object_maker(runs[side], bytes[side].byte.object) &&
            bytes[!side].byte.object && object_maker(runs[!side], bytes[!side].byte.object))
            return "the pointers that differ are into each function's own memory, whose addresses say "
                   "nothing";
    }
    return NULL;
}

static const char *focus_on_call(const Counterexample *example, Focus *focus) {
    const Happening *before = example->source_happening, *after = example->target_happening;
    if ((before && !before->inst->call) || (after && !after->inst->call))
        return "the functions differ in a volatile or atomic access, a fence or a catch, which it cannot "
               "watch";
    if ((before && before->is_closed) || (after && after->is_closed))
        return "the call that differs has no effect that a run could show";
    focus->call = before ? event_number(&example->source, before) : event_number(&example->target, after);
    focus->kind = FOCUS_CALLEE;
    if (!before || !after) return NULL;
    if (example->call_fault == CALL_MEMORY) {
        focus->kind = FOCUS_MEMORY_AT_CALL;
        return example->differs_in_freeing ? "the callee would have to use freed memory"
                                           : bytes_obstacle(example);
    }
    if (example->call_fault != CALL_ARGUMENT)
        return before->callee.size && str_equal(before->callee, after->callee)
                   ? "the calls differ only in their types, conventions or bundles"
                   : NULL;
    if (example->argument >= before->inst->call->argument_count ||
        example->argument >= before->arguments.count || example->argument >= after->arguments.count)
        return "the calls differ only in their bundles or in the callee's provenance";
    focus->kind = FOCUS_ARGUMENT;
    for (uint32_t i = 0; i < example->argument; i++)
        if (stub_takes(inst_operand(before->inst, i))) focus->lane += before->arguments.items[i].count;
    return lane_obstacle(example, before->arguments.items[example->argument],
                         after->arguments.items[example->argument]);
}

/* Only some undefined behaviour stops a machine. */
static bool may_crash(const Run *run) {
    if (as_op(run->last, OP_UNREACHABLE)) return true;
    const Step *step = run->trace.count ? &run->trace.items[run->trace.count - 1] : NULL;
    if (!step || &step->inst->value != run->last || strstr(run->why, "poison") || strstr(run->why, "undef"))
        return false;
    Opcode opcode = step->inst->opcode;
    const Object *object = run_object(run, step->address.object);
    if (object && !object->global.size && !object_maker(run, step->address.object))
        return object->is_freed || (object->is_read_only && opcode == OP_STORE);
    if (opcode == OP_LOAD || opcode == OP_STORE)
        return !object && bits_word(step->address.bits, 0) < UNMAPPED_BYTES;
    return opcode >= OP_UDIV && opcode <= OP_SREM;
}

static const char *choose_focus(const Counterexample *example, Focus *focus) {
    *focus = (Focus){.lane = example->lane, .bytes = {example->source_byte, example->target_byte}};
    switch (example->kind) {
    case KIND_UB:
        return may_crash(&example->target) && example->source.ending != END_TRAP
                   ? NULL
                   : "the target's undefined behaviour leaves no trace in a plain run";
    case KIND_CALL: return focus_on_call(example, focus);
    case KIND_UNWIND:
    case KIND_TERMINATION: return NULL;
    default: break;
    }
    if (example->source_byte.object || example->target_byte.object) {
        focus->kind = example->differs_in_freeing ? FOCUS_FREEING : FOCUS_MEMORY;
        return bytes_obstacle(example);
    }
    focus->kind = FOCUS_RESULT;
    return lane_obstacle(example, example->source.seen.result, example->target.seen.result);
}

static const char *run_obstacle(const Run *run) {
    if (run->failures) return "the counterexample needs an allocation to fail";
    for (ObjectId id = 1; id <= run->objects.count; id++)
        if (object_maker(run, id) && as_op(object_maker(run, id), OP_ALLOCA) &&
            run_object(run, id)->size > MAX_STACK_BYTES)
            return "the counterexample needs more stack than a process has";
    FOR_EACH (step, &run->trace)
        if (step->address.object && bits_is_zero(step->address.bits))
            return "the counterexample needs memory at address 0";
    FOR_EACH (happening, &run->happenings)
        if (!happening->inst->call && (happening->deed.result.count || happening->deed.writes.count) &&
            !happening->is_quiet)
            return "the counterexample needs a device or another thread to change memory";
    return NULL;
}

static const char *example_obstacle(Arena *arena, const Counterexample *example, Focus *focus,
                                    const char **doubt) {
    InputNeed need = scenario_need(&example->scenario);
    ObjectId object;
    if (need != NEEDS_ORDINARY_VALUES)
        return arena_printf(arena,
                            "the difference needs an input that is %s, and a machine has no such value",
                            input_need_name(need));
    if (mismatch_is_provenance(arena, example, &object))
        return "the two sides differ only in a pointer's provenance, and a machine sees its address alone";
    if (example->scenario.variadic_arguments.count) return "it cannot pass variadic arguments";
    bool is_poison = mismatch_is_poison(example);
    if (is_poison && source_meets_poison(example))
        return "the target only spreads poison, and a machine computes the same bits on both sides";
    *doubt = example->kind == KIND_UB ? "the target has undefined behaviour, at which a machine need not stop"
             : is_poison              ? "the target gives poison, for which the machine may give any value"
             : has_choices(&example->target) ? "the target has a choice, as at undef, which the machine makes"
                                             : NULL;
    if (*doubt && example->kind != KIND_UB && has_choices(&example->source))
        return "both functions have a choice, as at undef, so two different results would prove nothing";
    if (!*doubt && has_choices(&example->source))
        *doubt = "the source has a choice, as at undef, and may differ elsewhere than the driver looks";
    const char *obstacle = run_obstacle(&example->source);
    if (!obstacle) obstacle = run_obstacle(&example->target);
    return obstacle ? obstacle : choose_focus(example, focus);
}

static const char *try_example(DriverPlan *plan, const Counterexample *example, const CheckOptions *options,
                               const char **doubt) {
    const Counterexample *plainer = with_ordinary_values(plan->arena, example, options);
    plan->example = with_own_places(plan->arena, plainer ? plainer : example);
    return example_obstacle(plan->arena, plan->example, &plan->focus, doubt);
}

const char *driver_find_input(DriverPlan *plan, const Counterexample *example, const CheckOptions *options,
                              const char **doubt) {
    Arena *arena = plan->arena;
    if (!pair_copy(arena, example->source.function, example->target.function, &plan->copy))
        return "the pair cannot be extracted";
    Function *source = plan->copy.functions[SIDE_SOURCE], *target = plan->copy.functions[SIDE_TARGET];
    const char *obstacle = driver_machine_obstacle(arena, source->global.module);
    if (!obstacle) obstacle = driver_machine_obstacle(arena, target->global.module);
    if (obstacle) return obstacle;
    DroppedFlags dropped = drop_promises_of(arena, target);
    CheckOptions plain = *options;
    plain.no_poison_inputs = plain.no_undef_inputs = true;
    plain.may_be_interprocedural = false;
    Scenario scenario = scenario_for_copy(arena, &plan->copy, &example->scenario);
    Replay *replay = NEW(arena, Replay);
    *replay = replay_scenario(arena, source, target, &scenario, steps_for_replay(example));
    if (replay->status == REPLAY_CONFIRMED)
        obstacle = try_example(plan, &replay->counterexample, &plain, doubt);
    if (obstacle || !plan->example) {
        Verdict verdict = check_pair(arena, source, target, &plain);
        if (verdict.outcome == OUTCOME_INVALID)
            obstacle = try_example(plan, verdict.counterexample, &plain, doubt);
        else if (!obstacle && verdict.outcome == OUTCOME_VALID)
            obstacle =
                "the fault lies in poison, undef or a promise alone. With its flags and attributes left "
                "aside, as a machine leaves them, the target gives the source's results";
        else if (!obstacle)
            obstacle = "no input was found on which a machine gives different results";
    }
    if (obstacle) return obstacle;
    FOR_EACH (row, &dropped) row->inst->flags |= row->flags;
    plan->runs[SIDE_SOURCE] = &plan->example->source;
    plan->runs[SIDE_TARGET] = &plan->example->target;
    return NULL;
}
