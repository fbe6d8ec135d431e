/* Carries edits out on a copy, clears away what they leave unused, and keeps the scenario fit for the result.
 */
#include "passes/edit/flow.h"
#include "semantics/structure/annotation.h"
#include "workflows/reproduce/reduce_parts.h"

typedef struct {
    Arena *lasting;
    PairCopy *copy;
    Scenario *scenario;
    Side side_count;
    Editor editors[SIDE_COUNT];
    IntMap kept; /* instructions that stay although nothing uses them */
} Surgery;

static Value *image_of(const Surgery *s, Side side, const Value *value) {
    return value ? intmap_get_pointer(&s->copy->copies[side], (uintptr_t)value) : NULL;
}

static void retype(Editor *ed, const Type *result) {
    Type model = {.kind = TYPE_FUNCTION,
                  .element = result,
                  .is_variadic = ed->function->global.value_type->is_variadic};
    FOR_EACH (argument, &ed->function->arguments)
        VEC_PUSH(ed->arena, &model.members, (*argument)->value.type);
    ed->function->global.value_type = type_like(ed->types, &model);
    ed->has_changed = true;
}

/* It is noundef, or a check would soon prefer a mismatch on poison. */
static Value *add_argument(Editor *ed, const Value *model) {
    Argument *argument = NEW(lasting_arena(ed), Argument);
    argument->value =
        (Value){.kind = VALUE_ARGUMENT, .type = model->type, .index = ed->function->arguments.count};
    value_set_name(&argument->value, value_name(model));
    attrs_put(lasting_arena(ed), &argument->attrs, (Attr){.kind = ATTR_NOUNDEF});
    VEC_PUSH(lasting_arena(ed), &ed->function->arguments, argument);
    retype(ed, function_result_type(ed->function));
    return &argument->value;
}

static Datum lasting_datum(Arena *arena, Datum datum) {
    Lane *lanes = NEW_ARRAY(arena, Lane, datum.count);
    for (uint32_t i = 0; i < datum.count; i++)
        lanes[i] = (Lane){.object = datum.lanes[i].object,
                          .bits = bits_copy(arena, datum.lanes[i].bits),
                          .space = datum.lanes[i].space};
    return (Datum){lanes, datum.count};
}

static void remove_instruction(Editor *ed, Instruction *inst, Value *heir) {
    if (heir == &inst->value) return;
    if (!heir && inst->value.type->kind != TYPE_VOID) heir = zero_of(ed, inst->value.type);
    if (heir) replace_uses(ed, &inst->value, heir);
    if (inst->opcode == OP_INVOKE) {
        Block *block = inst->block, *normal = block_operand(inst, call_first_block(inst));
        forget_edge(ed, block, block_operand(inst, call_first_block(inst) + 1));
        erase(ed, inst);
        make_jump(ed, block, normal);
    } else if (!is_terminator(inst)) {
        erase(ed, inst);
    }
}

static void return_after(Editor *ed, Instruction *inst) {
    const Type *type = function_result_type(ed->function);
    Value *result = type->kind == TYPE_VOID ? NULL : zero_of(ed, type);
    cut_off(ed, inst->next);
    Instruction *end = inst->block->last;
    make(ed, end, OP_RET, type_plain(ed->types, TYPE_VOID), &result, result != NULL);
    erase(ed, end);
}

static void count_in_bytes(Editor *ed, Instruction *gep) {
    const Type *type = gep->element_type;
    uint64_t offset = 0;
    if (type->holds_scalable || gep->value.type->kind != TYPE_POINTER) return;
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        int64_t index;
        if (!is_int_constant(operand(gep, i), &index)) return;
        bool is_field = i > 1 && type->kind == TYPE_STRUCT;
        if (is_field) offset += layout_field_offset(ed->layout, type, (uint32_t)index);
        if (i > 1) type = type_part(type, (uint64_t)index);
        if (!is_field) offset += (uint64_t)index * layout_alloc_size(ed->layout, type);
    }
    replace(ed, gep, make_offset(ed, gep, gep->flags, operand(gep, 0), (int64_t)offset));
}

