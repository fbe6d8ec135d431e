/* The callee's side of variadic calls. */
#include "backends/x86_64/convention.h"

/* The fields of a va_list, and the parts of the register save area. */
enum { GENERAL_OFFSET = 0, VECTOR_OFFSET = 4, OVERFLOW_AREA = 8, SAVE_AREA = 16 };
enum { VECTOR_BYTES = 16, GENERAL_END = GENERAL_ARGUMENTS * WORD_BYTES };

/* Every x86-64 has the vector registers, so saving them whatever al says costs little, and takes no branch.
 */
void save_variadic_registers(Selector *s) {
    uint32_t area = s->routine->save_area;
    for (uint32_t i = s->variadic.general; i < GENERAL_ARGUMENTS; i++)
        put2(s, I_MOV, in_register(general_argument_registers[i], 8),
             sized(at_slot(area, i * WORD_BYTES), 8));
    for (uint32_t i = s->variadic.vector; i < VECTOR_ARGUMENTS; i++)
        put2(s, I_MOVAPS, in_register(XMM0 + i, VECTOR_BYTES), at_slot(area, GENERAL_END + i * VECTOR_BYTES));
}

static Scalar start_of(Selector *s, uint32_t slot) {
    return int_of_word(s, WORD_BITS, word_of_address(s, at_slot(slot, 0)));
}

void select_va_start(Selector *s, MirOperand list) {
    store_scalar(s, int_number(s, 32, s->variadic.general * WORD_BYTES), displaced(s, list, GENERAL_OFFSET));
    store_scalar(s, int_number(s, 32, GENERAL_END + s->variadic.vector * VECTOR_BYTES),
                 displaced(s, list, VECTOR_OFFSET));
    store_scalar(s, start_of(s, s->variadic.stack_slot), displaced(s, list, OVERFLOW_AREA));
    store_scalar(s, start_of(s, s->routine->save_area), displaced(s, list, SAVE_AREA));
}

Lanes select_va_arg(Selector *s, const Instruction *inst) {
    const Type *type = inst->value.type;
    if (type_has_parts(type) || type->width > WORD_BITS) {
        cannot_lower(s, "a va_arg of more than one word");
        return lanes_of_type(s, type);
    }
    bool is_float = type_is_float(type);
    MirOperand list = mode_of_pointer(s, inst_operand(inst, 0));
    MirOperand counter = displaced(s, list, is_float ? VECTOR_OFFSET : GENERAL_OFFSET);
    Scalar end = int_number(s, 32, GENERAL_END + (is_float ? VECTOR_ARGUMENTS * VECTOR_BYTES : 0));
    Scalar offset = load_scalar(s, end, counter), pointer = int_number(s, WORD_BITS, 0);
    Scalar on_stack = load_scalar(s, pointer, displaced(s, list, OVERFLOW_AREA));
    Scalar area = load_scalar(s, pointer, displaced(s, list, SAVE_AREA));
    Scalar saved = int_binary(s, OP_ADD, area, int_resize(s, offset, WORD_BITS, false));
    Scalar next_offset = int_with(s, OP_ADD, offset, is_float ? VECTOR_BYTES : WORD_BYTES);
    Scalar next_on_stack = int_with(s, OP_ADD, on_stack, WORD_BYTES);
    FlagTest is_saved = int_compare(s, PREDICATE_ULT, offset, end);
    pointer = choose_if(s, is_saved, saved, on_stack);
    next_offset = choose_if(s, is_saved, next_offset, offset);
    next_on_stack = choose_if(s, is_saved, on_stack, next_on_stack);
    store_scalar(s, next_offset, counter);
    store_scalar(s, next_on_stack, displaced(s, list, OVERFLOW_AREA));
    return load_lanes(s, type, word_as_address(s, pointer.words[0]));
}
