/* The edits of effects and values, and the order of all edits. */
#include "workflows/reproduce/reduce_moves.h"

#include "workflows/data.h"
#include "workflows/slice.h"

static const Run *run_of(const Moves *moves, Side side) {
    return side == SIDE_SOURCE ? &moves->matching->example->source : &moves->matching->example->target;
}

/* What a store, a copy or a fill writes to. */
static ObjectId written_object(const Moves *moves, Side side, const Instruction *inst) {
    const Step *step = conduct(moves, side, inst)->first;
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (step && inst->opcode == OP_STORE) return step->address.object;
    if (!step || intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET_INLINE) return NO_OBJECT;
    const Value *place = inst_operand(inst, 0);
    if (as_argument(place))
        return moves->matching->example->scenario.arguments.items[place->index].lanes[0].object;
    const Step *maker = as_inst(place) ? conduct(moves, side, as_inst(place))->first : NULL;
    return maker && maker->result.count ? maker->result.lanes[0].object : NO_OBJECT;
}

/* The two sides may write an object in quite different pieces. */
static void list_writes_by_object(Moves *moves) {
    const Counterexample *example = moves->matching->example;
    IntMap positions = {0};
    for (Side side = 0; side < side_count(moves); side++) FOR_EACH_OF_SIDE(inst, moves, side) {
            ObjectId object = written_object(moves, side, inst);
            if (!object || object == example->source_byte.object ||
                conduct(moves, side, inst)->leads_to_fault)
                continue;
            uint64_t key = pair_key(object > example->scenario.objects.count ? side : 0, object);
            if (!intmap_get(&positions, key)) {
                add_edit(moves, EDIT_ERASE, NULL, NULL);
                intmap_put(moves->arena, &positions, key, moves->edits.count);
            }
            VEC_PUSH(moves->arena, &moves->edits.items[intmap_get(&positions, key) - 1].insts, inst);
        }
}

static bool has_effect(const Instruction *inst) {
    return inst->opcode == OP_CALL || inst->opcode == OP_INVOKE ||
           (inst->opcode >= OP_STORE && inst->opcode <= OP_ATOMICRMW) ||
           (inst->opcode == OP_LOAD && (inst->ordering || inst->flags & FLAG_VOLATILE));
}

static void list_effects(Moves *moves) {
    for (Side side = 0; side < side_count(moves); side++) FOR_EACH_OF_SIDE(inst, moves, side) {
            const Instruction *twin = moves->is_free ? NULL : twin_of(moves->matching, side, inst);
            if (!has_effect(inst) || (twin && side == SIDE_TARGET)) continue;
            ObjectId object = written_object(moves, side, inst);
            bool is_private = object ? object_maker(run_of(moves, side), object) != NULL
                                     : inst_intrinsic(inst) != INTRINSIC_NONE;
            if (moves->is_free || (twin && has_effect(twin)) ||
                (!twin && is_private && !conduct(moves, side, inst)->leads_to_fault))
                add_edit(moves, EDIT_ERASE, inst, twin);
        }
}

/* From the end, so that a part of the list stands for its last edit. */
static void list_early_returns(Moves *moves) {
    const Run *run = run_of(moves, SIDE_SOURCE);
    for (uint32_t i = run->trace.count; i--;) {
        const Instruction *inst = run->trace.items[i].inst;
        if (inst->block->function != run->function ||
            conduct(moves, SIDE_SOURCE, inst)->first != &run->trace.items[i])
            continue;
        const Instruction *twin = moves->is_free ? NULL : twin_of(moves->matching, SIDE_SOURCE, inst);
        bool is_last = twin && &twin->value == moves->matching->example->target.last;
        if ((has_effect(inst) || is_last) && !is_terminator(inst) &&
            (moves->is_free || (twin && !is_terminator(twin))))
            add_edit(moves, EDIT_RETURN, inst, twin);
    }
}

/* A branch on one side may be a select on the other. Both go once their condition is a constant. */
static void list_fixed_arguments(Moves *moves) {
    for (Side side = 0; side < side_count(moves); side++) FOR_EACH_OF_SIDE(inst, moves, side) {
            if (!is_choice(inst) && inst->opcode != OP_SELECT) continue;
            const Value *chooser = operand(inst, 0);
            if (as_op(chooser, OP_ICMP) && is_constant(operand(as_inst(chooser), 1)))
                chooser = operand(as_inst(chooser), 0);
            if (!as_argument(chooser) || chooser->type->kind != TYPE_INTEGER) continue;
            Datum datum = moves->matching->example->scenario.arguments.items[chooser->index];
            if (datum.lanes->state != LANE_DEFINED) continue;
            Edit *edit = add_edit(moves, EDIT_SPECIALIZE, NULL, NULL);
            edit->number = chooser->index;
            edit->datum = datum;
        }
}

static void list_offsets(Moves *moves) {
    for (Side side = 0; side < side_count(moves); side++) FOR_EACH_OF_SIDE(inst, moves, side)
    if (inst->opcode == OP_GETELEMENTPTR && type_is_aggregate(inst->element_type))
        add_edit(moves, EDIT_OFFSET, inst, NULL);
}