static void edit_instruction(Surgery *s, Side side, const Edit *edit, Instruction *inst) {
    Editor *ed = &s->editors[side];
    Value *value = image_of(s, side, edit->values[side]);
    if (!value && edit->values[side] && edit->values[side]->kind == VALUE_INTEGER)
        value =
            bits_constant(ed, inst->value.type, bits_copy(ed->arena, as_constant(edit->values[side])->bits));
    switch (edit->kind) {
    case EDIT_JUMP: jump_instead(ed, inst->block, (Block *)value); break;
    case EDIT_CUT: cut_off(ed, inst); break;
    case EDIT_RETURN: return_after(ed, inst); break;
    case EDIT_OFFSET: count_in_bytes(ed, inst); break;
    case EDIT_ERASE: remove_instruction(ed, inst, NULL); break;
    case EDIT_ARGUMENT: remove_instruction(ed, inst, add_argument(ed, &inst->value)); break;
    case EDIT_CONSTANT:
        remove_instruction(
            ed, inst, bits_constant(ed, inst->value.type, bits_copy(ed->arena, edit->datum.lanes[0].bits)));
        break;
    case EDIT_REPLACE:
        if (value) remove_instruction(ed, inst, current(ed, value));
        break;
    default: inst->flags &= ~edit->number;
    }
}

static void drop_result(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed))
        if (inst->opcode == OP_RET) remove_operands(ed, inst, 0, inst->operands.count);
    ed->function->result_attrs = (AttrSet){0};
    FOR_EACH (argument, &ed->function->arguments) attrs_remove(ed->arena, &(*argument)->attrs, ATTR_RETURNED);
    retype(ed, type_plain(ed->types, TYPE_VOID));
}

static void specialize(Editor *ed, const Edit *edit) {
    Value *argument = &ed->function->arguments.items[edit->number]->value;
    replace_uses(ed, argument,
                 bits_constant(ed, argument->type, bits_copy(ed->arena, edit->datum.lanes->bits)));
}

/* Only what decides the way is folded: arithmetic on constants may be the fault. */
static void follow_constant_choices(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        if (!inst->operands.count || operand(inst, 0)->kind != VALUE_INTEGER) continue;
        Value *known = inst->opcode == OP_SELECT ? operand(inst, is_null(operand(inst, 0)) ? 2 : 1)
                       : inst->opcode == OP_ICMP ? fold(ed, inst, inst->operands.items)
                                                 : NULL;
        if (known && known->kind != VALUE_POISON) replace(ed, inst, known);
        if (inst->opcode == OP_BR || inst->opcode == OP_SWITCH) fold_terminator(ed, inst->block);
    }
}

static void apply(Surgery *s, const Edit *edit) {
    for (Side side = 0; side < s->side_count && !edit->insts.count; side++)
        if (edit->kind == EDIT_RESULT)
            drop_result(&s->editors[side]);
        else if (edit->kind == EDIT_SPECIALIZE)
            specialize(&s->editors[side], edit);
        else
            tidy_module(s->copy->arena, edit, s->copy->functions[side]);
    /* An earlier edit may have taken one of them, and half an edit is worse than none. */
    FOR_EACH (old, &edit->insts)
        for (Side side = 0; side < s->side_count; side++) {
            const Value *image = image_of(s, side, &(*old)->value);
            if (image && !as_inst(image)->block) return;
        }
    FOR_EACH (old, &edit->insts)
        for (Side side = 0; side < s->side_count; side++) {
            Value *image = image_of(s, side, &(*old)->value);
            if (image) edit_instruction(s, side, edit, as_inst(image));
        }
    if (edit->kind == EDIT_ARGUMENT)
        VEC_PUSH(s->copy->arena, &s->scenario->arguments, lasting_datum(s->lasting, edit->datum));
}

static bool must_stay(const Surgery *s, const Instruction *inst) {
    if (is_terminator(inst) || is_pad(inst) || set_has(&s->kept, inst)) return true;
    if (inst->opcode == OP_LOAD) return inst->ordering || inst->flags & FLAG_VOLATILE;
    return inst->opcode >= OP_STORE && inst->opcode != OP_GETELEMENTPTR;
}

