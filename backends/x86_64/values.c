/* The shapes of types, and the lanes of constants and of values that have been selected. */
#include "backends/x86_64/data.h"
#include "backends/x86_64/selector.h"

enum { LANE_LIMIT = 4096, INTEGER_WIDTH_LIMIT = 4096 };

Scalar scalar_zero(Selector *s, TypeKind kind, uint32_t width) {
    return (Scalar){kind, width, NEW_ARRAY(s->arena, Word, bits_word_count(width) + !width)};
}

Scalar scalar_of_word(Selector *s, TypeKind kind, uint32_t width, Word word) {
    Scalar x = scalar_zero(s, kind, width);
    x.words[0] = word;
    return x;
}

Scalar int_of_bits(Selector *s, Bits bits) {
    Scalar x = scalar_zero(s, TYPE_INTEGER, bits.width);
    for (uint32_t i = 0; i < word_count(x); i++) x.words[i] = number_word((int64_t)bits_word(bits, i));
    if (bits.width > 1 && bits.width < WORD_BITS) x.words[0].number = bits_to_i64(bits);
    return x;
}

Scalar int_number(Selector *s, uint32_t width, int64_t number) {
    return int_of_bits(s, bits_from_i64(s->arena, width, number));
}

Lanes one_lane(Selector *s, Scalar x) { return (Lanes){arena_copy(s->arena, &x, 1, sizeof x), 1, 1}; }

/* Stops counting past the limit. */
uint32_t lane_count(const Type *type) {
    if (!type_has_parts(type)) return type->kind >= TYPE_INTEGER;
    uint64_t count = 0;
    if (type->kind != TYPE_STRUCT)
        count = (type->length > LANE_LIMIT ? LANE_LIMIT + 1 : type->length) * lane_count(type->element);
    FOR_EACH (member, &type->members)
        if (count <= LANE_LIMIT) count += lane_count(*member);
    return count > LANE_LIMIT ? LANE_LIMIT + 1 : (uint32_t)count;
}

static const char *obstacle_in(const Type *type) {
    if (type->is_scalable) return "a scalable vector";
    if (type->kind == TYPE_X86_FP80) return "x86_fp80";
    if (type->kind == TYPE_PPC_FP128 || type->kind == TYPE_X86_AMX || type->kind == TYPE_TARGET)
        return "a type of a special target";
    if (type->kind == TYPE_INTEGER && type->width > INTEGER_WIDTH_LIMIT)
        return "an integer of more than 4096 bits";
    if (type->kind == TYPE_POINTER && type->address_space >= 256)
        return "a pointer with a segment or another width";
    if (type->kind != TYPE_STRUCT) return type_has_parts(type) ? obstacle_in(type->element) : NULL;
    const char *obstacle = NULL;
    FOR_EACH (member, &type->members)
        if (!obstacle) obstacle = obstacle_in(*member);
    return obstacle;
}

bool can_hold_type(Selector *s, const Type *type) {
    const char *obstacle =
        lane_count(type) > LANE_LIMIT ? "a value of more than 4096 scalars" : obstacle_in(type);
    if (obstacle) cannot_lower(s, "%s", obstacle);
    return !obstacle;
}

static void add_zeros(Selector *s, const Type *type, Lanes *lanes) {
    if (!lane_count(type)) return;
    if (type->kind == TYPE_POINTER)
        VEC_PUSH(s->arena, lanes, scalar_zero(s, TYPE_INTEGER, WORD_BITS));
    else if (!type_has_parts(type))
        VEC_PUSH(s->arena, lanes, scalar_zero(s, type->kind, type->width));
    else
        for (uint64_t i = 0; i < type_part_count(type); i++) add_zeros(s, type_part(type, i), lanes);
}

Lanes lanes_of_type(Selector *s, const Type *type) {
    uint32_t room = lane_count(type) + 1;
    Lanes lanes = {NEW_ARRAY(s->arena, Scalar, room), 0, room};
    add_zeros(s, type, &lanes);
    return lanes;
}

