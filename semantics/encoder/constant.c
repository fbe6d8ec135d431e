/* semantics/encoder/constant.c: constants as values. Each call is a use, so undef gets new choices. */
#include "semantics/encoder/memory.h"

static SymLane uniform_lane(Encoder *e, ValueKind kind, const Type *scalar, uint32_t lane) {
    if (kind == VALUE_POISON) return poison_lane(e, scalar);
    if (kind == VALUE_ZERO && scalar->kind == TYPE_POINTER) return null_pointer(e, scalar);
    uint32_t width = scalar_width(e, scalar);
    return plain_lane(e, scalar,
                      kind == VALUE_UNDEF ? new_undef(e, width, lane) : term_u64(e->terms, width, 0));
}

static void copy_into(SymValue whole, uint32_t *filled, SymValue part) {
    for (uint32_t i = 0; i < part.count; i++) whole.lanes[(*filled)++] = part.lanes[i];
}

SymValue encode_constant(Encoder *e, const Value *value) {
    Shape shape = scalars_of(e, value->type);
    if (as_global(value)) return single_lane(e, global_pointer(e, as_global(value)));
    const Constant *constant = as_constant(value);
    if (!constant) refuse(e, "an operand that is no value");
    SymValue result = new_value(e, shape.count);
    uint32_t filled = 0;
    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_FLOAT:
        return single_lane(e, plain_lane(e, value->type, term_constant(e->terms, constant->bits)));
    case VALUE_ZERO:
    case VALUE_UNDEF:
    case VALUE_POISON:
        for (uint32_t i = 0; i < shape.count; i++)
            result.lanes[i] = uniform_lane(e, value->kind, shape.scalars[i], i);
        return result;
    case VALUE_STRING:
        for (uint32_t i = 0; i < shape.count; i++)
            result.lanes[i] =
                plain_lane(e, shape.scalars[i], term_u64(e->terms, 8, (uint8_t)constant->text.data[i]));
        return result;
    case VALUE_AGGREGATE:
        FOR_EACH (part, &constant->parts) copy_into(result, &filled, encode_constant(e, *part));
        return result;
    case VALUE_SPLAT:
        while (filled < shape.count) copy_into(result, &filled, encode_constant(e, constant->parts.items[0]));
        return result;
    case VALUE_EXPRESSION: return encode_instruction(e, constant->expression);
    case VALUE_BLOCK_ADDRESS:
        return single_lane(e, label_pointer(e, (const Block *)constant->parts.items[1]));
    default: refuse(e, "a dso_local_equivalent, no_cfi or ptrauth constant");
    }
}
