/* passes/transform/codegenprepare.c: an instruction selector sees one block at a time, so this brings
 * together what it could make one instruction of. It assumes extending loads, free truncation, and base +
 * scale * index + offset. */
#include "passes/analysis/effects.h"
#include "passes/analysis/pointer.h"
#include "passes/transform/passes.h"

enum { MAX_PROMOTIONS = 4, MAX_ADDRESS_STEPS = 4, MAX_SCALE = 8 };

/* Whether ext (x op C) = ext x op ext C. */
static bool commutes_with(const Instruction *inst, Opcode extension) {
    int64_t number;
    if (op_info[inst->opcode].form != FORM_BINARY || !is_int_constant(operand(inst, 1), &number))
        return false;
    if (is_shift(inst->opcode) && (number < 0 || number >= width_of(&inst->value))) return false;
    return is_bitwise(inst->opcode) || inst->opcode == (extension == OP_SEXT ? OP_ASHR : OP_LSHR) ||
           inst->flags & (extension == OP_SEXT ? FLAG_NSW : FLAG_NUW);
}

static bool promotion_meets_load(const Editor *ed, const Instruction *extension) {
    const Instruction *inst = as_inst(operand(extension, 0));
    for (uint32_t i = 0; inst && only_user(ed, &inst->value) && i <= MAX_PROMOTIONS;
         i++, inst = as_inst(operand(inst, 0)))
        if (!commutes_with(inst, extension->opcode))
            return i && inst->opcode == OP_LOAD && is_plain_access(inst);
    return false;
}

/* Gives the extension, which now stands before the operation. */
static Instruction *promote_through(Editor *ed, Instruction *extension) {
    Instruction *narrow = (Instruction *)operand(extension, 0);
    const Type *type = extension->value.type;
    /* That the result is not negative says nothing of the operand. */
    Instruction *earlier = make(ed, narrow, extension->opcode, type, narrow->operands.items, 1);
    if (repeats(ed, FAULT_CGP_PROMOTE_NNEG)) earlier->flags = extension->flags;
    name_after(ed, &earlier->value, operand(narrow, 0), ".ext");
    Flags kept = narrow->flags & (FLAG_EXACT | (extension->opcode == OP_SEXT ? FLAG_NSW : FLAG_NUW));
    replace(ed, extension,
            make_binary(ed, narrow, narrow->opcode, kept, &earlier->value,
                        make_cast(ed, narrow, extension->opcode, 0, operand(narrow, 1), type)));
    erase(ed, narrow);
    return earlier;
}

static bool is_used_elsewhere(Editor *ed, const Instruction *inst) {
    FOR_EACH_LIVE (user, users_of(ed, &inst->value))
        if (user->block != inst->block) return true;
    return false;
}

/* Each other block that uses `old` gets a copy of `model` at its top, and uses that. */
static void give_blocks_a_copy(Editor *ed, Instruction *old, const Instruction *model) {
    IntMap copies = {0};
    FOR_EACH_LIVE (user, users_of(ed, &old->value)) {
        Block *block = user->block;
        if (block == old->block || user->opcode == OP_PHI || is_pad(user) ||
            !cfg_is_reachable(cfg_of(ed), block))
            continue;
        Instruction *copy = intmap_get_pointer(&copies, (uintptr_t)block);
        if (!copy) {
            copy = insert(ed, block, first_place(block), copy_of_instruction(ed, model));
            name_after(ed, &copy->value, &old->value, model == old ? ".sunk" : ".trunc");
            intmap_put_pointer(ed->arena, &copies, (uintptr_t)block, copy);
        }
        replace_operands(ed, user, &old->value, &copy->value);
    }
}

/* If both a value and its extension live on past their block, only the extension needs a register. */
static void read_through_extension(Editor *ed, Instruction *extension) {
    Instruction *narrow = as_inst(operand(extension, 0));
    if (!narrow || narrow->block != extension->block || !is_used_elsewhere(ed, extension) ||
        !is_used_elsewhere(ed, narrow))
        return;
    FOR_EACH_LIVE (user, users_of(ed, &narrow->value))
        if (user->block != narrow->block && (user->opcode == OP_PHI || user->opcode == OP_LOAD ||
                                             user->opcode == OP_STORE || as_extension(&user->value)))
            return;
    give_blocks_a_copy(ed, narrow,
                       inst_new(ed->module, OP_TRUNC, narrow->value.type, (Value *[]){&extension->value}, 1));
    /* The new readers also run where the value is negative. */
    if (!repeats(ed, FAULT_CGP_KEEP_NNEG) && extension->flags) {
        extension->flags = 0;
        note_change(ed, extension);
    }
}

static void prepare_extension(Editor *ed, Instruction *extension) {
    if (extension->value.type->kind != TYPE_INTEGER || extension->value.type->width > 64) return;
    while (promotion_meets_load(ed, extension)) extension = promote_through(ed, extension);
    Instruction *load = as_op(operand(extension, 0), OP_LOAD);
    if (load && is_plain_access(load) && load->block != extension->block)
        move_before(ed, extension, load->next);
    read_through_extension(ed, extension);
}

static bool is_free_cast(const Editor *ed, const Instruction *inst) {
    bool only_renames = inst->opcode == OP_PTRTOINT || inst->opcode == OP_BITCAST;
    const Type *from = only_renames ? operand(inst, 0)->type : NULL, *to = inst->value.type;
    return from && type_is_float(from) == type_is_float(to) &&
           (from->kind == TYPE_VECTOR) == (to->kind == TYPE_VECTOR) &&
           layout_bit_size(ed->layout, from) == layout_bit_size(ed->layout, to);
}

static void sink_address(Editor *ed, Instruction *access) {
    Instruction *user = access;
    uint32_t strides = 0;
    for (uint32_t i = 0; i < MAX_ADDRESS_STEPS; i++) {
        uint32_t position = user == access ? pointer_position(access) : 0;
        Instruction *gep = as_op(operand(user, position), OP_GETELEMENTPTR);
        Address step;
        if (!gep || !as_gep(&gep->value) || !step_of(ed, gep, &step) || step.offset != (int32_t)step.offset ||
            (strides += step.stride_count) > 1)
            return;
        if (step.stride_count && (step.strides[0].scale < 1 || MAX_SCALE % step.strides[0].scale)) return;
        if (gep->block != access->block) {
            Instruction *copy = insert(ed, user->block, user, copy_of_instruction(ed, gep));
            name_after(ed, &copy->value, &gep->value, ".sunk");
            set_operand(ed, user, position, &copy->value);
            erase_if_dead(ed, &gep->value);
            gep = copy;
        }
        user = gep;
    }
}

void run_codegenprepare(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed))
        if (as_extension(&inst->value)) prepare_extension(ed, inst);
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        if (inst->opcode == OP_LOAD || inst->opcode == OP_STORE) sink_address(ed, inst);
        if ((op_info[inst->opcode].form != FORM_COMPARE && !is_free_cast(ed, inst)) ||
            !is_used_elsewhere(ed, inst))
            continue;
        give_blocks_a_copy(ed, inst, inst);
        erase_if_dead(ed, &inst->value);
    }
}