static bool can_be_input(const Moves *moves, const Step *step) {
    const Scenario *scenario = &moves->matching->example->scenario;
    for (uint32_t i = 0; step && i < step->result.count; i++) {
        Lane lane = step->result.lanes[i];
        if (lane.state != LANE_DEFINED || lane.object > scenario->objects.count ||
            (lane.object && (scenario->objects.items[lane.object - 1].makers[0] ||
                             scenario->objects.items[lane.object - 1].makers[1])))
            return false;
    }
    return step && step->result.count;
}

static bool is_plain_value(const Instruction *inst) {
    return inst->value.type->kind > TYPE_TOKEN && !is_pad(inst);
}

/* From the end, since all that only a later one needs goes with it. */
static void list_common_values(Moves *moves, EditKind kind) {
    const Function *source = moves->matching->functions[SIDE_SOURCE];
    for (uint32_t i = source->blocks.count; i--;)
        for (const Instruction *inst = source->blocks.items[i]->last; inst; inst = inst->previous) {
            const Instruction *twin = moves->is_free ? NULL : twin_of(moves->matching, SIDE_SOURCE, inst);
            const Conduct *before = conduct(moves, SIDE_SOURCE, inst),
                          *after = twin ? conduct(moves, SIDE_TARGET, twin) : NULL;
            bool is_known = can_be_input(moves, before->first);
            bool is_common = after && is_known && !before->varies && !after->varies &&
                             steps_agree(before->first, after->first);
            if (!is_plain_value(inst) || !(is_common || moves->is_free)) continue;
            if (kind == EDIT_CONSTANT && !(is_known && inst->value.type->kind == TYPE_INTEGER)) continue;
            add_edit(moves, kind, inst, twin)->datum = is_known ? before->first->result : (Datum){0};
        }
}

static void list_arguments(Moves *moves) { list_common_values(moves, EDIT_ARGUMENT); }
static void list_constants(Moves *moves) { list_common_values(moves, EDIT_CONSTANT); }

/* What the other side has forwarded or folded, and has the same value in this run. */
static void list_forwarded_values(Moves *moves) {
    for (Side side = 0; side < SIDE_COUNT && !moves->is_free; side++) FOR_EACH_OF_SIDE(inst, moves, side) {
            const Conduct *own = conduct(moves, side, inst);
            if (!own->partner || !own->first || own->varies || !can_be_input(moves, own->first)) continue;
            Step given = {0};
            if (as_argument(own->partner))
                given.result = moves->matching->example->scenario.arguments.items[own->partner->index];
            if (steps_agree(own->first, &given))
                add_edit(moves, EDIT_REPLACE, inst, NULL)->values[side] =
                    &moves->matching->functions[side]->arguments.items[own->partner->index]->value;
            else if (own->partner->kind == VALUE_INTEGER &&
                     bits_equal(as_constant(own->partner)->bits, own->first->result.lanes[0].bits))
                add_edit(moves, EDIT_CONSTANT, inst, NULL)->datum = own->first->result;
        }
}

/* A load of a private slot, where the other side has the value in a register. */
static void list_stored_values(Moves *moves) {
    for (Side side = 0; side < side_count(moves); side++) {
        const Run *run = run_of(moves, side);
        Dependencies dependencies = dependencies_of(moves->arena, &moves->matching->example->scenario, run);
        for (uint32_t i = 0; i < run->trace.count; i++) {
            const Step *load = &run->trace.items[i];
            if (load->inst->opcode != OP_LOAD || load->inst->block->function != run->function ||
                conduct(moves, side, load->inst)->first != load || !load->address.object ||
                !object_maker(run, load->address.object))
                continue;
            FOR_EACH (input, &dependencies.inputs[i]) {
                const Step *store = &run->trace.items[*input];
                if (store->inst->opcode == OP_STORE && store->inst->block->function == run->function &&
                    step_type(store) == step_type(load) && steps_agree(store, load))
                    add_edit(moves, EDIT_REPLACE, load->inst, NULL)->values[side] =
                        inst_operand(store->inst, 0);
            }
        }
    }
}

static void list_bypasses(Moves *moves) {
    FOR_EACH_OF_SIDE(inst, moves, SIDE_SOURCE) {
        const Instruction *twin = moves->is_free ? inst : twin_of(moves->matching, SIDE_SOURCE, inst);
        if (!twin || !is_plain_value(inst) || twin->opcode != inst->opcode) continue;
        for (uint32_t i = 0; i < inst->operands.count && i < twin->operands.count; i++) {
            if (inst_operand(inst, i)->type != inst->value.type ||
                inst_operand(twin, i)->type != twin->value.type || is_constant(inst_operand(inst, i)) ||
                is_constant(inst_operand(twin, i)))
                continue;
            Edit *edit = add_edit(moves, EDIT_REPLACE, inst, moves->is_free ? NULL : twin);
            edit->values[SIDE_SOURCE] = inst_operand(inst, i);
            edit->values[SIDE_TARGET] = inst_operand(twin, i);
        }
    }
}

MoveLister *const move_listers[] = {list_bodies,
                                    list_common_branches,
                                    list_unentered_blocks,
                                    list_trimmings,
                                    list_early_returns,
                                    list_writes_by_object,
                                    list_effects,
                                    list_arguments,
                                    list_forwarded_values,
                                    list_stored_values,
                                    list_fixed_arguments,
                                    list_lone_branches,
                                    list_offsets,
                                    list_bypasses,
                                    list_constants,
                                    list_notes,
                                    list_argument_notes,
                                    list_flags,
                                    NULL};
