/* An edit of one side alone easily makes a mismatch of its own. So each edit here does the same to partners,
 * or touches only what neither run needs for the fault. */
#include "passes/edit/flow.h"
#include "semantics/structure/annotation.h"
#include "workflows/counterpart.h"
#include "workflows/data.h"
#include "workflows/reproduce/reduce_parts.h"
#include "workflows/slice.h"

#define FOR_EACH_OF_SIDE(inst, moves, side)                              \
    FOR_EACH (inst##_block, &(moves)->matching->functions[side]->blocks) \
        FOR_EACH_INSTRUCTION (inst, *inst##_block)

static Side side_count(const Moves *moves) { return moves->is_free ? 1 : SIDE_COUNT; }

static Edit *add_edit(Moves *moves, EditKind kind, const Instruction *first, const Instruction *second) {
    VEC_PUSH(moves->arena, &moves->edits, (Edit){.kind = kind});
    Edit *edit = &moves->edits.items[moves->edits.count - 1];
    if (first) VEC_PUSH(moves->arena, &edit->insts, first);
    if (second) VEC_PUSH(moves->arena, &edit->insts, second);
    return edit;
}

static const Conduct *conduct(const Moves *moves, Side side, const Instruction *inst) {
    return conduct_of(moves->matching, side, inst);
}

static bool is_choice(const Instruction *inst) { return is_branch(inst) || inst->opcode == OP_SWITCH; }

static bool always_went_one_way(const Moves *moves, Side side, const Instruction *inst) {
    return is_choice(inst) && conduct(moves, side, inst)->next && !conduct(moves, side, inst)->varies;
}

/* Whether the other run came to the block, or to what stands for a part of it. */
static bool other_run_enters(const Moves *moves, Side side, const Block *block) {
    FOR_EACH_INSTRUCTION (inst, block) {
        const Instruction *twin = twin_of(moves->matching, side, inst);
        if (twin && conduct(moves, !side, twin)->first) return true;
    }
    FOR_EACH (other, &moves->matching->functions[!side]->blocks)
        if (has_lasting_name(&block->value) && str_equal((*other)->value.name, block->value.name))
            return conduct(moves, !side, (*other)->first)->first != NULL;
    return false;
}

/* Tests that differ may be the fault itself, unless the runs part elsewhere or go on alike. */
static bool branches_agree(const Moves *moves, const Instruction *before, const Instruction *after,
                           bool parts_elsewhere) {
    const Conduct *first = conduct(moves, SIDE_SOURCE, before), *second = conduct(moves, SIDE_TARGET, after);
    if (parts_elsewhere || steps_agree(first->first, second->first)) return true;
    FOR_EACH_INSTRUCTION (inst, first->next) {
        const Instruction *twin = twin_of(moves->matching, SIDE_SOURCE, inst);
        if (twin && twin->block == second->next && !is_terminator(inst) &&
            steps_agree(conduct(moves, SIDE_SOURCE, inst)->first, conduct(moves, SIDE_TARGET, twin)->first))
            return true;
    }
    return false;
}

static void list_common_branches(Moves *moves) {
    bool parts_elsewhere = moves->has_fix || parting_of(moves->matching);
    FOR_EACH_OF_SIDE(inst, moves, SIDE_SOURCE) {
        const Instruction *twin = moves->is_free ? NULL : twin_of(moves->matching, SIDE_SOURCE, inst);
        if (!always_went_one_way(moves, SIDE_SOURCE, inst)) continue;
        if (!moves->is_free && !(twin && always_went_one_way(moves, SIDE_TARGET, twin) &&
                                 branches_agree(moves, inst, twin, parts_elsewhere)))
            continue;
        Edit *edit = add_edit(moves, EDIT_JUMP, inst, twin);
        edit->values[SIDE_SOURCE] = &conduct(moves, SIDE_SOURCE, inst)->next->value;
        if (twin) edit->values[SIDE_TARGET] = &conduct(moves, SIDE_TARGET, twin)->next->value;
    }
}

static void list_unentered_blocks(Moves *moves) {
    for (Side side = 0; side < side_count(moves); side++)
        FOR_EACH (block, &moves->matching->functions[side]->blocks) {
            const Instruction *first = first_past_phis(*block);
            if (is_pad(first) && !is_terminator(first)) first = first->next;
            if (first->opcode != OP_UNREACHABLE && !is_pad(first) &&
                !conduct(moves, side, (*block)->first)->first &&
                (moves->is_free || !other_run_enters(moves, side, *block)))
                add_edit(moves, EDIT_CUT, first, NULL);
        }
}

static const Block *past_jumps(const Block *block) {
    for (uint32_t i = block->function->blocks.count; i && is_jump(block->first); i--)
        block = block_operand(block->first, 0);
    return block;
}

static bool leads_nowhere_else(const Instruction *inst, const Block *taken) {
    const Block *end = past_jumps(taken);
    FOR_EACH (used, &inst->operands) {
        const Block *other = as_block(*used) ? past_jumps(as_block(*used)) : NULL;
        if (other && as_block(*used) != taken && first_past_phis(other)->opcode != OP_UNREACHABLE &&
            (other != end || end->first->opcode == OP_PHI))
            return false;
    }
    return true;
}

/* With opt, any way will do. */
static void list_lone_branches(Moves *moves) {
    for (Side side = side_count(moves); side--;) FOR_EACH_OF_SIDE(inst, moves, side) {
            if (moves->is_free && is_choice(inst)) {
                FOR_EACH (used, &inst->operands)
                    if (as_block(*used)) add_edit(moves, EDIT_JUMP, inst, NULL)->values[side] = *used;
            } else if (always_went_one_way(moves, side, inst) &&
                       leads_nowhere_else(inst, conduct(moves, side, inst)->next)) {
                add_edit(moves, EDIT_JUMP, inst, NULL)->values[side] =
                    &conduct(moves, side, inst)->next->value;
            }
        }
}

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

static void list_flags(Moves *moves) {
    static const Flags droppable = (FLAG_AFN << 1) - 1;
    FOR_EACH_OF_SIDE(inst, moves, SIDE_SOURCE) {
        const Instruction *twin = moves->is_free ? inst : twin_of(moves->matching, SIDE_SOURCE, inst);
        Flags flags = twin ? inst->flags & twin->flags & (droppable | FLAG_TAIL) : 0;
        if (flags) add_edit(moves, EDIT_FLAGS, inst, moves->is_free ? NULL : twin)->number = flags;
    }
}

/* Without one of these, what the pass did may be wrong for a plainer reason than the true one. */
static bool may_justify_a_change(const Attr *attr) {
    return attr->kind == ATTR_NOALIAS || attr->kind == ATTR_DEAD_ON_UNWIND ||
           attr->kind == ATTR_DEAD_ON_RETURN || attr->kind == ATTR_WRITABLE ||
           attr->kind == ATTR_INITIALIZES || attr->kind == ATTR_RANGE || attr->kind == ATTR_MEMORY;
}

static void add_note(Moves *moves, StrMap *seen, Str name) {
    if (strmap_get(seen, name)) return;
    strmap_put(moves->arena, seen, name, seen);
    add_edit(moves, EDIT_NOTE, NULL, NULL)->name = name;
}

static void add_attr_notes(Moves *moves, StrMap *seen, const AttrSet *attrs) {
    FOR_EACH (attr, attrs)
        if (moves->is_free || moves->has_fix || !may_justify_a_change(attr))
            add_note(moves, seen, attr_name(attr));
}

static void list_notes(Moves *moves) {
    StrMap seen = {0};
    for (Side side = 0; side < side_count(moves); side++)
        FOR_EACH (item, &moves->matching->functions[side]->global.module->functions) {
            const Function *function = *item;
            add_attr_notes(moves, &seen, &function->global.attrs);
            add_attr_notes(moves, &seen, &function->result_attrs);
            FOR_EACH (argument, &function->arguments) add_attr_notes(moves, &seen, &(*argument)->attrs);
            FOR_EACH (block, &function->blocks)
                FOR_EACH_INSTRUCTION (inst, *block) {
                    FOR_EACH (attachment, &inst->metadata) add_note(moves, &seen, attachment->kind);
                    if (!inst->call) continue;
                    add_attr_notes(moves, &seen, &inst->call->attrs);
                    add_attr_notes(moves, &seen, &inst->call->result_attrs);
                    for (uint32_t i = 0; i < inst->call->argument_count; i++)
                        add_attr_notes(moves, &seen, &inst->call->argument_attrs[i]);
                }
        }
}

static void list_argument_notes(Moves *moves) {
    FOR_EACH (argument, &moves->matching->functions[SIDE_SOURCE]->arguments)
        FOR_EACH (attr, &(*argument)->attrs) {
            if (!moves->is_free && !moves->has_fix && may_justify_a_change(attr)) continue;
            Edit *edit = add_edit(moves, EDIT_ARGUMENT_NOTE, NULL, NULL);
            edit->name = attr_name(attr);
            edit->number = (*argument)->value.index;
        }
}

static void list_bodies(Moves *moves) {
    const Function *source = moves->matching->functions[SIDE_SOURCE];
    FOR_EACH (global, &source->global.module->globals) {
        const Function *function = as_function(&(*global)->value);
        if (function ? function != source && function_is_defined(function)
                     : (*global)->value.kind == VALUE_VARIABLE && (*global)->initializer)
            add_edit(moves, EDIT_BODY, NULL, NULL)->name = (*global)->value.name;
    }
}

static void list_trimmings(Moves *moves) {
    const Function *source = moves->matching->functions[SIDE_SOURCE];
    if (function_result_type(source)->kind != TYPE_VOID) add_edit(moves, EDIT_RESULT, NULL, NULL);
    if (source->personality) add_edit(moves, EDIT_PERSONALITY, NULL, NULL);
    add_edit(moves, EDIT_LINKING, NULL, NULL);
    add_edit(moves, EDIT_TARGET, NULL, NULL);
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
