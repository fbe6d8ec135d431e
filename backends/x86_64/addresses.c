/* The addresses of globals, getelementptr, and addressing modes. */
#include "backends/x86_64/data.h"
#include "backends/x86_64/selector.h"
#include "ir/details.h"

/* The small code model leaves this much room around a symbol. It also leaves room to add a frame's size. */
enum { SYMBOL_REACH = 1 << 24 };

static MirOperand at_symbol(Selector *s, const Global *global, const char *relocation) {
    const char *symbol = arena_printf(s->arena, "%s%s", x86_symbol(s->arena, global), relocation);
    return (MirOperand){.kind = MIR_MEMORY, .size = 8, .symbol = symbol};
}

static Word thread_local_address(Selector *s, const Global *global) {
    RelocationModel relocation = s->routine->generation->options->relocation;
    bool is_local = x86_is_local(global, relocation);
    ThreadModel model = relocation == RELOCATION_PIC
                            ? (is_local ? THREAD_LOCAL_DYNAMIC : THREAD_GENERAL_DYNAMIC)
                            : (is_local ? THREAD_LOCAL_EXEC : THREAD_INITIAL_EXEC);
    if (global->link_details->thread_model > model) model = global->link_details->thread_model;
    MirOperand base = in_register(new_general(s), 8);
    if (model <= THREAD_LOCAL_DYNAMIC) {
        MirOperand symbol = {.kind = MIR_SYMBOL, .symbol = x86_symbol(s->arena, global)};
        put1(s, model == THREAD_GENERAL_DYNAMIC ? I_TLS_GENERAL : I_TLS_LOCAL, symbol)->writes = REG_BIT(RAX);
        put_copy(s, RAX, base.reg, 8);
    } else {
        put2(s, I_MOV, (MirOperand){.kind = MIR_SYMBOL, .symbol = "%fs:0"}, base);
    }
    if (model == THREAD_INITIAL_EXEC) put2(s, I_ADD, at_symbol(s, global, "@GOTTPOFF"), base);
    if (model == THREAD_INITIAL_EXEC || model == THREAD_GENERAL_DYNAMIC) return word_written(base);
    MirOperand address = at_symbol(s, global, model == THREAD_LOCAL_EXEC ? "@TPOFF" : "@DTPOFF");
    address.reg = base.reg;
    return word_of_address(s, address);
}

Word global_address(Selector *s, const Global *global) {
    if (global->is_thread_local) return thread_local_address(s, global);
    if (x86_is_local(global, s->routine->generation->options->relocation))
        return word_of_address(s, at_symbol(s, global, ""));
    MirOperand address = in_register(new_general(s), 8);
    put2(s, I_MOV, at_symbol(s, global, "@GOTPCREL"), address);
    return word_written(address);
}

static MirOperand in_one_register(Selector *s, MirOperand address) {
    return at_register(word_in_register(s, word_of_address(s, address), 8).reg, 0);
}

static MirOperand indexed(Selector *s, MirOperand address, Word index, uint64_t stride) {
    if (index.kind == WORD_NUMBER) return displaced(s, address, (int64_t)((uint64_t)index.number * stride));
    if (!stride) return address;
    if (address.index || address.symbol) address = in_one_register(s, address);
    uint64_t scale = stride & -stride;
    if (scale > 8 || s->is_plain) scale = 1;
    if (stride / scale > 9) scale = 1;
    address.index =
        word_in_register(s, word_binary(s, OP_MUL, 8, index, number_word((int64_t)(stride / scale))), 8).reg;
    address.scale = (uint8_t)scale;
    return address;
}

MirOperand displaced(Selector *s, MirOperand address, int64_t offset) {
    int64_t sum = (int64_t)((uint64_t)address.number + (uint64_t)offset);
    if (address.symbol || address.slot ? sum > -SYMBOL_REACH && sum < SYMBOL_REACH : fits_immediate(sum)) {
        address.number = sum;
        return address;
    }
    return indexed(s, address, word_written(word_copy(s, number_word(offset), 8)), 1);
}

MirOperand mode_of_pointer(Selector *s, const Value *pointer) {
    const Instruction *gep = as_operation(pointer, OP_GETELEMENTPTR);
    if (!gep || s->is_plain) return word_as_address(s, word_of(s, pointer));
    return gep->block == s->current->block ? selected(s, pointer)->near : selected(s, pointer)->far;
}

/* Takes one lane of an index that is a vector. */
static MirOperand step_through(Selector *s, const Instruction *gep, MirOperand address, uint32_t lane) {
    const Type *type = gep->element_type;
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        Lanes indices = lanes_of(s, inst_operand(gep, i));
        Word index = int_resize(s, indices.items[indices.count > 1 ? lane : 0], WORD_BITS, true).words[0];
        if (i > 1 && type->kind == TYPE_STRUCT) {
            address =
                displaced(s, address, (int64_t)layout_field_offset(s->layout, type, (uint32_t)index.number));
            type = type_part(type, (uint64_t)index.number);
        } else {
            if (i > 1) type = type->element;
            address = indexed(s, address, index, layout_alloc_size(s->layout, type));
        }
    }
    return address;
}

static bool has_constant_indices(const Instruction *gep) {
    for (uint32_t i = 1; i < gep->operands.count; i++)
        if (inst_operand(gep, i)->kind != VALUE_INTEGER) return false;
    return true;
}

/* A pointer that needs a register anyway is used from there, so that its parts need not stay live too. */
static void note_modes(Selector *s, const Instruction *gep, MirOperand address, Word pointer) {
    Selected *modes = selected(s, &gep->value);
    const Value *base = inst_operand(gep, 0);
    MirOperand own = word_as_address(s, pointer);
    bool is_offset = has_constant_indices(gep);
    modes->near = modes->far = own;
    if (modes->is_more_than_address && !(is_offset && as_argument(base)) && !(address.slot && !address.index))
        return;
    modes->near = address;
    if (is_offset && !address.index)
        modes->far = address;
    else if (is_offset && as_operation(base, OP_GETELEMENTPTR))
        modes->far = step_through(s, gep, selected(s, base)->far, 0);
}

Lanes select_element_pointer(Selector *s, const Instruction *gep) {
    Lanes result = lanes_of_type(s, gep->value.type);
    if (type_holds_scalable(gep->element_type)) {
        cannot_lower(s, "a scalable vector");
    } else if (gep->value.type->kind == TYPE_VECTOR) {
        Lanes bases = lanes_of(s, inst_operand(gep, 0));
        for (uint32_t i = 0; i < result.count; i++) {
            MirOperand base = word_as_address(s, bases.items[bases.count > 1 ? i : 0].words[0]);
            result.items[i].words[0] = word_of_address(s, step_through(s, gep, base, i));
        }
    } else {
        const Value *base = inst_operand(gep, 0);
        MirOperand start = mode_of_pointer(s, base);
        if (start.index && !has_constant_indices(gep)) start = word_as_address(s, word_of(s, base));
        MirOperand address = step_through(s, gep, start, 0);
        result.items[0].words[0] = word_of_address(s, address);
        if (gep->block && !s->is_plain) note_modes(s, gep, address, result.items[0].words[0]);
    }
    return result;
}
