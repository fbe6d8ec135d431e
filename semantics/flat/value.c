/* semantics/flat/value.c: types as lanes, and constants as values and as bytes. */
#include "semantics/flat/internal.h"

enum { MOST_LANES = 4096 };

void flat_refuse(Flat *flat, const char *format, ...) {
    if (flat->unsupported) return;
    Text text = {.arena = flat->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    flat->unsupported = text_str(&text).data;
}

uint32_t flat_width(const Type *scalar) {
    if (scalar->kind != TYPE_POINTER) return scalar->width;
    uint32_t space = scalar->address_space;
    return space == SPACE_GROUP || space == SPACE_PRIVATE || space == SPACE_CONSTANT32
               ? FLAT_POINTER_WIDTH / 2
               : FLAT_POINTER_WIDTH;
}

/* Stops counting above MOST_LANES. An empty part counts as `least`. */
static uint64_t count_lanes(Flat *flat, const Type *type, uint64_t least) {
    if (type->kind == TYPE_INTEGER || type_is_float(type)) return 1;
    if (type->kind == TYPE_VOID) return 0;
    if (type->kind == TYPE_POINTER) {
        if (type->address_space &&
            (!flat->gpu || type->address_space == SPACE_REGION || type->address_space >= SPACE_COUNT))
            flat_refuse(flat, "a pointer in address space %u", type->address_space);
        return 1;
    }
    if (!type_has_parts(type) || type->is_scalable) {
        flat_refuse(flat, type->is_scalable ? "a scalable vector" : "a value of a token or a target type");
        return MOST_LANES + 1;
    }
    uint64_t count = 0;
    if (type->kind != TYPE_STRUCT)
        count = (type->length > MOST_LANES ? MOST_LANES + 1 : type->length) *
                count_lanes(flat, type->element, least);
    for (uint32_t i = 0; i < type->members.count && count <= MOST_LANES; i++)
        count += count_lanes(flat, type->members.items[i], least);
    return count > MOST_LANES ? MOST_LANES + 1 : count ? count : least;
}

uint32_t flat_lane_count(Flat *flat, const Type *type) {
    if (!type_is_aggregate(type) || count_lanes(flat, type, 1) <= MOST_LANES) {
        uint64_t count = count_lanes(flat, type, 0);
        if (count <= MOST_LANES) return (uint32_t)count;
    }
    flat_refuse(flat, "a value of more than %d scalars", MOST_LANES);
    return 0;
}

/* In bits. */
static uint64_t part_offset(const Layout *layout, const Type *type, uint64_t index) {
    if (type->kind == TYPE_VECTOR) return index * flat_width(type->element);
    return 8 * (type->kind == TYPE_ARRAY ? index * layout_alloc_size(layout, type->element)
                                         : layout_field_offset(layout, type, (uint32_t)index));
}

static void add_shapes(Flat *flat, LaneShapes *shapes, const Type *type, uint64_t bit_offset) {
    if (!type_has_parts(type)) {
        VEC_PUSH(flat->arena, shapes, (LaneShape){type, flat_width(type), bit_offset});
        return;
    }
    for (uint64_t i = 0; i < type_part_count(type); i++)
        add_shapes(flat, shapes, type_part(type, i),
                   bit_offset + part_offset(&flat->module->layout, type, i));
}

LaneShapes flat_shapes(Flat *flat, const Type *type) {
    LaneShapes shapes = {.capacity = flat_lane_count(flat, type)};
    if (!shapes.capacity) return shapes;
    shapes.items = NEW_ARRAY(flat->arena, LaneShape, shapes.capacity);
    add_shapes(flat, &shapes, type, 0);
    return shapes;
}

FlatLane flat_uniform_lane(Terms *t, ValueKind kind, uint32_t width) {
    return (FlatLane){term_u64(t, width, 0), term_bool(t, kind == VALUE_POISON), kind != VALUE_ZERO, 0};
}

FlatValue flat_uniform(Flat *flat, ValueKind kind, const Type *type) {
    LaneShapes shapes = flat_shapes(flat, type);
    FlatLane *lanes = NEW_ARRAY(flat->arena, FlatLane, shapes.count);
    bool varies = kind == VALUE_UNDEF && flat->varies_undef;
    for (uint32_t i = 0; i < shapes.count; i++) {
        lanes[i] = flat_uniform_lane(flat->terms, varies ? VALUE_ZERO : kind, shapes.items[i].width);
        if (varies) lanes[i].bits = term_variable(flat->terms, "undef", shapes.items[i].width, 0);
    }
    return (FlatValue){lanes, shapes.count};
}

static FlatLane constant_lane(Terms *t, Bits bits) {
    return (FlatLane){.bits = term_constant(t, bits), .poison = term_bool(t, false)};
}

static FlatValue single(Flat *flat, FlatLane lane) {
    return (FlatValue){arena_copy(flat->arena, &lane, 1, sizeof lane), 1};
}

static FlatValue of_parts(Flat *flat, const Constant *constant, uint32_t count) {
    FlatLane *lanes = NEW_ARRAY(flat->arena, FlatLane, count);
    for (uint32_t i = 0, filled = 0; filled < count; i++) {
        if (constant->value.kind == VALUE_STRING) {
            lanes[filled++] = constant_lane(flat->terms, (Bits){8, {(uint8_t)constant->text.data[i]}});
            continue;
        }
        FlatValue part =
            flat_operand(flat, constant->parts.items[constant->value.kind == VALUE_SPLAT ? 0 : i]);
        for (uint32_t j = 0; j < part.count; j++) lanes[filled++] = part.lanes[j];
    }
    return (FlatValue){lanes, count};
}

FlatValue flat_operand(Flat *flat, const Value *value) {
    if (value->kind == VALUE_ARGUMENT || value->kind == VALUE_INSTRUCTION)
        return flat->value(flat->context, value);
    uint32_t count = flat_lane_count(flat, value->type);
    if (!count) return (FlatValue){0};
    if (as_global(value) || value->kind == VALUE_BLOCK_ADDRESS)
        return single(flat, flat->address(flat->context, value));
    const Constant *constant = (const Constant *)value;
    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_FLOAT: return single(flat, constant_lane(flat->terms, constant->bits));
    case VALUE_ZERO:
    case VALUE_UNDEF:
    case VALUE_POISON: return flat_uniform(flat, value->kind, value->type);
    case VALUE_AGGREGATE:
    case VALUE_STRING:
    case VALUE_SPLAT: return of_parts(flat, constant, count);
    case VALUE_EXPRESSION: return flat_compute(flat, constant->expression);
    default:
        flat_refuse(flat, value->kind == VALUE_INLINE_ASM
                              ? "inline assembly"
                              : "a dso_local_equivalent, no_cfi or ptrauth constant");
        return flat_uniform(flat, VALUE_ZERO, value->type);
    }
}

