#include "semantics/interpreter/operand.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/operation.h"
#include "semantics/interpreter/pointer.h"
#include "semantics/interpreter/space.h"

static void fill_uniformly(Machine *m, const Value *value, const Shape *shape, Lane *lanes) {
    Lane lane = {.state = value->kind == VALUE_UNDEF ? LANE_UNDEF : LANE_DEFINED};
    if (value->kind == VALUE_POISON)
        lane = (Lane){.state = LANE_POISON,
                      .origin = plain_poison_origin(m, m->current, "an operand is poison")};
    for (uint32_t i = 0; i < shape->count; i++) {
        lanes[i] = lane;
        lanes[i].bits = bits_from_u64(&m->heap, shape->lanes[i].width, 0);
        if (value->kind == VALUE_ZERO && shape->lanes[i].is_pointer)
            lanes[i] = with_null_provenance(m, lanes[i], shape->lanes[i].space);
    }
}

/* The reader bounds the nesting of constants. */
static bool fill_constant(Machine *m, const Value *value, const Shape *shape, Lane *lanes);

static bool fill_parts(Machine *m, const Constant *constant, const Shape *shape, Lane *lanes) {
    for (uint32_t i = 0, filled = 0; filled < shape->count; i++) {
        const Value *part = constant->parts.items[constant->value.kind == VALUE_SPLAT ? 0 : i];
        const Shape *part_shape = shape_of(m, part->type);
        if (!fill_constant(m, part, part_shape, lanes + filled)) return false;
        filled += part_shape->count;
    }
    return true;
}

static bool fill_expression(Machine *m, const Constant *constant, Lane *lanes) {
    Content content;
    if (!execute_operation(m, constant->expression, &content)) return false;
    if (content.recipe) return unsupported(m, "a constant expression on undef within an aggregate");
    for (uint32_t i = 0; i < content.count; i++) lanes[i] = content.lanes[i];
    return true;
}

static bool fill_constant(Machine *m, const Value *value, const Shape *shape, Lane *lanes) {
    if (as_global(value)) return object_of_global(m, as_global(value), lanes);
    const Constant *constant = (const Constant *)value;
    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_FLOAT:
        for (uint32_t i = 0; i < shape->count; i++) lanes[i] = lane_of(constant->bits);
        return true;
    case VALUE_ZERO:
    case VALUE_UNDEF:
    case VALUE_POISON: fill_uniformly(m, value, shape, lanes); return true;
    case VALUE_STRING:
        for (uint32_t i = 0; i < shape->count; i++)
            lanes[i] = lane_of(bits_from_u64(NULL, 8, (uint8_t)constant->text.data[i]));
        return true;
    case VALUE_AGGREGATE:
    case VALUE_SPLAT: return fill_parts(m, constant, shape, lanes);
    case VALUE_EXPRESSION: return fill_expression(m, constant, lanes);
    case VALUE_BLOCK_ADDRESS: return object_of_block(m, as_block(constant->parts.items[1]), lanes);
    default: return unsupported(m, "the constant %s", name_of(m, value));
    }
}

bool evaluate(Machine *m, const Value *value, Content *content) {
    if (value->kind == VALUE_ARGUMENT || value->kind == VALUE_INSTRUCTION) {
        *content = top_frame(m)->registers[value->index];
        mark_spaces(m, value->type, *content);
        return true;
    }
    if (value->kind == VALUE_EXPRESSION) return execute_operation(m, as_constant(value)->expression, content);
    const Shape *shape = shape_of(m, value->type);
    if (!shape) return false;
    Lane *lanes = NEW_ARRAY(&m->heap, Lane, shape->count);
    if (!fill_constant(m, value, shape, lanes)) return false;
    *content = content_with_undef(m, shape, lanes, m->current);
    mark_spaces(m, value->type, *content);
    return true;
}

Content *evaluate_operands(Machine *m, const Instruction *inst, uint32_t count) {
    Content *operands = NEW_ARRAY(&m->heap, Content, count);
    for (uint32_t i = 0; i < count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (operand->kind != VALUE_METADATA && !evaluate(m, operand, &operands[i])) return NULL;
    }
    return operands;
}

bool evaluate_defined(Machine *m, const Value *value, const char *what, Lane *lane) {
    Content content;
    if (!evaluate(m, value, &content)) return false;
    if (!as_instruction(m->current)->call) m->step.result = datum_of(content);
    if (!content_require_defined(m, &content, what)) return false;
    *lane = content.lanes[0];
    return true;
}