Lanes lanes_in_registers(Selector *s, const Type *type) {
    Lanes lanes = lanes_of_type(s, type);
    FOR_EACH (lane, &lanes)
        for (uint32_t i = 0; i < word_count(*lane); i++) {
            Reg reg = is_in_vector_bank(*lane) ? new_vector(s) : new_general(s);
            if (s->is_plain) s->mir->registers.items[reg].stage = STAGE_IN_MEMORY;
            lane->words[i] = register_word(reg, 0);
        }
    return lanes;
}

void lanes_move(Selector *s, Lanes from, Lanes to) {
    for (uint32_t lane = 0; lane < to.count; lane++) {
        Scalar x = from.items[lane];
        for (uint32_t i = 0; i < word_count(x); i++)
            if (is_in_vector_bank(x))
                float_move(s, x, to.items[lane].words[0].reg);
            else
                word_move(s, x.words[i], to.items[lane].words[i].reg, operation_size(x.width));
    }
}

/* Past a join, the checker knows of a register only that it holds a value and whether zeros lie above it. */
static Lanes seen_from_afar(Selector *s, Lanes lanes) {
    Lanes seen = {arena_copy(s->arena, lanes.items, lanes.count, sizeof(Scalar)), lanes.count, lanes.count};
    FOR_EACH (lane, &seen) {
        lane->words = arena_copy(s->arena, lane->words, word_count(*lane), sizeof(Word));
        uint32_t spare = lane->width < WORD_BITS ? WORD_BITS - lane->width : 0;
        for (Word *word = lane->words; word < lane->words + word_count(*lane); word++)
            word->clear_bits = word->clear_bits >= spare ? (uint8_t)spare : 0;
    }
    return seen;
}

static Lanes lanes_of_constant(Selector *s, const Constant *constant) {
    const Value *value = &constant->value;
    Lanes lanes = lanes_of_type(s, value->type);
    uint32_t next = 0;
    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_FLOAT:
        FOR_EACH (lane, &lanes) lane->words = int_of_bits(s, constant->bits).words;
        break;
    case VALUE_STRING:
        FOR_EACH (lane, &lanes) lane->words[0].number = (uint8_t)constant->text.data[next++];
        break;
    case VALUE_SPLAT:
    case VALUE_AGGREGATE:
        for (uint32_t i = 0; i < type_part_count(value->type) && next < lanes.count; i++) {
            Lanes inner = lanes_of(s, constant->parts.items[value->kind == VALUE_SPLAT ? 0 : i]);
            FOR_EACH (lane, &inner) lanes.items[next++] = *lane;
        }
        break;
    case VALUE_EXPRESSION:
        FOR_EACH (part, &constant->expression->operands)
            if (!can_hold_type(s, (*part)->type)) return lanes;
        return select_operation(s, constant->expression);
    case VALUE_BLOCK_ADDRESS:
        lanes.items[0].words[0] =
            (Word){.kind = WORD_ADDRESS,
                   .symbol = x86_block_address_label(s->arena, as_block(constant->parts.items[1]))};
        break;
    case VALUE_DSO_LOCAL_EQUIVALENT:
    case VALUE_NO_CFI: return lanes_of(s, constant->parts.items[0]);
    case VALUE_PTRAUTH: cannot_lower(s, "a signed pointer"); break;
    default: break;
    }
    return lanes;
}

Lanes lanes_of(Selector *s, const Value *value) {
    if (as_global(value)) return one_lane(s, int_of_word(s, WORD_BITS, global_address(s, as_global(value))));
    if (as_constant(value)) return lanes_of_constant(s, as_constant(value));
    if (!as_argument(value) && !as_instruction(value)) return lanes_of_type(s, value->type);
    Lanes lanes = selected(s, value)->lanes;
    bool is_near = as_instruction(value) && as_instruction(value)->block == s->current->block;
    return is_near || !lanes.count ? lanes : seen_from_afar(s, lanes);
}