/* The part of an array or a struct that starts last at or before the byte. */
static uint64_t part_at(const Layout *layout, const Type *type, uint64_t offset) {
    if (type->kind == TYPE_ARRAY) return offset / layout_alloc_size(layout, type->element);
    uint32_t low = 0, high = type->members.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(layout_field_offset(layout, type, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

static bool byte_of_lanes(Flat *flat, FlatValue value, uint32_t width, uint64_t offset, Term *byte) {
    Terms *t = flat->terms;
    Term bits = NO_TERM;
    uint64_t first = 8 * offset / width;
    for (uint64_t i = first; i < value.count && i * width < 8 * offset + 8; i++) {
        if (value.lanes[i].is_undef) return false;
        bits = bits.id ? term_concat(t, value.lanes[i].bits, bits) : value.lanes[i].bits;
    }
    if (!bits.id) return false;
    uint32_t low = (uint32_t)(8 * offset - first * width), rest = term_width(t, bits) - low;
    *byte = term_zext(t, term_extract(t, bits, low, rest < 8 ? rest : 8), 8);
    return true;
}

bool flat_initial_byte(Flat *flat, const Global *global, uint64_t offset, Term *byte) {
    const Layout *layout = &flat->module->layout;
    const Value *value = global->initializer;
    for (const Type *type = value->type; offset < layout_store_size(layout, type);) {
        if (value->kind == VALUE_UNDEF || value->kind == VALUE_POISON) return false;
        if (!type_is_aggregate(type) && value->kind != VALUE_ZERO)
            return byte_of_lanes(flat, flat_operand(flat, value), flat_width(type_scalar(type)), offset,
                                 byte);
        const Constant *constant = (const Constant *)value;
        if (value->kind != VALUE_AGGREGATE) {
            *byte = term_u64(flat->terms, 8,
                             value->kind == VALUE_STRING ? (uint8_t)constant->text.data[offset] : 0);
            return true;
        }
        uint64_t index = part_at(layout, type, offset);
        offset -= part_offset(layout, type, index) / 8;
        value = constant->parts.items[index];
        type = value->type;
    }
    return false;
}
