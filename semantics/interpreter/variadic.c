#include "semantics/interpreter/variadic.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/operand.h"

enum { POSITION_SIZE = 4 };

static const char layout_doubt[] = "unsupported: the bytes of a va_list";

static bool write_position(Machine *m, Lane list, uint32_t position, bool is_poisoned) {
    Cell cells[POSITION_SIZE];
    for (uint32_t i = 0; i < POSITION_SIZE; i++) {
        uint32_t shift = 8 * (m->layout->is_big_endian ? POSITION_SIZE - 1 - i : i);
        cells[i] = (Cell){.byte = {(uint8_t)(position >> shift), is_poisoned ? UINT8_MAX : 0, NO_OBJECT},
                          .doubt = layout_doubt};
    }
    return store_cells(m, "write of a va_list", list, cells, POSITION_SIZE, WRITER_PLAIN);
}

bool perform_va_list(Machine *m, const Call *call, Content *result) {
    (void)result;
    Lane list, original;
    /* A program may read its lists as the ABI lays them out. */
    if (m->scenario->starts_program)
        return unsupported(m, "a call of %s", contract_name(&m->heap, &call->contract));
    if (!take_defined(m, call, 0, &list)) return false;
    if (call->intrinsic != INTRINSIC_VA_COPY)
        return write_position(m, list, 0, call->intrinsic == INTRINSIC_VA_END);
    const Cell *cells = take_defined(m, call, 1, &original)
                            ? load_cells(m, "read of a va_list", original, POSITION_SIZE, WRITER_PLAIN)
                            : NULL;
    return cells && store_cells(m, "write of a va_list", list, cells, POSITION_SIZE, WRITER_PLAIN);
}

static bool read_position(Machine *m, Lane list, uint32_t *position) {
    const Cell *cells = load_cells(m, "va_arg", list, POSITION_SIZE, WRITER_PLAIN);
    *position = 0;
    for (uint32_t i = 0; cells && i < POSITION_SIZE; i++) {
        const Cell *cell = &cells[m->layout->is_big_endian ? i : POSITION_SIZE - 1 - i];
        if (cell->byte.poison || cell->undef || cell->varying)
            return undefined(m, cell->origin, "va_arg on a list that is not started");
        if (cell->is_written && cell->doubt != layout_doubt) rely_on(m, layout_doubt);
        *position = *position << 8 | cell->byte.data;
    }
    return cells != NULL;
}

static Content input_at(Machine *m, const Shape *shape, uint32_t position) {
    const Scenario *scenario = m->scenario;
    Datum given = position < scenario->variadic_arguments.count ? scenario->variadic_arguments.items[position]
                                                                : (Datum){0};
    Lane *lanes = NEW_ARRAY(&m->heap, Lane, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        bool is_defined = i < given.count && given.lanes[i].state == LANE_DEFINED;
        lanes[i].state = i < given.count ? given.lanes[i].state : LANE_DEFINED;
        lanes[i].bits =
            bits_zext(&m->heap, is_defined ? given.lanes[i].bits : (Bits){.width = 1}, shape->lanes[i].width);
        if (is_poison(lanes[i]))
            lanes[i].origin = plain_poison_origin(m, m->current, "the caller passes poison");
        ObjectId id = is_defined && shape->lanes[i].is_pointer ? given.lanes[i].object : NO_OBJECT;
        if (id && id <= scenario->objects.count && object_at(m, id)->storage == STORAGE_CALLER)
            lanes[i].object = id;
    }
    return content_with_undef(m, shape, lanes, m->current);
}

bool execute_va_arg(Machine *m, const Instruction *inst, Content *result) {
    const Shape *shape = shape_of(m, inst->value.type);
    Lane list;
    uint32_t position;
    if (!shape || !evaluate_defined(m, inst_operand(inst, 0), "va_arg through", &list) ||
        !read_position(m, list, &position) || !write_position(m, list, position + 1, false))
        return false;
    const Frame *frame = top_frame(m);
    while (frame->contract.call && !frame->contract.callee->global.value_type->is_variadic) frame--;
    const Instruction *call = frame->contract.call;
    if (!call) {
        *result = input_at(m, shape, position);
        return true;
    }
    uint64_t index = (uint64_t)frame->contract.callee->arguments.count + position;
    if (index >= call->call->argument_count || inst_operand(call, (uint32_t)index)->type != inst->value.type)
        return undefined(m, NULL, "va_arg of an argument that was not passed with that type");
    *result = frame->registers[frame->contract.callee->value_count + position];
    return true;
}