static void remove_unused(Surgery *s, Editor *ed) {
    Instructions all = instructions_in_order(ed), needed = {0};
    IntMap is_needed = {0};
    FOR_EACH_LIVE (inst, all)
        if (must_stay(s, inst) && set_add(ed->arena, &is_needed, inst)) VEC_PUSH(ed->arena, &needed, inst);
    while (needed.count) {
        const Instruction *user = needed.items[--needed.count];
        FOR_EACH (used, &user->operands)
            if (as_inst(*used) && set_add(ed->arena, &is_needed, *used))
                VEC_PUSH(ed->arena, &needed, as_inst(*used));
    }
    FOR_EACH_LIVE (inst, all)
        if (!set_has(&is_needed, inst)) erase(ed, inst);
}

static void drop_unused_arguments(Surgery *s) {
    uint32_t kept = 0, count = s->editors[SIDE_SOURCE].function->arguments.count;
    for (uint32_t i = 0; i < count; i++) {
        bool is_needed = false;
        for (Side side = 0; side < s->side_count; side++) {
            const Value *argument = &s->editors[side].function->arguments.items[i]->value;
            is_needed |= use_count(&s->editors[side], argument) || set_has(&s->kept, argument);
        }
        if (!is_needed) continue;
        for (Side side = 0; side < s->side_count; side++)
            s->editors[side].function->arguments.items[kept] = s->editors[side].function->arguments.items[i];
        s->scenario->arguments.items[kept++] = s->scenario->arguments.items[i];
    }
    s->scenario->arguments.count = kept;
    for (Side side = 0; side < s->side_count; side++) {
        s->editors[side].function->arguments.count = kept;
        retype(&s->editors[side], function_result_type(s->editors[side].function));
    }
}

/* An event is known by its number, which falls as earlier ones go. */
static void renumber_events(Surgery *s, const Run *source) {
    uint32_t *numbers = NEW_ARRAY(s->copy->arena, uint32_t, source->happenings.count), count = 0, gone = 0,
             kept = 0;
    FOR_EACH (happening, &source->happenings) {
        const Value *image = image_of(s, SIDE_SOURCE, &happening->inst->value);
        bool is_gone = image && !as_inst(image)->block;
        if (happening->is_closed) continue;
        gone += is_gone;
        numbers[count] = is_gone ? UINT32_MAX : count - gone;
        count++;
    }
    FOR_EACH (deed, &s->scenario->deeds) {
        if (!deed->site) deed->event = deed->event < count ? numbers[deed->event] : deed->event - gone;
        if (deed->site || deed->event != UINT32_MAX) s->scenario->deeds.items[kept++] = *deed;
    }
    s->scenario->deeds.count = kept;
}

void edits_apply(Arena *lasting, const Matching *matching, const Edit *edits, uint32_t count,
                 bool edits_source_only, PairCopy *copy, Scenario *scenario) {
    const Counterexample *example = matching->example;
    Surgery s = {lasting, copy, scenario, .side_count = edits_source_only ? 1 : SIDE_COUNT};
    scenario->arguments.items =
        arena_copy(copy->arena, scenario->arguments.items, scenario->arguments.count, sizeof(Datum));
    scenario->arguments.capacity = scenario->arguments.count;
    if (example->kind == KIND_UB)
        set_add(copy->arena, &s.kept, image_of(&s, SIDE_TARGET, example->target.last));
    for (Side side = 0; side < s.side_count; side++)
        s.editors[side] = plain_editor(copy->arena, copy->functions[side]);
    for (uint32_t i = 0; i < count; i++) apply(&s, &edits[i]);
    for (Side side = 0; side < s.side_count; side++) {
        Editor *ed = &s.editors[side];
        if (count && (edits[0].kind == EDIT_SPECIALIZE || edits[0].kind == EDIT_CONSTANT))
            follow_constant_choices(ed);
        remove_unreachable_blocks(
            ed); /* A pass may go wrong only across blocks, so with opt each merge would have to be tried. */
        bool merges =
            !edits_source_only || (count && (edits[0].kind == EDIT_JUMP || edits[0].kind == EDIT_SPECIALIZE));
        FOR_EACH_BLOCK (block, merges ? all_blocks(ed) : (BlockList){0}) merge_into_predecessor(ed, block);
        remove_unused(&s, ed);
    }
    drop_unused_arguments(&s);
    for (Side side = 0; side < s.side_count; side++) editor_finish(&s.editors[side]);
    renumber_events(&s, &example->source);
}
